//! One rule that is being monitored, with the expectations that it has activated.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::progression::Progression;
use super::residual::Residual;
use super::{ExpectationRule, Moment, State, Status, Verdict};
use crate::Event;
use crate::expression::{Part, Scope};

pub(super) struct Watch {
    pub rule: Arc<ExpectationRule>,
    subject: Option<Event>,
    report: Option<Arc<str>>,
    progression: Progression,
    /// Those that came one after the other and are left with the same residual are progressed as one.
    open: VecDeque<(Residual, VecDeque<Moment>)>,
    pub deadline: Option<Duration>,
    can_fire: bool,
    /// Set if the last state changed nothing, and one like it would not.
    is_at_rest: bool,
    limit: usize,
}

impl Watch {
    pub fn new(rule: Arc<ExpectationRule>, subject: Option<Event>, limit: usize) -> Self {
        let parts = Vec::from_iter(subject.clone().map(|event| Part { slot: 0, event, times: 1 }));
        let scope = Scope { parts: &parts, ..Scope::default() };
        let progression = Progression::new(rule.queries(&scope), rule.bounds(&scope), limit);
        let report = rule.report.as_ref().map(|template| template.fill(&scope).into());
        let (open, deadline, can_fire, is_at_rest) = (VecDeque::new(), None, true, false);
        Self { rule, subject, report, progression, open, deadline, can_fire, is_at_rest, limit }
    }

    pub fn is_done(&self) -> bool {
        !self.can_fire && self.open.is_empty()
    }

    pub fn has_overflowed(&self) -> bool {
        self.progression.has_overflowed
    }

    pub fn open(&self) -> impl Iterator<Item = Verdict> {
        let all = self.open.iter().flat_map(|(_, activations)| activations);
        all.map(|&since| self.verdict(Status::Activated, since, since))
    }

    pub fn give_up(&mut self, at: Moment, verdicts: &mut Vec<Verdict>) {
        verdicts.extend(self.open().map(|open| Verdict { status: Status::Dropped, at, ..open }));
        self.open.clear();
        self.can_fire = false;
    }

    pub fn step(&mut self, at: Moment, state: &dyn State, verdicts: &mut Vec<Verdict>) {
        let has_news = self.progression.ask(state);
        if self.is_at_rest && !has_news && self.deadline.is_none_or(|it| at.time < it) {
            return;
        }
        let rule = self.rule.clone();
        let mut has_changed = self.progression.step(&rule.nodes, at, state);
        let holds = |node: usize| *self.progression.residual(node) == Residual::True;
        let fires = self.can_fire && holds(rule.condition);
        if rule.unless.is_some_and(holds) {
            return self.give_up(at, verdicts);
        }
        for (residual, activations) in std::mem::take(&mut self.open) {
            let next = self.progression.progress(&rule.nodes, &residual);
            has_changed |= next != residual;
            self.settle(next, activations, at, verdicts);
        }
        if fires {
            self.can_fire = !rule.fires_once;
            verdicts.push(self.verdict(Status::Activated, at, at));
            let residual = self.progression.residual(rule.expectation).clone();
            self.settle(residual, [at].into(), at, verdicts);
            self.keep_to_the_limit(at, verdicts);
        }
        self.deadline = self.open.iter().filter_map(|(residual, _)| residual.deadline()).min();
        self.is_at_rest = !has_changed && !fires && rule.can_rest();
    }

    fn settle(
        &mut self,
        residual: Residual,
        mut activations: VecDeque<Moment>,
        at: Moment,
        verdicts: &mut Vec<Verdict>,
    ) {
        let status = match (&residual, self.open.back_mut()) {
            (Residual::True, _) => Status::Fulfilled,
            (Residual::False, _) => Status::Violated,
            (Residual::TooLarge, _) => Status::Dropped,
            (_, Some((last, earlier))) if *last == residual => {
                return earlier.append(&mut activations);
            }
            _ => return self.open.push_back((residual, activations)),
        };
        self.progression.has_overflowed |= status == Status::Dropped;
        verdicts.extend(activations.into_iter().map(|since| self.verdict(status, since, at)));
    }

    fn keep_to_the_limit(&mut self, at: Moment, verdicts: &mut Vec<Verdict>) {
        let count: usize = self.open.iter().map(|(_, activations)| activations.len()).sum();
        if count > self.limit
            && let Some(oldest) = self.open.front_mut().and_then(|(_, it)| it.pop_front())
        {
            self.settle(Residual::TooLarge, [oldest].into(), at, verdicts);
            self.open.retain(|(_, activations)| !activations.is_empty());
        }
    }

    fn verdict(&self, status: Status, since: Moment, at: Moment) -> Verdict {
        let (rule, subject, report) =
            (self.rule.name.clone(), self.subject.clone(), self.report.clone());
        Verdict { rule, status, at, since, subject, report }
    }
}
