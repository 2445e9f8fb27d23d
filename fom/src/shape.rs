//! What a data type is made of, in one form for every edition.

use std::ops::RangeInclusive;

use sandtable_input::Place;

/// A data type, as one module defines it or as merged.
#[derive(Clone, Debug)]
pub(crate) struct TypeDefinition {
    pub name: String,
    pub place: Place,
    pub shape: Shape,
    /// Whether its unit is the bit, which matters where it gives the length of an array.
    pub counts_bits: bool,
}

/// A use of a data type. Uses of one name are equal, wherever they stand.
#[derive(Clone, Debug)]
pub(crate) struct TypeName {
    pub name: String,
    pub place: Place,
}

impl PartialEq for TypeName {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Basic(Basic),
    /// A simple or reference type, which is encoded as its representation is.
    Alias(TypeName),
    Enumerated(Enumerated),
    Array(Array),
    Record(Vec<Field>),
    Variant(Variant),
    /// Its encoding is neither HLA's nor RPR's.
    Custom {
        encoding: String,
        parts: Vec<TypeName>,
    },
    /// Too little is given to encode it. Another module may give the whole.
    Incomplete,
}

impl Shape {
    /// The types that this one is directly made of.
    pub fn parts(&self) -> Vec<&TypeName> {
        match self {
            Self::Basic(_) | Self::Incomplete => Vec::new(),
            Self::Alias(representation) => vec![representation],
            Self::Enumerated(enumerated) => enumerated.representation.iter().collect(),
            Self::Array(array) => vec![&array.element],
            Self::Record(fields) => fields.iter().map(|field| &field.data_type).collect(),
            Self::Variant(variant) => {
                std::iter::once(&variant.discriminant_type).chain(variant.payloads()).collect()
            }
            Self::Custom { parts, .. } => parts.iter().collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Basic {
    pub bytes: usize,
    pub little_endian: bool,
    pub number: Number,
}

impl Basic {
    /// The values that it holds, if it is an integer.
    pub fn range(self) -> Option<RangeInclusive<i128>> {
        let bits = self.bytes * 8;
        match self.number {
            Number::Signed => Some(-(1 << (bits - 1))..=(1 << (bits - 1)) - 1),
            Number::Unsigned => Some(0..=(1 << bits) - 1),
            Number::Float | Number::Opaque => None,
        }
    }
}

/// Integers take 1 to 8 bytes and floats 4 or 8. Anything else is opaque.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Signed,
    Unsigned,
    Float,
    Opaque,
}

#[derive(Clone, Debug)]
pub(crate) struct Enumerated {
    /// A module that only adds enumerators may leave it out.
    pub representation: Option<TypeName>,
    pub enumerators: Vec<Enumerator>,
}

#[derive(Clone, Debug)]
pub(crate) struct Enumerator {
    pub name: String,
    pub place: Place,
    /// At least one, in rising order.
    pub values: Vec<i128>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Array {
    pub element: TypeName,
    pub cardinality: RangeInclusive<usize>,
    pub encoding: ArrayEncoding,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ArrayEncoding {
    Fixed,
    Variable,
    Lengthless,
    NullTerminated,
    /// Zeros up to a multiple of this many bytes.
    Padding(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    pub data_type: TypeName,
    /// The length of a lengthless array in terms of earlier fields, such as `Order*Order+1`.
    pub length_formula: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub discriminant: String,
    pub discriminant_type: TypeName,
    pub encoding: VariantEncoding,
    /// An alternative for a list of enumerators stands here once for each item of the list.
    pub alternatives: Vec<Alternative>,
}

impl Variant {
    /// The types of the alternatives that have one.
    pub fn payloads(&self) -> impl Iterator<Item = &TypeName> {
        self.alternatives.iter().filter_map(|alternative| alternative.data_type.as_ref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum VariantEncoding {
    Plain,
    /// `HLAextendableVariantRecord`.
    Extendable,
    /// `RPRextendedVariantRecord`.
    Extended,
}

#[derive(Clone, Debug)]
pub(crate) struct Alternative {
    /// An enumerator, a range such as `First..Last`, or `HLAother`.
    pub selector: String,
    pub name: String,
    pub place: Place,
    pub data_type: Option<TypeName>,
}

impl Alternative {
    /// The selector of the alternative for all that the others leave.
    pub const ANY_OTHER: &str = "HLAother";
}
