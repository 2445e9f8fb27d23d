//! What the viewer needs of whoever holds a live exercise, or can start one.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sandtable_input::Diagnostic;
use sandtable_proto::c2;
use sandtable_terrain::Terrain;
use serde::{Deserialize, Serialize};

/// Holds a live exercise.
pub trait Host: Send + Sync {
    /// The verbs to offer, each with the mission that it means.
    fn verbs(&self) -> &[(String, String)];

    /// Blocks until it is done or refused.
    fn ask(&self, request: Request) -> Answer;
}

/// Starts live exercises that go on from a moment of a run.
pub trait Brancher: Send + Sync {
    /// Blocks until the branch is there and paused, and returns the instructor's link to its viewer.
    fn branch(&self, run: &Path, at: Duration) -> Result<String, Diagnostic>;
}

/// What a [`Host`] can be asked. Each document has a name for messages.
pub enum Request {
    /// To take a document as the gateway takes any, except that an order does not start the exercise.
    Send(String, Vec<u8>),
    /// Before the start, to take a document in place of the one with that name, or to drop that one.
    Redraft(String, Option<String>),
    /// After the start, to bring in the units of a scenario.
    Reinforce(String, String),
    /// To write the exercise into a folder that `sandtable run` plays.
    Save,
}

/// What has come of a request.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    /// Whether it was done, now or before.
    pub is_done: bool,
    /// The same in words.
    pub message: String,
    /// What is wrong.
    pub errors: Vec<String>,
    /// What was assumed or ignored.
    pub warnings: Vec<String>,
    /// To the viewer of a new branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
}

impl Answer {
    /// That it is done.
    pub fn done(message: impl Into<String>) -> Self {
        Self { is_done: true, ..Self::refused(message) }
    }

    /// That it is not.
    pub fn refused(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

/// An exercise that has not started.
pub struct Preview {
    /// For people.
    pub name: String,
    /// Unset for flat and open ground.
    pub terrain: Option<Arc<Terrain>>,
    /// Each side's units and tasks.
    pub sides: Vec<(c2::Scenario, c2::Order)>,
}
