//! The federate in the command agents' place. It follows its script whatever comes back.

use std::collections::BTreeMap;
use std::thread;
use std::time::Duration;

use sandtable_battlespace::{FRAME, audience};
use sandtable_fom::radio;
use sandtable_fom::rpr::{self, Value};
use sandtable_sdk::federate_status::State;
use sandtable_sdk::{
    Briefing, Class, Connection, Dial, Error, Failure, Federate, FederateStatus, Inbox, Kind,
    LogicalTime, Message, Next, ObjectId, Outbox, Timing,
};

use crate::roster::EXAMINER;
use crate::script::{Cue, Script};
use crate::sitting::Stage;
use crate::transcript::{Event, Heard, RADIO_PARAMETERS};

pub(crate) const STOP_REASON: &str = "the trial is over";

/// With their subclasses, these are all the classes of the FOM.
const OBJECT_CLASSES: [&str; 3] = ["BaseEntity", rpr::AGGREGATE_ENTITY, rpr::PHYSICAL_ENTITY];
const INTERACTION_CLASSES: [&str; 4] =
    ["RadioSignal", rpr::RADIO_SIGNAL, rpr::WEAPON_FIRE, rpr::MUNITION_DETONATION];
const ATTRIBUTES: [&str; 3] = ["Spatial", "EntityIdentifiers", "IsConcealed"];

const LATE_JOIN: Duration = Duration::from_millis(50);
const PAUSE: Duration = Duration::from_millis(1);
/// For how many seconds after each order a halting examiner holds the candidate to each step.
const LOCK_STEP_S: i64 = 20;

/// How the examiner spends real time. It sends the same either way.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    /// It lets the candidate run ahead to the next order.
    Brisk,
    /// It joins late, and often keeps the candidate waiting.
    Halting,
}

#[derive(Default)]
pub(crate) struct Notes {
    pub heard: Vec<Heard>,
    pub breach: Option<(Stage, String)>,
}

pub(crate) struct Examiner {
    script: Script,
    pace: Pace,
    /// For asking the broker how the candidate stands.
    control: Connection,
    classes: Vec<(&'static str, Class)>,
    radio: Class,
    names: BTreeMap<ObjectId, String>,
    notes: Notes,
}

impl Examiner {
    pub fn run(address: &str, script: Script, pace: Pace) -> Result<Notes, Error> {
        if pace == Pace::Halting {
            thread::sleep(LATE_JOIN);
        }
        let control = Dial::new(address).open()?;
        let build = |briefing: &Briefing| Self::new(briefing, script, pace, control);
        Ok(Dial::new(address).open()?.run(EXAMINER, build)?.notes)
    }

    fn new(
        briefing: &Briefing,
        script: Script,
        pace: Pace,
        control: Connection,
    ) -> Result<Self, Failure> {
        let objects = OBJECT_CLASSES.map(|name| Ok((name, briefing.object_class(name)?)));
        let others = INTERACTION_CLASSES.map(|name| Ok((name, briefing.interaction_class(name)?)));
        let classes = objects.into_iter().chain(others).collect::<Result<_, Error>>()?;
        let (radio, (names, notes)) =
            (briefing.interaction_class(rpr::RADIO_SIGNAL)?, Default::default());
        Ok(Self { script, pace, control, classes, radio, names, notes })
    }

    /// Sends what is due a second from now, and asks for the time of its next work.
    fn follow_script(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        let due = outbox.time().as_secs_f64() as i64;
        for cue in self.script.cues.iter().filter(|cue| cue.second == due) {
            self.send(cue, outbox)?;
        }
        let seconds = || self.script.cues.iter().map(|cue| cue.second);
        let follows_order = seconds().any(|second| (second..second + LOCK_STEP_S).contains(&due));
        let next = if self.pace == Pace::Halting && follows_order {
            thread::sleep(PAUSE);
            due + 1
        } else {
            seconds().filter(|&second| second > due).min().unwrap_or(self.script.seconds)
        };
        Ok(Next::AdvanceTo(LogicalTime::from_secs(next - 1)))
    }

    fn send(&self, cue: &Cue, outbox: &mut Outbox) -> Result<(), Failure> {
        let [protocol, data, length, station, rate] = self.radio.members(RADIO_PARAMETERS)?;
        for part in radio::split(&cue.bytes).ok_or("an order is too long for the radio")? {
            let values: [(_, &[u8]); 5] = [
                (protocol, &cue.protocol.to_be_bytes()),
                (data, &part),
                (length, &u16::try_from(part.len() * 8)?.to_be_bytes()),
                (station, &rpr::ObjectId(EXAMINER.into()).encode()),
                (rate, &[0; 4]),
            ];
            outbox.send(&self.radio, &audience::bml(cue.force), &values);
        }
        Ok(())
    }

    fn note(&mut self, message: &Message) {
        let Some((name, class)) = self.classes.iter().find(|(_, class)| message.is(class)) else {
            return;
        };
        let named = |id| self.names.get(&id).cloned().unwrap_or_default();
        let event = match message.kind() {
            Kind::Discovery(id, name) => {
                self.names.insert(id, name.into());
                Event::Registration(name.into())
            }
            Kind::Update(id) => Event::Update(named(id)),
            Kind::Removal(id) => Event::Deletion(named(id)),
            _ => Event::Interaction,
        };
        let value = |name| Some((name, message.value(class.member(name).ok()?)?.to_vec()));
        self.notes.heard.push(Heard {
            second: message.time().as_secs_f64(),
            is_in_receive_order: message.is_in_receive_order(),
            sender: message.sender().unwrap_or_default().into(),
            audience: message.audience().into(),
            class: name,
            event,
            values: ATTRIBUTES.into_iter().chain(RADIO_PARAMETERS).filter_map(value).collect(),
            bytes: message.values().flat_map(|(_, value)| value).copied().collect(),
        });
    }

    /// What only the broker can tell of the candidate.
    fn inquire(&mut self) -> Result<Option<(Stage, String)>, Error> {
        let federates = self.control.status()?.into_iter().flat_map(|status| status.federates);
        Ok(federates.filter(|federate| federate.name != EXAMINER).find_map(breach_by))
    }
}

fn breach_by(candidate: FederateStatus) -> Option<(Stage, String)> {
    if candidate.state() == State::Resigned {
        return Some((Stage::Stays, "it resigned before the stop".into()));
    }
    let timing = candidate.timing?;
    let came = match timing.lookahead_us.map(|micros| Duration::from_micros(micros as u64)) {
        None => "it does not regulate".into(),
        Some(lookahead) if lookahead != FRAME => format!("its lookahead is {lookahead:?}"),
        _ if !timing.constrained => "it is not constrained".into(),
        _ => return None,
    };
    Some((Stage::Timing, came))
}

impl Federate for Examiner {
    fn timing(&self) -> Timing {
        Timing::managed(FRAME)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        outbox.publish(&self.radio);
        self.classes.iter().for_each(|(_, class)| outbox.subscribe(class));
        self.follow_script(outbox)
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        // In the last step the candidate is free to leave, and its objects go with it.
        if inbox.stop_reason().is_some() {
            return Ok(Next::Resign);
        }
        inbox.messages().for_each(|message| self.note(&message));
        self.notes.breach = self.inquire()?;
        if self.notes.breach.is_some() || outbox.time().as_secs_f64() as i64 >= self.script.seconds
        {
            outbox.stop(STOP_REASON);
            return Ok(Next::AdvanceTo(LogicalTime::NEVER));
        }
        self.follow_script(outbox)
    }
}
