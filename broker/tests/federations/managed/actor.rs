//! Plays a script against the core.

use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Batch, Down, Empty, Timing, Up, Welcome};

use super::script::{Ask, Grant, Heard, News, Script};
use crate::model::{self, BALL, CLASSES, NEVER};
use crate::network::{Actor, Event, Run};

pub struct Scripted {
    script: Script,
    steps: usize,
    object: u64,
}

impl Scripted {
    pub fn new(script: &Script) -> Self {
        Self { script: script.clone(), steps: 0, object: 0 }
    }

    fn batch(&self, time: i64, news: News) -> Batch {
        match news {
            News::Note { class, text } => model::note(class, time, text),
            News::Discovery => model::register(BALL, time, self.object, self.script.object),
            News::Update(value) => model::update(BALL, time, self.object, &[(0, value)]),
            News::Removal => model::delete(BALL, time, self.object),
            News::Stop => model::stop(time),
        }
    }
}

impl Actor for Scripted {
    fn enter(&mut self, welcome: &Welcome) -> Timing {
        self.object = welcome.first_object;
        model::timing(Some(self.script.lookahead), true)
    }

    fn answer(&mut self, frame: &Down) -> Up {
        let turn = frame.turn.as_ref().unwrap();
        if turn.interim || turn.stop.is_some() {
            let request = if turn.interim { Request::Resume } else { Request::Resign };
            return Up { request: Some(request(Empty {})), ..Up::default() };
        }
        let step = self.script.step(self.steps);
        let send = |&(delay, news)| self.batch(turn.earliest_us.unwrap() + delay, news);
        let advance = |Ask { stride, next_message, available }| {
            let time = stride.map_or(NEVER, |stride| turn.time_us + stride);
            model::advance(time, next_message, available)
        };
        let mut answer = Up {
            batches: step.sends.iter().map(send).collect(),
            timing: step.lookahead.map(|lookahead| model::timing(Some(lookahead), true)),
            request: Some(step.ask.map_or(Request::Resign(Empty {}), advance)),
            ..Up::default()
        };
        if self.steps == 0 {
            let objects = self.script.sees_objects.then_some(&BALL);
            let classes = self.script.notes.iter().chain(objects).copied();
            answer.subscribe = classes.map(model::subscription).collect();
            answer.publish = CLASSES.into();
        }
        self.steps += 1;
        answer
    }
}

/// The steps that each seat finished. What comes in an interim turn belongs to the next.
pub fn grants(run: &Run) -> Vec<Vec<Grant>> {
    let mut logs = vec![Vec::new(); run.seats.len()];
    let mut unfinished = vec![(Vec::new(), None); run.seats.len()];
    for event in &run.events {
        match event {
            Event::Turn(seat, frame) => {
                let (heard, turn) = &mut unfinished[*seat];
                heard.extend(frame.batches.iter().flat_map(|batch| hear(run, batch)));
                *turn = frame.turn.as_ref().filter(|turn| !turn.interim);
            }
            Event::Answer(seat, _) => {
                if let (heard, Some(turn)) = &mut unfinished[*seat] {
                    let earliest = turn.earliest_us.filter(|_| turn.stop.is_none());
                    let heard = std::mem::take(heard);
                    logs[*seat].push(Grant { time: turn.time_us, earliest, heard });
                }
            }
            _ => {}
        }
    }
    logs
}

fn hear(run: &Run, batch: &Batch) -> impl Iterator<Item = Heard> {
    assert!(!batch.receive_order, "{batch:?} has lost its timestamp");
    model::values(batch).map(|values| Heard {
        time: batch.time_us,
        sender: run.sender(batch).into(),
        news: match batch.kind() {
            Kind::Interaction => News::Note { class: batch.class, text: values[0].1 },
            Kind::Register => News::Discovery,
            Kind::Update => News::Update(values[0].1),
            Kind::Delete => News::Removal,
            kind => panic!("nobody is to get {kind:?}"),
        },
    })
}
