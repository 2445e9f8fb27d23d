use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use super::{Value, encoded, exactly};
use crate::DecodeError;

/// What something is: kind, domain, country, category, subcategory, specific and extra.
///
/// The number is the eight encoded bytes, big-endian. As text it reads `1.1.222.1.2.0.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityType(pub u64);

/// The width of each field of an entity type.
const FIELD_BITS: [u32; 7] = [8, 8, 16, 8, 8, 8, 8];

impl FromStr for EntityType {
    type Err = DecodeError;

    fn from_str(text: &str) -> Result<Self, DecodeError> {
        let fields: Vec<&str> = text.split('.').collect();
        let packed = fields.iter().zip(FIELD_BITS).try_fold(0, |packed: u64, (field, bits)| {
            let value = field.trim().parse::<u64>().ok().filter(|value| value >> bits == 0)?;
            Some(packed << bits | value)
        });
        packed.filter(|_| fields.len() == FIELD_BITS.len()).map(Self).ok_or_else(|| {
            DecodeError::new("entity type", format!("{text:?} is not like 1.1.222.1.2.0.0"))
        })
    }
}

impl fmt::Display for EntityType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [kind, domain, high, low, category, subcategory, specific, extra] =
            self.0.to_be_bytes();
        let country = u16::from_be_bytes([high, low]);
        write!(f, "{kind}.{domain}.{country}.{category}.{subcategory}.{specific}.{extra}")
    }
}

impl Value for EntityType {
    fn encode_onto(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.0.to_be_bytes());
    }

    fn encode(&self) -> Vec<u8> {
        self.0.to_be_bytes().into()
    }

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        exactly("EntityType", bytes).map(|bytes| Self(u64::from_be_bytes(bytes)))
    }
}

/// The number that DIS knows an entity by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntityIdentifier {
    /// The site of the simulator.
    pub site: u16,
    /// The simulator at that site.
    pub application: u16,
    /// The entity in that simulator.
    pub entity: u16,
}

impl Value for EntityIdentifier {
    fn encode(&self) -> Vec<u8> {
        [self.site, self.application, self.entity].map(u16::to_be_bytes).concat()
    }

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let bytes: [u8; 6] = exactly("EntityIdentifier", bytes)?;
        let [site, application, entity] =
            [0, 2, 4].map(|i| u16::from_be_bytes([bytes[i], bytes[i + 1]]));
        Ok(Self { site, application, entity })
    }
}

/// A name of up to `N` ASCII characters. Encoding cuts a longer one, and puts `?` for other
/// characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marking<const N: usize = 11>(pub String);

/// The longer marking of an aggregate.
pub type AggregateMarking = Marking<31>;

const ASCII_MARKING: u8 = 1;

impl<const N: usize> Value for Marking<N> {
    fn encode(&self) -> Vec<u8> {
        let characters = self.0.chars().map(|c| if c.is_ascii() { c as u8 } else { b'?' });
        std::iter::once(ASCII_MARKING)
            .chain(characters.chain(std::iter::repeat(0)).take(N))
            .collect()
    }

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        match bytes {
            [ASCII_MARKING, text @ ..] if text.len() == N => Ok(Self(
                text.iter().take_while(|&&byte| byte != 0).map(|&b| char::from(b)).collect(),
            )),
            _ => Err(DecodeError::new("Marking", format!("expected a 1 and {N} ASCII bytes"))),
        }
    }
}

/// An `RTIobjectId`: the instance name of an object, which should be ASCII.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectId(pub String);

impl ObjectId {
    /// What [`Value::decode`] would give, but as a rule with no copy.
    #[doc(hidden)]
    pub fn name_in(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
        let end = bytes.iter().position(|&byte| byte == 0);
        let name =
            &bytes[..end.ok_or_else(|| DecodeError::new("RTIobjectId", "no zero ends it"))?];
        Ok(str::from_utf8(name).map_or_else(|_| String::from_utf8_lossy(name), Cow::Borrowed))
    }
}

impl Value for ObjectId {
    fn encode(&self) -> Vec<u8> {
        encoded(self, self.0.len() + 1)
    }

    fn encode_onto(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(self.0.as_bytes());
        bytes.push(0);
    }

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        Ok(Self(Self::name_in(bytes)?.into()))
    }
}

/// An `RTIobjectIdArray`: the instance names of some objects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectIds(pub Vec<String>);

impl Value for ObjectIds {
    fn encode(&self) -> Vec<u8> {
        let names = self.0.iter().flat_map(|name| name.bytes().chain([0]));
        (self.0.len() as u32).to_be_bytes().into_iter().chain(names).collect()
    }

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let wrong = |cause| DecodeError::new("RTIobjectIdArray", cause);
        let (count, rest) = bytes.split_first_chunk().ok_or_else(|| wrong("it has no count"))?;
        let names =
            rest.split_inclusive(|&byte| byte == 0).map(|name| Ok(ObjectId::decode(name)?.0));
        let names = names.collect::<Result<Vec<_>, DecodeError>>()?;
        if names.len() != u32::from_be_bytes(*count) as usize {
            return Err(wrong("its count is not the number of names"));
        }
        Ok(Self(names))
    }
}

/// Ties a detonation to its shot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventIdentifier {
    /// Counts the issuer's events, and wraps round.
    pub count: u16,
    /// The object that fired.
    pub issuer: ObjectId,
}

impl Value for EventIdentifier {
    fn encode(&self) -> Vec<u8> {
        encoded(self, size_of::<u16>() + self.issuer.0.len() + 1)
    }

    fn encode_onto(&self, bytes: &mut Vec<u8>) {
        self.count.encode_onto(bytes);
        self.issuer.encode_onto(bytes);
    }

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (count, issuer) = bytes
            .split_first_chunk()
            .ok_or_else(|| DecodeError::new("EventIdentifier", "it has no count"))?;
        Ok(Self { count: u16::from_be_bytes(*count), issuer: ObjectId::decode(issuer)? })
    }
}
