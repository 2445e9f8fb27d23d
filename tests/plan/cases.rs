//! What the planner learns.

use serde_json::Value;

use super::{HILL, call, hill, hill_tasks, plan};
use crate::documents::{task, wrap};
use crate::harness::{Desk, list};

fn cases(desk: &Desk) -> Vec<Value> {
    desk.read("plans/cases.jsonl")
        .lines()
        .skip(1)
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn an_officers_order_becomes_a_case_that_a_later_search_takes_up() {
    let desk = hill("Scouts", "Tanks", HILL);
    desk.write(
        "good.xml",
        &wrap("OrderBody", &hill_tasks("Tanks", "Scouts")).replace("Take", "Other"),
    );
    let learn = || desk.call(&["plan", ".", "--learn", "good.xml"]).stdout;
    assert!(learn().contains("now has it as case") && learn().contains("had it already"));
    let [case] = &cases(&desk)[..] else { panic!() };
    assert!(
        case["source"] == "person" && case["genome"].as_str().unwrap().starts_with("01"),
        "{case}"
    );
    assert!(!desk.path("plans/1").exists());

    let plan = plan(&desk, &[".", "--inflation", "5"]);
    assert_eq!((&plan["injected"], list(&plan["finalists"][0], "changes").len()), (&1.into(), 2));
    assert!(
        cases(&desk)[1..]
            .iter()
            .all(|it| it["source"] == "search" && it["problem"] == case["problem"])
    );

    desk.write("far.xml", &wrap("OrderBody", &[task("X", "Tanks", "DEFEND", &[(9.0, 9.0)], "")]));
    assert!(desk.call(&["plan", ".", "--learn", "far.xml"]).stderr.contains("no task in common"));
}

#[test]
fn cases_of_a_similar_problem_are_injected_and_misfits_and_a_torn_line_are_noted() {
    let desk = hill("Scouts", "Tanks", HILL);
    assert_eq!(plan(&desk, &["."])["injected"], 0);
    let count = cases(&desk).len();
    desk.edit("exercise.toml", "T-72 = 3", "T-72 = 2");
    assert_ne!(plan(&desk, &["."])["injected"], 0);
    assert!(cases(&desk).len() > count);

    let (whole, count) = (desk.read("plans/cases.jsonl"), cases(&desk).len());
    desk.write("plans/cases.jsonl", &format!("{whole}{{\"id\":\"12"));
    desk.write("order.xml", &wrap("OrderBody", &hill_tasks("Tanks", "Scouts")[1..]));
    let said = call(&desk, &["."]).stderr;
    assert!(
        said.contains(&format!("are skipped: {count}")) && said.contains("not written whole"),
        "{said}"
    );
    assert!(desk.read("plans/cases.jsonl").starts_with(&whole) && cases(&desk).len() > count);
}
