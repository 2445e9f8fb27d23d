//! Checks on what a federate sends, so that the rest of the core can index without fear.

use sandtable_proto::LogicalTime;
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::{Batch, Catalogue, Class, Subscription};

use super::federate::Federate;

/// A row can be empty on the wire, so the size of a frame alone does not bound the work.
const MAX_ROWS: u32 = 1 << 24;

pub(super) fn class(catalogue: &Catalogue, handle: u32) -> Result<&Class, String> {
    catalogue
        .classes
        .get(handle as usize)
        .ok_or_else(|| format!("no class has the handle {handle}"))
}

fn members(class: &Class, members: &[u32]) -> Result<(), String> {
    match members.iter().find(|&&member| member as usize >= class.members.len()) {
        Some(member) => Err(format!("{} has no member with the handle {member}", class.name)),
        None => Ok(()),
    }
}

pub(super) fn subscription(
    catalogue: &Catalogue,
    subscription: &Subscription,
) -> Result<(), String> {
    members(class(catalogue, subscription.class)?, &subscription.members)
}

pub(super) fn batch(catalogue: &Catalogue, sender: &Federate, batch: &Batch) -> Result<(), String> {
    let (time, earliest) =
        (LogicalTime::from_micros(batch.time_us), sender.granted + sender.lookahead);
    if time < earliest || time == LogicalTime::NEVER {
        return Err(format!("it sent a message for {time}, but may send from {earliest} on"));
    }
    columns(batch)?;
    if batch.kind() == Kind::Stop {
        return Ok(());
    }
    let class = class(catalogue, batch.class)?;
    if class.interaction != (batch.kind() == Kind::Interaction) {
        return Err(format!("it mixed up objects and interactions in class {}", class.name));
    }
    if !sender.published.contains(&batch.class) {
        return Err(format!("it sent {} without publishing that class", class.name));
    }
    members(class, &batch.members)
}

fn columns(batch: &Batch) -> Result<(), String> {
    let rows = batch.rows as usize;
    let (objects, names, members) = match batch.kind() {
        Kind::Register => (rows, rows, 0),
        Kind::Update => (rows, 0, batch.members.len()),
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
