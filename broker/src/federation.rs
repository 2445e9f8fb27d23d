use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;
use sandtable_proto::{LogicalTime, rti};
use serde::{Deserialize, Serialize};

pub(crate) const DEFAULT_NAME: &str = "main";
const DEFAULT_QUEUE_BYTES: u64 = 16 << 20;
const MAX_NAME_BYTES: usize = 256;

/// All that a broker needs to hold a federation: the object model, the roster and the seed.
#[derive(Clone, Debug, PartialEq)]
pub struct Federation {
    pub(crate) name: String,
    pub(crate) seed: u64,
    /// The names of the files that are FOM modules.
    pub(crate) modules: Vec<String>,
    pub(crate) files: BTreeMap<String, Bytes>,
    pub(crate) roster: Vec<RosterEntry>,
    pub(crate) open: bool,
    /// Zero stands for the default.
    pub(crate) queue_bytes: u64,
    /// Set if it recovers: how long a lost federate is waited for.
    pub(crate) rejoin: Option<Duration>,
}

impl Default for Federation {
    fn default() -> Self {
        rti::Federation::default().into()
    }
}

impl Federation {
    /// A federation with no classes and no federates so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the name that tells it from the broker's other federations. The default is `main`.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Lets federates that are not on the roster join too, at any time.
    pub fn open(self) -> Self {
        Self { open: true, ..self }
    }

    /// Sets how much may wait for one federate before its senders are held back. The default is 16 MiB.
    pub fn queue_bytes(self, queue_bytes: u64) -> Self {
        Self { queue_bytes, ..self }
    }

    /// Makes it recover. A federate that loses its connection is waited for this long, or with
    /// [`Duration::MAX`] for ever, before it is evicted. If it comes back as a new process, or the broker
    /// does, the federation is played again from its journal. So the broker needs a folder to write to.
    pub fn rejoin(self, within: Duration) -> Self {
        Self { rejoin: Some(within), ..self }
    }

    /// Has time wait for the optional federates too.
    #[doc(hidden)]
    pub fn await_all(mut self) -> Self {
        self.roster.iter_mut().for_each(|entry| entry.optional = false);
        self
    }

    /// Sets the seed that every federate is told. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Adds a FOM module, as the XML of an OMT file.
    pub fn module(mut self, name: impl Into<String>, xml: impl Into<Bytes>) -> Self {
        let name = name.into();
        self.modules.push(name.clone());
        self.file(name, xml)
    }

    /// Adds an input file. It goes into the recording, and to the federates whose entries name it.
    pub fn file(mut self, name: impl Into<String>, contents: impl Into<Bytes>) -> Self {
        self.files.insert(name.into(), contents.into());
        self
    }

    /// Adds a federate to the roster. Time starts once all have joined that are not optional.
    pub fn federate(mut self, entry: impl Into<RosterEntry>) -> Self {
        self.roster.push(entry.into());
        self
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = (&str, &[u8])> + Clone {
        self.files.iter().map(|(name, contents)| (name.as_str(), &contents[..]))
    }

    pub(crate) fn queue_limit(&self) -> usize {
        let bytes = if self.queue_bytes == 0 { DEFAULT_QUEUE_BYTES } else { self.queue_bytes };
        usize::try_from(bytes).unwrap_or(usize::MAX)
    }

    /// Checks all but the FOM. The roster must be in order of name.
    pub(crate) fn check(&self) -> Result<(), String> {
        check_name("a federation", &self.name)?;
        if self.roster.is_empty() && !self.open {
            return Err("a federation that is not open needs a federate on its roster".into());
        }
        if self.open && self.rejoin.is_some() {
            return Err(
                "an open federation cannot recover; put every federate on the roster".into()
            );
        }
        if let Some(twins) = self.roster.windows(2).find(|pair| pair[0].name == pair[1].name) {
            return Err(format!("the roster has two federates named {:?}", twins[0].name));
        }
        let is_missing = |name: &&String| !self.files.contains_key(*name);
        if let Some(module) = self.modules.iter().find(is_missing) {
            return Err(format!("the FOM module {module:?} is not among the federation's files"));
        }
        for entry in &self.roster {
            check_name("a federate", &entry.name)?;
            if let Some(file) = entry.files.iter().find(is_missing) {
                return Err(format!(
                    "{:?} is to get {file:?}, which the federation lacks",
                    entry.name
                ));
            }
        }
        Ok(())
    }
}

/// Names go into logs, tables and metrics, and must not break their lines.
pub(crate) fn check_name(of: &str, name: &str) -> Result<(), String> {
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control) {
        return Ok(());
    }
    Err(format!("the name of {of} takes 1 to {MAX_NAME_BYTES} bytes, and no control character"))
}

impl From<rti::Federation> for Federation {
    fn from(message: rti::Federation) -> Self {
        let rti::Federation { name, seed, modules, files, roster, open, queue_bytes, rejoin_us } =
            message;
        let rejoin = rejoin_us.map(|micros| match micros {
            i64::MAX => Duration::MAX,
            _ => Duration::from_micros(micros.max(0).unsigned_abs()),
        });
        let convert =
            |rti::RosterEntry { name, audiences, files, settings, optional, essential }| {
                RosterEntry { name, audiences, files, settings, optional, essential }
            };
        let name = if name.is_empty() { DEFAULT_NAME.into() } else { name };
        let roster = roster.into_iter().map(convert).collect();
        Self { name, seed, modules, files, roster, open, queue_bytes, rejoin }
    }
}

impl From<Federation> for rti::Federation {
    fn from(federation: Federation) -> Self {
        let Federation { name, seed, modules, files, roster, open, queue_bytes, rejoin } =
            federation;
        let rejoin_us = rejoin.map(|within| (LogicalTime::ZERO + within).as_micros());
        let convert = |RosterEntry { name, audiences, files, settings, optional, essential }| {
            rti::RosterEntry { name, audiences, files, settings, optional, essential }
        };
        let roster = roster.into_iter().map(convert).collect();
        Self { name, seed, modules, files, roster, open, queue_bytes, rejoin_us }
    }
}

/// A federate that a [`Federation`] expects, and what it is entitled to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RosterEntry {
    pub(crate) name: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) optional: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) essential: bool,
    #[serde(default)]
    pub(crate) audiences: Vec<String>,
    #[serde(default)]
    pub(crate) files: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) settings: BTreeMap<String, String>,
}

impl RosterEntry {
    /// An entry that receives only messages with no audience label.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Lets time start without it. It may join whenever it likes.
    pub fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    /// Makes the whole federation fail if this federate does. Otherwise the others carry on.
    pub fn essential(self) -> Self {
        Self { essential: true, ..self }
    }

    /// Lets it receive messages with this label.
    pub fn audience(mut self, label: impl Into<String>) -> Self {
        self.audiences.push(label.into());
        self
    }

    /// Hands it one of the federation's files when it joins.
    pub fn file(mut self, name: impl Into<String>) -> Self {
        self.files.push(name.into());
        self
    }

    /// Hands it a setting when it joins.
    pub fn setting(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }
}

impl From<&str> for RosterEntry {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}
