//! The release archive, unpacked away from the checkout.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::harness::{Desk, Process, output_of, project};

/// Returns the folder that it is installed in.
fn install(desk: &Desk) -> PathBuf {
    let mut script = Command::new(project("deploy/release.sh"));
    script.env("SANDTABLE", env!("CARGO_BIN_EXE_sandtable"));
    let archive = output_of(script.arg(desk.path("the archives")));
    let prefix = desk.path("local");
    std::fs::create_dir(&prefix).unwrap();
    let mut tar = Command::new("tar");
    output_of(tar.args(["--strip-components=1", "-xzf", archive.trim_end(), "-C"]).arg(&prefix));
    prefix
}

#[test]
fn the_archive_plays_and_shows_the_built_in_exercise_and_completes_in_bash() {
    let desk = Desk::new();
    let prefix = install(&desk);
    let installed = |arguments: &[&str]| {
        let mut command = Command::new(prefix.join("bin/sandtable"));
        command.current_dir(desk.path("")).env_clear().args(arguments);
        command
    };
    let printed = output_of(&mut installed(&["run", "--until", "10m", "--out", "played"]));
    let digest = desk.run(&["--until", "10m", "--in-process"])["digest"].take();
    assert!(printed.contains(digest.as_str().unwrap()), "{printed}");

    let mut replay = installed(&["replay", "played", "--no-browser"]);
    let mut viewer = Process(replay.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut lines = BufReader::new(viewer.0.stdout.take().unwrap()).lines();
    let line = lines.next().unwrap().unwrap();
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let mut page = agent.get(line.rsplit(' ').next().unwrap()).call().unwrap();
    assert!(page.body_mut().read_to_string().unwrap().contains("<title>Sandtable"));

    let complete = "source \"$0\"; COMP_WORDS=(sandtable batch --sw); COMP_CWORD=2; \
        _sandtable sandtable --sw batch; echo \"${COMPREPLY[@]}\"";
    let script = prefix.join("share/bash-completion/completions/sandtable");
    assert_eq!(output_of(Command::new("bash").args(["-c", complete]).arg(script)), "--sweep\n");
    assert!(prefix.join("share/doc/sandtable/docs/running.md").is_file());
}
