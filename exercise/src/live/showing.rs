//! Puts a viewer on a live exercise.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use sandtable_c2_gateway::live::{Receipt, Verdict};
use sandtable_input::Diagnostic;
use sandtable_mas::tables::Tables;
use sandtable_terrain::Terrain;
use sandtable_viewer::{Answer, Host, Options, Preview, Request, Viewer};

use super::session::{Sent, Session};
use super::{Event, Lobby};
use crate::inputs::DEFAULT_SETTINGS;
use crate::{Exercise, RunFolder, terrain};

/// What is said of an exercise that is saved after its start.
const LEFT_OUT: &str =
    "it has every unit as at the start, and every order, but no move, destruction or reveal";
/// The name of a saved exercise's folder in the run's, before any number.
const SAVED: &str = "saved";

type Call = (Request, Sender<Answer>);

/// A viewer, and what it has asked of its exercise.
pub struct Showing {
    viewer: Viewer,
    calls: Receiver<Call>,
    terrain: Option<Arc<Terrain>>,
    is_following: bool,
}

struct Line {
    verbs: Vec<(String, String)>,
    calls: Sender<Call>,
}

impl Host for Line {
    fn verbs(&self) -> &[(String, String)] {
        &self.verbs
    }

    fn ask(&self, request: Request) -> Answer {
        let (reply, answer) = mpsc::channel();
        let _ = self.calls.send((request, reply));
        answer.recv().unwrap_or_else(|_| Answer::refused("the exercise has ended"))
    }
}

impl Showing {
    /// Shows the terrain round the lobby's units or, if it has none, all of it.
    pub fn open(options: &Options, lobby: &Lobby) -> Result<Self, Diagnostic> {
        let (tables, layers) = (lobby.inputs.parse_tables()?, &lobby.inputs.terrain);
        let verbs = verbs_of(&tables);
        let places = Vec::from_iter(lobby.plan.iter().flat_map(terrain::units));
        let terrain =
            (!layers.is_empty()).then(|| sandtable_gis::prepare(layers, &places)).transpose()?;
        let (sender, calls) = mpsc::channel();
        let viewer = Viewer::open(options, Some(Box::new(Line { verbs, calls: sender })))?;
        let showing = Self {
            viewer,
            calls,
            terrain: terrain.map(|it| it.terrain.into()),
            is_following: false,
        };
        showing.preview(lobby);
        Ok(showing)
    }

    /// The viewer.
    pub fn viewer(&self) -> &Viewer {
        &self.viewer
    }

    /// The viewer alone, whose requests are from now on refused.
    pub fn into_viewer(self) -> Viewer {
        self.viewer
    }

    /// Shows how the session now stands.
    pub(super) fn update(&mut self, session: &Session, folder: &RunFolder) {
        match session.lobby() {
            Some(lobby) => self.preview(lobby),
            None if !std::mem::replace(&mut self.is_following, true) => {
                self.viewer.follow(folder.path())
            }
            None => {}
        }
    }

    /// Does what the viewer has asked for.
    pub(super) fn attend(
        &mut self,
        session: &mut Session,
        folder: &RunFolder,
        tell: &dyn Fn(Event),
    ) {
        while let Ok((request, reply)) = self.calls.try_recv() {
            let answer = session.answer(request, folder, tell);
            self.update(session, folder);
            let _ = reply.send(answer);
        }
    }

    fn preview(&self, lobby: &Lobby) {
        let sides = lobby.plan.iter().flat_map(|plan| &plan.sides);
        self.viewer.preview(Preview {
            name: lobby.inputs.name.clone().unwrap_or_default(),
            terrain: self.terrain.clone(),
            sides: sides.map(|side| (side.scenario.clone(), side.order.clone())).collect(),
        });
    }
}

impl Session {
    /// Does what a viewer has asked for.
    pub fn answer(&mut self, request: Request, folder: &RunFolder, tell: &dyn Fn(Event)) -> Answer {
        let mut send = |name: String, bytes: Vec<u8>, from| {
            let (name, receipt) = self.take(Some(&name), bytes.into(), from);
            tell(Event::Answered { name: &name, receipt: &receipt });
            receipt
        };
        let Receipt { status, message, errors, warnings, .. } = match request {
            Request::Send(name, bytes) => send(name, bytes, Sent::FromHere),
            Request::Reinforce(name, text) => send(name, text.into(), Sent::AsReinforcement),
            Request::Redraft(name, text) => {
                self.redraft(&name, text).unwrap_or_else(|refusal| refusal)
            }
            Request::Save => match self
                .exercise()
                .and_then(|it| save(it, folder.path()).map_err(|it| vec![it]))
            {
                Ok(message) => Receipt::new(Verdict::Accepted, message)
                    .with(self.lobby().is_none().then(|| Diagnostic::warning(LEFT_OUT)).as_slice()),
                Err(errors) => Receipt::new(Verdict::Refused, "it cannot be saved").with(&errors),
            },
        };
        Answer { is_done: status != Verdict::Refused, message, errors, warnings, link: None }
    }
}

/// The verbs that a viewer offers, each with the mission that it means.
pub(crate) fn verbs_of(tables: &Tables) -> Vec<(String, String)> {
    let exact = tables
        .verbs()
        .filter_map(|verb| Some((verb, tables.meaning(verb).filter(|it| !it.is_approximate)?)));
    let mut verbs =
        Vec::from_iter(exact.map(|(verb, it)| (verb.to_owned(), it.mission.to_owned())));
    verbs.dedup_by(|a, b| a.1 == b.1);
    verbs
}

/// Into the first of `saved`, `saved-2` and so on that is free. Returns what to tell the user.
fn save(mut exercise: Exercise, parent: &Path) -> Result<String, Diagnostic> {
    let names =
        std::iter::once(SAVED.into()).chain((2..).map(|number| format!("{SAVED}-{number}")));
    let folder =
        names.map(|name: String| parent.join(name)).find(|it| !it.exists()).unwrap_or_default();
    let settings = &mut exercise.inputs.settings;
    (settings.is_live, settings.until) = (false, settings.until.min(DEFAULT_SETTINGS.until));
    exercise.federation()?.save(&folder)?;
    Ok(format!("saved; play it with: sandtable run {}", folder.display()))
}
