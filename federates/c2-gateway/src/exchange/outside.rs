//! The documents that come during a live exercise.

use sandtable_battlespace::Signal;
use sandtable_c2::{Command, Kind, Outline};
use sandtable_input::Source;
use sandtable_proto::c2::Document;
use sandtable_proto::c2::message::Body;
use sandtable_sdk::{Failure, LogicalTime, Outbox};

use super::{Exchange, in_brief};

impl Exchange {
    /// The clock is the broker's, so the only command for us is to stop.
    pub(super) fn take_document(
        &mut self,
        document: Document,
        outbox: &mut Outbox,
    ) -> Result<(), Failure> {
        self.documents.push(document.xml.clone());
        let source = Source::new(document.name, document.xml);
        let outline = Outline::read(&source);
        match (outline.command, outline.identity) {
            (Some(Command::Stop), _) => outbox.stop("it was told to stop"),
            (Some(_), _) => {}
            (None, Some((Kind::Scenario, _))) => self.take_units(source, outbox)?,
            (None, _) => self.take_order(source, outbox)?,
        }
        Ok(())
    }

    fn take_units(&mut self, scenario: Source, outbox: &mut Outbox) -> Result<(), Failure> {
        match self.dossier.with_units(scenario, &self.equipment) {
            Ok((dossier, reinforcements)) => {
                (self.dossier, self.is_reinforced) = (dossier, true);
                for units in reinforcements {
                    self.radio.send(outbox, units.force, Signal::C2(Body::Reinforcement(units)))?;
                }
            }
            Err(errors) => self.warnings.push(in_brief(errors)),
        }
        Ok(())
    }

    fn take_order(&mut self, order: Source, outbox: &mut Outbox) -> Result<(), Failure> {
        self.issue_fragments(outbox)?;
        let (dossier, issue) =
            self.dossier.with_order(order, outbox.time().since(LogicalTime::ZERO));
        let plan = match dossier.plan(&self.equipment) {
            Ok(plan) => plan,
            Err(errors) => {
                self.warnings.push(in_brief(errors));
                return Ok(());
            }
        };
        self.dossier = dossier;
        for (state, mut side) in self.sides.iter_mut().zip(plan.sides) {
            side.fragments.retain(|&(other, _)| other >= issue);
            (state.side.fragments, state.side.dialect) = (side.fragments, side.dialect);
        }
        // No side has heard of the tasks that are still to be issued, so they can be numbered anew.
        let first = plan.tasks.partition_point(|task| task.issued < Some(issue));
        let end = plan.tasks.partition_point(|task| task.issued <= Some(issue));
        self.reporter.forget_tasks_from(first);
        self.list_tasks(plan.tasks, first..end);
        Ok(())
    }
}
