//! The analyst in a run, and `sandtable analyse` on its recording.

use serde_json::Value;

use crate::documents::{self, BLUE_PLATOON, RED_TANKS, task, unit};
use crate::harness::{Desk, corpus, find, list, number, project, text};

const OURS: &str = r#"version 1
line lines "LAKE ROAD" (69.73, 23.3) (69.73, 24.1)
context road of platoon = crossing lines
event over_the_road for unit = p: platoon.crossed(group = "lines", side = "Blue") report "{p.unit_name} is over {p.place}"
expect answered for c: first_contact(force = 1) then eventually shot(_, _, 1) within 1s called "Blue held its fire"
"#;

fn analysed(desk: &Desk, flags: &[&str]) -> Vec<Value> {
    let output = desk.call(&[&["analyse", "out", "--json"], flags].concat());
    assert_eq!((output.code, &*output.stderr), (Some(0), ""));
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn of_rule<'a>(findings: &'a [Value], rule: &str) -> Vec<&'a Value> {
    findings.iter().filter(|finding| finding["rule"] == rule).collect()
}

#[test]
fn live_and_offline_give_the_same_findings_and_the_digest_is_that_with_no_analyst() {
    let desk = Desk::new();
    desk.write("ours.rules", OURS);
    for flags in [&["--in-process", "--cgf=aggregate"][..], &["--cgf-per-side", "--until=170m"]] {
        let without = desk.run(&[flags, &["--no-analyst"]].concat());
        let afterwards = analysed(&desk, &["--all", "--rules=ours.rules"]);
        let with = desk.run(&[flags, &["--rules=ours.rules"]].concat());
        assert!(without["findings"].is_null() && afterwards.len() > 20);
        assert_eq!(
            (&with["digest"], list(&with, "findings")),
            (&without["digest"], &afterwards[..])
        );
        assert_eq!(analysed(&desk, &[]), afterwards);
    }
}

#[test]
fn what_is_found_in_the_built_in_exercise_agrees_with_its_outcome() {
    let desk = Desk::new();
    let summary = desk.run(&["--in-process"]);
    let findings = list(&summary, "findings");
    for objective in list(&summary["verdict"], "objectives") {
        let seizures = of_rule(findings, "objective_seized");
        let seizure =
            seizures.iter().find(|it| text(it, "text").ends_with(text(objective, "name")));
        assert!(
            (number(seizure.unwrap(), "time_s") - number(objective, "taken_s")).abs() < 300.0,
            "{objective}"
        );
    }
    let crossing = of_rule(findings, "phase_line_crossed")
        .into_iter()
        .find(|it| it["attributes"]["place"] == "RL OAK");
    let released = number(find(&summary, "tasks", "B4"), "start_s");
    assert!((number(crossing.unwrap(), "time_s") - released).abs() < 15.0);
    let is_broken = |it: &&Value| {
        number(it, "lost") >= 0.6 * number(it, "vehicles") && text(it, "name").ends_with("Coy")
    };
    for unit in list(&summary, "units")
        .iter()
        .filter(is_broken)
        .filter(|it| !text(it, "name").contains('/'))
    {
        assert!(
            of_rule(findings, "unit_ineffective").iter().any(|it| it["unit"] == unit["id"]),
            "{unit}"
        );
    }
    let count = |rule| of_rule(findings, rule).len();
    assert_eq!(
        ["first_contact", "fire_against_the_rules", "boundary_violated"].map(count),
        [2, 0, 0]
    );
    let support = of_rule(findings, "support_in_position");
    assert_eq!(support.iter().filter(|it| it["status"] == "fulfilled").count(), 2);
    assert!(
        desk.read("out/report.html")
            .contains("Fulfilled: D Coy is in position before C Coy assaults")
    );
}

#[test]
fn support_that_has_failed_before_the_assault_is_not_in_position() {
    let summary = Desk::new().run(&["--in-process", "--set=side.Red.strength=3", "--until=3h"]);
    assert_eq!(find(&summary, "tasks", "B7")["status"], "failed");
    let verdicts = of_rule(list(&summary, "findings"), "support_in_position");
    assert!(
        verdicts.iter().any(|it| it["status"] == "violated")
            && verdicts.iter().all(|it| it["status"] != "fulfilled")
    );
}

#[test]
fn a_march_into_hidden_tanks_is_an_ambush_and_a_march_past_none_is_not() {
    for (x, ambushes) in [(0.3, 1), (9.0, 0)] {
        let (desk, units) = (
            Desk::new(),
            [unit("A", BLUE_PLATOON, "", (0.0, -6.0)), unit("R", RED_TANKS, "", (x, 0.0))],
        );
        documents::write(&desk, &units, &[task("T", "A", "MOVE", &[(0.0, 3.0)], "")]);
        let summary = desk.run(&["scenario.xml", "order.xml", "--in-process"]);
        let found = of_rule(list(&summary, "findings"), "ambush");
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| text(it, "text"))),
            vec!["A is ambushed"; ambushes]
        );
    }
}

#[test]
fn new_questions_are_put_to_an_old_run_and_only_their_answers_are_shown() {
    let desk = Desk::new();
    desk.write("ours.rules", OURS);
    desk.run(&["--in-process", "--until=70m", "--rules=ours.rules"]);
    let printed = desk.call(&["analyse", "out", "--rules", "ours.rules"]).stdout;
    assert!(
        printed.contains("B Coy is over LAKE ROAD") && printed.contains("Violated: answered"),
        "{printed}"
    );
    assert!(!printed.contains("first_contact"));

    desk.run(&["--in-process", "--until=70m"]);
    desk.write("all.rules", &desk.call(&["analyse", "--print", "rules"]).stdout);
    assert_eq!(analysed(&desk, &["--rules=all.rules"]), analysed(&desk, &[]));
}

#[test]
fn the_manuals_rules_find_who_reaches_their_area() {
    let (desk, manual) =
        (Desk::new(), std::fs::read_to_string(project("docs/analyst.md")).unwrap());
    let rules =
        manual.split("```").find_map(|block| block.strip_prefix("text\nversion 1")).unwrap();
    desk.write("ours.rules", &format!("version 1{rules}"));
    let summary = desk.run(&["--in-process", "--until=90m", "--rules=ours.rules"]);
    let arrivals = of_rule(list(&summary, "findings"), "at_the_bridge");
    assert_eq!(
        Vec::from_iter(arrivals.iter().map(|it| text(it, "text"))),
        ["B Coy reaches the bridge"]
    );
}

#[test]
fn a_mistake_in_a_rule_file_gets_its_line_and_a_hint_before_anything_runs() {
    let desk = Desk::new();
    desk.run(&["--in-process", "--until=10s"]);
    for (line, hint) in [
        ("event e = ambsh", "the closest is `ambush`"),
        ("point p \"P\" (169, 23)", "in degrees"),
        ("event e = platoon.changed(attribute = \"contxt\")", "the closest is `context`"),
        ("event e = loss report \"x\" called \"ambush\"", "another title"),
    ] {
        desk.write("bad.rules", &format!("version 1\n\n{line}\n"));
        for command in [&["analyse", "out", "--rules"][..], &["run", "--rules"], &["check"]] {
            let output = desk.call(&[command, &["bad.rules"]].concat());
            let said = output.stdout + &output.stderr;
            assert!(
                output.code == Some(1) && said.contains("bad.rules:3:") && said.contains(hint),
                "{said}"
            );
        }
    }
    assert!(!desk.path("runs").exists());
}

#[test]
fn a_rule_that_hits_the_limit_warns_in_the_summary() {
    let desk = Desk::new();
    desk.write(
        "ours.rules",
        "version 1 limit 20 event never = every platoon.velocity_changed -> ambush(id = \"\")",
    );
    let summary = desk.run(&["--in-process", "--until=20m", "--rules=ours.rules"]);
    assert!(
        summary["warnings"]
            .to_string()
            .contains("the rule never has had more than 20 partial matches")
    );
    let batch = desk.call(&["batch", "--runs=1", "--until=20m", "--rules=ours.rules"]).stdout;
    assert!(batch.contains("with seed 1, the rule never has had"), "{batch}");
}

#[test]
#[ignore = "needs the corpus"]
fn our_own_forces_are_never_accused_of_misconduct() {
    for name in ["larvik", "tno", "stp_coa"] {
        let [scenario, order] =
            ["init", "order"].map(|part| corpus(&format!("c2/c2sim/{name}_{part}.xml")));
        let desk = Desk::new();
        let summary = desk.run(&[&scenario, &order, "--in-process", "--until=2h"]);
        let findings = list(&summary, "findings");
        assert!(findings.len() > 5 && *findings == analysed(&desk, &[]));
        assert!(
            ["fire_against_the_rules", "boundary_violated"]
                .iter()
                .all(|it| of_rule(findings, it).is_empty())
        );
    }
}
