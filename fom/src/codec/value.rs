/// A value of any data type. [`DataType`](crate::DataType) turns it into bytes and back.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An integer, octet, octet pair or single character; or a value that its enumeration has no
    /// name for.
    Integer(i128),
    /// A floating-point number of either size.
    Float(f64),
    /// A value of an enumeration, by name.
    Enumerator(String),
    /// An array of `HLAASCIIchar` or `HLAunicodeChar`. Zeros fill out a fixed array.
    Text(String),
    /// An array of octets, or a basic representation that is not a number.
    Bytes(Vec<u8>),
    /// Any other array.
    Array(Vec<Value>),
    /// The fields of a fixed record by name, without those that are RPR padding arrays.
    Record(Vec<(String, Value)>),
    /// A variant record.
    Variant {
        /// What selects the alternative.
        discriminant: Box<Value>,
        /// The alternative, if one is selected. Where the record carries its length, one that the
        /// FOM does not know is kept as [`Value::Bytes`].
        alternative: Option<Box<Value>>,
    },
}

impl Value {
    /// A fixed record. Its fields may come in any order.
    pub fn record<N: Into<String>>(fields: impl IntoIterator<Item = (N, Self)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// A variant record.
    pub fn variant(discriminant: Self, alternative: Option<Self>) -> Self {
        Self::Variant { discriminant: discriminant.into(), alternative: alternative.map(Box::new) }
    }

    /// The field of that name, if this is a fixed record that has one.
    pub fn field(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Record(fields) => field(fields, name),
            _ => None,
        }
    }

    /// What a message calls it.
    pub(super) fn noun(&self) -> &'static str {
        match self {
            Self::Integer(_) => "an integer",
            Self::Float(_) => "a float",
            Self::Enumerator(_) => "an enumerator",
            Self::Text(_) => "text",
            Self::Bytes(_) => "bytes",
            Self::Array(_) => "an array",
            Self::Record(_) => "a record",
            Self::Variant { .. } => "a variant",
        }
    }
}

pub(super) fn field<'a>(fields: &'a [(String, Value)], name: &str) -> Option<&'a Value> {
    fields.iter().find(|(found, _)| found == name).map(|(_, value)| value)
}
