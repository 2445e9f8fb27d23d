//! Serves the page, and keeps the scenes for its replay.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::Html;
use axum::routing::{get, put};
use sandtable_sdk::Failure;
use serde::Deserialize;
use serde_json::json;

use super::Address;
use crate::game::{STEPS_A_SECOND, Scene, Shirt};
use crate::serving;

/// So many steps can be replayed.
const KEPT: usize = 30 * 60 * STEPS_A_SECOND as usize;
const NOTES_SHOWN: usize = 12;

pub struct Page {
    pub address: SocketAddr,
    screen: Arc<Mutex<Screen>>,
}

#[derive(Default)]
struct Screen {
    scenes: VecDeque<Scene>,
    /// Each with its step.
    notes: VecDeque<(i32, String)>,
    seats: BTreeMap<Address, Shirt>,
    dropped: u64,
    packets: Vec<(Address, Vec<u8>)>,
}

#[derive(Deserialize)]
struct Asked {
    /// With none, it is the latest.
    step: Option<i32>,
    #[serde(default)]
    visitor: u32,
}

fn lock(screen: &Mutex<Screen>) -> MutexGuard<'_, Screen> {
    screen.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Page {
    pub fn serve(wanted: SocketAddr) -> Result<Self, Failure> {
        let screen = Arc::<Mutex<Screen>>::default();
        // A browser sends no other site's PUT without leave, which is never given.
        let routes = Router::new()
            .route("/", get(Html(include_str!("../../web/index.html"))))
            .route(
                "/page.js",
                get(([(CONTENT_TYPE, "text/javascript")], include_str!("../../web/page.js"))),
            )
            .route(
                "/field.js",
                get(([(CONTENT_TYPE, "text/javascript")], include_str!("../../web/field.js"))),
            )
            .route("/scene", get(scene))
            .route("/packet", put(packet).layer(DefaultBodyLimit::max(256)))
            .with_state(screen.clone());
        Ok(Self { address: serving::start(wanted, routes)?, screen })
    }

    pub fn show(&self, scene: &Scene, seats: BTreeMap<Address, Shirt>, dropped: u64) {
        let screen = &mut *lock(&self.screen);
        (screen.seats, screen.dropped) = (seats, dropped);
        screen.scenes.push_back(scene.clone());
        screen.scenes.drain(..screen.scenes.len().saturating_sub(KEPT));
        screen.notes.drain(..screen.notes.partition_point(|note| note.0 < screen.scenes[0].step));
    }

    pub fn note(&self, step: i32, text: String) {
        lock(&self.screen).notes.push_back((step, text));
    }

    pub fn take_packets(&self) -> Vec<(Address, Vec<u8>)> {
        std::mem::take(&mut lock(&self.screen).packets)
    }
}

async fn packet(State(screen): State<Arc<Mutex<Screen>>>, Query(asked): Query<Asked>, body: Bytes) {
    lock(&screen).packets.push((Address::Visitor(asked.visitor), body.into()));
}

async fn scene(State(screen): State<Arc<Mutex<Screen>>>, Query(asked): Query<Asked>) -> String {
    let Screen { scenes, notes, seats, dropped, .. } = &*lock(&screen);
    let index = scenes.partition_point(|scene| asked.step.is_none_or(|step| scene.step <= step));
    let Some(scene) = scenes.get(index.saturating_sub(1)) else { return "null".into() };
    let (own, told) = (
        seats.get(&Address::Visitor(asked.visitor)),
        notes.partition_point(|it| it.0 <= scene.step),
    );
    let players = scene.players.iter().map(|(shirt, body)| {
        json!({ "side": shirt.side.name(), "number": shirt.number, "at": body.at.to_array(), "direction": body.direction, "is_yours": Some(shirt) == own })
    });
    let answer = json!({
        "step": scene.step,
        "kept": [scenes[0].step, scenes[scenes.len() - 1].step],
        "period": scene.period as u8,
        "mode": scene.mode.number(),
        "goals": scene.goals,
        "ball": scene.ball.at.to_array(),
        "players": Vec::from_iter(players),
        "notes": Vec::from_iter(notes.range(..told).rev().take(NOTES_SHOWN)),
        "dropped": dropped,
    });
    answer.to_string()
}
