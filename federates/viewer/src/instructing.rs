//! What only the instructor may do. During a run each act is injected, and so journalled.

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_battlespace::{Radio, Signal, audience};
use sandtable_c2::Command;
use sandtable_input::Diagnostic;
use sandtable_proto::c2::intervention::{self, Act};
use sandtable_proto::c2::message::Body;
use sandtable_proto::c2::{self, Intervention};
use sandtable_sdk::{Connection, LogicalTime};
use serde::Deserialize;

use crate::access::Picture;
use crate::commanding::UnitForm;
use crate::follow::Phase;
use crate::map::grid::reference;
use crate::{Answer, Request, Shared, lock};

#[derive(Deserialize)]
#[serde(tag = "act", rename_all = "snake_case")]
pub(crate) enum Deed {
    Start,
    Pause,
    Resume,
    Step {
        seconds: u32,
    },
    /// With none, as fast as possible.
    Speed {
        speed: Option<f64>,
    },
    Stop,
    Save,
    Branch {
        seconds: u32,
    },
    Add(UnitForm),
    Move {
        unit: String,
        to: [f64; 2],
    },
    Destroy {
        unit: String,
    },
    Reveal {
        unit: String,
    },
}

type Outcome = Result<Answer, Answer>;

impl Shared {
    pub(crate) fn instruct(&self, deed: Deed) -> Outcome {
        let is_setup = lock(&self.progress).phase == Phase::Setup;
        let command = |it: Command| {
            Ok(self.host()?.0.ask(Request::Send(it.name().into(), it.to_xml().into())))
        };
        match deed {
            Deed::Start if is_setup && self.read().sides.is_empty() => {
                Err(Answer::refused("there are no units; add some, or open a scenario"))
            }
            Deed::Start => command(Command::Start),
            Deed::Save => Ok(self.host()?.0.ask(Request::Save)),
            Deed::Branch { seconds } => self.branch(Duration::from_secs(seconds.into())),
            Deed::Add(form) => self.place_unit(form),
            Deed::Stop if self.host.is_some() => command(Command::Stop),
            Deed::Speed { speed: Some(speed) } if is_setup && speed > 0.0 => {
                command(Command::Speed(speed))
            }
            Deed::Move { unit, to } if is_setup => self.shift_draft(&unit, to),
            Deed::Destroy { unit } if is_setup => self.remove_draft(&unit),
            Deed::Stop => {
                self.note("The instructor stops the run".into())?;
                self.ask(|broker| broker.stop("it was stopped by hand"))
                    .map(|()| Answer::done("stopping"))
            }
            Deed::Pause => self.set_clock("pauses".into(), Connection::pause),
            Deed::Resume => self.set_clock("resumes".into(), Connection::resume),
            Deed::Step { seconds } => self.set_clock(format!("steps {seconds} s"), |it| {
                it.step(Some(Duration::from_secs(seconds.into())))
            }),
            Deed::Speed { speed } => {
                let words = speed.map_or("as fast as possible".into(), |it| format!("{it}×"));
                self.set_clock(format!("sets the speed to {words}"), |it| it.set_speed(speed))
            }
            Deed::Move { unit, to } => {
                let (at, (force, name)) = (self.locate_on_terrain(to)?, self.subject(&unit)?);
                let act = Act::Move(intervention::Move { unit, location: Some(at.into()) });
                self.inject(
                    &audience::c2(force),
                    format!("The instructor moves {name} to {}", reference(at)),
                    Some(act),
                )
            }
            Deed::Destroy { unit } => {
                let (force, name) = self.subject(&unit)?;
                self.inject(
                    &audience::c2(force),
                    format!("The instructor destroys {name}"),
                    Some(Act::Destroy(unit)),
                )
            }
            Deed::Reveal { unit } => self.reveal(&unit),
        }
    }

    /// Journals something that no federate acts on.
    pub(crate) fn note(&self, description: String) -> Outcome {
        self.inject(audience::INSTRUCTOR, description, None)
    }

    fn branch(&self, at: Duration) -> Outcome {
        let (brancher, run) =
            self.branching().ok_or(Answer::refused("there is no run's folder to branch from"))?;
        let refusal = |error: Diagnostic| Answer {
            errors: vec![error.line()],
            ..Answer::refused("no branch was made")
        };
        let link = Some(brancher.branch(run, at).map_err(refusal)?);
        let at = LogicalTime::ZERO + at;
        let message =
            format!("the branch is paused at {at}, and has no order or act that came later");
        Ok(Answer { link, ..Answer::done(message) })
    }

    fn set_clock<T>(
        &self,
        words: String,
        call: impl FnOnce(&mut Connection) -> Result<T, sandtable_sdk::Error>,
    ) -> Outcome {
        self.ask(call)?;
        self.note(format!("The instructor {words}"))
    }

    /// The force and the name of a unit that has vehicles.
    fn subject(&self, id: &str) -> Result<(u32, String), Answer> {
        let history = self.read();
        let found = history
            .find(Picture::Truth, id)
            .filter(|&(_, side, unit)| !side.platoons_of(unit).is_empty());
        let (force, side, unit) =
            found.ok_or(Answer::refused("there is no such unit with vehicles"))?;
        Ok((force, side.units[unit].name.clone()))
    }

    /// Tells each side that fights it where its platoons are now, and what they have.
    fn reveal(&self, id: &str) -> Outcome {
        let (force, name) = self.subject(id)?;
        let (intelligence, enemies) =
            (self.intelligence_of(id), self.read().sides[&force].enemies.clone());
        if intelligence.is_empty() || enemies.is_empty() {
            return Err(Answer::refused(format!(
                "{name} has no vehicles left, or no enemy to be revealed to"
            )));
        }
        for enemy in enemies {
            let told =
                self.read().sides.get(&enemy).map(|side| side.name.clone()).unwrap_or_default();
            let act = Act::Reveal(intervention::Reveal { intelligence: intelligence.clone() });
            self.inject(
                &audience::c2(enemy),
                format!("The instructor reveals {name} to {told}"),
                Some(act),
            )?;
        }
        Ok(Answer::done(format!("The instructor reveals {name}")))
    }

    fn intelligence_of(&self, id: &str) -> Vec<c2::Intelligence> {
        let (time, history) = (lock(&self.progress).head, self.read());
        let platoons =
            history.find(Picture::Truth, id).map(|(_, side, unit)| side.platoons_of(unit));
        let entries = platoons.into_iter().flatten().filter_map(|platoon| {
            let mut counts = BTreeMap::<_, u32>::new();
            let living = platoon.vehicles.iter().filter(|it| it.is_left(time));
            living
                .for_each(|it| *counts.entry(history.type_name(it.entity_type)).or_default() += 1);
            let item = |(name, quantity): (&str, _)| c2::Equipment {
                type_name: name.into(),
                quantity,
                ..Default::default()
            };
            let location =
                Some(history.theatre.plane.to_lat_lon(platoon.path.reckon(time)?.0).into());
            Some(c2::Intelligence {
                location,
                suspected: false,
                equipment: counts.into_iter().map(item).collect(),
            })
        });
        entries.filter(|entry| !entry.equipment.is_empty()).collect()
    }

    fn inject(&self, audience: &str, description: String, act: Option<Act>) -> Outcome {
        let body = Body::Intervention(Intervention { description: description.clone(), act });
        self.ask(|broker| broker.inject(Radio::injection(audience, Signal::C2(body))))
            .map(|_| Answer::done(description))
    }

    fn ask<T>(
        &self,
        call: impl FnOnce(&mut Connection) -> Result<T, sandtable_sdk::Error>,
    ) -> Result<T, Answer> {
        let mut broker = lock(&self.broker);
        let broker = broker.as_mut().ok_or(Answer::refused("no run is under way"))?;
        call(broker).map_err(|error| Answer::refused(error.to_string()))
    }
}
