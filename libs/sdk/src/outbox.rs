use sandtable_broker::wire::FRAME_BYTES;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Subscription, Up};

use crate::{Class, LogicalTime, Member, ObjectId};

/// The audience of a message that any subscriber may get.
pub const EVERYONE: &str = "";

/// About what a row takes on the wire besides its values and its name.
const ROW_BYTES: usize = 16;

/// An object that this federate has registered.
#[derive(Debug)]
pub struct Object {
    id: ObjectId,
    class: u32,
    audience: String,
}

impl Object {
    /// The id that subscribers know it by.
    pub fn id(&self) -> ObjectId {
        self.id
    }
}

/// What a federate sends in one step.
///
/// Messages in a row that share their class, audience and members travel as one batch, so it pays
/// to send like with like. The broker checks them, and a message that breaks its rules fails the
/// federation with the reason.
#[derive(Debug, Default)]
pub struct Outbox {
    time: LogicalTime,
    next_object: u64,
    frame: Up,
    /// The values of the last batch, which can still grow.
    values: Vec<u8>,
    /// About what the last batch takes on the wire.
    batch_bytes: usize,
}

impl Outbox {
    pub(crate) fn new(handle: u32) -> Self {
        Self { next_object: u64::from(handle) << 32, ..Self::default() }
    }

    /// The time that messages are stamped with. Each step begins with the earliest allowed: the
    /// granted time plus the lookahead.
    pub fn time(&self) -> LogicalTime {
        self.time
    }

    /// Stamps the rest of this step's messages with another time.
    pub fn set_time(&mut self, time: LogicalTime) {
        self.time = time;
    }

    /// Declares that this federate sends objects or interactions of a class.
    pub fn publish(&mut self, class: &Class) {
        self.frame.publish.push(class.handle);
    }

    /// Asks for the objects or interactions of a class and its subclasses, with all its members.
    /// After the first step it takes effect one lookahead from now, and objects that exist by then
    /// are discovered with their current values.
    pub fn subscribe(&mut self, class: &Class) {
        self.subscribe_to_members(class, &[]);
    }

    /// Like [`Outbox::subscribe`], for some members only. An empty list means all.
    pub fn subscribe_to_members(&mut self, class: &Class, members: &[Member]) {
        let members = members.iter().map(|member| member.0).collect();
        self.frame.subscribe.push(Subscription { class: class.handle, members });
    }

    /// Makes an object, with a name that no other has. Only federates that hold `audience` see it.
    pub fn register(&mut self, class: &Class, name: &str, audience: &str) -> Object {
        let id = self.next_object;
        self.next_object += 1;
        let batch = self.add_row(Kind::Register, class.handle, audience, &[]);
        batch.objects.push(id);
        batch.names.push(name.into());
        self.batch_bytes += name.len();
        Object { id: ObjectId(id), class: class.handle, audience: audience.into() }
    }

    /// Gives some of an object's attributes new values.
    pub fn update(&mut self, object: &Object, values: &[(Member, &[u8])]) {
        self.add_row(Kind::Update, object.class, &object.audience, values)
            .objects
            .push(object.id.0);
    }

    /// Removes an object.
    pub fn delete(&mut self, object: Object) {
        self.add_row(Kind::Delete, object.class, &object.audience, &[]).objects.push(object.id.0);
    }

    /// Sends an interaction. Only federates that hold `audience` get it.
    pub fn send(&mut self, class: &Class, audience: &str, values: &[(Member, &[u8])]) {
        self.add_row(Kind::Interaction, class.handle, audience, values);
    }

    /// Ends the federation at [`Outbox::time`]. Every federate gets a last step at that time.
    pub fn stop(&mut self, reason: &str) {
        self.add_row(Kind::Stop, 0, EVERYONE, &[]).names.push(reason.into());
    }

    fn add_row(
        &mut self,
        kind: Kind,
        class: u32,
        audience: &str,
        values: &[(Member, &[u8])],
    ) -> &mut Batch {
        let (kind, time_us) = (i32::from(kind), self.time.as_micros());
        let members = values.iter().map(|(member, _)| member.0);
        let fits = self.frame.batches.last().is_some_and(|last| {
            (last.kind, last.time_us, last.class) == (kind, time_us, class)
                && last.audience == audience
                && last.members.iter().copied().eq(members.clone())
        });
        if !fits || self.batch_bytes >= FRAME_BYTES {
            self.seal();
            let (audience, members) = (audience.into(), members.collect());
            self.frame.batches.push(Batch {
                kind,
                time_us,
                class,
                audience,
                members,
                ..Batch::default()
            });
        }
        let last = self.frame.batches.len() - 1;
        let batch = &mut self.frame.batches[last];
        batch.rows += 1;
        self.batch_bytes += ROW_BYTES;
        for (_, value) in values {
            batch.lengths.push(value.len() as u32);
            self.values.extend_from_slice(value);
            self.batch_bytes += value.len();
        }
        batch
    }

    fn seal(&mut self) {
        if let Some(last) = self.frame.batches.last_mut() {
            last.values = std::mem::take(&mut self.values).into();
        }
        self.batch_bytes = 0;
    }

    /// Empties the outbox into one frame, which may be too large to send as it is.
    pub(crate) fn take(&mut self) -> Up {
        self.seal();
        std::mem::take(&mut self.frame)
    }
}
