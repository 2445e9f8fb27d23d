//! `sandtable conformance`.

use std::process::ExitCode;
use std::time::Duration;

use sandtable_conformance::{Examination, Finding, Outcome, Verdict};
use sandtable_exercise::{Backend, OwnCgf};
use sandtable_input::Diagnostic;
use sandtable_input::toml_file::parse_duration;

use crate::backend::Choice;
use crate::run::catch_interrupts;
use crate::terminal;

#[derive(clap::Args)]
#[command(mut_arg("cgf", |flag| flag.help("One of our CGFs: entity or aggregate [default: entity]")))]
pub struct Arguments {
    #[command(flatten)]
    cgf: Choice,
    /// How long the CGF may take over each trial, from its start to its exit
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_duration)]
    patience: Duration,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> ExitCode {
        match self.examine() {
            Ok(true) => ExitCode::SUCCESS,
            Ok(false) => ExitCode::FAILURE,
            Err(cause) => {
                let error = Diagnostic::error(format!("the check did not finish: {cause}"));
                terminal::complain(&[error]);
                ExitCode::FAILURE
            }
        }
    }

    /// Prints the verdict, and returns whether the CGF has passed.
    fn examine(&self) -> Result<bool, String> {
        let interrupt =
            catch_interrupts().map_err(|error| format!("cannot catch Ctrl-C: {error}"))?;
        let sandtable = std::env::current_exe()
            .map_err(|error| format!("cannot find this program, to start a broker: {error}"))?;
        let examination = Examination {
            candidate: &self.cgf.backend().unwrap_or(Backend::Own(OwnCgf::default())),
            sandtable: &sandtable,
            patience: self.patience,
            interrupt: &interrupt,
        };
        let verdict = examination.run()?;
        terminal::print(&match self.json {
            true => {
                serde_json::to_string_pretty(&verdict).map_err(|error| error.to_string())? + "\n"
            }
            false => describe(&verdict),
        });
        Ok(verdict.passed)
    }
}

fn describe(verdict: &Verdict) -> String {
    let width = verdict.checks.iter().map(|finding| finding.name.len()).max().unwrap_or(0);
    let mut text: String = verdict.checks.iter().map(|finding| line(finding, width)).collect();
    text += "\n";
    for (heading, works) in [("Optional, and found to work", true), ("Optional, not found", false)]
    {
        let parts = verdict.optional.iter().filter(|part| part.works == works);
        let names: Vec<_> = parts.map(|part| part.name).collect();
        if !names.is_empty() {
            text += &format!("{heading}: {}.\n", names.join(", "));
        }
    }
    let count = |outcome| verdict.checks.iter().filter(|check| check.outcome == outcome).count();
    let (passed, skipped) = (count(Outcome::Pass), count(Outcome::Skipped));
    let failed = verdict.checks.len() - passed - skipped;
    let ending = match (failed, skipped) {
        (0, 0) => format!("The CGF keeps the contract: all {passed} checks passed.\n"),
        (_, 0) => format!("The CGF breaks the contract: {failed} failed, {passed} passed.\n"),
        _ => format!("The CGF broke down, so {skipped} checks could not be made.\n"),
    };
    text + &ending
}

fn line(Finding { name, expected, outcome }: &Finding, width: usize) -> String {
    match outcome {
        Outcome::Pass => format!("pass  {name:width$}  {expected}\n"),
        Outcome::Fail(came) => {
            let indent = format!("\n      {:width$}  ", "");
            let came = came.replace('\n', &indent);
            format!("FAIL  {name:width$}  expected: {expected}{indent}came: {came}\n")
        }
        Outcome::Skipped => String::new(),
    }
}
