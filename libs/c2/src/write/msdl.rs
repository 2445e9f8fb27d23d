//! MSDL scenarios.

use std::collections::BTreeMap;

use sandtable_geo::LatLon;
use uuid::Uuid;

use super::xml::Xml;
use super::{graphic_id, graphics, time};
use crate::id_key;
use crate::model::{Documents, Graphic, Role, Side, Unit, When};
use crate::symbol::{Symbol, echelon_words};

const NAMESPACES: &str = "xmlns=\"urn:sisostds:scenario:military:data:draft:msdl:1\" \
    xmlns:modelID=\"http://www.sisostds.org/schemas/modelID\"";

pub(crate) fn scenario(documents: &Documents) -> String {
    let start = documents.scenarios.iter().find_map(|scenario| scenario.start);
    let units = BTreeMap::from_iter(documents.units.iter().map(|unit| (id_key(&unit.id), unit)));
    Xml::document("MilitaryScenario", NAMESPACES, |xml| {
        xml.nest("ScenarioID", |xml| identification(xml, start));
        xml.leaf("Options/MSDLVersion", "MSDL Standard Nov 2008");
        if let Some(When::At(date)) = start {
            xml.leaf("Environment/ScenarioTime", date);
        }
        xml.nest("ForceSides", |xml| documents.sides.iter().for_each(|it| side(xml, it)));
        xml.nest("Organizations", |xml| {
            for (list, name, of_items) in
                [("Units", "Unit", false), ("Equipment", "EquipmentItem", true)]
            {
                let members = || documents.units.iter().filter(|it| it.item.is_some() == of_items);
                if members().next().is_some() {
                    xml.nest(list, |xml| {
                        members().for_each(|it| xml.nest(name, |xml| unit(xml, it, &units)))
                    });
                }
            }
        });
        if graphics(documents, None).next().is_some() {
            xml.nest("TacticalGraphics", |xml| {
                for it in graphics(documents, None) {
                    xml.nest("TacticalGraphic", |xml| graphic(xml, it));
                }
            });
        }
    })
}

/// The schema wants all of these, and the model has none of them.
fn identification(xml: &mut Xml, start: Option<When>) {
    let date = start.filter(|start| matches!(start, When::At(_))).map(|it| time::iso(Some(it)));
    xml.leaf("modelID:name", "Scenario");
    xml.leaf("modelID:type", "Exercise");
    xml.leaf("modelID:version", 1);
    xml.leaf(
        "modelID:modificationDate",
        date.as_deref().and_then(|it| it.split('T').next()).unwrap_or("2000-01-01"),
    );
    xml.leaf("modelID:securityClassification", "Not stated");
    xml.leaf("modelID:description", "Written by Sandtable.");
}

fn side(xml: &mut Xml, side: &Side) {
    xml.nest("ForceSide", |xml| {
        xml.leaf("ObjectHandle", id_key(&side.id));
        xml.leaf("ForceSideName", &side.name);
        xml.leaves("AllegianceHandle", side.allegiance.as_deref().map(id_key));
        if !side.relations.is_empty() {
            xml.nest("Associations", |xml| {
                for (other, relation) in &side.relations {
                    xml.nest("Association", |xml| {
                        xml.leaf("AffiliateHandle", id_key(other));
                        xml.leaf("Relationship", relation.code());
                    });
                }
            });
        }
    });
}

fn unit(xml: &mut Xml, unit: &Unit, units: &BTreeMap<Uuid, &Unit>) {
    xml.leaf("ObjectHandle", id_key(&unit.id));
    xml.leaf("SymbolIdentifier", unit.symbol.code());
    xml.leaf("Name", &unit.name);
    match &unit.item {
        Some(item) => xml.nest("EquipmentSymbolModifiers", |xml| {
            xml.leaf("Quantity", item.quantity);
            xml.leaf("UniqueDesignation", &unit.name);
            xml.leaves("EquipmentType", Some(&item.type_name).filter(|name| !name.is_empty()));
        }),
        None => xml.nest("UnitSymbolModifiers", |xml| {
            xml.leaves("Echelon", unit.echelon.map(|echelon| echelon_words(echelon)[0]));
            xml.leaf("UniqueDesignation", &unit.name);
        }),
    }
    if let Some(position) = unit.position {
        xml.nest("Disposition", |xml| {
            location(xml, position);
            xml.leaves("DirectionOfMovement", unit.heading_degrees);
        });
    }
    let superior = unit.superior.as_deref().and_then(|id| units.get(&id_key(id)).copied());
    let is_implied = superior.is_some_and(|above| {
        above.side == unit.side && above.symbol.affiliation() == unit.symbol.affiliation()
    });
    let side = unit.side.as_deref().filter(|_| !is_implied).map(id_key);
    let superior = unit.superior.as_deref().map(id_key).filter(|&id| Some(id) != side);
    if side.or(superior).is_some() {
        let write = if unit.item.is_some() { owner } else { relations };
        xml.nest("Relations", |xml| write(xml, side, superior));
    }
}

/// A unit is linked to a side or to a superior. If it needs both, the superior is its organic one.
fn relations(xml: &mut Xml, side: Option<Uuid>, superior: Option<Uuid>) {
    xml.nest("ForceRelation", |xml| {
        xml.leaf("ForceRelationChoice", if side.is_some() { "FORCE_SIDE" } else { "UNIT" });
        xml.nest("ForceRelationData", |xml| match side {
            Some(side) => xml.leaf("ForceSideHandle", side),
            None => xml.nest("CommandRelation", |xml| {
                xml.leaves("CommandingSuperiorHandle", superior);
                xml.leaf("CommandRelationshipType", "ORGANIC");
            }),
        });
    });
    if let Some(superior) = side.and(superior) {
        xml.nest("OrganicRelation", |xml| {
            xml.leaf("OrganicRelationChoice", "UNIT");
            xml.leaf("OrganicRelationData/OrganicSuperiorHandle", superior);
        });
    }
}

fn owner(xml: &mut Xml, side: Option<Uuid>, superior: Option<Uuid>) {
    xml.leaves("OrganicSuperiorHandle", superior);
    let (choice, handle) = match side {
        Some(_) => ("FORCE_SIDE", "OwnerData/ForceOwnerHandle"),
        None => ("UNIT", "OwnerData/UnitOwnerHandle"),
    };
    xml.nest("HoldingOrganization", |xml| {
        xml.leaf("OwnerChoice", choice);
        xml.leaves(handle, side.or(superior));
    });
}

fn graphic(xml: &mut Xml, graphic: &Graphic) {
    let symbol = graphic.symbol.clone().filter(|it| it.role().is_some());
    xml.leaf("ObjectHandle", id_key(&graphic_id(graphic)));
    xml.leaf("SymbolIdentifier", symbol.unwrap_or(Symbol::of_role(graphic.role)).code());
    xml.nest("AnchorPoints", |xml| {
        for &point in &graphic.points {
            xml.nest("AnchorPoint", |xml| {
                xml.leaf("AnchorChoice", "COORDINATE");
                xml.nest("Anchor", |xml| location(xml, point));
            });
        }
    });
    let modifiers = match graphic.role {
        Role::Objective | Role::Area => "AreaSymbolModifiers",
        Role::Point => "PointSymbolModifiers",
        _ => "LineSymbolModifiers",
    };
    xml.leaves(&format!("SymbolClassData/{modifiers}/UniqueDesignation"), graphic.labels.last());
}

fn location(xml: &mut Xml, at: LatLon) {
    xml.nest("Location", |xml| {
        xml.leaf("CoordinateChoice", "GDC");
        xml.nest("CoordinateData/GDC", |xml| {
            xml.leaf("Latitude", at.lat);
            xml.leaf("Longitude", at.lon);
            xml.leaf("ElevationAGL", 0);
        });
    });
}
