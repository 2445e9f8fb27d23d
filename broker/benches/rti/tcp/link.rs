//! Frames over a socket, with no copy and no system call that could be saved.

use std::io::{self, Read, Write};
use std::net::TcpStream;

const HEADER_BYTES: usize = size_of::<u32>();
/// Enough for any frame of the workloads that the hub runs.
const MAX_FRAME_BYTES: usize = 1 << 20;

/// The frame with no body.
pub const EMPTY: &[u8] = &[0; HEADER_BYTES];

/// Makes a frame in a buffer that is used again and again.
pub fn frame(buffer: &mut Vec<u8>, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> &[u8] {
    buffer.resize(HEADER_BYTES, 0);
    for part in parts {
        buffer.extend_from_slice(part.as_ref());
    }
    let length = (buffer.len() - HEADER_BYTES) as u32;
    buffer[..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
    buffer
}

pub fn body(frame: &[u8]) -> &[u8] {
    &frame[HEADER_BYTES..]
}

/// The two ends take turns, so a read never runs on into the next frame.
pub struct Link {
    stream: TcpStream,
    buffer: Vec<u8>,
}

impl Link {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self { stream, buffer: vec![0; MAX_FRAME_BYTES] })
    }

    pub fn send(&mut self, frame: &[u8]) -> io::Result<()> {
        self.stream.write_all(frame)
    }

    /// Waits for a frame, and returns it whole, ready to be sent on.
    pub fn receive(&mut self) -> io::Result<&[u8]> {
        let read = self.stream.read(&mut self.buffer)?;
        let filled = read.max(HEADER_BYTES);
        self.stream.read_exact(&mut self.buffer[read..filled])?;
        let length = u32::from_le_bytes(std::array::from_fn(|index| self.buffer[index]));
        let end = HEADER_BYTES + length as usize;
        self.stream.read_exact(&mut self.buffer[filled..end])?;
        Ok(&self.buffer[..end])
    }
}
