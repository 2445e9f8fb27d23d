use sandtable_broker::wire::{ALL_OBJECTS, Batcher, Header};
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{PointAchievement, PointRegistration, Subscription, Turn, Up};

use crate::{Class, LogicalTime, Member, ObjectId, Timing};

/// The audience of a message that any subscriber may get.
pub const EVERYONE: &str = "";

/// The kind, class and audience of a message.
type Subject<'a> = (Kind, u32, &'a str);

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
/// to send like with like. The broker checks them. If one breaks its rules, the federate is
/// evicted with the reason.
#[derive(Debug, Default)]
pub struct Outbox {
    federate: String,
    now: LogicalTime,
    time: LogicalTime,
    tag: Vec<u8>,
    receive_order: bool,
    next_object: u64,
    frame: Up,
    batcher: Batcher,
}

impl Outbox {
    pub(crate) fn new(federate: &str, first_object: u64) -> Self {
        Self { federate: federate.into(), next_object: first_object, ..Self::default() }
    }

    /// The time that the federate has been granted.
    pub fn now(&self) -> LogicalTime {
        self.now
    }

    /// The time that messages are stamped with. Each step begins with the earliest allowed, which is
    /// as a rule the granted time plus the lookahead.
    pub fn time(&self) -> LogicalTime {
        self.time
    }

    /// Stamps the rest of this step's messages with another time.
    pub fn set_time(&mut self, time: LogicalTime) {
        self.time = time;
    }

    /// Gives the rest of this step's messages a tag, which receivers get as it is.
    pub fn set_tag(&mut self, tag: &[u8]) {
        tag.clone_into(&mut self.tag);
    }

    /// Has the rest of this step's messages delivered as they come, or again by their timestamps. Those
    /// of a federate that does not regulate are always in receive order.
    pub fn set_receive_order(&mut self, receive_order: bool) {
        self.receive_order = receive_order;
    }

    /// Changes the federate's part in time management, or its lookahead, from the end of this step.
    /// A shorter lookahead never lets it send earlier than the longer one already promised.
    pub fn set_timing(&mut self, timing: Timing) {
        self.frame.timing = Some(timing.0);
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
        self.frame.subscribe.push(Subscription { class: class.handle, members, cancel: false });
    }

    /// Ends a subscription. Objects that go out of view come as removals.
    pub fn unsubscribe(&mut self, class: &Class) {
        self.frame.subscribe.push(Subscription {
            class: class.handle,
            members: Vec::new(),
            cancel: true,
        });
    }

    /// Makes an object, with a name that no other has. The empty name has one made up. Only federates
    /// that hold `audience` see it.
    pub fn register(&mut self, class: &Class, name: &str, audience: &str) -> Object {
        let id = self.next_object;
        self.next_object += 1;
        let made_up = name.is_empty().then(|| format!("{}#{}", self.federate, id as u32));
        let name = made_up.as_deref().unwrap_or(name);
        self.add((Kind::Register, class.handle, audience), Some(id), Some(name), &[]);
        Object { id: ObjectId(id), class: class.handle, audience: audience.into() }
    }

    /// Gives some of an object's attributes new values.
    pub fn update(&mut self, object: &Object, values: &[(Member, &[u8])]) {
        self.add((Kind::Update, object.class, &object.audience), Some(object.id.0), None, values);
    }

    /// Removes an object.
    pub fn delete(&mut self, object: Object) {
        self.add((Kind::Delete, object.class, &object.audience), Some(object.id.0), None, &[]);
    }

    /// Sends an interaction. Only federates that hold `audience` get it.
    pub fn send(&mut self, class: &Class, audience: &str, values: &[(Member, &[u8])]) {
        self.add((Kind::Interaction, class.handle, audience), None, None, values);
    }

    /// Asks the owner of an object of a class, or with `None` the owners of all, to send attributes
    /// again. An empty list means all that the class has.
    pub fn request_update(&mut self, class: &Class, object: Option<ObjectId>, members: &[Member]) {
        let object = object.map_or(ALL_OBJECTS, |object| object.0);
        let members: Vec<_> = members.iter().map(|&member| (member, &[][..])).collect();
        self.add((Kind::RequestUpdate, class.handle, EVERYONE), Some(object), None, &members);
    }

    /// Opens a synchronisation point for some federates or, if the list is empty, for all but the
    /// watchers. If a point with that label is open already, nothing happens.
    pub fn register_point(&mut self, label: &str, federates: &[&str]) {
        let federates = federates.iter().map(|&name| name.into()).collect();
        let (label, tag) = (label.into(), self.tag.clone().into());
        self.frame.register_points.push(PointRegistration { label, tag, federates });
    }

    /// Says that this federate has reached an open point, and whether all went well. To wait for the
    /// others, ask for [`Next::Receive`](crate::Next::Receive) until the point is synchronised.
    pub fn achieve_point(&mut self, label: &str, succeeded: bool) {
        self.frame
            .achieve_points
            .push(PointAchievement { label: label.into(), failed: !succeeded });
    }

    /// Ends the federation at [`Outbox::time`], or at once in receive order. Every federate gets a
    /// last step.
    pub fn stop(&mut self, reason: &str) {
        self.add((Kind::Stop, 0, EVERYONE), None, Some(reason), &[]);
    }

    fn add(
        &mut self,
        subject: Subject<'_>,
        object: Option<u64>,
        name: Option<&str>,
        values: &[(Member, &[u8])],
    ) {
        let (kind, class, audience) = subject;
        let (tag, receive_order) = (&self.tag[..], self.receive_order);
        let header = Header { audience, tag, receive_order, ..Header::new(kind, self.time, class) };
        self.batcher.add(
            &header,
            object,
            name,
            values.iter().map(|&(member, value)| (member.0, value)),
        );
    }

    pub(crate) fn begin(&mut self, turn: &Turn) {
        self.now = LogicalTime::from_micros(turn.time_us);
        let earliest = turn.earliest_us.filter(|_| !turn.interim);
        self.time = earliest.map_or(self.now, LogicalTime::from_micros);
        self.receive_order = turn.interim;
        self.tag.clear();
    }

    /// Empties the outbox into one frame, which may be too large to send as it is.
    pub(crate) fn take(&mut self) -> Up {
        Up { batches: self.batcher.take(), ..std::mem::take(&mut self.frame) }
    }
}
