//! How many elements a lengthless array has inside a record.
//!
//! The first of these that applies gives the answer:
//!
//! 1. A note on the field, `RPRlengthlessArrayLength=`, with a sum of products of whole numbers
//!    and earlier fields.
//! 2. For a field `X`, an earlier one named `XLength`, `XCount` or `NumberOfX`. If its unit is the
//!    bit and the elements are octets, it counts their bits.
//! 3. The array runs to the end of the value.

use super::types::Packed;
use super::{Types, Value, value};
use crate::error::Fault;
use crate::shape::{Array, ArrayEncoding, Field, Shape};

/// The length that the `earlier` fields give to `field`, if they give it one.
pub(super) fn from_siblings(
    types: &Types,
    earlier: &[Field],
    field: &Field,
    values: &[(String, Value)],
) -> Result<Option<usize>, Fault> {
    let Shape::Array(Array { encoding: ArrayEncoding::Lengthless, element, .. }) =
        types.get(&field.data_type).shape()
    else {
        return Ok(None);
    };
    let count_in = |name: &str| match value::field(values, name) {
        Some(&Value::Integer(count)) if earlier.iter().any(|field| field.name == name) => {
            usize::try_from(count)
                .map_err(|_| format!("{name} is {count}, which is no length").into())
        }
        _ => Err(format!("its length depends on {name}, which is no earlier integer field").into()),
    };
    if let Some(formula) = &field.length_formula {
        return evaluate(formula, count_in).map(Some);
    }
    let Some(sibling) = counter(earlier, field) else { return Ok(None) };
    let in_bits = types.get(&sibling.data_type).own.definition.counts_bits
        && types.get(element).packed() == Some(Packed::Octets);
    let count = count_in(&sibling.name)?;
    Ok(Some(if in_bits { count.div_ceil(8) } else { count }))
}

fn counter<'a>(earlier: &'a [Field], field: &Field) -> Option<&'a Field> {
    earlier.iter().rfind(|sibling| {
        matches!(sibling.name.strip_prefix(&field.name), Some("Length" | "Count"))
            || sibling.name.strip_prefix("NumberOf") == Some(&field.name)
    })
}

/// Saturates, since no array has a length that overflows.
fn evaluate(formula: &str, field: impl Fn(&str) -> Result<usize, Fault>) -> Result<usize, Fault> {
    let mut sum: usize = 0;
    for term in formula.split('+') {
        let mut product: usize = 1;
        for factor in term.split('*') {
            product = product.saturating_mul(factor.parse().or_else(|_| field(factor))?);
        }
        sum = sum.saturating_add(product);
    }
    Ok(sum)
}
