//! `Inject` and the journal, on a federation that has nothing to do with warfare.

use std::thread;
use std::time::Duration;

use sandtable_recording::journal::{self, Entry};
use sandtable_sdk::*;

use crate::harness::{Broker, Desk};

/// Stops the federation with the text of the first note that it hears.
struct Ear(Class);

impl Federate for Ear {
    fn timing(&self) -> Timing {
        Timing::managed(Duration::from_millis(1))
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        outbox.subscribe(&self.0);
        Ok(Next::MessageUntil(LogicalTime::NEVER))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        for note in inbox.messages() {
            outbox.stop(str::from_utf8(note.value(self.0.member("Text")?).unwrap())?);
        }
        Ok(Next::MessageUntil(LogicalTime::NEVER))
    }
}

fn desk() -> Desk {
    let desk = Desk::new();
    let note = "<interactionClass name='Note'><parameter name='Text'/></interactionClass>";
    desk.write(
        "fom.xml",
        &format!("<objectModel><interactions>{note}</interactions></objectModel>"),
    );
    desk.write(
        "federation.toml",
        "version = 1\nfom = ['fom.xml']\n[[federate]]\nname = 'ear'\nessential = true",
    );
    desk
}

fn listen(address: &str, name: &str) -> Result<Ear, Error> {
    Connection::open(address)?.run(name, |briefing| Ok(Ear(briefing.interaction_class("Note")?)))
}

#[test]
fn an_input_is_journalled_before_it_is_acknowledged_and_replays_to_the_same_digest() {
    let desk = desk();
    let mut broker = Broker::start(&desk, &["federation.toml", "--out", "live", "--speed", "10"]);
    let address = broker.address.clone();
    let ear = thread::spawn(move || listen(&address, "ear").map(drop));
    broker.await_notice(|notice| {
        matches!(notice, sandtable_broker::Notice::Joined { .. }).then_some(())
    });

    let parameters = [("Text".into(), "halt".into())].into();
    let note = Injection { class: "Note".into(), parameters, ..Default::default() };
    let stamp = Connection::open(&broker.address).unwrap().inject(note).unwrap();
    let entries = journal::read(&desk.path("live/journal.jsonl")).unwrap();
    assert!(
        matches!(entries[1], Entry::Input { time_us, .. } if time_us == stamp.as_micros()),
        "{entries:?}"
    );
    let live = broker.await_ending();
    assert_eq!((live.reason.as_str(), live.time_us), ("halt", stamp.as_micros() + 1000));
    ear.join().unwrap().unwrap();

    let mut broker = Broker::start(&desk, &["federation.toml", "--replay", "live/journal.jsonl"]);
    listen(&broker.address, "ear").unwrap();
    assert_eq!(broker.await_ending(), live);
}

#[test]
fn a_stranger_is_refused_and_a_federate_that_cannot_be_built_fails_the_run() {
    let mut broker = Broker::start(&desk(), &["federation.toml"]);
    assert!(matches!(listen(&broker.address, "nose"), Err(Error::Refused(_))));
    let built = Connection::open(&broker.address)
        .unwrap()
        .run("ear", |briefing| Ok(Ear(briefing.interaction_class("Song")?)));
    let expected = "federate ear failed: the FOM has no interaction class Song";
    assert_eq!(built.err().unwrap().to_string(), expected);
    assert_eq!(broker.await_ending().reason, expected);
}
