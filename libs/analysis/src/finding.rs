use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use sandtable_events::{Event, Observer, Snapshot, Value, Verdict};
use serde::{Deserialize, Serialize};

use crate::Rulebook;

/// A rule that reports every state of every platoon would fill the memory and the summary.
const MAX_OF_A_RULE: usize = 10_000;
/// Of a finding's constituents, so many are kept.
const MAX_CONSTITUENTS: usize = 8;

/// An event that has a report, or news of an expectation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// When it was found.
    pub time_s: f64,
    /// When the event began, or the expectation was activated.
    pub start_s: f64,
    /// The name of its rule.
    pub rule: String,
    /// What kind of finding it is.
    pub status: Status,
    /// For people.
    pub text: String,
    /// The number of the side that it is about.
    pub force: Option<u32>,
    /// The id of the unit that it is about.
    pub unit: Option<String>,
    /// For an expectation, the number of the monitor's state.
    pub state: Option<u64>,
    /// Those of the event, or of the one that the expectation is for.
    pub attributes: BTreeMap<String, serde_json::Value>,
    /// The first few of that event's, each as its type and its end.
    pub constituents: Vec<(String, f64)>,
}

/// What kind of finding one is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// An event.
    #[default]
    Occurred,
    /// An expectation has begun.
    Activated,
    /// It has been met.
    Fulfilled,
    /// It can no longer be.
    Violated,
    /// It no longer applies.
    Dropped,
    /// The run has ended before it was decided.
    Undecided,
    /// No finding, but word that a rule has hit a limit.
    Warning,
}

impl Finding {
    /// Whether a review is better with it. An activation is followed by a verdict, and a warning is not about the run.
    pub fn is_notable(&self) -> bool {
        !matches!(self.status, Status::Activated | Status::Warning)
    }

    /// Whether it is what its rule is counted for: an event, or a violation.
    pub fn is_a_hit(&self) -> bool {
        matches!(self.status, Status::Occurred | Status::Violated)
    }

    /// Its text, after what has become of an expectation.
    pub fn sentence(&self) -> String {
        match self.status {
            Status::Occurred | Status::Warning => self.text.clone(),
            Status::Activated => format!("Expected: {}", self.text),
            status => format!("{status:?}: {}", self.text),
        }
    }

    fn about(subject: Option<&Event>) -> Self {
        let Some(event) = subject else { return Self::default() };
        let json = |value: &Value| match value {
            Value::Flag(flag) => (*flag).into(),
            Value::Number(number) => (*number).into(),
            other => other.as_text().into(),
        };
        let parts = event.constituents().iter().take(MAX_CONSTITUENTS);
        let unit = ["unit", "id"].into_iter().find_map(|name| seek(event, name)?.as_text());
        Self {
            force: seek(event, "force").and_then(Value::as_number).map(|force| force as u32),
            unit: unit.map(String::from),
            attributes: event
                .attributes()
                .map(|(name, value)| (name.into(), json(value)))
                .collect(),
            constituents: parts
                .map(|part| (part.kind().into(), part.end().as_secs_f64()))
                .collect(),
            ..Self::default()
        }
    }

    fn of_verdict(verdict: &Verdict) -> Self {
        Self {
            time_s: verdict.at.time.as_secs_f64(),
            start_s: verdict.since.time.as_secs_f64(),
            rule: verdict.rule.to_string(),
            status: match verdict.status {
                sandtable_events::Status::Activated => Status::Activated,
                sandtable_events::Status::Fulfilled => Status::Fulfilled,
                sandtable_events::Status::Violated => Status::Violated,
                _ => Status::Dropped,
            },
            text: verdict.report.as_deref().map_or(verdict.rule.replace('_', " "), String::from),
            state: Some(verdict.at.state),
            ..Self::about(verdict.subject.as_ref())
        }
    }
}

/// An attribute of an event, or else of the first of its constituents that has it.
fn seek<'a>(event: &'a Event, name: &str) -> Option<&'a Value> {
    let own = event.get(name).filter(|value| value.is_true());
    own.or_else(|| event.constituents().iter().find_map(|part| seek(part, name)))
}

/// Makes findings of snapshots.
pub(crate) struct Findings {
    pub new: Vec<Finding>,
    /// How many each rule has made.
    counts: BTreeMap<Arc<str>, usize>,
}

impl Findings {
    pub fn new(rulebook: &Rulebook) -> Self {
        Self {
            new: Vec::new(),
            counts: rulebook.reports().iter().map(|it| (it.rule.clone(), 0)).collect(),
        }
    }

    pub fn take(&mut self, snapshot: &Snapshot) {
        for (event, text) in snapshot.events().iter().filter_map(|it| Some((it, it.report()?))) {
            self.add(event.kind(), || Finding {
                time_s: event.end().as_secs_f64(),
                start_s: event.start().as_secs_f64(),
                rule: event.kind().into(),
                text: text.into(),
                ..Finding::about(Some(event))
            });
        }
        for verdict in snapshot.verdicts() {
            self.add(&verdict.rule, || Finding::of_verdict(verdict));
        }
    }

    pub fn close(&mut self, observer: &Observer, end: Duration) {
        let time_s = end.as_secs_f64();
        for open in observer.open() {
            self.add(&open.rule, || Finding {
                time_s,
                status: Status::Undecided,
                state: None,
                ..Finding::of_verdict(&open)
            });
        }
        let prolific = self.counts.iter().filter(|(_, count)| **count > MAX_OF_A_RULE).map(|(rule, count)| {
            format!("the rule {rule} has {count} findings, of which the first {MAX_OF_A_RULE} are kept")
        });
        let warnings = Vec::from_iter(observer.warnings().into_iter().chain(prolific));
        warnings.into_iter().for_each(|text| self.warn(text, end));
    }

    pub fn warn(&mut self, text: String, time: Duration) {
        let (time_s, status) = (time.as_secs_f64(), Status::Warning);
        self.new.push(Finding { time_s, start_s: time_s, status, text, ..Finding::default() });
    }

    fn add(&mut self, rule: &str, make: impl FnOnce() -> Finding) {
        let Some(count) = self.counts.get_mut(rule) else { return };
        *count += 1;
        self.new.extend((*count <= MAX_OF_A_RULE).then(make));
    }
}
