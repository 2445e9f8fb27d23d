//! Headless Chromium, driven by the WebDriver protocol. The viewer's benchmark and the examples use it too.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use ureq::Agent;

/// What a script can use, besides the page itself.
const PRELUDE: &str = "const { state, seek, on, emit } = await import('./state.js');
    const { view, toScreen, pan, fit } = await import('./map/view.js');
    const text = (selector) => document.querySelector(selector)?.textContent ?? '';
    const named = (name) => state.standings.get(state.board.units.find((unit) => unit.name === name)?.id);
    const frame = () => new Promise(requestAnimationFrame);";

/// Reaches loopback directly, and takes any status as an answer.
pub fn agent() -> Agent {
    Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

/// With its port. It takes one that is free in IPv6, and gives up if that is in use in IPv4, so it has several tries.
fn start_driver() -> (Child, String) {
    let mut said = Vec::new();
    for _ in 0..5 {
        let mut command = Command::new("chromedriver");
        let mut driver =
            command.arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| {
            let (_, port) = said.push_mut(line).split_once("successfully on port ")?;
            Some(port.trim_end_matches('.').to_owned())
        });
        if let Some(port) = port {
            std::thread::spawn(move || lines.count());
            return (driver, port);
        }
        said.push(driver.wait().unwrap().to_string());
    }
    panic!("chromedriver did not start: {said:#?}")
}

pub struct Browser {
    /// It is the viewer's, unless it is changed for another page.
    pub prelude: &'static str,
    session: String,
    driver: Child,
}

impl Browser {
    /// It saves downloads into a folder.
    pub fn start([width, height]: [u32; 2], downloads: &Path) -> Self {
        let (driver, port) = start_driver();
        let session = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { prelude: PRELUDE, session, driver };
        // No name resolves, so the page is shown to need nothing but its own server.
        let flags = [
            "--headless=new",
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        let wanted = json!({
            "goog:chromeOptions": { "args": flags, "prefs": { "download.default_directory": downloads } },
            "goog:loggingPrefs": { "browser": "WARNING" },
            "timeouts": { "script": 120_000 },
        });
        let session = browser.call("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        browser.devtools("Emulation.setDeviceMetricsOverride", size);
        browser
    }

    #[track_caller]
    pub fn call(&self, path: &str, body: Value) -> Value {
        let mut response =
            agent().post(format!("{}{path}", self.session)).send(body.to_string()).unwrap();
        let mut answer: Value =
            serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
        assert!(response.status().is_success(), "{path} {body}: {}", answer["value"]["message"]);
        answer["value"].take()
    }

    pub fn devtools(&self, command: &str, parameters: Value) {
        self.call("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }));
    }

    pub fn open(&self, link: &str) {
        self.call("/url", json!({ "url": link }));
        self.until("state.status");
    }

    /// Runs the body of an async function in the page.
    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.call("/execute/sync", json!({ "script": format!("return (async () => {{ {} {script} }})()", self.prelude), "args": [] }))
    }

    /// Waits for an expression to hold, and returns its value.
    #[track_caller]
    pub fn until(&self, condition: &str) -> Value {
        self.run(&format!(
            "for (;; await frame()) {{ const value = {condition}; if (value) return value; }}"
        ))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = agent().delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
