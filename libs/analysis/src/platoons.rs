//! What each platoon does, sees and suffers.

use rustc_hash::{FxHashMap, FxHashSet};
use sandtable_events::{Error, Update, Value};
use sandtable_fom::rpr::{ObjectId, ObjectIds, Spatial, Value as _};
use sandtable_geo::{Geocentric, Vec2};
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::{self, RulesOfEngagement, contact};
use sandtable_proto::c2;
use sandtable_sdk::Failure;

use crate::Battle;
use crate::units::Unit;

/// Those that a CGF gives a new platoon.
const FIRST_RULES: &str = "when-fired-upon";

#[derive(Default)]
pub(crate) struct Platoons {
    pub all: Vec<Platoon>,
    /// By the name of its aggregate, and of each of its vehicles.
    by_name: FxHashMap<String, usize>,
    by_object: FxHashMap<u64, usize>,
    by_unit: FxHashMap<usize, usize>,
}

#[derive(Default)]
pub(crate) struct Platoon {
    pub unit: Option<usize>,
    pub task: Option<usize>,
    pub context: String,
    pub vehicles: u32,
    /// When it was last shown, where, and with what velocity.
    fix: Option<(f64, Vec2, Vec2)>,
    /// Those before the last change, those after it, and when that was sent.
    rules: Option<([&'static str; 2], f64)>,
    tracks_in_sight: FxHashSet<u32>,
    warned: Option<f64>,
    fired_upon: Option<f64>,
}

impl Platoons {
    pub fn discover(&mut self, object: u64, name: &str) {
        let index = self.named(name);
        self.by_object.insert(object, index);
    }

    /// Says which unit an aggregate is, and whether that is news.
    pub fn assign(&mut self, aggregate: &str, unit: usize, vehicles: u32) -> bool {
        let index = self.named(aggregate);
        let is_new = self.all[index].unit.replace(unit).is_none();
        if is_new {
            self.by_unit.insert(unit, index);
            self.all[index].vehicles = vehicles;
        }
        is_new
    }

    fn named(&mut self, name: &str) -> usize {
        self.by_name.get(name).copied().unwrap_or_else(|| {
            self.by_name.insert(name.into(), self.all.len());
            self.all.push(Platoon::default());
            self.all.len() - 1
        })
    }
}

impl Platoon {
    pub fn place_at(&self, time: f64) -> Option<Vec2> {
        self.fix.map(|(then, place, velocity)| place + velocity * (time - then))
    }

    /// A shot that is stamped with the time of an order was fired before the CGF had that.
    fn rules_at(&self, time: f64) -> &'static str {
        self.rules.map_or(FIRST_RULES, |(both, sent)| both[usize::from(time > sent)])
    }
}

impl Battle {
    pub fn reflect(
        &mut self,
        object: u64,
        [spatial, survivors]: [Option<&[u8]>; 2],
    ) -> Result<(), Failure> {
        let Some(&index) = self.platoons.by_object.get(&object) else { return Ok(()) };
        if let Some(Spatial { location, velocity, .. }) =
            spatial.map(Spatial::decode).transpose()?
        {
            let place = self.plane.project_geocentric(Geocentric(location.0).at_sea_level());
            let velocity = self.plane.project_direction(Geocentric(velocity.map(f64::from)));
            let is_new =
                self.platoons.all[index].fix.replace((self.now, place, velocity)).is_none();
            if let Some(mut update) = self.update(index)? {
                update.position([place.x, place.y, 0.0]).velocity([velocity.x, velocity.y, 0.0]);
            }
            if is_new {
                self.describe(index)?;
            }
        }
        match survivors.map(ObjectIds::decode).transpose()? {
            Some(ObjectIds(names)) => Ok(self.take_survivors(index, names.len() as u32)?),
            None => Ok(()),
        }
    }

    pub fn overhear(&mut self, body: Body) -> Result<(), Error> {
        match body {
            Body::CreateAggregate(order) => {
                let index = self.platoons.named(&order.name);
                self.platoons.by_name.extend(order.entities.into_iter().map(|it| (it.name, index)));
                Ok(())
            }
            Body::SetRulesOfEngagement(order) => {
                let index = self.platoons.named(&order.aggregate);
                let platoon = &mut self.platoons.all[index];
                let rules = match order.rules() {
                    RulesOfEngagement::HoldFire => "hold",
                    RulesOfEngagement::FireAtWill => "at-will",
                    _ => FIRST_RULES,
                };
                platoon.rules = Some(([platoon.rules_at(self.now), rules], self.now));
                self.describe(index)
            }
            Body::SpotReport(report) => self.take_spot_report(&report),
            Body::FiredUpon(report) => {
                let index = self.platoons.named(&report.aggregate);
                let platoon = &mut self.platoons.all[index];
                platoon.fired_upon = Some(self.now);
                let speed = platoon.fix.map(|(.., velocity)| velocity.length());
                let warning = self.now - platoon.warned.unwrap_or(self.now);
                self.tell(
                    index,
                    "fired_upon",
                    [("speed", speed.into()), ("warning", warning.into())],
                )
            }
            _ => Ok(()),
        }
    }

    /// A CGF need not show its shots, so one that cannot be read is passed over.
    pub fn witness_fire(&mut self, values: [Option<&[u8]>; 2]) -> Result<(), Failure> {
        let platoon_of = |bytes: Option<&[u8]>| {
            self.platoons.by_name.get(&*ObjectId::name_in(bytes?).ok()?).copied()
        };
        let [Some(index), target] = values.map(platoon_of) else { return Ok(()) };
        let (platoon, target) = (&self.platoons.all[index], target.and_then(|it| self.unit_of(it)));
        let details = [
            ("target", target.map(|unit| unit.id.clone()).into()),
            ("target_name", target.map(|unit| unit.name.clone()).into()),
            ("rules", platoon.rules_at(self.now).into()),
            ("since_fired_upon", platoon.fired_upon.map(|then| self.now - then).into()),
        ];
        Ok(self.tell(index, "shot", details)?)
    }

    pub fn take_decision(&mut self, decision: c2::Decision) -> Result<(), Error> {
        let Some(index) = self.units.find(&decision.unit) else { return Ok(()) };
        let task = self.tasks.served(&decision.task, self.units.chain(index));
        if let Some(&platoon) = self.platoons.by_unit.get(&index) {
            self.platoons.all[platoon].context.clone_from(&decision.to);
            self.enlist(platoon, task)?;
            self.describe(platoon)?;
        }
        let (unit, c2::Decision { from, to, rule, facts, .. }) = (&self.units.all[index], decision);
        let words = [("from", from), ("to", to), ("rule", rule), ("facts", facts)]
            .map(|(name, it)| (name, it.into()));
        self.observer.tell(
            "decision",
            identity(unit).into_iter().chain([("task", self.tasks.id(task))]).chain(words),
        )
    }

    fn take_spot_report(&mut self, report: &bml::SpotReport) -> Result<(), Error> {
        let (index, mut seen) = (self.platoons.named(&report.aggregate), 0);
        let platoon = &mut self.platoons.all[index];
        for contact in &report.contacts {
            match contact.state() {
                contact::State::Seen => {
                    seen += u32::from(platoon.tracks_in_sight.insert(contact.track))
                }
                _ => _ = platoon.tracks_in_sight.remove(&contact.track),
            }
        }
        let in_sight = platoon.tracks_in_sight.len() as u32;
        platoon.warned = platoon.warned.or(Some(self.now)).filter(|_| in_sight > 0);
        if let Some(mut update) = self.update(index)? {
            update.set("in_sight", in_sight)?;
        }
        if seen > 0 { self.tell(index, "sighting", [("vehicles", seen.into())]) } else { Ok(()) }
    }

    fn take_survivors(&mut self, index: usize, left: u32) -> Result<(), Error> {
        let platoon = &mut self.platoons.all[index];
        let (lost @ 1.., Some(unit)) = (platoon.vehicles.saturating_sub(left), platoon.unit) else {
            return Ok(());
        };
        platoon.vehicles = left;
        self.tell(index, "loss", [("vehicles", lost.into())])?;
        self.count_losses(unit, lost)?;
        if left > 0 {
            return self.describe(index);
        }
        self.enlist(index, None)?;
        self.observer.remove("platoon", &self.units.all[unit].id)
    }

    fn unit_of(&self, platoon: usize) -> Option<&Unit> {
        self.platoons.all[platoon].unit.map(|unit| &self.units.all[unit])
    }

    /// The one whose task it serves, or else its superior, or else itself.
    fn commander_of(&self, index: usize) -> Option<&Unit> {
        let platoon = &self.platoons.all[index];
        let unit =
            platoon.task.map(|task| self.tasks.all[task].unit).or(self.unit_of(index)?.superior);
        Some(&self.units.all[unit.or(platoon.unit)?])
    }

    /// There is none until it has been shown, nor once it is destroyed.
    fn update(&mut self, index: usize) -> Result<Option<Update<'_>>, Error> {
        let platoon = &self.platoons.all[index];
        let unit = platoon.unit.filter(|_| platoon.vehicles > 0 && platoon.fix.is_some());
        unit.map(|unit| self.observer.update("platoon", &self.units.all[unit].id)).transpose()
    }

    fn describe(&mut self, index: usize) -> Result<(), Error> {
        let (Some(unit), Some(commander)) = (self.unit_of(index), self.commander_of(index)) else {
            return Ok(());
        };
        let ([_, identity @ ..], platoon) = (identity(unit), &self.platoons.all[index]);
        let rest = [
            ("unit", commander.id.clone().into()),
            ("unit_name", commander.name.clone().into()),
            ("task", self.tasks.id(platoon.task)),
            ("context", Some(&*platoon.context).filter(|it| !it.is_empty()).into()),
            ("rules", platoon.rules_at(f64::INFINITY).into()),
            ("vehicles", platoon.vehicles.into()),
            ("in_sight", (platoon.tracks_in_sight.len() as u32).into()),
        ];
        let Some(mut update) = self.update(index)? else { return Ok(()) };
        identity
            .into_iter()
            .chain(rest)
            .try_for_each(|(name, value)| update.set(name, value).map(drop))
    }

    fn tell<const N: usize>(
        &mut self,
        index: usize,
        input: &str,
        details: [(&str, Value); N],
    ) -> Result<(), Error> {
        let (Some(unit), Some(commander)) = (self.unit_of(index), self.commander_of(index)) else {
            return Ok(());
        };
        let (platoon, identity) = (&self.platoons.all[index], identity(unit));
        let place = platoon.place_at(self.now);
        let standing = [
            ("unit", commander.id.clone().into()),
            ("task", self.tasks.id(platoon.task)),
            ("x", place.map(|it| it.x).into()),
            ("y", place.map(|it| it.y).into()),
        ];
        self.observer.tell(input, identity.into_iter().chain(standing).chain(details))
    }
}

fn identity(Unit { id, name, force, side, .. }: &Unit) -> [(&'static str, Value); 4] {
    [
        ("id", id.clone().into()),
        ("name", name.clone().into()),
        ("force", (*force).into()),
        ("side", side.clone()),
    ]
}
