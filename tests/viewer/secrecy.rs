//! What each link may learn and do.

use serde_json::{Value, json};

use super::browser::agent;
use super::{Shown, distance, point};
use crate::harness::{Desk, list, number, text};

#[test]
fn a_blue_link_never_gets_an_unseen_red_unit_or_reds_orders() {
    let desk = Desk::new();
    let summary = desk.run(&["--in-process"]);
    let shown = Shown::start(&desk, &["replay", "out"]);
    let truth = shown.instructor.get("board");
    let of_red = |key| list(&truth, key).iter().filter(|it| it["force"] == 2);
    let mut secrets = Vec::from_iter(
        of_red("units").flat_map(|it| [text(it, "id").to_owned(), text(it, "name").into()]),
    );
    secrets.extend(
        of_red("tasks")
            .flat_map(|it| [it["id"].to_string(), it["verb"].to_string()])
            .filter(|it| it != "\"OBSRV\""),
    );
    secrets.extend(
        [&shown.instructor, &shown.red].map(|link| link.0.split('/').nth(3).unwrap().to_owned()),
    );
    let own = Vec::from_iter(
        list(&truth, "tasks").iter().filter(|it| it["force"] == 1).map(|it| it["verb"].to_string()),
    );
    secrets.retain(|secret| !own.contains(secret));
    let keep = |answer: Value| {
        let sent = answer.to_string();
        assert_eq!(secrets.iter().find(|secret| sent.contains(*secret)), None);
        answer
    };

    let red_unit = text(of_red("units").next().unwrap(), "id");
    let mut most_contacts = 0;
    for picture in ["", "picture=0", "picture=2"] {
        assert!(
            list(&keep(shown.blue.get(&format!("board?{picture}"))), "tasks")
                .iter()
                .all(|it| it["force"] == 1)
        );
        for time in (0..number(&summary, "sim_seconds") as u32).step_by(97) {
            let moment = keep(
                shown.blue.get(&format!("moment?{picture}&time={time}&span=60&unit={red_unit}")),
            );
            let scene = &moment["scene"];
            assert!(
                moment["detail"].is_null()
                    && list(scene, "wrecks").iter().all(|wreck| wreck[2] == 1)
            );
            assert!(list(scene, "shots").iter().all(|shot| shot["force"] == 1));
            // What Blue has in sight is within the best sight of a Blue unit, and at first that is nothing.
            for contact in list(scene, "contacts")
                .iter()
                .filter(|it| it["age"] == 0 && it["destroyed"] == false)
            {
                assert!(
                    list(scene, "units")
                        .iter()
                        .any(|unit| distance(point(&unit["at"]), point(&contact["at"])) < 5000.0)
                );
            }
            assert!(time > 0 || list(scene, "contacts").is_empty());
            most_contacts = most_contacts.max(list(scene, "contacts").len());
        }
    }
    assert!((10..=35).contains(&most_contacts), "{most_contacts}");
    let sight = |link: &super::Link, unit| link.fetch(&format!("api/sight?time=100&unit={unit}"));
    assert_eq!(sight(&shown.blue, red_unit), sight(&shown.blue, "nobody"));
    assert_ne!(sight(&shown.red, red_unit), sight(&shown.red, "nobody"));
}

#[test]
fn a_trainee_commands_only_its_own_side_and_another_origin_nothing() {
    let desk = Desk::new();
    let shown = Shown::start(&desk, &["demo", "--speed", "1"]);
    shown.instructor.until("the start", |it| {
        it["status"]["phase"] == "running" && number(&it["status"], "head") > 1.5
    });
    let (own, other) = (
        shown.blue.id_of("D Coy"),
        text(&list(&shown.red.get("board"), "units")[0], "id").to_owned(),
    );
    let task = |unit: &str, more: Value| {
        let mut form = json!({ "unit": unit, "verb": "MOVE", "route": [[0, 0]] });
        form.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        text(&shown.blue.post("task", form), "message").to_owned()
    };
    assert_eq!(task(&other, json!({})), task("nobody", json!({})));
    assert_eq!(task(&own, json!({ "replaces": "R1" })), "your side has no such task");
    for name in ["act", "document"] {
        assert_eq!(
            shown.blue.post(name, json!({ "act": "pause" }))["message"],
            "only the instructor may do that"
        );
    }
    let journal = desk.read("live/journal.jsonl");
    for origin in ["http://example.org", "null", "http://127.0.0.1:1"] {
        let request =
            agent().post(format!("{}api/act", shown.instructor.0)).header("Origin", origin);
        assert_eq!(request.send(json!({ "act": "pause" }).to_string()).unwrap().status(), 403);
    }
    let stranger =
        super::Link(shown.instructor.0[..shown.instructor.0.len() - 2].to_owned() + "x/");
    assert_eq!([stranger.fetch("").0, stranger.fetch("api/board").0], [404; 2]);
    assert_eq!(desk.read("live/journal.jsonl"), journal);
    assert_eq!(task(&own, json!({})), "task B11 is accepted");
    assert_eq!(shown.instructor.get("moment")["status"]["phase"], "running");
}
