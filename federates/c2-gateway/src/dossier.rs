use std::time::Duration;

use sandtable_battlespace::{FRAME, parse_file};
use sandtable_c2::{Fragment, Issue, Kind, Outline, Plan};
use sandtable_equipment::Equipment;
use sandtable_input::{Diagnostic, Source, toml_file};
use sandtable_proto::c2;
use sandtable_sdk::{Briefing, Failure, LogicalTime};

use crate::{Annex, EXERCISE_FILE, EXERCISE_VERSION};

/// All that an exercise's plan is made of.
///
/// When an order comes during the run, the plan is made anew with it. What has been issued stays as it
/// was, task numbers included, so one linker serves files and live orders alike.
#[derive(Clone)]
pub struct Dossier {
    /// The exercise file, which is empty if there is none.
    pub file: Source,
    /// The gateway's part of that.
    pub annex: Annex,
    /// The scenarios, and the orders that are issued at the start.
    pub documents: Vec<Source>,
    /// The documents of [`Annex::order_names`].
    pub scheduled: Vec<Source>,
    /// The orders that have come during the run.
    pub live: Vec<Fragment>,
}

impl Dossier {
    /// Takes the documents of a briefing, and the exercise file if it is there.
    pub(crate) fn from_briefing(briefing: &Briefing) -> Result<Self, Failure> {
        let read = |name: &str| parse_file(briefing, name, |source| Ok(source.clone()));
        let (file, annex) = match briefing.file(EXERCISE_FILE) {
            Ok(_) => parse_file(briefing, EXERCISE_FILE, |file| {
                Ok((file.clone(), toml_file::parse(file, EXERCISE_VERSION)?))
            })?,
            Err(_) => (Source::new(EXERCISE_FILE, ""), Annex::default()),
        };
        let later = Vec::from_iter(annex.order_names().map(|name| name.get_ref().as_str()));
        let is_document = |name: &&str| {
            ![sandtable_equipment::FILE, EXERCISE_FILE].contains(name) && !later.contains(name)
        };
        let names = briefing.files().map(|(name, _)| name).filter(is_document);
        let documents = names.map(read).collect::<Result<_, _>>()?;
        let scheduled = later.iter().copied().map(read).collect::<Result<_, _>>()?;
        Ok(Self { file, annex, documents, scheduled, live: Vec::new() })
    }

    /// Reads and links it.
    pub fn plan(&self, equipment: &Equipment) -> Result<Plan, Vec<Diagnostic>> {
        let scheduled = self.scheduled.clone();
        self.annex.plan(&self.file, &self.documents, scheduled, &self.live, equipment)
    }

    /// It with a scenario of units that join during the run, and those of each side that gets any.
    pub fn with_units(
        &self,
        scenario: Source,
        equipment: &Equipment,
    ) -> Result<(Self, Vec<c2::Scenario>), Vec<Diagnostic>> {
        let mut dossier = self.clone();
        dossier.documents.push(scenario);
        let (old, new) = (self.plan(equipment)?, dossier.plan(equipment)?);
        let refuse = |message: &str| Err(vec![Diagnostic::error(message)]);
        if !old.sides.iter().map(|it| &it.name).eq(new.sides.iter().map(|it| &it.name)) {
            return refuse("a side cannot join an exercise that has started");
        }
        let mut reinforcements = Vec::new();
        for (old, new) in old.sides.into_iter().zip(new.sides) {
            let (old, mut units) = (old.scenario.units, new.scenario.units);
            if !units.starts_with(&old) {
                return refuse(
                    "a unit that joins after the start can have no superior from before",
                );
            }
            units.drain(..old.len());
            let force = new.scenario.force;
            reinforcements.extend((!units.is_empty()).then(|| c2::Scenario {
                force,
                units,
                ..Default::default()
            }));
        }
        Ok((dossier, reinforcements))
    }

    /// It as a live gateway has it once it has taken a document that came at a time. One that the gateway
    /// refuses changes nothing.
    pub fn with_document(self, document: Source, time: LogicalTime, equipment: &Equipment) -> Self {
        let outline = Outline::read(&document);
        match (outline.command, outline.identity) {
            (Some(_), _) => None,
            (None, Some((Kind::Scenario, _))) => {
                self.with_units(document, equipment).ok().map(|(dossier, _)| dossier)
            }
            (None, _) => {
                Some(self.with_order_at(document, time)).filter(|it| it.plan(equipment).is_ok())
            }
        }
        .unwrap_or(self)
    }

    /// It with an order that came at a time. Its side has that a frame after a live gateway's next step.
    pub fn with_order_at(&self, order: Source, time: LogicalTime) -> Self {
        let step = Duration::from_secs(time.as_secs_f64().ceil() as u64);
        self.with_order(order, step + FRAME).0
    }

    /// It with one more order, which reaches its side so long after the start.
    pub(crate) fn with_order(&self, order: Source, after: Duration) -> (Self, Issue) {
        let (mut dossier, issued) = (self.clone(), Issue { after, serial: self.live.len() + 1 });
        dossier.live.push(Fragment { issued, order: Some(order), cancelled: Vec::new() });
        (dossier, issued)
    }
}
