//! The federate that keeps what the page and an outside engine are shown, and sends what they command.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sandtable_sdk::{
    Briefing, Failure, Federate, Hla, Inbox, Kind, Next, ObjectId, Outbox, Timing,
};
use serde::Serialize;

use crate::line::{Body, Line};
use crate::wire::{STEP, Wire};

/// So many lines of the log are kept.
const KEPT: usize = 10_000;

/// Clones share it, so every visitor sees the same world.
#[derive(Clone, Default)]
pub struct Board(Arc<Mutex<Contents>>);

#[derive(Default)]
pub struct Contents {
    pub time: f64,
    pub things: BTreeMap<String, Thing>,
    /// Commands begin with `<`, and alerts with `>`.
    pub log: VecDeque<String>,
    /// How many lines have been dropped from its start.
    pub dropped: usize,
    /// The robot's last, in words.
    pub report: String,
    pub to_send: Vec<Line>,
}

#[derive(Default, Serialize)]
pub struct Thing {
    at: [f64; 2],
    action: String,
    target: String,
    status: String,
}

impl Board {
    pub fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Contents {
    fn note(&mut self, sign: char, line: &Line) {
        self.log.push_back(format!("{sign}{line}"));
        self.dropped += self.log.drain(..self.log.len().saturating_sub(KEPT)).count();
        match &line.body {
            Body::Detectable { name: "Reported", value } if sign == '>' => {
                self.report.clone_from(value)
            }
            Body::Detectable { name: "Request", value } if sign == '>' => {
                self.report = format!("Searching for {value}…")
            }
            _ => {}
        }
    }
}

pub struct Console {
    wire: Wire,
    board: Board,
    names: HashMap<ObjectId, String>,
}

impl Console {
    pub fn new(briefing: &Briefing, board: Board) -> Result<Self, Failure> {
        Ok(Self { wire: Wire::new(briefing)?, board, names: HashMap::new() })
    }
}

impl Federate for Console {
    fn timing(&self) -> Timing {
        Timing::managed(STEP)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        let Wire { commands, alerts, thing, .. } = &self.wire;
        outbox.publish(&commands.class);
        [&commands.class, &alerts.class, thing]
            .into_iter()
            .for_each(|class| outbox.subscribe(class));
        Ok(Next::AdvanceTo(outbox.now() + STEP))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let (board, Wire { commands, alerts, attributes: [position, texts @ ..], .. }) =
            (&mut *self.board.lock(), &self.wire);
        board.time = inbox.time().as_secs_f64();
        for message in inbox.messages() {
            commands.read(&message)?.inspect(|line| board.note('<', line));
            alerts.read(&message)?.inspect(|line| board.note('>', line));
            if let Kind::Discovery(id, name) = message.kind() {
                self.names.insert(id, name.into());
            } else if let Kind::Update(id) = message.kind() {
                let Thing { at, action, target, status } =
                    board.things.entry(self.names[&id].clone()).or_default();
                *at = message.value(*position).map_or(Ok(*at), Hla::decode)?;
                for (text, member) in [action, target, status].into_iter().zip(texts) {
                    if let Some(bytes) = message.value(*member) {
                        *text = Hla::decode(bytes)?;
                    }
                }
            }
        }
        for line in std::mem::take(&mut board.to_send) {
            commands.send(outbox, &line);
            board.note('<', &line);
        }
        Ok(Next::AdvanceTo(inbox.time() + STEP))
    }
}
