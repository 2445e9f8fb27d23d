//! Other people's programs and documents.

use std::process::Command;

use super::skirmish;
use crate::harness::{Desk, corpus, project};
use crate::python::python;

#[track_caller]
fn assert_scipy_agrees(desk: &Desk, folder: &str) {
    let output =
        python().arg(project("tests/batch/intervals.py")).arg(desk.path(folder)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs Python with scipy"]
fn the_intervals_are_scipys_on_the_same_csv() {
    let desk = skirmish();
    desk.write("attack.xml", &desk.read("order.xml").replace("SEIZE", "SECURE"));
    desk.succeed("batch exercise.toml --runs 25 --out b --plan base --plan attack.xml --set success.max_losses=2");
    assert_scipy_agrees(&desk, "b");
}

#[test]
#[ignore = "needs the corpus, and Python with scipy"]
fn larviks_order_is_compared_with_an_edited_copy() {
    let (desk, [scenario, order]) =
        (Desk::new(), ["init", "order"].map(|it| corpus(&format!("c2/c2sim/larvik_{it}.xml"))));
    desk.write(
        "edited.xml",
        &std::fs::read_to_string(&order).unwrap().replace(">SEIZE<", ">MOVE<"),
    );
    let plans = ["--plan", &format!("ordered={order}"), "--plan", "edited=edited.xml"];
    let output = desk
        .call(&[&["batch", &scenario, &order, "--runs", "4", "--out", "b"][..], &plans].concat());
    assert!(output.code == Some(0) && output.stdout.contains("edited - ordered"), "{output:#?}");
    let rows = desk.rows("b");
    assert_eq!(rows[0]["digest"], desk.run(&[&scenario, &order])["digest"]);
    assert_eq!(rows[4]["digest"], desk.run(&[&scenario, "edited.xml"])["digest"]);
    assert_ne!(rows[0]["digest"], rows[4]["digest"]);
    assert_scipy_agrees(&desk, "b");
}

#[test]
#[ignore = "needs slurm-wlm, iproute2, and root for namespaces"]
fn a_job_array_on_slurm_gives_the_results_of_a_local_batch() {
    let (desk, arguments) = (skirmish(), "exercise.toml --runs 5 --plan base --plan timid.xml");
    let mut command = Command::new("unshare");
    command.args(["--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]);
    command.args([project("tests/batch/cluster.sh"), project("deploy/slurm.sh")]);
    command.args(["3", "on cluster"]).args(arguments.split(' ')).current_dir(desk.path(""));
    let output = command
        .env("SANDTABLE", env!("CARGO_BIN_EXE_sandtable"))
        .env("SBATCH_WAIT", "1")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    desk.succeed(&format!("batch {arguments} --out local"));
    assert_eq!(desk.read("on cluster/runs.csv"), desk.read("local/runs.csv"));
    assert!(desk.read("on cluster.shards/merge.log").contains("Verdict"));
}

#[test]
fn runs_that_fail_alike_have_one_cause() {
    let output = skirmish().line("batch exercise.toml --runs 2 --cgf-command false");
    assert!(
        output.stdout.contains("2: the run did not finish") && !output.stdout.contains("(process"),
        "{output:#?}"
    );
}

#[test]
fn a_cgf_that_is_not_there_is_refused_before_any_run() {
    let desk = skirmish();
    let elsewhere = "cgf_command = 'true'\ncgf_folder = 'gone'\n";
    desk.write("elsewhere.toml", &(desk.read("exercise.toml") + elsewhere));
    for (arguments, cause) in [
        ("exercise.toml --cgf-command ./absent", "/absent is no executable file"),
        ("exercise.toml --cgf-command ./order.xml", "/order.xml is no executable file"),
        ("exercise.toml --cgf-command absent", "no absent on the PATH"),
        ("elsewhere.toml", "there is no folder"),
    ] {
        desk.assert_refused(&format!("batch --out no {arguments}"), cause);
        assert!(!desk.path("no").exists());
    }
}
