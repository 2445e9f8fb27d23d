//! Finds tasks that wait for each other.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_proto::c2;

/// Cycles that share no task, such that none is left without their tasks. In each, every id waits for
/// the next, and the last for the first.
pub(super) fn find<'a>(tasks: impl Iterator<Item = &'a c2::Task>) -> Vec<Vec<&'a str>> {
    let (mut waits_for, mut roots) = (BTreeMap::<&str, Vec<&str>>::new(), Vec::new());
    for task in tasks {
        // Any one of several tasks may cross a report line, so only a lone one is waited for.
        let lone = task.crossings.iter().filter(|it| it.tasks.len() == 1).map(|it| &it.tasks[0]);
        let awaited = task.dependencies.iter().map(|dependency| &dependency.task).chain(lone);
        waits_for.entry(&task.id).or_default().extend(awaited.map(String::as_str));
        if !task.replaces.is_empty() && task.replaces != task.id {
            waits_for.entry(&task.replaces).or_default().push(&task.id);
        }
        roots.push(task.id.as_str());
    }
    let (mut cycles, mut done) = (Vec::new(), BTreeSet::new());
    for root in roots {
        let (mut path, mut depths) = (vec![root], BTreeMap::from([(root, 0)]));
        while let Some(&id) = path.last() {
            match waits_for.get_mut(id).and_then(Vec::pop) {
                None => done.extend(path.pop()),
                Some(next) if done.contains(next) || done.contains(id) => {}
                Some(next) if let Some(&depth) = depths.get(next) => {
                    let cycle = path.split_off(depth);
                    done.extend(cycle.iter().copied());
                    cycles.push(cycle);
                }
                Some(next) => {
                    depths.insert(next, path.len());
                    path.push(next);
                }
            }
        }
    }
    cycles
}

/// Says, for instance, `A waits for B, which waits for A`.
pub(super) fn describe(cycle: &[&str]) -> String {
    match cycle {
        [first, rest @ ..] if !rest.is_empty() => {
            format!(
                "{first} waits for {}, which waits for {first}",
                rest.join(", which waits for ")
            )
        }
        _ => format!("{} waits for itself", cycle.concat()),
    }
}
