//! Whether the command agents always see the built-in exercise through.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use sandtable_c2_gateway::{SETTLED, Status};
use sandtable_exercise::OwnCgf;
use sandtable_proto::LogicalTime;
use sandtable_proto::c2::Decision;
use sandtable_proto::c2::decision::Kind;

use crate::changes::Change;
use crate::runs::Run;
use crate::section::{Outcome, Section, verdict};

const SEEDS: RangeInclusive<u64> = 1..=200;
const HARDER_SEEDS: RangeInclusive<u64> = 1..=30;
/// The contexts that a unit may be in for as long as it likes.
const STANDING: [&str; 5] = ["Wait", "Observe", "Support by Fire", "Defend", "Screen"];
const LONGEST_CONTEXT: Duration = Duration::from_mins(90);
const FLIP: Duration = Duration::from_mins(5);
const MOST_LISTED: usize = 20;
const RETURN: Duration = Duration::from_mins(1);

/// An agent's time in one major context.
struct Spell<'a> {
    context: &'a str,
    began: LogicalTime,
    ended: LogicalTime,
    /// What began it.
    decision: &'a Decision,
}

/// What is wrong with some runs, each in words.
#[derive(Default)]
struct Findings {
    cut_off: Vec<String>,
    stuck: Vec<String>,
    flips: Vec<String>,
    /// By the rule that led back.
    quick_returns: BTreeMap<String, usize>,
    decisions: usize,
    /// By context.
    entries: BTreeMap<String, usize>,
    longest_run_s: f64,
}

pub fn section() -> Outcome<Section> {
    let findings = [
        examine(&[Change::None], OwnCgf::Entity, SEEDS)?,
        examine(&[Change::None], OwnCgf::Aggregate, SEEDS)?,
        examine(&[Change::NoSupport, Change::TripleRed], OwnCgf::Entity, HARDER_SEEDS)?,
    ];
    let faults = Vec::from_iter(findings.iter().flat_map(Findings::faults));
    let row = |label: &str, figure: &dyn Fn(&Findings) -> String| {
        format!("| {label} | {} |\n", findings.each_ref().map(figure).join(" | "))
    };
    let returns = |findings: &Findings| match Vec::from_iter(
        findings.quick_returns.iter().map(|(rule, count)| format!("{count} by \"{rule}\"")),
    ) {
        none if none.is_empty() => "0".into(),
        some => some.join(", "),
    };
    let minutes = |span: Duration| span.as_secs() / 60;
    let mut markdown = format!(
        "## The command agents\n\nEach CGF plays the built-in exercise with seeds {} to {}. The aggregate one uses no chance, so its\n\
         runs are all alike. For harder fights, the entity CGF also plays [both changes](#plans-and-outcomes) with\n\
         seeds 1 to {}. From the recorded decisions:\n\n\
         - A unit is *stuck* if it spends {} minutes in a context that should end, or is in one when the run\n  \
         ends. So is one whose task never starts, though it has vehicles.\n\
         - An agent *flips* if it goes from one major context to another, back, and there again within {} minutes.\n\
         - A *quick return* is one that goes there and back within a minute, with no new task. Some are\n  \
         meant: a company calls a second hasty attack off, and a first may be over that soon.\n\n\
         The target is that every run ends by itself, with no unit stuck and no flip: {}.\n\n\
         | In all runs | Entity | Aggregate | Harder fights |\n|---|---|---|---|\n",
        SEEDS.start(),
        SEEDS.end(),
        HARDER_SEEDS.end(),
        minutes(LONGEST_CONTEXT),
        minutes(FLIP),
        verdict(faults.is_empty())
    );
    markdown += &row("Runs that did not end by themselves", &|it| it.cut_off.len().to_string());
    markdown += &row("Stuck units", &|it| it.stuck.len().to_string());
    markdown += &row("Flips", &|it| it.flips.len().to_string());
    markdown += &row("Quick returns", &returns);
    markdown += &row("Decisions", &|it| it.decisions.to_string());
    markdown +=
        &row("Longest run", &|it| LogicalTime::from_secs(it.longest_run_s as i64).to_string());
    for context in ["Attack", "Hasty Attack", "Regroup", "Withdraw"] {
        markdown += &row(&format!("Changes to {context}"), &|it| {
            it.entries.get(context).unwrap_or(&0).to_string()
        });
    }
    if !faults.is_empty() {
        markdown.extend(faults.iter().take(MOST_LISTED).map(|fault| format!("\n- {fault}")));
        markdown += "\n";
    }
    Ok(Section { markdown, is_met: faults.is_empty() })
}

fn examine(changes: &[Change], cgf: OwnCgf, seeds: RangeInclusive<u64>) -> Outcome<Findings> {
    let mut findings = Findings::default();
    for change in changes {
        change.play(cgf, seeds.clone())?.iter().for_each(|run| findings.add(run));
    }
    Ok(findings)
}

impl Findings {
    fn faults(&self) -> impl Iterator<Item = &String> {
        self.cut_off.iter().chain(&self.stuck).chain(&self.flips)
    }

    fn add(&mut self, Run { summary, chronicle }: &Run) {
        let seed = summary.seed;
        self.decisions += chronicle.decisions.len();
        self.longest_run_s = self.longest_run_s.max(summary.sim_seconds);
        if summary.stop_reason != SETTLED {
            self.cut_off.push(format!("Seed {seed} ended as {}.", summary.stop_reason));
        }
        for unit in &summary.outcome.units {
            let tasks = summary.outcome.tasks.iter().filter(|task| task.unit == unit.id);
            let waiting =
                tasks.filter(|task| task.status == Status::NotStarted && unit.lost < unit.vehicles);
            self.stuck.extend(
                waiting.map(|task| format!("In seed {seed}, task {} never started.", task.id)),
            );
            let own = chronicle.decisions.iter().filter(|decision| decision.unit == unit.id);
            self.add_spells(&spells(own, chronicle.end), &format!("In seed {seed}, {}", unit.name));
        }
    }

    fn add_spells(&mut self, spells: &[Spell], who: &str) {
        for (index, Spell { context, began, ended, .. }) in spells.iter().enumerate() {
            *self.entries.entry((*context).into()).or_default() += 1;
            if !STANDING.contains(context)
                && (ended.since(*began) >= LONGEST_CONTEXT || index + 1 == spells.len())
            {
                self.stuck.push(format!("{who} was in {context} from {began} to {ended}."));
            }
        }
        for [a, b, c] in spells.array_windows() {
            let serves_one_task =
                a.decision.task == c.decision.task && c.decision.kind() != Kind::Task;
            if a.context == c.context && c.began.since(b.began) <= RETURN && serves_one_task {
                *self.quick_returns.entry(c.decision.rule.clone()).or_default() += 1;
            }
        }
        for [a, b, c, d] in spells.array_windows() {
            if (a.context, b.context) == (c.context, d.context) && d.began.since(b.began) <= FLIP {
                self.flips.push(format!(
                    "{who} flipped between {} and {} at {}.",
                    a.context, b.context, b.began
                ));
            }
        }
    }
}

fn spells<'a>(decisions: impl Iterator<Item = &'a Decision>, end: LogicalTime) -> Vec<Spell<'a>> {
    let mut spells: Vec<Spell> = Vec::new();
    for decision in decisions.filter(|it| it.from != it.to && it.kind() != Kind::Minor) {
        let began = LogicalTime::from_micros(decision.time_us);
        spells.last_mut().into_iter().for_each(|last| last.ended = began);
        spells.push(Spell { context: &decision.to, began, ended: end, decision });
    }
    spells
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(changes: &[(i64, &str)]) -> Vec<String> {
        let decision = |&(seconds, to): &(i64, &str)| Decision {
            time_us: seconds * 1_000_000,
            to: to.into(),
            ..Default::default()
        };
        let (decisions, mut findings) =
            (Vec::from_iter(changes.iter().map(decision)), Findings::default());
        findings.add_spells(&spells(decisions.iter(), LogicalTime::from_secs(9000)), "A");
        findings.faults().cloned().collect()
    }

    #[test]
    fn a_flip_and_a_stuck_unit_are_found() {
        let wavering =
            |last| [(0, "Move"), (10, "Regroup"), (20, "Move"), (last, "Regroup"), (999, "Wait")];
        assert_eq!(faults(&wavering(310)), ["A flipped between Move and Regroup at 00:00:10."]);
        assert_eq!(faults(&wavering(311)), [""; 0]);
        assert_eq!(faults(&[(8000, "Clear")]), ["A was in Clear from 02:13:20 to 02:30:00."]);
        assert_eq!(faults(&[(0, "Move"), (5400, "Defend")]).len(), 1);
    }

    #[test]
    fn the_first_seeds_end_with_no_unit_stuck_and_no_flip() {
        for (cgf, seeds) in [(OwnCgf::Entity, 1..=8), (OwnCgf::Aggregate, 1..=1)] {
            let findings = examine(&[Change::None], cgf, seeds).unwrap();
            assert_eq!(Vec::from_iter(findings.faults()), [""; 0]);
            assert!(findings.decisions > 100);
        }
    }
}
