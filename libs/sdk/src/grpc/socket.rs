//! A blocking socket in the shape that `h2` wants.

use std::io::{self, BufRead, BufReader, IoSlice, Read, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// The most that one read takes.
const BUFFER_BYTES: usize = 256 << 10;

/// A connection, with TLS or without.
pub(super) trait Stream: Read + Write + Send + Sync {}

impl<T: Read + Write + Send + Sync> Stream for T {}

/// Writes block. A read blocks if it has been permitted, and is otherwise not ready.
pub(super) struct Socket {
    reader: BufReader<Box<dyn Stream>>,
    permit: Permit,
}

/// Lets a [`Socket`] block on its next read.
#[derive(Clone, Default)]
pub(super) struct Permit(Arc<AtomicBool>);

impl Permit {
    pub fn give(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Socket {
    pub fn new(stream: Box<dyn Stream>, permit: Permit) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER_BYTES, stream), permit }
    }
}

/// A signal, or a debugger that attaches, interrupts a call that is then simply made again.
pub(super) fn persist<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                return Err(io::Error::new(io::ErrorKind::TimedOut, "it does not answer"));
            }
            result => return result,
        }
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { reader, permit } = self.get_mut();
        if reader.buffer().is_empty() {
            if !permit.0.swap(false, Ordering::Relaxed) {
                return Poll::Pending;
            }
            persist(|| reader.fill_buf().map(drop))?;
        }
        let count = reader.buffer().len().min(buffer.remaining());
        buffer.put_slice(&reader.buffer()[..count]);
        reader.consume(count);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let stream = self.get_mut().reader.get_mut();
        Poll::Ready(persist(|| stream.write(bytes)))
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let stream = self.get_mut().reader.get_mut();
        // A plain write is the cheaper system call, and a small frame comes in one slice.
        Poll::Ready(persist(|| match slices {
            [only] => stream.write(only),
            _ => stream.write_vectored(slices),
        }))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        let stream = self.get_mut().reader.get_mut();
        Poll::Ready(persist(|| stream.flush()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
