//! A federate for the tests, and a broker to run it on.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use sandtable_sdk::federate_status::State;
use sandtable_sdk::*;

use crate::harness::{Broker, Desk, await_condition};

pub const FOM: &str = "<objectModel><objects>
    <objectClass name='Dial'><attribute name='Count'/></objectClass>
</objects></objectModel>";
pub const SECOND: Duration = Duration::from_secs(1);

/// Shows the seconds on a dial of its own, and notes what it sees of the others' dials.
pub struct Ticker {
    name: String,
    class: Class,
    dial: Option<Object>,
    script: Script,
    seen: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Script {
    ResignAt(i64),
    FailAt(i64),
}

impl Federate for Ticker {
    fn timing(&self) -> Timing {
        Timing::managed(SECOND)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        outbox.publish(&self.class);
        outbox.subscribe(&self.class);
        self.dial = Some(outbox.register(&self.class, &self.name, EVERYONE));
        Ok(Next::AdvanceTo(outbox.now() + SECOND))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let (count, now) = (self.class.member("Count")?, inbox.time().as_secs_f64() as i64);
        self.seen.extend(inbox.messages().map(|message| match message.kind() {
            Kind::Discovery(_, name) => format!("{now}: found {name}"),
            Kind::Update(_) => format!("{now}: {}", message.value(count).unwrap()[0]),
            _ => format!("{now}: lost {}", message.sender().unwrap()),
        }));
        outbox.update(self.dial.as_ref().unwrap(), &[(count, &[now as u8])]);
        match self.script {
            Script::ResignAt(end) if now == end => Ok(Next::Resign),
            Script::FailAt(end) if now == end => Err("its spring broke".into()),
            _ => Ok(Next::AdvanceTo(inbox.time() + SECOND)),
        }
    }
}

/// A broker with its desk.
pub struct Stage {
    pub desk: Desk,
    pub broker: Broker,
}

impl Stage {
    /// One that stays, and holds a federation `main` with this roster.
    pub fn new(arguments: &[&str], roster: &[&str]) -> Self {
        let desk = Desk::new();
        let stage = Self { broker: Broker::start(&desk, arguments), desk };
        assert!(stage.create("main", roster));
        stage
    }

    pub fn create(&self, name: &str, roster: &[&str]) -> bool {
        let federation = Federation::new().name(name).module("fom", FOM).open();
        let federation = roster.iter().copied().fold(federation, Federation::federate);
        self.connect("").create(federation).unwrap()
    }

    pub fn connect(&self, federation: &str) -> Connection {
        Connection::open(&self.broker.address).unwrap().federation(federation)
    }

    /// Runs a ticker on a thread, which returns what it saw.
    pub fn tick(
        &self,
        federation: &str,
        name: &'static str,
        script: Script,
    ) -> JoinHandle<Result<Vec<String>, Error>> {
        let mut connection = self.connect(federation);
        thread::spawn(move || {
            let ticker = connection.run(name, |briefing| {
                let class = briefing.object_class("Dial")?;
                Ok(Ticker { name: name.into(), class, dial: None, script, seen: Vec::new() })
            });
            ticker.map(|ticker| ticker.seen)
        })
    }

    /// Waits until this many federates of `main` wait at a time.
    pub fn await_rest(&self, count: usize, seconds: i64) {
        let mut connection = self.connect("main");
        await_condition("the federates' rest", || {
            let federates = connection.status().unwrap().remove(0).federates;
            let rests = |federate: &&FederateStatus| {
                (federate.state(), federate.time_us) == (State::Waiting, seconds * 1_000_000)
            };
            federates.iter().filter(rests).count() == count
        });
    }

    /// Calls `sandtable` on this broker, which must succeed.
    pub fn call(&self, arguments: &[&str]) -> String {
        let output = self.desk.call(&[arguments, &["--broker", &self.broker.address]].concat());
        assert_eq!(output.code, Some(0), "{output:?}");
        output.stdout
    }
}
