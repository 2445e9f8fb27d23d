//! What a reader of a task's status should know.

use std::collections::BTreeSet;

use sandtable_input::list_briefly;

use super::Entry;
use crate::battle::Unit;
use crate::context::serve_alike;
use crate::situation::{dropped_out, is_left_out};

#[derive(Default)]
struct Findings<'a> {
    detached: Vec<&'a str>,
    dropped_out: Vec<String>,
    notes: BTreeSet<&'static str>,
}

impl<'a> Findings<'a> {
    fn gather(&mut self, unit: Unit<'a>) {
        self.notes.extend(&unit.state().duty.notes);
        for part in unit.subordinates().filter(|part| part.state().situation.vehicles > 0) {
            let name = &part.state().name;
            match dropped_out(part) {
                _ if part.state().has_task => self.detached.push(name),
                _ if is_left_out(part) => {
                    self.dropped_out.push(format!("{name} (it never assaults)"))
                }
                Some(reason) => self.dropped_out.push(format!("{name} ({reason})")),
                None if serve_alike(unit, part) => self.gather(part),
                None => {}
            }
        }
    }
}

pub(super) fn of(entry: &Entry, unit: Unit) -> String {
    let mut findings = Findings::default();
    // Until the unit has taken its mission up, what it remembers is of its last.
    if !unit.has_new_mission() {
        findings.gather(unit);
    }
    let Findings { detached, dropped_out, notes } = findings;
    let absent = (!detached.is_empty())
        .then(|| format!("without {}, on other tasks", list_briefly(&detached)));
    let lost = (!dropped_out.is_empty()).then(|| format!("without {}", dropped_out.join(", ")));
    join(
        entry
            .notes
            .iter()
            .map(String::as_str)
            .chain(notes)
            .chain(absent.as_deref())
            .chain(lost.as_deref()),
    )
}

pub(super) fn join<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("; ")
}
