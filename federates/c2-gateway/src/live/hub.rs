//! The clients, and what each is sent.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::extract::ws::{Message, Utf8Bytes, close_code};
use sandtable_input::Source;
use serde::{Deserialize, Serialize};

use super::mailbox::Mailbox;
use super::view::View;
use super::{Receipt, Submission, Verdict};
use crate::exchange::{Addressee, Exchange};
use crate::lock;
use crate::reporter::Bulletin;

/// Bounds what all the backlogs together can hold.
const MAX_CLIENTS: usize = 128;

/// One WebSocket connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClientId(u64);

/// What a `GET` is told.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Standing {
    /// How far the exercise has come, in words.
    pub state: String,
    /// Whether its federation is running.
    pub has_started: bool,
    /// How many are connected by WebSocket.
    pub clients: usize,
}

/// Clones share the clients. Nothing here waits for one.
#[derive(Clone, Default)]
pub struct Hub(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    clients: BTreeMap<ClientId, (View, Mailbox)>,
    joined: u64,
    scenarios: Vec<Message>,
    /// It is locked only after the hub, or alone.
    exchange: Option<Arc<Mutex<Exchange>>>,
    state: String,
    is_closed: bool,
    /// Set if documents are taken in elsewhere, so that the federate has to pass them on.
    passing: Option<Vec<Passing>>,
}

/// A client's document that is on its way through the broker to the federate.
struct Passing {
    text: String,
    sender: Option<ClientId>,
    is_relayed: bool,
}

impl Hub {
    /// Passes a document to every client but its sender.
    pub fn relay(&self, document: Bytes, sender: Option<ClientId>) {
        lock(&self.0).relay(&frame(document), sender);
    }

    /// The same for a scenario, which each later client gets too.
    pub fn share_scenario(&self, document: Bytes, sender: Option<ClientId>) {
        let (mut state, message) = (lock(&self.0), frame(document));
        state.relay(&message, sender);
        state.scenarios.push(message);
    }

    /// Only has later clients get a scenario.
    pub fn keep_scenario(&self, document: Bytes) {
        lock(&self.0).scenarios.push(frame(document));
    }

    /// Whether any is kept.
    pub fn has_scenarios(&self) -> bool {
        !lock(&self.0).scenarios.is_empty()
    }

    /// Keeps those from later clients.
    pub fn forget_scenarios(&self) {
        lock(&self.0).scenarios.clear();
    }

    /// Has the federate relay each document as it takes effect, whoever has sent it in.
    pub fn relay_what_is_heard(&self) {
        lock(&self.0).passing.get_or_insert_default();
    }

    /// Then hands a client's document in, and relays it once: here or from the federate, whichever is first.
    pub fn hand_in(&self, submission: &Submission, send: impl FnOnce() -> Receipt) -> Receipt {
        let Submission { bytes, sender, .. } = submission;
        let Ok(source) = Source::decode("", bytes) else { return send() };
        let passing = Passing { text: source.text().into(), sender: *sender, is_relayed: false };
        lock(&self.0).passing.get_or_insert_default().push(passing);
        let (receipt, mut state) = (send(), lock(&self.0));
        let all = state.passing.get_or_insert_default();
        if let Some(index) = all.iter().position(|it| !it.is_relayed) {
            all[index].is_relayed = true;
            if receipt.status != Verdict::Accepted {
                all.remove(index);
            }
            if matches!(receipt.status, Verdict::Accepted | Verdict::Ignored) {
                state.relay(&frame(bytes.clone()), *sender);
            }
        }
        receipt
    }

    /// Takes a document that has reached the federate.
    pub(crate) fn hear(&self, text: String) {
        let mut state = lock(&self.0);
        let Some(all) = &mut state.passing else { return };
        let own = all.iter().position(|it| it.text == text).map(|index| all.remove(index));
        if !own.as_ref().is_some_and(|it| it.is_relayed) {
            state.relay(&Message::text(text), own.and_then(|it| it.sender));
        }
    }

    /// Sets [`Standing::state`].
    pub fn set_state(&self, state: &str) {
        lock(&self.0).state = state.into();
    }

    /// How it stands.
    pub fn standing(&self) -> Standing {
        let state = lock(&self.0);
        let has_started = state.exchange.is_some();
        Standing { state: state.state.clone(), has_started, clients: state.clients.len() }
    }

    /// Sends a newcomer the scenario and the current picture, and all that follows.
    pub(super) fn join(&self, view: View, mailbox: &Mailbox) -> Result<ClientId, String> {
        let mut state = lock(&self.0);
        if state.is_closed {
            return Err("the exercise has ended".into());
        }
        if state.clients.len() == MAX_CLIENTS {
            return Err(format!("{MAX_CLIENTS} clients are connected already"));
        }
        let mut picture = Vec::new();
        if let Some(exchange) = &state.exchange {
            let (bulletins, sides) = {
                let exchange = lock(exchange);
                (exchange.picture(), exchange.addressees())
            };
            view.side(&sides)?;
            picture = view.documents(&bulletins, &sides);
        }
        let greeting =
            state.scenarios.iter().cloned().chain(picture.into_iter().map(Message::text));
        greeting.filter(|_| !view.wants_only_news).for_each(|message| mailbox.greet(message));
        state.joined += 1;
        let id = ClientId(state.joined);
        state.clients.insert(id, (view, mailbox.clone()));
        Ok(id)
    }

    pub(super) fn leave(&self, client: ClientId) {
        lock(&self.0).clients.remove(&client);
    }

    /// Only now are the sides known, so those who asked for one that is not there are sent away.
    /// If the first exchange has been `catching_up`, those who have waited for it get its picture.
    pub(crate) fn attach(&self, exchange: Arc<Mutex<Exchange>>, catching_up: bool) {
        let mut state = lock(&self.0);
        let sides = lock(&exchange).addressees();
        state.clients.retain(|_, (view, mailbox)| {
            view.side(&sides).inspect_err(|cause| mailbox.close(close_code::POLICY, cause)).is_ok()
        });
        if catching_up && state.exchange.is_none() {
            let picture = lock(&exchange).picture();
            for (view, mailbox) in state.clients.values().filter(|(it, _)| !it.wants_only_news) {
                view.documents(&picture, &sides)
                    .into_iter()
                    .for_each(|it| mailbox.greet(Message::text(it)));
            }
        }
        state.exchange = Some(exchange);
    }

    pub(crate) fn publish(&self, bulletins: &[Bulletin], sides: &[Addressee]) {
        let mut written = BTreeMap::<View, Vec<Message>>::new();
        lock(&self.0).clients.retain(|_, (view, mailbox)| {
            let write =
                || view.documents(bulletins, sides).into_iter().map(Message::text).collect();
            let messages = written.entry(view.clone()).or_insert_with(write);
            messages.iter().all(|message| mailbox.post(message.clone()))
        });
    }

    pub(super) fn close(&self, reason: &str) {
        let mut state = lock(&self.0);
        state.is_closed = true;
        state.clients.values().for_each(|(_, mailbox)| mailbox.close(close_code::NORMAL, reason));
    }
}

impl State {
    fn relay(&mut self, message: &Message, sender: Option<ClientId>) {
        self.clients
            .retain(|&id, (_, mailbox)| Some(id) == sender || mailbox.post(message.clone()));
    }
}

/// The bytes are passed on as they came, so a document in another encoding than UTF-8 is a binary frame.
fn frame(document: Bytes) -> Message {
    match Utf8Bytes::try_from(document.clone()) {
        Ok(text) if !text.contains('\0') => Message::Text(text),
        _ => Message::Binary(document),
    }
}
