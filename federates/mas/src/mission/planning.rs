//! Planning in steps: take doctrine's basic plan, fit the route to the picture, split it among the
//! contexts, and prune those that get none of it.

use sandtable_cxbr::Plan;
use sandtable_geo::{Route, Vec2};
use sandtable_proto::LogicalTime;

use super::stretches::{self, Stretch};
use super::{Aim, Brief, Mission, Work, rerouting};
use crate::battle::{Agent, AnyContext, Battle, Surprise, Unit};
use crate::context::{self, AwaitSupport, Direct, SUPPORT_BY_FIRE};
use crate::lanes::{Axis, Course};
use crate::tables::MissionType;
use crate::vantage::Outlook;
use crate::words::{compass, roughly};

/// What an agent that has planned a mission itself keeps of that, to see whether the plan still holds.
pub(crate) struct Intent {
    /// That of the mission.
    serial: u64,
    pub course: Course,
    pub axis: Axis,
    /// Where it means to begin its assault, if it means to make one.
    pub assault: Option<Vec2>,
    pub planned_at: LogicalTime,
}

/// What the contexts of a plan are made from.
pub(crate) struct Draft<'a> {
    pub unit: Unit<'a>,
    pub brief: &'a Brief,
    pub mission: &'a MissionType,
    /// From the unit to where it is to end up.
    pub route: &'a Route,
    pub axis: &'a Axis,
    pub stretches: Vec<Stretch>,
    /// Whether the unit's present plan is for the same mission.
    pub is_replanned: bool,
}

/// Whether a unit commands no more than platoons. A larger one hands its mission down in shares.
pub(crate) fn plans_itself(unit: Unit) -> bool {
    unit.subordinates()
        .all(|part| part.state().cgf.is_some() || part.state().situation.vehicles == 0)
}

pub(crate) fn plan(agent: &mut Agent, mission: &Mission) -> Plan<Battle> {
    let earlier = agent.state_mut().intent.take().filter(|intent| intent.serial == mission.serial);
    if earlier.is_none() {
        let id = agent.view().id();
        agent.world_mut().vantages.remove(&id);
    }
    match &mission.work {
        Work::Brief(brief) => plan_brief(agent, brief, mission.serial, earlier),
        Work::Part(context) => Plan::new([context()]),
        Work::Nothing => Plan::new([]),
    }
}

fn plan_brief(
    agent: &mut Agent,
    brief: &Brief,
    serial: u64,
    earlier: Option<Intent>,
) -> Plan<Battle> {
    let (position, mut remarks) = (agent.state().situation.position, Vec::new());
    let mut route = earlier.as_ref().map_or(brief.route.clone(), |intent| intent.course.rest());
    route =
        if brief.aim == Aim::Here { Route::new(position, []) } else { route.joined_from(position) };
    let mut axis = earlier.as_ref().map_or(brief.axis.clone(), |intent| intent.axis.clone());
    let ordered = route.clone();
    if earlier.is_none() && brief.aim == Aim::Overlook && plans_itself(agent.view()) {
        remarks.push(choose_position(agent, brief, &mut route));
    }
    rerouting::mend(agent, &mut route, &mut remarks);
    let own_points = route.points().iter().filter(|point| !ordered.points().contains(point));
    axis.points = axis.points.iter().chain(own_points).copied().collect();

    let mut contexts = allow_for_surprises(agent, &mut remarks);

    let unit = agent.view();
    let mission = &unit.world().doctrine().missions[&brief.kind];
    let mut draft = Draft {
        unit,
        brief,
        mission,
        route: &route,
        axis: &axis,
        stretches: Vec::new(),
        is_replanned: earlier.is_some(),
    };
    let assault = stretches::split(&mut draft, &mut remarks);
    match plans_itself(unit) {
        true => contexts
            .extend(mission.contexts().filter_map(|name| context::kind(name)?.planned?(&draft))),
        false => contexts.push(Box::new(Direct::new(brief))),
    }
    let (planned_at, course) = (unit.world().now, Course::new(route));
    agent.state_mut().intent = Some(Intent { serial, course, axis, assault, planned_at });
    Plan::new(contexts).remark(remarks.join("; "))
}

/// Returns what must come before the rest of the plan.
fn allow_for_surprises(agent: &mut Agent, remarks: &mut Vec<String>) -> Vec<AnyContext> {
    let (state, world) = agent.state_and_world();
    let (until, mut first) =
        (world.now + world.doctrine().combat.patience, Vec::<AnyContext>::new());
    for surprise in std::mem::take(&mut state.duty.surprises) {
        match surprise {
            Surprise::NoSupport(supporter) => {
                remarks.push("it waits for its support".into());
                first.push(Box::new(AwaitSupport { supporter, until }));
            }
            Surprise::Late => {
                remarks.push("it marches on at full pace".into());
                state.duty.hurries = true;
            }
        }
    }
    first
}

/// Ends the route at a position from the map. It keeps the ordered waypoints that come before that.
fn choose_position(agent: &mut Agent, brief: &Brief, route: &mut Route) -> String {
    let (unit, centre) = (agent.view(), brief.objective.centre());
    let fires = unit.world().doctrine().missions[&brief.kind].has(SUPPORT_BY_FIRE);
    let Some(outlook) = Outlook::new(unit, &brief.objective, fires) else {
        return "it has no platoon to place".into();
    };
    let (start, rest) = (route.points()[0], &route.points()[1..]);
    let kept = Route::new(
        start,
        rest.iter().copied().take_while(|at| at.distance(centre) > outlook.distance()),
    );
    let fallback =
        || centre + (kept.end() - centre).direction().unwrap_or(Vec2::NORTH) * outlook.distance();
    let position = outlook.position(kept.end()).unwrap_or_else(fallback);
    let (id, view) = (unit.id(), outlook.view(position));
    *route = Route::new(start, kept.points().iter().copied().chain([position]));
    agent.world_mut().vantages.insert(id, position);
    if view == 0.0 {
        agent.state_mut().duty.notes.insert("no position was found that overlooks the objective");
    }
    let metres = roughly(position.distance(centre));
    format!(
        "picks a position {metres} m {} of the objective, with {:.0}% of it in view",
        compass(position - centre),
        view * 100.0
    )
}
