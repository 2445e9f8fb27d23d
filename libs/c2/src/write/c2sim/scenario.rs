//! C2SIM initialisations.

use std::collections::BTreeMap;

use sandtable_proto::c2::Echelon;
use uuid::Uuid;

use super::{NOBODY, SYSTEM, graphic, location, message};
use crate::link::top_sides;
use crate::model::{Documents, Side, Unit};
use crate::symbol::echelon_words;
use crate::write::xml::Xml;
use crate::write::{graphics, time};
use crate::{Dialect, id_key};

pub(crate) fn document(documents: &Documents, dialect: Dialect) -> String {
    let sides = Sides { all: &documents.sides, tops: top_sides(&documents.sides) };
    let ids = Vec::from_iter(documents.units.iter().flat_map(ids));
    let start = documents.scenarios.iter().find_map(|scenario| scenario.start);
    message(dialect, &format!("{ids:?}"), "Inform", |xml| {
        xml.nest("C2SIMInitializationBody", |xml| {
            xml.nest("ObjectDefinitions", |xml| {
                sides.write(xml);
                documents.units.iter().for_each(|unit| actors(xml, unit, &sides));
                graphics(documents, None).for_each(|it| graphic(xml, it));
            });
            xml.nest("ScenarioSetting", |xml| {
                xml.leaf("DateTime/IsoDateTime", time::iso(start));
                xml.leaf("Version", 1);
            });
            xml.nest("SystemEntityList", |xml| {
                xml.leaves("ActorReference", ids.iter().chain(ids.is_empty().then_some(&NOBODY)));
                xml.leaf("SystemName", SYSTEM);
            });
        });
    })
}

/// C2SIM has no forces within a side, so each is folded into the side at the top of its allegiances.
struct Sides<'a> {
    all: &'a [Side],
    tops: BTreeMap<Uuid, usize>,
}

impl Sides<'_> {
    fn top(&self, id: &str) -> Option<Uuid> {
        self.tops.get(&id_key(id)).map(|&index| id_key(&self.all[index].id))
    }

    fn write(&self, xml: &mut Xml) {
        for side in self.all.iter().filter(|side| self.top(&side.id) == Some(id_key(&side.id))) {
            let forces = self.all.iter().filter(|force| self.top(&force.id) == self.top(&side.id));
            xml.nest("AbstractObject/ForceSide", |xml| {
                xml.leaf("Name", &side.name);
                xml.leaf("UUID", id_key(&side.id));
                for (other, relation) in forces.flat_map(|force| &force.relations) {
                    xml.nest("ForceSideRelation", |xml| {
                        xml.leaf("HostilityStatusCode", relation.code());
                        xml.leaf("OtherSide", self.top(other).unwrap_or(id_key(other)));
                    });
                }
            });
        }
    }
}

/// A platform is one vehicle, so an item of several becomes as many.
fn ids(unit: &Unit) -> impl Iterator<Item = Uuid> {
    (1..=unit.item.as_ref().map_or(1, |item| item.quantity)).map(|number| match number {
        1 => id_key(&unit.id),
        _ => id_key(&format!("{} #{number}", unit.id)),
    })
}

fn actors(xml: &mut Xml, unit: &Unit, sides: &Sides) {
    let class = match (&unit.item, unit.symbol.other_domain()) {
        (None, _) => "CollectiveEntity/MilitaryOrganization/Unit",
        (Some(_), None) => "Platform/Vehicle",
        (Some(_), Some(_)) if unit.symbol.is_afloat() => "Platform/SurfaceVessel",
        (Some(_), Some(_)) => "Platform/Aircraft",
    };
    let superior_side = unit.superior.as_deref().and_then(|id| sides.top(id));
    let side = unit.side.as_deref().map(|id| sides.top(id).unwrap_or(id_key(id))).or(superior_side);
    let superior = unit.superior.as_deref().filter(|_| superior_side.is_none()).map(id_key);
    for id in ids(unit) {
        xml.nest(&format!("Entity/ActorEntity/{class}"), |xml| {
            xml.nest("EntityDescriptor", |xml| {
                xml.leaves("Side", side);
                xml.leaves("Superior", superior);
            });
            unit.item.is_none().then(|| state(xml, unit));
            xml.leaf("APP6CSymbol/APP6C-SIDC", unit.symbol.code());
            xml.leaf("Name", &unit.name);
            if let Some(item) = unit.item.as_ref().filter(|item| !item.type_name.is_empty()) {
                xml.nest("NamedEntityType", |xml| {
                    xml.leaf("EntityTypeName", &item.type_name);
                    xml.leaf("EntityTypeNamespace", SYSTEM);
                });
            }
            xml.leaf("UUID", id);
            let echelon = unit.echelon.unwrap_or(Echelon::Unspecified);
            match unit.item {
                None => xml.leaf("EchelonCode", echelon_words(echelon)[1]),
                Some(_) => state(xml, unit),
            }
        });
    }
}

fn state(xml: &mut Xml, unit: &Unit) {
    if let Some(position) = unit.position {
        xml.nest("CurrentState/PhysicalState", |xml| {
            xml.leaves("DirectionOfMovement/Heading/HeadingAngle", unit.heading_degrees);
            location(xml, position);
        });
    }
}
