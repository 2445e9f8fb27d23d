//! Keeps the broker awake for a moment after each frame.
//!
//! Waking a sleeping core takes as long as handling a frame, and in a fast federation the next frame
//! is only microseconds away. So the broker polls its sockets that long before it sleeps.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

/// Covers a federate's step if that does next to nothing. After a longer one, waking hardly counts.
const SPAN: Duration = Duration::from_micros(50);

#[derive(Default)]
pub(super) struct Vigil {
    is_renewed: AtomicBool,
    begin: Notify,
}

impl Vigil {
    pub fn renew(&self) {
        if !self.is_renewed.swap(true, Ordering::Relaxed) {
            self.begin.notify_one();
        }
    }

    /// Runs as a task beside the connections. On a single core it would only keep federates waiting.
    pub async fn keep(&self) {
        if !std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
            return;
        }
        loop {
            self.begin.notified().await;
            let mut end = Instant::now();
            loop {
                let now = Instant::now();
                if self.is_renewed.swap(false, Ordering::Relaxed) {
                    end = now + SPAN;
                } else if now >= end {
                    break;
                }
                // The runtime polls the sockets before it comes back to this task.
                tokio::task::yield_now().await;
            }
        }
    }
}
