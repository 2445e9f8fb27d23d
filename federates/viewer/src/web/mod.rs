//! The routes. All lie under a key, so the page's own links are relative and carry it.

mod questions;

use std::sync::Arc;

use axum::body::{Bytes, HttpBody};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::any;
use axum::{Extension, Router};
use sandtable_access::Pass;
use sandtable_input::MAX_FILE_BYTES;
use sandtable_web::is_from_another_origin;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::questions::Question;
use crate::access::Role;
use crate::{Answer, Request, Shared, lock};

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Page;

/// Nothing comes from elsewhere, no markup can run as script, and no other page may frame this one.
const CONTENT_POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'";
const NO_KEY: &str = "This is Sandtable's viewer. Open one of its links: those that it printed, or those of `sandtable credentials links`.\n";

pub(crate) fn routes(shared: Arc<Shared>) -> Router {
    Router::new()
        .fallback(any(handle))
        .layer(DefaultBodyLimit::max(MAX_FILE_BYTES as usize))
        .layer(middleware::from_fn_with_state(shared.clone(), keep_strangers_out))
        .with_state(shared)
}

/// Before any body is read.
async fn keep_strangers_out(
    State(shared): State<Arc<Shared>>,
    Extension(pass): Extension<Pass>,
    mut request: axum::extract::Request,
    next: Next,
) -> Response {
    let mut parts = request.uri().path().trim_start_matches('/').split('/');
    let (key, rest) = (parts.next().unwrap_or_default(), parts.next());
    match (shared.keys.role(key), rest) {
        (None, _) => (StatusCode::NOT_FOUND, NO_KEY).into_response(),
        (Some(_), None) => Redirect::temporary(&format!("/{key}/")).into_response(),
        _ if request.body().size_hint().lower() > MAX_FILE_BYTES => {
            StatusCode::PAYLOAD_TOO_LARGE.into_response()
        }
        (Some(role), Some(_)) => {
            pass.approve();
            request.extensions_mut().insert(role);
            next.run(request).await
        }
    }
}

/// The work is done on a thread of the pool, since it may draw a tile or wait for the gateway.
async fn handle(
    State(shared): State<Arc<Shared>>,
    Extension(role): Extension<Role>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let respond = move || {
        let (_, path) = uri.path().trim_start_matches('/').split_once('/').unwrap_or_default();
        match (method, path.strip_prefix("api/")) {
            _ if is_from_another_origin(&headers) => {
                forbid("a page of another origin may not do that")
            }
            (Method::GET, None) => asset(path),
            (Method::GET, Some(name)) => {
                let hindrance = lock(&shared.hindrance).clone();
                let advice = shared.advice_for(role);
                Question { shared: &shared, role, uri: &uri, hindrance, advice }.answer(name)
            }
            (Method::POST, Some(name)) => act(&shared, role, name, &uri, &body),
            _ => StatusCode::METHOD_NOT_ALLOWED.into_response(),
        }
    };
    let response = tokio::task::spawn_blocking(respond).await;
    let mut response =
        response.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response());
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn asset(path: &str) -> Response {
    let path = if path.is_empty() { "index.html" } else { path };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript",
    };
    match Page::get(path) {
        Some(file) => ([(header::CONTENT_TYPE, kind)], file.data).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// A refusal is an answer like any other, so that a browser does not log it as a fault.
fn act(shared: &Shared, role: Role, name: &str, uri: &Uri, body: &[u8]) -> Response {
    let outcome = match (name, role) {
        ("task", _) => parse(body).and_then(|form| shared.send_task(role, form)),
        ("order", _) => {
            parse(body).and_then(|form| shared.write_task(role, form)).map(Answer::done)
        }
        ("planner", _) => parse(body).and_then(|reply| shared.reply(role, reply)),
        (_, Role::Trainee(_)) => return forbid("only the instructor may do that"),
        ("act", _) => parse(body).and_then(|deed| shared.instruct(deed)),
        ("document", _) => {
            let name = questions::file_name(uri);
            shared.host().map(|(host, _)| host.ask(Request::Send(name, body.into())))
        }
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    json(&outcome.unwrap_or_else(|refusal| refusal))
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Answer> {
    serde_json::from_slice(body)
        .map_err(|error| Answer::refused(format!("the request cannot be read: {error}")))
}

fn forbid(reason: &str) -> Response {
    (StatusCode::FORBIDDEN, json(&Answer::refused(reason))).into_response()
}

fn json(value: &impl Serialize) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], serde_json::to_vec(value).unwrap_or_default())
        .into_response()
}
