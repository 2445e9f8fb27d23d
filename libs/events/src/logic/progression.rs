//! Works out, state by state, what each node of a rule comes to.
//!
//! A past operator needs no history. It keeps the residual that its operand had in the last state, and that is
//! progressed like any other, so the past and the future can be nested freely.

use std::collections::VecDeque;
use std::time::Duration;

use super::residual::{Obligation, Residual};
use super::{Bound, Moment, Node, Query, State};

/// What it takes for a node not to hold, and to hold.
type Values = [Residual; 2];

pub(super) struct Progression {
    queries: Vec<Query>,
    bounds: Vec<Option<Duration>>,
    /// The answer to each query in the last state.
    answers: Vec<bool>,
    /// For each node, in the last state. It is empty before the first.
    values: Vec<Values>,
    /// For each node that a proposition refers back to: the times at which its truth has changed.
    histories: Vec<VecDeque<(Duration, bool)>>,
    time: Duration,
    limit: usize,
    pub has_overflowed: bool,
}

fn truth(holds: bool) -> Values {
    [Residual::of(!holds), Residual::of(holds)]
}

fn and([not_a, a]: &Values, [not_b, b]: &Values) -> Values {
    [not_a.or(not_b), a.and(b)]
}

fn or([not_a, a]: &Values, [not_b, b]: &Values) -> Values {
    [not_a.and(not_b), a.or(b)]
}

fn pending(node: usize, deadline: Option<Duration>) -> Values {
    [false, true].map(|holds| Residual::pending(Obligation { node, holds, deadline }))
}

impl Progression {
    pub fn new(queries: Vec<Query>, bounds: Vec<Option<Duration>>, limit: usize) -> Self {
        let (values, histories, time, has_overflowed) = Default::default();
        let answers = vec![false; queries.len()];
        Self { queries, bounds, answers, values, histories, time, limit, has_overflowed }
    }

    /// Asks a state, and says whether any answer has changed.
    pub fn ask(&mut self, state: &dyn State) -> bool {
        let mut has_changed = false;
        for (query, answer) in self.queries.iter().zip(&mut self.answers) {
            has_changed |= std::mem::replace(answer, state.has(query, &|_| true)) != *answer;
        }
        has_changed
    }

    /// Goes on to the state that has been asked, and says whether any node's value has changed.
    pub fn step(&mut self, nodes: &[Node], moment: Moment, state: &dyn State) -> bool {
        let before = std::mem::replace(&mut self.values, Vec::with_capacity(nodes.len()));
        self.time = moment.time;
        self.histories.resize(nodes.len(), VecDeque::new());
        for (index, &node) in nodes.iter().enumerate() {
            let values = &self.values;
            let remembered = |node: usize| match before.get(node) {
                Some(values) => values.each_ref().map(|it| self.progress(nodes, it)),
                None => truth(false),
            };
            let value = match node {
                Node::True => truth(true),
                Node::Holds(query) => truth(self.answers[query]),
                Node::Began(query, then) => truth(self.began(query, then, state)),
                Node::FirstState => truth(before.is_empty()),
                Node::State(number) => truth(number == moment.state),
                Node::Not(inner) => [values[inner][1].clone(), values[inner][0].clone()],
                Node::And(a, b) => and(&values[a], &values[b]),
                Node::Or(a, b) => or(&values[a], &values[b]),
                Node::Next(inner) => pending(inner, None),
                Node::Until(a, b, bound) => self.until(index, [a, b], self.deadline(bound)),
                Node::Previous(inner) => remembered(inner),
                Node::Since(a, b) => or(&values[b], &and(&values[a], &remembered(index))),
            };
            self.values.push(value);
        }
        before != self.values
    }

    /// What must hold from the next state on, for a node to hold in this one.
    pub fn residual(&self, node: usize) -> &Residual {
        &self.values[node][1]
    }

    /// What a residual of the last state comes to in this one.
    pub fn progress(&self, nodes: &[Node], residual: &Residual) -> Residual {
        residual.progress(|Obligation { node, holds, deadline }| match (nodes[node], deadline) {
            (Node::Until(a, b, _), Some(_)) => {
                self.until(node, [a, b], deadline)[usize::from(holds)].clone()
            }
            _ => self.values[node][usize::from(holds)].clone(),
        })
    }

    fn deadline(&self, bound: Bound) -> Option<Duration> {
        match bound {
            Bound::None => None,
            Bound::Within(time) => self.bounds[time].map(|it| self.time.saturating_add(it)),
            Bound::By(time) => self.bounds[time],
        }
    }

    fn until(&self, node: usize, [a, b]: [usize; 2], deadline: Option<Duration>) -> Values {
        match deadline {
            Some(deadline) if self.time > deadline => truth(false),
            Some(deadline) if self.time == deadline => self.values[b].clone(),
            _ => or(&self.values[b], &and(&self.values[a], &pending(node, deadline))),
        }
    }

    fn began(&mut self, query: usize, then: usize, state: &dyn State) -> bool {
        let (history, holds) = (&mut self.histories[then], self.values[then][1] == Residual::True);
        if history.back().is_none_or(|&(_, held)| held != holds) {
            history.push_back((self.time, holds));
        }
        if history.len() > self.limit {
            (_, self.has_overflowed) = (history.pop_front(), true);
        }
        state.has(&self.queries[query], &|began| {
            let later = history.partition_point(|&(time, _)| time <= began.unwrap_or(self.time));
            later.checked_sub(1).is_some_and(|index| history[index].1)
        })
    }
}
