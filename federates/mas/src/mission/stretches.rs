//! Splits a mission's route among the contexts that travel.
//!
//! A route is cut at the very point where it crosses the phase line or comes within the assault distance
//! of the enemy. So there is never a gap between two stretches for a change of formation to drag over.

use sandtable_geo::{Route, Vec2};

use super::{Aim, Brief, Draft, plans_itself};
use crate::battle::Unit;
use crate::context::{self, ATTACK, Advance, MOVE, MOVE_CAUTIOUSLY, RECONNOITRE, Role, WITHDRAW};

/// A unit that is to take up positions spreads out to them from this many metres short.
const DEPLOYMENT: f64 = 500.0;
/// A stretch of fewer metres is pruned.
const SHORTEST: f64 = 1.0;

pub(crate) struct Stretch {
    pub context: &'static str,
    pub route: Route,
    /// Whether it ends short of the goal.
    pub is_stage: bool,
    /// What has happened once the unit is at its end.
    pub goal: String,
}

/// Fills in the draft's stretches, and returns where the assault begins.
pub(super) fn split(draft: &mut Draft, remarks: &mut Vec<String>) -> Option<Vec2> {
    let Draft { unit, brief, mission, route, is_replanned, .. } = *draft;
    let assault = assault_place(unit, brief, route);
    if mission.has(ATTACK) && assault.is_none() && plans_itself(unit) {
        remarks.push("no enemy is known on the objective, so no assault is planned".into());
    }
    let short = match (&brief.line, brief.aim) {
        (Some(line), _) => DEPLOYMENT.max(line.length() / 2.0),
        (_, Aim::Overlook) => DEPLOYMENT,
        _ => 0.0,
    };
    let (mut end, mut goal) = match short {
        0.0 => (route.length(), "it is at the end of its route".to_owned()),
        _ => ((route.length() - short).max(0.0), "it is close to its position".to_owned()),
    };
    // A unit that has left its march behind does not take it up again.
    let is_past_march = is_replanned
        && !unit.plan().any(|name| name == MOVE)
        && !unit.context().is_some_and(Advance::is_wary);
    let travels = |kind: &&context::Kind| {
        kind.role == Role::Travels || (kind.name == WITHDRAW && brief.withdraws_as_ordered(mission))
    };
    let names = Vec::from_iter(
        mission.contexts().filter_map(context::kind).filter(travels).map(|kind| kind.name),
    );
    for (index, &context) in names.iter().enumerate().rev() {
        let (start, reached) = match (index, context) {
            (0, _) => (0.0, String::new()),
            (_, ATTACK) => match assault.clone() {
                Some(assault) => assault,
                None => continue,
            },
            (_, MOVE_CAUTIOUSLY) if unit.state().duty.hurries => continue,
            _ if is_past_march => (0.0, String::new()),
            _ => caution_place(draft, context),
        };
        if end - start >= SHORTEST {
            let is_stage = short > 0.0 || !draft.stretches.is_empty();
            draft.stretches.push(Stretch {
                context,
                route: route.section(start, end),
                is_stage,
                goal,
            });
            (end, goal) = (start, reached);
        }
    }
    assault.map(|(place, _)| route.point_at(place))
}

/// Where on its route a unit is to begin its assault, if it is to make one, and that place in words.
pub(crate) fn assault_place(unit: Unit, brief: &Brief, route: &Route) -> Option<(f64, String)> {
    let doctrine = unit.world().doctrine();
    let (mission, metres) = (&doctrine.missions[&brief.kind], doctrine.planning.assault_m);
    let enemy = mission
        .has(ATTACK)
        .then(|| unit.world().picture.on(&brief.objective, doctrine.combat.threat_m))?;
    let entries = enemy.alive().filter_map(|plot| route.entry(plot.position, metres));
    match (enemy.is_in_being(doctrine), entries.reduce(f64::min)) {
        (true, Some(place)) => {
            Some((place, format!("it is {metres} m from the enemy on the objective")))
        }
        (false, _) if mission.seizes => None,
        _ => Some((
            (route.length() - brief.objective.radius() - metres).max(0.0),
            format!("it is {metres} m from the objective"),
        )),
    }
}

/// Where the march ends: at the phase line or, without one that bears on the route, by doctrine.
fn caution_place(draft: &Draft, next: &str) -> (f64, String) {
    let Draft { unit, brief, route, .. } = *draft;
    if let Some(place) = brief.phase_line.as_ref().and_then(|line| phase_line_place(route, line)) {
        return (place, "it has crossed the phase line".into());
    }
    let metres = unit.world().doctrine().planning.caution_m;
    let inside = brief.objective.radius() + metres - route.end().distance(brief.objective.centre());
    let place = (route.length() - inside.max(0.0)).max(0.0);
    match route.places().get(1) {
        Some(&first) if next == RECONNOITRE && first < place => {
            (first, "it is at the first point of its route".into())
        }
        _ => (place, format!("it is {metres} m from the objective")),
    }
}

/// A line that is drawn too short is taken to go straight on. One that lies behind is crossed at once.
fn phase_line_place(route: &Route, line: &Route) -> Option<f64> {
    let [start, end] = [route.points()[0], route.end()].map(|point| line.offset(point));
    let reach = route.length() + line.distance(route.end());
    route.crossing(line).or_else(|| match start * end < 0.0 {
        true => route.crossing(&line.section(-reach, line.length() + reach)),
        false => (start.abs() < end.abs()).then_some(0.0),
    })
}
