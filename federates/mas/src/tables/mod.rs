//! The data files that the MAS works from. The built-in ones explain each figure.

mod doctrine;
mod organisation;

use sandtable_battlespace::parse_file;
use sandtable_equipment::Equipment;
use sandtable_input::{Diagnostic, Source};
use sandtable_sdk::{Briefing, Failure};

pub(crate) use self::doctrine::Doctrine;
pub(crate) use self::organisation::Organisation;

/// What the doctrine is called among an exercise's files.
pub const DOCTRINE_FILE: &str = "doctrine.toml";
/// The doctrine that is used unless an exercise has its own.
pub const BUILT_IN_DOCTRINE: &str = include_str!("../../doctrine.toml");
/// What the organisation table is called among an exercise's files.
pub const ORGANISATION_FILE: &str = "organisation.toml";
/// The organisation table that is used unless an exercise has its own.
pub const BUILT_IN_ORGANISATION: &str = include_str!("../../organisation.toml");

/// Equipment, organisation and doctrine, checked against each other.
pub struct Tables {
    pub(crate) equipment: Equipment,
    pub(crate) organisation: Organisation,
    pub(crate) doctrine: Doctrine,
}

impl Tables {
    /// Reads and checks the three files.
    pub fn parse(
        equipment: &Source,
        organisation: &Source,
        doctrine: &Source,
    ) -> Result<Self, Diagnostic> {
        let equipment = Equipment::parse(equipment)?;
        Ok(Self {
            organisation: Organisation::parse(organisation, &equipment)?,
            doctrine: Doctrine::parse(doctrine, &equipment)?,
            equipment,
        })
    }

    /// The ordered verbs that doctrine has a mission for.
    pub fn verbs(&self) -> impl Iterator<Item = &str> {
        self.doctrine.verbs()
    }

    pub(crate) fn from_briefing(briefing: &Briefing) -> Result<Self, Failure> {
        let equipment = parse_file(briefing, sandtable_equipment::FILE, Equipment::parse)?;
        Ok(Self {
            organisation: parse_file(briefing, ORGANISATION_FILE, |file| {
                Organisation::parse(file, &equipment)
            })?,
            doctrine: parse_file(briefing, DOCTRINE_FILE, |file| {
                Doctrine::parse(file, &equipment)
            })?,
            equipment,
        })
    }
}

#[cfg(test)]
impl Tables {
    /// The built-in tables, with some text replaced in the organisation and the doctrine.
    pub(crate) fn edited(from: &str, to: &str) -> Result<Self, Diagnostic> {
        let file = |name, text: &str| Source::new(name, text.replace(from, to));
        let equipment = Source::new("", sandtable_equipment::BUILT_IN);
        Self::parse(
            &equipment,
            &file(ORGANISATION_FILE, BUILT_IN_ORGANISATION),
            &file(DOCTRINE_FILE, BUILT_IN_DOCTRINE),
        )
    }

    pub(crate) fn built_in() -> Self {
        Self::edited("", "").unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_that_disagree_are_refused_at_the_place() {
        for (from, to, expected) in [
            ("[\"T-72\"]", "[\"T-73\"]", "the equipment table has no \"T-73\" (organisation.toml:"),
            ("\"MT-LB\" = 20", "", "\"MT-LB\" has no force value (doctrine.toml:"),
            (
                "\"CAPTUR\"",
                "\"move\"",
                "the verb \"move\" is given to two missions (doctrine.toml:",
            ),
            ("symbol = \"\"", "symbol = \"U\"", "no platoon has the empty symbol"),
            ("[\"CV90\"]", "[]", "this platoon has no vehicles (organisation.toml:"),
        ] {
            let error = Tables::edited(from, to).err().unwrap().brief();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
