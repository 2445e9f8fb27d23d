//! The broker's end of what goes down a federate's stream.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};

use bytes::Bytes;
use h2::SendStream;
use http::HeaderMap;
use tonic::Status;

/// Sending never waits, and a stream that has broken is no error here: its session tells the core.
pub(super) struct Downstream {
    stream: Mutex<SendStream<Bytes>>,
    has_ended: AtomicBool,
}

impl Downstream {
    pub fn new(stream: SendStream<Bytes>) -> Self {
        Self { stream: Mutex::new(stream), has_ended: AtomicBool::new(false) }
    }

    /// Takes an encoded frame.
    pub fn send(&self, frame: Bytes) {
        let _ = self.lock().send_data(frame, false);
    }

    pub fn end(&self, status: &Status) {
        self.has_ended.store(true, Ordering::Release);
        let mut trailers = HeaderMap::new();
        // Only a status with metadata or details can fail to fit in headers.
        let _ = status.add_header(&mut trailers);
        let _ = self.lock().send_trailers(trailers);
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Acquire)
    }

    /// Ready unless what has been sent is piling up, because the federate does not read it.
    pub fn poll_drained(&self, context: &mut Context<'_>) -> Poll<()> {
        let mut stream = self.lock();
        stream.reserve_capacity(1);
        match stream.capacity() {
            0 => stream.poll_capacity(context).map(drop),
            _ => Poll::Ready(()),
        }
    }

    fn lock(&self) -> MutexGuard<'_, SendStream<Bytes>> {
        self.stream.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
