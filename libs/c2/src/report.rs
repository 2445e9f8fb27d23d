//! What is reported, in one shape for every dialect.

use sandtable_geo::LatLon;
use sandtable_input::{Diagnostic, Source};

use crate::model::Documents;
use crate::{Affiliation, Dialect, When, read, write};

/// One thing that a C2 system is told.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// Unique in an exercise. C2SIM keeps only that of a document's first report.
    pub id: String,
    /// When it held. Other people's reports may not say.
    pub time: Option<When>,
    /// The id of the unit that reports.
    pub reporter: String,
    /// What it reports.
    pub content: Content,
}

/// What a [`Report`] says.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Where a unit is, by its own account.
    Position(State),
    /// What has been seen of an enemy.
    Sighting(State),
    /// How one of the reporter's tasks stands.
    TaskStatus {
        /// The task's id in the order.
        task: String,
        /// How it stands.
        progress: Progress,
    },
}

/// How a unit or a vehicle stands. Other people's reports may leave any part out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// The id of the unit or the track.
    pub subject: String,
    /// A C2SIM position report has none.
    pub hostility: Option<Affiliation>,
    /// Such as `T-72`.
    pub type_name: Option<String>,
    /// Its centre.
    pub location: Option<LatLon>,
    /// How fit it is.
    pub readiness: Option<Readiness>,
    /// How many of a hundred of its vehicles are left. Only C2SIM has this.
    pub strength_percent: Option<u8>,
}

/// An operational status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    /// From 90% strength.
    Full,
    /// From 60%.
    Substantial,
    /// Below that.
    Marginal,
    /// Nothing is left.
    Nil,
}

impl Readiness {
    pub(crate) const ALL: [Self; 4] = [Self::Full, Self::Substantial, Self::Marginal, Self::Nil];

    /// For a unit with this share of its vehicles left.
    pub fn at(strength: f64) -> Self {
        match strength {
            0.9.. => Self::Full,
            0.6.. => Self::Substantial,
            _ if strength > 0.0 => Self::Marginal,
            _ => Self::Nil,
        }
    }

    /// In C-BML and in C2SIM.
    pub(crate) fn codes(self) -> [&'static str; 2] {
        match self {
            Self::Full => ["OPR", "FullyOperational"],
            Self::Substantial => ["SOPS", "MostlyOperational"],
            Self::Marginal => ["MOPS", "PartlyOperational"],
            Self::Nil => ["NOP", "NotOperational"],
        }
    }
}

/// How a task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It has yet to start.
    Pending,
    /// It has started.
    InProgress,
    /// It is done.
    Complete,
    /// It started, and failed.
    Aborted,
    /// It will not start. C2SIM calls that aborted too.
    Cancelled,
}

impl Progress {
    pub(crate) const ALL: [Self; 5] =
        [Self::Pending, Self::InProgress, Self::Complete, Self::Aborted, Self::Cancelled];

    /// In C-BML and in C2SIM.
    pub(crate) fn codes(self) -> [&'static str; 2] {
        match self {
            Self::Pending => ["NST", "TASKPEND"],
            Self::InProgress => ["IPR", "TASKINPRG"],
            Self::Complete => ["COM", "TASKCMPLT"],
            Self::Aborted => ["ABO", "TASKABRT"],
            Self::Cancelled => ["CANCLD", "TASKABRT"],
        }
    }
}

/// The documents that hold some reports. C2SIM needs one for each reporter, except of positions.
pub fn write(reports: &[Report], dialect: Dialect) -> Vec<String> {
    match dialect {
        _ if reports.is_empty() => Vec::new(),
        Dialect::Msdl | Dialect::Ibml09 | Dialect::Light => {
            vec![write::cbml_reports::document(reports, dialect == Dialect::Light)]
        }
        Dialect::C2sim | Dialect::C2sim2 => write::c2sim::reports::documents(reports, dialect),
    }
}

/// The reports in a document of any dialect.
pub fn read(source: &Source) -> Result<Vec<Report>, Vec<Diagnostic>> {
    let mut documents = Documents::default();
    read::document(source, &mut documents);
    if documents.errors.is_empty() { Ok(documents.reports) } else { Err(documents.errors) }
}
