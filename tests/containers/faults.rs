//! Containers that are killed, paused and cut off while the built-in exercise runs.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{NEW, Stack, docker};
use crate::harness::await_condition;
use crate::hosting::{FEDERATES, Instructor, assert_same_results};

/// The faults are spread over about so much of the exercise, which lasts longer.
const SECONDS: u64 = 9000;

#[derive(Clone, Copy, Debug)]
enum Fault {
    Kill,
    Pause,
    CutOff,
}

struct Dice(ChaCha8Rng);

impl Dice {
    /// `SANDTABLE_FAULT_SEED` gives other faults.
    fn new() -> Self {
        let seed = std::env::var("SANDTABLE_FAULT_SEED").map_or(1, |it| it.parse().unwrap());
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.0.next_u64() % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }
}

fn parts() -> Vec<&'static str> {
    FEDERATES.into_iter().chain(["broker", "viewer"]).collect()
}

impl Stack {
    /// Returns once the fault has had its effect and has been undone, but before the exercise has recovered.
    fn suffer(&self, fault: Fault, part: &str) {
        let (container, network) = (self.container(part), format!("{}_federation", self.name));
        match fault {
            Fault::Kill => {
                docker(&["kill", &container]);
                docker(&["start", &container]);
            }
            Fault::Pause => {
                docker(&["pause", &container]);
                match part {
                    "broker" => assert!(self.dial().unwrap().open().is_err()),
                    "viewer" => {}
                    _ => drop(self.await_status("a stall", |status| !status.stalled.is_empty())),
                }
                docker(&["unpause", &container]);
            }
            Fault::CutOff => {
                docker(&["network", "disconnect", &network, &container]);
                // The gateway and the viewer may reach the broker by the other network.
                if !["gateway", "viewer"].contains(&part) {
                    self.await_loss();
                }
                docker(&["network", "connect", "--alias", part, &network, &container]);
            }
        }
    }
}

/// Each group of faults comes at a seeded time while the clock moves, and with no recovery in between.
fn survive(groups: &[Vec<(Fault, &str)>], dice: &mut Dice) {
    let count = groups.concat().len() as u64;
    let flags = format!("--paused --speed {}", 1200 / count);
    let stack = Stack::new(NEW, &[("SANDTABLE_FLAGS", &flags)]);
    stack.up();
    for group in groups {
        stack.await_steadiness();
        stack.run_on(1 + dice.below(SECONDS / count), 1.0);
        stack.connect().resume().unwrap();
        for &(fault, part) in group {
            println!("{fault:?} {part}");
            stack.suffer(fault, part);
        }
    }
    assert!(stack.await_steadiness().result.is_none());
    let digest = stack.finish().unwrap();
    assert_eq!(
        stack.desk.run(&["--in-process", "--cgf-per-side", "--no-analyst"])["digest"],
        digest
    );
    for part in FEDERATES {
        await_condition("an exit", || stack.inspect(part, "{{.State.Status}}") == "exited");
        assert_eq!(stack.inspect(part, "{{.State.ExitCode}} {{.RestartCount}}"), "0 0", "{part}");
    }
    assert_same_results(&stack.desk, "work/runs/1");
    stack.await_the_end_in_the_viewer();
}

#[test]
#[ignore = "needs Docker, Compose and a static build"]
fn each_is_killed_one_is_paused_one_is_cut_off_and_the_digest_is_undisturbed() {
    let mut dice = Dice::new();
    let mut faults = Vec::from_iter(parts().into_iter().map(|part| (Fault::Kill, part)));
    faults.extend([Fault::Pause, Fault::CutOff].map(|fault| (fault, dice.pick(&FEDERATES[1..]))));
    faults.sort_by_cached_key(|_| dice.below(u64::MAX));
    survive(&Vec::from_iter(faults.into_iter().map(|fault| vec![fault])), &mut dice);
}

#[test]
#[ignore = "needs Docker, Compose and a static build, and takes several minutes"]
fn on_demand_a_hundred_random_faults_are_survived() {
    let (mut dice, mut groups) = (Dice::new(), Vec::<Vec<_>>::new());
    for _ in 0..100 {
        let fault = dice.pick(&[Fault::Kill, Fault::Kill, Fault::Pause, Fault::CutOff]);
        let part = dice.pick(&parts());
        match (groups.last_mut(), fault, dice.below(2)) {
            (Some(group), Fault::Kill, 0) => group.push((fault, part)),
            _ => groups.push(vec![(fault, part)]),
        }
    }
    survive(&groups, &mut dice);
}
