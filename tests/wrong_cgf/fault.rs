//! The ways of being wrong.

use sandtable_fom::rpr::{Spatial, Value};
use sandtable_proto::bml::RulesOfEngagement;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::task_status::State;
use sandtable_sdk::Failure;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Fault {
    /// Shows that the wrapping itself breaks nothing.
    None,
    Unrepeatable,
    TellsTheEnemy,
    TellsEveryone,
    TooFast,
    Teleports,
    FiresUnderHold,
    FiresOnNeutrals,
    NeverAborts,
    LooksFarAhead,
    ExitsEarly,
    Resigns,
    Crashes,
    Hangs,
    FailsAtExit,
}

impl Fault {
    pub fn mishear(self, mut order: Body) -> Body {
        match (self, &mut order) {
            (Self::TooFast, Body::MoveAlongRoute(task)) => task.speed_metres_per_second *= 1.25,
            (Self::Unrepeatable, Body::MoveAlongRoute(task)) => {
                task.speed_metres_per_second *= 1.0 - f64::from(std::process::id()) * 1e-9;
            }
            (Self::FiresUnderHold, Body::SetRulesOfEngagement(order))
                if order.rules() == RulesOfEngagement::HoldFire =>
            {
                order.set_rules(RulesOfEngagement::FireWhenFiredUpon);
            }
            (Self::FiresOnNeutrals, Body::DeclareForce(order)) if order.force == 1 => {
                order.enemies.push(3);
            }
            _ => {}
        }
        order
    }

    /// The forces that get a report which is meant for one.
    pub fn recipients(self, force: u32, report: &Body) -> Vec<u32> {
        match (self, report) {
            (Self::TellsTheEnemy, Body::ForceAssessment(_)) => vec![1, 2],
            (Self::NeverAborts, Body::TaskStatus(status)) if status.state() == State::Aborted => {
                vec![]
            }
            _ => vec![force],
        }
    }

    pub fn distort(self, attribute: &str, value: Vec<u8>) -> Result<Vec<u8>, Failure> {
        if (self, attribute) != (Self::Teleports, "Spatial") {
            return Ok(value);
        }
        let Spatial { location, orientation, .. } = Spatial::decode(&value)?;
        Ok(Spatial::new(location, orientation, [0.0; 3]).encode())
    }
}
