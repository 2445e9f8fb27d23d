//! Finds enumerators, and the alternatives that they select.

use super::{Types, Value};
use crate::error::Fault;
use crate::shape::{Alternative, Enumerated, Shape, TypeName, Variant};

/// The number that an enumerator is encoded as.
pub(super) fn number_of(enumerated: &Enumerated, name: &str) -> Result<i128, Fault> {
    let found = enumerated.enumerators.iter().find(|enumerator| enumerator.name == name);
    Ok(found.ok_or_else(|| format!("there is no enumerator {name:?}"))?.values[0])
}

/// Names a number, if the name would be encoded as that number again.
pub(super) fn named(enumerated: &Enumerated, value: Value) -> Value {
    let mut enumerators = enumerated.enumerators.iter();
    let found = enumerators.find(|enumerator| value == Value::Integer(enumerator.values[0]));
    found.map_or(value, |enumerator| Value::Enumerator(enumerator.name.clone()))
}

/// The name and type of the alternative that a discriminant selects, unless it selects nothing.
pub(super) fn alternative<'a>(
    types: &Types,
    variant: &'a Variant,
    discriminant: &Value,
) -> Option<(&'a str, &'a TypeName)> {
    let enumerators = match types.get(&variant.discriminant_type).resolved() {
        Shape::Enumerated(enumerated) => &enumerated.enumerators[..],
        _ => &[],
    };
    let index_of = |name: &str| enumerators.iter().position(|enumerator| enumerator.name == name);
    let number = match discriminant {
        Value::Enumerator(name) => enumerators[index_of(name)?].values[0],
        Value::Integer(number) => *number,
        _ => return None,
    };
    // A range runs through the enumerators in the order of their table, not of their values.
    let selects = |selector: &str| {
        let (first, last) = selector.split_once("..").unwrap_or((selector, selector));
        match (index_of(first), index_of(last), first.parse(), last.parse()) {
            (Some(first), Some(last), ..) => enumerators[first.min(last)..=first.max(last)]
                .iter()
                .any(|enumerator| enumerator.values.contains(&number)),
            (.., Ok(first), Ok(last)) => (first..=last).contains(&number),
            _ => false,
        }
    };
    let alternatives = || variant.alternatives.iter();
    let selected = alternatives().find(|alternative| selects(&alternative.selector));
    let selected = selected
        .or_else(|| alternatives().find(|other| other.selector == Alternative::ANY_OTHER))?;
    Some((&selected.name, selected.data_type.as_ref()?))
}
