//! The table of a FOM's data types, and what follows from it about their layout.

use std::collections::BTreeMap;

use super::{COUNT_BYTES, DataType, MAX_DEPTH};
use crate::error::Fault;
use crate::shape::{
    Array, ArrayEncoding, Basic, Number, Shape, TypeDefinition, TypeName, Variant, VariantEncoding,
};

/// The boundary of every alternative of an `HLAextendableVariantRecord`, known or not.
const EXTENDABLE_BOUNDARY: usize = 8;

/// Every type that one of these uses is among them.
#[derive(Clone, Debug)]
pub(crate) struct Types(BTreeMap<String, Type>);

#[derive(Clone, Debug)]
pub(super) struct Type {
    pub definition: TypeDefinition,
    /// A value starts at a multiple of this many bytes.
    pub boundary: usize,
}

/// The elements that are held as text or bytes, and not each as a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Packed {
    Ascii,
    Unicode,
    Octets,
}

impl Packed {
    pub fn bytes(self) -> usize {
        if self == Self::Unicode { 2 } else { 1 }
    }
}

impl Types {
    pub fn new(definitions: BTreeMap<String, TypeDefinition>) -> Self {
        let boundaries: Vec<_> = boundaries(&definitions).into_values().collect();
        let types = definitions.into_iter().zip(boundaries);
        Self(
            types
                .map(|((name, definition), boundary)| (name, Type { definition, boundary }))
                .collect(),
        )
    }

    pub fn find(&self, name: &str) -> Option<DataType<'_>> {
        self.0.get(name).map(|own| DataType { types: self, own })
    }

    pub fn all(&self) -> impl Iterator<Item = DataType<'_>> {
        self.0.values().map(|own| DataType { types: self, own })
    }

    pub(super) fn get(&self, used: &TypeName) -> DataType<'_> {
        DataType { types: self, own: &self.0[&used.name] }
    }

    /// The boundary that the alternative of a variant record starts on, whichever it is.
    pub(super) fn alternative_boundary(&self, variant: &Variant) -> usize {
        let least =
            if variant.encoding == VariantEncoding::Extendable { EXTENDABLE_BOUNDARY } else { 1 };
        variant.payloads().map(|used| self.get(used).own.boundary).fold(least, usize::max)
    }
}

impl<'a> DataType<'a> {
    /// This type and those that it stands for in turn. They may form a ring, so the list is cut.
    pub(super) fn aliases(self) -> impl Iterator<Item = Self> + use<'a> {
        let next = |alias: &Self| match alias.shape() {
            Shape::Alias(representation) => Some(alias.types.get(representation)),
            _ => None,
        };
        std::iter::successors(Some(self), next).take(MAX_DEPTH)
    }

    /// The shape behind any aliases.
    pub(super) fn resolved(self) -> &'a Shape {
        self.aliases().last().unwrap_or(self).shape()
    }

    /// How an array of this type is held, unless as a value for each element.
    pub(super) fn packed(self) -> Option<Packed> {
        self.aliases().find_map(|alias| match (alias.name(), alias.shape()) {
            ("HLAASCIIchar", _) => Some(Packed::Ascii),
            ("HLAunicodeChar", _) => Some(Packed::Unicode),
            (_, Shape::Basic(Basic { bytes: 1, number: Number::Unsigned, .. })) => {
                Some(Packed::Octets)
            }
            _ => None,
        })
    }

    pub(super) fn is_padding(self) -> bool {
        matches!(self.shape(), Shape::Array(Array { encoding: ArrayEncoding::Padding(_), .. }))
    }

    /// The size of the zero that ends a null-terminated array of this type.
    pub(super) fn terminator_bytes(self) -> Result<usize, Fault> {
        let representation = match self.resolved() {
            Shape::Enumerated(enumerated) => enumerated.representation.as_ref(),
            _ => None,
        };
        match representation.map_or(self, |used| self.types.get(used)).resolved() {
            Shape::Basic(basic) => Ok(basic.bytes.next_power_of_two()),
            _ => Err(format!("{} has no zero to end an array with", self.name()).into()),
        }
    }
}

/// Each type's boundary is the widest of its parts' at any depth. Spreading it from parts to their
/// users, widest first, visits each type once even if it is recursive.
fn boundaries(definitions: &BTreeMap<String, TypeDefinition>) -> BTreeMap<&str, usize> {
    let mut users = BTreeMap::<&str, Vec<&str>>::new();
    let mut pending = Vec::new();
    for (name, TypeDefinition { shape, .. }) in definitions {
        for part in shape.parts() {
            users.entry(&part.name).or_default().push(name);
        }
        pending.push((least_boundary(shape), name.as_str()));
    }
    pending.sort_unstable();
    let mut boundaries = BTreeMap::new();
    while let Some((boundary, name)) = pending.pop() {
        boundaries.entry(name).or_insert(boundary);
        pending.extend(users.remove(name).into_iter().flatten().map(|user| (boundary, user)));
    }
    boundaries
}

/// The boundary that a type has whatever its parts are.
fn least_boundary(shape: &Shape) -> usize {
    match shape {
        Shape::Basic(basic) => basic.bytes.next_power_of_two(),
        Shape::Array(Array { encoding: ArrayEncoding::Variable, .. })
        | Shape::Variant(Variant { encoding: VariantEncoding::Extended, .. }) => COUNT_BYTES,
        Shape::Variant(Variant { encoding: VariantEncoding::Extendable, .. }) => {
            EXTENDABLE_BOUNDARY
        }
        _ => 1,
    }
}
