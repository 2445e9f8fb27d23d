//! The HTTP and WebSocket protocols. Any path will do, so that a client with a fixed one needs no change.

use std::collections::BTreeMap;
use std::sync::mpsc::Sender;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade, close_code};
use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use sandtable_access::{Pass, Secret};
use sandtable_input::MAX_FILE_BYTES;
use sandtable_web::{FAREWELL, is_from_another_origin};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::mailbox::{Delivery, Mailbox, farewell, mailbox};
use super::view::View;
use super::{ClientId, Hub, Receipt, Submission, Verdict};

const MAX_BYTES: usize = MAX_FILE_BYTES as usize;
const JSON: &str = "application/json";

#[derive(Clone)]
struct Door {
    hub: Hub,
    submissions: Sender<Submission>,
    /// Nothing is sent on it. Its receiver learns when the last connection has gone.
    _presence: mpsc::Sender<()>,
}

/// The routes, and what is ready once they and the last connection have gone.
pub(super) fn routes(
    hub: Hub,
    submissions: Sender<Submission>,
    token: Option<Secret>,
) -> (Router, impl Future<Output = ()>) {
    let (_presence, mut absence) = mpsc::channel(1);
    let routes = Router::new()
        .fallback(get(visit).post(post))
        .layer(middleware::from_fn(keep_web_pages_out))
        .layer(middleware::from_fn_with_state(token, keep_strangers_out))
        .with_state(Door { hub, submissions, _presence });
    (routes, async move { absence.recv().await.unwrap_or_default() })
}

/// The token may be in the query too, for the clients that can set nothing but a URL.
async fn keep_strangers_out(
    State(token): State<Option<Secret>>,
    Extension(pass): Extension<Pass>,
    Query(query): Query<BTreeMap<String, String>>,
    request: Request,
    next: Next,
) -> Response {
    let header = request.headers().get(header::AUTHORIZATION).and_then(|it| it.to_str().ok());
    let shown =
        header.and_then(|it| it.strip_prefix("Bearer ")).or(query.get("token").map(String::as_str));
    let refusal = match (token, shown) {
        (Some(_), None) => {
            "the gateway needs a token: as `Authorization: Bearer TOKEN`, or `?token=TOKEN`"
        }
        (Some(token), Some(shown)) if !token.matches(shown) => "that is not the gateway's token",
        _ => {
            pass.approve();
            return next.run(request).await;
        }
    };
    let response = respond(
        StatusCode::UNAUTHORIZED,
        &Receipt::new(Verdict::Refused, refusal),
        request.headers(),
    );
    ([(header::WWW_AUTHENTICATE, "Bearer")], response).into_response()
}

async fn keep_web_pages_out(request: Request, next: Next) -> Response {
    if !is_from_another_origin(request.headers()) {
        return next.run(request).await;
    }
    let receipt = Receipt::new(Verdict::Refused, "a web page of another origin may not connect");
    respond(StatusCode::FORBIDDEN, &receipt, request.headers())
}

async fn post(
    State(door): State<Door>,
    Query(mut query): Query<BTreeMap<String, String>>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    if body.size_hint().lower() > MAX_FILE_BYTES {
        return respond(StatusCode::PAYLOAD_TOO_LARGE, &too_large(), &headers);
    }
    let Ok(bytes) = axum::body::to_bytes(body, MAX_BYTES).await else {
        return respond(StatusCode::PAYLOAD_TOO_LARGE, &too_large(), &headers);
    };
    let receipt = door.submit(query.remove("name"), bytes, None).await.unwrap_or_else(too_late);
    let status = match receipt.status {
        _ if receipt.is_for_now => StatusCode::SERVICE_UNAVAILABLE,
        Verdict::Refused => StatusCode::UNPROCESSABLE_ENTITY,
        _ => StatusCode::OK,
    };
    respond(status, &receipt, &headers)
}

fn too_large() -> Receipt {
    let message = format!("the document is larger than {} MiB, or was cut short", MAX_BYTES >> 20);
    Receipt::new(Verdict::Refused, message)
}

fn too_late() -> Receipt {
    Receipt::new(Verdict::Refused, "the exercise has ended")
}

fn respond(status: StatusCode, receipt: &Receipt, request: &HeaderMap) -> Response {
    let accepted = request.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    match accepted.is_some_and(|types| types.contains(JSON)) {
        true => (status, json(receipt)).into_response(),
        false => {
            (status, [(header::CONTENT_TYPE, "application/xml")], receipt.to_xml()).into_response()
        }
    }
}

fn json(value: &impl serde::Serialize) -> Response {
    let text = serde_json::to_string(value).unwrap_or_default();
    ([(header::CONTENT_TYPE, JSON)], text + "\n").into_response()
}

/// The client is in the hub before the handshake ends, so that it misses nothing that is sent after that.
async fn visit(
    State(door): State<Door>,
    Query(query): Query<BTreeMap<String, String>>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let Ok(upgrade) = upgrade else { return json(&door.hub.standing()) };
    let ((mailbox, delivery), hub) = (mailbox(), door.hub.clone());
    let join = move || {
        let id = hub.join(View::parse(query)?, &mailbox)?;
        Ok::<_, String>(Client { id, hub, mailbox })
    };
    match tokio::task::spawn_blocking(join).await.unwrap_or_else(|error| Err(error.to_string())) {
        Ok(client) => {
            let upgrade = upgrade.max_message_size(MAX_BYTES).max_frame_size(MAX_BYTES);
            upgrade.on_upgrade(|socket| client.serve(socket, delivery, door))
        }
        Err(cause) => {
            respond(StatusCode::BAD_REQUEST, &Receipt::new(Verdict::Refused, cause), &headers)
        }
    }
}

impl Door {
    /// The receipt, which a client has in its mailbox by then. There is none if the endpoint has closed.
    async fn submit(
        &self,
        name: Option<String>,
        bytes: Bytes,
        client: Option<&Client>,
    ) -> Option<Receipt> {
        let (reply, receipt) = oneshot::channel();
        let (sender, mailbox) = client.map(|it| (it.id, it.mailbox.clone())).unzip();
        let _ = self.submissions.send(Submission { name, bytes, sender, mailbox, reply });
        receipt.await.ok()
    }
}

/// Leaves the hub when dropped.
struct Client {
    id: ClientId,
    hub: Hub,
    mailbox: Mailbox,
}

impl Client {
    async fn serve(self, socket: WebSocket, delivery: Delivery, door: Door) {
        let (mut sink, mut stream) = socket.split();
        let last_word = tokio::select! {
            last_word = self.listen(&mut stream, &door) => last_word,
            last_word = write(&mut sink, delivery) => last_word,
            last_word = self.mailbox.overflow() => last_word,
        };
        drop(self);
        // To hang up with its messages unread would reset the connection, and lose ours.
        let part = async {
            let _ = sink.send(last_word).await;
            while let Some(Ok(_)) = stream.next().await {}
        };
        let _ = timeout(FAREWELL, part).await;
    }

    /// Takes one document at a time, so that the receipts come in order. Returns how to close.
    async fn listen(&self, stream: &mut SplitStream<WebSocket>, door: &Door) -> Message {
        loop {
            match stream.next().await {
                Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                    if door.submit(None, message.into_data(), Some(self)).await.is_none() {
                        self.mailbox.post_receipt(&too_late());
                    }
                }
                Some(Ok(_)) => {}
                Some(Err(error)) => return farewell(close_code::PROTOCOL, &error.to_string()),
                None => return Message::Close(None),
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.hub.leave(self.id);
    }
}

/// Returns how to close.
async fn write(sink: &mut SplitSink<WebSocket, Message>, mut delivery: Delivery) -> Message {
    while let Some(message) = delivery.next().await {
        if matches!(message, Message::Close(_)) {
            return message;
        }
        // What a client sent before it hung up is still to be read, so that is for `listen` to notice.
        let _ = sink.send(message).await;
    }
    Message::Close(None)
}
