//! What the command line changes in an exercise.

use std::path::PathBuf;
use std::time::Duration;

use sandtable_c2::Dialect;
use sandtable_c2_gateway::Settings;
use sandtable_input::Diagnostic;

use crate::files::InputFile;
use crate::inputs::{Inputs, TABLE_FILES};
use crate::{Backend, Fork, Setting, setting};

/// What the command line says, which outranks the exercise file.
#[derive(Clone, Default)]
pub struct Overrides {
    /// The seed.
    pub seed: Option<u64>,
    /// How long the run may last.
    pub until: Option<Duration>,
    /// The time between position reports.
    pub position_reports: Option<Duration>,
    /// The dialect of the reports.
    pub report_dialect: Option<Dialect>,
    /// FOM modules in place of the exercise's.
    pub fom: Vec<PathBuf>,
    /// Terrain files in place of the exercise's.
    pub terrain: Vec<PathBuf>,
    /// The CGF.
    pub backend: Option<Backend>,
    /// Whether each side is to have a CGF of its own, whatever the exercise says.
    pub cgf_per_side: bool,
    /// The analyst's rules, in place of the exercise's own.
    pub rules: Option<PathBuf>,
    /// Whether to play without the analyst, whatever the exercise says.
    pub no_analyst: bool,
    /// Changes to the exercise file and the tables.
    pub settings: Vec<Setting>,
    /// The judged side's order, as a file or as a plan of the exercise. In a branch it is the new order.
    pub plan: Option<String>,
    /// Makes the exercise a branch of a run. A seed is then that of what comes after.
    pub fork: Option<Fork>,
}

impl Overrides {
    /// Refuses a setting that something else would silently outrank.
    pub(crate) fn check(&self) -> Result<(), Diagnostic> {
        let flags = [
            ("seed", self.seed.is_some()),
            ("until", self.until.is_some()),
            ("position_reports", self.position_reports.is_some()),
            ("report_dialect", self.report_dialect.is_some()),
            ("fom", !self.fom.is_empty()),
            ("terrain", !self.terrain.is_empty()),
            ("cgf", self.backend.is_some()),
            ("cgf_command", self.backend.is_some()),
            ("cgf_per_side", self.cgf_per_side),
            ("rules", self.rules.is_some()),
            ("analyst", self.no_analyst),
        ];
        for (index, setting) in self.settings.iter().enumerate() {
            if flags.iter().any(|&(key, is_given)| is_given && setting.is_for(key))
                || self.settings[..index].iter().any(|earlier| earlier.clashes_with(setting))
            {
                let message = format!("{} is given twice on the command line", setting.key);
                return Err(Diagnostic::error(message));
            }
        }
        Ok(())
    }
}

impl Inputs {
    pub(crate) fn apply(&mut self, overrides: &Overrides) -> Result<(), Diagnostic> {
        self.seed = overrides.seed.unwrap_or(self.seed);
        let Settings { until, position_reports, report_dialect, .. } = &mut self.settings;
        *until = overrides.until.unwrap_or(*until);
        *position_reports = overrides.position_reports.unwrap_or(*position_reports);
        *report_dialect = overrides.report_dialect.or(*report_dialect);
        self.backend = overrides.backend.clone().unwrap_or(self.backend.clone());
        self.cgf_per_side |= overrides.cgf_per_side;
        if let Backend::Own(own) = self.backend
            && self.cgf_per_side
            && !own.can_split()
        {
            let message =
                format!("the {} CGF plays all sides, and cannot be one for each", own.name());
            return Err(Diagnostic::error(message));
        }
        self.has_analyst = (self.has_analyst || overrides.rules.is_some()) && !overrides.no_analyst;
        if let Some(path) = &overrides.rules {
            self.rules = Some(InputFile::read(path)?);
        }
        if !overrides.fom.is_empty() {
            self.fom =
                overrides.fom.iter().map(|path| InputFile::read(path)).collect::<Result<_, _>>()?;
        }
        for (name, table) in TABLE_FILES.into_iter().zip(&mut self.tables) {
            *table = setting::edit_table(name, table, &overrides.settings)?;
        }
        Ok(())
    }
}
