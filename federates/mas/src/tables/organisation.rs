use std::num::NonZeroU8;

use sandtable_equipment::Equipment;
use sandtable_input::toml_file::{self, Spanned, error_at};
use sandtable_input::{Diagnostic, Source};
use sandtable_proto::c2::Echelon;
use serde::Deserialize;
use serde::de::IgnoredAny;

const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OrganisationFile {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    subunits: Subunits,
    vehicles: SmallUnits,
    platoon: Vec<PlatoonEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Subunits {
    platoons_per_company: NonZeroU8,
    companies_per_battalion: NonZeroU8,
    battalions_per_regiment: NonZeroU8,
    battalions_per_brigade: NonZeroU8,
    brigades_per_division: NonZeroU8,
    divisions_per_corps: NonZeroU8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SmallUnits {
    team: NonZeroU8,
    squad: NonZeroU8,
    section: NonZeroU8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlatoonEntry {
    symbol: String,
    friendly: Spanned<Vec<Spanned<String>>>,
    hostile: Spanned<Vec<Spanned<String>>>,
}

pub(crate) struct Organisation {
    subunits: Subunits,
    small_units: SmallUnits,
    /// Longest symbol first, and the empty one last. Each has the vehicles for friendly and hostile
    /// sides, at least one, as indices into the equipment table.
    platoons: Vec<(String, [Vec<usize>; 2])>,
}

impl Organisation {
    pub fn parse(source: &Source, equipment: &Equipment) -> Result<Self, Diagnostic> {
        let file: OrganisationFile = toml_file::parse(source, FORMAT_VERSION)?;
        let vehicles = |names: &Spanned<Vec<Spanned<String>>>| match &names.get_ref()[..] {
            [] => Err(error_at(source, names, "this platoon has no vehicles")),
            names => names.iter().map(|name| equipment.lookup(source, name)).collect(),
        };
        let mut platoons = Vec::new();
        for entry in &file.platoon {
            let symbol = entry.symbol.trim_end_matches(['-', '*', ' ']).to_uppercase();
            platoons.push((symbol, [vehicles(&entry.friendly)?, vehicles(&entry.hostile)?]));
        }
        platoons.sort_by_key(|(symbol, _)| std::cmp::Reverse(symbol.len()));
        if platoons.last().is_none_or(|(symbol, _)| !symbol.is_empty()) {
            return Err(Diagnostic::error("no platoon has the empty symbol")
                .at(source.place(0))
                .help("add one with symbol = \"\", for the units that no other entry fits"));
        }
        Ok(Self { subunits: file.subunits, small_units: file.vehicles, platoons })
    }

    /// The echelon and number of the subunits of a unit larger than a platoon.
    pub fn subunits(&self, echelon: Echelon) -> Option<(Echelon, usize)> {
        let table = &self.subunits;
        let (below, count) = match echelon {
            Echelon::Company => (Echelon::Platoon, table.platoons_per_company),
            Echelon::Battalion => (Echelon::Company, table.companies_per_battalion),
            Echelon::Regiment => (Echelon::Battalion, table.battalions_per_regiment),
            Echelon::Brigade => (Echelon::Battalion, table.battalions_per_brigade),
            Echelon::Division => (Echelon::Brigade, table.brigades_per_division),
            Echelon::Corps => (Echelon::Division, table.divisions_per_corps),
            _ => return None,
        };
        Some((below, count.get().into()))
    }

    /// The vehicles of a platoon or a smaller unit, from the entry for the first of `functions` that
    /// has one other than the catch-all.
    pub fn vehicles(&self, functions: &[&str], hostile: bool, echelon: Echelon) -> &[usize] {
        let (specific, catch_all) = self.platoons.split_at(self.platoons.len() - 1);
        let entry = |function: &&str| {
            specific.iter().find(|(symbol, _)| function.starts_with(symbol.as_str()))
        };
        let all =
            &functions.iter().find_map(entry).unwrap_or(&catch_all[0]).1[usize::from(hostile)];
        let wanted = match echelon {
            Echelon::Team => self.small_units.team,
            Echelon::Squad => self.small_units.squad,
            Echelon::Section => self.small_units.section,
            _ => return all,
        };
        &all[..all.len().min(wanted.get().into())]
    }
}
