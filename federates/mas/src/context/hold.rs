//! The contexts in which a unit takes up positions and stays in them.

use std::collections::BTreeMap;

use sandtable_cxbr::{AgentId, Context};
use sandtable_geo::{Area, Route, Vec2};
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::RulesOfEngagement;

use super::movement::{Gait, Movement, has_arrived};
use super::team::Team;
use super::{Advance, DELAY, OBSERVE, SCREEN, SUPPORT_BY_FIRE, TAKE_POSITION};
use crate::battle::{Agent, AnyContext, Battle, State, Status, Unit};
use crate::lanes::{Axis, Share, rank_across, rank_along};
use crate::mission::{Aim, Draft, Work};
use crate::rules::{enemy_in_range, pressing_enemy};
use crate::vantage::Outlook;
use crate::words::roughly;

/// A platoon that is within this many metres of its post stays where it is.
const NEAR_ENOUGH: f64 = 40.0;

#[derive(Clone)]
pub(crate) struct Hold {
    name: &'static str,
    layout: Layout,
    until: Until,
    /// By platoon, so that each goes back to its own after an interruption.
    posts: BTreeMap<AgentId, Post>,
    team: Team,
    /// Whether a platoon has been sent to its post since the context was entered.
    is_placed: bool,
    in_position_since: Option<LogicalTime>,
    has_given_way: bool,
}

#[derive(Clone)]
enum Layout {
    AsDeployed,
    At(Post),
    Along(Route),
    /// Abreast of a place, each where it best overlooks the area.
    Overlooking(Vec2, Area),
}

#[derive(Clone, Copy)]
struct Post {
    place: Vec2,
    /// How many metres more than usual it may miss that by.
    leeway: f64,
}

#[derive(Clone, Copy)]
enum Until {
    TheTaskEnds,
    ItHasWatched,
    TheEnemyComes,
}

impl Hold {
    fn new(name: &'static str, layout: Layout, until: Until) -> Self {
        let (posts, team, is_placed, in_position_since, has_given_way) = Default::default();
        Self { name, layout, until, posts, team, is_placed, in_position_since, has_given_way }
    }

    pub fn in_place(name: &'static str) -> Self {
        Self::new(name, Layout::AsDeployed, Until::TheTaskEnds)
    }

    pub(super) fn planned(draft: &Draft, name: &'static str) -> Option<AnyContext> {
        let layout = match (&draft.brief.line, draft.brief.aim) {
            (Some(line), _) => Layout::Along(line.clone()),
            (_, Aim::Overlook) => {
                Layout::Overlooking(draft.route.end(), draft.brief.objective.clone())
            }
            _ => Layout::AsDeployed,
        };
        let until = match draft.mission.contexts().skip_while(|other| *other != name).nth(1) {
            Some(DELAY) => Until::TheEnemyComes,
            None if draft.mission.standing => Until::TheTaskEnds,
            _ => Until::ItHasWatched,
        };
        Some(Box::new(Self::new(name, layout, until)))
    }

    /// Has the platoon, or each subordinate, go to its post. Says whether all are there.
    pub(super) fn take_up(&mut self, agent: &mut Agent) -> Result<bool, Status> {
        let Self { name, layout, posts, team, is_placed, .. } = self;
        let name = *name;
        let mut post = |unit: Unit, share| {
            *posts.entry(unit.id()).or_insert_with(|| layout.post(name, unit, share))
        };
        if agent.state().cgf.is_none() {
            let work = |part: Unit, share| {
                let layout = if part.state().cgf.is_some() {
                    Layout::At(post(part, share))
                } else {
                    Layout::AsDeployed
                };
                Work::part(Self::new(name, layout, Until::TheTaskEnds))
            };
            return has_arrived(team.lead(agent, |position| layout.rank(position), work), agent);
        }
        let position = agent.state().situation.position;
        if !std::mem::replace(is_placed, true)
            && let Post { place, leeway } = post(agent.view(), Share::WHOLE)
            && position.distance(place) > NEAR_ENOUGH
        {
            let axis = Axis { leeway, ..Axis::default() };
            let movement = Movement::new(name, Gait::Creep, Route::new(position, [place]), axis);
            let facts = format!("its post is {} m off", roughly(position.distance(place)));
            return Err(Status::Minor(
                Box::new(Advance::new(TAKE_POSITION, movement, "it is at its post")),
                facts,
            ));
        }
        let quietly =
            agent.state().duty.charge.usual_rules.min(RulesOfEngagement::FireWhenFiredUpon);
        let rules = agent.state().rules((name == OBSERVE).then_some(quietly));
        if let (State { cgf: Some(cgf), .. }, world) = agent.state_and_world() {
            world.orders.extend(cgf.set_rules(rules));
            world.orders.extend(cgf.halt());
            world.orders.extend(cgf.conceal());
        }
        Ok(true)
    }

    /// A screening platoon is there to warn, and does not let itself be pinned.
    fn give_way(&mut self, unit: Unit, since: LogicalTime) -> Option<Status> {
        let is_settled = !self.has_given_way
            || unit.world().now >= since + unit.world().doctrine().combat.settle;
        let (enemy, facts) = (self.name == SCREEN && unit.state().cgf.is_some() && is_settled)
            .then(|| pressing_enemy(unit))??;
        let movement = Movement::away_from(SCREEN, unit, enemy);
        self.posts.insert(unit.id(), Post { place: movement.rest().end(), leeway: 0.0 });
        (self.in_position_since, self.has_given_way) = (None, true);
        Some(Status::Minor(Advance::fall_back(movement), facts))
    }
}

impl Layout {
    fn rank(&self, position: Vec2) -> f64 {
        match self {
            Self::Along(line) => rank_along(line, position),
            Self::Overlooking(place, area) => {
                rank_across(&Route::new(*place, [area.centre()]), position)
            }
            Self::AsDeployed | Self::At(_) => 0.0,
        }
    }

    /// The post of a unit with this share of the whole.
    fn post(&self, name: &str, unit: Unit, share: Share) -> Post {
        let doctrine = unit.world().doctrine();
        match self {
            Self::At(post) => *post,
            Self::AsDeployed => Post { place: unit.state().situation.position, leeway: 0.0 },
            Self::Along(line) => {
                let section = share.of_line(line, doctrine);
                Post {
                    place: section.point_at(section.length() / 2.0),
                    leeway: section.length() / 2.0,
                }
            }
            Self::Overlooking(place, area) => {
                let lane =
                    share.of_route(&Route::new(*place, [area.centre()]), doctrine).points()[0];
                let outlook = Outlook::new(unit, area, name == SUPPORT_BY_FIRE);
                let place = outlook.map_or(lane, |outlook| outlook.post(lane));
                Post { place, leeway: place.distance(unit.state().situation.position) }
            }
        }
    }
}

impl Context<Battle> for Hold {
    fn name(&self) -> &str {
        self.name
    }

    fn enter(&mut self, _: &mut Agent) {
        (self.team, self.is_placed, self.in_position_since) = Default::default();
    }

    fn act(&mut self, agent: &mut Agent) -> Status {
        match self.take_up(agent) {
            Ok(true) => {}
            Ok(false) => return Status::Running,
            Err(status) => return status,
        }
        let since = *self.in_position_since.get_or_insert(agent.world().now);
        if let Some(status) = self.give_way(agent.view(), since) {
            return status;
        }
        agent.state_mut().is_in_position = true;
        let watch = agent.world().doctrine().planning.watch;
        let facts = match self.until {
            Until::TheTaskEnds => None,
            Until::ItHasWatched => agent
                .world_mut()
                .has_come(since + watch)
                .then(|| "it has watched long enough".into()),
            Until::TheEnemyComes => enemy_in_range(agent.view()),
        };
        facts.map_or(Status::Running, Status::Completed)
    }
}
