//! `sandtable serve`, with clients on loopback.

mod branches;
mod clients;
mod documents;
mod outside;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;
use std::process::{ChildStdout, Stdio};
use std::time::Duration;

use sandtable_c2::report::{self, Content, Progress, Report};
use sandtable_c2::{Command, id_key};
use sandtable_input::Source;
use sandtable_input::xml::Tree;
use serde_json::Value;
use tungstenite::{Message, WebSocket};

use crate::documents::{BLUE_PLATOON, RED_TRUCKS, task, unit, wrap};
use crate::harness::{Desk, Output, Process};

/// Only keeps a broken build from hanging the tests.
const PATIENCE: Duration = Duration::from_secs(60);

/// Two blue platoons, and red trucks far to the north of them.
pub fn scenario() -> String {
    let units = [
        unit("A", BLUE_PLATOON, "", (0.0, 0.0)),
        unit("B", BLUE_PLATOON, "", (1.0, 0.0)),
        unit("R", RED_TRUCKS, "", (0.0, 30.0)),
    ];
    wrap("C2SIMInitializationBody", &units)
}

pub fn order(id: &str, taskee: &str, verb: &str, to: (f64, f64)) -> String {
    wrap("OrderBody", &[task(id, taskee, verb, &[to], "")])
}

/// It serves into `out`, and logs to `serve.log`.
struct Server {
    desk: Desk,
    address: String,
    stdout: BufReader<ChildStdout>,
    process: Process,
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        Self::start_on(Desk::new(), arguments)
    }

    fn start_on(desk: Desk, arguments: &[&str]) -> Self {
        let mut command = desk.command();
        command.args(["serve", "--listen", "127.0.0.1:0", "--out", "out"]).args(arguments);
        let log = File::create(desk.path("serve.log")).unwrap();
        let mut process = Process(command.stdout(Stdio::piped()).stderr(log).spawn().unwrap());
        let mut stdout = BufReader::new(process.0.stdout.take().unwrap());
        let mut line = String::new();
        stdout.read_line(&mut line).unwrap();
        let address =
            line.split('/').nth(2).unwrap_or_else(|| panic!("{}", desk.read("serve.log")));
        Self { address: address.into(), desk, stdout, process }
    }

    fn connect(&self, query: &str) -> Client {
        self.try_to_connect(query).unwrap()
    }

    /// The error is what the server said.
    fn try_to_connect(&self, query: &str) -> Result<Client, String> {
        Client::connect(&self.address, query)
    }

    /// With `sandtable send`.
    fn send(&self, name: &str, document: &str) -> Output {
        self.desk.write(name, document);
        self.desk.call(&["send", "--run", "out", name])
    }

    /// Returns the logical time of the receipt.
    #[track_caller]
    fn accept(&self, document: &str) -> f64 {
        self.desk.write("sent.xml", document);
        let output = self.desk.call(&["send", "--to", &self.address, "--json", "sent.xml"]);
        let receipt: Value = serde_json::from_str(&output.stdout).unwrap();
        assert_eq!(
            (output.code, receipt["status"].as_str()),
            (Some(0), Some("accepted")),
            "{receipt}"
        );
        receipt["time_s"].as_f64().unwrap()
    }

    #[track_caller]
    fn command(&self, command: Command) -> f64 {
        self.accept(&command.to_xml())
    }

    /// Waits for it to exit with success, and returns what it printed.
    #[track_caller]
    fn finish(&mut self) -> String {
        let mut printed = String::new();
        self.stdout.read_to_string(&mut printed).unwrap();
        assert!(self.process.0.wait().unwrap().success(), "{}", self.desk.read("serve.log"));
        printed
    }

    #[track_caller]
    fn stop(&mut self) -> Value {
        self.command(Command::Stop);
        self.finish();
        self.desk.summary()
    }
}

pub struct Client {
    socket: WebSocket<TcpStream>,
    /// All that it has got, but for receipts.
    pub documents: Vec<String>,
}

impl Client {
    pub fn connect(address: &str, query: &str) -> Result<Self, String> {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        match tungstenite::client(format!("ws://{address}/{query}"), stream) {
            Ok((socket, _)) => Ok(Self { socket, documents: Vec::new() }),
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(response))) => {
                Err(response.status().to_string())
            }
            Err(other) => panic!("{other}"),
        }
    }

    /// The error is the reason for the close.
    fn next(&mut self) -> Result<String, String> {
        let text = match self.socket.read().map_err(|error| error.to_string())? {
            Message::Close(frame) => {
                return Err(frame.map(|it| it.reason.to_string()).unwrap_or_default());
            }
            message => Source::decode("message", &message.into_data()).unwrap().text().to_owned(),
        };
        self.documents.extend((!text.starts_with("<Receipt")).then(|| text.clone()));
        Ok(text)
    }

    /// Returns the receipt's status, message, time and errors.
    pub fn send(&mut self, document: &str) -> String {
        self.socket.send(Message::text(document)).unwrap();
        let mut texts = std::iter::repeat_with(|| self.next().unwrap());
        let receipt = texts.find(|text| text.starts_with("<Receipt")).unwrap();
        let tree = Tree::parse(&Source::new("receipt", receipt)).unwrap();
        let parts = tree.root().children().filter(|part| part.name() != "Warning");
        Vec::from_iter(parts.map(|part| part.text())).join("; ")
    }

    pub fn reports(&self) -> Vec<Report> {
        self.documents.iter().flat_map(|text| reports_in(text)).collect()
    }

    fn await_report(&mut self, is_wanted: impl Fn(&Content) -> bool) {
        let mut reports = self.reports();
        while !reports.iter().any(|report| is_wanted(&report.content)) {
            reports = reports_in(&self.next().unwrap());
        }
    }

    fn await_task(&mut self, id: &str, wanted: Progress) {
        self.await_report(|content| {
            matches!(content, Content::TaskStatus { task, progress } if id_key(task) == id_key(id) && *progress == wanted)
        });
    }

    /// Reads all that is left, and returns the reason for the close.
    pub fn drain(&mut self) -> String {
        std::iter::repeat_with(|| self.next()).find_map(Result::err).unwrap()
    }

    /// Which of some units it has had the position of.
    fn located(&self, ids: &[&str]) -> String {
        let reports = self.reports();
        let is_located = |id: &&str| {
            let is_it = |it: &Report| matches!(&it.content, Content::Position(state) if id_key(&state.subject) == id_key(id));
            reports.iter().any(is_it)
        };
        ids.iter().copied().filter(is_located).collect()
    }
}

fn reports_in(document: &str) -> Vec<Report> {
    report::read(&Source::new("report", document)).unwrap_or_default()
}
