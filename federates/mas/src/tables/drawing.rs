//! Draws a doctrine's context map as SVG: a column for each context, and a row for each plan and rule.

use super::Doctrine;
use super::context_map::{Then, TransitionEntry};
use crate::context::KINDS;

const LABELS: usize = 270;
const COLUMN: usize = 62;
const ROW: usize = 26;
const HEADING: usize = 46;
const MARGIN: usize = 14;
/// Ways out of a context that name no other, after the contexts.
const EXITS: [&str; 3] = ["On with the plan", "New plan", "Task fails"];
const WIDTH: usize = LABELS + (KINDS.len() + EXITS.len()) * COLUMN + MARGIN;
const STYLE: &str = "text{font:13px sans-serif;fill:#1c2530}.h{font-size:11.5px;font-weight:bold;text-anchor:middle}\
.x{font-style:italic;font-weight:normal}.t{font-size:15px;font-weight:bold}.k{font-size:12px;fill:#55606b}\
.n{font-size:11px;font-weight:bold;fill:#fff;text-anchor:middle}.g{stroke:#d3d9df}.b{fill:#f2f5f8}\
.p{stroke:#2b63a8;fill:#2b63a8;stroke-width:2}.r{stroke:#b4451f;fill:#b4451f;stroke-width:2}.o{fill:#fff}";

struct Sheet {
    svg: String,
    /// Of the top of the next row.
    y: usize,
}

pub(super) fn context_map(doctrine: &Doctrine) -> String {
    let mut sheet = Sheet { svg: String::new(), y: MARGIN };
    sheet.table("Basic plans", 0, doctrine.missions.len());
    for (name, mission) in &doctrine.missions {
        let y = sheet.row(&format!("{name}{}", if mission.standing { " (standing)" } else { "" }));
        let steps = Vec::from_iter(mission.contexts().map(column));
        sheet.line("p", &steps, y);
        for (number, x) in (1..).zip(steps) {
            sheet.add(format!(r#"<circle class="p" cx="{x}" cy="{y}" r="8"/><text class="n" x="{x}" y="{}">{number}</text>"#, y + 4));
        }
    }
    sheet.key(
        "A context that reaches its goal gives way to the next of the plan, and the last to Wait.",
    );
    sheet.table("Transition rules, in order", EXITS.len(), doctrine.transitions.len());
    doctrine.transitions.iter().for_each(|entry| sheet.transition(entry));
    sheet.key("A rule leads from each ring to its mark. After a square the old context resumes, and after a diamond it does not.");
    let height = sheet.y;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\">\n\
         <title>The context map</title>\n<style>{STYLE}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
        sheet.svg
    )
}

fn names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|kind| kind.name).chain(EXITS)
}

fn column(name: &str) -> usize {
    LABELS + names().take_while(|other| *other != name).count() * COLUMN + COLUMN / 2
}

impl Sheet {
    fn add(&mut self, element: String) {
        self.svg += &(element + "\n");
    }

    fn table(&mut self, title: &str, exits: usize, rows: usize) {
        self.y += HEADING;
        let (top, bottom) = (self.y, self.y + rows * ROW);
        self.add(format!(r#"<text class="t" x="{MARGIN}" y="{}">{title}</text>"#, top - 9));
        for y in (top..bottom).step_by(2 * ROW) {
            self.add(format!(r#"<rect class="b" y="{y}" width="{WIDTH}" height="{ROW}"/>"#));
        }
        for (index, name) in names().take(KINDS.len() + exits).enumerate() {
            let (x, class) = (column(name), if index < KINDS.len() { "h" } else { "h x" });
            self.add(format!(r#"<path class="g" d="M{x} {top}V{bottom}"/>"#));
            for (line, up) in heading(name).iter().rev().zip([9, 22]) {
                self.add(format!(
                    r#"<text class="{class}" x="{x}" y="{}">{line}</text>"#,
                    top - up
                ));
            }
        }
    }

    /// Labels the next row, and returns its middle.
    fn row(&mut self, label: &str) -> usize {
        let label = label.replace(char::is_control, " ").replace('&', "&amp;").replace('<', "&lt;");
        self.y += ROW;
        self.add(format!(r#"<text x="{MARGIN}" y="{}">{label}</text>"#, self.y - 9));
        self.y - ROW / 2
    }

    fn key(&mut self, text: &str) {
        self.add(format!(r#"<text class="k" x="{LABELS}" y="{}">{text}</text>"#, self.y + 20));
        self.y += ROW + MARGIN;
    }

    fn line(&mut self, class: &str, through: &[usize], y: usize) {
        if let (Some(left), Some(right)) = (through.iter().min(), through.iter().max()) {
            self.add(format!(r#"<path class="{class}" d="M{left} {y}H{right}"/>"#));
        }
    }

    fn transition(&mut self, entry: &TransitionEntry) {
        let y = self.row(entry.when.get_ref());
        let exit = match entry.then {
            Then::Interrupt | Then::Replace => None,
            Then::Proceed => Some(EXITS[0]),
            Then::Replan => Some(EXITS[1]),
            Then::Fail => Some(EXITS[2]),
        };
        let to = Vec::from_iter(entry.target().into_iter().chain(exit).map(column));
        let from: Vec<usize> = match entry.contexts() {
            Some(contexts) => contexts.map(column).collect(),
            None => {
                KINDS.iter().map(|kind| column(kind.name)).filter(|x| !to.contains(x)).collect()
            }
        };
        self.line("r", &[&from[..], &to].concat(), y);
        for x in from {
            self.add(format!(r#"<circle class="r o" cx="{x}" cy="{y}" r="5"/>"#));
        }
        let shape =
            if entry.then == Then::Interrupt { "m-7-7h14v14h-14z" } else { "m0-8l8 8-8 8-8-8z" };
        for x in to {
            self.add(format!(r#"<path class="r" d="M{x} {y}{shape}"/>"#));
        }
    }
}

/// A name in one line or two that fit a column.
fn heading(name: &str) -> Vec<String> {
    const LETTERS: usize = 8;
    match name.rmatch_indices(' ').find(|(at, _)| *at <= LETTERS) {
        Some((at, _)) => vec![name[..at].into(), name[at + 1..].into()],
        None if name.len() > LETTERS => {
            vec![format!("{}-", &name[..name.len() / 2]), name[name.len() / 2..].into()]
        }
        None => vec![name.into()],
    }
}
