//! What `docs/deployment.md` says that Compose can do.

use std::process::Command;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sandtable_access::{Credentials, ciphers};
use serde_json::Value;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::{NEW, OLD, Stack, docker};
use crate::harness::{await_condition, find, output_of};
use crate::hosting::{FEDERATES, Instructor, assert_same_results};
use crate::live::{order, scenario};

impl Stack {
    fn instruct(&self, line: &str) -> String {
        self.compose(&format!("run --rm -T instructor {line}"))
    }

    /// By the instructor's link, trusting the exercise's authority alone.
    pub(super) fn await_the_end_in_the_viewer(&self) {
        let links = self.instruct("credentials links");
        let (key, address) = (links.split('/').nth(3).unwrap(), self.address_of("viewer").unwrap());
        let authority = Credentials::read(&self.desk.path("instructor")).unwrap().authority;
        let roots = [Certificate::from_pem(authority.as_bytes()).unwrap()];
        let tls = TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots));
        let tls = tls.unversioned_rustls_crypto_provider(ciphers()).build();
        let agent = ureq::Agent::config_builder().proxy(None).tls_config(tls).build().new_agent();
        let end = self.await_status("the end", |it| it.result.is_some()).clock.unwrap().time_us;
        await_condition("the end in the viewer", || {
            let Ok(mut answer) = agent.get(format!("https://{address}/{key}/api/moment")).call()
            else {
                return false;
            };
            let moment: Value = serde_json::from_reader(answer.body_mut().as_reader()).unwrap();
            let status = &moment["status"];
            status["phase"] == "ended" && status["head"].as_f64() >= Some(end as f64 / 1e6 - 2.0)
        });
        let logs = self.compose("logs");
        assert!(logs.contains("listening on") && !logs.contains(key) && !logs.contains("PRIVATE"));
    }
}

fn the_digest_is_that_of_one_process(stack: Stack, flag: &str) {
    stack.up();
    let digest = stack.finish().unwrap();
    assert_eq!(stack.desk.run(&["--in-process", "--no-analyst", flag])["digest"], digest);
    assert_same_results(&stack.desk, "work/runs/1");
    stack.await_the_end_in_the_viewer();
}

#[test]
#[ignore = "needs Docker, Compose and a static build"]
fn the_entity_cgf_gives_the_digest_of_one_process() {
    let stack = Stack::new(OLD, &[("SANDTABLE_FLAGS", "")]);
    the_digest_is_that_of_one_process(stack, "--cgf-per-side");
}

#[test]
#[ignore = "needs Docker, Compose and a static build"]
fn the_aggregate_cgf_gives_the_digest_of_one_process() {
    let stack = Stack::new(NEW, &[("SANDTABLE_FLAGS", ""), ("SANDTABLE_CGF", "aggregate")]);
    the_digest_is_that_of_one_process(stack, "--cgf=aggregate");
}

#[test]
#[ignore = "needs Docker, Compose and a static build"]
fn an_outside_cgf_joins_as_its_own_image() {
    let mut stack = Stack::new(OLD, &[("SANDTABLE_FLAGS", "")]);
    let (image, from) = (format!("{}-cgf", stack.name), &stack.name);
    std::fs::create_dir(stack.desk.path("cgf")).unwrap();
    let entry = r#"ENTRYPOINT ["/sandtable", "cgf-aggregate"]"#;
    stack.desk.write("cgf/Dockerfile", &format!("FROM {from}\n{entry}\n"));
    output_of(Command::new("docker").args(["build", "-t", &image]).arg(stack.desk.path("cgf")));
    stack.settings.push(("SANDTABLE_CGF_IMAGE", image));
    stack.files.push("outside-cgf.yaml");
    the_digest_is_that_of_one_process(stack, "--cgf=aggregate");
}

#[test]
#[ignore = "needs Docker, Compose and a static build"]
fn with_no_settings_all_parts_are_healthy_none_is_root_and_any_that_dies_is_restarted() {
    let mut stack = Stack::new(NEW, &[]);
    stack.settings.retain(|(key, _)| !["SANDTABLE_FOLDER", "SANDTABLE_USER"].contains(key));
    stack.up();
    for part in FEDERATES.into_iter().chain(["broker", "viewer"]) {
        await_condition("health", || stack.inspect(part, "{{.State.Health.Status}}") == "healthy");
        assert_eq!(stack.inspect(part, "{{.Config.User}}"), "65532:65532");
    }
    assert_eq!(docker(&["inspect", "--format={{.Config.User}}", &stack.name]), "65532:65532");
    assert_eq!(stack.await_steadiness().clock.unwrap().speed, Some(60.0));
    assert!(stack.instruct("clock pause").contains("aused"));

    // Docker restarts no container that it has been told to kill, so the process is killed instead.
    for (part, signal) in [("cgf-1", Signal::SIGKILL), ("broker", Signal::SIGTERM)] {
        let id = stack.inspect(part, "{{.State.Pid}}").parse().unwrap();
        kill(Pid::from_raw(id), signal).unwrap();
        await_condition("a restart", || stack.inspect(part, "{{.RestartCount}}") == "1");
        stack.await_steadiness();
        stack.run_on(60, 1.0);
    }
}

#[test]
#[ignore = "needs Docker, Compose and a static build"]
fn a_folder_brings_an_exercise_that_takes_orders_and_outlasts_the_containers() {
    let stack = Stack::new(OLD, &[("SANDTABLE_FLAGS", "--live --paused")]);
    stack.desk.write("work/exercise.toml", "version = 1\ndocuments = [\"scenario.xml\"]\n");
    stack.desk.write("work/scenario.xml", &scenario());
    stack.desk.write("work/order.xml", &order("T1", "A", "MOVE", (0.0, 1.0)));
    stack.up();
    stack.await_steadiness();
    assert!(stack.instruct("send order.xml").contains("accepted"));
    stack.run_on(60, 1.0);
    stack.compose("down");
    stack.compose("up -d");
    stack.await_steadiness();
    stack.run_on(900, 1.0);
    stack.instruct("send --command stop");
    stack.await_end().unwrap();
    let summary = serde_json::from_str(&stack.desk.read("work/runs/1/summary.json")).unwrap();
    assert_eq!(find(&summary, "tasks", "T1")["status"], "completed");
}

#[test]
#[ignore = "needs Docker, Compose and a static build"]
fn the_batch_profile_gives_the_rows_of_a_batch_outside() {
    for program in [OLD, NEW] {
        let stack = Stack::new(program, &[("SANDTABLE_CGF", "aggregate")]);
        stack.compose("run --rm -T batch --runs 2 --until 20m");
        stack.desk.call(&["batch", "--runs=2", "--until=20m", "--cgf=aggregate"]);
        let rows = stack.desk.read("work/batches/1/runs.csv");
        assert_eq!(rows, stack.desk.read("batches/1/runs.csv"));
    }
}
