//! `sandtable explain`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use sandtable_exercise::Chronicle;
use sandtable_input::Diagnostic;
use sandtable_proto::LogicalTime;
use sandtable_proto::c2::Decision;
use sandtable_proto::c2::decision::Kind;
use sandtable_proto::c2::order_of_battle::Entry;
use serde_json::json;

use crate::setup::parse_time;
use crate::{result, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run
    dir: PathBuf,
    /// The unit, by its name or id [default: every unit's tasks and reactions]
    #[arg(long, value_name = "NAME")]
    unit: Option<String>,
    /// Say what it was doing at this time since the start, such as 72m or 01:12:40, and what led to that
    #[arg(long, value_name = "TIME", value_parser = |text: &str| parse_time(text).map(|it| LogicalTime::ZERO + it), requires = "unit")]
    at: Option<LogicalTime>,
    /// Give every decision of the other units too, and not only their reactions
    #[arg(long)]
    all: bool,
    /// Print one JSON object for each decision, a line each
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Diagnostic> {
        let chronicle = Chronicle::read(&self.dir)?;
        let unit = self.unit.as_ref().map(|name| chronicle.unit(name)).transpose()?;
        let names = BTreeMap::from_iter(
            chronicle.units.iter().map(|unit| (unit.id.as_str(), unit.name.as_str())),
        );
        let name =
            |decision: &Decision| names.get(decision.unit.as_str()).copied().unwrap_or_default();
        let decisions = self.select(&chronicle, unit);
        if self.json {
            terminal::print(&String::from_iter(decisions.iter().map(|it| to_json(it, name(it)))));
            return Ok(());
        }
        let is_own = |decision: &Decision| unit.is_some_and(|unit| unit.id == decision.unit);
        let mut text = match (unit, self.at) {
            (Some(unit), Some(time)) => standing(
                unit,
                time,
                chronicle.end,
                &Vec::from_iter(decisions.iter().copied().filter(|it| is_own(it))),
            ),
            (Some(unit), None) if decisions.is_empty() => {
                format!("{} had no order, and took no decision.\n", unit.name)
            }
            (Some(unit), None) => format!("{}\n\n", unit.name),
            (None, _) => String::new(),
        };
        for decision in decisions {
            text += &line(decision, (!is_own(decision)).then(|| name(decision)));
        }
        let ids = BTreeSet::from_iter(chronicle.decisions.iter().map(|it| it.task.as_str()));
        if result::may_shorten(&ids) {
            text = ids
                .into_iter()
                .filter(|id| sandtable_c2::short_id(id) != *id)
                .fold(text, |text, id| text.replace(id, sandtable_c2::short_id(id)));
        }
        terminal::print(&text);
        Ok(())
    }

    /// With a time, those since the unit took up the task that it then served.
    fn select<'a>(&self, chronicle: &'a Chronicle, unit: Option<&Entry>) -> Vec<&'a Decision> {
        let (below, is_own) = (unit.map(|unit| chronicle.below(unit)), |it: &Decision| {
            unit.is_some_and(|unit| unit.id == it.unit)
        });
        let until = self.at.unwrap_or(LogicalTime::NEVER).as_micros();
        let so_far = chronicle.decisions.iter().filter(|it| it.time_us <= until);
        let own = Vec::from_iter(so_far.clone().filter(|it| is_own(it)));
        let spell = own.chunk_by(|one, next| one.task == next.task).next_back();
        let since = spell.filter(|_| self.at.is_some()).map_or(0, |spell| spell[0].time_us);
        let is_told = |it: &Decision| match it.kind() {
            _ if self.all => true,
            Kind::Reaction | Kind::Remark => true,
            Kind::Task => !it.task.is_empty(),
            _ => false,
        };
        let is_wanted = |it: &&Decision| {
            is_own(it)
                || (below.as_ref().is_none_or(|ids| ids.contains(it.unit.as_str())) && is_told(it))
        };
        so_far.filter(|it| it.time_us >= since).filter(is_wanted).collect()
    }
}

/// What a unit was doing after the last of its decisions.
fn standing(unit: &Entry, time: LogicalTime, end: LogicalTime, own: &[&Decision]) -> String {
    let when =
        if time > end { format!("when the run ended at {end}") } else { format!("at {time}") };
    let Some(last) = own.iter().rfind(|it| it.from != it.to || it.is_new_plan) else {
        return format!("{} {when}: in Wait, as it was at the start.\n", unit.name);
    };
    let major = last.plan.first().filter(|major| **major != last.to);
    let context = major.map_or(last.to.clone(), |major| format!("{major} ({})", last.to));
    let task = if last.task.is_empty() {
        "with no order".into()
    } else {
        format!("for task {}", last.task)
    };
    let next = match last.plan.get(1..) {
        Some(rest) if !rest.is_empty() => format!("Next: {}\n", rest.join(", ")),
        _ => String::new(),
    };
    let entry = own.iter().rfind(|it| it.from != it.to).unwrap_or(last);
    let since = LogicalTime::from_micros(entry.time_us);
    format!(
        "{} {when}: in {context} since {since}, {task}\nWhy: {}\n{next}\n",
        unit.name, entry.facts
    )
}

/// Such as `01:12:40 Move to Hasty Attack: 2 BTR-80 (60) at 640 m, own force 200 [rule, task]`.
fn line(decision: &Decision, name: Option<&str>) -> String {
    let Decision { from, to, facts, rule, task, plan, .. } = decision;
    let change = match decision.kind() {
        _ if from != to => format!("{from} to {to}"),
        Kind::Command => format!("{to}, with new orders"),
        _ if decision.is_new_plan => format!("{to}, planned anew"),
        _ => format!("in {to}"),
    };
    let plan = match decision.is_new_plan && plan.len() > 1 {
        true => format!("; plan: {}", plan.join(", ")),
        false => String::new(),
    };
    let (time, who) =
        (LogicalTime::from_micros(decision.time_us), name.map(|name| format!("({name}) ")));
    let task = if task.is_empty() { "no task".into() } else { format!("task {task}") };
    format!("{time} {}{change}: {facts}{plan} [{rule}; {task}]", who.unwrap_or_default())
        .replace('\n', " ")
        + "\n"
}

fn to_json(decision: &Decision, name: &str) -> String {
    let Decision { unit, from, to, facts, rule, task, plan, .. } = decision;
    let object = json!({
        "time_s": LogicalTime::from_micros(decision.time_us).as_secs_f64(),
        "unit": unit,
        "name": name,
        "kind": decision.kind().as_str_name().trim_start_matches("KIND_").to_lowercase(),
        "from": from,
        "to": to,
        "rule": rule,
        "facts": facts,
        "task": Some(task).filter(|task| !task.is_empty()),
        "plan": plan,
        "new_plan": decision.is_new_plan,
    });
    format!("{object}\n")
}
