//! The folder of a plan, and the comparison on fresh seeds that fills it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_input::Diagnostic;
use sandtable_planner::Model;

use super::{Brief, Draft, Planning, Proposal, Searched, Step, TRIALS, Watcher, interrupted};
use crate::batch::{Batch, BatchFolder, Crew, Findings, Tally};
use crate::report;
use crate::run_folder::{REPORT_FILE, make_next, remove_all};

const ORDER_FILE: &str = "order.xml";
const PLAN_FILE: &str = "plan.json";
const COMPARISON_FOLDER: &str = "comparison";
/// What the two orders are called in the comparison.
const PLANS: [&str; 2] = ["officer", "planner"];

/// Where a plan is written.
pub struct PlanFolder(PathBuf);

impl PlanFolder {
    /// Takes a folder that holds no results or, if `replace` is set, those of an earlier plan. They stay until
    /// there are new ones.
    pub fn claim(path: &Path, replace: bool) -> Result<Self, Diagnostic> {
        let mut held = [ORDER_FILE, REPORT_FILE, PLAN_FILE].map(|name| path.join(name)).into_iter();
        match (held.find(|it| it.exists()), path.join(PLAN_FILE).exists()) {
            (Some(found), is_a_plan) if !(is_a_plan && replace) => {
                let help = if is_a_plan { ", or add --force to replace that plan" } else { "" };
                Err(Diagnostic::error(format!("{} exists already", found.display()))
                    .help(format!("name another folder{help}")))
            }
            _ => fs::create_dir_all(path)
                .map(|()| Self(path.into()))
                .map_err(|it| Diagnostic::io("create", path, &it)),
        }
    }

    /// Takes the first of `parent/1`, `parent/2` and so on that does not exist.
    pub fn next_in(parent: &Path) -> Result<Self, Diagnostic> {
        make_next(parent).map(Self)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// That of the order.
    pub fn order(&self) -> PathBuf {
        self.0.join(ORDER_FILE)
    }

    fn write(&self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let path = self.0.join(name);
        fs::write(&path, text).map_err(|error| Diagnostic::io("write", &path, &error))
    }
}

/// One that nothing has come of is not left behind.
impl Drop for PlanFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.0);
    }
}

impl Planning {
    /// Searches, compares the winner with the officer's order on `runs` fresh seeds, and writes it all.
    pub fn run(
        &self,
        brief: &Brief,
        runs: u64,
        folder: &PlanFolder,
        watcher: &Watcher,
    ) -> Result<(Proposal, Findings), Diagnostic> {
        let Searched { mut proposal, drafts } = self.search(brief, watcher)?;
        let first_seed = self.seed.checked_add(TRIALS + runs).map_or(TRIALS, |past| past - runs);
        let exercises = drafts
            .iter()
            .map(|draft| self.believed.with(&draft.to_play, Model::Detailed, first_seed));
        let batch = Batch::of(&PLANS, exercises.collect::<Result<_, _>>()?, runs)?;
        let mut comparison = BatchFolder::claim(&folder.0.join(COMPARISON_FOLDER), &batch, true)?;
        let crew = Crew {
            jobs: brief.jobs,
            program: PathBuf::new(),
            patience: Duration::MAX,
            keeps_runs: false,
            retries: false,
            interrupt: watcher.interrupt,
        };
        let mut progress = |Tally { played, all, .. }, failure: Option<String>| {
            failure.map(Diagnostic::warning).into_iter().for_each(watcher.warn);
            (watcher.progress)(Step::Comparing, played as usize, all as usize)
        };
        let tally = crew.play(&batch, &mut comparison, &mut progress)?;
        if tally.played < tally.all {
            return Err(interrupted());
        }
        let findings = comparison.conclude_with(&batch)?;
        proposal.judge(&findings);
        let order = self.document(&drafts[usize::from(proposal.changed)], watcher);
        proposal.verdict += match (proposal.changed, proposal.at_s, &order) {
            (true, ..) => "",
            (_, None, _) => " So order.xml is the officer's.",
            (_, _, Some(_)) => {
                " So carry on: order.xml only repeats the tasks that are still to start."
            }
            (_, _, None) => " So carry on: there is no order.xml.",
        };
        let json = serde_json::to_string_pretty(&proposal)
            .map_err(|error| Diagnostic::error(error.to_string()))?;
        folder.write(PLAN_FILE, &(json + "\n"))?;
        remove_all(&folder.0, &[ORDER_FILE])?;
        order.map_or(Ok(()), |text| folder.write(ORDER_FILE, &text))?;
        folder.write(REPORT_FILE, &report::of_plan(&proposal, &findings, batch.exercises()))?;
        Ok((proposal, findings))
    }

    /// The officer's own with its changes, where that can be done.
    fn document(&self, draft: &Draft, watcher: &Watcher) -> Option<String> {
        let amended =
            self.original.as_ref().map(|original| original.with(&draft.issued, &self.side));
        if amended == Some(None) {
            let message = "the officer's document cannot take the changes, so order.xml is written anew and has only what is simulated";
            (watcher.warn)(Diagnostic::warning(message));
        }
        amended.flatten().or_else(|| (!draft.issued.is_empty()).then(|| draft.xml.clone()))
    }
}
