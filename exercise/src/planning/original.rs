//! Writes a new order into the officer's own document, so that all else in that stays.

use std::sync::Arc;

use sandtable_c2::amend::{self, Amendment};
use sandtable_c2::{OrderedTask, Side};
use sandtable_c2_gateway::Dossier;
use sandtable_input::Source;
use sandtable_mas::tables::Tables;
use sandtable_proto::c2;

use crate::Exercise;
use crate::plans::is_order_alone;

pub(super) struct Original {
    dossier: Dossier,
    tables: Arc<Tables>,
    side: usize,
    listed: Vec<OrderedTask>,
    /// The index of the document that has all the side's tasks and no other's, if one has.
    document: Option<usize>,
}

impl Original {
    pub fn of(exercise: &Exercise) -> Self {
        let (listed, side) = (exercise.plan.tasks.clone(), exercise.criteria.side);
        let is_its_own = |name: &str| {
            let mut first =
                listed.iter().filter(|task| task.issued.is_none() && task.side.is_some());
            first.all(|task| (task.side == Some(side)) == (task.place.file() == name))
        };
        let mut documents = exercise.inputs.documents.iter();
        let document =
            documents.position(|file| is_its_own(file.source.name()) && is_order_alone(file));
        Self {
            dossier: exercise.inputs.dossier(),
            tables: exercise.tables.clone(),
            side,
            listed,
            document,
        }
    }

    /// There is none unless it reads back as those very tasks.
    pub fn with(&self, tasks: &[c2::Task], side: &Side) -> Option<String> {
        let (index, mut dossier) = (self.document?, self.dossier.clone());
        let names = |id: &str| {
            side.scenario.units.iter().find(|unit| unit.id == id).map(|it| [&it.name[..], &it.id])
        };
        let amendment = |(old, new): (&c2::Task, &'_ c2::Task)| {
            Some(Amendment {
                offset: self.listed[old.number as usize].place.offset(),
                taskee: (old.unit != new.unit).then_some([names(&old.unit)?, names(&new.unit)?]),
                route: (old.route != new.route).then(|| new.route.clone()),
            })
        };
        let amendments =
            side.order.tasks.iter().zip(tasks).map(amendment).collect::<Option<Vec<_>>>()?;
        let text = amend::order(&dossier.documents[index], &amendments)?;
        dossier.documents[index] = Source::new(dossier.documents[index].name(), text.clone());
        let again = dossier.plan(self.tables.equipment()).ok()?;
        (again.sides.get(self.side)?.order.tasks == tasks).then_some(text)
    }
}
