use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_proto::rti::{self, Catalogue};

use crate::{Error, LogicalTime};

/// What a federate is told when it joins.
#[derive(Debug, Default)]
pub struct Briefing {
    pub(crate) handle: u32,
    pub(crate) seed: u64,
    pub(crate) catalogue: Arc<Catalogue>,
    pub(crate) settings: BTreeMap<String, String>,
    pub(crate) repeats_until: Option<LogicalTime>,
    pub(crate) files: Vec<(String, Vec<u8>)>,
}

impl Briefing {
    /// The federate's own name.
    pub fn name(&self) -> &str {
        self.catalogue.federates.get(self.handle as usize).map_or("", String::as_str)
    }

    /// The seed of the run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Set if the federation is being played again. The steps up to this time have been taken before, so
    /// whatever they do outside the federation has been done.
    pub fn repeats_until(&self) -> Option<LogicalTime> {
        self.repeats_until
    }

    /// A setting from the federate's roster entry.
    pub fn setting(&self, key: &str) -> Result<&str, Error> {
        self.settings.get(key).map(String::as_str).ok_or_else(|| self.lacks("setting", key))
    }

    /// A file from the federate's roster entry.
    pub fn file(&self, name: &str) -> Result<&[u8], Error> {
        let found = self.files().find(|(known, _)| *known == name);
        found.map(|(_, contents)| contents).ok_or_else(|| self.lacks("file", name))
    }

    /// The name and contents of each file, in the order of the roster entry.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, contents)| (name.as_str(), contents.as_slice()))
    }

    /// An object class, by its path below the root, such as `BaseEntity.PhysicalEntity`.
    pub fn object_class(&self, name: &str) -> Result<Class, Error> {
        self.class(name, false)
    }

    /// An interaction class, by its path below the root.
    pub fn interaction_class(&self, name: &str) -> Result<Class, Error> {
        self.class(name, true)
    }

    fn class(&self, name: &str, interaction: bool) -> Result<Class, Error> {
        let classes = || {
            (0..).zip(&self.catalogue.classes).filter(|(_, class)| class.interaction == interaction)
        };
        let (handle, class) = classes().find(|(_, class)| class.name == name).ok_or_else(|| {
            let kind = if interaction { "interaction" } else { "object" };
            let alike = classes()
                .find(|(_, class)| class.name.rsplit('.').next() == name.rsplit('.').next());
            let help =
                alike.map(|(_, class)| format!("; its path is {}", class.name)).unwrap_or_default();
            Error::Setup(format!("the FOM has no {kind} class {name}{help}"))
        })?;
        Ok(Class { handle, definition: Arc::new(class.clone()) })
    }

    fn lacks(&self, what: &str, name: &str) -> Error {
        Error::Setup(format!("the roster gives {} no {what} {name:?}", self.name()))
    }
}

/// An object class or an interaction class of the federation's FOM.
#[derive(Clone, Debug)]
pub struct Class {
    pub(crate) handle: u32,
    definition: Arc<rti::Class>,
}

impl Class {
    /// The path below the root.
    pub fn name(&self) -> &str {
        &self.definition.name
    }

    /// An attribute or parameter, its own or inherited.
    pub fn member(&self, name: &str) -> Result<Member, Error> {
        let index = self.definition.members.iter().position(|known| known == name);
        let missing = || Error::Setup(format!("in the FOM, {} has no {name}", self.name()));
        index.map(|index| Member(index as u32)).ok_or_else(missing)
    }

    /// Several attributes or parameters at once.
    pub fn members<const N: usize>(&self, names: [&str; N]) -> Result<[Member; N], Error> {
        let mut members = [Member(0); N];
        for (member, name) in members.iter_mut().zip(names) {
            *member = self.member(name)?;
        }
        Ok(members)
    }
}

/// An attribute or a parameter of a [`Class`] and of its subclasses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member(pub(crate) u32);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_that_is_asked_for_by_the_wrong_path_is_told_the_right_one() {
        let classes = vec![rti::Class { name: "Ball.Red".into(), ..Default::default() }];
        let catalogue = Arc::new(Catalogue { classes, ..Default::default() });
        let error = Briefing { catalogue, ..Default::default() }.object_class("Red").unwrap_err();
        assert_eq!(error.to_string(), "the FOM has no object class Red; its path is Ball.Red");
    }
}
