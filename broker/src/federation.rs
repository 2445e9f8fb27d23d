use std::collections::BTreeMap;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

/// All that a broker needs to hold a federation: the object model, the roster and the seed.
#[derive(Clone, Debug, Default)]
pub struct Federation {
    pub(crate) seed: u64,
    /// The names of the files that are FOM modules.
    pub(crate) modules: Vec<String>,
    pub(crate) files: BTreeMap<String, Bytes>,
    pub(crate) roster: Vec<RosterEntry>,
}

impl Federation {
    /// A federation with no classes and no federates so far.
    pub fn new() -> Self {
        Self::default()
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

    /// Adds a federate to the roster. Time starts once all of them have joined.
    pub fn federate(mut self, entry: impl Into<RosterEntry>) -> Self {
        self.roster.push(entry.into());
        self
    }
}

/// A federate that a [`Federation`] expects, and what it is entitled to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RosterEntry {
    pub(crate) name: String,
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
