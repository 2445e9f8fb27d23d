//! One seed gives one digest, however the federation is run.

use std::process::Stdio;
use std::thread;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sandtable_broker::Notice;

use crate::harness::{Broker, Desk, Process, text};

#[test]
fn ten_runs_across_processes_agree_with_one_in_process() {
    let desk = Desk::new();
    let mut expected = desk.run(&["--seed", "7", "--in-process"]);
    let journal = desk.read("out/journal.jsonl");
    for _ in 0..10 {
        let summary = desk.run(&["--seed", "7"]);
        expected["wall_seconds"] = summary["wall_seconds"].clone();
        assert_eq!(summary, expected);
        assert_eq!(desk.read("out/journal.jsonl"), journal);
    }
    assert_ne!(desk.run(&["--seed", "8", "--in-process"])["digest"], expected["digest"]);
}

/// Freezes a process again and again, for random spans, for as long as it lives.
fn hamper(process: &mut Process, random: &mut ChaCha8Rng) {
    let pid = Pid::from_raw(process.0.id() as i32);
    while process.0.try_wait().unwrap().is_none() {
        for signal in [Signal::SIGSTOP, Signal::SIGCONT] {
            kill(pid, signal).unwrap();
            (0..random.next_u32() % 200).for_each(|_| thread::yield_now());
        }
    }
}

#[test]
fn neither_the_join_order_nor_a_slowed_federate_changes_the_digest() {
    let desk = Desk::new();
    let expected = desk.run(&["--until", "70m", "--in-process"]);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut roster =
        [("c2-gateway", "c2-gateway"), ("cgf", "cgf"), ("mas", "mas-blue"), ("mas", "mas-red")];
    for round in 0..roster.len() {
        roster.rotate_left(1);
        roster.swap(1, 1 + random.next_u32() as usize % 3);
        let mut broker = Broker::start(&desk, &["out/inputs/federation.toml"]);
        let mut federates = roster.map(|(program, name)| {
            let mut command = desk.command();
            command
                .args([program, "--name", name, "--broker", &broker.address])
                .stdout(Stdio::null());
            command.args((program == "c2-gateway").then(|| format!("--reports=reports-{round}")));
            let process = Process(command.spawn().unwrap());
            broker.await_notice(|notice| {
                matches!(notice, Notice::Joined { federate, .. } if federate == name).then_some(())
            });
            process
        });
        hamper(&mut federates[0], &mut random);
        assert_eq!(broker.await_ending().digest, text(&expected, "digest"), "{roster:?}");
    }
}

#[test]
#[ignore = "needs qemu-user"]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_processor_without_avx_makes_the_same_terrain_routes_and_digest() {
    let (desk, flags) = (Desk::new(), ["--in-process", "--cgf=aggregate", "--until=10m"]);
    let (expected, old) = (desk.run(&flags), desk.path("old"));
    let mut emulator = std::process::Command::new("qemu-x86_64");
    emulator.args(["-cpu", "qemu64", env!("CARGO_BIN_EXE_sandtable"), "run", "--out"]).arg(old);
    crate::harness::output_of(emulator.args(flags));
    let summary: serde_json::Value = serde_json::from_str(&desk.read("old/summary.json")).unwrap();
    assert_eq!(summary["digest"], expected["digest"]);
    let grid = |run: &str| std::fs::read(desk.path(run).join("inputs/terrain.grid")).unwrap();
    assert!(grid("old") == grid("out"));
}
