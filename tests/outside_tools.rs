//! What we write, read by other people's tools.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::documents::{self, BLUE_PLATOON, task, unit};
use crate::harness::{Desk, corpus, list, number, project};

#[track_caller]
fn assert_valid(schema: &str, files: impl IntoIterator<Item = PathBuf>) {
    let files = Vec::from_iter(files);
    let output = Command::new("xmllint")
        .args(["--noout", "--schema", &corpus(schema)])
        .args(&files)
        .output()
        .unwrap();
    assert!(
        !files.is_empty() && output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
#[ignore = "needs the corpus and xmllint"]
fn reports_are_valid_ibml09() {
    let desk = Desk::new();
    let tasks = [
        task("T:1", "Bodø &amp; co", "MOVE", &[(0.0, 1.0)], ""),
        task("T:2", "Bodø &amp; co", "FLY", &[], ""),
    ];
    documents::write(&desk, &[unit("Bodø &amp; co", BLUE_PLATOON, "", (0.0, 0.0))], &tasks);
    let larvik = ["init", "order"].map(|part| corpus(&format!("c2/c2sim/larvik_{part}.xml")));
    for arguments in [&[][..], &["scenario.xml", "order.xml"], &[&larvik[0], &larvik[1]]] {
        desk.run(arguments);
        let reports =
            fs::read_dir(desk.path("out/reports")).unwrap().map(|entry| entry.unwrap().path());
        assert_valid("c2/schemas/cbml/ibml09/IBMLReports.xsd", reports);
    }
}

#[test]
#[ignore = "needs the corpus and xmllint"]
fn the_built_in_orders_and_fom_module_are_valid() {
    let orders = ["blue", "red"].map(|side| project(&format!("exercise/alta/{side}-order.xml")));
    assert_valid("c2/schemas/cbml/ibml09/IBMLOrderPushPulls.xsd", orders);
    assert_valid("fom/ieee/IEEE1516-DIF-2010.xsd", [project("fom/modules/sandtable.xml")]);
}

#[test]
#[ignore = "needs Python with mcap and mcap-protobuf-support"]
fn python_reads_a_recording_from_its_own_schemas() {
    let desk = Desk::new();
    let summary = desk.run(&[]);
    let script = project("docs/examples/losses.py");
    let output =
        Command::new("python3").arg(script).arg(desk.path("out/recording.mcap")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let lost: f64 = list(&summary, "sides").iter().map(|side| number(side, "lost")).sum();
    assert_eq!(printed.matches("destroyed").count() as f64, lost, "{printed}");
    assert!(printed.contains("scenario.xml"), "{printed}");
}
