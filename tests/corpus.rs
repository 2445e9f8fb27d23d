//! Real documents, written by other people's systems.

use std::collections::BTreeMap;

use sandtable_input::Source;
use sandtable_input::xml::{Element, Tree};
use serde_json::Value;

use crate::harness::{Desk, corpus, find, list, number, text};

fn play(scenario: &str, order: &str) -> Value {
    Desk::new().run(&[&corpus(&format!("c2/{scenario}.xml")), &corpus(&format!("c2/{order}.xml"))])
}

#[test]
#[ignore = "needs the corpus"]
fn the_larvik_plan_runs_in_its_order() {
    let summary = play("c2sim/larvik_init", "c2sim/larvik_order");
    let mut free_at = BTreeMap::new();
    for task in list(&summary, "tasks") {
        assert!(
            number(task, "start_s") >= free_at.get(text(task, "unit")).copied().unwrap_or(0.0),
            "{task}"
        );
        match (text(task, "verb"), text(task, "status")) {
            ("SCREEN", status) => assert_eq!(status, "ongoing"),
            (_, status) => {
                assert!(
                    status == "completed" || text(task, "reason").ends_with("vehicles"),
                    "{task}"
                );
                free_at.insert(text(task, "unit"), number(task, "end_s"));
            }
        }
    }
    assert_eq!(list(&summary, "tasks").len(), 15);
    let warnings = list(&summary, "warnings").iter().filter_map(|warning| warning.as_str());
    let of_positions: Vec<_> = warnings.filter(|warning| warning.contains("no position")).collect();
    assert!(matches!(of_positions[..], [only] if only.starts_with("72 units")), "{of_positions:?}");
    assert!(number(find(&summary, "sides", "Hostile"), "lost") > 0.0);
}

#[test]
#[ignore = "needs the corpus"]
fn an_msdl_scenario_runs_with_a_cbml_order_for_two_taskees() {
    let summary = play("msdl/gmu_cwix2019_wrapped", "cbml/ibml_order_cwix2019_attack");
    let tasks =
        list(&summary, "tasks").iter().map(|task| (text(task, "status"), number(task, "start_s")));
    assert_eq!(tasks.collect::<Vec<_>>(), [("completed", 3600.0); 2]);
    assert!(number(find(&summary, "units", "KroC6"), "lost") > 0.0);
}

#[test]
#[ignore = "needs the corpus"]
fn the_other_pairs_end_by_themselves_with_most_tasks_started_and_a_reason_for_the_rest() {
    for (scenario, order, tasks) in [
        ("c2sim/cwix2019_init_draft", "c2sim/cwix2019_order_ambush_draft", 1),
        ("c2sim/cwix2019_init_draft", "cbml/ibml_order_cwix2019_long_route", 1),
        ("c2sim/fmn_init_v100", "c2sim/fmn_order_three_tasks", 3),
        ("msdl/gmu_fmn_positions", "cbml/ibml_order_three_tasks", 3),
        ("msdl/gmu_fmn_positions", "cbml/light_order_three_tasks", 3),
        ("c2sim/fmn_init_v100", "cbml/light_order_three_tasks", 3),
        ("c2sim/larvik_blue_init_v100", "c2sim/larvik_blue_order_v100", 12),
        ("c2sim/tno_init", "c2sim/tno_order", 11),
        ("c2sim/stp_coa_init", "c2sim/stp_coa_order", 42),
    ] {
        let summary = play(scenario, order);
        assert_eq!(list(&summary, "tasks").len(), tasks, "{order}");
        assert_eq!(summary["stop_reason"], "no task can progress", "{order}");
        let is_excused = |task: &&Value| {
            ["only ground units", "no vehicles left", " km from "]
                .iter()
                .any(|words| task["reason"].to_string().contains(words))
        };
        let due = Vec::from_iter(list(&summary, "tasks").iter().filter(|task| !is_excused(task)));
        let started = due.iter().filter(|task| task["start_s"].is_number()).count();
        assert!(started * 10 >= due.len() * 9, "{order}: {started} of {}", due.len());
        for task in list(&summary, "tasks") {
            assert!(
                ["completed", "ongoing"].contains(&text(task, "status"))
                    || task["reason"].is_string(),
                "{task}"
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_malformed_order_gets_its_line() {
    let output = Desk::new().call(&["run", &corpus("c2/cbml/ibml_order_malformed.xml")]);
    assert!(
        output.code == Some(1) && output.stderr.contains("ibml_order_malformed.xml:33:"),
        "{output:#?}"
    );
}

const RPR_FOM: &str = "fom/rpr2/RPR_FOM_v2.0_1516-2010.xml";

#[test]
#[ignore = "needs the corpus"]
fn the_official_rpr_fom_gives_the_same_digest_as_ours() {
    let desk = Desk::new();
    assert_eq!(
        desk.run(&["--fom", &corpus(RPR_FOM)])["digest"],
        desk.run(&["--in-process"])["digest"]
    );
}

/// What decides the bytes of each data type, member and enumerator, by name.
fn layouts(source: &Source) -> BTreeMap<String, Vec<String>> {
    const DECISIVE: [&str; 6] =
        ["dataType", "representation", "cardinality", "encoding", "size", "value"];
    fn collect(element: Element, path: &str, layouts: &mut BTreeMap<String, Vec<String>>) {
        let path = element.child_text("name").map_or(path.into(), |name| format!("{path}/{name}"));
        let own =
            DECISIVE.into_iter().filter(|&key| (key, element.name()) != ("encoding", "basicData"));
        let fields = element.children_named("field").filter_map(|field| field.child_text("name"));
        let layout: Vec<_> =
            own.filter_map(|key| element.child_text(key)).chain(fields).map(String::from).collect();
        if !layout.is_empty() {
            layouts.insert(path.clone(), layout);
        }
        element.children().for_each(|child| collect(child, &path, layouts));
    }
    let mut layouts = BTreeMap::new();
    collect(Tree::parse(source).unwrap().root(), "", &mut layouts);
    layouts
}

#[test]
#[ignore = "needs the corpus"]
fn our_module_has_the_official_names_and_layouts() {
    let official = layouts(&Source::read(corpus(RPR_FOM).as_ref()).unwrap());
    let ours = layouts(&Source::new("ours", sandtable_fom::SANDTABLE_MODULE));
    let differing = ours.iter().filter(|(name, layout)| official.get(*name) != Some(layout));
    let differing: Vec<_> = differing.map(|(name, _)| name.as_str()).collect();
    assert_eq!(
        differing,
        ["/UserProtocolEnum32/SandtableC2", "/UserProtocolEnum32/SandtableLowLevelBml"]
    );
}
