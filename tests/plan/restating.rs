//! The planner writes linked tasks as a document again, and must lose nothing by that.

use std::path::Path;

use sandtable_c2::{Plan, id_key, restate};
use sandtable_input::Source;
use sandtable_proto::c2;

use crate::harness::{corpus, project};

/// Without what may differ: numbers, the spelling of ids, and names that are made up for graphics.
fn essence(task: &c2::Task) -> c2::Task {
    let (mut task, key) = (task.clone(), |id: &mut String| *id = id_key(id).to_string());
    (task.number, task.objective_name, task.phase_line_name) = Default::default();
    task.verb = task.verb.to_uppercase();
    task.not_before_us = task.not_before_us.max(0);
    task.dependencies
        .iter_mut()
        .map(|it| &mut it.task)
        .chain([&mut task.id, &mut task.unit])
        .for_each(key);
    task.crossings.iter_mut().flat_map(|it| &mut it.tasks).for_each(key);
    task
}

/// Returns how many tasks there were.
fn check(paths: &[&Path]) -> usize {
    let read = |path: &&Path| {
        Source::decode(path.display().to_string(), &std::fs::read(path).unwrap()).unwrap()
    };
    let Ok(plan) = Plan::read(&Vec::from_iter(paths.iter().map(read))) else { return 0 };
    let sides = plan.sides.iter().filter(|side| !side.order.tasks.is_empty());
    let count = |side: &sandtable_c2::Side| {
        let scenario = restate::scenario(std::slice::from_ref(side));
        let order = restate::order("X", &side.order.tasks, side);
        let again =
            Plan::read(&[Source::new("scenario", scenario), Source::new("order", order)]).unwrap();
        let [before, after] =
            [side, &again.sides[0]].map(|it| Vec::from_iter(it.order.tasks.iter().map(essence)));
        assert_eq!(before, after, "{paths:?}");
        let [before, after] =
            [side, &again.sides[0]].map(|side| {
                let units = side.scenario.units.iter().filter(|unit| unit.ground);
                Vec::from_iter(units.map(|it| {
                    (it.location, it.equipment.iter().map(|it| it.quantity).sum::<u32>())
                }))
            });
        assert_eq!(before, after, "{paths:?}");
        side.order.tasks.len()
    };
    sides.map(count).sum()
}

#[test]
fn the_built_in_orders_come_back_the_same() {
    let paths = ["scenario", "blue-order", "red-order"]
        .map(|name| project(&format!("exercise/alta/{name}.xml")));
    assert!(check(&paths.each_ref().map(|path| path.as_path())) > 10);
}

#[test]
#[ignore = "needs the corpus"]
fn so_do_other_peoples() {
    let (mut folders, mut tasks) = (vec![corpus("c2").into()], 0);
    while let Some(folder) = folders.pop() {
        let entries = std::fs::read_dir::<std::path::PathBuf>(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let (inner, files): (Vec<_>, Vec<_>) = entries.partition(|path| path.is_dir());
        let files = Vec::from_iter(
            files.iter().filter(|path| path.extension().is_some_and(|it| it == "xml")),
        );
        for (index, one) in files.iter().enumerate() {
            tasks += files[index + 1..].iter().map(|other| check(&[one, other])).sum::<usize>();
        }
        folders.extend(inner);
    }
    assert!(tasks > 50, "{tasks}");
}
