use sandtable_cxbr::Context;
use sandtable_geo::Vec2;

use super::movement::{Gait, Movement};
use super::{Advance, WITHDRAW};
use crate::battle::{Agent, AnyContext, Battle, Status, Unit, chain_of_command};
use crate::lanes::Axis;
use crate::mission::{Draft, Work};
use crate::picture::Plot;
use crate::situation::{Progress, dropped_out};

/// The nearest enemy is as a rule within this many metres.
const NEARBY: f64 = 3000.0;
const NOWHERE: &str = "it has no route, and knows of no enemy to withdraw from";

/// A withdrawal whose way is settled only as it begins: the rest of a delay's way back, or else a bound
/// away from the nearest enemy.
#[derive(Default)]
pub(super) struct Withdraw {
    movement: Option<Movement>,
}

impl Withdraw {
    pub fn planned(draft: &Draft) -> Option<AnyContext> {
        match draft.brief.withdraws_as_ordered(draft.mission) {
            true => Advance::planned(draft, WITHDRAW, Gait::Retreat),
            false => Some(Box::new(Self::default())),
        }
    }

    pub fn reaction(_: Unit, _: Option<Vec2>) -> Option<AnyContext> {
        Some(Box::new(Self::default()))
    }
}

fn way_out(unit: Unit) -> Option<Movement> {
    let position = unit.state().situation.position;
    let rearward = chain_of_command(unit).find_map(|unit| match &unit.mission()?.work {
        Work::Brief(brief)
            if brief.withdraws_as_ordered(&unit.world().doctrine().missions[&brief.kind]) =>
        {
            Some(&brief.route)
        }
        Work::Brief(brief) => brief.rearward.as_ref(),
        _ => None,
    });
    if let Some(route) = rearward.filter(|route| route.length() > 0.0) {
        // A point that it has all but reached is behind it.
        let place = route.nearest(position) + unit.world().doctrine().movement.lane_m;
        let rest = route.section(place.min(route.length() - 1.0), route.length());
        return Some(Movement::new(
            WITHDRAW,
            Gait::Retreat,
            rest,
            Axis { points: route.points().into(), ..Axis::improvised() },
        ));
    }
    let picture = &unit.world().picture;
    let metres = |plot: &&Plot| plot.position.distance(position) as u64;
    // The look nearby only saves one at the whole picture.
    let nearest = (picture.fresh(position, NEARBY).min_by_key(metres))
        .filter(|plot| metres(plot) < NEARBY as u64)
        .or_else(|| picture.fresh(position, f64::INFINITY).min_by_key(metres))
        .or_else(|| {
            picture.plots(position, f64::INFINITY).filter(|it| it.is_alive()).min_by_key(metres)
        });
    // Fire from nowhere is taken to come from the front.
    let front = || Some(position + (position - unit.state().duty.at_start.position).direction()?);
    let enemy = nearest.map(|plot| plot.position).or_else(front)?;
    Some(Movement::away_from(WITHDRAW, unit, enemy))
}

impl Context<Battle> for Withdraw {
    fn name(&self) -> &str {
        WITHDRAW
    }

    fn enter(&mut self, agent: &mut Agent) {
        self.movement = way_out(agent.view());
    }

    fn act(&mut self, agent: &mut Agent) -> Status {
        let Some(movement) = &mut self.movement else {
            agent.state_mut().duty.notes.insert(NOWHERE);
            return Status::Completed(NOWHERE.into());
        };
        let (progress, unit) = (movement.go_on(agent), agent.view());
        // Subordinates that have broken off withdraw by themselves, which is no failure of this.
        let is_leaving = |part: Unit| dropped_out(part).is_some() && part.outcome().is_none();
        match progress {
            Progress::Underway => Status::Running,
            _ if unit.subordinates().any(is_leaving) => Status::Running,
            Progress::Failed(reason) if unit.state().cgf.is_some() || unit.doom().is_none() => {
                Status::Failed(reason)
            }
            _ => Status::Completed("it has withdrawn".into()),
        }
    }
}
