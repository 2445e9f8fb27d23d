//! The paper's commands and alerts: fields between bars.

use std::fmt;
use std::str::FromStr;

use crate::plan::{AGENTS, MODULES, TOOLS, Vector, WAYPOINTS, waypoint};

/// Of each name. It may be left off.
pub const PREFIX: &str = "projects.issvre.";
const ACTIVITIES: [&str; 5] = ["move", "search", "recharge", "report", "wait"];
/// An astronaut has the first two.
const SETTABLES: [&str; 4] = ["Watching", "Speed", "PowerLevel", "Find"];
pub const DETECTABLES: [&str; 9] = [
    "Idle",
    "Area",
    "Search",
    "Sighting",
    "PathFailure",
    "PowerLevel",
    "Request",
    "Reported",
    "LOS PSA",
];
/// A time is at most a year, in seconds.
const MAX_TIME: f64 = 31_536_000.0;

/// A line that has been checked. It keeps its text, and shows as that.
#[derive(Clone, Debug)]
pub struct Line {
    text: String,
    /// In seconds. A command is not obeyed before it.
    pub time: f64,
    /// An agent or, for a position, a tool.
    pub subject: &'static str,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// With no duration it takes as long as it needs.
    Activity {
        task: Task,
        duration: Option<f64>,
    },
    Set(Setting),
    /// From the world it is an alert. To it, `true` and `false` switch that alert on and off.
    Detectable {
        name: &'static str,
        value: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    /// To a waypoint, or up to a tool.
    Move(String),
    Search(&'static str),
    Recharge,
    /// Of a tool, with its module if it was found.
    Report(&'static str, Option<&'static str>),
    Wait,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Watching(&'static str),
    Speed(f64),
    PowerLevel(f64),
    Find(&'static str),
    Position(Vector),
}

/// Reads fields by their numbers, from 1, and names the one that is wrong.
struct Fields<'a>(Vec<&'a str>);

impl Fields<'_> {
    fn text(&self, field: usize) -> &str {
        self.0.get(field - 1).map_or("", |text| text.strip_prefix(PREFIX).unwrap_or(text))
    }

    fn wrong(&self, (field, role): (usize, &str), wanted: impl fmt::Display) -> String {
        let found =
            self.0.get(field - 1).map_or("is missing".into(), |text| format!("is {text:?}"));
        format!("field {field} ({role}) {found}, and must be {wanted}")
    }

    fn one_of(&self, field: (usize, &str), names: &[&'static str]) -> Result<&'static str, String> {
        let found = names.iter().find(|name| **name == self.text(field.0));
        found.copied().ok_or_else(|| self.wrong(field, format!("one of: {}", names.join(", "))))
    }

    fn number(&self, field: (usize, &str), [least, most]: [f64; 2]) -> Result<f64, String> {
        let number = self.text(field.0).parse().ok().filter(|it| (least..=most).contains(it));
        number.ok_or_else(|| self.wrong(field, format!("a number from {least} to {most}")))
    }

    fn place(&self, field: (usize, &str)) -> Result<String, String> {
        let (name, example) = (self.text(field.0), &WAYPOINTS[0].0);
        let is_known = waypoint(name).is_some() || TOOLS.contains(&name);
        is_known
            .then(|| name.into())
            .ok_or_else(|| self.wrong(field, format!("a tool, or a waypoint such as {example}")))
    }

    fn activity(&self) -> Result<(&'static str, Body), String> {
        let (kind, agent) =
            (self.one_of((2, "activity"), &ACTIVITIES)?, self.one_of((5, "agent"), &AGENTS)?);
        let is_open = self.text(4).parse() == Ok(-1.0);
        let duration = (!is_open)
            .then(|| self.number((4, "duration, unless it is -1"), [0.0, MAX_TIME]))
            .transpose()?;
        let tool = || self.one_of((7, "object"), &TOOLS);
        let task = match kind {
            "move" if !self.text(8).is_empty() => {
                self.place((8, "from")).and_then(|_| self.place((9, "to"))).map(Task::Move)?
            }
            "move" => Task::Move(self.place((9, "to"))?),
            "search" => Task::Search(tool()?),
            "report" if self.text(9).is_empty() => Task::Report(tool()?, None),
            "report" => Task::Report(
                tool()?,
                Some(self.one_of((9, "to"), &MODULES.each_ref().map(|it| it.name))?),
            ),
            "recharge" => Task::Recharge,
            _ => Task::Wait,
        };
        Ok((agent, Body::Activity { task, duration }))
    }

    fn interface(&self) -> Result<(&'static str, Body), String> {
        const VALUE: (usize, &str) = (6, "value");
        let all = [AGENTS, TOOLS].concat();
        if self.one_of((2, "operation"), &["setSettable", "detectable"])? == "detectable" {
            let (agent, name) = (
                self.one_of((4, "agent"), &AGENTS)?,
                self.one_of((5, "detectable"), &DETECTABLES)?,
            );
            let value = Some(self.text(VALUE.0))
                .filter(|it| !it.is_empty())
                .ok_or_else(|| self.wrong(VALUE, "given"))?;
            return Ok((agent, Body::Detectable { name, value: value.into() }));
        }
        let subject = self.one_of((4, "agent or tool"), &all)?;
        let settables = match subject {
            _ if TOOLS.contains(&subject) => &["Position"][..],
            _ if subject == AGENTS[0] => &SETTABLES,
            _ => &SETTABLES[..2],
        };
        let setting = match self.one_of((5, "settable"), settables)? {
            "Watching" => Setting::Watching(self.one_of(VALUE, &all)?),
            "Speed" => Setting::Speed(self.number(VALUE, [0.4, 2.0])?),
            "PowerLevel" => Setting::PowerLevel(self.number(VALUE, [0.0, 4.0])?),
            "Find" => Setting::Find(self.one_of(VALUE, &TOOLS)?),
            _ => Setting::Position(
                point(self.text(VALUE.0)).map_err(|wanted| self.wrong(VALUE, wanted))?,
            ),
        };
        Ok((subject, Body::Set(setting)))
    }
}

pub fn point(text: &str) -> Result<Vector, &'static str> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|it| it.abs() < 1000.0);
    text.split_once(',')
        .and_then(|(x, y)| Some(Vector::new(number(x)?, number(y)?)))
        .ok_or("X,Y in metres, such as 23,7")
}

impl FromStr for Line {
    type Err = String;

    /// It may begin with the sign that a log gives its direction by.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_start_matches(['\u{feff}', '<', '>']);
        let fields = Fields(text.split('|').map(str::trim).collect());
        let ((subject, body), most) =
            match fields.one_of((1, "type"), &["activity", "interface"])? {
                "activity" => (fields.activity()?, 9),
                _ => (fields.interface()?, 6),
            };
        if let Some(extra) = (most + 1..=fields.0.len()).find(|&it| !fields.text(it).is_empty()) {
            return Err(fields.wrong((extra, "one too many"), "left out"));
        }
        Ok(Self {
            text: text.into(),
            time: fields.number((3, "time"), [0.0, MAX_TIME])?,
            subject,
            body,
        })
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_line_is_told_which_field_is_wrong() {
        for (text, wanted) in [
            ("hello", "field 1 (type) is \"hello\", and must be one of: activity, interface"),
            ("activity|move|soon|-1|PSA|Walk|||JEM", "field 3 (time) is \"soon\""),
            ("activity|move|0|-2|PSA|Walk|||JEM", "field 4 (duration"),
            ("activity|move|0|-1|HAL|Walk|||JEM", "field 5 (agent) is \"HAL\""),
            ("activity|move|0|-1|PSA|Walk||Mir|JEM", "field 8 (from)"),
            ("activity|move|0|-1|PSA|Walk", "field 9 (to) is missing"),
            ("interface|setSettable|0|PSA|Speed|NaN", "field 6 (value)"),
            ("interface|setSettable|0|drill1|Speed|1", "field 5 (settable)"),
            ("interface|detectable|0|PSA|Idle|true|x", "field 7 (one too many)"),
        ] {
            let error = text.parse::<Line>().unwrap_err();
            assert!(error.starts_with(wanted), "{error}");
        }
    }
}
