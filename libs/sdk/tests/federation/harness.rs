use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use sandtable_sdk::*;

pub const FOM: &str = r#"<objectModel>
  <objects><objectClass name="Ball"><attribute name="X"/><attribute name="Y"/>
    <objectClass name="Red"><attribute name="Shade"/></objectClass>
  </objectClass></objects>
  <interactions><interactionClass name="Note"><parameter name="Text"/>
    <interactionClass name="Signed"><parameter name="By"/></interactionClass>
  </interactionClass></interactions>
</objectModel>"#;

pub fn seconds(seconds: i64) -> LogicalTime {
    LogicalTime::from_secs(seconds)
}

pub fn managed(lookahead_seconds: u64) -> Timing {
    Timing::managed(Duration::from_secs(lookahead_seconds))
}

pub const LISTEN: Next = Next::MessageUntil(LogicalTime::NEVER);

pub struct Classes {
    pub ball: Class,
    pub red: Class,
    pub note: Class,
    pub signed: Class,
    pub x: Member,
    pub y: Member,
    pub shade: Member,
    pub text: Member,
    pub by: Member,
}

impl Classes {
    fn new(briefing: &Briefing) -> Result<Self, Error> {
        let (red, note) = (briefing.object_class("Ball.Red")?, briefing.interaction_class("Note")?);
        let ([x, y, shade], text) = (red.members(["X", "Y", "Shade"])?, note.member("Text")?);
        let ball = briefing.object_class("Ball")?;
        let signed = briefing.interaction_class("Note.Signed")?;
        Ok(Self { by: signed.member("By")?, ball, red, note, signed, x, y, shade, text })
    }

    /// Publishes notes and sends one.
    pub fn say(&self, outbox: &mut Outbox, audience: &str, text: &str) {
        outbox.publish(&self.note);
        outbox.send(&self.note, audience, &[(self.text, text.as_bytes())]);
    }

    /// Publishes red balls, and registers one with all its attributes.
    pub fn make_red_ball(&self, outbox: &mut Outbox, name: &str, audience: &str) -> Object {
        outbox.publish(&self.red);
        let ball = outbox.register(&self.red, name, audience);
        outbox.update(&ball, &[(self.x, b"x"), (self.y, b"y"), (self.shade, b"dark")]);
        ball
    }

    /// Begins with the timestamp, or with a dash for receive order.
    fn describe(&self, message: Message<'_>) -> String {
        let (what, members) = match message.kind() {
            Kind::Discovery(_, name) if message.is(&self.red) => {
                (format!("red ball {name}"), vec![])
            }
            Kind::Discovery(_, name) => (format!("ball {name}"), vec![]),
            Kind::Update(_) => ("update".into(), vec![self.x, self.y, self.shade]),
            Kind::Removal(_) => ("removal".into(), vec![]),
            Kind::UpdateRequest(_) => (format!("request for {}", message.values().count()), vec![]),
            _ => (message.sender().unwrap_or("outside").into(), vec![self.text, self.by]),
        };
        let values = members.into_iter().filter_map(|member| message.value(member));
        let values: String =
            values.map(|value| format!(" {}", String::from_utf8_lossy(value))).collect();
        let time = match message.is_in_receive_order() {
            true => "-".into(),
            false => message.time().as_secs_f64().to_string(),
        };
        format!("{time} {what}{values}{}", describe_tag(message.tag()))
    }
}

fn describe_tag(tag: &[u8]) -> String {
    if tag.is_empty() { String::new() } else { format!(" #{}", String::from_utf8_lossy(tag)) }
}

fn describe_point(point: Point<'_>) -> String {
    match point {
        Point::Announced { label, tag } => format!("announced {label}{}", describe_tag(tag)),
        Point::Synchronised { label, failed: [] } => format!("synchronised {label}"),
        Point::Synchronised { label, failed } => {
            format!("synchronised {label}, but {} failed", failed.join(" and "))
        }
        _ => format!("{point:?}"),
    }
}

/// Each grant of one federate, followed by the messages and points that came with it.
pub type Log = Rc<RefCell<Vec<String>>>;

const MAX_STEPS: usize = 1_000;

/// Calls its script with the number of the step, counted from zero.
struct Scripted<S> {
    classes: Classes,
    timing: Timing,
    script: S,
    steps: usize,
    log: Log,
}

impl<S: FnMut(usize, &Classes, &mut Outbox) -> Next> Federate for Scripted<S> {
    fn timing(&self) -> Timing {
        self.timing
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        Ok((self.script)(0, &self.classes, outbox))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let mut log = self.log.borrow_mut();
        let word = if inbox.stop_reason().is_some() { "stop" } else { "grant" };
        log.push(format!("{word} {}", inbox.time().as_secs_f64()));
        log.extend(inbox.messages().map(|message| self.classes.describe(message)));
        log.extend(inbox.points().map(describe_point));
        self.steps += 1;
        assert!(self.steps < MAX_STEPS, "no end in sight: {log:?}");
        Ok((self.script)(self.steps, &self.classes, outbox))
    }
}

pub struct Harness<'a>(pub LocalBroker<'a>);

impl Harness<'_> {
    pub fn new<E: Into<RosterEntry>>(roster: impl IntoIterator<Item = E>) -> Self {
        Self::of(roster.into_iter().fold(Federation::new(), Federation::federate))
    }

    pub fn of(federation: Federation) -> Self {
        Self(LocalBroker::new(federation.module("fom", FOM)).unwrap())
    }

    pub fn try_join(
        &mut self,
        name: &str,
        timing: Timing,
        script: impl FnMut(usize, &Classes, &mut Outbox) -> Next + 'static,
    ) -> Result<Log, Error> {
        let log = Log::default();
        self.0.join(name, |briefing| {
            Ok(Scripted {
                classes: Classes::new(briefing)?,
                timing,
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
        self.join_as(name, managed(1), script)
    }

    pub fn join_as(
        &mut self,
        name: &str,
        timing: Timing,
        script: impl FnMut(usize, &Classes, &mut Outbox) -> Next + 'static,
    ) -> Log {
        self.try_join(name, timing, script).unwrap()
    }

    /// Joins a federate that subscribes to notes, makes these requests and resigns.
    pub fn ask(&mut self, name: &str, timing: Timing, requests: &[Next]) -> Log {
        let requests = requests.to_vec();
        self.join_as(name, timing, move |step, classes, outbox| {
            outbox.subscribe(&classes.note);
            requests.get(step).copied().unwrap_or(Next::Resign)
        })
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
            LISTEN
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

    /// Runs up to a time, at which the federation must still be going.
    pub fn run_until(&mut self, time: LogicalTime) {
        assert_eq!(self.0.run_until(time).unwrap(), None);
    }

    /// Runs until an eviction, a failure or a stall.
    pub fn error(&mut self) -> String {
        self.0.run().unwrap_err().to_string()
    }
}

/// The messages of a log, without its grants.
pub fn messages(log: &Log) -> Vec<String> {
    log.borrow()
        .iter()
        .filter(|line| line.starts_with(|c: char| c.is_numeric() || c == '-'))
        .cloned()
        .collect()
}
