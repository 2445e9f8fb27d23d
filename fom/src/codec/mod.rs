//! Encodes and decodes values by the data types of a merged FOM.
//!
//! A constructed type starts on the widest boundary of its parts. So the padding that the standard
//! counts from the start of each record or array can be counted from the start of the whole value.

mod basic;
mod decode;
mod encode;
mod length;
#[cfg(test)]
mod round_trip;
mod select;
mod types;
mod value;

use std::fmt;

use self::types::Type;
pub(crate) use self::types::Types;
pub use self::value::Value;
use crate::error::Fault;
use crate::shape::{Array, Shape};
use crate::{DecodeError, EncodeError};

/// How deep the types in a value may nest, which only a recursive type comes near.
const MAX_DEPTH: usize = 128;

/// The size of an array's count and of an alternative's length.
const COUNT_BYTES: usize = 4;

/// A data type of a [`Fom`](crate::Fom), which encodes and decodes its values.
#[derive(Clone, Copy)]
pub struct DataType<'a> {
    types: &'a Types,
    own: &'a Type,
}

impl<'a> DataType<'a> {
    /// Its name in the FOM.
    pub fn name(self) -> &'a str {
        &self.own.definition.name
    }

    /// The bytes of an attribute or parameter that holds `value`, with zeros as padding.
    pub fn encode(self, value: &Value) -> Result<Vec<u8>, EncodeError> {
        encode::encode(self, value).map_err(|fault| EncodeError::new(self.name(), fault))
    }

    /// Reads the bytes of an attribute or parameter. Nothing but padding may follow the value.
    pub fn decode(self, bytes: &[u8]) -> Result<Value, DecodeError> {
        decode::decode(self, bytes).map_err(|fault| DecodeError::new(self.name(), fault))
    }

    fn shape(self) -> &'a Shape {
        &self.own.definition.shape
    }

    /// The fault of a type whose encoding is not known.
    fn unusable(self) -> Fault {
        let (name, place) = (self.name(), &self.own.definition.place);
        format!("the FOM gives no HLA or RPR encoding for {name} at {place}").into()
    }
}

impl fmt::Debug for DataType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

fn check_depth(depth: usize) -> Result<(), Fault> {
    if depth > MAX_DEPTH {
        return Err(format!("the value nests more than {MAX_DEPTH} deep").into());
    }
    Ok(())
}

fn check_cardinality(array: &Array, count: usize) -> Result<(), Fault> {
    let (&least, &most) = (array.cardinality.start(), array.cardinality.end());
    match count {
        _ if count < least => Err(format!("{count} elements, but it needs {least}").into()),
        _ if count > most => Err(format!("{count} elements, but it holds only {most}").into()),
        _ => Ok(()),
    }
}

fn expected(wanted: &str, found: &Value) -> Fault {
    format!("expected {wanted}, found {}", found.noun()).into()
}
