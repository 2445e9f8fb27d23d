use super::{
    COUNT_BYTES, DataType, Types, Value, basic, check_cardinality, check_depth, length, select,
};
use crate::error::Fault;
use crate::shape::{Array, ArrayEncoding, Enumerated, Field, Shape, Variant, VariantEncoding};

/// How many parts that take no bytes a value may have, beyond one for each of its bytes. Every other
/// part uses bytes up, so a false count never takes memory out of proportion to the input.
const SPARE_EMPTY_PARTS: usize = 4096;

pub(super) fn decode(data_type: DataType, bytes: &[u8]) -> Result<Value, Fault> {
    let empty_parts_left = bytes.len() + SPARE_EMPTY_PARTS;
    let mut decoder = Decoder { types: data_type.types, bytes, at: 0, depth: 0, empty_parts_left };
    let value = decoder.value(data_type, None)?;
    decoder.finish(data_type.own.boundary)?;
    Ok(value)
}

struct Decoder<'a> {
    types: &'a Types,
    /// From the start of the value to its end, or to the end of the alternative being read.
    bytes: &'a [u8],
    at: usize,
    depth: usize,
    empty_parts_left: usize,
}

impl<'a> Decoder<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        let (at, left) = (self.at, self.rest().len());
        let taken = self.rest().get(..count);
        let taken = taken
            .ok_or_else(|| format!("{count} bytes are needed at offset {at}, with {left} left"))?;
        self.at += count;
        Ok(taken)
    }

    /// Padding may hold anything, and may be left off where nothing follows it.
    fn align(&mut self, boundary: usize) {
        self.at = self.at.next_multiple_of(boundary).min(self.bytes.len());
    }

    /// Some senders pad a value out to its own boundary.
    fn finish(&mut self, boundary: usize) -> Result<(), Fault> {
        let rest = self.rest();
        self.align(boundary);
        if !self.rest().is_empty() || rest.iter().any(|&byte| byte != 0) {
            return Err(format!("{} bytes are left over", rest.len()).into());
        }
        Ok(())
    }

    fn count(&mut self) -> Result<usize, Fault> {
        self.align(COUNT_BYTES);
        Ok(self.take(COUNT_BYTES)?.iter().fold(0, |count, &byte| count << 8 | usize::from(byte)))
    }

    /// `length` is what the fields before a lengthless array say that it has.
    fn value(&mut self, of: DataType, length: Option<usize>) -> Result<Value, Fault> {
        self.depth += 1;
        check_depth(self.depth)?;
        self.align(of.own.boundary);
        let start = self.at;
        let value = match of.shape() {
            Shape::Basic(basic) => basic::decode(*basic, self.take(basic.bytes)?),
            Shape::Alias(used) => self.value(self.types.get(used), None)?,
            Shape::Enumerated(all @ Enumerated { representation: Some(used), .. }) => {
                select::named(all, self.value(self.types.get(used), None)?)
            }
            Shape::Array(array) => self.array(array, length)?,
            Shape::Record(fields) => self.record(fields)?,
            Shape::Variant(variant) => self.variant(variant)?,
            Shape::Enumerated(_) | Shape::Custom { .. } | Shape::Incomplete => {
                return Err(of.unusable());
            }
        };
        if self.at == start {
            let left = self.empty_parts_left.checked_sub(1);
            self.empty_parts_left = left.ok_or("too many parts take no bytes")?;
        }
        self.depth -= 1;
        Ok(value)
    }

    fn array(&mut self, array: &Array, length: Option<usize>) -> Result<Value, Fault> {
        let element = self.types.get(&array.element);
        match array.encoding {
            ArrayEncoding::Fixed => match self.elements(array, Some(*array.cardinality.start()))? {
                Value::Text(text) => Ok(Value::Text(text.trim_end_matches('\0').into())),
                value => Ok(value),
            },
            ArrayEncoding::Variable => {
                let count = self.count()?;
                self.elements(array, Some(count))
            }
            ArrayEncoding::Lengthless => self.elements(array, length),
            ArrayEncoding::NullTerminated => {
                let width = element.terminator_bytes()?;
                let is_zero = |element: &[u8]| element.iter().all(|&byte| byte == 0);
                let count = self.rest().chunks_exact(width).position(is_zero);
                let value = self.elements(array, Some(count.ok_or("no zero ends the array")?))?;
                self.align(width);
                self.take(width).map(|_| value)
            }
            ArrayEncoding::Padding(boundary) => {
                self.align(boundary);
                Ok(Value::Bytes(Vec::new()))
            }
        }
    }

    /// With no `count`, reads to the end.
    fn elements(&mut self, array: &Array, count: Option<usize>) -> Result<Value, Fault> {
        let element = self.types.get(&array.element);
        if let Some(packed) = element.packed() {
            let count = count.unwrap_or(self.rest().len() / packed.bytes());
            check_cardinality(array, count)?;
            return basic::unpack(packed, self.take(count.saturating_mul(packed.bytes()))?);
        }
        let mut values = Vec::new();
        let has_room = |at: usize, end| at.next_multiple_of(element.own.boundary) < end;
        while count.map_or(has_room(self.at, self.bytes.len()), |count| values.len() < count) {
            values.push(self.value(element, None).map_err(|fault| fault.in_element(values.len()))?);
        }
        check_cardinality(array, values.len())?;
        Ok(Value::Array(values))
    }

    fn record(&mut self, fields: &[Field]) -> Result<Value, Fault> {
        let mut values = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let of = self.types.get(&field.data_type);
            let value = length::from_siblings(self.types, &fields[..index], field, &values)
                .and_then(|length| self.value(of, length))
                .map_err(|fault| fault.in_field(&field.name))?;
            if !of.is_padding() {
                values.push((field.name.clone(), value));
            }
        }
        Ok(Value::Record(values))
    }

    fn variant(&mut self, variant: &Variant) -> Result<Value, Fault> {
        let discriminant = self
            .value(self.types.get(&variant.discriminant_type), None)
            .map_err(|fault| fault.in_field(&variant.discriminant))?;
        let length = (variant.encoding != VariantEncoding::Plain).then(|| self.count());
        let length = length.transpose()?;
        let selected = select::alternative(self.types, variant, &discriminant);
        if selected.is_some() || length.is_some() {
            self.align(self.types.alternative_boundary(variant));
        }
        let alternative = match (selected, length) {
            (Some((name, used)), _) => {
                let value = self.alternative(self.types.get(used), length);
                Some(value.map_err(|fault| fault.in_field(name))?)
            }
            (None, None | Some(0)) => None,
            (None, Some(length)) => Some(Value::Bytes(self.take(length)?.into())),
        };
        Ok(Value::variant(discriminant, alternative))
    }

    /// Reads a value that fills `length` bytes, if that is given.
    fn alternative(&mut self, of: DataType, length: Option<usize>) -> Result<Value, Fault> {
        let Some(length) = length else { return self.value(of, None) };
        let (whole, start) = (self.bytes, self.at);
        self.take(length)?;
        (self.bytes, self.at) = (&whole[..self.at], start);
        let value = self.value(of, None)?;
        self.finish(of.own.boundary)?;
        self.bytes = whole;
        Ok(value)
    }
}
