//! Checks on what a federate sends, so that the rest of the core can index without fear.
//!
//! Each error completes the sentence "federate X failed: ...".

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Batch, Catalogue, Class, Timing, Up};

use super::federate::{Federate, State};

/// A row can be empty on the wire, so the size of a frame alone does not bound the work.
const MAX_ROWS: u32 = 1 << 24;

pub(super) fn turn(catalogue: &Catalogue, sender: &Federate, turn: &Up) -> Result<(), String> {
    request(sender, turn)?;
    for &handle in &turn.publish {
        class(catalogue, handle)?;
    }
    for subscription in &turn.subscribe {
        members(class(catalogue, subscription.class)?, &subscription.members)?;
    }
    let mut objects_made = sender.objects_made;
    for batch in &turn.batches {
        columns(batch)?;
        timestamp(sender, batch)?;
        let is_published =
            |class| sender.stay.published.contains(class) || turn.publish.contains(class);
        subject(catalogue, batch, is_published(&batch.class))?;
        for &id in batch.objects.iter().filter(|_| batch.kind() == Kind::Register) {
            if id as u32 <= objects_made {
                return Err(format!("it registered the id {id:#x}, which does not count upwards"));
            }
            objects_made = id as u32;
        }
    }
    Ok(())
}

fn request(sender: &Federate, turn: &Up) -> Result<(), String> {
    if turn.join.is_some() {
        return Err("it asked to join a second time".into());
    }
    if let Some(changed) = turn.timing {
        timing(changed)?;
        if changed.watcher != sender.stay.watcher {
            return Err("it became or ceased to be a watcher after entering".into());
        }
    }
    match (sender.stay.state, &turn.request) {
        (State::Welcomed, Some(Request::Enter(entered))) => {
            let bare = Up { number: turn.number, request: turn.request.clone(), ..Up::default() };
            if *turn == bare { timing(*entered) } else { Err("it acted before entering".into()) }
        }
        (State::Welcomed, _) => Err("it did not answer its welcome with `enter`".into()),
        (State::Interim(_), _) if turn.timing.is_some() => {
            Err("it changed its timing while waiting for a grant".into())
        }
        (_, Some(Request::Resign(_))) | (State::Interim(_), Some(Request::Resume(_))) => Ok(()),
        (State::Interim(_), _) => Err("it made a request while its last one still stands".into()),
        (_, Some(Request::Advance(advance))) => {
            let (time, granted) =
                (LogicalTime::from_micros(advance.time_us), sender.stay.granted.time);
            match time < granted {
                true => Err(format!("it asked for {time}, but has been granted {granted}")),
                false => Ok(()),
            }
        }
        (_, Some(Request::Receive(_))) => Ok(()),
        _ => Err("it did not answer its grant with `advance`, `receive` or `resign`".into()),
    }
}

fn timing(timing: Timing) -> Result<(), String> {
    match timing.lookahead_us {
        Some(micros @ ..0) => Err(format!("its lookahead of {micros} µs is negative")),
        Some(i64::MAX) => Err("its lookahead is endless; it need not regulate".into()),
        lookahead if timing.watcher && (timing.constrained || lookahead.is_some()) => {
            Err("as a watcher it can neither regulate nor be constrained".into())
        }
        _ => Ok(()),
    }
}

fn class(catalogue: &Catalogue, handle: u32) -> Result<&Class, String> {
    let class = catalogue.classes.get(handle as usize);
    class.ok_or_else(|| format!("no class has the handle {handle}"))
}

fn members(class: &Class, members: &[u32]) -> Result<(), String> {
    match members.iter().find(|&&member| member as usize >= class.members.len()) {
        Some(member) => Err(format!("{} has no member with the handle {member}", class.name)),
        None => Ok(()),
    }
}

fn timestamp(sender: &Federate, batch: &Batch) -> Result<(), String> {
    let time = LogicalTime::from_micros(batch.time_us);
    match sender.earliest_in_turn().filter(|_| !batch.receive_order).map(|stamp| stamp.time) {
        Some(LogicalTime::NEVER) => {
            Err("it sent a timestamped message after asking for the end of time".into())
        }
        Some(earliest) if time < earliest || time == LogicalTime::NEVER => {
            Err(format!("it sent a message for {time}, but may send from {earliest} on"))
        }
        _ => Ok(()),
    }
}

fn subject(catalogue: &Catalogue, batch: &Batch, is_published: bool) -> Result<(), String> {
    if batch.kind() == Kind::Stop {
        return Ok(());
    }
    let class = class(catalogue, batch.class)?;
    if class.interaction != (batch.kind() == Kind::Interaction) {
        return Err(format!("it mixed up objects and interactions in class {}", class.name));
    }
    if !is_published && batch.kind() != Kind::RequestUpdate {
        return Err(format!("it sent {} without publishing that class", class.name));
    }
    members(class, &batch.members)?;
    let mut seen = batch.members.iter().enumerate();
    match seen.find(|(index, member)| batch.members[..*index].contains(member)) {
        Some((_, &member)) => Err(format!("it gave {} twice", class.members[member as usize])),
        None => Ok(()),
    }
}

fn columns(batch: &Batch) -> Result<(), String> {
    let rows = batch.rows as usize;
    let (objects, names, members) = match batch.kind() {
        Kind::Register => (rows, rows, 0),
        Kind::Update | Kind::RequestUpdate => (rows, 0, batch.members.len()),
        Kind::Delete => (rows, 0, 0),
        Kind::Interaction => (0, 0, batch.members.len()),
        Kind::Stop => (0, rows, 0),
        Kind::Unspecified => return Err(format!("it sent a batch of unknown kind {}", batch.kind)),
    };
    let bytes: usize = batch.lengths.iter().map(|&length| length as usize).sum();
    let found = [batch.objects.len(), batch.names.len(), batch.members.len(), batch.lengths.len()];
    if !(1..=MAX_ROWS).contains(&batch.rows)
        || found != [objects, names, members, rows * members]
        || bytes != batch.values.len()
    {
        return Err(format!("it sent a batch whose columns do not make {rows} rows"));
    }
    Ok(())
}
