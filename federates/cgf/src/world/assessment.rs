//! Reports each platoon's damage and supplies.

use std::collections::BTreeMap;
use std::time::Duration;

use sandtable_proto::bml::ForceAssessment;
use sandtable_proto::bml::force_assessment::Ammunition;
use sandtable_proto::bml::message::Body;

use super::platoon::Platoon;
use super::{Moment, World};

/// The least time between two assessments of a platoon, unless a task ends.
const PERIOD: Duration = Duration::from_secs(30);

impl World {
    pub(super) fn assess_forces(&mut self) {
        for index in 0..self.platoons.len() {
            let platoon = &mut self.platoons[index];
            if !platoon.has_changed {
                continue;
            }
            self.quiet_frames = 0;
            if !platoon.assessed.is_within(PERIOD, self.now) {
                (platoon.has_changed, platoon.assessed) = (false, Moment(self.now));
                let assessment = self.assess(&self.platoons[index]);
                self.report(index, |aggregate| {
                    Body::ForceAssessment(ForceAssessment { aggregate, ..assessment })
                });
            }
        }
    }

    fn assess(&self, platoon: &Platoon) -> ForceAssessment {
        let (mut assessment, mut rounds) =
            (ForceAssessment::default(), BTreeMap::<_, (u64, u64)>::new());
        for vehicle in platoon.vehicles.iter().map(|&index| &self.vehicles[index]) {
            let (figures, is_left) = (self.type_of(vehicle), !vehicle.condition.is_destroyed);
            assessment.damaged += u32::from(vehicle.condition.is_damaged());
            if let Some(fuel) = figures.fuel {
                assessment.fuel_used_litres += fuel.litres - vehicle.fuel;
                assessment.fuel_left_litres += if is_left { vehicle.fuel } else { 0.0 };
            }
            for (weapon, &carried) in figures.weapons.iter().zip(&vehicle.kit.ammunition) {
                let (used, left) = rounds.entry(&weapon.name).or_default();
                *used += u64::from(weapon.ammunition - carried);
                *left += if is_left { u64::from(carried) } else { 0 };
            }
        }
        let ammunition = |(weapon, (rounds_used, rounds_left)): (&String, _)| Ammunition {
            weapon: weapon.clone(),
            rounds_used,
            rounds_left,
        };
        ForceAssessment { ammunition: rounds.into_iter().map(ammunition).collect(), ..assessment }
    }
}
