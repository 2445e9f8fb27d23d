//! What the page can ask. The server keeps nothing for a page, so one that freezes or goes costs nothing.

use axum::extract::Query;
use axum::http::{HeaderName, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use sandtable_geo::Vec2;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::json;
use crate::access::{Picture, Role};
use crate::follow::{Phase, Progress};
use crate::history::{History, Platoon};
use crate::map::grid;
use crate::map::sight::{self, Observer};
use crate::map::tiles::Tile;
use crate::views::scene::{self, Scene};
use crate::views::{board, detail};
use crate::{Advice, Shared, lock};

/// Shots are shown for at least and at most so many seconds.
const SHOT_SPANS_S: [f64; 2] = [2.0, 60.0];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    /// A force, or zero for ground truth.
    picture: Option<u32>,
    /// In seconds. With none it is the latest.
    time: Option<f64>,
    span: f64,
    unit: String,
    x: f64,
    y: f64,
    radius: f64,
    name: String,
}

pub(super) fn file_name(uri: &Uri) -> String {
    Query::<Parameters>::try_from_uri(uri).map(|query| query.0.name).unwrap_or_default()
}

pub(super) struct Question<'a> {
    pub shared: &'a Shared,
    pub role: Role,
    pub uri: &'a Uri,
    pub hindrance: Option<String>,
    pub advice: Option<Advice>,
}

#[derive(Serialize)]
struct Moment<'a> {
    status: Value,
    scene: Scene<'a>,
    detail: Option<Value>,
}

impl Question<'_> {
    pub fn answer(&self, name: &str) -> Response {
        let asked = match Query::<Parameters>::try_from_uri(self.uri) {
            Ok(Query(asked)) => asked,
            Err(rejection) => return rejection.into_response(),
        };
        let (picture, progress) = (self.role.picture(asked.picture), *lock(&self.shared.progress));
        let time =
            asked.time.filter(|it| *it < progress.head).map_or(progress.head, |it| it.max(0.0));
        let (theatre, at) = (self.shared.read().theatre.clone(), Vec2::new(asked.x, asked.y));
        match name {
            "moment" => {
                let history = self.shared.read();
                let span = asked.span.clamp(SHOT_SPANS_S[0], SHOT_SPANS_S[1]);
                json(&Moment {
                    status: self.status(&history, picture, progress),
                    scene: scene::at(&history, picture, time, span),
                    detail: history
                        .find(picture, &asked.unit)
                        .map(|(_, side, unit)| detail::of(&history, side, unit, time)),
                })
            }
            "board" => self.board(picture, progress),
            "probe" => json(&grid::probe(&theatre, at)),
            "grid" if asked.radius > 0.0 => json(&grid::lines(&theatre, at, asked.radius)),
            "sight" => {
                let (observers, visibility_m) = {
                    let history = self.shared.read();
                    let platoons = history
                        .find(picture, &asked.unit)
                        .map(|(_, side, unit)| side.platoons_of(unit));
                    let observers = platoons
                        .into_iter()
                        .flatten()
                        .filter_map(|it| observer(&history, it, time));
                    (Vec::from_iter(observers), history.visibility_m.unwrap_or(f64::INFINITY))
                };
                let (square, file) = sight::draw(&theatre, &observers, visibility_m);
                let square = (HeaderName::from_static("x-square"), json!(square).to_string());
                ([(header::CONTENT_TYPE, "image/png".into()), square], file).into_response()
            }
            "tile" => match Query::<Tile>::try_from_uri(self.uri) {
                Ok(Query(tile)) => (
                    [(header::CONTENT_TYPE, "image/png")],
                    tile.draw(&theatre, self.shared.backdrop.as_ref()),
                )
                    .into_response(),
                Err(rejection) => rejection.into_response(),
            },
            _ => StatusCode::NOT_FOUND.into_response(),
        }
    }

    fn status(&self, history: &History, picture: Picture, progress: Progress) -> Value {
        let (is_instructor, hindrance) = (self.role == Role::Instructor, &self.hindrance);
        let side = |(force, side): (u32, &crate::history::Side)| json!({ "force": force, "name": side.name, "key": is_instructor.then(|| self.shared.keys.of_force(force)) });
        json!({
            "name": history.name,
            "instructor": is_instructor,
            "hosted": self.shared.host.is_some(),
            "branches": is_instructor && self.shared.branching().is_some(),
            "picture": if let Picture::Of(force) = picture { force } else { 0 },
            "phase": progress.phase,
            "hindrance": hindrance,
            "advice": self.advice,
            "head": progress.head,
            "speed": progress.speed,
            "start": history.start,
            "sides": Vec::from_iter(history.sides_in(self.role.picture(None)).map(side)),
            "theatre": history.theatre.describe(),
            "backdrop": self.shared.backdrop.is_some(),
            "revision": format!("{} {:?}", board::revision(history, picture), progress.phase == Phase::Setup),
        })
    }

    fn board(&self, picture: Picture, progress: Progress) -> Response {
        let own = if let Picture::Of(force) = self.role.picture(None) { Some(force) } else { None };
        let drafts = if progress.phase == Phase::Setup {
            json!(lock(&self.shared.drafts).ids(own))
        } else {
            json!([])
        };
        let mut board = board::of(&self.shared.read(), picture);
        board["drafts"] = drafts;
        board["verbs"] = json!(self.shared.host.as_ref().map_or(&[][..], |host| host.verbs()));
        json(&board)
    }
}

/// A platoon looks from its middle, with its best sights.
fn observer(history: &History, platoon: &Platoon, time: f64) -> Option<Observer> {
    let types = platoon
        .vehicles
        .iter()
        .filter(|it| it.is_left(time))
        .filter_map(|it| history.figures(it.entity_type));
    let best = types.max_by(|a, b| a.sight_m.total_cmp(&b.sight_m))?;
    Some(Observer {
        place: platoon.path.reckon(time)?.0,
        height_m: best.height_m,
        range_m: best.sight_m,
    })
}
