//! What `sandtable convert` writes fits the schemas, and reads back to the same model.

use std::fs;

use sandtable_c2::report::{self, Content, Progress, Report};
use sandtable_c2::{Dialect, Plan, id_key};
use sandtable_input::Source;
use sandtable_proto::c2;

use crate::documents::{self, BLUE_PLATOON, after, rules, task, unit};
use crate::harness::{Desk, corpus, project};
use crate::outside_tools::assert_valid;

const BUILT_IN: [&str; 3] = ["scenario.xml", "blue-order.xml", "red-order.xml"];

fn built_in() -> Vec<String> {
    BUILT_IN.map(|name| project(&format!("exercise/alta/{name}")).display().to_string()).into()
}

/// Returns the paths of what was written, and the warnings.
fn convert(desk: &Desk, files: &[String], dialect: &str) -> (Vec<String>, String) {
    let files = Vec::from_iter(files.iter().map(String::as_str));
    let output = desk.call(&[&["convert", "--to", dialect, "--out", dialect], &files[..]].concat());
    assert_eq!(output.code, Some(0), "{output:#?}");
    (output.stdout.lines().map(|it| desk.path(it).display().to_string()).collect(), output.stderr)
}

/// Ids become UUIDs where a schema wants those, and C2SIM lists each vehicle.
fn same_unit(unit: &c2::Unit) -> c2::Unit {
    let each = |item: &c2::Equipment| {
        vec![c2::Equipment { quantity: 1, ..item.clone() }; item.quantity as usize]
    };
    c2::Unit {
        id: id_key(&unit.id).to_string(),
        superior: id_key(&unit.superior).to_string(),
        equipment: unit.equipment.iter().flat_map(each).collect(),
        ..unit.clone()
    }
}

/// Leaves out what the warnings say was lost.
fn same_task(task: &c2::Task, warnings: &str) -> c2::Task {
    let mut task = task.clone();
    task.objective_name.starts_with("OBJ of").then(|| task.objective_name.clear());
    task.not_before_us = task.not_before_us.max(0);
    let others = task.dependencies.iter_mut().map(|it| &mut it.task);
    for id in others.chain([&mut task.id, &mut task.unit, &mut task.replaces]) {
        *id = id_key(id).to_string();
    }
    let is_lost = |words| warnings.contains(words);
    is_lost("without rules of engagement").then(|| task.rules = 0);
    is_lost("without a duration").then(|| task.duration_us = None);
    is_lost("without the screen graphic").then(|| task.screen_line.clear());
    is_lost("one start condition").then(|| (task.not_before_us, task.dependencies) = (0, vec![]));
    task
}

#[track_caller]
fn assert_same_plan(original: &[String], written: &[String], warnings: &str) {
    let read = |files: &[String]| {
        let sources = files.iter().map(|path| Source::read(path.as_ref()).unwrap());
        Plan::read(&Vec::from_iter(sources)).unwrap()
    };
    let (old, new) = (read(original), read(written));
    let outline = |plan: &Plan| {
        let side = |it: &sandtable_c2::Side| {
            let counts = (it.scenario.units.len(), it.order.tasks.len());
            (it.name.clone(), it.key.clone(), it.scenario.enemies.clone(), counts)
        };
        (plan.start, plan.tasks.len(), Vec::from_iter(plan.sides.iter().map(side)))
    };
    assert_eq!(outline(&old), outline(&new), "{written:?}");
    for (old, new) in old.sides.iter().zip(&new.sides) {
        let [old_units, new_units] = [old, new].map(|side| {
            let mut units = Vec::from_iter(side.scenario.units.iter().map(same_unit));
            units.sort_by(|a, b| a.id.cmp(&b.id));
            units
        });
        old_units.iter().zip(&new_units).for_each(|(a, b)| assert_eq!(a, b, "{written:?}"));
        for (old, new) in old.order.tasks.iter().zip(&new.order.tasks) {
            assert_eq!(same_task(old, warnings), same_task(new, warnings), "{written:?}");
        }
    }
}

#[test]
fn the_built_in_exercise_goes_to_c2sim_and_back_with_nothing_lost() {
    let desk = Desk::new();
    let mut files = built_in();
    for dialect in ["c2sim", "msdl", "c2sim-2", "ibml09"] {
        let warnings;
        (files, warnings) = convert(&desk, &files, dialect);
        assert_eq!(warnings, "");
        assert_same_plan(&built_in(), &files, "");
    }
}

#[test]
fn what_a_dialect_cannot_hold_is_named_and_nothing_is_overwritten() {
    let desk = Desk::new();
    let more = rules("ROEHold") + &after("Tø", "End", "PT5M");
    let tasks =
        [task("Tø", "Bodø", "MOVE", &[(0.0, 1.0)], ""), task("U", "Bodø", "SEIZE", &[], &more)];
    documents::write(&desk, &[unit("Bodø", BLUE_PLATOON, "", (0.0, 0.0))], &tasks);
    let files = ["scenario.xml", "order.xml"].map(|name| desk.path(name).display().to_string());
    let (written, warnings) = convert(&desk, &files, "ibml09");
    assert!(
        warnings.starts_with("warning: 1 task in IBML09 left without rules of engagement: \"U\"")
    );
    assert_same_plan(&files, &written, &warnings);
    let again = desk.call(&["convert", "order.xml", "--to", "c2sim", "--out", "ibml09"]);
    assert!(again.code == Some(1) && again.stderr.contains("exists already"), "{again:#?}");
    let alone = desk.call(&["convert", "order.xml", "--to", "c2sim"]);
    assert!(alone.stdout.contains("ROEHold") && alone.stderr.contains("made of the taskee's name"));
}

#[test]
fn an_order_with_a_task_that_cannot_be_read_is_not_written_without_it() {
    let desk = Desk::new();
    documents::write(&desk, &[], &[task("T", "A", "MOVE", &[], &rules("ROESome"))]);
    let output = desk.call(&["convert", "order.xml", "--to", "c2sim"]);
    assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""));
    assert!(output.stderr.contains("order.xml:2:"), "{output:#?}");
}

#[test]
#[ignore = "needs the corpus and xmllint"]
fn the_corpus_pairs_are_written_valid_and_read_back_the_same() {
    let pairs = [
        ["c2sim/larvik_init", "c2sim/larvik_order"],
        ["c2sim/larvik_blue_init_v100", "c2sim/larvik_blue_order_v100"],
        ["c2sim/stp_coa_init", "c2sim/stp_coa_order"],
        ["c2sim/tno_init", "c2sim/tno_order"],
        ["c2sim/fmn_init_v100", "c2sim/fmn_order_three_tasks"],
        ["c2sim/cwix2019_init_draft", "c2sim/cwix2019_order_ambush_draft"],
        ["c2sim/cwix2019_init_draft", "cbml/ibml_order_cwix2019_long_route"],
        ["msdl/gmu_cwix2019_wrapped", "cbml/ibml_order_cwix2019_attack"],
        ["msdl/gmu_fmn_positions", "cbml/ibml_order_three_tasks"],
        ["msdl/gmu_fmn_positions", "cbml/light_order_three_tasks"],
        ["msdl/msdllib_simple", "cbml/light_order_attack"],
    ];
    let pairs = pairs.map(|pair| pair.map(|name| corpus(&format!("c2/{name}.xml"))).to_vec());
    for files in pairs.into_iter().chain([built_in()]) {
        let desk = Desk::new();
        for (dialect, schema, skipped) in [
            ("c2sim", "c2sim/C2SIM_SMX_LOX_CWIX2024.xsd", 0),
            ("c2sim-2", "c2sim/C2SIM_SMX_LOX_v2.0.0-cwix2026.xsd", 0),
            // The corpus has no schema for the MSDL scenario.
            ("ibml09", "cbml/ibml09/IBMLOrderPushPulls.xsd", 1),
        ] {
            let (written, warnings) = convert(&desk, &files, dialect);
            assert_valid(
                &format!("c2/schemas/{schema}"),
                written[skipped..].iter().map(Into::into),
            );
            if !files[0].contains("msdllib") {
                assert_same_plan(&files, &written, &warnings);
            }
        }
    }
}

/// A report as a dialect can hold it.
fn held(mut report: Report, dialect: Dialect) -> Report {
    let is_c2sim = matches!(dialect, Dialect::C2sim | Dialect::C2sim2);
    let uuid = |id: &mut String| *id = if is_c2sim { id_key(id).to_string() } else { id.clone() };
    uuid(&mut report.reporter);
    is_c2sim.then(|| report.id.clear());
    match &mut report.content {
        Content::Position(state) if is_c2sim => {
            uuid(&mut state.subject);
            state.hostility = None;
        }
        Content::TaskStatus { task, progress } => {
            uuid(task);
            (is_c2sim && *progress == Progress::Cancelled).then(|| *progress = Progress::Aborted);
        }
        Content::Position(_) | Content::Sighting(_) => {}
    }
    report
}

#[test]
fn a_runs_reports_read_back_the_same_in_every_dialect() {
    let desk = Desk::new();
    desk.run(&["--in-process"]);
    let files = fs::read_dir(desk.path("out/reports")).unwrap().map(|entry| entry.unwrap().path());
    let reports =
        Vec::from_iter(files.flat_map(|it| report::read(&Source::read(&it).unwrap()).unwrap()));
    let count = |test: fn(&Content) -> bool| reports.iter().filter(|it| test(&it.content)).count();
    assert!(count(|it| matches!(it, Content::Position(state) if state.location.is_some())) > 1000);
    assert!(count(|it| matches!(it, Content::Sighting(state) if state.type_name.is_some())) > 30);
    assert!(count(|it| matches!(it, Content::TaskStatus { .. })) > 20);
    for dialect in [Dialect::Ibml09, Dialect::Light, Dialect::C2sim, Dialect::C2sim2] {
        let documents = report::write(&reports, dialect).into_iter();
        let read =
            Vec::from_iter(documents.flat_map(|it| report::read(&Source::new("r", it)).unwrap()));
        assert_eq!(read.len(), reports.len());
        for (old, new) in reports.iter().zip(read) {
            assert_eq!(held(old.clone(), dialect), held(new, dialect));
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn other_peoples_reports_are_read() {
    let read =
        |name| report::read(&Source::read(corpus(&format!("c2/{name}.xml")).as_ref()).unwrap());
    let gist = |report: &Report| match &report.content {
        Content::Position(it) => {
            format!("at {:?} {:?}", it.location.map(|at| at.lat), it.readiness)
        }
        Content::Sighting(it) => format!("saw {:?}", it.location.map(|at| at.lat)),
        Content::TaskStatus { task, .. } => task.clone(),
    };
    for (name, expected) in [
        (
            "c2sim/gmu_report_three_parts",
            "at Some(58.517) Some(Full); at Some(58.507) Some(Full); saw Some(58.64)",
        ),
        ("c2sim/vrforces_report_observation", "saw Some(58.644655)"),
        ("cbml/ibml_report_status_prefixed", "at Some(58.673) Some(Marginal)"),
        ("cbml/ibml_report_no_position", "at None None"),
        ("cbml/light_report_observation", "saw Some(58.64)"),
        ("cbml/light_report_status_prefixed", "at Some(58.653) Some(Marginal)"),
    ] {
        assert_eq!(Vec::from_iter(read(name).unwrap().iter().map(gist)).join("; "), expected);
    }
}
