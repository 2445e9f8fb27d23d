//! How gRPC marks off its messages in the data of an HTTP/2 stream.

use bytes::{Buf, BufMut, Bytes, BytesMut};
use prost::Message;

use super::MAX_FRAME_BYTES;

/// Before each message: whether it is compressed, and its length.
const PREFIX_BYTES: usize = 5;

/// A message with its prefix.
pub fn encode(message: &impl Message) -> Bytes {
    let length = message.encoded_len();
    let mut bytes = Vec::with_capacity(PREFIX_BYTES + length);
    bytes.put_u8(0);
    bytes.put_u32(length as u32);
    // A vector cannot run out of space.
    let _ = message.encode(&mut bytes);
    bytes.into()
}

/// Finds the messages in a stream's data. One that came in one piece is not copied.
#[derive(Debug, Default)]
pub struct Decoder {
    /// The start of a message that is not yet whole.
    begun: BytesMut,
    /// What follows that.
    data: Bytes,
}

impl Decoder {
    /// Takes more data, once [`Decoder::poll_message`] has returned `None`.
    pub fn handle_data(&mut self, data: Bytes) {
        self.data = data;
    }

    /// The next message, if it is whole.
    pub fn poll_message<M: Message + Default>(&mut self) -> Result<Option<M>, String> {
        let Some(mut framed) = self.next_framed()? else { return Ok(None) };
        framed.advance(PREFIX_BYTES);
        M::decode(framed).map(Some).map_err(|error| error.to_string())
    }

    fn next_framed(&mut self) -> Result<Option<Bytes>, String> {
        if self.begun.is_empty()
            && let Some(length) = framed_length(&self.data)?.filter(|&n| n <= self.data.len())
        {
            return Ok(Some(self.data.split_to(length)));
        }
        while !self.data.is_empty() {
            let missing = framed_length(&self.begun)?.unwrap_or(PREFIX_BYTES) - self.begun.len();
            self.begun.reserve(missing);
            self.begun.put(self.data.split_to(missing.min(self.data.len())));
            if framed_length(&self.begun)? == Some(self.begun.len()) {
                return Ok(Some(std::mem::take(&mut self.begun).freeze()));
            }
        }
        Ok(None)
    }
}

/// The length of the first message with its prefix, once the prefix is there.
fn framed_length(bytes: &[u8]) -> Result<Option<usize>, String> {
    let Some(mut prefix) = bytes.get(..PREFIX_BYTES) else { return Ok(None) };
    match (prefix.get_u8(), prefix.get_u32() as usize) {
        (0, length @ ..=MAX_FRAME_BYTES) => Ok(Some(PREFIX_BYTES + length)),
        (0, length) => Err(format!("it has {length} bytes, and the limit is {MAX_FRAME_BYTES}")),
        _ => Err("it is compressed".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_come_whole_wherever_the_data_is_cut() {
        let sent = ["first", "", "the third"].map(String::from);
        let stream: Vec<u8> = sent.iter().flat_map(encode).collect();
        for piece_bytes in 1..=stream.len() {
            let (mut decoder, mut found) = (Decoder::default(), Vec::<String>::new());
            for piece in stream.chunks(piece_bytes) {
                decoder.handle_data(Bytes::copy_from_slice(piece));
                found.extend(std::iter::from_fn(|| decoder.poll_message().unwrap()));
            }
            assert_eq!(found, sent);
        }
    }

    #[test]
    fn a_message_over_the_limit_is_refused_at_its_prefix() {
        let mut decoder = Decoder::default();
        decoder.handle_data(Bytes::from_static(&[0, 4, 0, 0, 1]));
        let error = decoder.poll_message::<String>().unwrap_err();
        assert_eq!(error, "it has 67108865 bytes, and the limit is 67108864");
    }
}
