//! The paper's examples, on traces that match and on traces that nearly do.

use sandtable_events::{Monitor, Percepts, Proposition, Status};

use super::{Trace, seconds};

const SOCCER: &str = include_str!("../../examples/soccer.rules");
const NONE: [&str; 0] = [];

/// Su stands at the ball, and Ras some way off.
fn pitch() -> Trace {
    let mut trace = Trace::new(SOCCER);
    trace.put(0.0, "ball", "ball", [20.0, 0.0, 0.0]);
    trace.put(0.0, "player", "su", [19.0, 0.0, 0.0]);
    trace.put(0.0, "player", "ras", [25.0, 15.0, 0.0]);
    trace
}

/// After an animation at 1.2 s, the ball is at each of some lengths and heights at a time.
fn kick(player: &str, animation: &str, flight: &[(f64, f64, f64)]) -> Trace {
    let mut trace = pitch();
    trace.tell(1.2, "animation", [("player", player.into()), ("name", animation.into())]);
    flight.iter().for_each(|&(time, x, z)| trace.put(time, "ball", "ball", [x, 0.0, z]));
    trace.at(40.0);
    trace
}

fn goals(trace: &Trace) -> Vec<String> {
    trace.found("goal_score_by_up_kick", &["player", "goal"])
}

#[test]
fn a_goal_by_an_up_kick_is_found_level_by_level() {
    let trace = kick("su", "run, up shot", &[(1.5, 30.0, 3.0), (2.5, 51.0, 0.0)]);
    assert_eq!(trace.found("up_kick", &["player"]), ["1.2-1.2 su"]);
    assert_eq!(trace.found("up_kick_land", &["player"]), ["1.2-4 su"]);
    assert_eq!(goals(&trace), ["1.2-4.5 su goal_b"]);
    let goal = trace.of("goal_score_by_up_kick").next().unwrap();
    assert_eq!(goal.report(), Some("su scores in goal_b by an up-kick"));
    let kick = &goal.constituents()[0].constituents()[0];
    assert_eq!(
        Vec::from_iter(kick.constituents().iter().map(|it| it.kind())),
        ["ball", "animation"]
    );
}

#[test]
fn a_ball_that_is_slow_to_rise_still_counts() {
    let flight = [(1.21, 20.0, 0.0), (1.22, 20.0, 0.0), (1.3, 30.0, 3.0), (2.5, 51.0, 0.0)];
    assert_eq!(goals(&kick("su", "up shot", &flight)).len(), 1);
}

#[test]
fn each_near_miss_of_a_goal_stops_at_its_level() {
    let (into_the_goal, along_the_ground) =
        ([(1.5, 30.0, 3.0), (2.5, 51.0, 0.0)], [(2.5, 51.0, 0.0)]);
    let (short, rolling_in_late) = ([(1.5, 30.0, 3.0), (2.5, 49.0, 0.0)], (5.0, 51.0, 0.0));
    for (player, animation, flight, levels) in [
        ("ras", "up shot", &into_the_goal[..], 0),
        ("su", "down shot", &into_the_goal, 0),
        ("su", "up shot", &along_the_ground, 1),
        ("su", "up shot", &[(1.5, 51.0, 3.0)], 1),
        ("su", "up shot", &short, 2),
        ("su", "up shot", &[short[0], short[1], rolling_in_late], 2),
    ] {
        let trace = kick(player, animation, flight);
        let found =
            ["up_kick", "up_kick_land", "goal_score_by_up_kick"].map(|it| trace.of(it).count());
        assert_eq!(found, [0, 1, 2].map(|level| usize::from(level < levels)), "{flight:?}");
    }
}

fn examinations(checks: &[(f64, &str, &str)]) -> Vec<String> {
    let mut trace = Trace::new(include_str!("../../examples/clinic.rules"));
    for &(time, doctor, check) in checks {
        let text = format!("checked_{check}({doctor})");
        trace.tell(time, "message", [("doctor", doctor.into()), ("text", text.into())]);
    }
    trace.at(9000.0);
    trace.found("done_basic_clinical_exam", &["doctor"])
}

#[test]
fn an_examination_is_four_checks_in_any_order_by_one_doctor_within_twenty_minutes() {
    let three =
        [(1000.0, "ann", "ECG"), (1100.0, "ann", "pulse"), (1200.0, "ann", "urine_dipstick")];
    let then = |more: &[_]| examinations(&[&three, more].concat());
    assert_eq!(then(&[(2200.0, "ann", "BP")]), ["1000-2200 ann"]);
    assert_eq!(then(&[(2200.001, "ann", "BP")]), NONE);
    assert_eq!(then(&[(1300.0, "bob", "BP")]), NONE);
    assert_eq!(then(&[(1300.0, "ann", "pulse")]), NONE);
    let afresh = ["BP", "pulse", "ECG", "urine_dipstick"].map(|check| (3000.0, "ann", check));
    assert_eq!(then(&afresh), ["3000-3000 ann"]);
}

/// Su passes to Ras, who has the ball at 3 s, and then runs with each velocity from a time on.
fn give_and_go(run: &[(f64, [f64; 2])]) -> Vec<String> {
    let mut trace = pitch();
    trace.tell(1.0, "animation", [("player", "su".into()), ("name", "up shot".into())]);
    trace.at(2.0).update("player", "su").unwrap().velocity([4.0, 0.0, 0.0]);
    trace.put(2.0, "ball", "ball", [22.0, 8.0, 2.0]);
    trace.put(3.0, "ball", "ball", [25.0, 14.0, 0.0]);
    for &(time, [x, y]) in run {
        trace.at(time).update("player", "su").unwrap().velocity([x, y, 0.0]);
    }
    trace.at(20.0);
    trace.judged()
}

#[test]
fn the_give_and_go_is_fulfilled_only_by_running_on_all_the_way() {
    assert_eq!(give_and_go(&[]), ["Activated 3", "Fulfilled 6"]);
    assert_eq!(give_and_go(&[(4.0, [4.0, 2.0])]), ["Activated 3", "Fulfilled 6"]);
    assert_eq!(give_and_go(&[(6.0, [0.0; 2])]), ["Activated 3", "Fulfilled 6"]);
    assert_eq!(give_and_go(&[(5.7, [0.0; 2])]), ["Activated 3", "Violated 5.7"]);
    assert_eq!(
        give_and_go(&[(4.0, [-4.0, 0.0]), (4.1, [4.0, 0.0])]),
        ["Activated 3", "Violated 4"]
    );
    assert_eq!(give_and_go(&[(2.5, [0.0, 4.0])]), ["Activated 3", "Violated 3"]);
}

#[test]
fn an_agent_starts_and_stops_rules_while_it_runs() {
    let mut trace = pitch();
    trace.at(1.0).start("kept", "#once", "always possession(ball, su)").unwrap();
    trace.at(1.0).start("given up", "#once", "always possession(ball, su)").unwrap();
    assert!(trace.at(2.0).stop("given up") && !trace.observer.stop("given up"));
    assert_eq!(trace.observer.open().len(), 1);
    trace.put(3.0, "ball", "ball", [0.0; 3]);
    trace.at(4.0);
    let last = trace.verdicts.last().unwrap();
    assert_eq!(trace.judged(), ["Activated 1", "Activated 1", "Violated 3"]);
    assert_eq!(
        (&*last.rule, last.since.time, last.since.state < last.at.state),
        ("kept", seconds(1.0), true)
    );
    let error = trace.observer.start("x", "#once", "always posession(ball)").unwrap_err();
    assert_eq!(error.hint, "the closest is `possession`");
}

#[test]
fn a_proposition_refers_to_the_state_in_which_its_event_began() {
    let pass = |from| [Proposition::new("pass", ["su".into(), "ras".into()]).began(seconds(from))];
    let mut monitor = Monitor::new();
    monitor.start("onside", "pass(su, ras)", "not pass(su, _) began when offside(ras)").unwrap();
    monitor.start("from the second state", "pass", "pass began when #1").unwrap();
    monitor.step(seconds(0.0), &[]);
    monitor.step(seconds(1.0), &[Proposition::new("offside", ["ras".into()])]);
    monitor.step(seconds(2.0), &[]);
    for (time, from, wanted) in [
        (3.0, 1.0, [Status::Violated, Status::Fulfilled]),
        (4.0, 2.0, [Status::Fulfilled, Status::Violated]),
    ] {
        let verdicts = monitor.step(seconds(time), &pass(from));
        assert_eq!([verdicts[1].status, verdicts[3].status], wanted);
    }
}

#[test]
fn an_agent_that_looks_seldom_gets_only_what_has_changed_and_misses_no_event() {
    let (Trace { mut observer, .. }, mut percepts) = (pitch(), Percepts::default());
    let show = |all: Vec<Proposition>| {
        Vec::from_iter(all.iter().filter(|it| !it.name.contains('.')).map(|it| it.to_string()))
    };
    observer.advance(seconds(1.0), |snapshot| percepts.see(snapshot));
    assert_eq!(show(percepts.changes().added), ["possession(ball, su)"]);
    observer.tell("animation", [("player", "su".into()), ("name", "wave".into())]).unwrap();
    observer.update("ball", "ball").unwrap().position([25.0, 14.0, 0.0]);
    observer.advance(seconds(9.0), |snapshot| percepts.see(snapshot));
    let changes = percepts.changes();
    assert_eq!(show(changes.added), ["animation(su, wave)", "possession(ball, ras)"]);
    assert_eq!(show(changes.removed), ["possession(ball, su)"]);
    observer.advance(seconds(20.0), |snapshot| percepts.see(snapshot));
    assert_eq!(show(percepts.changes().removed), ["animation(su, wave)"]);
    assert_eq!(percepts.changes(), Default::default());
}
