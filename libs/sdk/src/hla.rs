//! The values of the simplest HLA data types. For any other, `sandtable-fom` has a codec.

use crate::{Failure, Member, Message};

/// A Rust type that stands for one of HLA's.
///
/// | Rust | HLA |
/// |---|---|
/// | `f64` | `HLAfloat64BE` |
/// | `i32` | `HLAinteger32BE` |
/// | `bool` | `HLAboolean` |
/// | `String` | `HLAunicodeString` |
/// | `[f64; N]` | A fixed array of `HLAfloat64BE`, or a fixed record of them |
pub trait Hla: Sized {
    /// The bytes of an attribute or parameter that holds it.
    fn encode(&self) -> Vec<u8>;

    /// Reads those.
    fn decode(bytes: &[u8]) -> Result<Self, Failure>;
}

impl Message<'_> {
    /// The value of an attribute or parameter that it must carry.
    pub fn read<T: Hla>(&self, member: Member) -> Result<T, Failure> {
        let sender = self.sender().unwrap_or("outside");
        let value = self.value(member).ok_or_else(|| "it is missing".into()).and_then(T::decode);
        value.map_err(|cause| {
            format!("{} from {sender} cannot be read: {cause}", self.name_of(member)).into()
        })
    }
}

fn exactly<const N: usize>(bytes: &[u8]) -> Result<[u8; N], Failure> {
    bytes.try_into().map_err(|_| format!("it has {} bytes, and not {N}", bytes.len()).into())
}

impl Hla for f64 {
    fn encode(&self) -> Vec<u8> {
        self.to_be_bytes().into()
    }

    fn decode(bytes: &[u8]) -> Result<Self, Failure> {
        exactly(bytes).map(Self::from_be_bytes)
    }
}

impl Hla for i32 {
    fn encode(&self) -> Vec<u8> {
        self.to_be_bytes().into()
    }

    fn decode(bytes: &[u8]) -> Result<Self, Failure> {
        exactly(bytes).map(Self::from_be_bytes)
    }
}

impl Hla for bool {
    fn encode(&self) -> Vec<u8> {
        i32::from(*self).encode()
    }

    fn decode(bytes: &[u8]) -> Result<Self, Failure> {
        i32::decode(bytes).map(|number| number != 0)
    }
}

impl Hla for String {
    fn encode(&self) -> Vec<u8> {
        let count = self.encode_utf16().count() as u32;
        count
            .to_be_bytes()
            .into_iter()
            .chain(self.encode_utf16().flat_map(u16::to_be_bytes))
            .collect()
    }

    fn decode(bytes: &[u8]) -> Result<Self, Failure> {
        let (count, rest) = bytes.split_first_chunk().ok_or("it has no count")?;
        match (u32::from_be_bytes(*count), rest.as_chunks()) {
            (count, (units, [])) if units.len() == count as usize => Ok(Self::from_utf16(
                &Vec::from_iter(units.iter().copied().map(u16::from_be_bytes)),
            )?),
            (count, _) => Err(format!("it has {} bytes for {count} characters", rest.len()).into()),
        }
    }
}

impl<const N: usize> Hla for [f64; N] {
    fn encode(&self) -> Vec<u8> {
        self.map(f64::to_be_bytes).as_flattened().into()
    }

    fn decode(bytes: &[u8]) -> Result<Self, Failure> {
        match bytes.as_chunks() {
            (numbers, []) if numbers.len() == N => {
                Ok(std::array::from_fn(|at| f64::from_be_bytes(numbers[at])))
            }
            _ => Err(format!("it has {} bytes, and not {}", bytes.len(), N * 8).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check<T: Hla + PartialEq + std::fmt::Debug>(value: T, bytes: &[u8]) {
        assert_eq!(value.encode(), bytes);
        assert_eq!(T::decode(bytes).unwrap(), value);
        assert!(T::decode(&bytes[1..]).is_err() && T::decode(&[bytes, &[0]].concat()).is_err());
    }

    #[test]
    fn each_has_the_standards_bytes_and_no_other_length() {
        check(-2, &[255, 255, 255, 254]);
        check(true, &[0, 0, 0, 1]);
        check(1.0, &[63, 240, 0, 0, 0, 0, 0, 0]);
        check([-2.0], &[192, 0, 0, 0, 0, 0, 0, 0]);
        check(String::from("ø𝄞"), &[0, 0, 0, 3, 0, 248, 216, 52, 221, 30]);
    }
}
