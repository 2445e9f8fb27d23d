//! Puts into words who waits for whom.

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::federate_status::{State, Wait};
use sandtable_proto::rti::{FederateStatus, FederationStatus};

/// Who must come or catch up before time can move, if that is what holds the federation.
pub fn absence(status: &FederationStatus) -> Option<String> {
    let named = |test: &dyn Fn(&FederateStatus) -> bool| {
        let names =
            Vec::from_iter(status.federates.iter().filter(|it| test(it)).map(|it| &*it.name));
        (!names.is_empty()).then(|| names.join(", "))
    };
    let is_awaited = |federate: &FederateStatus| {
        let is_named = |other: &FederateStatus| other.waits_for.contains(&federate.name);
        let nobody_waits = status.federates.iter().all(|other| other.waits_for.is_empty());
        federate.state() == State::Absent
            && !status.started
            && (nobody_waits || status.federates.iter().any(is_named))
    };
    let time = LogicalTime::from_micros(status.clock.unwrap_or_default().time_us);
    match (named(&|it| it.state() == State::Lost), named(&is_awaited), status.catching_up) {
        _ if status.result.is_some() => None,
        (Some(lost), ..) => Some(format!("waiting for {lost} to come back")),
        (None, Some(absent), true) => Some(format!("waiting for {absent} to come back")),
        (None, Some(absent), false) => Some(format!("waiting for {absent} to join")),
        (None, None, true) => Some(format!("catching up with {time} from the journal")),
        (None, None, false) => named(&|it| status.stalled.contains(&it.name))
            .map(|slow| format!("waiting for {slow} to finish a step")),
    }
}

/// A sentence for each group of federates that wait for the same thing.
pub fn explain(status: &FederationStatus) -> Vec<String> {
    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for federate in &status.federates {
        let Some(cause) = cause(status, federate) else { continue };
        match groups.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, names)) => names.push(&federate.name),
            None => groups.push((cause, vec![&federate.name])),
        }
    }
    let sentence = |(cause, names): (String, Vec<&str>)| {
        let verb = if names.len() == 1 { "waits" } else { "wait" };
        format!("{} {verb} for {cause}", names.join(", "))
    };
    let last = status.federates.iter().filter(|federate| delays_end(status, federate));
    let last =
        Some(last.map(situation).collect::<Vec<_>>().join(", ")).filter(|last| !last.is_empty());
    groups
        .into_iter()
        .map(sentence)
        .chain(last.map(|last| format!("the end waits for {last}")))
        .collect()
}

/// Whether the federation has stopped, and the federate has yet to finish its last step.
pub(crate) fn delays_end(status: &FederationStatus, federate: &FederateStatus) -> bool {
    status.stop.is_some()
        && matches!(federate.state(), State::Working | State::Joining | State::Lost)
}

fn cause(status: &FederationStatus, federate: &FederateStatus) -> Option<String> {
    let awaited = status.federates.iter().filter(|other| federate.waits_for.contains(&other.name));
    let awaited = awaited.map(situation).collect::<Vec<_>>().join(", ");
    Some(match federate.wait() {
        Wait::Unspecified => return None,
        Wait::Start => format!("{awaited} to start"),
        Wait::Time => format!("{awaited} to move on"),
        Wait::Queue => format!("{awaited} to work off a full queue"),
        Wait::Point => format!("{awaited} to achieve {:?}", federate.point),
        Wait::Clock if status.clock.is_some_and(|clock| clock.paused) => "the paused clock".into(),
        Wait::Clock => "the clock".into(),
        Wait::Message => "a message".into(),
    })
}

fn situation(federate: &FederateStatus) -> String {
    let (name, time) = (&federate.name, LogicalTime::from_micros(federate.time_us));
    match federate.state() {
        State::Working => format!("{name} (working at {time})"),
        State::Waiting => format!("{name} (waiting at {time})"),
        State::Joining => format!("{name} (joining)"),
        State::Lost => format!("{name} (lost at {time})"),
        _ => format!("{name} (not joined)"),
    }
}
