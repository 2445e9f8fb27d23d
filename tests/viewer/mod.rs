//! The viewer: its server on its own, and its page in Chromium.

mod advice;
mod browser;
mod instructing;
mod page;
mod secrecy;
mod user;

use std::io::{BufRead, BufReader, Lines};
use std::process::{ChildStdout, Stdio};

use serde_json::{Value, json};

use self::browser::agent;
use crate::harness::{Desk, Process, await_condition, find};

/// A `sandtable` that serves a viewer.
struct Shown {
    instructor: Link,
    blue: Link,
    red: Link,
    lines: Lines<BufReader<ChildStdout>>,
    process: Process,
}

struct Link(String);

impl Shown {
    fn start(desk: &Desk, arguments: &[&str]) -> Self {
        let mut command = desk.command();
        command.args(arguments).arg("--no-browser").stdout(Stdio::piped()).stderr(Stdio::null());
        if ["demo", "serve"].contains(&arguments[0]) {
            command.args(["--listen", "127.0.0.1:0", "--out", "live"]);
        }
        let mut process = Process(command.spawn().unwrap());
        let mut lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
        let mut link = || Link(lines.next().unwrap().unwrap().rsplit(' ').next().unwrap().into());
        Self { instructor: link(), blue: link(), red: link(), lines, process }
    }

    /// Waits for the end of the run.
    fn digest(&mut self) -> String {
        self.lines
            .find_map(|line| Some(line.unwrap().strip_prefix("Digest")?.trim().to_owned()))
            .unwrap()
    }
}

impl Link {
    /// The status and the body.
    fn fetch(&self, path: &str) -> (u16, Vec<u8>) {
        let mut response = agent().get(format!("{}{path}", self.0)).call().unwrap();
        (response.status().as_u16(), response.body_mut().read_to_vec().unwrap())
    }

    fn get(&self, question: &str) -> Value {
        serde_json::from_slice(&self.fetch(&format!("api/{question}")).1).unwrap()
    }

    fn post(&self, name: &str, body: Value) -> Value {
        let mut response =
            agent().post(format!("{}api/{name}", self.0)).send(body.to_string()).unwrap();
        serde_json::from_slice(&response.body_mut().read_to_vec().unwrap()).unwrap()
    }

    #[track_caller]
    fn act(&self, deed: Value) {
        let answer = self.post("act", deed);
        assert_eq!(answer["is_done"], json!(true), "{answer}");
    }

    /// Waits for a moment that is so.
    fn until(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let mut moment = Value::Null;
        await_condition(what, || {
            moment = self.get("moment");
            holds(&moment)
        });
        moment
    }

    fn id_of(&self, name: &str) -> String {
        find(&self.get("board"), "units", name)["id"].as_str().unwrap().into()
    }
}

/// A unit's standing in a moment, if it is there.
fn standing<'a>(moment: &'a Value, id: &str) -> &'a Value {
    moment["scene"]["units"]
        .as_array()
        .unwrap()
        .iter()
        .find(|unit| unit["id"] == id)
        .unwrap_or(&Value::Null)
}

/// In metres on the viewer's plane.
fn point(value: &Value) -> [f64; 2] {
    [0, 1].map(|axis| value[axis].as_f64().unwrap_or(f64::NAN))
}

fn distance([x, y]: [f64; 2], [other_x, other_y]: [f64; 2]) -> f64 {
    (x - other_x).hypot(y - other_y)
}
