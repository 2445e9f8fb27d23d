use sandtable_cxbr::Context;

use super::DIRECT;
use super::movement::has_arrived;
use super::team::Team;
use crate::battle::{Agent, Battle, Status};
use crate::mission::{Brief, Work};
use crate::situation::Progress;

/// Above company level: each subordinate gets its share of the mission, and plans it itself.
pub(crate) struct Direct {
    brief: Brief,
    team: Team,
}

impl Direct {
    pub fn new(brief: &Brief) -> Self {
        Self { brief: brief.clone(), team: Team::default() }
    }
}

impl Context<Battle> for Direct {
    fn name(&self) -> &str {
        DIRECT
    }

    fn enter(&mut self, _: &mut Agent) {
        self.team = Team::default();
    }

    fn act(&mut self, agent: &mut Agent) -> Status {
        if let Some(intent) = &agent.state().intent {
            (self.brief.route, self.brief.axis) = (intent.course.rest(), intent.axis.clone());
        }
        let progress = self.team.lead(
            agent,
            |position| self.brief.rank(position),
            |part, share| {
                Work::Brief(
                    self.brief
                        .share(share, part.state().situation.position, part.world().doctrine())
                        .into(),
                )
            },
        );
        if progress == Progress::Completed {
            return Status::Completed("its subordinates are done".into());
        }
        has_arrived(progress, agent).map_or_else(
            |failure| failure,
            |is_in_position| {
                agent.state_mut().is_in_position = is_in_position;
                Status::Running
            },
        )
    }
}
