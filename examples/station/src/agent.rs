//! The federate that is the robot's mind, by context-based reasoning. It knows the world only by alerts, as an
//! outside engine would.

use std::time::Duration;

use sandtable_cxbr::{
    Actor, Agency, AgentId, Context, ContextMap, Domain, Plan, Status, Transition,
};
use sandtable_sdk::{Briefing, Failure, Federate, Inbox, LogicalTime, Next, Outbox, Timing};

use crate::line::{Body, Line, PREFIX};
use crate::plan::{AGENTS, HOME, MODULES, POWER_POINT, SPOTS};
use crate::wire::{STEP, Wire};

/// At this power level it breaks off to recharge.
const LOW: u8 = 1;
const PAUSE: Duration = Duration::from_secs(2);
/// After so many pauses it makes do with where it is. No astronaut stays that long unless told to.
const MAX_FAILURES: u32 = 20;

struct Searching;

/// What the robot has been told.
#[derive(Default)]
struct Beliefs {
    is_busy: bool,
    is_blocked: bool,
    is_low: bool,
    area: String,
    /// The module in which it has seen the tool.
    sighting: Option<String>,
    /// Whether it has sent a search for this tool, so that a sighting is not of an earlier one.
    is_looking: bool,
    has_approached: bool,
    /// How often in a row its path has been blocked.
    failures: u32,
}

impl Domain for Searching {
    /// The commands to send.
    type World = Vec<String>;
    type State = Beliefs;
    /// The tool to find.
    type Mission = String;
    type Report = ();

    /// An astronaut may hide the tool for a while, so each module is searched from each of its spots before it gives up.
    fn plan(robot: &mut Actor<Self>, tool: &String) -> Plan<Self> {
        let Beliefs { sighting, has_approached, .. } = robot.state_mut();
        let (search, is_confirmed) = (Step::act("search", "Scan", tool, None), *has_approached);
        *has_approached = sighting.is_some();
        if sighting.is_some() && !is_confirmed {
            // It looks again from close by, as the tool may have been moved meanwhile.
            return Plan::new([errand(
                "Approach",
                [Step::Go(tool.clone()), Step::Watch(tool.clone()), search],
            )]);
        }
        let places = SPOTS
            .iter()
            .flat_map(|spot| MODULES.iter().map(move |module| format!("{}.{spot}", module.name)));
        let searches = places.map(|place| errand("Search", [Step::Go(place), search.clone()]));
        let mut errands = Vec::from_iter(searches.filter(|_| sighting.is_none()));
        let report = Step::act("report", "Talk", tool, sighting.as_deref());
        errands.push(errand(
            "Report",
            [Step::Go(format!("{HOME}.center")), Step::Watch(AGENTS[1].into()), report],
        ));
        Plan::new(errands)
    }
}

fn context_map() -> ContextMap<Searching> {
    let recharge = || {
        errand("Recharge", [Step::Go(POWER_POINT.into()), Step::act("recharge", "Dock", "", None)])
    };
    ContextMap::<Searching>::new(|| errand("Idle", []))
        .rule(["Search"], "tool seen", |robot| {
            robot
                .state()
                .sighting
                .as_ref()
                .map(|module| Transition::replan(format!("it is in {module}")))
        })
        .rule(["Approach"], "looked again", |robot| {
            robot.context_outcome().map(|_| Transition::replan("it is sure now"))
        })
        .rule(["Idle", "Search"], "battery low", move |robot| {
            (robot.state().is_low && !robot.state().is_busy)
                .then(|| Transition::interrupt(recharge(), "the battery is low"))
        })
}

/// A major context: some steps in turn. After an interruption it begins again.
struct Errand {
    name: &'static str,
    steps: Vec<Step>,
    next: usize,
}

fn errand(name: &'static str, steps: impl Into<Vec<Step>>) -> Box<dyn Context<Searching>> {
    Box::new(Errand { name, steps: steps.into(), next: 0 })
}

impl Context<Searching> for Errand {
    fn name(&self) -> &str {
        self.name
    }

    fn enter(&mut self, _: &mut Actor<Searching>) {
        self.next = 0;
    }

    fn act(&mut self, _: &mut Actor<Searching>) -> Status<Searching> {
        self.next += 1;
        match self.steps.get(self.next - 1) {
            Some(step) => Status::Minor(Box::new(step.clone()), "it comes next".into()),
            None => Status::Completed("it is done".into()),
        }
    }
}

/// A minor context: one command, and the wait for its end.
#[derive(Clone)]
enum Step {
    Go(String),
    Watch(String),
    /// The activity, and its fields from the animation on.
    Act(&'static str, String),
}

impl Step {
    fn act(activity: &'static str, animation: &str, object: &str, place: Option<&str>) -> Self {
        let full =
            |name: &str| if name.is_empty() { String::new() } else { format!("{PREFIX}{name}") };
        Self::Act(
            activity,
            format!("{animation}|{}||{}", full(object), full(place.unwrap_or_default())),
        )
    }

    fn send(&self, robot: &mut Actor<Searching>, delay: Duration) {
        let time = (robot.view().now() + delay).as_secs_f64();
        let (beliefs, commands) = robot.state_and_world();
        (beliefs.is_busy, beliefs.is_blocked) =
            (beliefs.is_busy || !matches!(self, Self::Watch(_)), false);
        if matches!(self, Self::Act("search", _)) {
            (beliefs.sighting, beliefs.is_looking) = (None, true);
        }
        commands.push(match self {
            Self::Go(goal) => format!(
                "activity|move|{time}|-1|{PREFIX}PSA|Walk||{PREFIX}{}|{PREFIX}{goal}",
                beliefs.area
            ),
            Self::Watch(target) => {
                format!("interface|setSettable|0|{PREFIX}PSA|Watching|{PREFIX}{target}")
            }
            Self::Act(activity, fields) => {
                format!("activity|{activity}|{time}|-1|{PREFIX}PSA|{fields}")
            }
        });
    }
}

impl Context<Searching> for Step {
    fn name(&self) -> &str {
        "Step"
    }

    fn enter(&mut self, robot: &mut Actor<Searching>) {
        robot.state_mut().failures = 0;
        self.send(robot, Duration::ZERO);
    }

    /// After a pause the world leads it round whoever is in the way, if there is room. If not, it pauses again.
    fn act(&mut self, robot: &mut Actor<Searching>) -> Status<Searching> {
        match (robot.state(), &*self) {
            (Beliefs { is_busy: true, .. }, _) => return Status::Running,
            // It need not get close to a tool in order to report it.
            (Beliefs { is_blocked: true, sighting: Some(_), .. }, Self::Go(goal))
                if crate::plan::waypoint(goal).is_none() => {}
            (Beliefs { is_blocked: true, failures: ..MAX_FAILURES, .. }, Self::Go(_)) => {
                robot.state_mut().failures += 1;
                self.send(robot, PAUSE);
                return Status::Running;
            }
            _ => {}
        }
        Status::Completed("it is idle".into())
    }
}

pub struct Agent {
    wire: Wire,
    agency: Agency<Searching>,
    robot: AgentId,
}

impl Agent {
    pub fn new(briefing: &Briefing) -> Result<Self, Failure> {
        let mut agency = Agency::new();
        let robot = agency.add(
            None,
            Beliefs { area: format!("{HOME}.center"), ..Beliefs::default() },
            &context_map(),
        );
        Ok(Self { wire: Wire::new(briefing)?, agency, robot })
    }

    fn hear(&mut self, detectable: &str, value: String) {
        let beliefs = self.agency.state_mut(self.robot);
        match detectable {
            "Idle" if value == "true" => beliefs.is_busy = false,
            "PathFailure" => beliefs.is_blocked = true,
            "PowerLevel" => beliefs.is_low = value.parse().is_ok_and(|level: u8| level <= LOW),
            "Area" => beliefs.area = value,
            "Sighting" if beliefs.is_looking => beliefs.sighting = Some(value),
            "Request" => {
                (beliefs.sighting, beliefs.is_looking, beliefs.has_approached) =
                    (None, false, false);
                self.agency.assign(self.robot, value, "someone has asked");
            }
            _ => {}
        }
    }
}

impl Federate for Agent {
    fn timing(&self) -> Timing {
        Timing::managed(STEP)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        outbox.publish(&self.wire.commands.class);
        outbox.subscribe(&self.wire.alerts.class);
        Ok(Next::MessageUntil(LogicalTime::NEVER))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        for message in inbox.messages() {
            if let Some(Line { subject: "PSA", body: Body::Detectable { name, value }, .. }) =
                self.wire.alerts.read(&message)?
            {
                self.hear(name, value);
            }
        }
        let mut commands = Vec::new();
        self.agency.tick(inbox.time().since(LogicalTime::ZERO), &mut commands);
        commands.iter().for_each(|line| self.wire.commands.send(outbox, line));
        Ok(Next::MessageUntil(if self.agency.is_busy() {
            inbox.time() + STEP
        } else {
            LogicalTime::NEVER
        }))
    }
}
