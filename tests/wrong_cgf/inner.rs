//! The real CGF on a thread and a broker of its own, played one second at a time.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use sandtable_battlespace::{FRAME, Radio, Signal, audience};
use sandtable_cgf::Cgf;
use sandtable_fom::{SANDTABLE_MODULE, rpr};
use sandtable_proto::bml::message::Body;
use sandtable_sdk::*;

pub const ATTRIBUTES: [&str; 2] = ["Spatial", "EntityIdentifiers"];

/// Each with its force.
type Orders = Vec<(u32, Body)>;

pub enum Output {
    Report(u32, Body),
    Registration { id: ObjectId, name: String, audience: String },
    Update { id: ObjectId, attribute: usize, value: Vec<u8> },
}

pub struct Inner {
    orders: Sender<Orders>,
    outputs: Receiver<Vec<Output>>,
}

impl Inner {
    pub fn start(briefing: &Briefing) -> Result<Self, Failure> {
        let federation = federation(briefing)?;
        let ((orders, to_relay), (from_relay, outputs)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            let mut broker = LocalBroker::new(federation)?;
            broker.join("cgf", Cgf::new)?;
            broker.join("relay", |briefing| {
                let class = briefing.object_class(rpr::AGGREGATE_ENTITY)?;
                let radio = Radio::new(briefing)?;
                Ok(Relay { radio, class, orders: to_relay, outputs: from_relay })
            })?;
            broker.run()
        });
        Ok(Self { orders, outputs })
    }

    pub fn play_second(&self, orders: Orders) -> Result<Vec<Output>, Failure> {
        self.orders.send(orders)?;
        Ok(self.outputs.recv()?)
    }
}

fn federation(briefing: &Briefing) -> Result<Federation, Failure> {
    let mut federation = Federation::new().seed(briefing.seed()).module("fom", SANDTABLE_MODULE);
    let (mut cgf, mut relay) = (RosterEntry::new("cgf"), RosterEntry::new("relay"));
    for (name, contents) in briefing.files() {
        (federation, cgf) = (federation.file(name, contents.to_vec()), cgf.file(name));
    }
    for key in ["centre", "visibility_m"] {
        cgf = cgf.setting(key, briefing.setting(key)?);
    }
    for force in 1..=3 {
        cgf = cgf.audience(audience::bml(force));
        relay = relay.audience(audience::bml(force)).audience(audience::units(force));
    }
    Ok(federation.federate(cgf).federate(relay))
}

/// With zero lookahead it takes the CGF's output for a time, and still sends orders for that time.
struct Relay {
    radio: Radio,
    class: Class,
    orders: Receiver<Orders>,
    outputs: Sender<Vec<Output>>,
}

impl Relay {
    fn send_orders(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        for (force, order) in self.orders.recv()? {
            self.radio.send(outbox, force, Signal::Bml(order))?;
        }
        Ok(Next::AdvanceToAvailable(outbox.now() + FRAME))
    }

    fn read(&mut self, message: &Message, outputs: &mut Vec<Output>) -> Result<(), Failure> {
        let audience = message.audience().to_owned();
        if let Some(Signal::Bml(report)) = self.radio.receive(message)? {
            let (_, force) = audience.split_once('/').ok_or("a report is for no force")?;
            outputs.push(Output::Report(force.parse()?, report));
        } else if let Kind::Discovery(id, name) = message.kind() {
            outputs.push(Output::Registration { id, name: name.into(), audience });
        } else if let Kind::Update(id) = message.kind() {
            for (attribute, member) in self.class.members(ATTRIBUTES)?.into_iter().enumerate() {
                let value = message.value(member).map(Vec::from);
                outputs.extend(value.map(|value| Output::Update { id, attribute, value }));
            }
        }
        Ok(())
    }
}

impl Federate for Relay {
    fn timing(&self) -> Timing {
        Timing::managed(Duration::ZERO)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.radio.switch_on(outbox);
        outbox.subscribe(&self.class);
        self.send_orders(outbox)
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let mut outputs = Vec::new();
        inbox.messages().try_for_each(|message| self.read(&message, &mut outputs))?;
        self.outputs.send(outputs)?;
        self.send_orders(outbox)
    }
}
