//! The engine, by its public API.

mod dice;
mod limits;
mod mistakes;
mod paper;
mod patterns;
mod progression;
mod snapshots;

use std::time::Duration;

use sandtable_events::{Event, Observer, Rules, Snapshot, Value, Verdict};

/// An observer, with all that it has found.
struct Trace {
    observer: Observer,
    events: Vec<Event>,
    verdicts: Vec<Verdict>,
}

fn seconds(seconds: f64) -> Duration {
    Duration::from_millis((seconds * 1000.0).round() as u64)
}

impl Trace {
    #[track_caller]
    fn new(rules: &str) -> Self {
        Self::of_rules(
            Rules::parse("rules", rules).unwrap_or_else(|error| panic!("{error} in {rules}")),
        )
    }

    fn of_rules(rules: Rules) -> Self {
        Self { observer: Observer::new(rules), events: Vec::new(), verdicts: Vec::new() }
    }

    fn at(&mut self, time: f64) -> &mut Observer {
        self.observer.advance(seconds(time), |snapshot: &Snapshot| {
            self.events.extend_from_slice(snapshot.events());
            self.verdicts.extend_from_slice(snapshot.verdicts());
        });
        &mut self.observer
    }

    fn tell<const N: usize>(&mut self, time: f64, input: &str, attributes: [(&str, Value); N]) {
        self.at(time).tell(input, attributes).unwrap();
    }

    fn put(&mut self, time: f64, kind: &str, id: &str, position: [f64; 3]) {
        self.at(time).update(kind, id).unwrap().position(position).velocity([0.0; 3]);
    }

    fn of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Event> {
        self.events.iter().filter(move |event| event.kind() == kind)
    }

    /// Each event of a kind, as its start, its end and some of its attributes.
    fn found(&self, kind: &str, attributes: &[&str]) -> Vec<String> {
        let show = |event: &Event| {
            let values = String::from_iter(
                attributes.iter().map(|it| format!(" {}", event.get(it).unwrap())),
            );
            format!("{}-{}{values}", event.start().as_secs_f64(), event.end().as_secs_f64())
        };
        self.of(kind).map(show).collect()
    }

    fn judged(&self) -> Vec<String> {
        self.verdicts
            .iter()
            .map(|it| format!("{:?} {}", it.status, it.at.time.as_secs_f64()))
            .collect()
    }
}
