//! The command agents, in small exercises.

mod contact;
mod doctrine;
mod expectations;
mod explain;
mod forces;
mod formations;
mod fragments;
mod limits;
mod orders;
mod picture;
mod planning;
mod random;
mod red;
mod synchronisation;

use sandtable_geo::{LatLon, Vec2};
use sandtable_terrain::Ground;
use serde_json::Value;

use crate::documents::*;
use crate::harness::{Desk, Output, find, number, text};

const HOME: (f64, f64) = (0.0, 0.0);

fn status<'a>(summary: &'a Value, task: &str) -> &'a str {
    text(find(summary, "tasks", task), "status")
}

fn reason<'a>(summary: &'a Value, task: &str) -> &'a str {
    text(find(summary, "tasks", task), "reason")
}

fn time(summary: &Value, task: &str, key: &str) -> f64 {
    number(find(summary, "tasks", task), key)
}

fn lost(summary: &Value, unit: &str) -> f64 {
    number(find(summary, "units", unit), "lost")
}

fn place_at_end(summary: &Value, unit: &str) -> Vec2 {
    place(find(summary, "units", unit))
}

#[track_caller]
fn assert_near(summary: &Value, unit: &str, (x, y): (f64, f64)) {
    let found = place_at_end(summary, unit);
    assert!(found.distance(Vec2::new(x, y)) < 0.03, "{unit} is at {found:?}");
}

/// Keeps a Red unit where it is, and from firing.
fn inert(unit: &str) -> String {
    task(&format!("idle {unit}"), unit, "DEFEND", &[], &rules("ROEHold"))
}

/// A part of a doctrine, with which a unit keeps to its route past an enemy that it has seen.
const HEEDLESS: &str = "[caution]\nmarch = 0\ncautious = 0\n[planning]\nbypass_m = 10\n";

/// An exercise that is being put together.
struct Trial {
    desk: Desk,
    /// The exercise file's keys, and its lists.
    keys: String,
    lists: String,
}

impl Trial {
    fn new(units: &[String], tasks: &[String]) -> Self {
        let desk = Desk::new();
        write(&desk, units, tasks);
        Self {
            desk,
            keys: "version = 1\ndocuments = ['scenario.xml', 'order.xml']\n".into(),
            lists: String::new(),
        }
    }

    /// Takes chance out of it.
    fn aggregate(self) -> Self {
        self.key("cgf = 'aggregate'")
    }

    fn key(mut self, line: &str) -> Self {
        self.keys += &format!("{line}\n");
        self
    }

    fn doctrine(self, text: &str) -> Self {
        self.desk.write("doctrine.toml", &format!("version = 1\n{text}"));
        self.key("doctrine = 'doctrine.toml'")
    }

    fn on(self, ground: impl Fn(f64, f64) -> Ground, height: impl Fn(f64, f64) -> f32) -> Self {
        write_ground(&self.desk, ground, height);
        self.key("terrain = ['ground.grid']")
    }

    /// Tells Blue of a `known` or `suspected` enemy.
    fn enemy(mut self, belief: &str, (x, y): (f64, f64), vehicles: &str) -> Self {
        let LatLon { lat, lon } = plane().to_lat_lon(Vec2::new(x, y) * 1e3);
        self.lists += &format!(
            "[[{belief}_enemy]]\nknown_to = 'blue'\nlat = {lat}\nlon = {lon}\nvehicles = {{ {vehicles} }}\n"
        );
        self
    }

    fn overriding(mut self, entry: &str) -> Self {
        self.lists += &format!("[[override]]\n{}\n", entry.replace(", ", "\n"));
        self
    }

    fn fragment(mut self, at: &str, tasks: &[String], cancel: &[&str]) -> Self {
        self.lists += &format!("[[fragmentary_order]]\nat = '{at}'\ncancel = {cancel:?}\n");
        if !tasks.is_empty() {
            self.desk.write(&format!("frago {at}.xml"), &wrap("OrderBody", tasks));
            self.lists += &format!("order = 'frago {at}.xml'\n");
        }
        self
    }

    fn call(&self) -> Output {
        self.desk.write("exercise.toml", &(self.keys.clone() + &self.lists));
        self.desk.call(&["run", "exercise.toml", "--in-process", "--out", "out", "--force"])
    }

    fn play(self) -> Story {
        let output = self.call();
        assert_eq!(output.code, Some(0), "{output:#?}");
        Story::read(self.desk)
    }
}

/// A run that has been played.
struct Story {
    desk: Desk,
    summary: Value,
    decisions: Vec<Value>,
}

impl Story {
    fn read(desk: Desk) -> Self {
        // Shown if the test fails.
        println!("{}", desk.call(&["explain", "out", "--all"]).stdout);
        let lines = desk.call(&["explain", "out", "--all", "--json"]).stdout;
        let decisions = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let summary = desk.summary();
        assert_eq!(summary["stop_reason"], "no task can progress");
        Self { desk, summary, decisions }
    }

    fn of(&self, unit: &str) -> impl Iterator<Item = &Value> {
        self.decisions
            .iter()
            .filter(move |decision| decision["unit"] == unit || decision["name"] == unit)
    }

    /// The major contexts that a unit went through for ordered tasks, joined by commas.
    fn contexts(&self, unit: &str) -> String {
        let changes = self.of(unit).filter(|it| it["task"].is_string() && it["kind"] != "minor");
        let mut names = Vec::from_iter(changes.map(|it| text(it, "to")));
        names.dedup();
        names.join(", ")
    }

    /// A unit's first decision that has this for its rule, or for the context that it goes to.
    #[track_caller]
    fn first(&self, unit: &str, what: &str) -> &Value {
        let found =
            self.of(unit).find(|it| it["rule"] == what || (it["to"] == what && it["from"] != what));
        found.unwrap_or_else(|| panic!("{unit} has no {what}"))
    }

    #[track_caller]
    fn facts(&self, unit: &str, what: &str) -> &str {
        text(self.first(unit, what), "facts")
    }

    #[track_caller]
    fn when(&self, unit: &str, what: &str) -> f64 {
        number(self.first(unit, what), "time_s")
    }

    /// In kilometres, for every vehicle that moved.
    fn tracks(&self) -> Vec<Vec2> {
        let positions = vehicle_positions(&self.desk).into_iter();
        positions.map(|at| plane().project(at.to_lat_lon()) * 1e-3).collect()
    }

    /// How near any vehicle came to a place.
    fn closest_to(&self, (x, y): (f64, f64)) -> f64 {
        self.tracks().iter().map(|at| at.distance(Vec2::new(x, y))).fold(f64::INFINITY, f64::min)
    }
}

impl std::ops::Deref for Story {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.summary
    }
}

fn square(id: &str, (x, y): (f64, f64)) -> String {
    graphic(
        id,
        OBJECTIVE,
        &[(x - 0.3, y - 0.3), (x + 0.3, y - 0.3), (x + 0.3, y + 0.3), (x - 0.3, y + 0.3)],
    )
}

fn across(id: &str, y: f64) -> String {
    graphic(id, PHASE_LINE, &[(-3.0, y), (3.0, y)])
}

fn level(_: f64, _: f64) -> f32 {
    100.0
}

#[track_caller]
fn assert_about(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
