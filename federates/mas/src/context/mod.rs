//! The contexts. An agent is in one major context at a time, which says what it has its subordinates, or
//! its vehicles, do. [`KINDS`] lists those that a doctrine can name.

mod advance;
mod await_support;
mod clear;
mod delay;
mod direct;
mod hasty_attack;
mod hold;
mod movement;
mod regroup;
mod sweep;
mod team;
mod wait;
mod withdraw;

use sandtable_geo::Vec2;

pub(crate) use self::advance::Advance;
pub(crate) use self::await_support::AwaitSupport;
use self::clear::Clear;
use self::delay::Delay;
pub(crate) use self::direct::Direct;
pub(crate) use self::hasty_attack::HastyAttack;
pub(crate) use self::hold::Hold;
use self::movement::Gait;
pub(crate) use self::regroup::{HeldUp, Regroup, held_up_by};
pub(crate) use self::team::serve_alike;
pub(crate) use self::wait::Wait;
use self::withdraw::Withdraw;
use crate::battle::{AnyContext, Unit};
use crate::mission::Draft;

pub(crate) const WAIT: &str = "Wait";
pub(crate) const MOVE: &str = "Move";
pub(crate) const MOVE_CAUTIOUSLY: &str = "Move Cautiously";
pub(crate) const RECONNOITRE: &str = "Reconnoitre";
pub(crate) const ATTACK: &str = "Attack";
pub(crate) const CLEAR: &str = "Clear";
pub(crate) const OCCUPY: &str = "Occupy";
pub(crate) const OBSERVE: &str = "Observe";
pub(crate) const SUPPORT_BY_FIRE: &str = "Support by Fire";
pub(crate) const DEFEND: &str = "Defend";
pub(crate) const SCREEN: &str = "Screen";
pub(crate) const DELAY: &str = "Delay";
pub(crate) const WITHDRAW: &str = "Withdraw";
pub(crate) const HASTY_ATTACK: &str = "Hasty Attack";
pub(crate) const REGROUP: &str = "Regroup";
pub(crate) const DIRECT: &str = "Direct";

/// The minor contexts, which several major ones share.
const TAKE_POSITION: &str = "Take Position";
const FALL_BACK: &str = "Fall Back";

/// Makes a context for a plan, unless it is pruned.
type Planned = fn(&Draft) -> Option<AnyContext>;
/// Makes a context for a rule that has fired, with the place of the enemy that fired it.
type Reaction = fn(Unit, Option<Vec2>) -> Option<AnyContext>;

/// A major context, as a doctrine knows it.
pub(crate) struct Kind {
    pub name: &'static str,
    pub meaning: &'static str,
    pub role: Role,
    /// Set if it can be part of a basic plan.
    pub planned: Option<Planned>,
    /// Set if a rule can lead to it.
    pub reaction: Option<Reaction>,
    pub needs_an_enemy: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It takes a stretch of the mission's route.
    Travels,
    /// It can go on for as long as the task does.
    Stays,
    Other,
}

impl Kind {
    const fn new(name: &'static str, role: Role, meaning: &'static str) -> Self {
        Self { name, meaning, role, planned: None, reaction: None, needs_an_enemy: false }
    }

    const fn planned(self, planned: Planned) -> Self {
        Self { planned: Some(planned), ..self }
    }

    const fn reaction(self, reaction: Reaction) -> Self {
        Self { reaction: Some(reaction), ..self }
    }

    const fn reaction_to_an_enemy(self, reaction: Reaction) -> Self {
        Self { needs_an_enemy: true, ..self.reaction(reaction) }
    }
}

pub(crate) const KINDS: &[Kind] = &[
    Kind::new(MOVE, Role::Travels, "Drives in column, by the roads where they help.")
        .planned(|draft| Advance::planned(draft, MOVE, Gait::March))
        .reaction(|unit, _| Advance::with_gait(unit, MOVE, Gait::March)),
    Kind::new(MOVE_CAUTIOUSLY, Role::Travels, "Drives slowly, with its platoons abreast and in line.")
        .planned(|draft| Advance::planned(draft, MOVE_CAUTIOUSLY, Gait::Cautious))
        .reaction(|unit, _| Advance::with_gait(unit, MOVE_CAUTIOUSLY, Gait::Cautious)),
    Kind::new(RECONNOITRE, Role::Travels, "Searches along the route, with its platoons abreast.")
        .planned(|draft| Advance::planned(draft, RECONNOITRE, Gait::Scout)),
    Kind::new(ATTACK, Role::Travels, "Assaults in line, straight at the objective.")
        .planned(|draft| Advance::planned(draft, ATTACK, Gait::Assault)),
    Kind::new(CLEAR, Role::Other, "Closes with each enemy on the objective, until that is defeated or gone.")
        .planned(Clear::planned),
    Kind::new(OCCUPY, Role::Other, "Halts abreast on the objective.").planned(Advance::occupy),
    Kind::new(OBSERVE, Role::Stays, "Hides and watches, and fires only when fired upon.")
        .planned(|draft| Hold::planned(draft, OBSERVE)),
    Kind::new(SUPPORT_BY_FIRE, Role::Stays, "Hides within range of the objective, and fires on what it sees.")
        .planned(|draft| Hold::planned(draft, SUPPORT_BY_FIRE)),
    Kind::new(DEFEND, Role::Stays, "Hides and fights where it stands.").planned(|draft| Hold::planned(draft, DEFEND)),
    Kind::new(SCREEN, Role::Stays, "Spreads along a line and watches. A platoon that a stronger enemy presses falls back a bound.")
        .planned(|draft| Hold::planned(draft, SCREEN)),
    Kind::new(DELAY, Role::Other, "Fights from one position after another, and leaves each when pressed.")
        .planned(Delay::planned),
    Kind::new(WITHDRAW, Role::Other, "Drives off fast, by its route or else away from the enemy.")
        .planned(Withdraw::planned)
        .reaction(Withdraw::reaction),
    Kind::new(HASTY_ATTACK, Role::Other, "Closes with an enemy that is in the way, until that is defeated or gone.")
        .reaction_to_an_enemy(HastyAttack::reaction),
    Kind::new(REGROUP, Role::Other, "Falls back out of sight of an enemy that is too large.")
        .reaction_to_an_enemy(Regroup::reaction),
    Kind::new(WAIT, Role::Stays, "Halts and hides. It is the default context.")
        .planned(|draft| Hold::planned(draft, WAIT))
        .reaction_to_an_enemy(HeldUp::reaction),
    Kind::new(DIRECT, Role::Other, "Above a company: gives each subordinate its share of the mission to plan."),
];

pub(crate) fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}
