//! A planner's proposals, for the instructor and that side's trainee to accept.

use serde::{Deserialize, Serialize};

use crate::access::Role;
use crate::{Answer, Request, Shared};

/// Proposes orders to one side of a live exercise.
pub trait Adviser: Send + Sync {
    /// What it has to say, while the exercise is under way.
    fn advice(&self) -> Option<Advice>;

    /// Has it plan from the present, unless it is planning already.
    fn ask(&self);

    /// Drops the advice with a number.
    fn dismiss(&self, number: u64);

    /// The document of the proposal with a number, or why that is of no use now.
    fn order(&self, number: u64) -> Result<String, Answer>;
}

/// What an [`Adviser`] has to say.
#[derive(Clone, Default, Serialize)]
pub struct Advice {
    /// That of the side that it is for.
    pub force: u32,
    /// Counts its searches.
    pub number: u64,
    /// How far the latest has come.
    pub stage: AdviceStage,
    /// Why that began.
    pub reason: String,
    /// Its progress or its result.
    pub text: String,
    /// A line for each task that a proposal changes.
    pub changes: Vec<String>,
}

/// How far a search has come.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AdviceStage {
    /// There is none to tell of.
    #[default]
    Idle,
    /// It is under way.
    Planning,
    /// It has found an order.
    Proposal,
    /// It has not.
    Nothing,
}

#[derive(Deserialize)]
#[serde(tag = "act", rename_all = "snake_case")]
pub(crate) enum Reply {
    Ask,
    Accept { number: u64 },
    Dismiss { number: u64 },
}

impl Shared {
    pub(crate) fn advice_for(&self, role: Role) -> Option<Advice> {
        let advice = self.adviser.get()?.advice()?;
        [Role::Instructor, Role::Trainee(advice.force)].contains(&role).then_some(advice)
    }

    pub(crate) fn reply(&self, role: Role, reply: Reply) -> Result<Answer, Answer> {
        let adviser = self.advice_for(role).and(self.adviser.get());
        let adviser =
            adviser.ok_or_else(|| Answer::refused("no planner is at work for that side"))?;
        match reply {
            Reply::Ask => adviser.ask(),
            Reply::Dismiss { number } => adviser.dismiss(number),
            Reply::Accept { number } => {
                let order =
                    Request::Send(format!("proposal {number}"), adviser.order(number)?.into());
                let answer = self.host()?.0.ask(order);
                answer.is_done.then(|| adviser.dismiss(number));
                return Ok(answer);
            }
        }
        Ok(Answer::done("done"))
    }
}
