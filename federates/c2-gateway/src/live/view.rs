//! Which reports a client gets, and in what dialect.

use std::collections::BTreeMap;

use sandtable_c2::report::{self, Content};
use sandtable_c2::{Affiliation, Dialect};

use crate::exchange::Addressee;
use crate::reporter::{Bulletin, Topic};

const TRUTH: &str = "truth";

/// What a client has asked for.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct View {
    /// In lower case: a side's name or key, or [`TRUTH`]. With none it is the first friendly side's.
    picture: Option<String>,
    dialect: Option<Dialect>,
    /// It has been here before, and wants neither the scenarios nor the picture so far.
    pub wants_only_news: bool,
}

impl View {
    /// From the query of a URL, which may have other servers' options too.
    pub fn parse(query: BTreeMap<String, String>) -> Result<Self, String> {
        let mut view = Self::default();
        for (key, value) in query {
            match key.as_str() {
                "picture" | "side" => view.picture = Some(value.trim().to_lowercase()),
                "dialect" => view.dialect = Some(value.parse()?),
                "only" if value == "news" => view.wants_only_news = true,
                "only" => return Err(format!("`only` takes `news`, and not {value:?}")),
                _ => {}
            }
        }
        Ok(view)
    }

    /// The index of the side, or none for ground truth.
    pub fn side(&self, sides: &[Addressee]) -> Result<Option<usize>, String> {
        let find = |test: &dyn Fn(&Addressee) -> bool| sides.iter().position(test);
        match self.picture.as_deref() {
            Some(TRUTH) => Ok(None),
            None => Ok(find(&|side| side.affiliation == Affiliation::Friendly).or(Some(0))),
            Some(wanted) => find(&|side| side.name.to_lowercase() == wanted)
                .or(find(&|side| side.key == wanted))
                .map(Some)
                .ok_or_else(|| {
                    let keys = Vec::from_iter(sides.iter().map(|side| side.key.as_str()));
                    format!("there is no side {wanted:?}; ask for {} or {TRUTH}", keys.join(", "))
                }),
        }
    }

    /// Ground truth is every side's word on its own units and tasks, and nobody's sightings.
    pub fn documents(&self, bulletins: &[Bulletin], sides: &[Addressee]) -> Vec<String> {
        let Ok(own) = self.side(sides) else { return Vec::new() };
        let usual = own.or(Self::default().side(sides).ok().flatten()).unwrap_or(0);
        let dialect = self.dialect.unwrap_or(sides[usual].dialect);
        let write = |Bulletin { side, topic, reports }: &Bulletin| match (own, *side) {
            (Some(_), side) if own != side => Vec::new(),
            (None, _) if *topic == Topic::Sightings => Vec::new(),
            (None, Some(side)) => {
                let mut reports = reports.clone();
                for report in &mut reports {
                    if let Content::Position(state) = &mut report.content {
                        state.hostility = Some(sides[side].affiliation);
                    }
                }
                report::write(&reports, dialect)
            }
            _ => report::write(reports, dialect),
        };
        bulletins.iter().flat_map(write).collect()
    }
}
