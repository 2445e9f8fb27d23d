use rustc_hash::FxHashMap;
use sandtable_battlespace::Receiver;
use sandtable_broker::wire::{self, Row};
use sandtable_fom::rpr;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Catalogue, RecordedStep};
use sandtable_sdk::{Failure, LogicalTime};

use crate::{AGGREGATE_MEMBERS, Analysis, FIRE_MEMBERS, Rulebook};

/// An analysis of the steps of a recording.
pub struct Playback {
    /// What the steps go to.
    pub analysis: Analysis,
    /// By its handle, each class that matters, with the handles of two of its members.
    classes: FxHashMap<u32, (Subject, [Option<u32>; 2])>,
    receiver: Receiver,
}

#[derive(Clone, Copy)]
enum Subject {
    Aggregate,
    Radio,
    Fire,
}

impl Playback {
    /// For a recording with this catalogue.
    pub fn new(rulebook: Rulebook, catalogue: &Catalogue) -> Self {
        let subjects = [
            (rpr::AGGREGATE_ENTITY, Subject::Aggregate, AGGREGATE_MEMBERS),
            (rpr::RADIO_SIGNAL, Subject::Radio, ["UserProtocolID", "SignalData"]),
            (rpr::WEAPON_FIRE, Subject::Fire, FIRE_MEMBERS),
        ];
        let classes = (0..).zip(&catalogue.classes).filter_map(|(handle, class)| {
            let is_of = |name| {
                class
                    .name
                    .strip_prefix(name)
                    .is_some_and(|it: &str| it.is_empty() || it.starts_with('.'))
            };
            let (_, subject, members) = subjects.into_iter().find(|(name, ..)| is_of(*name))?;
            let handle_of = |name| {
                (0..).zip(&class.members).find_map(|(index, it)| (it == name).then_some(index))
            };
            Some((handle, (subject, members.map(handle_of))))
        });
        Self {
            analysis: Analysis::new(rulebook),
            classes: classes.collect(),
            receiver: Receiver::default(),
        }
    }

    /// Takes the next step. What was sent in receive order does not repeat, and is passed over.
    pub fn take(&mut self, step: &RecordedStep) -> Result<(), Failure> {
        for batch in step.batches.iter().filter(|batch| !batch.receive_order) {
            self.analysis.advance(LogicalTime::from_micros(step.time_us));
            if let Some(&(subject, members)) = self.classes.get(&batch.class) {
                self.take_batch(&step.sender, batch, subject, members)?;
            }
        }
        Ok(())
    }

    fn take_batch(
        &mut self,
        sender: &str,
        batch: &Batch,
        subject: Subject,
        members: [Option<u32>; 2],
    ) -> Result<(), Failure> {
        let analysis = &mut self.analysis;
        for (index, row) in wire::rows(batch).enumerate() {
            let values = members.map(|member| value(row, member?));
            match (subject, batch.kind(), batch.objects.get(index), values) {
                (Subject::Aggregate, Kind::Register, Some(&object), _) => {
                    batch.names.get(index).inspect(|name| analysis.discover(object, name));
                }
                (Subject::Aggregate, Kind::Update, Some(&object), _) => {
                    analysis.reflect(object, values)?
                }
                (Subject::Fire, Kind::Interaction, ..) => analysis.witness_fire(values)?,
                (Subject::Radio, Kind::Interaction, _, [Some(protocol), Some(data)]) => {
                    let signal = self.receiver.take([sender, &batch.audience], protocol, data)?;
                    signal
                        .into_iter()
                        .try_for_each(|signal| analysis.hear(&batch.audience, signal))?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn value(row: Row<'_>, member: u32) -> Option<&[u8]> {
    row.values().find(|&(it, _)| it == member).map(|(_, value)| value)
}
