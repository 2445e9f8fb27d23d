//! Each federate's picture of the objects makes sense at all times, and is right in the end.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Down, Subscription};

use super::stance::follow;
use crate::model::{self, BALL, NOTE};
use crate::network::{Event, Run};
use crate::tally::Reached;

#[derive(Debug)]
struct Object {
    class: u32,
    owner: String,
    values: BTreeMap<u32, u64>,
}

#[derive(Debug, Default)]
struct Picture(BTreeMap<u64, Object>);

impl Picture {
    fn apply(&mut self, run: &Run, batch: &Batch) {
        for (id, values) in batch.objects.iter().zip(model::values(batch)) {
            let makes_sense = match batch.kind() {
                Kind::Register => {
                    let (class, owner) = (batch.class, run.sender(batch).into());
                    self.0.insert(*id, Object { class, owner, values: BTreeMap::new() }).is_none()
                }
                Kind::Update => self.0.get_mut(id).map(|o| o.values.extend(values)).is_some(),
                _ => self.0.remove(id).is_some(),
            };
            assert!(makes_sense, "{batch:?} does not fit {self:?}");
        }
    }

    /// What the recording says.
    fn at_the_end(run: &Run) -> Self {
        let mut picture = Self::default();
        for event in &run.events {
            if let Event::Committed(batch) = event {
                picture.apply(run, batch);
            }
        }
        picture
    }
}

/// In a federation that has settled, the objects left are those that a federate which stayed to the
/// end did not delete, and each update of them has been committed once.
pub fn check_survivors(run: &Run) {
    let (mut owners, mut under_way) = (BTreeMap::new(), BTreeSet::new());
    let is_update = |batch: &Batch| batch.kind() == Kind::Update && !batch.members.is_empty();
    let mut has_stopped = false;
    for event in &run.events {
        match event {
            Event::Turn(_, frame) => has_stopped |= frame.turn.as_ref().unwrap().stop.is_some(),
            Event::Answer(seat, answer) => {
                for batch in &answer.batches {
                    match batch.kind() {
                        Kind::Register => _ = owners.insert(batch.objects[0], seat),
                        Kind::Delete => _ = owners.remove(&batch.objects[0]),
                        _ => {}
                    }
                    under_way
                        .extend(is_update(batch).then(|| (batch.objects[0], model::text(batch))));
                }
            }
            Event::Committed(batch) if is_update(batch) => {
                assert!(under_way.remove(&(batch.objects[0], model::text(batch))), "{batch:?}");
            }
            Event::Left(seat, _) if !has_stopped => owners.retain(|_, owner| *owner != seat),
            _ => {}
        }
    }
    assert!(owners.keys().eq(Picture::at_the_end(run).0.keys()), "{owners:?} should be left");
    under_way.retain(|(object, _)| owners.contains_key(object));
    assert!(under_way.is_empty(), "lost: {under_way:?}");
}

pub fn check_picture(run: &Run, seat: usize, has_settled: bool, reached: &mut Reached) {
    let (mut picture, mut wanted) = (Picture::default(), Wanted::default());
    follow(run, |stances, event| match event {
        Event::Answer(sender, answer) if *sender == seat => {
            answer.subscribe.iter().for_each(|subscription| wanted.change(subscription));
        }
        Event::Turn(receiver, frame) if *receiver == seat => {
            let is_late = stances[seat].turn.is_none() && frame.turn.as_ref().unwrap().time_us > 0;
            reached.note("a late joiner", is_late);
            frame.batches.iter().for_each(|batch| picture.apply(run, batch));
            if stances[seat].timing.watcher {
                check_conflation(frame);
            }
            if has_settled && frame.turn.as_ref().unwrap().stop.is_some() {
                compare(&picture, &wanted, run, seat, reached);
            }
        }
        _ => {}
    });
}

fn check_conflation(frame: &Down) {
    let mut seen = BTreeSet::new();
    for batch in frame.batches.iter().filter(|batch| batch.kind() == Kind::Update) {
        let is_new = |object| batch.members.iter().all(|member| seen.insert((object, member)));
        assert!(batch.objects.iter().all(is_new), "a watcher got an old value: {frame:?}");
    }
}

fn compare(picture: &Picture, wanted: &Wanted, run: &Run, seat: usize, reached: &mut Reached) {
    let mut truth = Picture::at_the_end(run).0;
    truth.retain(|_, object| object.owner != run.seats[seat] && wanted.of(object).is_some());
    assert!(picture.0.keys().eq(truth.keys()), "seat {seat} has {picture:?}, not {truth:?}");
    for (id, object) in &truth {
        for member in wanted.of(object).unwrap() {
            let (known, current) = (picture.0[id].values.get(member), object.values.get(member));
            assert_eq!(known, current, "member {member} of {id:#x} for seat {seat}");
            reached.note("a current value", current.is_some());
        }
        reached.note("a promotion", !wanted.0.contains_key(&object.class));
    }
}

/// The members that a federate subscribes to, by object class.
#[derive(Default)]
struct Wanted(BTreeMap<u32, BTreeSet<u32>>);

impl Wanted {
    fn change(&mut self, Subscription { class, members, cancel }: &Subscription) {
        if *cancel {
            self.0.remove(class);
        } else if *class != NOTE {
            let members = if members.is_empty() { model::members(*class) } else { members };
            self.0.entry(*class).or_default().extend(members);
        }
    }

    fn of(&self, object: &Object) -> Option<&BTreeSet<u32>> {
        self.0.get(&object.class).or(self.0.get(&BALL))
    }
}
