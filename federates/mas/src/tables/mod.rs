//! The data files that the MAS works from. The built-in ones explain each figure.

mod context_map;
mod doctrine;
mod drawing;
mod organisation;

use sandtable_battlespace::{from_kmh, parse_file};
use sandtable_equipment::{Equipment, category_of};
use sandtable_fom::rpr::EntityType;
use sandtable_input::{Diagnostic, Source};
use sandtable_sdk::{Briefing, Failure};

pub(crate) use self::context_map::Then;
pub(crate) use self::doctrine::{Doctrine, MissionType};
pub(crate) use self::organisation::Organisation;
use crate::context::{ATTACK, DELAY, RECONNOITRE, SCREEN};

/// What the doctrine is called among an exercise's files.
pub const DOCTRINE_FILE: &str = "doctrine.toml";
/// The doctrine that is used unless an exercise has its own.
pub const BUILT_IN_DOCTRINE: &str = include_str!("../../doctrine.toml");
/// What the organisation table is called among an exercise's files.
pub const ORGANISATION_FILE: &str = "organisation.toml";
/// The organisation table that is used unless an exercise has its own.
pub const BUILT_IN_ORGANISATION: &str = include_str!("../../organisation.toml");

/// Each context that a doctrine can name, with what a unit does in it.
pub fn contexts() -> impl Iterator<Item = (&'static str, &'static str)> {
    crate::context::KINDS.iter().map(|kind| (kind.name, kind.meaning))
}

/// Each condition that a doctrine can name, with when it holds.
pub fn conditions() -> impl Iterator<Item = (&'static str, &'static str)> {
    crate::rules::CONDITIONS.iter().map(|condition| (condition.name, condition.meaning))
}

/// What doctrine makes of an ordered verb.
pub struct Meaning<'a> {
    /// The name of the mission.
    pub mission: &'a str,
    /// Whether it is played so only for want of a better.
    pub is_approximate: bool,
    /// Whether its plan has an assault.
    pub is_assault: bool,
    /// Whether it goes on until it is ended.
    pub is_standing: bool,
    /// Whether its route is only a way to its goal, and not ground to search or positions to take.
    pub is_journey: bool,
}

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

    /// What doctrine makes of a verb, unless it has no mission for it.
    pub fn meaning(&self, verb: &str) -> Option<Meaning<'_>> {
        let (mission, is_approximate) = self.doctrine.meaning(verb)?;
        let entry = &self.doctrine.missions[mission];
        Some(Meaning {
            mission,
            is_approximate,
            is_assault: entry.has(ATTACK),
            is_standing: entry.standing,
            is_journey: ![RECONNOITRE, SCREEN, DELAY].into_iter().any(|it| entry.has(it)),
        })
    }

    /// The speed of the fastest way of moving, in metres per second.
    pub fn top_speed(&self) -> f64 {
        from_kmh(self.doctrine.movement.march_kmh.max(self.doctrine.movement.withdrawal_kmh))
    }

    /// How near a route may pass to a stronger enemy, in metres.
    pub fn bypass_m(&self) -> f64 {
        self.doctrine.planning.bypass_m
    }

    /// The share of its vehicles whose loss ends a unit's assaults.
    pub fn break_off_loss(&self) -> f64 {
        self.doctrine.combat.break_off_loss
    }

    /// Whether units with the function part of this symbol code make assaults.
    pub fn may_assault(&self, function: &str) -> bool {
        self.doctrine.may_assault(function)
    }

    /// The name of the strongest type that an enemy vehicle could be, by what has been made out of it.
    pub fn worst_case(&self, entity_type: u64) -> &str {
        let (seen, types) = (EntityType(entity_type), &self.equipment.vehicles);
        let rank = |&kind: &usize| {
            let own = types[kind].entity_type;
            (own == seen, category_of(own) == category_of(seen), self.doctrine.force_value(kind))
        };
        (0..types.len()).max_by_key(rank).map_or("", |kind| types[kind].name())
    }

    /// The equipment table.
    pub fn equipment(&self) -> &Equipment {
        &self.equipment
    }

    /// Each mission with the contexts of its basic plan.
    pub fn missions(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.doctrine
            .missions
            .iter()
            .map(|(name, mission)| (&name[..], mission.contexts().collect()))
    }

    /// The doctrine's basic plans and transition rules, as an SVG picture.
    pub fn draw_context_map(&self) -> String {
        drawing::context_map(&self.doctrine)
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
    fn a_doctrine_takes_the_figures_that_it_leaves_out_from_the_built_in_one() {
        let read = |text| Doctrine::parse(&Source::new("d", text), &Tables::built_in().equipment);
        let doctrine = read("version = 1\ntransitions = []\n[combat]\nthreat_m = 5").unwrap();
        assert_eq!((doctrine.combat.threat_m, doctrine.combat.alert_m), (5.0, 2000.0));
        assert!(
            doctrine.transitions.is_empty() && doctrine.meaning("seize") == Some(("seize", false))
        );
        let error = read("version = 1\n[combat]\nthreat = 5").err().unwrap().brief();
        assert!(
            error.starts_with("unknown field `threat`") && error.ends_with("(d:3:1)"),
            "{error}"
        );
    }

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
            (
                "when = \"route blocked\"",
                "when = \"road blocked\"",
                "there is no condition \"road blocked\" (doctrine.toml:",
            ),
            (
                "to = \"Regroup\"",
                "to = \"Retreat\"",
                "there is no context \"Retreat\" (doctrine.toml:",
            ),
            ("to = \"Regroup\"", "to = \"Clear\"", "only a plan can lead to Clear"),
            (
                "to = \"Move\"",
                "to = \"Regroup\"",
                "Regroup needs an enemy, and \"threat level low\" names none",
            ),
            (
                "to = \"Move\"",
                "to = \"Move Cautiously\"",
                "this rule leads from Move Cautiously to itself",
            ),
            (", to = \"Move\"", "", "this rule does not say which context to go `to`"),
            ("from = [\"Regroup\"]", "from = []", "this rule holds in no context"),
            (
                "\"replan\" }",
                "\"replan\", to = \"Move\" }",
                "a rule that proceeds or replans takes no `to`",
            ),
            ("plan = [\"Move\"]", "plan = []", "this plan has no context"),
            ("plan = [\"Move\"]", "plan = [\"Move\", \"Move\"]", "Move is in this plan twice"),
            ("plan = [\"Move\"]", "plan = [\"Regroup\"]", "Regroup cannot be part of a plan"),
            (
                "plan = [\"Move\"]",
                "plan = [\"Clear\", \"Move\"]",
                "Move follows the route, and so must come before Clear",
            ),
            ("[\"Move\", \"Screen\"]", "[\"Move\"]", "a standing mission cannot end in Move"),
            ("defeat_loss = 0.6", "defeat_loss = 0.0", "expected a number above 0 and up to 1"),
            ("lane_m = 250", "lane_m = 1e300", "expected from 1 to 50000 m"),
            ("symbol = \"\"", "symbol = \"U\"", "no platoon has the empty symbol"),
            ("[\"CV90\"]", "[]", "this platoon has no vehicles (organisation.toml:"),
        ] {
            let error = Tables::edited(from, to).err().unwrap().brief();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
