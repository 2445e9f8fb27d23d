//! Comparing plans.

use super::{column, order, skirmish};
use crate::documents::{task, wrap};
use crate::harness::{find, list};

#[test]
fn a_plan_compared_with_itself_shows_no_difference() {
    let desk = skirmish();
    desk.write("copy.xml", &desk.read("order.xml"));
    let printed =
        desk.succeed("batch exercise.toml --runs 6 --out b --plan base --plan same=copy.xml");
    let rows = desk.rows("b");
    let digests = column(&rows, "digest");
    assert!(digests[..6] == digests[6..] && digests[0] != digests[1], "{digests:?}");
    assert!(
        printed.contains("No difference") && printed.contains("0.00 (in all 6 pairs)"),
        "{printed}"
    );
    assert!(printed.contains("0 points (in all 6 pairs)") && !printed.contains("sooner"));
}

#[test]
fn the_verdict_names_the_plan_that_is_clearly_quicker() {
    let desk = skirmish();
    let start = crate::documents::after("", "Start", "PT30M");
    let late = desk
        .read("order.xml")
        .replace("</ManeuverWarfareTask>", &format!("{start}</ManeuverWarfareTask>"));
    desk.write("late.xml", &late);
    let printed =
        desk.succeed("batch exercise.toml --runs 2 --cgf aggregate --plan late.xml --plan base");
    assert!(
        printed.contains("\"base\" takes \"T1\" sooner than \"late\", by 00:30:0"),
        "{printed}"
    );
    assert_eq!(printed.matches("sooner").count(), 1, "{printed}");
    let printed = desk.succeed("batch exercise.toml --runs 1 --plan late.xml --plan base");
    assert!(printed.contains("play at least two"), "{printed}");
}

#[test]
fn all_plans_are_held_to_the_objectives_of_the_exercises_own_order() {
    let desk = skirmish();
    desk.append("exercise.toml", "[[success.objective]]\nname = 'T1'");
    let printed = desk
        .succeed("batch exercise.toml --runs 12 --out b --plan timid.xml --plan bold=order.xml");
    assert!(printed.contains("\"bold\" is better than \"timid\""), "{printed}");
    let timid = &desk.rows("b")[0];
    assert_eq!([&timid["taken_s:T1"], &timid["shortfalls"]], ["", "T1 was not held"]);
}

#[test]
fn losses_decide_between_plans_that_succeed_alike_but_not_between_those_that_never_do() {
    let desk = skirmish();
    desk.append(
        "exercise.toml",
        "[[success.objective]]\nname = 'Start'\nlat = 59.973\nlon = 10\nradius_m = 1000",
    );
    let command =
        "batch exercise.toml --runs 20 --plan base --plan timid.xml --set side.red.strength=2";
    let printed = desk.succeed(command);
    assert!(
        printed.contains("\"timid\" is better:") && printed.contains("fewer vehicles"),
        "{printed}"
    );
    let printed = desk.succeed(&format!("{command} --set success.objective.start.lat=61"));
    assert!(printed.contains("Neither \"timid\" nor \"base\" has succeeded"), "{printed}");
}

#[test]
fn a_plan_plays_as_the_exercise_would_with_that_file() {
    let desk = skirmish();
    assert_eq!(
        desk.digest("scenario.xml order.xml --plan timid.xml"),
        desk.digest("scenario.xml timid.xml")
    );
}

#[test]
fn of_an_order_for_both_sides_only_the_judged_sides_tasks_are_replaced() {
    let desk = skirmish();
    let [own, enemy] =
        [("T1", "A"), ("R1", "R")].map(|(id, unit)| task(id, unit, "MOVE", &[(1.0, 0.0)], ""));
    desk.write("order.xml", &wrap("OrderBody", &[own, enemy]));
    let [own, enemy] =
        [("T2", "A"), ("R2", "S")].map(|(id, unit)| task(id, unit, "MOVE", &[(0.0, -5.0)], ""));
    desk.write("both.xml", &wrap("OrderBody", &[enemy, own.clone()]));
    desk.write("own.xml", &order(own));
    for plan in ["own.xml", "both.xml"] {
        let summary = desk.run(&["exercise.toml", "--plan", plan, "--in-process"]);
        assert_eq!(
            Vec::from_iter(list(&summary, "tasks").iter().map(|it| &it["id"])),
            ["R1", "T2"]
        );
        assert_eq!(find(&summary, "tasks", "T2")["status"], "completed");
        assert_eq!(
            summary["warnings"].to_string().contains("left out: \\\"R2"),
            plan == "both.xml"
        );
    }
}

#[test]
fn a_plan_that_is_no_order_for_the_judged_side_is_refused_before_anything_is_written() {
    let desk = skirmish();
    desk.write("red.xml", &order(task("R1", "R", "MOVE", &[(0.0, 2.0)], "")));
    for (plans, words) in [
        ("red.xml", "red.xml has no task for"),
        ("x=scenario.xml", "this is a scenario, where an order is wanted"),
        ("x=missing.xml", "there is no file or plan \"missing.xml\""),
        ("x=order.xml --plan x=timid.xml", "two plans are called \"x\""),
    ] {
        desk.assert_refused(&format!("batch exercise.toml --plan {plans}"), words);
    }
    assert!(!desk.path("batches").exists());
    desk.succeed("batch exercise.toml --runs 1 --plan red.xml --set success.side=red");
}

#[test]
fn a_plan_that_succeeds_by_trying_less_is_not_called_better() {
    let printed = skirmish().succeed("batch exercise.toml --runs 8 --plan base --plan timid.xml");
    assert!(!printed.contains("\"timid\" is better"), "{printed}");
    assert!(printed.contains("Neither is plainly better"), "{printed}");
    assert!(
        printed.contains("\"timid\" takes 0.0 objectives in a run, and \"base\" takes 1.0"),
        "{printed}"
    );
}

#[test]
fn without_chance_one_outcome_decides_and_a_case_that_goes_the_other_way_is_named() {
    let desk = skirmish();
    let command = "batch exercise.toml --runs 2 --cgf aggregate --plan base --plan timid.xml";
    desk.append("exercise.toml", "[[success.objective]]\nname = 'Goal'\nlat = 60\nlon = 10");
    // The attack passes the first two places, and the timid plan ends at the last.
    let printed =
        desk.succeed(&format!("{command} --sweep success.objective.goal.lat=60,59.99,59.964"));
    assert!(printed.contains("\"base\" is better than \"timid\": it succeeds in 67%"), "{printed}");
    assert!(
        printed.contains("other way round in \"timid, success.objective.goal.lat=59.964\""),
        "{printed}"
    );
}
