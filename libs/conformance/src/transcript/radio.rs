//! Reads reports out of radio signals.

use std::collections::BTreeMap;

use prost::Message as _;
use sandtable_fom::radio::{Joiner, LOW_LEVEL_BML};
use sandtable_fom::rpr;
use sandtable_proto::bml::{self, message::Body};

use super::Heard;
use crate::check::{Judgement, require};

pub(crate) const RADIO_PARAMETERS: [&str; 5] =
    ["UserProtocolID", "SignalData", "SignalDataLength", "HostRadioIndex", "DataRate"];

/// A whole message of Low-level BML.
pub(crate) struct Report {
    pub second: f64,
    pub audience: String,
    pub body: Body,
}

pub(crate) fn is_bml(message: &Heard) -> bool {
    let protocol = message.values.get("UserProtocolID");
    message.class == rpr::RADIO_SIGNAL
        && protocol.is_some_and(|id| *id == LOW_LEVEL_BML.to_be_bytes())
}

/// The reports that could be read, and the first fault.
pub(super) fn read<'a>(heard: impl Iterator<Item = &'a Heard>) -> (Vec<Report>, Judgement) {
    let (mut reports, mut judgement) = (Vec::new(), Ok(()));
    let mut joiners = BTreeMap::<_, Joiner>::new();
    for signal in heard.filter(|message| message.class == rpr::RADIO_SIGNAL) {
        let joiner = joiners.entry((&signal.sender, &signal.audience)).or_default();
        let read = join(joiner, signal).map(|body| {
            let (second, audience) = (signal.second, signal.audience.clone());
            reports.extend(body.map(|body| Report { second, audience, body }));
        });
        let fault = check_parameters(signal).and(read);
        judgement = judgement.and(fault.map_err(|came| format!("in {signal}, {came}")));
    }
    (reports, judgement)
}

fn join(joiner: &mut Joiner, signal: &Heard) -> Result<Option<Body>, String> {
    let data = signal.values.get("SignalData").ok_or("SignalData is missing")?;
    let Some(bytes) = joiner.push(data).map_err(|error| error.to_string())? else {
        return Ok(None);
    };
    Ok(bml::Message::decode(&bytes[..]).map_err(|error| error.to_string())?.body)
}

fn check_parameters(signal: &Heard) -> Judgement {
    let length = signal.values.get("SignalData").map_or(0, Vec::len);
    let bits = u16::try_from(length * 8).map_err(|_| format!("SignalData has {length} bytes"))?;
    let expected: [(_, &[u8]); 4] = [
        ("UserProtocolID", &LOW_LEVEL_BML.to_be_bytes()),
        ("SignalDataLength", &bits.to_be_bytes()),
        ("HostRadioIndex", &[signal.sender.as_bytes(), &[0]].concat()),
        ("DataRate", &[0; 4]),
    ];
    for (name, expected) in expected {
        let came = signal.values.get(name).ok_or_else(|| format!("{name} is missing"))?;
        require!(came == expected, "{name} is {came:02x?}, not {expected:02x?}");
    }
    Ok(())
}
