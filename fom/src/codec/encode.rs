use super::{
    COUNT_BYTES, DataType, Types, Value, basic, check_cardinality, check_depth, expected, length,
    select, value,
};
use crate::error::Fault;
use crate::shape::{Array, ArrayEncoding, Enumerated, Field, Shape, Variant, VariantEncoding};

/// The most zeros that fill out a fixed array of characters: what a frame holds.
const MAX_FILL_BYTES: usize = 64 << 20;

pub(super) fn encode(data_type: DataType, value: &Value) -> Result<Vec<u8>, Fault> {
    let mut encoder = Encoder { types: data_type.types, bytes: Vec::new(), depth: 0, ended: false };
    encoder.value(data_type, value, None)?;
    Ok(encoder.bytes)
}

struct Encoder<'a> {
    types: &'a Types,
    bytes: Vec<u8>,
    depth: usize,
    /// Whether an array was written that a reader will take to run to the end.
    ended: bool,
}

impl Encoder<'_> {
    fn put(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        if self.ended && !bytes.is_empty() {
            return Err("it follows a lengthless array whose length no field gives".into());
        }
        self.bytes.extend(bytes);
        Ok(())
    }

    fn align(&mut self, boundary: usize) -> Result<(), Fault> {
        self.put(&vec![0; self.bytes.len().next_multiple_of(boundary) - self.bytes.len()])
    }

    /// `length` is what the fields before a lengthless array say that it has.
    fn value(&mut self, of: DataType, value: &Value, length: Option<usize>) -> Result<(), Fault> {
        self.depth += 1;
        check_depth(self.depth)?;
        self.align(of.own.boundary)?;
        match (of.shape(), value) {
            (Shape::Basic(basic), _) => self.put(&basic::encode(*basic, value)?),
            (Shape::Alias(used), _) => self.value(self.types.get(used), value, None),
            (Shape::Enumerated(all @ Enumerated { representation: Some(used), .. }), _) => {
                let number = match value {
                    Value::Enumerator(name) => &Value::Integer(select::number_of(all, name)?),
                    _ => value,
                };
                self.value(self.types.get(used), number, None)
            }
            (Shape::Array(array), _) => self.array(array, value, length),
            (Shape::Record(fields), Value::Record(values)) => self.record(fields, values),
            (Shape::Record(_), _) => Err(expected("a record", value)),
            (Shape::Variant(variant), Value::Variant { discriminant, alternative }) => {
                self.variant(variant, discriminant, alternative.as_deref())
            }
            (Shape::Variant(_), _) => Err(expected("a variant", value)),
            (Shape::Enumerated(_) | Shape::Custom { .. } | Shape::Incomplete, _) => {
                Err(of.unusable())
            }
        }?;
        self.depth -= 1;
        Ok(())
    }

    fn array(&mut self, array: &Array, value: &Value, length: Option<usize>) -> Result<(), Fault> {
        let element = self.types.get(&array.element);
        if let ArrayEncoding::Padding(boundary) = array.encoding {
            return self.align(boundary);
        }
        let start = self.bytes.len();
        match (value, element.packed()) {
            (Value::Array(values), _) => {
                self.count(array, values.len(), length)?;
                for (index, value) in values.iter().enumerate() {
                    self.value(element, value, None).map_err(|fault| fault.in_element(index))?;
                }
            }
            (_, Some(packed)) => {
                let mut bytes = basic::pack(packed, value)?;
                if array.encoding == ArrayEncoding::Fixed && matches!(value, Value::Text(_)) {
                    let full = array.cardinality.start().saturating_mul(packed.bytes());
                    bytes.resize(bytes.len().max(full.min(MAX_FILL_BYTES)), 0);
                }
                self.count(array, bytes.len() / packed.bytes(), length)?;
                self.put(&bytes)?;
            }
            (_, None) => return Err(expected("an array", value)),
        }
        self.ended |= array.encoding == ArrayEncoding::Lengthless && length.is_none();
        if array.encoding == ArrayEncoding::NullTerminated {
            self.terminate(start, element)?;
        }
        Ok(())
    }

    fn count(&mut self, array: &Array, count: usize, length: Option<usize>) -> Result<(), Fault> {
        check_cardinality(array, count)?;
        match (array.encoding, length) {
            (ArrayEncoding::Variable, _) => self.put(&(count as u32).to_be_bytes()),
            (_, Some(length)) if length != count => {
                Err(format!("{count} elements, but the fields before it say {length}").into())
            }
            _ => Ok(()),
        }
    }

    fn terminate(&mut self, start: usize, element: DataType) -> Result<(), Fault> {
        let zero = vec![0; element.terminator_bytes()?];
        self.align(zero.len())?;
        match self.bytes[start..].chunks(zero.len()).position(|element| element == zero) {
            Some(index) => Err(Fault::from("a zero would end the array early").in_element(index)),
            None => self.put(&zero),
        }
    }

    fn record(&mut self, fields: &[Field], values: &[(String, Value)]) -> Result<(), Fault> {
        for (index, (name, _)) in values.iter().enumerate() {
            if !fields.iter().any(|field| field.name == *name) {
                return Err(Fault::from("there is no such field").in_field(name));
            } else if value::field(&values[..index], name).is_some() {
                return Err(Fault::from("the field is given twice").in_field(name));
            }
        }
        for (index, field) in fields.iter().enumerate() {
            self.field(&fields[..index], field, values)
                .map_err(|fault| fault.in_field(&field.name))?;
        }
        Ok(())
    }

    fn field(
        &mut self,
        earlier: &[Field],
        field: &Field,
        values: &[(String, Value)],
    ) -> Result<(), Fault> {
        let of = self.types.get(&field.data_type);
        let length = length::from_siblings(self.types, earlier, field, values)?;
        match value::field(values, &field.name) {
            Some(value) => self.value(of, value, length),
            None if of.is_padding() => self.value(of, &Value::Bytes(Vec::new()), None),
            None => Err("the field is missing".into()),
        }
    }

    fn variant(
        &mut self,
        variant: &Variant,
        discriminant: &Value,
        alternative: Option<&Value>,
    ) -> Result<(), Fault> {
        self.value(self.types.get(&variant.discriminant_type), discriminant, None)
            .map_err(|fault| fault.in_field(&variant.discriminant))?;
        if variant.encoding == VariantEncoding::Plain {
            return self.alternative(variant, discriminant, alternative);
        }
        self.align(COUNT_BYTES)?;
        let length_at = self.bytes.len();
        self.put(&[0; COUNT_BYTES])?;
        self.align(self.types.alternative_boundary(variant))?;
        let start = self.bytes.len();
        self.alternative(variant, discriminant, alternative)?;
        let length = i32::try_from(self.bytes.len() - start).map_err(|_| "it is too long")?;
        self.bytes[length_at..][..COUNT_BYTES].copy_from_slice(&length.to_be_bytes());
        // The length tells a reader where a lengthless array in the alternative ends.
        self.ended = false;
        Ok(())
    }

    fn alternative(
        &mut self,
        variant: &Variant,
        discriminant: &Value,
        alternative: Option<&Value>,
    ) -> Result<(), Fault> {
        match (select::alternative(self.types, variant, discriminant), alternative) {
            (Some((name, used)), Some(value)) => {
                self.align(self.types.alternative_boundary(variant))?;
                self.value(self.types.get(used), value, None).map_err(|fault| fault.in_field(name))
            }
            (Some((name, _)), None) => {
                Err(Fault::from("the alternative is missing").in_field(name))
            }
            (None, None) => Ok(()),
            (None, Some(Value::Bytes(unknown))) if variant.encoding != VariantEncoding::Plain => {
                self.put(unknown)
            }
            (None, Some(_)) => Err("the discriminant selects no alternative".into()),
        }
    }
}
