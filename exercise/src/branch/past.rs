//! The outside inputs that a branch repeats, and `[branch]` in an exercise file.

use std::time::Duration;

use sandtable_battlespace::{Radio, Receiver, Signal, audience};
use sandtable_input::toml_file::{Spanned, error_at, parse_duration};
use sandtable_input::{Diagnostic, Source};
use sandtable_proto::bml::{self, Reseed};
use sandtable_proto::c2::message::Body;
use sandtable_recording::journal::{self, Entry, Hex};
use sandtable_sdk::{Injection, LogicalTime};
use serde::{Deserialize, Serialize};

use crate::files::Origin;

/// What the entries are called among an exercise's files.
pub(crate) const PAST_FILE: &str = "past.jsonl";

#[derive(Clone)]
pub(crate) struct Past {
    /// Until then it goes as the run did, and as fast as possible.
    pub at: Duration,
    pub earliest_end: Duration,
    /// If this is set, it is the seed until `at`, and the exercise's own is that from then on.
    pub seed: Option<u64>,
    /// A live gateway steps oftener, and so takes documents at other times.
    pub was_live: bool,
    pub entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BranchEntry {
    at: Spanned<String>,
    earliest_end: Spanned<String>,
    journal: Spanned<String>,
    seed: Option<u64>,
    live: bool,
}

impl BranchEntry {
    pub fn read(&self, file: &Source, origin: &Origin) -> Result<Past, Diagnostic> {
        let time = |text: &Spanned<String>| {
            parse_duration(text.get_ref()).map_err(|cause| error_at(file, text, cause))
        };
        let journal = origin.read(file, &self.journal)?;
        // Unlike a run's journal it is written whole, so a last line with no end is not passed over.
        let entries = journal::parse(&[&journal.bytes[..], b"\n"].concat(), journal.source.name());
        let mut entries = entries.map_err(|error| Diagnostic::error(error.to_string()))?;
        if !matches!(entries.first(), Some(Entry::Start { .. })) {
            return Err(error_at(file, &self.journal, "this file lacks a journal's first line"));
        }
        entries.retain(|entry| matches!(entry, Entry::Input { .. } | Entry::End { .. }));
        let (at, earliest_end) = (time(&self.at)?, time(&self.earliest_end)?);
        Ok(Past { at, earliest_end, seed: self.seed, was_live: self.live, entries })
    }
}

impl Past {
    pub fn to_entry(&self) -> BranchEntry {
        let text = |text: String| Spanned::new(0..0, text);
        let [at, earliest_end] =
            [self.at, self.earliest_end].map(|it| text(format!("{}s", it.as_secs())));
        let journal = text(PAST_FILE.into());
        BranchEntry { at, earliest_end, journal, seed: self.seed, live: self.was_live }
    }

    /// All that the broker is to repeat, given the exercise's seed.
    pub fn script(&self, seed: u64) -> Vec<Entry> {
        let signal = Signal::Bml(bml::message::Body::Reseed(Reseed { seed }));
        let reseed = self.seed.map(|_| input(LogicalTime::ZERO + self.at, audience::TRUTH, signal));
        self.entries.iter().cloned().chain(reseed).collect()
    }
}

pub(super) fn input(time: LogicalTime, audience: &str, signal: Signal) -> Entry {
    let Injection { class, audience, parameters, .. } = Radio::injection(audience, signal);
    let parameters =
        parameters.into_iter().map(|(name, value)| (name, Hex(value.into()))).collect();
    Entry::Input { time_us: time.as_micros(), class, audience, parameters }
}

pub(super) fn time_of(entry: &Entry) -> LogicalTime {
    match *entry {
        Entry::Input { time_us, .. } | Entry::End { time_us, .. } => {
            LogicalTime::from_micros(time_us)
        }
        _ => LogicalTime::ZERO,
    }
}

/// The document for the gateway that an entry holds, if any.
pub(crate) fn document_in(entry: &Entry) -> Option<Source> {
    let Entry::Input { audience, parameters, .. } = entry else { return None };
    let (protocol, data) = (parameters.get("UserProtocolID")?, parameters.get("SignalData")?);
    match Receiver::default().take(["", audience], &protocol.0, &data.0).ok()?? {
        Signal::C2(Body::Document(document)) => Some(Source::new(document.name, document.xml)),
        _ => None,
    }
}
