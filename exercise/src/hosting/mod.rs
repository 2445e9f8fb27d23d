//! An exercise across hosts. Nothing starts anything else: each part is started where it is to run, in any
//! order, and meets the others at the broker.
//!
//! The [`Host`] is the broker's process. It alone has the exercise and writes the results, and its `steward`
//! takes in the documents that the gateway and the viewer pass on. Every other part is a [`Member`], which is
//! known by the name of its credentials. Those name sides by number, so they fit any exercise.

mod gateway;
mod marks;
mod member;
mod steward;
mod viewer;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sandtable_access::Credentials;
use sandtable_battlespace::Aggregates;
use sandtable_broker::program::Serving;
use sandtable_broker::{Archive, Core};
use sandtable_input::Diagnostic;
use sandtable_proto::rti;
use sandtable_sdk::Federation;
use serde::{Deserialize, Serialize};

pub use self::member::Member;
use self::steward::Steward;
pub use self::steward::Tidings;
use crate::roster::{ANALYST, GATEWAY};
use crate::{Backend, Exercise, Lobby, Overrides, RunFolder};

/// On a CGF's roster entry: which of ours is to play it.
const MODEL: &str = "model";
const OTHER_RUN: &str = "the flags and the choice of CGF count as part of exercise.toml; to play anew, name another \
    folder with --out, or under Compose with SANDTABLE_RUN";

/// What an exercise does once a lost federate has been waited for long enough.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WhenLost {
    Stop,
    GoOn,
}

/// An exercise that is ready to be held.
pub struct Host(Arc<Exercise>);

impl Host {
    /// Takes what [`Exercise::load`] does. Each side gets a CGF of its own if that is one of ours that can share.
    pub fn load(
        paths: &[PathBuf],
        overrides: &Overrides,
        is_live: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut exercise = match (is_live, paths) {
            (false, _) => Exercise::load(paths, overrides)?,
            (true, []) => Lobby::demo(overrides)?.exercise()?,
            (true, _) => Lobby::load(paths, overrides)?.exercise()?,
        };
        if exercise.inputs.past.is_some() {
            let error = Diagnostic::error("a branch cannot be held across hosts");
            return Err(vec![error.help("play it with `sandtable serve` or `sandtable run`")]);
        }
        let inputs = &mut exercise.inputs;
        inputs.cgf_per_side |= matches!(inputs.backend, Backend::Own(own) if own.can_split());
        Ok(Self(exercise.into()))
    }

    /// What it holds.
    pub fn exercise(&self) -> &Exercise {
        &self.0
    }

    /// Serves it to its end, going on with it if it has begun in the folder.
    pub fn hold(&self, serving: &Serving, out: &Path, tell: fn(Tidings)) -> Result<(), Diagnostic> {
        let (broker, federation) = (serving.bind()?, self.federation()?);
        let core = Core::new(federation.clone())?;
        let steward = |folder| Steward::new(self.0.clone(), folder, serving, broker.address, tell);
        let credentials = serving.credentials.as_deref().map(Credentials::read).transpose()?;
        credentials.iter().try_for_each(|credentials| self.check_parts(credentials))?;
        let folder = RunFolder::claim_or_resume(out, |draft| federation.save(draft))?;
        if Federation::load(&folder.federation_file())? != federation {
            let message = format!("{} holds a run of another exercise", out.display());
            let error = Archive::ending_in(out, &core).err().unwrap_or(Diagnostic::error(message));
            return Err(error.help(OTHER_RUN));
        }
        tell(Tidings::Parts(&self.0.parts()));
        let steward = Arc::new(steward(folder)?);
        broker.serve(vec![core], Some(out.into()), Some(steward))
    }

    fn federation(&self) -> Result<Federation, Diagnostic> {
        let (inputs, cgfs) = (&self.0.inputs, self.0.cgf_names());
        let federation = self.0.federation()?.rejoin(inputs.rejoin.unwrap_or(Duration::MAX));
        let mut federation = rti::Federation::from(federation);
        // The viewer analyses the recording as it grows, and the host at the end, so that nothing waits for a part more.
        federation.roster.retain(|entry| entry.name != ANALYST);
        for entry in &mut federation.roster {
            // Only the gateway can end a run and sum it up, and with no CGF at all nothing is left.
            let goes_on = inputs.when_lost == Some(WhenLost::GoOn);
            entry.essential = !goes_on || entry.name == GATEWAY || cgfs == [&*entry.name];
            entry.settings.extend(goes_on.then(|| (Aggregates::MAY_GO.into(), String::new())));
            if let (Backend::Own(own), true) = (&inputs.backend, cgfs.contains(&entry.name)) {
                entry.settings.insert(MODEL.into(), own.name().into());
            }
        }
        Ok(federation.into())
    }

    /// Without this, the start would wait for ever for a federate that nobody can be.
    fn check_parts(&self, credentials: &Credentials) -> Result<(), Diagnostic> {
        let is_known = |part: &String| credentials.guests.iter().any(|guest| guest.name == *part);
        match self.0.parts().into_iter().find(|(part, _)| !is_known(part)) {
            Some((part, federate)) => Err(Diagnostic::error(format!(
                "there are no credentials for {part}, which is to be {federate}"
            ))
            .help(format!("make them with --sides {}", self.0.plan.sides.len()))),
            None => Ok(()),
        }
    }
}

impl Exercise {
    /// The name of each federate's credentials, with its name on the roster.
    fn parts(&self) -> Vec<(String, String)> {
        let mases = (1..).map(sandtable_access::mas_of).zip(self.mas_names());
        let cgfs = (1..).map(sandtable_access::cgf_of).zip(self.cgf_names());
        [(sandtable_access::GATEWAY.into(), GATEWAY.into())]
            .into_iter()
            .chain(mases)
            .chain(cgfs)
            .collect()
    }
}
