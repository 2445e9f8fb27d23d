//! How gRPC marks off its messages in the data of an HTTP/2 stream.

use bytes::{Buf, BufMut, Bytes, BytesMut};
use prost::Message;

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
#[derive(Debug)]
pub struct Decoder {
    max_bytes: usize,
    /// The start of a message that is not yet whole.
    begun: BytesMut,
    /// What follows that.
    data: Bytes,
}

impl Decoder {
    /// One that refuses a longer message.
    pub fn new(max_bytes: usize) -> Self {
        Self { max_bytes, begun: BytesMut::new(), data: Bytes::new() }
    }

    /// Takes more data, once [`Decoder::poll_message`] has returned `None`.
    pub fn handle_data(&mut self, data: Bytes) {
        self.data = data;
    }

    /// The bytes of the next message, if it is whole.
    pub fn poll_message(&mut self) -> Result<Option<Bytes>, String> {
        if self.begun.is_empty()
            && let Some(length) = self.framed_length(&self.data)?.filter(|&n| n <= self.data.len())
        {
            return Ok(Some(self.data.split_to(length).slice(PREFIX_BYTES..)));
        }
        while !self.data.is_empty() {
            let missing =
                self.framed_length(&self.begun)?.unwrap_or(PREFIX_BYTES) - self.begun.len();
            self.begun.reserve(missing);
            self.begun.put(self.data.split_to(missing.min(self.data.len())));
            if self.framed_length(&self.begun)? == Some(self.begun.len()) {
                return Ok(Some(std::mem::take(&mut self.begun).freeze().slice(PREFIX_BYTES..)));
            }
        }
        Ok(None)
    }

    /// The length of the first message with its prefix, once the prefix is there.
    fn framed_length(&self, bytes: &[u8]) -> Result<Option<usize>, String> {
        let Some(mut prefix) = bytes.get(..PREFIX_BYTES) else { return Ok(None) };
        match (prefix.get_u8(), prefix.get_u32() as usize, self.max_bytes) {
            (1.., _, _) => Err("it is compressed".into()),
            (0, length, limit) if length > limit => {
                Err(format!("it has {length} bytes, and the limit is {limit}"))
            }
            (0, length, _) => Ok(Some(PREFIX_BYTES + length)),
        }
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
            let (mut decoder, mut found) = (Decoder::new(99), Vec::new());
            for piece in stream.chunks(piece_bytes) {
                decoder.handle_data(Bytes::copy_from_slice(piece));
                found.extend(
                    std::iter::from_fn(|| decoder.poll_message().unwrap())
                        .map(|bytes| String::decode(bytes).unwrap()),
                );
            }
            assert_eq!(found, sent);
        }
    }

    #[test]
    fn a_message_over_the_limit_is_refused_at_its_prefix() {
        let mut decoder = Decoder::new(64 << 20);
        decoder.handle_data(Bytes::from_static(&[0, 4, 0, 0, 1]));
        let error = decoder.poll_message().unwrap_err();
        assert_eq!(error, "it has 67108865 bytes, and the limit is 67108864");
    }
}
