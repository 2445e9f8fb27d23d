//! `docs/tutorial.md`: its code is that of `docs/examples/rooms`, which does what the page says.

#[path = "../docs/examples/rooms/src/room.rs"]
mod room;
#[path = "../docs/examples/rooms/src/tests.rs"]
mod tests;

use std::fs;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::harness::{Broker, Desk, Process, await_condition, project};
use crate::python::{assert_pytest_passes, python};

const PAGE: &str = include_str!("../docs/tutorial.md");
const FOLDER: &str = "docs/examples/rooms";

/// The contents of the page's fenced blocks that are in one of some languages.
fn blocks(languages: &[&str]) -> Vec<&'static str> {
    let blocks = PAGE.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.filter(|(language, _)| languages.contains(language)).map(|(_, text)| text).collect()
}

#[test]
fn the_page_shows_the_very_code_that_is_tested() {
    let files = [
        "house.xml",
        "src/room.rs",
        "room.py",
        "src/tests.rs",
        "src/main.rs",
        "test_room.py",
        "house.toml",
    ];
    let shown = blocks(&["xml", "rust", "python", "toml"]);
    assert_eq!(shown.len(), files.len());
    for (shown, file) in shown.into_iter().zip(files) {
        assert_eq!(shown, fs::read_to_string(project(FOLDER).join(file)).unwrap(), "{file}");
    }
}

#[test]
#[ignore = "needs Python with libs/python and pytest"]
fn the_python_test_passes() {
    assert_pytest_passes(FOLDER);
}

fn in_rust() -> Command {
    let path = Path::new(env!("CARGO_BIN_EXE_sandtable")).with_file_name("examples/room");
    assert!(path.exists(), "`cargo test` builds the example only if it is given no `--test`");
    Command::new(path)
}

fn in_python() -> Command {
    let mut command = python();
    command.arg(project(FOLDER).join("room.py"));
    command
}

#[test]
#[ignore = "needs Python with libs/python"]
fn the_house_runs_as_shown_in_any_mix_of_languages() {
    let shown = blocks(&["text"]);
    let is_shown = |printed: &str| shown.iter().any(|block| block.contains(printed));
    for (kitchen, cellar) in
        [(in_rust(), in_python()), (in_rust(), in_rust()), (in_python(), in_python())]
    {
        let desk = Desk::new();
        let mut broker = Broker::start(&desk, &[project(FOLDER).join("house.toml")]);
        let start = |mut command: Command, name: &str, celsius: &str| {
            command.args([&broker.address, name, celsius]).stdout(Stdio::piped());
            Process(command.spawn().unwrap())
        };
        let kitchen = start(kitchen, "kitchen", "30");
        await_condition("the status on the page", || {
            shown.contains(&desk.call(&["status", "--broker", &broker.address]).stdout.as_str())
        });
        for mut room in [start(cellar, "cellar", "10"), kitchen] {
            let printed = io::read_to_string(room.0.stdout.take().unwrap()).unwrap();
            assert!(room.0.wait().unwrap().success());
            assert!(printed.ends_with(" C\n") && is_shown(&printed), "{printed}");
        }
        let digest = broker.await_ending().digest;
        assert!(is_shown(&digest), "{digest}");
    }
}
