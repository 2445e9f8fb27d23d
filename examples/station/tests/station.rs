//! The program, as its users meet it.

#[path = "../../harness.rs"]
mod harness;

use std::time::{Duration, Instant};

use harness::{Served, agent, unattended};
use serde_json::json;

const PROGRAM: &str = env!("CARGO_BIN_EXE_sandtable-station");

#[test]
fn the_robot_always_finds_the_tool_and_reports_where_it_is() {
    let runs = Vec::from_iter((1..=200).map(|seed| unattended(PROGRAM, seed, &[])));
    for run in &runs {
        assert!(run["found"] == true && run["report"] == run["lies_in"], "{run}");
    }
    for mishap in ["recharges", "blocked_paths"] {
        assert!(runs.iter().filter(|run| run[mishap] != 0).count() > 20, "{mishap}");
    }
    assert!(unattended(PROGRAM, 1, &[]) == runs[0] && runs[0]["digest"] != runs[1]["digest"]);
}

#[test]
fn a_tool_outside_is_not_found_and_one_behind_glass_is() {
    for (place, report) in
        [("5,8", "not found"), ("16,2.1", "not found"), ("19.3,1.3", "USLab"), ("23.5,9.6", "JEM")]
    {
        let run = unattended(PROGRAM, 1, &["--place", place]);
        assert_eq!(
            (&run["report"], &run["found"]),
            (&json!(report), &json!(report != "not found")),
            "{place}"
        );
    }
}

/// An outside agent engine.
struct Engine(Served, u64);

impl Engine {
    fn start() -> Self {
        Self(Served::start(PROGRAM, &["--no-agent", "--speed", "200", "--place", "30,1"], 1), 0)
    }

    fn send(&self, lines: &str) -> (u16, String) {
        let mut response =
            agent().post(format!("{}commands", self.0.addresses[0])).send(lines).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
    }

    /// Reads the log up to an alert of the robot's, and returns the value of that.
    fn alert(&mut self, detectable: &str) -> String {
        let (started, wanted) = (Instant::now(), format!("PSA|{detectable}|"));
        loop {
            assert!(started.elapsed() < Duration::from_secs(60), "no {detectable}");
            for line in self.0.get(&format!("log?from={}", self.1))["lines"].as_array().unwrap() {
                self.1 += 1;
                if let Some((_, value)) =
                    line.as_str().unwrap().split_once(&wanted).filter(|it| it.0.starts_with('>'))
                {
                    return value.into();
                }
            }
        }
    }
}

#[test]
fn an_outside_engine_takes_the_agents_place() {
    let mut engine = Engine::start();
    let (status, error) = engine.send("interface|setSettable|0|PSA|Speed|2\nactivity|fly|0|-1|PSA");
    assert!(status == 400 && error.starts_with("line 2: field 2 (activity) is \"fly\""), "{error}");
    assert_eq!(engine.alert("Idle"), "true");
    while engine.0.get("state")["things"]["PSA"]["at"] != json!([29.5, 0.0]) {
        assert_eq!(
            engine.send("activity|move|0|-1|PSA|Walk|||CentrifugeAccomodation.center").0,
            200
        );
        while engine.alert("Idle") != "true" {}
    }
    engine.send("activity|search|0|1000|PSA|Scan|flashlight1");
    assert_eq!(engine.alert("Sighting"), "projects.issvre.CentrifugeAccomodation");
}

#[test]
fn an_astronaut_who_stays_put_does_not_stall_the_robot() {
    let mut engine =
        Engine(Served::start(PROGRAM, &["--speed", "100", "--place", "25,-7.5"], 1), 0);
    engine.send("activity|move|0|-1|Astro|Walk|||USLab.center\nactivity|wait|0|99999|Astro");
    engine.send("interface|setSettable|0|PSA|Find|flashlight1");
    assert_eq!(engine.alert("Reported"), "flashlight1 was found in Columbus.");
}

#[test]
#[ignore = "needs the paper, which lies beside the corpus"]
fn the_papers_sample_lines_are_accepted_as_printed() {
    let path = std::env::var("SANDTABLE_CORPUS").unwrap() + "/../papers/station-find-item.txt";
    let (paper, mut engine) = (std::fs::read_to_string(path).unwrap(), Engine::start());
    let lines = Vec::from_iter(paper.lines().filter(|line| line.contains('|')));
    assert_eq!(engine.send(&lines.join("\n")), (200, "accepted: 4\n".into()));
    assert_eq!(engine.alert("Area"), "projects.issvre.USLab.center");
    assert_eq!(engine.0.get("state")["things"]["PSA"]["target"], "Astro");
}

#[test]
#[ignore = "needs Chromium"]
fn one_visitor_moves_a_tool_and_starts_a_search_and_another_sees_it_all() {
    let served = Served::start(PROGRAM, &["--speed", "60"], 1);
    let [first, second] = [(); 2].map(|()| served.browse());
    first.until("state.things.PSA");
    first.click("#move", 0);
    first.click("#plan", 180);
    second.until("Math.abs(state.things.flashlight1?.at[1] - 1) < 0.1");
    first.click("#search", 0);
    second.until("text('#report') === 'flashlight1 was found in Node2.'");
    second.until(
        "text('#log').includes('PSA|Search|true') && text('#status').includes('Sighting: Node2')",
    );
    assert_eq!([first.complaints(), second.complaints()], [json!([]), json!([])]);
}
