use prost::Message as _;
use sandtable_fom::radio::{self, Joiner};
use sandtable_fom::rpr::{self, ObjectId, Value};
use sandtable_proto::{bml, c2};
use sandtable_sdk::{Briefing, Class, Error, Failure, Injection, Member, Message, Outbox};

use crate::audience;

/// Sends and receives protobuf messages in `ApplicationSpecificRadioSignal`s.
pub struct Radio {
    class: Class,
    /// Station, data rate, length, data and protocol.
    members: [Member; 5],
    station: Vec<u8>,
    receiver: Receiver,
}

/// Puts messages together from their signals.
#[derive(Default)]
pub struct Receiver {
    /// Those with a message under way, each with its sender and audience.
    joiners: Vec<([String; 2], Joiner)>,
    /// Low-level BML that begins with this protobuf tag is passed over.
    unwanted_tag: Option<Vec<u8>>,
}

/// A whole message.
#[derive(Debug)]
pub enum Signal {
    /// Between a MAS and the CGF.
    Bml(bml::message::Body),
    /// Between a MAS and the gateway.
    C2(c2::message::Body),
}

impl Signal {
    /// Its `UserProtocolID`, and its bytes.
    fn encode(self) -> (u32, Vec<u8>) {
        match self {
            Self::Bml(body) => {
                (radio::LOW_LEVEL_BML, bml::Message { body: Some(body) }.encode_to_vec())
            }
            Self::C2(body) => (radio::C2, c2::Message { body: Some(body) }.encode_to_vec()),
        }
    }

    fn decode(protocol: u32, bytes: &[u8]) -> Result<Option<Self>, Failure> {
        Ok(match protocol {
            radio::C2 => c2::Message::decode(bytes)?.body.map(Self::C2),
            _ => bml::Message::decode(bytes)?.body.map(Self::Bml),
        })
    }
}

impl Radio {
    /// A radio whose station has the federate's name.
    pub fn new(briefing: &Briefing) -> Result<Self, Error> {
        let class = briefing.interaction_class(rpr::RADIO_SIGNAL)?;
        let members =
            ["HostRadioIndex", "DataRate", "SignalDataLength", "SignalData", "UserProtocolID"];
        let station = ObjectId(briefing.name().into()).encode();
        Ok(Self { members: class.members(members)?, class, station, receiver: Receiver::default() })
    }

    /// Has it pass over `ForceAssessment`s, which are much of what is said. One that takes several signals still comes.
    pub fn without_assessments(mut self) -> Self {
        self.receiver = Receiver::without_assessments();
        self
    }

    /// Publishes and subscribes.
    pub fn switch_on(&self, outbox: &mut Outbox) {
        outbox.publish(&self.class);
        outbox.subscribe(&self.class);
    }

    /// Sends on one of a force's nets, whichever the message belongs on.
    pub fn send(&self, outbox: &mut Outbox, force: u32, signal: Signal) -> Result<(), Failure> {
        let audience = match signal {
            Signal::Bml(bml::message::Body::ForceAssessment(_)) => audience::units(force),
            Signal::Bml(_) => audience::bml(force),
            Signal::C2(c2::message::Body::Decisions(_)) => audience::decisions(force),
            Signal::C2(_) => audience::c2(force),
        };
        let (protocol, bytes) = signal.encode();
        let [station, rate, length, data, protocol_id] = self.members;
        for part in radio::split(&bytes).ok_or("a message is too long for the radio")? {
            let values: [(Member, &[u8]); 5] = [
                (station, &self.station),
                (rate, &0_u32.to_be_bytes()),
                (length, &u16::try_from(part.len() * 8)?.to_be_bytes()),
                (data, &part),
                (protocol_id, &protocol.to_be_bytes()),
            ];
            outbox.send(&self.class, &audience, &values);
        }
        Ok(())
    }

    /// A message from outside. It is one signal however long it is, so that it is in the
    /// journal whole or not at all. It therefore has no `SignalDataLength`, which could not count it.
    pub fn injection(audience: &str, signal: Signal) -> Injection {
        let (protocol, bytes) = signal.encode();
        let data = radio::whole(&bytes);
        let parameters = [("SignalData", data), ("UserProtocolID", protocol.to_be_bytes().into())];
        Injection {
            class: rpr::RADIO_SIGNAL.into(),
            audience: audience.into(),
            parameters: parameters.map(|(name, value)| (name.into(), value.into())).into(),
            ..Injection::default()
        }
    }

    /// The message that this one completes, if it is the last signal of one. Other protocols, and
    /// messages of a later release, are passed over.
    pub fn receive(&mut self, message: &Message) -> Result<Option<Signal>, Failure> {
        let [.., data, protocol] = self.members;
        if !message.is(&self.class) {
            return Ok(None);
        }
        let (Some(data), Some(protocol)) = (message.value(data), message.value(protocol)) else {
            return Ok(None);
        };
        self.receiver.take(
            [message.sender().unwrap_or_default(), message.audience()],
            protocol,
            data,
        )
    }
}

impl Receiver {
    fn without_assessments() -> Self {
        let empty = bml::message::Body::ForceAssessment(Default::default());
        // That is its tag, and a length of zero.
        let (_, mut tag) = Signal::Bml(empty).encode();
        tag.pop();
        Self { unwanted_tag: Some(tag), ..Self::default() }
    }

    /// As [`Radio::receive`], given a signal's sender and audience, `UserProtocolID` and `SignalData`.
    pub fn take(
        &mut self,
        net: [&str; 2],
        protocol: &[u8],
        data: &[u8],
    ) -> Result<Option<Signal>, Failure> {
        let protocol = <u32 as Value>::decode(protocol)?;
        if ![radio::LOW_LEVEL_BML, radio::C2].contains(&protocol) {
            return Ok(None);
        }
        let begun = self.joiners.iter().position(|(its, _)| *its == net);
        if let (None, Some(bytes)) = (begun, radio::if_whole(data)) {
            let is_unwanted = protocol == radio::LOW_LEVEL_BML
                && self.unwanted_tag.as_ref().is_some_and(|tag| bytes.starts_with(tag));
            return if is_unwanted { Ok(None) } else { Signal::decode(protocol, bytes) };
        }
        let mut joiner = begun.map(|index| self.joiners.swap_remove(index).1).unwrap_or_default();
        let Some(bytes) = joiner.push(data)? else {
            self.joiners.push((net.map(String::from), joiner));
            return Ok(None);
        };
        Signal::decode(protocol, &bytes)
    }
}

#[cfg(test)]
mod tests {
    use sandtable_proto::bml::message::Body;

    use super::*;

    #[test]
    fn a_receiver_without_assessments_passes_over_those_alone() {
        let is_read = |mut receiver: Receiver, signal: Signal| {
            let (protocol, bytes) = signal.encode();
            receiver
                .take(["cgf", "units/1"], &protocol.to_be_bytes(), &radio::whole(&bytes))
                .unwrap()
                .is_some()
        };
        let assessment = || {
            let aggregate = "A".repeat(200);
            Signal::Bml(Body::ForceAssessment(bml::ForceAssessment {
                aggregate,
                ..Default::default()
            }))
        };
        assert!(is_read(Receiver::default(), assessment()));
        assert!(!is_read(Receiver::without_assessments(), assessment()));
        for other in [
            Signal::Bml(Body::FiredUpon(Default::default())),
            Signal::Bml(Body::SpotReport(Default::default())),
            Signal::C2(c2::message::Body::Decisions(Default::default())),
        ] {
            assert!(is_read(Receiver::without_assessments(), other));
        }
    }
}
