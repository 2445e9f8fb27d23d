//! The doctrine's transitions and basic plans, checked against the contexts and conditions that exist.

use sandtable_input::toml_file::{Spanned, error_at};
use sandtable_input::{Diagnostic, Source};
use serde::Deserialize;

use super::{Doctrine, MissionType};
use crate::context::{self, KINDS, Kind, Role};
use crate::rules::{self, CONDITIONS};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TransitionEntry {
    /// None for a universal rule.
    pub from: Option<Spanned<Vec<Spanned<String>>>>,
    pub when: Spanned<String>,
    pub then: Then,
    pub to: Option<Spanned<String>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Then {
    Interrupt,
    Replace,
    Proceed,
    Replan,
    Fail,
}

impl TransitionEntry {
    pub fn contexts(&self) -> Option<impl Iterator<Item = &str>> {
        Some(self.from.as_ref()?.get_ref().iter().map(|name| name.get_ref().as_str()))
    }

    pub fn target(&self) -> Option<&str> {
        self.to.as_ref().map(|name| name.get_ref().as_str())
    }

    fn check(&self, source: &Source) -> Result<(), Diagnostic> {
        let error = |message: &str| error_at(source, &self.when, message);
        let Some(condition) = rules::condition(self.when.get_ref()) else {
            return Err(error(&format!("there is no condition {:?}", self.when.get_ref()))
                .help("`sandtable doctrine` lists the conditions")
                .suggest(self.when.get_ref(), CONDITIONS.iter().map(|condition| condition.name)));
        };
        for name in self.from.iter().flat_map(Spanned::get_ref) {
            kind(source, name)?;
        }
        if self.contexts().is_some_and(|contexts| contexts.count() == 0) {
            return Err(
                error("this rule holds in no context").help("leave `from` out for all contexts")
            );
        }
        let to = match (self.then, &self.to) {
            (Then::Interrupt | Then::Replace, None) => {
                return Err(error("this rule does not say which context to go `to`"));
            }
            (Then::Proceed | Then::Replan, Some(to)) => {
                return Err(error_at(source, to, "a rule that proceeds or replans takes no `to`"));
            }
            (_, None) => return Ok(()),
            (_, Some(to)) => to,
        };
        let (target, error) = (kind(source, to)?, |message: String| error_at(source, to, message));
        if target.reaction.is_none() {
            let names = KINDS.iter().filter(|kind| kind.reaction.is_some()).map(|kind| kind.name);
            Err(error(format!("only a plan can lead to {}", target.name))
                .help(format!("a rule can lead to {}", Vec::from_iter(names).join(", "))))
        } else if target.needs_an_enemy && !condition.finds_an_enemy {
            Err(error(format!(
                "{} needs an enemy, and {:?} names none",
                target.name, condition.name
            )))
        } else if self.contexts().is_some_and(|mut from| from.any(|name| name == target.name)) {
            Err(error(format!("this rule leads from {} to itself", target.name)))
        } else {
            Ok(())
        }
    }
}

pub(super) fn check(doctrine: &Doctrine, source: &Source) -> Result<(), Diagnostic> {
    doctrine.transitions.iter().try_for_each(|entry| entry.check(source))?;
    doctrine.missions.values().try_for_each(|mission| check_plan(mission, source))
}

/// A plan travels first, and uses each context once.
fn check_plan(mission: &MissionType, source: &Source) -> Result<(), Diagnostic> {
    let mut before: Vec<&Kind> = Vec::new();
    for name in mission.plan.get_ref() {
        let kind = kind(source, name)?;
        let fault = match before.last() {
            _ if kind.planned.is_none() => "cannot be part of a plan".into(),
            _ if before.iter().any(|other| other.name == kind.name) => {
                "is in this plan twice".into()
            }
            Some(last) if kind.role == Role::Travels && last.role != Role::Travels => {
                format!("follows the route, and so must come before {}", last.name)
            }
            _ => {
                before.push(kind);
                continue;
            }
        };
        return Err(error_at(source, name, format!("{} {fault}", kind.name)));
    }
    let error = |message: String| Err(error_at(source, &mission.plan, message));
    match before.last() {
        None => error("this plan has no context".into()),
        Some(last) if mission.standing && last.role != Role::Stays => {
            error(format!("a standing mission cannot end in {}, which does not stay", last.name))
        }
        Some(_) => Ok(()),
    }
}

fn kind(source: &Source, name: &Spanned<String>) -> Result<&'static Kind, Diagnostic> {
    context::kind(name.get_ref()).ok_or_else(|| {
        error_at(source, name, format!("there is no context {:?}", name.get_ref()))
            .help("`sandtable doctrine` lists the contexts")
            .suggest(name.get_ref(), KINDS.iter().map(|kind| kind.name))
    })
}
