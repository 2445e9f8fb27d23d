//! Basic representations and characters: what has no padding inside it.

use super::types::Packed;
use super::{Value, expected};
use crate::error::Fault;
use crate::shape::{Basic, Number};

pub(super) fn encode(basic: Basic, value: &Value) -> Result<Vec<u8>, Fault> {
    let mut bytes = match (basic.number, basic.range(), value) {
        (_, Some(range), Value::Integer(integer)) if range.contains(integer) => {
            integer.to_be_bytes()[size_of::<i128>() - basic.bytes..].to_vec()
        }
        (_, Some(range), Value::Integer(integer)) => {
            return Err(
                format!("{integer} is not from {} to {}", range.start(), range.end()).into()
            );
        }
        (_, Some(_), _) => return Err(expected("an integer", value)),
        (Number::Float, _, &Value::Float(float)) => encode_float(basic, float)?,
        (Number::Float, _, &Value::Integer(integer)) => encode_float(basic, integer as f64)?,
        (Number::Float, ..) => return Err(expected("a number", value)),
        (.., Value::Bytes(bytes)) if bytes.len() == basic.bytes => return Ok(bytes.clone()),
        _ => return Err(format!("expected exactly {} bytes", basic.bytes).into()),
    };
    if basic.little_endian {
        bytes.reverse();
    }
    Ok(bytes)
}

fn encode_float(basic: Basic, float: f64) -> Result<Vec<u8>, Fault> {
    match float as f32 {
        _ if basic.bytes == size_of::<f64>() => Ok(float.to_be_bytes().into()),
        single if single.is_finite() == float.is_finite() => Ok(single.to_be_bytes().into()),
        _ => Err(format!("{float:e} is too large for 32 bits").into()),
    }
}

/// Takes exactly the bytes of one value.
pub(super) fn decode(basic: Basic, bytes: &[u8]) -> Value {
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    let bits = match basic.little_endian {
        true => bytes.iter().rev().fold(0, append),
        false => bytes.iter().fold(0, append),
    };
    match basic.number {
        Number::Unsigned => Value::Integer(bits.into()),
        Number::Signed => {
            let unused = 64 - 8 * basic.bytes;
            Value::Integer(((bits << unused).cast_signed() >> unused).into())
        }
        Number::Float if basic.bytes == size_of::<f64>() => Value::Float(f64::from_bits(bits)),
        Number::Float => Value::Float(f32::from_bits(bits as u32).into()),
        Number::Opaque => Value::Bytes(bytes.into()),
    }
}

/// Real senders put Latin-1 in ASCII strings, so that is read and written too.
pub(super) fn pack(packed: Packed, value: &Value) -> Result<Vec<u8>, Fault> {
    let latin_1 = |c: char| u8::try_from(c).map_err(|_| format!("{c:?} is not ASCII").into());
    match (packed, value) {
        (Packed::Octets, Value::Bytes(bytes)) => Ok(bytes.clone()),
        (Packed::Octets, _) => Err(expected("bytes", value)),
        (Packed::Ascii, Value::Text(text)) => text.chars().map(latin_1).collect(),
        (_, Value::Text(text)) => Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        _ => Err(expected("text", value)),
    }
}

pub(super) fn unpack(packed: Packed, bytes: &[u8]) -> Result<Value, Fault> {
    Ok(match packed {
        Packed::Octets => Value::Bytes(bytes.into()),
        Packed::Ascii => Value::Text(bytes.iter().copied().map(char::from).collect()),
        Packed::Unicode => {
            let units = bytes.as_chunks().0.iter().copied().map(u16::from_be_bytes);
            let text = char::decode_utf16(units).collect::<Result<_, _>>();
            Value::Text(text.map_err(|_| "the text is not valid UTF-16")?)
        }
    })
}
