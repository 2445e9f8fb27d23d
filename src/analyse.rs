//! `sandtable analyse`.

use std::path::PathBuf;

use sandtable_analysis::{BATTLE_RULES, Finding, SHIPPED_RULES, Status};
use sandtable_exercise::Analysed;
use sandtable_input::{Diagnostic, Source};

use crate::{result, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run, or its recording
    #[arg(required_unless_present = "print")]
    dir: Option<PathBuf>,
    /// Show what this file of rules finds; it can build on the shipped rules and on the run's own
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Show what all the rules find, and when each expectation was activated
    #[arg(long)]
    all: bool,
    /// Print one JSON object for each finding, a line each
    #[arg(long)]
    json: bool,
    /// Print a file that is built in
    #[arg(long, value_name = "WHAT", exclusive = true)]
    print: Option<BuiltIn>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BuiltIn {
    /// What there is to write rules about
    Vocabulary,
    /// The shipped rules
    Rules,
}

impl Arguments {
    pub fn run(self) -> Result<(), Diagnostic> {
        let Some(run) = &self.dir else {
            terminal::print(if matches!(self.print, Some(BuiltIn::Rules)) {
                SHIPPED_RULES
            } else {
                BATTLE_RULES
            });
            return Ok(());
        };
        let source = self.rules.as_deref().map(Source::read).transpose()?;
        let Analysed { rulebook, mut findings, is_whole } = Analysed::read(run, source.as_ref())?;
        let mut warnings = Vec::from_iter(
            findings.extract_if(.., |it| it.status == Status::Warning).map(|it| it.text),
        );
        warnings.extend((!is_whole).then(|| "the run is under way, or was cut short".into()));
        if let Some(source) = source.filter(|_| !self.all) {
            let own =
                Vec::from_iter(rulebook.reports().iter().filter(|it| it.file == source.name()));
            findings.retain(|finding| own.iter().any(|it| *it.rule == finding.rule));
            warnings.extend(own.is_empty().then(|| {
                format!("{} has no expectation, and no event with a `report`", source.name())
            }));
        }
        terminal::complain(&Vec::from_iter(warnings.into_iter().map(Diagnostic::warning)));
        terminal::print(&if self.json { lines_of_json(&findings)? } else { self.table(&findings) });
        Ok(())
    }

    fn table(&self, findings: &[Finding]) -> String {
        let shown = findings.iter().filter(|finding| self.all || finding.is_notable());
        match Vec::from_iter(
            shown.map(|it| [result::clock(it.time_s), it.rule.clone(), it.sentence()]),
        ) {
            rows if rows.is_empty() => "Nothing is found.\n".into(),
            rows => terminal::table(["Time", "Rule", "Finding"], rows).trim_end().to_owned() + "\n",
        }
    }
}

fn lines_of_json(findings: &[Finding]) -> Result<String, Diagnostic> {
    let lines =
        findings.iter().map(|finding| serde_json::to_string(finding).map(|line| line + "\n"));
    lines.collect::<Result<_, _>>().map_err(|error| Diagnostic::error(error.to_string()))
}
