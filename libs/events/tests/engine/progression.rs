//! Progression, against the semantics evaluated directly on each prefix of a trace.

use std::collections::BTreeSet;
use std::time::Duration;

use sandtable_events::{Monitor, Proposition, Status};

use super::dice::Dice;

enum Formula {
    Atom(u64),
    /// The proposition `ref`, which refers to an earlier state.
    Began(Box<Formula>),
    State(u64),
    Once,
    Unary(&'static str, Box<Formula>, Bound),
    Binary(&'static str, Box<[Formula; 2]>, Bound),
}

#[derive(Clone, Copy)]
enum Bound {
    None,
    Within(u64),
    By(u64),
}

#[derive(Clone)]
struct State {
    time: u64,
    atoms: u64,
    refers_to: Option<usize>,
}

/// Kleene's three values, for what a prefix says of a formula.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    False,
    Unknown,
    True,
}

impl Truth {
    fn of(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }

    fn not(self) -> Self {
        [Self::True, Self::Unknown, Self::False][self as usize]
    }
}

fn random(dice: &mut Dice, depth: u32, may_look_ahead: bool) -> Formula {
    let bound = match dice.below(4) {
        0 => Bound::Within(1 + dice.below(6)),
        1 => Bound::By(1 + dice.below(20)),
        _ => Bound::None,
    };
    let words = ["not", "previously", "once", "historically", "and", "or", "implies", "since"];
    let future = ["next", "eventually", "always", "until", "until"];
    let words = [&words[..], &future[..if may_look_ahead { future.len() } else { 0 }]].concat();
    let word = words[dice.below(words.len() as u64) as usize];
    let bound = if ["eventually", "always", "until"].contains(&word) { bound } else { Bound::None };
    let inner = |dice: &mut Dice| random(dice, depth - 1, may_look_ahead);
    match (depth, dice.below(24)) {
        (0, 0) => Formula::State(dice.below(8)),
        (0, 1) => Formula::Once,
        (0, _) | (_, 0..3) => Formula::Atom(dice.below(3)),
        (_, 3) => Formula::Began(random(dice, depth - 1, false).into()),
        _ if ["and", "or", "implies", "since", "until"].contains(&word) => {
            Formula::Binary(word, [inner(dice), inner(dice)].into(), bound)
        }
        _ => Formula::Unary(word, inner(dice).into(), bound),
    }
}

impl Formula {
    fn text(&self) -> String {
        let tail = |bound: &Bound| match bound {
            Bound::None => String::new(),
            Bound::Within(time) => format!(" within {time}s"),
            Bound::By(time) => format!(" by {time}s"),
        };
        match self {
            Self::Atom(atom) => format!("p{atom}"),
            Self::Began(then) => format!("(ref began when {})", then.text()),
            Self::State(number) => format!("#{number}"),
            Self::Once => "#once".into(),
            Self::Unary(word, inner, bound) => format!("({word} {}{})", inner.text(), tail(bound)),
            Self::Binary(word, both, bound) => {
                format!("({} {word} {}{})", both[0].text(), both[1].text(), tail(bound))
            }
        }
    }

    fn at(&self, trace: &[State], now: usize) -> Truth {
        let Some(state) = trace.get(now) else { return Truth::Unknown };
        let any = |_| Truth::True;
        match self {
            Self::Atom(atom) => Truth::of(state.atoms >> atom & 1 == 1),
            Self::Began(then) => {
                state.refers_to.map_or(Truth::False, |earlier| then.at(trace, earlier))
            }
            Self::State(number) => Truth::of(now as u64 == *number),
            Self::Once => Truth::of(now == 0),
            Self::Unary(word, inner, bound) => {
                let (holds, fails) = (|it| inner.at(trace, it), |it| inner.at(trace, it).not());
                match *word {
                    "not" => fails(now),
                    "next" => holds(now + 1),
                    "previously" => now.checked_sub(1).map_or(Truth::False, holds),
                    "once" => (0..=now).map(holds).max().unwrap(),
                    "historically" => (0..=now).map(holds).min().unwrap(),
                    "eventually" => until(trace, now, *bound, &any, &holds),
                    _ => until(trace, now, *bound, &any, &fails).not(),
                }
            }
            Self::Binary(word, both, bound) => {
                let (a, b) = (|it| both[0].at(trace, it), |it| both[1].at(trace, it));
                match *word {
                    "and" => a(now).min(b(now)),
                    "or" => a(now).max(b(now)),
                    "implies" => a(now).not().max(b(now)),
                    "since" => (0..=now)
                        .map(|then| (then + 1..=now).map(a).fold(b(then), Ord::min))
                        .max()
                        .unwrap(),
                    _ => until(trace, now, *bound, &a, &b),
                }
            }
        }
    }
}

type Values<'a> = &'a dyn Fn(usize) -> Truth;

/// Some state up to the deadline has `b`, and all before it have `a`. It may be one that is yet to come.
fn until(trace: &[State], now: usize, bound: Bound, a: Values, b: Values) -> Truth {
    let deadline = match bound {
        Bound::None => u64::MAX,
        Bound::Within(time) => trace[now].time + time,
        Bound::By(time) => time,
    };
    let ending = |then: usize| match trace.get(then) {
        Some(state) => b(then).min(Truth::of(state.time <= deadline)),
        None => Truth::Unknown.min(Truth::of(trace[then - 1].time < deadline)),
    };
    (now..=trace.len()).map(|then| (now..then).map(a).fold(ending(then), Ord::min)).max().unwrap()
}

/// States often repeat, which is when a monitor may rest.
fn random_trace(dice: &mut Dice) -> Vec<State> {
    let (mut time, mut atoms, calm) = (0, dice.below(8), 1 + dice.below(4));
    let state = |index: usize| {
        (time, atoms) =
            (time + 1 + dice.below(3), if dice.below(calm) == 0 { dice.below(8) } else { atoms });
        let refers_to = (dice.below(3) == 0).then(|| dice.below(index as u64 + 1) as usize);
        State { time, atoms, refers_to }
    };
    (0..10).map(state).collect()
}

#[test]
fn progression_gives_each_verdict_in_the_first_state_that_decides_it() {
    let mut seen = [0; 3];
    for seed in 0..4000 {
        let mut dice = Dice::new(seed);
        let (condition, expectation) =
            (random(&mut dice, 1, false), random(&mut dice, 1 + seed as u32 % 4, true));
        let (trace, mut monitor, mut found) =
            (random_trace(&mut dice), Monitor::new(), BTreeSet::new());
        monitor.start("rule", &condition.text(), &expectation.text()).unwrap();
        for state in &trace {
            let atoms = (0..3).filter(|atom| state.atoms >> atom & 1 == 1);
            let atoms = atoms.map(|atom| Proposition::new(&format!("p{atom}"), []));
            let reference = state
                .refers_to
                .map(|it| Proposition::new("ref", []).began(Duration::from_secs(trace[it].time)));
            let verdicts = monitor
                .step(Duration::from_secs(state.time), &Vec::from_iter(atoms.chain(reference)));
            found.extend(
                verdicts
                    .iter()
                    .map(|it| (it.since.state as usize, it.at.state as usize, it.status as u8)),
            );
        }
        let mut wanted = BTreeSet::new();
        for since in (0..trace.len()).filter(|&it| condition.at(&trace[..=it], it) == Truth::True) {
            let truths = (since..trace.len()).map(|at| (at, expectation.at(&trace[..=at], since)));
            let decided = truths.into_iter().find(|(_, truth)| *truth != Truth::Unknown);
            seen[decided.map_or(Truth::Unknown, |(_, truth)| truth) as usize] += 1;
            let status =
                |truth| if truth == Truth::True { Status::Fulfilled } else { Status::Violated };
            wanted.insert((since, since, Status::Activated as u8));
            wanted.extend(decided.map(|(at, truth)| (since, at, status(truth) as u8)));
        }
        assert_eq!(
            found,
            wanted,
            "seed {seed}: when {} then {}",
            condition.text(),
            expectation.text()
        );
    }
    assert!(seen.iter().all(|&count| count > 1000), "{seen:?}");
}
