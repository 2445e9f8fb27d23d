use std::sync::Arc;
use std::time::Duration;

use crate::event::Kind;
use crate::expression::Scope;
use crate::pattern::Matcher;
use crate::snapshot::Attributes;
use crate::world::{BUILT_IN, Group, Inference, Population, World};
use crate::{Error, Event, Monitor, Place, Rules, Snapshot, Update, Value, Verdict, language};

/// Applies rules to what it is told.
///
/// It has a time, which begins at zero. All that it is told at one time goes into one snapshot, which is taken when
/// time moves on. It takes others periodically, and when a wait or a deadline of a rule is due.
pub struct Observer {
    rules: Rules,
    kinds: Vec<Arc<Kind>>,
    /// For each kind, whether a pattern looks at it.
    is_wanted: Vec<bool>,
    is_notable: Vec<bool>,
    attributes: Attributes,
    world: World,
    matchers: Vec<Matcher>,
    monitor: Monitor,
    now: Duration,
    next_periodic: Duration,
    told: Vec<Event>,
    /// Whether it has been told anything since the last snapshot.
    has_news: bool,
    /// Set if the next snapshot is a new state even with no event: the last one's have ceased, or a rule is new.
    is_state_due: bool,
    items_seen: u64,
}

impl Observer {
    /// One that knows of no entity so far.
    pub fn new(rules: Rules) -> Self {
        let kinds = Vec::from_iter(rules.kinds.iter().cloned().map(Arc::new));
        let (mut is_wanted, mut is_notable) = (vec![false; kinds.len()], vec![true; kinds.len()]);
        rules
            .events
            .iter()
            .flat_map(|it| &it.sources)
            .for_each(|(kind, _)| is_wanted[*kind] = true);
        let (mut attributes, mut monitor) =
            (Attributes::default(), Monitor::with_limit(rules.limit));
        for (population, entity) in rules.entities.iter().enumerate() {
            is_notable[entity.of(Inference::VelocityChanged)] = false;
            for (index, name) in kinds[entity.state].attributes[BUILT_IN.len()..].iter().enumerate()
            {
                attributes.entry(name.clone()).or_default().push((population, index));
            }
        }
        let standing = rules.expectations.iter().filter(|rule| rule.subject.is_none());
        standing.for_each(|rule| monitor.watch(rule.clone(), None));
        let matchers = rules
            .events
            .iter()
            .map(|it| Matcher::new(it.clone(), kinds[it.kind].clone(), rules.limit));
        Self {
            world: world_of(&rules, &kinds),
            matchers: matchers.collect(),
            rules,
            kinds,
            is_wanted,
            is_notable,
            attributes,
            monitor,
            now: Duration::ZERO,
            next_periodic: Duration::ZERO,
            told: Vec::new(),
            has_news: false,
            is_state_due: true,
            items_seen: 0,
        }
    }

    /// Moves its time on, and shows each snapshot of an earlier time. It never goes back.
    pub fn advance(&mut self, time: Duration, mut show: impl FnMut(&Snapshot)) {
        while self.now < time {
            self.flush(&mut show);
            self.now = self.next_due().min(time);
        }
    }

    /// Shows the snapshot of its present time, if that has one, without waiting for time to move on.
    pub fn flush(&mut self, mut show: impl FnMut(&Snapshot)) {
        if self.has_news || self.next_due() <= self.now {
            self.take_snapshot(&mut show);
        }
    }

    /// Tells of an entity, which appears if it is new.
    pub fn update(&mut self, kind: &str, id: &str) -> Result<Update<'_>, Error> {
        self.has_news = true;
        Ok(self.world.populations[self.rules.entity(kind)?].update(id, self.now))
    }

    /// Has an entity disappear, if there is one.
    pub fn remove(&mut self, kind: &str, id: &str) -> Result<(), Error> {
        self.has_news = true;
        self.world.populations[self.rules.entity(kind)?].remove(id);
        Ok(())
    }

    /// Tells of an `input`, such as an interaction or a message. An attribute that is left out is none.
    pub fn tell<'a>(
        &mut self,
        input: &str,
        attributes: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<(), Error> {
        let inputs = self.rules.inputs.iter().map(|&kind| &self.kinds[kind]);
        let kind = inputs.clone().find(|kind| *kind.name == *input).ok_or_else(|| {
            Error::unknown(
                format!("there is no input `{input}`"),
                input,
                inputs.map(|it| &*it.name),
            )
        })?;
        let mut values = Vec::with_capacity(kind.attributes.len());
        attributes.into_iter().try_for_each(|(name, value)| {
            // As a rule they come in the order of their declaration.
            if kind.attributes.get(values.len()).is_some_and(|it| **it == *name) {
                values.push(value);
                return Ok(());
            }
            let unknown =
                || Error::unknown(format!("{input} has no attribute `{name}`"), name, kind.names());
            values.resize(kind.attributes.len(), Value::None);
            values[kind.find(name).ok_or_else(unknown)?] = value;
            Ok(())
        })?;
        values.resize(kind.attributes.len(), Value::None);
        self.told.push(Event::primitive(kind, values, self.now));
        self.has_news = true;
        Ok(())
    }

    /// Adds to a group that the rules have declared with `places`.
    pub fn add_place(&mut self, group: &str, place: Place) -> Result<(), Error> {
        self.world.groups[self.rules.group(group)?].places.push(place);
        self.has_news = true;
        Ok(())
    }

    /// As [`Monitor::start`], on the propositions of the snapshots. Those are checked against the rules.
    pub fn start(&mut self, name: &str, condition: &str, expectation: &str) -> Result<(), Error> {
        let rule = language::parse_expectation(Some(&self.rules), name, [condition, expectation])?;
        self.monitor.watch(rule.into(), None);
        self.is_state_due = true;
        Ok(())
    }

    /// As [`Monitor::stop`]. A rule of the file is started for no more events either.
    pub fn stop(&mut self, name: &str) -> bool {
        let count = self.rules.expectations.len();
        self.rules.expectations.retain(|rule| *rule.name != *name);
        self.monitor.stop(name) || self.rules.expectations.len() < count
    }

    /// As [`Monitor::open`].
    pub fn open(&self) -> Vec<Verdict> {
        self.monitor.open()
    }

    /// A sentence for each rule that has hit the limit.
    pub fn warnings(&self) -> Vec<String> {
        let warn = |matcher: &Matcher| {
            let (name, limit) = (matcher.name(), self.rules.limit);
            format!(
                "the rule {name} has had more than {limit} partial matches at once, and has dropped the oldest"
            )
        };
        let full = self.matchers.iter().filter(|matcher| matcher.has_overflowed);
        full.map(warn).chain(self.monitor.warnings()).collect()
    }

    /// How many searches and partial matches all the patterns now hold.
    pub fn partial_matches(&self) -> usize {
        self.matchers.iter().map(Matcher::held).sum()
    }

    /// How many states of entities, inferred events and inputs the patterns have been offered.
    pub fn items_seen(&self) -> u64 {
        self.items_seen
    }

    fn next_due(&self) -> Duration {
        let alarms = self.matchers.iter().filter_map(Matcher::next_due);
        alarms.chain(self.monitor.next_deadline()).fold(self.next_periodic, Duration::min)
    }

    fn take_snapshot(&mut self, show: &mut dyn FnMut(&Snapshot)) {
        let (now, period, mut items, mut first_event) =
            (self.now, self.rules.period, Vec::new(), 0);
        // One rule's alarm must not give another more states to count.
        if std::mem::take(&mut self.has_news) || now >= self.next_periodic {
            first_event = self.world.snapshot(now, (&self.kinds, &self.is_wanted), &mut items);
            items.append(&mut self.told);
        }
        if now >= self.next_periodic {
            self.next_periodic = now.saturating_add(period);
        }
        self.items_seen += items.len() as u64;
        self.matchers.iter_mut().for_each(|matcher| matcher.take(&mut items, now));
        let events = &items[first_event..];
        self.start_rules_for(events);
        let Self { world, attributes, is_notable, monitor, .. } = self;
        let snapshot = Snapshot { time: now, world, attributes, is_notable, events, verdicts: &[] };
        let has_events = snapshot.notable().next().is_some();
        let is_state = std::mem::replace(&mut self.is_state_due, has_events)
            || has_events
            || monitor.next_deadline().is_some_and(|deadline| deadline <= now);
        let verdicts =
            if is_state { monitor.step_on(now, &snapshot.indexed()) } else { Vec::new() };
        show(&Snapshot { verdicts: &verdicts, ..snapshot });
    }

    fn start_rules_for(&mut self, events: &[Event]) {
        for event in events {
            for rule in &self.rules.expectations {
                let Some(filter) = rule.subject.as_ref().filter(|it| it.kind == event.0.kind.index)
                else {
                    continue;
                };
                if filter.takes(event, &Scope::default()) {
                    self.monitor.watch(rule.clone(), Some(event.clone()));
                    self.is_state_due = true;
                }
            }
        }
    }
}

fn world_of(rules: &Rules, kinds: &[Arc<Kind>]) -> World {
    let groups = rules.groups.iter().map(|name| Group { name: name.clone(), places: Vec::new() });
    let mut groups = Vec::from_iter(groups);
    rules.places.iter().for_each(|(group, place, _)| groups[*group].places.push(place.clone()));
    let populations =
        rules.entities.iter().map(|it| Population::new(it.clone(), kinds[it.state].clone()));
    World { populations: populations.collect(), groups }
}
