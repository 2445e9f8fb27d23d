//! Decodes a recording's steps, and enters them in the history.

use rustc_hash::FxHashMap;
use sandtable_analysis::{Finding, Playback, Rulebook, Status};
use sandtable_battlespace::{Receiver, Signal, audience};
use sandtable_broker::wire::{self, Row};
use sandtable_fom::rpr::{
    self, DamageState, DetonationResult, ObjectId, ObjectIds, Spatial, Value, WorldLocation,
};
use sandtable_geo::{Geocentric, Plane, Vec2};
use sandtable_proto::bml::message::Body;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Catalogue, Class, RecordedStep};
use sandtable_sdk::Failure;

use super::{Event, History, Shot, seconds};

/// Where the history has an object.
#[derive(Clone, Copy)]
struct Slot {
    force: u32,
    platoon: usize,
    vehicle: Option<usize>,
}

pub(crate) struct Scribe {
    classes: std::sync::Arc<[Class]>,
    radio: Receiver,
    /// It is the analyst's own work, done again so that it is there for any recording.
    playback: Option<Playback>,
    by_name: FxHashMap<String, Slot>,
    by_object: FxHashMap<u64, Slot>,
}

/// One message, whose values are found by name.
struct Values<'a>(&'a Class, Row<'a>);

impl<'a> Values<'a> {
    fn bytes(&self, name: &str) -> Option<&'a [u8]> {
        let is_it = |member: u32| self.0.members.get(member as usize).is_some_and(|it| it == name);
        self.1.values().find(|&(member, _)| is_it(member)).map(|(_, value)| value)
    }

    fn get<T: Value>(&self, name: &str) -> Result<Option<T>, Failure> {
        Ok(self.bytes(name).map(T::decode).transpose()?)
    }
}

impl Scribe {
    pub fn new(catalogue: Catalogue, rulebook: Option<Rulebook>) -> Self {
        let playback = rulebook.map(|rulebook| Playback::new(rulebook, &catalogue));
        let (radio, by_name, by_object) = Default::default();
        Self { classes: catalogue.classes.into(), radio, playback, by_name, by_object }
    }

    /// For when there are no more steps.
    pub fn finish(&mut self, history: &mut History) {
        self.playback.iter_mut().for_each(|playback| playback.analysis.finish());
        self.enter_findings(history);
    }

    fn enter_findings(&mut self, history: &mut History) {
        let findings =
            self.playback.iter_mut().flat_map(|playback| playback.analysis.take_findings());
        history.findings.extend(findings.filter(Finding::is_notable).map(|finding| {
            let kind = if finding.status == Status::Violated { "violation" } else { "finding" };
            let (time, text) = (finding.time_s, finding.sentence());
            (
                finding.force.unwrap_or(0),
                Event { time, kind, unit: finding.unit.unwrap_or_default(), text },
            )
        }));
    }

    pub fn take(&mut self, step: &RecordedStep, history: &mut History) -> Result<(), Failure> {
        history.end = history.end.max(seconds(step.time_us));
        self.playback.iter_mut().try_for_each(|playback| playback.take(step))?;
        self.enter_findings(history);
        let classes = self.classes.clone();
        for batch in &step.batches {
            let Some(class) = classes.get(batch.class as usize) else { continue };
            let rows = wire::rows(batch).map(|row| Values(class, row));
            match (batch.kind(), class.name.as_str()) {
                (Kind::Register, _) => {
                    let slots = batch.names.iter().map(|name| self.by_name.get(name));
                    let known = batch
                        .objects
                        .iter()
                        .zip(slots)
                        .filter_map(|(&id, slot)| Some((id, *slot?)));
                    self.by_object.extend(known);
                }
                (Kind::Update, _) => {
                    let slots = batch.objects.iter().map(|object| self.by_object.get(object));
                    for (slot, values) in
                        slots.zip(rows).filter_map(|(slot, it)| Some((*slot?, it)))
                    {
                        update(slot, &values, history)?;
                    }
                }
                (Kind::Interaction, rpr::RADIO_SIGNAL) => rows
                    .into_iter()
                    .try_for_each(|it| self.listen(&step.sender, batch, &it, history))?,
                (Kind::Interaction, rpr::MUNITION_DETONATION) => {
                    rows.into_iter().try_for_each(|it| self.take_shot(&it, history))?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn listen(
        &mut self,
        sender: &str,
        batch: &Batch,
        values: &Values,
        history: &mut History,
    ) -> Result<(), Failure> {
        let Some((protocol, data)) = values.bytes("UserProtocolID").zip(values.bytes("SignalData"))
        else {
            return Ok(());
        };
        let (force, time) = (audience::force_of(&batch.audience), history.end);
        match (self.radio.take([sender, &batch.audience], protocol, data)?, force) {
            (Some(Signal::C2(body)), _) => history.hear(force, body, time),
            (Some(Signal::Bml(body)), Some(force)) => {
                if let Body::CreateAggregate(order) = &body {
                    let slot =
                        Slot { force, platoon: history.side(force).platoons.len(), vehicle: None };
                    let vehicles = order.entities.iter().enumerate();
                    let vehicles = vehicles.map(|(index, it)| {
                        (it.name.clone(), Slot { vehicle: Some(index), ..slot })
                    });
                    self.by_name.extend(vehicles.chain([(order.name.clone(), slot)]));
                }
                history.overhear(force, body, time);
            }
            _ => {}
        }
        Ok(())
    }

    fn take_shot(&self, values: &Values, history: &mut History) -> Result<(), Failure> {
        let slot = |name| {
            Ok::<_, Failure>(values.get(name)?.and_then(|ObjectId(it)| self.by_name.get(&it)))
        };
        let Some(landing) = values.get::<WorldLocation>("DetonationLocation")? else {
            return Ok(());
        };
        let (to, time) = (below(landing, &history.theatre.plane), history.end);
        let is_hit = values.get("DetonationResultCode")? == Some(DetonationResult::ENTITY_IMPACT);
        if let Some(&Slot { force, platoon, vehicle: Some(vehicle) }) =
            slot("FiringObjectIdentifier")?
        {
            let side = history.side(force);
            let from =
                side.platoons[platoon].vehicles[vehicle].path.reckon(time).map(|(place, _)| place);
            side.shots.push(time, Shot { from, to, is_hit });
        }
        if let Some(target) = slot("TargetObjectIdentifier")? {
            history.side(target.force).shots.push(time, Shot { from: None, to, is_hit });
        }
        Ok(())
    }
}

fn update(slot: Slot, values: &Values, history: &mut History) -> Result<(), Failure> {
    let (plane, time) = (history.theatre.plane, history.end);
    let platoon = &mut history.side(slot.force).platoons[slot.platoon];
    if let Some(Spatial { location, velocity, .. }) = values.get("Spatial")? {
        let velocity = plane.project_direction(Geocentric(velocity.map(f64::from)));
        let path =
            slot.vehicle.map_or(&mut platoon.path, |index| &mut platoon.vehicles[index].path);
        path.fix(time, below(location, &plane), velocity, platoon.heading);
    }
    if let (Some(index), Some(state)) = (slot.vehicle, values.get::<DamageState>("DamageState")?)
        && state != DamageState::NO_DAMAGE
    {
        platoon.vehicles[index].damaged.get_or_insert(time);
    }
    if let Some(ObjectIds(names)) = values.get("EntityIdentifiers")? {
        history.take_survivors(slot.force, slot.platoon, &names, time);
    }
    Ok(())
}

fn below(location: WorldLocation, plane: &Plane) -> Vec2 {
    plane.project_geocentric(Geocentric(location.0).at_sea_level())
}
