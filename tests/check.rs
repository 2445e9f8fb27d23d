//! `sandtable check`.

use serde_json::{Value, json};

use crate::documents::{BLUE_BATTALION, BLUE_COMPANY, BLUE_PLATOON, after, task, unit, write};
use crate::harness::{Desk, corpus, list, text};

/// The exit status, and the object for each file.
fn check(desk: &Desk, files: &[&str]) -> (Option<i32>, Vec<Value>) {
    let output = desk.call(&[&["check", "--json"], files].concat());
    (output.code, output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

fn ball(attributes: &str) -> String {
    format!(
        "<objectModel><objects>\n<objectClass name='Ball'>{attributes}</objectClass></objects></objectModel>"
    )
}

#[test]
fn a_fom_is_described_and_counted() {
    let desk = Desk::new();
    desk.write("a.xml", &ball("<attribute name='X' dataType='HLAcount'/>"));
    let counts = json!({
        "object_classes": 1, "attributes": 1, "interaction_classes": 0, "parameters": 0, "data_types": 0
    });
    let expected = json!({
        "file": "a.xml", "kind": "fom", "details": [], "dialect": "IEEE 1516-2000",
        "warnings": [], "errors": [], "counts": counts
    });
    assert_eq!(check(&desk, &["a.xml"]), (Some(0), vec![expected]));
    assert_eq!(
        desk.call(&["check", "a.xml"]).stdout,
        "a.xml: fom (IEEE 1516-2000), 0 errors, 0 warnings\n  \
         1 object class, 1 attribute, 0 interaction classes, 0 parameters, 0 data types\n"
    );
}

#[test]
fn undefined_types_are_one_warning() {
    let desk = Desk::new();
    desk.write(
        "a.xml",
        &ball("<attribute name='X' dataType='P'/><attribute name='Y' dataType='Q'/>"),
    );
    let (code, found) = check(&desk, &["a.xml"]);
    assert_eq!((code, list(&found[0], "warnings").len()), (Some(0), 1));
    assert!(found[0]["warnings"][0].as_str().unwrap().starts_with("2 data types are not defined"));
}

#[test]
fn modules_that_conflict_are_an_error_with_both_places() {
    let desk = Desk::new();
    desk.write("a.xml", &ball("<attribute name='X'/>"));
    desk.write("b.xml", &ball("<attribute name='Y'/>"));
    let (code, found) = check(&desk, &["a.xml", "b.xml"]);
    let error = found[1]["errors"][0].as_str().unwrap();
    assert!(code == Some(1) && error.contains("a.xml:2") && error.contains("b.xml:2"), "{error}");
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let desk = Desk::new();
    desk.write("cut.xml", "<objectModel><objects>");
    desk.write("good.xml", &ball(""));
    let (code, found) = check(&desk, &["missing.xml", "cut.xml", "good.xml"]);
    let summary: Vec<_> =
        found.iter().map(|f| (f["kind"].as_str(), list(f, "errors").len())).collect();
    assert_eq!((code, summary), (Some(1), vec![(None, 1), (Some("fom"), 1), (Some("fom"), 0)]));
}

#[test]
fn documents_and_exercises_are_told_apart_and_an_order_may_come_alone() {
    let desk = Desk::new();
    desk.call(&["init", "."]);
    let (code, found) = check(&desk, &["blue-order.xml", "scenario.xml", "exercise.toml", "."]);
    let kinds: Vec<_> = found.iter().map(|finding| text(finding, "kind")).collect();
    assert_eq!((code, kinds), (Some(0), vec!["order", "scenario", "exercise", "exercise"]));
    assert_eq!(check(&desk, &["blue-order.xml"]).0, Some(0));
}

#[test]
#[ignore = "needs the corpus"]
fn every_fom_of_the_corpus_is_counted_as_expected() {
    let table = std::fs::read_to_string(corpus("fom/EXPECTED.tsv")).unwrap();
    let rows = table.lines().filter(|row| !row.starts_with('#'));
    let rows: Vec<Vec<_>> = rows.map(|row| row.split('\t').collect()).collect();
    let edition = rows[0].iter().position(|&heading| heading == "edition").unwrap();
    for row in &rows[1..] {
        let (code, found) = check(&Desk::new(), &[&corpus(&format!("fom/{}", row[0]))]);
        assert_eq!((code, text(&found[0], "kind")), (Some(0), "fom"), "{}", found[0]);
        assert!(text(&found[0], "dialect").ends_with(&row[edition][..4]), "{}", found[0]);
        for (key, count) in rows[0].iter().zip(row).skip(1).take(5) {
            assert_eq!(found[0]["counts"][key].to_string(), *count, "{key} of {}", row[0]);
        }
    }
}

#[test]
fn a_scenario_and_an_order_give_the_order_of_battle_and_the_tasks_with_their_lines() {
    let desk = Desk::new();
    let units =
        [unit("B", BLUE_BATTALION, "", (0.0, 0.0)), unit("A", BLUE_COMPANY, "B", (0.0, 0.0))];
    let tasks = [
        task("go", "A", "BYPASS", &[(0.0, 1.0), (0.0, 9.0)], "<Duration>PT5M</Duration>"),
        task(
            "hit",
            "A",
            "ATTACK",
            &[],
            &(after("go", "End", "PT2M") + "<AffectedEntity>A</AffectedEntity>"),
        ),
    ];
    write(&desk, &units, &tasks);
    let told = desk.call(&["check", "scenario.xml", "order.xml"]).stdout;
    for expected in [
        "Friendly, which fights nobody:\n    B: battalion, 12 vehicles, at 60.0000, 10.0000\n      A: company, 12 vehicles",
        "line 2: go, A, BYPASS: played as move, 2 points, for 00:05:00",
        "line 3: hit, A, ATTACK: where it stands, 00:02:00 after go ends",
        "so the task will be late: \"go\"\n    --> order.xml:2:",
        "1 task aimed at the unit that is to do it",
    ] {
        assert!(told.contains(expected), "{expected}\n{told}");
    }
}

#[test]
fn every_fault_of_a_scenario_is_told_at_once_and_repeats_are_folded() {
    let desk = Desk::new();
    let broken =
        |id: usize, latitude: &str| {
            let unit = unit(&format!("U{id}"), BLUE_PLATOON, "", (0.0, 0.0));
            unit.replacen("<Latitude>", &format!("<Latitude>{latitude}</Latitude><Old>"), 1)
                .replacen("</Latitude><Longitude>", "</Old><Longitude>", 1)
        };
    write(
        &desk,
        &Vec::from_iter((0..6).map(|id| broken(id, if id == 1 { "95" } else { "north" }))),
        &[],
    );
    let (code, found) = check(&desk, &["scenario.xml"]);
    let errors =
        Vec::from_iter(list(&found[0], "errors").iter().map(|error| error.as_str().unwrap()));
    assert!(code == Some(1) && errors.len() == 2, "{errors:#?}");
    assert!(errors[0].starts_with(
        "Latitude \"north\" is not a number; so too on lines 4, 5, 6 and 1 more (scenario.xml:2:"
    ));
}

#[test]
#[ignore = "needs the corpus"]
fn every_document_of_the_corpus_has_the_expected_kind_and_counts() {
    let table = std::fs::read_to_string(corpus("c2/EXPECTED.tsv")).unwrap();
    for row in table.lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))) {
        let (_, found) = check(&Desk::new(), &[&corpus(&format!("c2/{}", row[0]))]);
        assert_eq!(found[0]["kind"], row[1], "{}", row[0]);
        match ["units", "equipment", "tasks"].map(|key| found[0]["counts"][key].to_string()) {
            _ if row[2] == "-" => {
                assert!(found[0]["errors"].to_string().contains("malformed.xml:33:"))
            }
            counts => assert_eq!(counts, row[2..5], "{}", row[0]),
        }
    }
}
