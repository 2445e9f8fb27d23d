//! The pattern engine, against a matcher that searches the whole trace anew for each part of a pattern.

use super::Trace;
use super::dice::Dice;

const ITEMS: u64 = 24;
const KINDS: [&str; 3] = ["a", "b", "c"];
/// After this second nothing is looked at.
const END: u64 = 60;

enum Pattern {
    Item {
        kind: usize,
        name: usize,
        test: Test,
    },
    Wait(u64),
    Binary(&'static str, Box<[Pattern; 2]>),
    Until(u64, Box<[Pattern; 2]>),
    Every(Box<Pattern>),
    Within(Box<Pattern>, u64),
    Times(u64, Box<Pattern>),
    No(Box<Pattern>, u64),
    /// The item of a name must have a value of zero.
    Where(Box<Pattern>, usize),
}

#[derive(Clone, Copy)]
enum Test {
    Any,
    Is(u64),
    /// A join with the item of a name.
    Like(usize),
}

#[derive(Clone, Copy)]
struct Item {
    time: u64,
    kind: usize,
    key: u64,
    value: u64,
}

/// A second, and then an item's number. The waits of that second end after its items, and then its windows close.
type Position = (u64, u64);
const ALARM: u64 = 1000;
const EXPIRY: u64 = 1001;
const NEVER: Position = (u64::MAX, 0);
/// Each item's name and number.
type Parts = Vec<(usize, u64)>;

struct Outcome {
    /// In the order of their ends.
    matches: Vec<(Position, Parts)>,
    /// Where any filter takes an item.
    takings: Vec<Position>,
    over: Position,
}

impl Outcome {
    /// Ends it at a position, if it lasts that long.
    fn cut(mut self, end: Position, keeps_that: bool) -> Self {
        self.matches.retain(|(at, _)| *at < end || (keeps_that && *at == end));
        self.takings.retain(|at| *at <= end);
        self.matches.sort_by_key(|(at, _)| *at);
        Self { over: self.over.min(end), ..self }
    }

    fn first(&self) -> Position {
        self.matches.first().map_or(NEVER, |(at, _)| *at)
    }

    fn with(mut self, other: Self) -> Self {
        self.matches.extend(other.matches);
        self.takings.extend(other.takings);
        Self { over: self.over.max(other.over), ..self }.cut(NEVER, true)
    }

    /// It takes items, and counts for nothing else.
    fn muted(self) -> Self {
        Self { matches: Vec::new(), over: (0, 0), ..self }
    }
}

#[derive(Clone, Copy)]
struct Search<'a> {
    items: &'a [(u64, Item)],
    after: Position,
    earlier: &'a [(usize, u64)],
    leads: bool,
}

impl Search<'_> {
    fn value(&self, parts: &[(usize, u64)], name: usize) -> Option<u64> {
        let (_, number) = self.earlier.iter().chain(parts).rfind(|(it, _)| *it == name)?;
        Some(self.items.iter().find(|(it, _)| it == number)?.1.value)
    }

    fn run(self, pattern: &Pattern) -> Outcome {
        match pattern {
            &Pattern::Item { kind, name, test } => {
                let fits = |&&(number, item): &&(u64, Item)| {
                    let wanted = match test {
                        Test::Any => Some(item.value),
                        Test::Is(value) => Some(value),
                        Test::Like(other) => self.value(&[], other),
                    };
                    (item.time, number) > self.after
                        && item.kind == kind
                        && wanted == Some(item.value)
                };
                let found = self.items.iter().find(fits).map(|&(number, item)| (item.time, number));
                let matches = Vec::from_iter(found.map(|at| (at, vec![(name, at.1)])));
                Outcome { matches, takings: Vec::from_iter(found), over: found.unwrap_or(NEVER) }
            }
            Pattern::Wait(time) => self.wait(*time),
            Pattern::Binary("->", both) => self.then(self.run(&both[0]), &both[1]),
            Pattern::Times(count, inner) => {
                (1..*count).fold(self.run(inner), |first, _| self.then(first, inner))
            }
            Pattern::Binary("unless", both) => unless(self.run(&both[0]), self.run(&both[1])),
            Pattern::No(guard, time) => unless(self.wait(*time), self.run(guard)),
            Pattern::Binary("or", both) => match both.each_ref().map(|it| self.run(it)) {
                [a, b] if a.first() == NEVER && b.first() == NEVER => a.with(b),
                [a, b] if a.first() <= b.first() => b.cut(a.first(), false).muted().with(a),
                [a, b] => a.cut(b.first(), false).muted().with(b),
            },
            Pattern::Binary(_, both) => and(both.each_ref().map(|it| self.run(it))),
            Pattern::Until(least, both) => {
                let (each, end) = (self.every(&both[0]), self.run(&both[1]));
                let last = end.first().min(end.over);
                let (each, mut end) = (each.cut(last, false), end.cut(last, true));
                let collected =
                    Vec::from_iter(each.matches.iter().flat_map(|(_, parts)| parts.clone()));
                end.matches.retain(|_| each.matches.len() as u64 >= *least);
                end.matches
                    .iter_mut()
                    .for_each(|(_, parts)| *parts = [&collected[..], parts].concat());
                end.with(each.muted())
            }
            Pattern::Every(inner) => self.every(inner),
            Pattern::Within(inner, time) => {
                let inner = self.run(inner);
                let opens =
                    if self.leads { inner.takings.iter().min().copied() } else { Some(self.after) };
                inner.cut(opens.map_or(NEVER, |(second, _)| (second + time, EXPIRY)), true)
            }
            Pattern::Where(inner, name) => {
                let mut inner = self.run(inner);
                inner.matches.retain(|(_, parts)| self.value(parts, *name) == Some(0));
                inner
            }
        }
    }

    fn wait(self, time: u64) -> Outcome {
        let over = (self.after.0 + time, ALARM);
        Outcome { matches: vec![(over, Vec::new())], takings: Vec::new(), over }
    }

    fn then(self, mut first: Outcome, second: &Pattern) -> Outcome {
        for (after, parts) in std::mem::take(&mut first.matches) {
            let earlier = [self.earlier, &parts].concat();
            let mut rest = Search { after, earlier: &earlier, leads: false, ..self }.run(second);
            rest.matches.iter_mut().for_each(|(_, more)| *more = [&parts[..], more].concat());
            first = first.with(rest);
        }
        first
    }

    fn every(self, inner: &Pattern) -> Outcome {
        let mut all = Outcome { matches: Vec::new(), takings: Vec::new(), over: self.after };
        while all.over.0 <= END {
            let after = all.over;
            all = all.with(Search { after, leads: true, ..self }.run(inner));
        }
        Outcome { over: NEVER, ..all }
    }
}

fn unless(wanted: Outcome, guard: Outcome) -> Outcome {
    let wanted = wanted.cut(guard.first(), false);
    guard.cut(wanted.over, false).muted().with(wanted)
}

fn and([a, b]: [Outcome; 2]) -> Outcome {
    let pairs = a
        .matches
        .iter()
        .flat_map(|a| b.matches.iter().map(move |b| (a.0.max(b.0), [&a.1[..], &b.1].concat())));
    let failure = [&a, &b].iter().filter(|it| it.matches.is_empty()).map(|it| it.over).min();
    let pairs = Outcome { matches: pairs.collect(), takings: Vec::new(), over: a.over.max(b.over) };
    pairs.with(a.muted()).with(b.muted()).cut(failure.unwrap_or(NEVER), true)
}

/// `visible` gets the names that what follows can join with.
fn random(dice: &mut Dice, depth: u32, names: &mut usize, visible: &mut Vec<usize>) -> Pattern {
    let (time, choice, outer) = (
        1 + dice.below(8),
        if depth == 0 { dice.below(12) / 11 } else { 2 + dice.below(14) },
        visible.clone(),
    );
    let known = (!visible.is_empty()).then(|| visible[dice.below(visible.len() as u64) as usize]);
    let test = [Test::Any, Test::Is(dice.below(2)), known.map_or(Test::Any, Test::Like)]
        [dice.below(3) as usize];
    let (kind, count) = (dice.below(3) as usize, dice.below(3));
    let mut inner = |visible: &mut Vec<usize>| {
        let depth = dice.below(depth.into()).max(dice.below(depth.into())) as u32;
        random(dice, depth, names, visible)
    };
    match choice {
        0 => {
            *names += 1;
            visible.push(*names);
            Pattern::Item { kind, name: *names, test }
        }
        1 => Pattern::Wait(time),
        2..5 => Pattern::Binary("->", [inner(visible), inner(visible)].into()),
        5..7 => {
            let mut others = outer.clone();
            let both = [inner(visible), inner(&mut others)];
            visible.extend(&others[outer.len()..]);
            Pattern::Binary(if choice == 5 { "and" } else { "or" }, both.into())
        }
        7 => Pattern::Binary("unless", [inner(visible), inner(&mut outer.clone())].into()),
        8 => Pattern::Until(count, [inner(&mut outer.clone()), inner(visible)].into()),
        9..11 => Pattern::Every(inner(visible).into()),
        11..13 => Pattern::Within(inner(visible).into(), time),
        13 => Pattern::Times(1 + count, inner(visible).into()),
        14 => Pattern::No(inner(&mut outer.clone()).into(), time),
        _ => {
            let inner = inner(visible);
            visible.last().map_or(Pattern::Wait(time), |&name| Pattern::Where(inner.into(), name))
        }
    }
}

impl Pattern {
    fn text(&self) -> String {
        match self {
            Self::Item { kind, name, test } => match test {
                Test::Any => format!("n{name}: {}", KINDS[*kind]),
                Test::Is(value) => format!("n{name}: {}(value = {value})", KINDS[*kind]),
                Test::Like(other) => format!("n{name}: {}(value = n{other}.value)", KINDS[*kind]),
            },
            Self::Wait(time) => format!("wait {time}s"),
            Self::Binary(word, both) => format!("({} {word} {})", both[0].text(), both[1].text()),
            Self::Until(0, both) => format!("({} until {})", both[0].text(), both[1].text()),
            Self::Until(least, both) => {
                format!("(at least {least} {} until {})", both[0].text(), both[1].text())
            }
            Self::Every(inner) => format!("(every {})", inner.text()),
            Self::Within(inner, time) => format!("({} within {time}s)", inner.text()),
            Self::Times(count, inner) => format!("({count} times {})", inner.text()),
            Self::No(guard, time) => format!("(no {} for {time}s)", guard.text()),
            Self::Where(inner, name) => format!("({} where (n{name}.value = 0))", inner.text()),
        }
    }
}

/// The end of each match, with the numbers of its items. Unset if the engine has hit its limit.
fn by_the_engine(rule: &str, items: &[(u64, Item)]) -> Option<Vec<(u64, Vec<u64>)>> {
    let inputs = String::from_iter(KINDS.map(|kind| format!("input {kind}(number, key, value)\n")));
    let mut trace =
        Trace::new(&format!("version 1 snapshot every 1h limit 300 {inputs} event found {rule}"));
    for &(number, Item { time, kind, key, value }) in items {
        let [number, key, value] = [number, key, value].map(|it| (it as u32).into());
        trace.tell(time as f64, KINDS[kind], [("number", number), ("key", key), ("value", value)]);
    }
    trace.at(END as f64 + 0.5);
    let number =
        |item: &sandtable_events::Event| item.get("number").unwrap().as_number().unwrap() as u64;
    let found = trace
        .of("found")
        .map(|it| (it.end().as_secs(), it.constituents().iter().map(number).collect()));
    let mut found = Vec::from_iter(found);
    found.sort();
    (trace.observer.warnings().is_empty() && found.len() < 300).then_some(found)
}

fn by_search(pattern: &Pattern, items: &[(u64, Item)]) -> Vec<(u64, Vec<u64>)> {
    let outcome = Search { items, after: (0, 0), earlier: &[], leads: true }
        .run(pattern)
        .cut((END, EXPIRY), true);
    outcome
        .matches
        .into_iter()
        .map(|((end, _), parts)| (end, parts.iter().map(|it| it.1).collect()))
        .collect()
}

fn random_items(dice: &mut Dice) -> Vec<(u64, Item)> {
    let mut time = 0;
    let item = |number| {
        time += dice.below(4);
        (
            number,
            Item { time, kind: dice.below(3) as usize, key: dice.below(2), value: dice.below(2) },
        )
    };
    (1..=ITEMS).map(item).take_while(|(_, item)| item.time <= END).collect()
}

#[test]
fn the_engine_finds_the_very_matches_of_an_exhaustive_search() {
    let mut with_matches = 0;
    for seed in 0..4000 {
        let mut dice = Dice::new(seed);
        let (pattern, items) = (
            random(&mut dice, 1 + seed as u32 % 3, &mut 0, &mut Vec::new()),
            random_items(&mut dice),
        );
        let Some(found) = by_the_engine(&format!("= {}", pattern.text()), &items) else { continue };
        let mut wanted = by_search(&pattern, &items);
        wanted.sort();
        assert_eq!(found, wanted, "seed {seed}: {}", pattern.text());
        with_matches += u32::from(!found.is_empty());
    }
    assert!(with_matches > 2500, "{with_matches}");
}

#[test]
fn a_rule_for_each_key_finds_what_it_would_in_the_items_of_each_alone() {
    let mut with_matches = 0;
    for seed in 0..1500 {
        let mut dice = Dice::new(seed);
        let (rest, items) = (random(&mut dice, 2, &mut 1, &mut vec![1]), random_items(&mut dice));
        // Nothing is timed before a key's first item.
        let first = Pattern::Item { kind: 0, name: 1, test: Test::Any };
        let pattern = match seed % 3 {
            0 => Pattern::Binary("->", [first, rest].into()),
            1 => Pattern::Binary("->", [Pattern::Every(first.into()), rest].into()),
            _ => Pattern::Every(Pattern::Binary("->", [first, rest].into()).into()),
        };
        let Some(found) = by_the_engine(&format!("for key = {}", pattern.text()), &items) else {
            continue;
        };
        let alone = |key| {
            by_search(&pattern, &Vec::from_iter(items.iter().copied().filter(|it| it.1.key == key)))
        };
        let mut wanted = [alone(0), alone(1)].concat();
        wanted.sort();
        assert_eq!(found, wanted, "seed {seed}: {}", pattern.text());
        with_matches += u32::from(!found.is_empty());
    }
    assert!(with_matches > 700, "{with_matches}");
}

#[test]
fn a_key_may_be_in_different_attributes_and_repeats_can_be_counted() {
    let mut trace = Trace::new(
        r#"version 1 input shot(shooter, target)
        event answered for who = every (at least 1 hit: shot(target = who) until reply: shot(shooter = who))
          giving hits = count(hit), last = hit.shooter, delay = clock(reply.end - hit.end + 1h)"#,
    );
    for (time, shooter, target) in
        [(1.0, "x", "y"), (2.0, "z", "y"), (3.0, "y", "y"), (4.0, "x", "z")]
    {
        trace.tell(time, "shot", [("shooter", shooter.into()), ("target", target.into())]);
    }
    trace.at(9.0);
    assert_eq!(trace.found("answered", &["who", "hits", "last", "delay"]), ["1-3 y 2 z 01:00:01"]);
}

#[test]
fn an_item_is_taken_by_whichever_filter_it_fits_and_held_to_what_earlier_items_had() {
    let mut trace = Trace::new(
        "version 1 input bid(lot, price)
         event raised for lot = every a: bid(price < 10) -> b: bid(price >= 10, price > 3 * a.price)
           giving from = a.price, to = b.price",
    );
    for (time, (lot, price)) in
        [("x", 12), ("x", 5), ("y", 40), ("x", 14), ("x", 16)].into_iter().enumerate()
    {
        trace.tell(time as f64, "bid", [("lot", lot.into()), ("price", f64::from(price).into())]);
    }
    trace.at(9.0);
    assert_eq!(trace.found("raised", &["lot", "from", "to"]), ["1-4 x 5 16"]);
}
