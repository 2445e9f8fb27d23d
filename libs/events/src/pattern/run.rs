//! One search for a pattern. Its state is a tree of the same shape, less what has not begun.

use std::collections::VecDeque;
use std::time::Duration;

use super::Pattern;
use crate::Event;
use crate::expression::{Part, Scope};

/// `until` keeps so many constituents. A later one takes the place of the last from the same filter.
const MAX_COLLECTED: usize = 1000;

pub(super) type Match = Vec<Part>;

/// At one time they come in this order.
#[derive(Clone, Copy)]
pub(super) enum Cue<'a> {
    Item(&'a Event),
    /// Waits that are due end.
    Alarm,
    /// Windows that are due close.
    Expiry,
}

pub(super) struct Step<'a> {
    pub cue: Cue<'a>,
    pub now: Duration,
    /// How many filters have taken the item.
    pub takers: usize,
    /// How many more matches may be made by joining two. One that is refused makes it negative.
    pub allowance: isize,
}

pub(super) enum Run {
    Over,
    Item,
    Wait(Duration),
    /// The first part, and the rest after each of its matches.
    Then(Box<Run>, VecDeque<(Match, Run)>),
    Both(Box<[(Run, VecDeque<Match>); 2]>),
    /// For `Either` and `Unless`.
    Race(Box<[Run; 2]>),
    Until(Box<[Run; 2]>, Match, u32),
    Every(Box<Run>),
    /// With its deadline, once the window is open.
    Within(Box<Run>, Option<Duration>),
}

/// What a run holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub partial_matches: usize,
    pub due: Option<Duration>,
    /// Otherwise a new run would do the same.
    pub has_begun: bool,
}

impl Step<'_> {
    fn join(&mut self, first: &[Part], second: &[Part]) -> Option<Match> {
        self.allowance -= 1;
        (self.allowance >= 0).then(|| [first, second].concat())
    }
}

impl Run {
    /// If nothing comes before it, so that it `leads`, its windows open only with their first items.
    pub fn start(pattern: &Pattern, now: Duration, leads: bool) -> Self {
        let start = |inner: &std::sync::Arc<Pattern>| Self::start(inner, now, leads);
        match pattern {
            Pattern::Item(_) => Self::Item,
            Pattern::Wait(time) => Self::Wait(now.saturating_add(*time)),
            Pattern::Then(first, _) => Self::Then(start(first).into(), VecDeque::new()),
            Pattern::Both(sides) => {
                Self::Both(sides.each_ref().map(|it| (start(it), VecDeque::new())).into())
            }
            Pattern::Either(sides) | Pattern::Unless(sides) => {
                Self::Race(sides.each_ref().map(start).into())
            }
            Pattern::Until(sides, _) => {
                Self::Until(sides.each_ref().map(start).into(), Vec::new(), 0)
            }
            Pattern::Every(inner) => Self::Every(Self::start(inner, now, true).into()),
            Pattern::Within(inner, time) => {
                Self::Within(start(inner).into(), (!leads).then(|| now.saturating_add(*time)))
            }
            Pattern::Where(inner, _) => start(inner),
        }
    }

    fn is_over(&self) -> bool {
        matches!(self, Self::Over)
    }

    /// Returns the matches that end with this step.
    pub fn take(&mut self, pattern: &Pattern, scope: &Scope, step: &mut Step) -> Vec<Match> {
        let mut found = Vec::new();
        let is_over = match (pattern, &mut *self) {
            (_, Self::Over) => return found,
            (Pattern::Where(inner, conditions), run) => {
                found = run.take(inner, scope, step);
                found.retain(|parts| conditions.iter().all(|it| it.holds(&scope.with(parts))));
                false
            }
            (Pattern::Item(filter), _) => match step.cue {
                Cue::Item(item) if filter.takes(item, scope) => {
                    step.takers += 1;
                    found.push(vec![Part { slot: filter.slot, event: item.clone(), times: 1 }]);
                    true
                }
                _ => false,
            },
            (_, Self::Wait(due)) => {
                found.extend((matches!(step.cue, Cue::Alarm) && *due <= step.now).then(Vec::new));
                !found.is_empty()
            }
            (Pattern::Then(before, after), Self::Then(first, rests)) => {
                rests.retain_mut(|(parts, rest)| {
                    let ends = rest.take(after, &scope.with(parts), step);
                    found.extend(ends.iter().filter_map(|end| step.join(parts, end)));
                    !rest.is_over()
                });
                let starts = first.take(before, scope, step).into_iter();
                rests.extend(starts.map(|parts| (parts, Self::start(after, step.now, false))));
                first.is_over() && rests.is_empty()
            }
            (Pattern::Both(patterns), Self::Both(sides)) => {
                both(patterns, sides, (scope, step), &mut found)
            }
            (Pattern::Either(patterns), Self::Race(sides)) => {
                for side in [0, 1] {
                    found.extend(sides[side].take(&patterns[side], scope, step));
                    if !found.is_empty() {
                        sides[1 - side] = Self::Over;
                        break;
                    }
                }
                sides.iter().all(Self::is_over)
            }
            (Pattern::Unless([wanted, guard]), Self::Race(sides)) => {
                let is_barred = !sides[1].take(guard, scope, step).is_empty();
                if !is_barred {
                    found = sides[0].take(wanted, scope, step);
                }
                is_barred || sides[0].is_over()
            }
            (Pattern::Until([repeated, end], least), Self::Until(sides, collected, count)) => {
                let ends = sides[1].take(end, scope, step);
                found.extend(
                    ends.iter()
                        .filter(|_| *count >= *least)
                        .filter_map(|it| step.join(collected, it)),
                );
                let is_over = !ends.is_empty() || sides[1].is_over();
                if !is_over {
                    for parts in sides[0].take(repeated, scope, step) {
                        *count = count.saturating_add(1);
                        parts.into_iter().for_each(|part| collect(collected, part));
                    }
                }
                is_over
            }
            (Pattern::Every(inner), Self::Every(run)) => {
                found = run.take(inner, scope, step);
                if run.is_over() {
                    **run = Self::start(inner, step.now, true);
                }
                false
            }
            (Pattern::Within(inner, time), Self::Within(run, deadline)) => {
                let takers = step.takers;
                found = run.take(inner, scope, step);
                if step.takers > takers {
                    deadline.get_or_insert(step.now.saturating_add(*time));
                }
                let is_due = deadline.is_some_and(|it| it <= step.now);
                run.is_over() || (matches!(step.cue, Cue::Expiry) && is_due)
            }
            _ => unreachable!("a run has the shape of its pattern"),
        };
        if is_over {
            *self = Self::Over;
        }
        found
    }

    pub fn weigh(&self, load: &mut Load) {
        let mut await_time = |time: Duration| {
            (load.due, load.has_begun) = (Some(load.due.map_or(time, |it| it.min(time))), true);
        };
        let held = match self {
            Self::Item => 0,
            Self::Over => return load.has_begun = true,
            Self::Wait(due) => return await_time(*due),
            Self::Then(first, rests) => {
                rests.iter().map(|(_, rest)| rest).chain([&**first]).for_each(|it| it.weigh(load));
                rests.len()
            }
            Self::Both(sides) => {
                sides.iter().for_each(|(run, _)| run.weigh(load));
                sides.iter().map(|(_, seen)| seen.len()).sum()
            }
            Self::Race(sides) => return sides.iter().for_each(|run| run.weigh(load)),
            Self::Until(sides, _, count) => {
                load.has_begun |= *count > 0;
                return sides.iter().for_each(|run| run.weigh(load));
            }
            Self::Every(run) => return run.weigh(load),
            Self::Within(run, deadline) => {
                deadline.iter().copied().for_each(await_time);
                return run.weigh(load);
            }
        };
        load.partial_matches += held;
        load.has_begun |= held > 0;
    }

    /// Forgets its oldest partial matches, as many as are `excess`, and counts that down.
    pub fn shed(&mut self, excess: &mut usize) {
        let mut take = |held: usize| {
            let count = held.min(*excess);
            *excess -= count;
            ..count
        };
        match self {
            Self::Over | Self::Item | Self::Wait(_) => {}
            Self::Then(first, rests) => {
                rests.drain(take(rests.len()));
                first.shed(excess);
            }
            Self::Both(sides) => {
                sides.iter_mut().for_each(|(_, seen)| drop(seen.drain(take(seen.len()))));
                sides.iter_mut().for_each(|(run, _)| run.shed(excess));
            }
            Self::Race(sides) | Self::Until(sides, ..) => {
                sides.iter_mut().for_each(|run| run.shed(excess));
            }
            Self::Every(run) | Self::Within(run, _) => run.shed(excess),
        }
    }
}

/// Pairs each new match with all that the other side has had, and says whether there can be no more.
fn both(
    patterns: &[std::sync::Arc<Pattern>; 2],
    sides: &mut [(Run, VecDeque<Match>); 2],
    (scope, step): (&Scope, &mut Step),
    found: &mut Vec<Match>,
) -> bool {
    for side in [0, 1] {
        for parts in sides[side].0.take(&patterns[side], scope, step) {
            found.extend(sides[1 - side].1.iter().map_while(|other| match side {
                0 => step.join(&parts, other),
                _ => step.join(other, &parts),
            }));
            sides[side].1.push_back(parts);
        }
    }
    sides.iter().all(|(run, _)| run.is_over())
        || sides.iter().any(|(run, seen)| run.is_over() && seen.is_empty())
}

fn collect(collected: &mut Match, part: Part) {
    let is_full = collected.len() >= MAX_COLLECTED;
    match collected.iter_mut().rev().take_while(|_| is_full).find(|it| it.slot == part.slot) {
        Some(last) => *last = Part { times: last.times.saturating_add(part.times), ..part },
        None => collected.push(part),
    }
}
