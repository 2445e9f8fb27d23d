use sandtable_equipment::{category_name, category_of};
use sandtable_fom::rpr::EntityType;
use sandtable_proto::bml::contact::Identification;

use crate::tables::Tables;

/// What an enemy vehicle is taken for: the strongest type that it could be.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    /// An index into the equipment table, if it is identified.
    kind: Option<usize>,
    reported: EntityType,
    pub force_value: u64,
    /// The range of its weapons.
    pub reach_m: f64,
}

impl Guess {
    pub(super) fn new(entity_type: u64, identification: Identification, tables: &Tables) -> Self {
        let reported = EntityType(entity_type);
        let kind = tables
            .equipment
            .of_type(reported)
            .filter(|_| identification == Identification::Identified);
        let could_be = |entity_type| match identification {
            Identification::Detected => true,
            _ if kind.is_some() => entity_type == reported,
            _ => category_of(entity_type) == category_of(reported),
        };
        let types =
            tables.equipment.vehicles.iter().enumerate().filter(|(_, it)| could_be(it.entity_type));
        Self {
            kind,
            reported,
            force_value: types
                .clone()
                .map(|(kind, _)| tables.doctrine.force_value(kind))
                .max()
                .unwrap_or(0),
            reach_m: types.map(|(_, vehicle)| vehicle.reach_m()).fold(0.0, f64::max),
        }
    }

    /// A name that the equipment table lacks could be anything.
    pub(super) fn named(name: &str, tables: &Tables) -> Self {
        match tables.equipment.named(name).map(|kind| tables.equipment.vehicles[kind].entity_type) {
            Some(EntityType(entity_type)) => {
                Self::new(entity_type, Identification::Identified, tables)
            }
            None => Self::new(0, Identification::Detected, tables),
        }
    }

    /// What a report calls so many of them.
    pub(super) fn label(&self, count: usize, tables: &Tables) -> String {
        let category = category_name(self.reported).to_lowercase().replace("troops", "squad");
        match self.kind {
            Some(kind) => tables.equipment.vehicles[kind].name().into(),
            None if count == 1 || self.reported == EntityType::default() => category,
            None => category + "s",
        }
    }
}
