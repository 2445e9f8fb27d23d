//! The object model of these tests, and the pieces of frames in it. Every value is a number.

use sandtable_broker::{Federation, wire};
use sandtable_proto::rti::batch::Kind;
use sandtable_proto::rti::up::Request;
use sandtable_proto::rti::{Advance, Batch, Injection, Subscription, Timing};

const FOM: &str = r#"<objectModel>
  <objects><objectClass name="Ball"><attribute name="X"/><attribute name="Y"/>
    <objectClass name="Red"><attribute name="Shade"/></objectClass>
  </objectClass></objects>
  <interactions>
    <interactionClass name="Note"><parameter name="Text"/></interactionClass>
    <interactionClass name="Other"><parameter name="Text"/></interactionClass>
  </interactions>
</objectModel>"#;

pub const BALL: u32 = 0;
/// A subclass of `BALL`.
pub const RED: u32 = 1;
pub const NOTE: u32 = 2;
pub const OTHER: u32 = 3;
pub const CLASSES: [u32; 4] = [BALL, RED, NOTE, OTHER];
pub const NAMES: [&str; 5] = ["alfa", "bravo", "charlie", "delta", "echo"];
pub const NEVER: i64 = i64::MAX;

pub fn federation() -> Federation {
    Federation::new().module("fom", FOM)
}

/// The attributes of an object class.
pub fn members(class: u32) -> &'static [u32] {
    if class == RED { &[0, 1, 2] } else { &[0, 1] }
}

pub fn timing(lookahead_us: Option<i64>, constrained: bool) -> Timing {
    Timing { lookahead_us, constrained, watcher: false }
}

pub const WATCHER: Timing = Timing { lookahead_us: None, constrained: false, watcher: true };

pub fn advance(time_us: i64, next_message: bool, available: bool) -> Request {
    Request::Advance(Advance { time_us, next_message, available })
}

pub fn subscription(class: u32) -> Subscription {
    Subscription { class, ..Subscription::default() }
}

/// A batch of one message.
pub fn message(kind: Kind, class: u32, time_us: i64, values: &[(u32, u64)]) -> Batch {
    Batch {
        kind: kind.into(),
        class,
        time_us,
        rows: 1,
        members: values.iter().map(|(member, _)| *member).collect(),
        lengths: vec![size_of::<u64>() as u32; values.len()],
        values: values.iter().flat_map(|(_, value)| value.to_le_bytes()).collect(),
        ..Batch::default()
    }
}

pub fn note(class: u32, time_us: i64, text: u64) -> Batch {
    message(Kind::Interaction, class, time_us, &[(0, text)])
}

pub fn register(class: u32, time_us: i64, object: u64, name: &str) -> Batch {
    let names = vec![name.into()];
    Batch { objects: vec![object], names, ..message(Kind::Register, class, time_us, &[]) }
}

pub fn update(class: u32, time_us: i64, object: u64, values: &[(u32, u64)]) -> Batch {
    Batch { objects: vec![object], ..message(Kind::Update, class, time_us, values) }
}

pub fn delete(class: u32, time_us: i64, object: u64) -> Batch {
    Batch { objects: vec![object], ..message(Kind::Delete, class, time_us, &[]) }
}

pub fn stop(time_us: i64) -> Batch {
    Batch { names: vec!["enough".into()], ..message(Kind::Stop, 0, time_us, &[]) }
}

/// A note from outside.
pub fn input(text: u64) -> Injection {
    let parameters = [("Text".into(), text.to_le_bytes().to_vec().into())].into();
    Injection { class: "Note".into(), parameters, ..Injection::default() }
}

/// The members and values of each message of a batch.
pub fn values(batch: &Batch) -> impl Iterator<Item = Vec<(u32, u64)>> {
    let number = |(member, bytes): (u32, &[u8])| {
        (member, u64::from_le_bytes(bytes.try_into().expect("a value has eight bytes")))
    };
    wire::rows(batch).map(move |row| row.values().map(number).collect())
}

/// The text of a note.
pub fn text(batch: &Batch) -> u64 {
    values(batch).next().expect("a batch has a row")[0].1
}
