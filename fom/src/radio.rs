//! Carries a message of any length in `ApplicationSpecificRadioSignal`s.
//!
//! A signal's length field counts bits in 16 bits, so a signal holds at most 8,191 bytes. Each
//! signal's data is therefore one part of the message, behind two big-endian 16-bit numbers: the
//! part's own, from zero, and the number of parts.

use crate::DecodeError;

/// The `UserProtocolID` of a `sandtable.bml.v1.Message`.
pub const LOW_LEVEL_BML: u32 = 0x5354_0001;
/// The `UserProtocolID` of a `sandtable.c2.v1.Message`.
pub const C2: u32 = 0x5354_0002;

const HEADER_BYTES: usize = 4;
const PART_BYTES: usize = u16::MAX as usize / 8 - HEADER_BYTES;

/// The `SignalData` of each signal that carries `message`, or `None` if it is longer than the 511
/// MiB that the parts can be numbered for.
pub fn split(message: &[u8]) -> Option<impl Iterator<Item = Vec<u8>>> {
    let count = u16::try_from(message.len().div_ceil(PART_BYTES).max(1)).ok()?;
    Some((0..count).map(move |number| {
        let rest = &message[usize::from(number) * PART_BYTES..];
        [&number.to_be_bytes(), &count.to_be_bytes(), &rest[..rest.len().min(PART_BYTES)]].concat()
    }))
}

/// The `SignalData` of a signal that is the only part of a message, even of one that is too long for that.
#[doc(hidden)]
pub fn whole(message: &[u8]) -> Vec<u8> {
    [&0_u16.to_be_bytes(), &1_u16.to_be_bytes(), message].concat()
}

/// Puts one sender's messages together again. Their parts must arrive in order.
#[derive(Debug, Default)]
pub struct Joiner {
    next_part: u16,
    message: Vec<u8>,
}

/// The message in a signal's `SignalData`, if that is its only part.
#[doc(hidden)]
pub fn if_whole(signal_data: &[u8]) -> Option<&[u8]> {
    signal_data.strip_prefix(&[0, 0, 0, 1])
}

impl Joiner {
    /// Takes a signal's `SignalData`, and returns the message if that was its last part.
    pub fn push(&mut self, signal_data: &[u8]) -> Result<Option<Vec<u8>>, DecodeError> {
        let Self { next_part, mut message } = std::mem::take(self);
        let wrong = |cause| DecodeError::new("radio signal", cause);
        let Some((&[a, b, c, d], part)) = signal_data.split_first_chunk() else {
            return Err(wrong("it is too short to hold its part number".into()));
        };
        let (number, count) = (u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d]));
        if number != next_part || number >= count {
            return Err(wrong(format!(
                "part {number} of {count} came where part {next_part} was due"
            )));
        }
        message.extend(part);
        if number + 1 == count {
            return Ok(Some(message));
        }
        *self = Self { next_part: number + 1, message };
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_fits_the_length_field_and_the_whole_comes_back() {
        let mut joiner = Joiner::default();
        for (length, parts) in [(0, 1), (8187, 1), (8188, 2), (100_000, 13)] {
            let message: Vec<u8> = (0..length).map(|i| (i % 251) as u8).collect();
            let signals: Vec<_> = split(&message).unwrap().collect();
            assert_eq!(signals.len(), parts);
            assert!(signals.iter().all(|signal| u16::try_from(signal.len() * 8).is_ok()));
            let whole: Vec<_> = signals.iter().filter_map(|s| joiner.push(s).unwrap()).collect();
            assert_eq!(whole, [message]);
        }
    }

    #[test]
    fn a_missing_part_is_an_error() {
        let signals: Vec<_> = split(&[7; 20_000]).unwrap().collect();
        let mut joiner = Joiner::default();
        assert_eq!(joiner.push(&signals[0]), Ok(None));
        let error = joiner.push(&signals[2]).unwrap_err().to_string();
        assert_eq!(error, "not a valid radio signal: part 2 of 3 came where part 1 was due");
    }
}
