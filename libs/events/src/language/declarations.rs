//! The statements that say what there is.

use std::sync::Arc;

use super::cursor::Cursor;
use crate::event::Kind;
use crate::world::{BUILT_IN, Context, EntityKind, Inference, Relation, Shape};
use crate::{Error, Place, Rules};

/// Every item has these.
pub(super) const TIMES: [&str; 2] = ["start", "end"];
const LENGTHS: [f64; 2] = [0.001, 1e9];

pub(super) fn parse(statement: &str, rules: &mut Rules, cursor: &mut Cursor) -> Result<(), Error> {
    match statement {
        "snapshot" => {
            cursor.expect("every", "snapshot every 10s")?;
            rules.period = cursor.time()?;
        }
        "limit" => rules.limit = cursor.number_in("the limit", [10.0, 1e7])? as usize,
        "input" => {
            let name = new_name(rules, cursor, "the input")?;
            let attributes = attributes(cursor, |_| false)?;
            rules.inputs.push(rules.kinds.len());
            add_kind(rules, name, attributes);
        }
        "entity" => entity(rules, cursor)?,
        "context" => context(rules, cursor)?,
        _ => place(statement, rules, cursor)?,
    }
    Ok(())
}

pub(super) fn add_kind(rules: &mut Rules, name: &str, attributes: Vec<Arc<str>>) {
    rules.kinds.push(Kind { index: rules.kinds.len(), name: name.into(), attributes });
}

fn taken(cursor: &Cursor, name: &str, by: &str) -> Error {
    cursor.error_behind(Error::new(format!("`{name}` is {by} already"), "choose another name"))
}

/// For the name that has just been taken. A proposition may be of either, so events and attributes share no name.
pub(super) fn check_is_free(rules: &Rules, cursor: &Cursor, name: &str) -> Result<(), Error> {
    match rules.entities.iter().find(|it| rules.kinds[it.state].find(name) >= Some(BUILT_IN.len()))
    {
        _ if rules.find_kind(name).is_some() => Err(taken(cursor, name, "declared")),
        Some(entity) => {
            Err(taken(cursor, name, &format!("an attribute of {}", rules.kinds[entity.state].name)))
        }
        None => Ok(()),
    }
}

fn new_name<'a>(rules: &Rules, cursor: &mut Cursor<'a>, what: &str) -> Result<&'a str, Error> {
    let name = cursor.name(what)?;
    check_is_free(rules, cursor, name).map(|()| name)
}

/// The name of an attribute that is to be added to some others.
pub(super) fn attribute(
    cursor: &mut Cursor,
    is_taken: impl Fn(&str) -> bool,
) -> Result<Arc<str>, Error> {
    let name = cursor.name("an attribute")?;
    match TIMES.contains(&name) || is_taken(name) {
        true => Err(taken(cursor, name, "in use")),
        false => Ok(name.into()),
    }
}

fn attributes(
    cursor: &mut Cursor,
    is_taken: impl Fn(&str) -> bool,
) -> Result<Vec<Arc<str>>, Error> {
    let mut names = Vec::<Arc<str>>::new();
    cursor.list(|cursor| {
        let name =
            attribute(cursor, |name| is_taken(name) || names.iter().any(|it| **it == *name))?;
        names.push(name);
        Ok(())
    })?;
    Ok(names)
}

/// Whether no entity can have an attribute of this name.
fn is_barred(rules: &Rules, name: &str) -> bool {
    let is_an_entity = rules.entity(name).is_ok();
    BUILT_IN.contains(&name)
        || Inference::ALL.iter().any(|(_, details)| details.contains(&name))
        || (rules.find_kind(name).is_some() && !is_an_entity)
}

fn entity(rules: &mut Rules, cursor: &mut Cursor) -> Result<(), Error> {
    let name = cursor.name("the entity")?;
    if rules.find_kind(name).is_some() {
        return Err(taken(cursor, name, "declared"));
    }
    let declared = attributes(cursor, |name| is_barred(rules, name))?;
    let (state, contexts) = (rules.kinds.len(), Vec::new());
    let mut kind =
        EntityKind { state, declared: declared.len(), contexts, forget_after: None, noise: 0.0 };
    loop {
        if cursor.take("forget") {
            cursor.expect("after", "forget after 30s")?;
            kind.forget_after = Some(cursor.time()?);
        } else if cursor.take("noise") {
            kind.noise = cursor.number_in("a speed", LENGTHS)?;
        } else {
            break;
        }
    }
    rules.entities.push(kind);
    let all = |details: &[&str]| {
        details
            .iter()
            .chain(&BUILT_IN)
            .map(|&it| it.into())
            .chain(declared.iter().cloned())
            .collect()
    };
    add_kind(rules, name, all(&[]));
    for (inference, details) in Inference::ALL {
        add_kind(rules, &format!("{name}.{inference}"), all(details));
    }
    Ok(())
}

/// `places` only declares a group. The others declare theirs if it is new.
fn place(statement: &str, rules: &mut Rules, cursor: &mut Cursor) -> Result<(), Error> {
    let name = cursor.name("a group of places")?;
    let group = rules.group(name).unwrap_or_else(|_| {
        rules.groups.push(name.into());
        rules.groups.len() - 1
    });
    if statement == "places" {
        return Ok(());
    }
    let (name, mut points) = (cursor.text("the name of the place")?, Vec::new());
    let at_the_name = cursor.mark() - 1;
    while cursor.is_at("(") {
        let (mark, numbers) = (cursor.mark(), cursor.list(|cursor| cursor.number("a coordinate"))?);
        let wrong = |_| {
            cursor
                .place(Error::new("a point has two coordinates", "write it as in (10, -2.5)"), mark)
        };
        points.push(numbers.try_into().map_err(wrong)?);
    }
    let radius =
        cursor.take("radius").then(|| cursor.number_in("a radius", LENGTHS)).transpose()?;
    let hint = "an area has three points or more, or one and a `radius`; a line has two or more; a point has one";
    let wrong = cursor.place(Error::new(format!("{name:?} is no {statement}"), hint), at_the_name);
    let shape = match (statement, points.len(), radius) {
        ("area", 3.., None) => Shape::Polygon,
        ("area", 1, Some(radius)) => Shape::Circle(radius),
        ("line", 2.., None) => Shape::Line,
        ("point", 1, None) => Shape::Circle(0.0),
        _ => return Err(wrong),
    };
    rules.places.push((group, Place::new(name, shape, points), wrong.position));
    Ok(())
}

/// Reads a name, and looks it up.
fn known(cursor: &mut Cursor, find: impl Fn(&str) -> Result<usize, Error>) -> Result<usize, Error> {
    let name = cursor.name("an entity or a group of places")?;
    find(name).map_err(|error| cursor.error_behind(error))
}

fn context(rules: &mut Rules, cursor: &mut Cursor) -> Result<(), Error> {
    const EXAMPLE: &str = "context location of player = inside zones";
    let (name, at_the_name) =
        (attribute(cursor, |name| is_barred(rules, name))?, cursor.mark() - 1);
    cursor.expect("of", EXAMPLE)?;
    let own = known(cursor, |name| rules.entity(name))?;
    if rules.kinds[rules.entities[own].state].find(&name).is_some() {
        return Err(cursor.place(
            Error::new(format!("`{name}` is in use already"), "choose another name"),
            at_the_name,
        ));
    }
    cursor.expect("=", EXAMPLE)?;
    let context = definition(rules, cursor, own)?;
    rules.entities[own].contexts.push(context);
    rules.kinds[rules.entities[own].kinds()]
        .iter_mut()
        .for_each(|kind| kind.attributes.push(name.clone()));
    Ok(())
}

fn definition(rules: &Rules, cursor: &mut Cursor, own: usize) -> Result<Context, Error> {
    let group = |cursor: &mut Cursor| known(cursor, |name| rules.group(name));
    let within = |cursor: &mut Cursor, what, bounds| {
        cursor
            .expect("within", "nearest player within 1.5")
            .and_then(|()| cursor.number_in(what, bounds))
    };
    Ok(
        match cursor
            .choose("a kind of context", &["inside", "crossing", "heading", "nearest", "holding"])?
        {
            "inside" => Context::Inside(group(cursor)?),
            "crossing" => Context::Crossing(group(cursor)?),
            "heading" => {
                cursor.expect("for", "heading for goals within 20")?;
                let (group, degrees) =
                    (group(cursor)?, within(cursor, "an angle in degrees", [0.001, 180.0])?);
                Context::HeadingFor(group, libm::cos(degrees.to_radians()))
            }
            "holding" => Context::Holding(
                known(cursor, |name| rules.entity(name))?,
                within(cursor, "a distance", LENGTHS)?,
            ),
            _ if rules.groups.iter().any(|name| cursor.is_at(name)) => {
                Context::NearestPlace(group(cursor)?, within(cursor, "a distance", LENGTHS)?)
            }
            _ => {
                let other = known(cursor, |name| rules.entity(name))?;
                let relation = cursor
                    .take("with")
                    .then(|| relation(rules, cursor, [own, other]))
                    .transpose()?;
                Context::Nearest(other, within(cursor, "a distance", LENGTHS)?, relation)
            }
        },
    )
}

fn relation(rules: &Rules, cursor: &mut Cursor, entities: [usize; 2]) -> Result<Relation, Error> {
    let is_same = cursor.choose("`same` or `another`", &["same", "another"])? == "same";
    let name = cursor.name("an attribute")?;
    let [own, other] = entities.map(|entity| {
        let kind = &rules.kinds[rules.entities[entity].state];
        let names = || kind.names().skip(BUILT_IN.len());
        let unknown =
            || Error::unknown(format!("{} has no attribute `{name}`", kind.name), name, names());
        names().position(|it| it == name).ok_or_else(|| cursor.error_behind(unknown()))
    });
    Ok(Relation { is_same, attribute: [own?, other?] })
}
