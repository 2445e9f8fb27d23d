//! Gives the judged side another order, and leaves all else as it is.

use std::collections::BTreeSet;
use std::path::Path;

use sandtable_c2::{Kind, OrderedTask, Outline, Plan};
use sandtable_input::{Diagnostic, list_briefly, xml};
use sandtable_mas::tables::Tables;
use sandtable_proto::c2;

use crate::Overrides;
use crate::files::InputFile;
use crate::inputs::Inputs;
use crate::success::Criteria;

/// What the exercise's own order is called as a plan.
pub const OWN_PLAN: &str = "base";

type Errors = Vec<Diagnostic>;

impl Inputs {
    /// The order of a plan that the exercise file names, or else in a file. There is none for its own.
    pub fn find_plan(&self, wanted: &str) -> Result<Option<InputFile>, Diagnostic> {
        match self.plans.get(wanted) {
            Some(order) => Ok(Some(order.clone())),
            None if wanted == OWN_PLAN => Ok(None),
            None if Path::new(wanted).exists() => InputFile::read(Path::new(wanted)).map(Some),
            None => {
                let names = Vec::from_iter(self.plans.keys().map(String::as_str).chain([OWN_PLAN]));
                Err(Diagnostic::error(format!("there is no file or plan {wanted:?}"))
                    .help(format!("give an order's file, or one of: {}", names.join(", "))))
            }
        }
    }

    /// Takes the plan that the command line chooses, if any. Returns a warning for what is left out of it.
    pub fn adopt_plan(&mut self, overrides: &Overrides) -> Result<Option<Diagnostic>, Errors> {
        let order = overrides.plan.as_ref().map(|plan| self.find_plan(plan)).transpose();
        let order = order.map_err(|error| vec![error])?.flatten();
        order.map_or(Ok(None), |order| self.replace_order(order))
    }

    /// Success stays what the exercise's own order makes it, so that all plans are held to the same.
    fn replace_order(&mut self, order: InputFile) -> Result<Option<Diagnostic>, Errors> {
        require_an_order(&order)?;
        let tables = self.parse_tables().map_err(|error| vec![error])?;
        let before = self.link_first_orders(&tables)?;
        let criteria = Criteria::new(
            &self.success,
            &self.file,
            &self.dossier().plan(tables.equipment())?,
            &tables,
        );
        let criteria = criteria.map_err(|error| vec![error])?;
        self.success = criteria.to_entry(&before);
        let side = criteria.side;

        // Most documents are one side's alone. Swapping them whole gives the very run that editing them would.
        let own_files = files_of(before.tasks.iter().filter(|task| task.side == Some(side)));
        let is_replaced =
            |file: &InputFile| own_files.contains(file.source.name()) && is_order_alone(file);
        let place = self.documents.iter().position(is_replaced).unwrap_or(self.documents.len());
        let mut swapped = self.clone();
        swapped.documents.retain(|file| !is_replaced(file));
        swapped.documents.insert(place, order.clone());
        let after = swapped.link_first_orders(&tables)?;
        let name = order.source.name();
        let (own, others): (Vec<_>, Vec<_>) = (after.tasks.iter())
            .filter(|task| task.place.file() == name)
            .partition(|task| task.side.is_none_or(|it| it == side));
        if own.is_empty() {
            let message = format!(
                "{name} has no task for {}, the side that is judged",
                before.sides[side].name
            );
            return Err(vec![
                Diagnostic::error(message).help("name another side, as in --set success.side=Red"),
            ]);
        }
        let is_whole =
            after.tasks.iter().all(|it| it.side != Some(side) || it.place.file() == name);
        if is_whole && tasks_of_others(&before, side) == tasks_of_others(&after, side) {
            *self = swapped;
            return Ok(None);
        }
        let replaced = Vec::from_iter(before.tasks.iter().filter(|task| task.side == Some(side)));
        let kept = Vec::from_iter(before.tasks.iter().filter(|task| task.side != Some(side)));
        let mut documents = Vec::new();
        for file in &self.documents {
            if !is_replaced(file) || kept.iter().any(|task| task.place.file() == file.source.name())
            {
                documents.push(without_tasks(file, &replaced, &kept)?);
            }
        }
        documents.push(without_tasks(&order, &others, &own)?);
        self.documents = documents;
        Ok(others.first().map(|first| {
            let ids = list_briefly(&Vec::from_iter(others.iter().map(|task| &task.id)));
            let message = format!(
                "a plan replaces {}'s order alone, so these tasks are left out: {ids}",
                before.sides[side].name
            );
            Diagnostic::warning(message).at(first.place.clone())
        }))
    }

    /// Without the fragmentary orders, which a plan does not replace.
    fn link_first_orders(&self, tables: &Tables) -> Result<Plan, Errors> {
        let mut dossier = self.dossier();
        (dossier.annex.fragmentary_order, dossier.scheduled) = Default::default();
        dossier.plan(tables.equipment())
    }
}

pub(crate) fn require_an_order(file: &InputFile) -> Result<(), Errors> {
    let Outline { identity, is_sound, diagnostics, .. } = Outline::read(&file.source);
    match identity {
        _ if !is_sound => Err(diagnostics),
        Some((Kind::Order, _)) => Ok(()),
        other => {
            let kind = other.map_or("document", |(kind, _)| kind.name());
            Err(vec![
                Diagnostic::error(format!("this is a {kind}, where an order is wanted"))
                    .at(file.source.place(0)),
            ])
        }
    }
}

pub(crate) fn is_order_alone(file: &InputFile) -> bool {
    Outline::read(&file.source).bodies.iter().all(|&(kind, _)| kind == Kind::Order)
}

fn files_of<'a>(tasks: impl Iterator<Item = &'a OrderedTask>) -> BTreeSet<&'a str> {
    tasks.map(|task| task.place.file()).collect()
}

/// Without their numbers, which run through all sides.
fn tasks_of_others(plan: &Plan, side: usize) -> Vec<c2::Task> {
    let others = plan.sides.iter().enumerate().filter(|&(index, _)| index != side);
    let tasks = others.flat_map(|(_, side)| &side.order.tasks);
    tasks.map(|task| c2::Task { number: 0, ..task.clone() }).collect()
}

/// A document without those of the `unwanted` tasks that are in it.
fn without_tasks(
    file: &InputFile,
    unwanted: &[&OrderedTask],
    wanted: &[&OrderedTask],
) -> Result<InputFile, Errors> {
    let is_here = |task: &&&OrderedTask| task.place.file() == file.source.name();
    let offsets = BTreeSet::from_iter(unwanted.iter().filter(is_here).map(|it| it.place.offset()));
    match wanted.iter().filter(is_here).find(|task| offsets.contains(&task.place.offset())) {
        Some(shared) => Err(vec![
            Diagnostic::error(format!(
                "task {} is for units of two sides, so one side's order cannot be replaced",
                shared.id
            ))
            .at(shared.place.clone())
            .help("make it a task for each side"),
        ]),
        None if offsets.is_empty() => Ok(file.clone()),
        None => {
            Ok(InputFile::of_text(&xml::without(&file.source, offsets).map_err(|it| vec![it])?))
        }
    }
}
