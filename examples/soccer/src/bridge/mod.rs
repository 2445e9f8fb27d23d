//! The federate for outside players and viewers: by UDP, and on the page.

mod page;
mod protocol;

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};

use sandtable_sdk::{Briefing, Failure, Federate, Inbox, Next, Outbox, Timing};

use self::page::Page;
use self::protocol::Packet;
use crate::game::{STEPS_A_SECOND, Scene, Shirt, Side};
use crate::wire::{self, Action, Wire};

/// In steps: between one player's messages, and until a silent one is taken off.
const TALK_PERIOD: i32 = 30 * STEPS_A_SECOND;
const SILENCE: i32 = 300 * STEPS_A_SECOND;
/// The oldest gives way to a new one.
const MAX_VIEWERS: usize = 32;
/// No more are read in a step, so that a flood cannot stop the match.
const MAX_PACKETS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Address {
    Udp(SocketAddr),
    /// With the number that the page has made up.
    Visitor(u32),
}

struct Client {
    /// A viewer has none.
    shirt: Option<Shirt>,
    last_packet: i32,
    next_talk: i32,
}

pub struct Bridge {
    wire: Wire,
    scene: Scene,
    socket: UdpSocket,
    page: Page,
    /// How many players each team has built in.
    built_in: [u8; 2],
    clients: BTreeMap<Address, Client>,
    dropped: u64,
}

impl Bridge {
    pub fn open(
        briefing: &Briefing,
        http: SocketAddr,
        udp: SocketAddr,
        built_in: [u8; 2],
    ) -> Result<Self, Failure> {
        let socket = UdpSocket::bind(udp)
            .map_err(|error| format!("cannot listen on {udp}: {error}; give another --udp"))?;
        socket.set_nonblocking(true)?;
        let (wire, page, (scene, clients, dropped)) =
            (Wire::new(briefing)?, Page::serve(http)?, Default::default());
        Ok(Self { wire, scene, socket, page, built_in, clients, dropped })
    }

    pub fn addresses(&self) -> String {
        let udp = self.socket.local_addr().map(|it| it.to_string()).unwrap_or_default();
        format!("Page  http://{}/\nUDP   {udp}", self.page.address)
    }

    /// A packet may be lost, and so a failure is no error.
    fn send(&self, address: Address, text: &str) {
        if let Address::Udp(address) = address {
            let _ = self.socket.send_to(text.as_bytes(), address);
        }
    }

    /// Returns whether the packet was in order.
    fn take(&mut self, address: Address, bytes: &[u8], outbox: &mut Outbox) -> bool {
        let step = self.scene.step;
        match (protocol::parse(bytes), self.clients.get_mut(&address)) {
            (Some(Packet::Connect(side)), _) => self.connect(address, side, outbox),
            (Some(Packet::Bye), Some(_)) => self.drop_client(address, outbox),
            (Some(Packet::Act(Action::Talk(_))), Some(client)) if step < client.next_talk => {
                return false;
            }
            (
                Some(Packet::Act(action)),
                Some(&mut Client { shirt: Some(shirt), ref mut last_packet, ref mut next_talk }),
            ) => {
                *last_packet = step;
                self.wire.act(outbox, shirt, &action);
                if let Action::Talk(message) = action {
                    *next_talk = step + TALK_PERIOD;
                    self.clients
                        .keys()
                        .for_each(|&to| self.send(to, &protocol::hear(step, shirt, &message)));
                    self.page.note(step, format!("{shirt} says: {message}"));
                }
            }
            _ => return false,
        }
        true
    }

    /// A client that has not had its answer asks again, and gets the same.
    fn connect(&mut self, address: Address, side: Option<Side>, outbox: &mut Outbox) {
        if self.clients.get(&address).is_none_or(|client| client.shirt.map(|it| it.side) != side) {
            let shirt = side.and_then(|side| self.free_shirt(side, address));
            if side.is_some() && shirt.is_none() {
                return self.send(address, protocol::FULL);
            }
            self.drop_client(address, outbox);
            let viewers = || self.clients.iter().filter(|it| it.1.shirt.is_none());
            let oldest = viewers()
                .min_by_key(|it| it.1.last_packet)
                .filter(|_| side.is_none() && viewers().count() >= MAX_VIEWERS);
            oldest.map(|it| *it.0).into_iter().for_each(|old| self.drop_client(old, outbox));
            shirt
                .into_iter()
                .for_each(|shirt| self.wire.act(outbox, shirt, &Action::Presence(true)));
            self.clients
                .insert(address, Client { shirt, last_packet: self.scene.step, next_talk: 0 });
        }
        self.clients.entry(address).and_modify(|client| client.last_packet = self.scene.step);
        self.send(address, &protocol::init(self.clients[&address].shirt));
        self.send(address, &protocol::referee(&self.scene));
    }

    /// A person on the page takes over a built-in player, if there is no other.
    fn free_shirt(&self, side: Side, address: Address) -> Option<Shirt> {
        let built_in = self.built_in[side as usize];
        let borrowed = (1..=built_in).rev().filter(|_| matches!(address, Address::Visitor(_)));
        let mut shirts = (built_in + 1..=11).chain(borrowed).map(|number| Shirt { side, number });
        shirts.find(|&shirt| self.clients.values().all(|client| client.shirt != Some(shirt)))
    }

    fn drop_client(&mut self, address: Address, outbox: &mut Outbox) {
        if let Some(shirt) = self.clients.remove(&address).and_then(|client| client.shirt) {
            self.wire.act(outbox, shirt, &Action::Presence(false));
        }
    }

    fn receive_packets(&mut self, outbox: &mut Outbox) {
        let (mut packets, mut buffer) = (self.page.take_packets(), [0; u16::MAX as usize]);
        let arrivals = std::iter::from_fn(|| {
            self.socket
                .recv_from(&mut buffer)
                .ok()
                .map(|(length, from)| (Address::Udp(from), buffer[..length].to_vec()))
        });
        packets.extend(arrivals.take(MAX_PACKETS));
        for (address, bytes) in packets {
            self.dropped += u64::from(!self.take(address, &bytes, outbox));
        }
        let silent = self
            .clients
            .iter()
            .filter(|(_, it)| it.shirt.is_some() && self.scene.step > it.last_packet + SILENCE);
        Vec::from_iter(silent.map(|it| *it.0))
            .into_iter()
            .for_each(|address| self.drop_client(address, outbox));
    }
}

impl Federate for Bridge {
    fn timing(&self) -> Timing {
        wire::timing()
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.wire.take_part(outbox);
        outbox.subscribe(&self.wire.finding.0);
        Ok(wire::next_scene(outbox.now()))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let ruling = |scene: &Scene| (scene.period, scene.mode, scene.goals);
        let before = ruling(&self.scene);
        for message in inbox.messages() {
            self.wire.reflect(&message, &mut self.scene)?;
            let finding = self.wire.finding_in(&message)?;
            finding.into_iter().for_each(|[_, text]| self.page.note(self.scene.step, text));
        }
        for (&address, client) in &self.clients {
            let news = (ruling(&self.scene) != before).then(|| protocol::referee(&self.scene));
            news.iter()
                .chain(&protocol::sight(&self.scene, client.shirt))
                .for_each(|text| self.send(address, text));
        }
        self.receive_packets(outbox);
        let seats =
            self.clients.iter().filter_map(|(&address, client)| Some((address, client.shirt?)));
        self.page.show(&self.scene, seats.collect(), self.dropped);
        Ok(wire::next_scene(inbox.time()))
    }
}
