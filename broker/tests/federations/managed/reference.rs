//! What a federation of managed federates must do, by docs/federation.md.
//!
//! This is a sequential event loop: of all that is due it does the earliest, and only one thing at a
//! time. So it never has to work out whether a grant is safe, which is the broker's whole difficulty.

use std::collections::BTreeMap;

use super::script::{Ask, Grant, Heard, Moment, News, Script, Step};
use crate::model::NOTE;

/// What the scripts leave open, and has to be taken from a run.
#[derive(Debug)]
pub struct Outside {
    /// One for each script.
    pub fates: Vec<Fate>,
    /// The time and text of each note from outside.
    pub inputs: Vec<(i64, u64)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Fate {
    /// When it joins, if it does so late. One that is late and has none never joins.
    pub joins: Option<Moment>,
    /// How many steps it finishes before it is evicted, and when its object goes.
    pub evicted: Option<(usize, Moment)>,
}

/// Each script's grants.
pub fn play(scripts: &[Script], outside: &Outside) -> Vec<Vec<Grant>> {
    let mut world = World::default();
    world.players.extend(scripts.iter().zip(&outside.fates).map(Player::new));
    for &(time, text) in &outside.inputs {
        world.post("", Moment { time, round: 0 }, News::Note { class: NOTE, text });
    }
    for index in (0..scripts.len()).filter(|&index| !scripts[index].is_late) {
        world.join(index, Moment::START);
    }
    let mut now = Moment::START;
    // Each event uses up a message, a join or a step of a script, so this ends.
    while let Some((moment, event)) = world.next_event() {
        now = now.max(moment);
        match event {
            Event::Mail if world.deliver(moment) => break,
            Event::Mail => {}
            Event::Grant(index) => world.step(index, moment),
            Event::Join(index) => world.join(index, moment),
        }
    }
    world.players.into_iter().map(|player| player.stop(now.time)).collect()
}

/// In the order in which those of one moment happen.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Mail,
    Grant(usize),
    Join(usize),
}

#[derive(Default)]
struct World<'a> {
    players: Vec<Player<'a>>,
    /// By moment, sender name and sequence. An update whose object will be gone is blanked.
    mail: BTreeMap<(Moment, &'a str, usize), Option<News>>,
    sent: usize,
    /// Each object's value, by the name of its owner.
    objects: BTreeMap<&'a str, Option<u64>>,
    /// When each name's object comes into being or, once the name has left, goes.
    object_moments: BTreeMap<&'a str, Moment>,
}

impl<'a> World<'a> {
    fn next_event(&self) -> Option<(Moment, Event)> {
        let mail = self.mail.keys().next().map(|&(moment, ..)| (moment, Event::Mail));
        let players = self.players.iter().enumerate();
        let joins = players.clone().filter_map(|(i, p)| Some((p.fate.joins?, Event::Join(i))));
        let grants = players.filter_map(|(i, p)| Some((p.due()?, Event::Grant(i))));
        mail.into_iter().chain(joins).chain(grants).min()
    }

    /// Delivers all the mail of a moment, and says whether it stops the federation.
    fn deliver(&mut self, moment: Moment) -> bool {
        let mut stops = false;
        while let Some(first) = self.mail.first_entry().filter(|first| first.key().0 == moment) {
            let ((_, sender, _), Some(news)) = first.remove_entry() else { continue };
            stops |= news == News::Stop;
            let happens = match news {
                News::Note { .. } => true,
                News::Discovery => self.objects.insert(sender, None).is_none(),
                News::Update(value) => {
                    self.objects.get_mut(sender).map(|old| *old = Some(value)).is_some()
                }
                News::Removal => self.objects.remove(sender).is_some(),
                News::Stop => false,
            };
            if happens {
                self.players.iter_mut().for_each(|player| player.tell(moment, sender, news));
            }
        }
        stops
    }

    fn join(&mut self, index: usize, moment: Moment) {
        let player = &mut self.players[index];
        player.fate.joins = None;
        player.earliest = *self.object_moments.entry(player.script.name).or_default();
        if let Some((0, exit)) = player.fate.evicted {
            return self.leave(index, exit);
        }
        self.step(index, moment);
        let discoveries = self.objects.keys().map(|owner| (owner, News::Discovery));
        let values = self.objects.iter().filter_map(|(o, v)| Some((o, News::Update((*v)?))));
        for (owner, news) in discoveries.chain(values) {
            self.players[index].tell(moment.plus(0), owner, news);
        }
    }

    fn step(&mut self, index: usize, moment: Moment) {
        let name = self.players[index].script.name;
        let (step, earliest) = self.players[index].grant(moment);
        for &(delay, news) in &step.sends {
            let moment = earliest.max(Moment { time: earliest.time + delay, round: 0 });
            self.post(name, moment, news);
            if news == News::Discovery {
                self.object_moments.insert(name, moment);
            }
        }
        let player = &mut self.players[index];
        player.lookahead = step.lookahead.unwrap_or(player.lookahead);
        player.earliest = earliest.max(moment.plus(player.lookahead));
        player.ask = step.ask;
        match player.fate.evicted {
            Some((steps, exit)) if steps == player.log.len() => self.leave(index, exit),
            _ if step.ask.is_none() => self.leave(index, earliest),
            _ => {}
        }
    }

    fn leave(&mut self, index: usize, exit: Moment) {
        let name = self.players[index].script.name;
        self.players[index].ask = None;
        let exit = exit.max(self.object_moments[name]);
        self.object_moments.insert(name, exit);
        for (&(moment, sender, _), news) in &mut self.mail {
            news.take_if(|news| matches!(news, News::Update(_)) && sender == name && moment > exit);
        }
        self.post(name, exit, News::Removal);
    }

    fn post(&mut self, sender: &'a str, moment: Moment, news: News) {
        self.sent += 1;
        self.mail.insert((moment, sender, self.sent), Some(news));
    }
}

struct Player<'a> {
    script: &'a Script,
    fate: Fate,
    now: Moment,
    lookahead: i64,
    earliest: Moment,
    /// Set while it is in the federation.
    ask: Option<Ask>,
    inbox: Vec<(Moment, Heard)>,
    log: Vec<Grant>,
}

impl<'a> Player<'a> {
    fn new((script, &fate): (&'a Script, &Fate)) -> Self {
        let (now, earliest, lookahead) = (Moment::START, Moment::START, script.lookahead);
        let (inbox, log) = Default::default();
        Self { script, fate, now, lookahead, earliest, ask: None, inbox, log }
    }

    fn tell(&mut self, moment: Moment, sender: &str, news: News) {
        if self.ask.is_some() && self.script.name != sender && self.script.wants(news) {
            self.inbox.push((moment, Heard { time: moment.time, sender: sender.into(), news }));
        }
    }

    fn read(&mut self, until: Moment) -> Vec<Heard> {
        self.inbox.extract_if(.., |(moment, _)| *moment <= until).map(|(_, heard)| heard).collect()
    }

    /// When it is granted, unless more mail comes before.
    fn due(&self) -> Option<Moment> {
        let ask = self.ask?;
        let asked = ask.stride.map(|stride| match stride {
            0 if ask.available => Moment { round: self.now.round.saturating_add(1), ..self.now },
            _ => Moment { time: self.now.time + stride, round: 0 },
        });
        let woken = self.inbox.first().filter(|_| ask.next_message).map(|(moment, _)| *moment);
        let due = asked.into_iter().chain(woken).min()?;
        Some(if ask.available { due } else { Moment { round: Moment::ALL_ROUNDS, ..due } })
    }

    /// Returns what it does in the step, and the earliest that it may send for.
    fn grant(&mut self, moment: Moment) -> (Step, Moment) {
        self.now = moment;
        self.earliest = self.earliest.max(moment.plus(self.lookahead));
        let (heard, step) = (self.read(moment), self.script.step(self.log.len()));
        self.log.push(Grant { time: moment.time, earliest: Some(self.earliest.time), heard });
        (step, self.earliest)
    }

    fn stop(mut self, time: i64) -> Vec<Grant> {
        let heard = self.inbox.into_iter().map(|(_, heard)| heard).collect();
        self.log.extend(self.ask.map(|_| Grant { time, earliest: None, heard }));
        self.log
    }
}
