//! What we write, read by other people's tools.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::documents::{self, BLUE_PLATOON, task, unit};
use crate::harness::{Desk, corpus, list, number, project};

#[track_caller]
pub fn assert_valid(schema: &str, files: impl IntoIterator<Item = PathBuf>) {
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

/// The schemas that a dialect's reports are to fit.
fn report_schemas(dialect: &str) -> Vec<String> {
    let c2sim = |version| format!("c2/schemas/c2sim/C2SIM_SMX_LOX_{version}.xsd");
    match dialect {
        "ibml09" => vec!["c2/schemas/cbml/ibml09/IBMLReports.xsd".into()],
        "light" => vec!["c2/schemas/cbml/phase1/OPORD/CBML_Reports.xsd".into()],
        "c2sim" => ["v1.0.0", "v1.0.1", "CWIX2023_v1.0.2", "CWIX2024", "2025-01"].map(c2sim).into(),
        _ => vec![c2sim("v2.0.0-cwix2026")],
    }
}

#[track_caller]
fn assert_reports_are_valid(desk: &Desk, dialect: &str) {
    for schema in report_schemas(dialect) {
        let reports = fs::read_dir(desk.path("out/reports")).unwrap();
        assert_valid(&schema, reports.map(|entry| entry.unwrap().path()));
    }
}

#[test]
#[ignore = "needs the corpus and xmllint"]
fn reports_are_valid_in_every_dialect() {
    let desk = Desk::new();
    let tasks = [
        task("T:1", "Bodø &amp; co", "MOVE", &[(0.0, 1.0)], ""),
        task("T:2", "Bodø &amp; co", "FLY", &[], ""),
    ];
    documents::write(&desk, &[unit("Bodø &amp; co", BLUE_PLATOON, "", (0.0, 0.0))], &tasks);
    for dialect in ["ibml09", "light", "c2sim", "c2sim-2"] {
        for files in [&[][..], &["scenario.xml", "order.xml"]] {
            desk.run(&[files, &["--in-process", "--report-dialect", dialect]].concat());
            assert_reports_are_valid(&desk, dialect);
        }
    }
}

#[test]
#[ignore = "needs the corpus and xmllint"]
fn reports_are_in_the_dialect_of_the_order() {
    for (scenario, order, dialect) in [
        ("c2sim/larvik_init", "c2sim/larvik_order", "c2sim"),
        ("c2sim/tno_init", "c2sim/tno_order", "c2sim-2"),
        ("c2sim/fmn_init_v100", "cbml/light_order_three_tasks", "light"),
        ("c2sim/fmn_init_v100", "cbml/ibml_order_three_tasks", "ibml09"),
        ("msdl/gmu_fmn_positions", "c2sim/fmn_order_three_tasks", "c2sim"),
    ] {
        let (desk, path) = (Desk::new(), |name| corpus(&format!("c2/{name}.xml")));
        desk.run(&[&path(scenario), &path(order), "--in-process", "--until", "2h"]);
        assert_reports_are_valid(&desk, dialect);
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
