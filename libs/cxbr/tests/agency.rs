//! The engine, with agents that follow scripts and write down what they do.

use std::time::Duration;

use sandtable_cxbr::{
    Actor, Agency, AgentId, Context, ContextMap, Domain, EventLog, Message, Outcome, Plan, Status,
    Transition,
};

struct Script;

#[derive(Default)]
struct World {
    diary: Vec<String>,
    alarm: bool,
}

impl Domain for Script {
    type World = World;
    type State = &'static str;
    /// The contexts to plan.
    type Mission = Vec<&'static str>;
    type Report = u32;

    fn observe(agent: &mut Actor<Self>) {
        note(agent, "observes");
    }

    fn plan(_: &mut Actor<Self>, mission: &Self::Mission) -> Plan<Self> {
        Plan::new(mission.iter().map(|&name| step(name)))
    }
}

fn note(agent: &mut Actor<Script>, what: &str) {
    let (name, world) = agent.state_and_world();
    world.diary.push(format!("{name} {what}"));
}

/// Completes at its second act, unless its name says otherwise.
struct Step {
    name: &'static str,
    acts: u32,
}

fn step(name: &'static str) -> Box<dyn Context<Script>> {
    Box::new(Step { name, acts: 0 })
}

impl Context<Script> for Step {
    fn name(&self) -> &str {
        self.name
    }

    fn enter(&mut self, agent: &mut Actor<Script>) {
        note(agent, &format!("enters {}", self.name));
    }

    fn act(&mut self, agent: &mut Actor<Script>) -> Status<Script> {
        note(agent, &format!("acts in {}", self.name));
        self.acts += 1;
        match (self.name, self.acts) {
            ("Idle", _) => Status::Running,
            ("Fall", _) => Status::Failed("it fell".into()),
            ("Blink", _) => Status::Completed("at once".into()),
            ("Fidget", _) => Status::Minor(step("Blink"), "again".into()),
            ("Errand", 1) => Status::Minor(step("Fetch"), "it needs a tool".into()),
            ("Stunt", 1) => Status::Minor(step("Fall"), "it dares".into()),
            ("Lead", 1) => {
                for below in Vec::from_iter(agent.view().subordinates().map(|below| below.id())) {
                    agent.command(below, vec!["Work"], "told");
                }
                Status::Running
            }
            (_, 1) => Status::Running,
            _ => Status::Completed("done".into()),
        }
    }
}

fn bare_map() -> ContextMap<Script> {
    ContextMap::new(|| step("Idle"))
}

struct Stage {
    agency: Agency<Script>,
    world: World,
    agent: AgentId,
    seconds: u64,
}

impl Stage {
    fn new(map: ContextMap<Script>, mission: &[&'static str]) -> Self {
        let mut agency = Agency::new();
        let agent = agency.add(None, "a", &map);
        agency.assign(agent, mission.into(), "asked");
        Self { agency, world: World::default(), agent, seconds: 0 }
    }

    /// With a rule for "Work" that fires on the alarm, which rings at the second tick only.
    fn alarmed(transition: fn() -> Transition<Script>) -> Self {
        let map = bare_map().rule(["Work"], "alarm", move |a| a.world().alarm.then(transition));
        let mut stage = Self::new(map, &["Work", "Rest"]);
        stage.play(1);
        stage.world.alarm = true;
        stage
    }

    fn play(&mut self, ticks: u64) -> Vec<String> {
        let mut told = Vec::new();
        for _ in 0..ticks {
            self.seconds += 1;
            let decisions = self.agency.tick(Duration::from_secs(self.seconds), &mut self.world);
            told.extend(
                decisions.iter().map(|d| format!("{}>{} {}", d.from, d.to, d.cause.rule())),
            );
            self.world.alarm = false;
        }
        told
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.agency.view(self.agent, &self.world).outcome()
    }

    fn count(&self, line: &str) -> usize {
        self.world.diary.iter().filter(|written| *written == line).count()
    }
}

#[test]
fn a_plan_is_followed_to_the_default_context() {
    let mut stage = Stage::new(bare_map(), &["Work", "Rest"]);
    let expected =
        ["Idle>Work new mission", "Work>Rest context completed", "Rest>Idle context completed"];
    assert_eq!(stage.play(9), expected);
    assert_eq!(stage.outcome(), Some(&Outcome::Completed("done".into())));
    assert!(!stage.agency.is_busy());
}

#[test]
fn an_agent_that_is_left_out_of_a_tick_stays_busy_and_takes_its_mission_up_later() {
    let mut stage = Stage::new(bare_map(), &["Work"]);
    let other = stage.agency.add(None, "b", &bare_map());
    assert!(stage.agency.tick_only(&[other], Duration::ZERO, &mut stage.world).is_empty());
    assert_eq!((stage.count("a observes"), stage.count("b observes")), (0, 1));
    assert_eq!(Vec::from_iter(stage.agency.busy()), [stage.agent]);
    assert_eq!(stage.play(1), ["Idle>Work new mission"]);
}

#[test]
fn an_empty_plan_completes_at_once() {
    let mut stage = Stage::new(bare_map(), &[]);
    stage.play(1);
    assert_eq!(stage.outcome(), Some(&Outcome::Completed("asked".into())));
}

#[test]
fn all_are_updated_from_the_bottom_up_before_any_acts() {
    let mut stage = Stage::new(bare_map(), &[]);
    let middle = stage.agency.add(Some(stage.agent), "b", &bare_map());
    stage.agency.add(Some(middle), "c", &bare_map());
    stage.play(1);
    stage.world.diary.retain(|line| !line.contains("enters"));
    let acts = ["c acts in Idle", "b acts in Idle", "a acts in Idle"];
    assert_eq!(stage.world.diary, [["c observes", "b observes", "a observes"], acts].concat());
}

#[test]
fn a_mission_takes_a_tick_to_go_down_and_its_end_is_reported_up() {
    let mut stage = Stage::new(bare_map(), &["Lead"]);
    let below = stage.agency.add(Some(stage.agent), "b", &bare_map());
    stage.play(1);
    assert!(stage.agency.view(below, &stage.world).has_new_mission() && stage.agency.is_busy());
    assert_eq!(stage.play(1), ["Idle>Work new mission"]);
    stage.play(3);
    let news = Vec::from_iter(stage.agency.view(stage.agent, &stage.world).events().new_events());
    assert!(matches!(news[..], [only] if only.from == Some(below)
        && only.message == Message::Ended(Outcome::Completed("done".into()))));
}

#[test]
fn an_interrupted_context_is_entered_again_and_keeps_what_it_knew() {
    let mut stage = Stage::alarmed(|| Transition::interrupt(step("Flee"), "it rang"));
    let expected =
        ["Work>Flee alarm", "Flee>Work context completed", "Work>Rest context completed"];
    assert_eq!(stage.play(4), expected);
    assert_eq!([stage.count("a enters Work"), stage.count("a acts in Work")], [2, 2]);
}

#[test]
fn a_context_that_has_completed_is_not_resumed() {
    let mut stage = Stage::alarmed(|| Transition::interrupt(step("Flee"), "it rang"));
    stage.world.alarm = false;
    stage.play(1);
    stage.world.alarm = true;
    assert_eq!(stage.play(3), ["Work>Flee alarm", "Flee>Rest context completed"]);
}

#[test]
fn a_rule_can_replace_skip_or_replan() {
    let mut stage = Stage::alarmed(|| Transition::replace(step("Flee"), ""));
    assert_eq!(stage.play(3), ["Work>Flee alarm", "Flee>Rest context completed"]);
    assert_eq!(Stage::alarmed(|| Transition::proceed("")).play(1), ["Work>Rest alarm"]);
    let mut stage = Stage::alarmed(|| Transition::replan(""));
    assert_eq!(stage.play(2), ["Work>Work alarm"]);
    assert_eq!(stage.count("a enters Work"), 2);
}

#[test]
fn a_mission_that_is_given_up_fails_after_its_last_context() {
    let mut stage = Stage::alarmed(|| Transition::fail(Some(step("Flee")), "it rang"));
    stage.play(2);
    assert_eq!(stage.outcome(), None);
    stage.play(1);
    assert_eq!(stage.outcome(), Some(&Outcome::Failed("it rang".into())));
}

#[test]
fn a_rule_holds_in_its_contexts_and_a_universal_one_in_all() {
    let ring = |agent: &sandtable_cxbr::View<Script>| {
        agent.world().alarm.then(|| Transition::interrupt(step("Flee"), ""))
    };
    let map = bare_map().rule(["Work"], "own", ring).universal("any", ring);
    for (context, expected) in [("Work", "Work>Flee own"), ("Rest", "Rest>Flee any")] {
        let mut stage = Stage::new(map.clone(), &[context]);
        stage.play(1);
        stage.world.alarm = true;
        assert_eq!(stage.play(1), [expected]);
    }
}

#[test]
fn a_reaction_after_the_mission_leaves_its_outcome_alone() {
    let map = bare_map().rule(["Idle"], "alarm", |agent| {
        agent.world().alarm.then(|| Transition::interrupt(step("Fall"), ""))
    });
    let mut stage = Stage::new(map, &["Blink"]);
    stage.play(2);
    stage.world.alarm = true;
    assert_eq!(stage.play(3), ["Idle>Fall alarm", "Fall>Idle context failed"]);
    assert_eq!(stage.outcome(), Some(&Outcome::Completed("at once".into())));
}

#[test]
fn a_minor_context_has_control_for_a_while() {
    let mut stage = Stage::new(bare_map(), &["Errand"]);
    assert_eq!(stage.play(1), ["Idle>Errand new mission", "Errand>Fetch minor context"]);
    assert_eq!(stage.agency.view(stage.agent, &stage.world).context_name(), "Errand");
    assert_eq!(stage.play(2), ["Fetch>Errand minor context", "Errand>Idle context completed"]);
    assert_eq!(stage.count("a enters Errand"), 1);
}

#[test]
fn a_minor_context_that_fails_fails_the_mission() {
    let mut stage = Stage::new(bare_map(), &["Stunt", "Rest"]);
    stage.play(2);
    assert_eq!(stage.outcome(), Some(&Outcome::Failed("it fell".into())));
}

#[test]
fn minor_contexts_that_end_at_once_cannot_hang_a_tick() {
    assert_eq!(Stage::new(bare_map(), &["Fidget"]).play(1).len(), 9);
}

#[test]
fn the_log_shows_every_new_event_once_and_keeps_only_so_many_old_ones() {
    let mut stage = Stage::new(bare_map(), &[]);
    stage.play(1);
    for _ in 0..50 {
        (0..100).for_each(|number| stage.agency.report(stage.agent, number));
        stage.play(1);
        let log = stage.agency.view(stage.agent, &stage.world).events();
        assert_eq!(log.new_events().count(), 100);
        assert!(log.all().count() <= 100 + EventLog::<u32>::KEPT);
    }
    stage.play(1);
    let log = stage.agency.view(stage.agent, &stage.world).events();
    assert_eq!((log.new_events().count(), log.all().count()), (0, EventLog::<u32>::KEPT));
    assert_eq!(log.all().next_back().unwrap().message, Message::Report(99));
}
