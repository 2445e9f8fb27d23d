//! Keeps the broker awake for a moment after each frame.
//!
//! Waking a sleeping core takes as long as handling a frame, and in a fast federation the next frame
//! is only microseconds away. So the broker polls its sockets that long before it sleeps.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

/// Covers a federate's step if that does next to nothing. After a longer one, waking hardly counts.
const SPAN: Duration = Duration::from_micros(50);
/// After a watch in vain, ever more frames get none, up to this many. Either the federates are slow, or
/// the machine is busy and the watch only keeps them from a core.
const LONGEST_REST: u32 = 63;

#[derive(Default)]
pub(super) struct Vigil {
    is_renewed: AtomicBool,
    begin: Notify,
}

impl Vigil {
    pub fn renew(&self) {
        self.is_renewed.store(true, Ordering::Relaxed);
        self.begin.notify_waiters();
    }

    /// Runs as a task beside the connections. On a single core it would only keep federates waiting.
    pub async fn keep(&self) {
        if !std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
            return;
        }
        let mut rest = 0;
        loop {
            for _ in 0..=rest {
                self.begin.notified().await;
            }
            rest = if self.watch().await { 0 } else { LONGEST_REST.min(2 * rest + 1) };
        }
    }

    /// Polls until no frame has come for the span, and says whether any came.
    async fn watch(&self) -> bool {
        self.is_renewed.store(false, Ordering::Relaxed);
        let (mut end, mut has_come) = (Instant::now() + SPAN, false);
        loop {
            // The runtime polls the sockets before it comes back to this task.
            tokio::task::yield_now().await;
            let now = Instant::now();
            if self.is_renewed.swap(false, Ordering::Relaxed) {
                (end, has_come) = (now + SPAN, true);
            } else if now >= end {
                return has_come;
            }
        }
    }
}
