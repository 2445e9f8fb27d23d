//! What waits for one client. Posting to it never blocks.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::extract::ws::{CloseFrame, Message, close_code};
use tokio::sync::{Notify, mpsc};

use super::Receipt;

/// A client that is this many bytes behind is dropped.
const MAX_BACKLOG: usize = 32 << 20;
/// The protocol's limit on the reason for a close.
const MAX_REASON_BYTES: usize = 123;

#[derive(Default)]
struct Shared {
    backlog: AtomicUsize,
    overflow: Notify,
}

#[derive(Clone)]
pub(super) struct Mailbox(mpsc::UnboundedSender<(Message, usize)>, Arc<Shared>);

pub(super) struct Delivery(mpsc::UnboundedReceiver<(Message, usize)>, Arc<Shared>);

pub(super) fn mailbox() -> (Mailbox, Delivery) {
    let ((sender, receiver), shared) = (mpsc::unbounded_channel(), Arc::<Shared>::default());
    (Mailbox(sender, shared.clone()), Delivery(receiver, shared))
}

impl Mailbox {
    /// Says whether the client is still served. One that is not is never sent anything more, so that
    /// what it has got has no gap.
    pub fn post(&self, message: Message) -> bool {
        let bytes = message.clone().into_data().len();
        if self.1.backlog.load(Ordering::Relaxed) > MAX_BACKLOG {
            self.1.overflow.notify_one();
            return false;
        }
        self.1.backlog.fetch_add(bytes, Ordering::Relaxed);
        self.0.send((message, bytes)).is_ok()
    }

    pub fn post_receipt(&self, receipt: &Receipt) {
        self.post(Message::text(receipt.to_xml()));
    }

    /// Posts what does not count as backlog, since a newcomer has had no chance to read it.
    pub fn greet(&self, message: Message) {
        let _ = self.0.send((message, 0));
    }

    pub fn close(&self, code: u16, reason: &str) {
        self.greet(farewell(code, reason));
    }

    /// Returns once the client has fallen too far behind.
    pub async fn overflow(&self) -> Message {
        self.1.overflow.notified().await;
        farewell(
            close_code::AGAIN,
            "too much was left unread; connect again for the current picture",
        )
    }
}

impl Delivery {
    pub async fn next(&mut self) -> Option<Message> {
        let (message, bytes) = self.0.recv().await?;
        self.1.backlog.fetch_sub(bytes, Ordering::Relaxed);
        Some(message)
    }
}

pub(super) fn farewell(code: u16, reason: &str) -> Message {
    let reason = reason[..reason.floor_char_boundary(MAX_REASON_BYTES)].into();
    Message::Close(Some(CloseFrame { code, reason }))
}
