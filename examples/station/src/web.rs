//! The page, and the commands over HTTP.

use std::net::SocketAddr;

use axum::Router;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Html;
use axum::routing::{get, post};
use sandtable_sdk::Failure;
use serde::Deserialize;
use serde_json::json;

use crate::console::Board;
use crate::line::Line;
use crate::plan::{AGENTS, FAN_RADIUS, FANS, FITTINGS, HATCH, HATCHES, MODULES, TOOLS, WAYPOINTS};
use crate::serving;

/// Serves on a thread of its own, and returns where.
pub fn serve(wanted: SocketAddr, board: Board) -> Result<SocketAddr, Failure> {
    let script = |text| get(([(header::CONTENT_TYPE, "text/javascript")], text));
    let routes = Router::new()
        .route("/", get(Html(include_str!("../web/index.html"))))
        .route("/page.js", script(include_str!("../web/page.js")))
        .route("/plan.js", script(include_str!("../web/plan.js")))
        .route("/plan", get(plan()))
        .route("/state", get(state))
        .route("/log", get(log))
        .route("/commands", post(commands))
        .with_state(board);
    serving::start(wanted, routes)
}

fn plan() -> String {
    let plan = json!({
        "agents": AGENTS,
        "tools": TOOLS,
        "modules": MODULES.each_ref().map(|it| json!({ "name": it.name, "corners": it.corners.map(|at| at.to_array()) })),
        "waypoints": Vec::from_iter(WAYPOINTS.iter().map(|(name, at)| json!({ "name": name, "at": at.to_array() }))),
        "hatches": HATCHES.map(|(_, at)| json!({ "at": at.to_array(), "radius": HATCH })),
        "fans": FANS.map(|(at, wind)| json!({ "at": at.to_array(), "radius": FAN_RADIUS, "wind": wind.to_array() })),
        "fittings": FITTINGS.map(|it| json!({ "name": it.name, "at": it.at.to_array(), "radius": it.radius, "is_transparent": it.is_transparent })),
    });
    plan.to_string()
}

async fn state(State(board): State<Board>) -> String {
    let board = board.lock();
    json!({ "time": board.time, "things": board.things, "report": board.report }).to_string()
}

#[derive(Deserialize)]
struct Since {
    #[serde(default)]
    from: usize,
}

async fn log(State(board): State<Board>, Query(Since { from }): Query<Since>) -> String {
    let board = board.lock();
    let lines = Vec::from_iter(board.log.iter().skip(from.saturating_sub(board.dropped)));
    json!({ "lines": lines, "next": board.dropped + board.log.len() }).to_string()
}

/// Takes all the lines, or none.
async fn commands(
    State(board): State<Board>,
    headers: HeaderMap,
    body: String,
) -> (StatusCode, String) {
    if headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin") {
        return (StatusCode::FORBIDDEN, "another site's page may not send commands\n".into());
    }
    let numbered = (1..).zip(body.lines()).filter(|(_, text)| !text.trim().is_empty());
    let parsed = numbered
        .map(|(number, text)| text.parse().map_err(|cause| format!("line {number}: {cause}\n")));
    match parsed.collect::<Result<Vec<Line>, _>>() {
        Ok(mut lines) => {
            let answer = format!("accepted: {}\n", lines.len());
            board.lock().to_send.append(&mut lines);
            (StatusCode::OK, answer)
        }
        Err(error) => (StatusCode::BAD_REQUEST, error),
    }
}
