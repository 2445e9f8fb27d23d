//! What a managed federate is to do, and what it sees, in terms that need no broker.

use crate::dice::Dice;
use crate::model::{NAMES, NOTE, OTHER};

/// A time and a zero-lookahead round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub time: i64,
    pub round: u32,
}

impl Moment {
    pub const START: Self = Self { time: 0, round: 0 };
    pub const ALL_ROUNDS: u32 = u32::MAX;

    /// The earliest that a federate can send for from here.
    pub fn plus(self, lookahead: i64) -> Self {
        match (lookahead, self.round) {
            (0, Self::ALL_ROUNDS) => Self { time: self.time + 1, round: 0 },
            (0, round) => Self { round: round + 1, ..self },
            _ => Self { time: self.time + lookahead, round: 0 },
        }
    }
}

/// A message. A federate has one object at most, so none needs an id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum News {
    Note { class: u32, text: u64 },
    Discovery,
    Update(u64),
    Removal,
    Stop,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heard {
    pub time: i64,
    /// Empty for outside input.
    pub sender: String,
    pub news: News,
}

/// A step, as the federate is given it.
#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub time: i64,
    /// The earliest time that it may send for. The last step has none.
    pub earliest: Option<i64>,
    pub heard: Vec<Heard>,
}

/// A time request.
#[derive(Clone, Copy, Debug)]
pub struct Ask {
    /// How far beyond the time granted. None is infinity.
    pub stride: Option<i64>,
    pub next_message: bool,
    pub available: bool,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// Each with how much later than the earliest time it is stamped.
    pub sends: Vec<(i64, News)>,
    pub lookahead: Option<i64>,
    /// Without one it resigns.
    pub ask: Option<Ask>,
}

#[derive(Clone, Debug)]
pub struct Script {
    pub name: &'static str,
    /// Whether time starts without it.
    pub is_late: bool,
    pub lookahead: i64,
    /// The name of its object.
    pub object: &'static str,
    /// The classes of notes that it subscribes to.
    pub notes: Vec<u32>,
    pub sees_objects: bool,
    steps: Vec<Step>,
    /// What it asks for over and over after those.
    last: Option<Ask>,
}

impl Script {
    pub fn step(&self, index: usize) -> Step {
        let idle = Step { sends: Vec::new(), lookahead: None, ask: self.last };
        self.steps.get(index).cloned().unwrap_or(idle)
    }

    pub fn wants(&self, news: News) -> bool {
        match news {
            News::Note { class, .. } => self.notes.contains(&class),
            _ => self.sees_objects,
        }
    }
}

/// In order of name. With `latecomers`, some start late and some names come back.
pub fn random_scripts(dice: &mut Dice, latecomers: bool) -> Vec<Script> {
    // Times are few, so that ties are common.
    let lookaheads = dice.pick(&[&[0][..], &[0, 0, 1, 2], &[0, 1, 2, 5], &[1, 3, 9]]);
    let mut author = Author { lookaheads, texts: 0, stops: dice.one_in(5), dice };
    let mut scripts = Vec::new();
    for name in &NAMES[..2 + author.dice.below(4)] {
        let is_late = latecomers && author.dice.one_in(3);
        scripts.push(author.script(name, is_late));
        while latecomers && author.dice.one_in(4) {
            scripts.push(author.script(name, true));
        }
    }
    scripts
}

struct Author<'a> {
    dice: &'a mut Dice,
    lookaheads: &'a [i64],
    texts: u64,
    stops: bool,
}

impl Author<'_> {
    fn script(&mut self, name: &'static str, is_late: bool) -> Script {
        let registers = self.dice.maybe(2, |dice| dice.pick(&[0, 0, 0, 6]));
        let mut steps: Vec<_> = (0..self.dice.below(10)).map(|_| self.step(registers)).collect();
        if let Some((first, delay)) = steps.first_mut().zip(registers) {
            first.sends.insert(0, (delay, News::Discovery));
        }
        let last = self.dice.maybe(2, |dice| Ask { stride: None, ..random_ask(dice) });
        if let Some(step) = steps.last_mut() {
            step.ask = last;
        }
        Script {
            name,
            object: name,
            is_late,
            lookahead: self.dice.pick(self.lookaheads),
            notes: [NOTE, OTHER].into_iter().filter(|_| !self.dice.one_in(3)).collect(),
            sees_objects: self.dice.one_in(2),
            steps,
            last,
        }
    }

    /// If it has an object, `registers` is the delay of its registration, which no update undercuts.
    fn step(&mut self, registers: Option<i64>) -> Step {
        let sends = self.dice.several(4, |dice| {
            self.texts += 1;
            let (delay, text) = (dice.pick(&[0, 0, 0, 1, 2, 7]), self.texts);
            match registers {
                _ if self.stops && dice.one_in(20) => (delay, News::Stop),
                Some(least) if dice.one_in(3) => (least + delay, News::Update(text)),
                _ => (delay, News::Note { class: dice.pick(&[NOTE, OTHER]), text }),
            }
        });
        let lookahead = self.dice.maybe(5, |dice| dice.pick(self.lookaheads));
        Step { sends, lookahead, ask: Some(random_ask(self.dice)) }
    }
}

fn random_ask(dice: &mut Dice) -> Ask {
    let next_message = dice.one_in(2);
    let is_endless = dice.one_in(if next_message { 5 } else { 40 });
    let stride = (!is_endless).then(|| dice.pick(&[0, 0, 1, 1, 2, 3, 8]));
    Ask { stride, next_message, available: dice.one_in(2) }
}
