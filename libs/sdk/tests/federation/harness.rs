use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use sandtable_sdk::*;

pub const FOM: &str = r#"<objectModel>
  <objects><objectClass name="Ball"><attribute name="X"/><attribute name="Y"/>
    <objectClass name="Red"><attribute name="Shade"/></objectClass>
  </objectClass></objects>
  <interactions><interactionClass name="Note"><parameter name="Text"/></interactionClass></interactions>
</objectModel>"#;

pub fn seconds(seconds: i64) -> LogicalTime {
    LogicalTime::from_secs(seconds)
}

pub struct Classes {
    pub ball: Class,
    pub red: Class,
    pub note: Class,
    pub x: Member,
    pub y: Member,
    pub shade: Member,
    pub text: Member,
}

impl Classes {
    fn new(briefing: &Briefing) -> Result<Self, Error> {
        let (red, note) = (briefing.object_class("Ball.Red")?, briefing.interaction_class("Note")?);
        let ([x, y, shade], text) = (red.members(["X", "Y", "Shade"])?, note.member("Text")?);
        Ok(Self { ball: briefing.object_class("Ball")?, red, note, x, y, shade, text })
    }

    /// Publishes notes and sends one.
    pub fn say(&self, outbox: &mut Outbox, audience: &str, text: &str) {
        outbox.publish(&self.note);
        outbox.send(&self.note, audience, &[(self.text, text.as_bytes())]);
    }

    fn describe(&self, message: Message<'_>) -> String {
        let (what, members) = match message.kind() {
            Kind::Discovery(_, name) if message.is(&self.red) => {
                (format!("red ball {name}"), vec![])
            }
            Kind::Discovery(_, name) => (format!("ball {name}"), vec![]),
            Kind::Update(_) => ("update".into(), vec![self.x, self.y, self.shade]),
            Kind::Removal(_) => ("removal".into(), vec![]),
            _ => (message.sender().unwrap_or("outside").into(), vec![self.text]),
        };
        let values = members.into_iter().filter_map(|member| message.value(member));
        let values: String =
            values.map(|value| format!(" {}", String::from_utf8_lossy(value))).collect();
        format!("{} {what}{values}", message.time().as_secs_f64())
    }
}

/// Each grant of one federate, followed by the messages that came with it.
pub type Log = Rc<RefCell<Vec<String>>>;

/// Calls its script with the number of the step, counted from zero.
struct Scripted<S> {
    classes: Classes,
    lookahead: Duration,
    script: S,
    steps: usize,
    log: Log,
}

impl<S: FnMut(usize, &Classes, &mut Outbox) -> Next> Federate for Scripted<S> {
    fn timing(&self) -> Timing {
        Timing::managed(self.lookahead)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        Ok((self.script)(0, &self.classes, outbox))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let mut log = self.log.borrow_mut();
        let word = if inbox.stop_reason().is_some() { "stop" } else { "grant" };
        log.push(format!("{word} {}", inbox.time().as_secs_f64()));
        log.extend(inbox.messages().map(|message| self.classes.describe(message)));
        self.steps += 1;
        Ok((self.script)(self.steps, &self.classes, outbox))
    }
}

pub struct Harness(pub LocalBroker<'static>);

impl Harness {
    pub fn new<E: Into<RosterEntry>>(roster: impl IntoIterator<Item = E>) -> Self {
        let federation =
            roster.into_iter().fold(Federation::new().module("fom", FOM), Federation::federate);
        Self(LocalBroker::new(federation).unwrap())
    }

    pub fn try_join(
        &mut self,
        name: &str,
        lookahead_seconds: u64,
        script: impl FnMut(usize, &Classes, &mut Outbox) -> Next + 'static,
    ) -> Result<Log, Error> {
        let (log, lookahead) = (Log::default(), Duration::from_secs(lookahead_seconds));
        self.0.join(name, |briefing| {
            Ok(Scripted {
                classes: Classes::new(briefing)?,
                lookahead,
                script,
                steps: 0,
                log: log.clone(),
            })
        })?;
        Ok(log)
    }

    /// Joins with a lookahead of one second.
    pub fn join(
        &mut self,
        name: &str,
        script: impl FnMut(usize, &Classes, &mut Outbox) -> Next + 'static,
    ) -> Log {
        self.try_join(name, 1, script).unwrap()
    }

    /// Joins a federate that subscribes as it starts, and then waits for each message.
    pub fn listen(
        &mut self,
        name: &str,
        subscribe: impl Fn(&Classes, &mut Outbox) + 'static,
    ) -> Log {
        self.join(name, move |step, classes, outbox| {
            if step == 0 {
                subscribe(classes, outbox);
            }
            Next::MessageUntil(LogicalTime::NEVER)
        })
    }

    pub fn listen_to_notes(&mut self, name: &str) -> Log {
        self.listen(name, |classes, outbox| outbox.subscribe(&classes.note))
    }

    /// Joins a federate that does all it has to do as it starts, and resigns at ten seconds.
    pub fn act(&mut self, name: &str, act: impl Fn(&Classes, &mut Outbox) + 'static) {
        self.join(name, move |step, classes, outbox| {
            if step > 0 {
                return Next::Resign;
            }
            act(classes, outbox);
            Next::AdvanceTo(seconds(10))
        });
    }

    pub fn run(&mut self) -> Finish {
        self.0.run().unwrap()
    }
}

/// The messages of a log, without its grants.
pub fn messages(log: &Log) -> Vec<String> {
    log.borrow().iter().filter(|line| line.starts_with(char::is_numeric)).cloned().collect()
}
