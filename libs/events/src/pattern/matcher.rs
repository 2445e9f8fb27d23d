//! The runs of one rule.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::EventRule;
use super::run::{Cue, Load, Match, Run, Step};
use crate::event::{Kind, Occurrence};
use crate::expression::Scope;
use crate::{Event, Value};

pub(crate) struct Matcher {
    rule: EventRule,
    kind: Arc<Kind>,
    limit: usize,
    /// By serial number, and so the oldest first. A rule with no keys has one.
    searches: BTreeMap<u64, Search>,
    serials: FxHashMap<Vec<Value>, u64>,
    next_serial: u64,
    alarms: BTreeSet<(Duration, u64)>,
    /// Searches and their partial matches.
    held: usize,
    /// Whether the limit has made it forget something.
    pub has_overflowed: bool,
}

struct Search {
    keys: Vec<Value>,
    run: Run,
    load: Load,
}

impl Matcher {
    pub fn new(rule: EventRule, kind: Arc<Kind>, limit: usize) -> Self {
        let (searches, serials, next_serial, alarms, held, has_overflowed) = Default::default();
        let mut matcher = Self {
            rule,
            kind,
            limit,
            searches,
            serials,
            next_serial,
            alarms,
            held,
            has_overflowed,
        };
        if matcher.rule.key_count == 0 {
            let run = Run::start(&matcher.rule.pattern, Duration::ZERO, true);
            matcher.enrol(Vec::new(), run);
        }
        matcher
    }

    pub fn name(&self) -> &str {
        &self.kind.name
    }

    pub fn held(&self) -> usize {
        self.held
    }

    pub fn next_due(&self) -> Option<Duration> {
        self.alarms.first().map(|&(due, _)| due)
    }

    /// Takes the items of a moment, and then its alarms. What it finds is added to them.
    pub fn take(&mut self, items: &mut Vec<Event>, now: Duration) {
        let (mut found, mut keys, mut unused) = (Vec::new(), Vec::new(), None);
        for item in items.iter() {
            if !self.may_take(item) {
                continue;
            }
            for source in 0..self.rule.sources.len() {
                if self.keys_in(item, source, &mut keys) {
                    self.offer((item, &keys), now, &mut unused, &mut found);
                }
            }
        }
        while let Some(&(_, serial)) = self.alarms.first().filter(|(due, _)| *due <= now) {
            for cue in [Cue::Alarm, Cue::Expiry] {
                self.cue(serial, cue, now, &mut found);
            }
        }
        items.append(&mut found);
    }

    fn may_take(&self, item: &Event) -> bool {
        let (own, scope) = (item.0.kind.index, Scope { item: Some(item), ..Scope::default() });
        let mut gates = self.rule.gates.iter().filter(|(kind, _)| *kind == own);
        gates.any(|(_, conditions)| conditions.iter().all(|it| it.holds(&scope)))
    }

    /// Says whether a source is of the item's kind, and has keys in it that no earlier source has had.
    fn keys_in(&self, item: &Event, source: usize, keys: &mut Vec<Value>) -> bool {
        let (sources, values) = (&self.rule.sources, &item.0.values);
        let (kind, attributes) = &sources[source];
        if *kind != item.0.kind.index {
            return false;
        }
        keys.clear();
        keys.extend(attributes.iter().map(|&index| values[index].clone()));
        !sources[..source].iter().any(|(other, attributes)| {
            other == kind && attributes.iter().map(|&index| &values[index]).eq(&*keys)
        })
    }

    /// Most items begin no search, and leave the run that was started for them `unused`, for the next.
    fn offer(
        &mut self,
        (item, keys): (&Event, &[Value]),
        now: Duration,
        unused: &mut Option<Run>,
        found: &mut Vec<Event>,
    ) {
        if let Some(&serial) = self.serials.get(keys) {
            return self.cue(serial, Cue::Item(item), now, found);
        }
        let run = unused.get_or_insert_with(|| Run::start(&self.rule.pattern, now, true));
        let mut step = self.step(Cue::Item(item), now);
        let matches = run.take(&self.rule.pattern, &Scope { keys, ..Scope::default() }, &mut step);
        found.extend(matches.into_iter().map(|parts| self.event_of(parts, keys, now)));
        if let Some(run) = unused.take_if(|_| step.takers > 0) {
            self.enrol(keys.into(), run);
        }
    }

    fn step<'a>(&self, cue: Cue<'a>, now: Duration) -> Step<'a> {
        Step { cue, now, takers: 0, allowance: self.limit as isize }
    }

    fn cue(&mut self, serial: u64, cue: Cue, now: Duration, found: &mut Vec<Event>) {
        let mut step = self.step(cue, now);
        let Some(Search { keys, run, .. }) = self.searches.get_mut(&serial) else { return };
        let matches = run.take(&self.rule.pattern, &Scope { keys, ..Scope::default() }, &mut step);
        if step.takers > 0 || !matches!(cue, Cue::Item(_)) {
            let keys = &self.searches[&serial].keys;
            found.extend(matches.into_iter().map(|parts| self.event_of(parts, keys, now)));
            self.has_overflowed |= step.allowance < 0;
            self.review(serial);
            self.keep_to_the_limit();
        }
    }

    fn enrol(&mut self, keys: Vec<Value>, run: Run) {
        let (serial, mut load) = (self.next_serial, Load::default());
        run.weigh(&mut load);
        if load.has_begun || keys.is_empty() {
            (self.next_serial, self.held) = (serial + 1, self.held + 1 + load.partial_matches);
            self.alarms.extend(load.due.map(|due| (due, serial)));
            self.serials.insert(keys.clone(), serial);
            self.searches.insert(serial, Search { keys, run, load });
            self.keep_to_the_limit();
        }
    }

    /// Takes stock of a search that has changed. One that is back at its start is let go of.
    fn review(&mut self, serial: u64) {
        let Some(search) = self.searches.get_mut(&serial) else { return };
        let before = std::mem::take(&mut search.load);
        search.run.weigh(&mut search.load);
        self.held = self.held + search.load.partial_matches - before.partial_matches;
        if before.due != search.load.due {
            before.due.inspect(|&due| _ = self.alarms.remove(&(due, serial)));
            self.alarms.extend(search.load.due.map(|due| (due, serial)));
        }
        if !search.load.has_begun && !search.keys.is_empty() {
            self.forget(serial);
        }
    }

    fn forget(&mut self, serial: u64) {
        let Some(Search { keys, load, .. }) = self.searches.remove(&serial) else { return };
        self.serials.remove(&keys);
        load.due.inspect(|&due| _ = self.alarms.remove(&(due, serial)));
        self.held -= 1 + load.partial_matches;
    }

    fn keep_to_the_limit(&mut self) {
        while self.held > self.limit
            && let Some((&serial, oldest)) = self.searches.iter_mut().next()
        {
            self.has_overflowed = true;
            if oldest.load.partial_matches == 0 {
                self.forget(serial);
            } else {
                oldest.run.shed(&mut (self.held - self.limit));
                self.review(serial);
            }
        }
    }

    fn event_of(&self, parts: Match, keys: &[Value], end: Duration) -> Event {
        let scope = Scope { keys, parts: &parts, ..Scope::default() };
        let given = self.rule.giving.iter().map(|it| it.value(&scope).into_owned());
        let (values, kind) = (keys.iter().cloned().chain(given).collect(), self.kind.clone());
        let report = self.rule.report.as_ref().map(|template| template.fill(&scope));
        let start = parts.iter().map(|part| part.event.start()).min().unwrap_or(end);
        let constituents = parts.into_iter().map(|part| part.event).collect();
        Event(Occurrence { kind, values, start, end, constituents, report }.into())
    }
}
