//! What the tests of the examples share: the program, and a browser on its page.

#[allow(dead_code, reason = "the viewer's tests use the rest")]
#[path = "../tests/viewer/browser.rs"]
mod browser;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub use self::browser::{Browser, agent};

const PRELUDE: &str = "const { state } = await import('./page.js');
    const text = (selector) => document.querySelector(selector).textContent;
    const frame = () => new Promise(requestAnimationFrame);";

/// What the program prints of a run with `--json`.
pub fn unattended(program: &str, seed: u64, arguments: &[&str]) -> Value {
    let output = Command::new(program)
        .args(["--json", "--seed", &seed.to_string()])
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "seed {seed}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The program with its page, until this is dropped.
pub struct Served {
    /// The last word of each of its first lines. The first is the link to the page.
    pub addresses: Vec<String>,
    process: Child,
}

impl Served {
    pub fn start(program: &str, arguments: &[&str], lines: usize) -> Self {
        let mut command = Command::new(program);
        let mut process = command
            .args(["--listen", "127.0.0.1:0"])
            .args(arguments)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let said = BufReader::new(process.stdout.as_mut().unwrap()).lines().take(lines);
        Self {
            addresses: said.map(|line| line.unwrap().rsplit(' ').next().unwrap().into()).collect(),
            process,
        }
    }

    pub fn get(&self, path: &str) -> Value {
        let mut response = agent().get(format!("{}{path}", self.addresses[0])).call().unwrap();
        serde_json::from_slice(&response.body_mut().read_to_vec().unwrap()).unwrap()
    }

    pub fn browse(&self) -> Browser {
        let mut browser = Browser::start([1280, 800], &std::env::temp_dir());
        browser.prelude = PRELUDE;
        browser.call("/url", json!({ "url": self.addresses[0] }));
        browser
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Browser {
    /// With the mouse, so many pixels right of the middle of an element.
    pub fn click(&self, selector: &str, right: i32) {
        let element = self.until(&format!("document.querySelector({})", json!(selector)));
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        let actions =
            [json!({ "type": "pointerMove", "origin": element, "x": right, "y": 0 }), down, up];
        self.call(
            "/actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        );
    }

    pub fn complaints(&self) -> Value {
        self.call("/se/log", json!({ "type": "browser" }))
    }
}
