//! The program, as its users meet it.

#[path = "../../harness.rs"]
mod harness;

use std::net::UdpSocket;
use std::process::Command;
use std::time::Duration;

use harness::{Served, unattended};
use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_sandtable-soccer");

fn serve(arguments: &[&str]) -> Served {
    Served::start(PROGRAM, &[&["--udp", "127.0.0.1:0"], arguments].concat(), 2)
}

fn twenty_matches(arguments: &[&str]) -> Vec<Value> {
    (1..=20).map(|seed| unattended(PROGRAM, seed, arguments)).collect()
}

#[test]
fn a_seed_gives_one_match() {
    let [first, again, other] =
        [1, 1, 2].map(|seed| unattended(PROGRAM, seed, &["--minutes", "1"]));
    assert!(first == again && first["digest"] != other["digest"]);
}

#[test]
fn everything_occurs_and_the_goals_that_the_rules_find_are_the_referees() {
    let matches = twenty_matches(&["--minutes", "2", "--right-formation", "424"]);
    for result in &matches {
        assert_eq!(
            result["goals"],
            json!([result["events"]["left_goal"], result["events"]["right_goal"]])
        );
    }
    let restarts =
        ["kick-off", "throw-in", "corner", "goal kick", "offside"].map(|name| ("restarts", name));
    let events = [
        "left_goal",
        "right_goal",
        "possession",
        "pass",
        "tackle",
        "give_and_go_fulfilled",
        "give_and_go_violated",
    ];
    for (list, name) in restarts.into_iter().chain(events.map(|name| ("events", name))) {
        assert!(matches.iter().any(|result| result[list][name].as_u64() > Some(0)), "no {name}");
    }
}

#[test]
fn eleven_beat_five() {
    let matches = twenty_matches(&["--left", "5", "--no-offside"]);
    let wins =
        matches.iter().filter(|result| result["goals"][1].as_u64() > result["goals"][0].as_u64());
    assert!(
        wins.count() > 15 && matches.iter().all(|result| result["restarts"]["offside"] == 0),
        "{matches:?}"
    );
}

struct Client(UdpSocket);

impl Client {
    fn new(served: &Served, packet: &str) -> Self {
        let client = Self(UdpSocket::bind("127.0.0.1:0").unwrap());
        client.0.connect(&served.addresses[1]).unwrap();
        client.0.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        client.send(packet);
        client
    }

    fn send(&self, packet: &str) {
        self.0.send(packet.as_bytes()).unwrap();
    }

    /// The next packet of a kind.
    fn next(&self, kind: char) -> String {
        let mut buffer = [0; 2048];
        let packets = std::iter::repeat_with(|| {
            self.0.recv(&mut buffer).map(|length| buffer[..length].to_vec()).unwrap()
        });
        packets
            .map(|bytes| String::from_utf8(bytes).unwrap())
            .find(|it| it[1..].starts_with(kind))
            .unwrap()
    }
}

#[test]
fn clients_join_until_the_team_is_full_and_see_hear_and_are_counted_when_at_fault() {
    let served = serve(&["--left", "10", "--right", "1"]);
    let (player, viewer) = (Client::new(&served, "(c p l)"), Client::new(&served, "(c v l)"));
    assert_eq!([player.next('i'), viewer.next('i')], ["(i l 11)", "(i v 0)"]);
    assert!(player.next('r').ends_with(" Left 0 Right 0)"));
    assert_eq!(Client::new(&served, "(c p l)").next('i'), "(i f 0)");
    player.send("(c p l)");
    assert_eq!(player.next('i'), "(i l 11)");
    let seen = player.next('s');
    assert!(seen.contains(" l 11 -33.00 -15.00 0 0 ") && seen.matches('(').count() == 12, "{seen}");

    ["(t Attack!)", "(t Again!)", "(d 0 101)", "nonsense", "(d 90 100)"]
        .iter()
        .for_each(|packet| player.send(packet));
    viewer.send("(k 0 50)");
    assert!(viewer.next('h').ends_with(" l 11 Attack!)"));
    assert!((0..1000).any(|_| viewer.next('v').contains("(l 11 -33.00 -14.")));
    assert_eq!(served.get("scene")["dropped"], 4);
    player.send("(b)");
    assert!((0..1000).any(|_| !viewer.next('v').contains("(l 11 ")));
}

#[test]
#[ignore = "needs Python"]
fn a_script_that_knows_only_the_protocol_dribbles_and_scores() {
    let served = serve(&["--left", "0", "--right", "0", "--speed", "4"]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/player.py");
    let said = Command::new("python3").args([script, &served.addresses[1]]).output().unwrap();
    let kicks = String::from_utf8_lossy(&said.stdout)
        .split(' ')
        .nth(2)
        .and_then(|it| it.parse::<u32>().ok());
    assert!(kicks > Some(3) && served.get("scene")["goals"] == json!([1, 0]), "{said:?}");
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_views_plays_and_replays() {
    let served = serve(&["--speed", "3"]);
    let browser = served.browse();
    browser.until("state.scene?.players.length === 22 && text('#notes').includes('passes to')");

    browser.click("#play", 0);
    browser.click("#field", -400);
    browser.until("state.scene.players.some((it) => it.is_yours && Math.hypot(it.at[0] - state.goal[0], it.at[1]) < 2)");

    browser.click("#replay", 0);
    let step = browser.until("!state.scene.players.some((it) => it.is_yours) && state.replay.step");
    browser.click("[data-by='-1']", 0);
    browser.until(&format!("state.scene.step === {step} - 1"));
    browser.click("[data-rate='-8']", 0);
    browser.until("text('#status').includes('Pre-game')");
    browser.click("[data-rate='8']", 0);
    browser.until(&format!("state.scene.step > {step}"));
    assert_eq!(browser.complaints(), json!([]));
}
