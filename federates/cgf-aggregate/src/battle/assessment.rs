//! Reports the fuel and the ammunition that platoons have used and have left.

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_equipment::Equipment;
use sandtable_proto::bml::ForceAssessment;
use sandtable_proto::bml::force_assessment::Ammunition;
use sandtable_proto::bml::message::Body;

use super::platoon::Platoon;
use super::{Battle, Report};

/// The time between assessments of a platoon that goes on using supplies.
pub(super) const PERIOD: Duration = Duration::from_secs(30);

impl Battle {
    /// A destroyed platoon does not wait for its turn, since its loss may end the run.
    pub(super) fn send_assessments(&mut self, is_due: bool) {
        let has_news = |it: &&mut Platoon| it.has_unreported_use & (is_due | it.is_destroyed());
        for platoon in self.platoons.iter_mut().filter(has_news) {
            self.reports.extend(platoon.poll_assessment(&self.equipment));
        }
    }
}

impl Platoon {
    /// Its assessment, if that has changed since the last.
    pub(super) fn poll_assessment(&mut self, equipment: &Equipment) -> Option<Report> {
        std::mem::take(&mut self.has_unreported_use).then(|| {
            let assessment = ForceAssessment {
                aggregate: self.name.clone(),
                damaged: 0,
                fuel_used_litres: self.fuel_used_litres,
                fuel_left_litres: self.fuel_left_litres(self.fuel_capacity(equipment)),
                ammunition: self.ammunition(equipment),
            };
            (self.force, Body::ForceAssessment(assessment))
        })
    }

    /// Types that carry the same weapon are counted together.
    fn ammunition(&self, equipment: &Equipment) -> Vec<Ammunition> {
        let mut by_weapon: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
        for element in &self.elements {
            let weapons = &equipment.vehicles[element.kind].weapons;
            for (weapon, magazine) in weapons.iter().zip(&element.magazines) {
                let (used, left) = by_weapon.entry(&weapon.name).or_default();
                *used += magazine.rounds_used;
                *left += magazine.rounds_per_vehicle * element.count();
            }
        }
        let in_whole_rounds = |(weapon, (used, left)): (&str, (f64, f64))| Ammunition {
            weapon: weapon.into(),
            rounds_used: used.round() as u64,
            rounds_left: left.round() as u64,
        };
        by_weapon.into_iter().map(in_whole_rounds).collect()
    }
}
