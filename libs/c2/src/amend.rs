//! Changes the taskees and the routes of an order where they are written, and leaves every other byte.

use std::ops::Range;

use sandtable_input::Source;
use sandtable_input::xml::{Element, Tree, span};
use sandtable_proto::bml::Location;

use crate::id::{from_label, to_label};
use crate::id_key;

/// What holds a task's taskee, and what holds each of its points, in any dialect.
const TASKEES: [&str; 3] = ["TaskeeWho", "TaskeeWhoRef", "PerformingEntity"];
const POINTS: [&str; 2] = ["WhereLocation", "Location"];
/// What IBML09 says of a place that has become a route.
const AS_A_ROUTE: [(&str, &str); 3] =
    [("WhereCategory", "ROUTE"), ("WhereClass", "LN"), ("WhereQualifier", "ALONG")];

/// To one task.
pub struct Amendment<'a> {
    /// Where its element begins.
    pub offset: usize,
    /// The old one and the new, each by its name and its id. It is written as the old one was.
    pub taskee: Option<[[&'a str; 2]; 2]>,
    /// In place of the points that it has.
    pub route: Option<Vec<Location>>,
}

type Edit = (Range<usize>, String);

/// There is none if a task is not written in a way that can be amended. Read the result back to be sure of it.
pub fn order(source: &Source, amendments: &[Amendment]) -> Option<String> {
    let (tree, mut edits) = (Tree::parse(source).ok()?, Vec::new());
    for Amendment { offset, taskee, route } in
        amendments.iter().filter(|it| it.taskee.is_some() || it.route.is_some())
    {
        let task = tree.root().with_descendants().find(|it| it.place().offset() == *offset)?;
        if let Some([old, new]) = taskee {
            let holders = task.children().filter(|it| TASKEES.contains(&it.name()));
            let spelling = |leaf: Element| {
                old.iter().position(|it| id_key(it) == id_key(&from_label(leaf.text())))
            };
            let (leaf, way) = holders
                .flat_map(Element::with_descendants)
                .find_map(|it| Some((it, spelling(it)?)))?;
            let text = if leaf.name() == "UnitID" {
                to_label(new[way])
            } else {
                id_key(new[1]).to_string()
            };
            edits.push((contents(source, leaf)?, text));
        }
        if let Some(route) = route {
            edits.push(reroute(source, task, route)?);
            for (name, word) in AS_A_ROUTE {
                edits.extend(
                    task.find(name).and_then(|leaf| Some((contents(source, leaf)?, word.into()))),
                );
            }
        }
    }
    apply(source.text(), 0, edits)
}

/// Each new point is a copy of the last old one, with other figures.
fn reroute(source: &Source, task: Element, route: &[Location]) -> Option<Edit> {
    let points = Vec::from_iter(task.descendants().filter(|it| POINTS.contains(&it.name())));
    let (first, model) = (span(source, *points.first()?)?, *points.last()?);
    let (text, last) = (source.text(), span(source, model)?);
    let copy = |(number, at): (usize, &Location)| {
        let figure =
            |name, value: f64| Some((contents(source, model.find(name)?)?, value.to_string()));
        let edits = vec![figure("Latitude", at.latitude)?, figure("Longitude", at.longitude)?];
        let [old, new] = [model.attribute("Sequence").unwrap_or_default(), &number.to_string()]
            .map(|it| format!("Sequence=\"{it}\""));
        Some(apply(&text[last.clone()], last.start, edits)?.replacen(&old, &new, 1))
    };
    let indent = &text[text[..last.start].trim_end().len()..last.start];
    Some((
        first.start..last.end,
        route.iter().enumerate().map(copy).collect::<Option<Vec<_>>>()?.join(indent),
    ))
}

/// What lies between the tags of an element that has only text.
fn contents(source: &Source, leaf: Element) -> Option<Range<usize>> {
    let whole = span(source, leaf)?;
    let text = &source.text()[whole.clone()];
    Some(whole.start + text.find('>')? + 1..whole.start + text.rfind('<')?)
}

/// The text begins at `start` in its file. Edits that overlap give none.
fn apply(text: &str, start: usize, mut edits: Vec<Edit>) -> Option<String> {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut result, mut from) = (String::new(), 0);
    for (range, new) in edits {
        result = result + text.get(from..range.start - start)? + &new;
        from = range.end - start;
    }
    Some(result + text.get(from..)?)
}
