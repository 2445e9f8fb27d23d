//! MSDL scenarios.

use sandtable_input::Diagnostic;
use sandtable_input::xml::Element;
use sandtable_proto::c2::Equipment;

use super::{find_reference, identity, position, time};
use crate::model::{Documents, Graphic, Role, Scenario, Side, Unit};
use crate::symbol::{Symbol, echelon_from_word};

pub(super) fn scenario(root: Element, documents: &mut Documents) {
    let start = documents.note(time::when(root.find("ScenarioTime"))).flatten();
    documents.scenarios.push(Scenario { place: root.place(), start, dialect: None });
    documents.sides.extend(
        root.find_all("ForceSide").filter_map(|element| side(element, &mut documents.warnings)),
    );
    // A Deployment repeats both names as references, so only Organizations is searched.
    for element in root.children_named("Organizations").flat_map(Element::descendants) {
        if matches!(element.name(), "Unit" | "EquipmentItem") {
            let unit = documents.note(unit(element, documents));
            documents.units.extend(unit);
        }
    }
    for element in root.find_all("TacticalGraphic") {
        let graphic = documents.note(graphic(element));
        documents.graphics.extend(graphic);
    }
}

fn side(element: Element, warnings: &mut Vec<Diagnostic>) -> Option<Side> {
    let name = element.child_text("ForceSideName");
    let id = element.child_text("ObjectHandle").or(name)?;
    let relation =
        |association| super::relation(association, "AffiliateHandle", "Relationship", warnings);
    Some(Side {
        id: id.into(),
        name: name.unwrap_or(id).into(),
        allegiance: find_reference(element, "AllegianceHandle"),
        affiliation: None,
        relations: element.find_all("Association").filter_map(relation).collect(),
    })
}

fn unit(element: Element, documents: &Documents) -> Result<Unit, Diagnostic> {
    let name = element.child_text("Name").or(element.find_text("UniqueDesignation"));
    let (id, name) = identity(element.child_text("ObjectHandle"), name, documents);
    let symbol = Symbol::new(element.child_text("SymbolIdentifier"));
    let link = |names: &[&str]| names.iter().find_map(|name| find_reference(element, name));
    let item = (element.name() == "EquipmentItem").then(|| item(element, &symbol)).transpose()?;
    let superior = link(&["CommandingSuperiorHandle", "UnitOwnerHandle", "OrganicSuperiorHandle"]);
    Ok(Unit {
        place: element.place(),
        id,
        name,
        echelon: symbol.echelon().or(element.find_text("Echelon").and_then(echelon_from_word)),
        symbol,
        side: link(&["ForceSideHandle", "ForceOwnerHandle"]),
        superior: superior.or(link(&["OrganicForceSideHandle"])),
        position: position::first(element.child("Disposition"))?,
        heading_degrees: position::optional_number(element.find("DirectionOfMovement"))?,
        item,
    })
}

fn item(element: Element, symbol: &Symbol) -> Result<Equipment, Diagnostic> {
    let count = |quantity: Element| {
        let text = quantity.text();
        text.parse().map_err(|_| quantity.error(format!("Quantity {text:?} is not a count")))
    };
    let quantity = element.find("Quantity").filter(|quantity| !quantity.text().is_empty());
    Ok(Equipment {
        type_name: element.find_text("EquipmentType").unwrap_or_default().into(),
        function: symbol.function(),
        quantity: quantity.map_or(Ok(1), count)?,
    })
}

fn graphic(element: Element) -> Result<Graphic, Diagnostic> {
    let labels = [element.child_text("ObjectHandle"), element.find_text("UniqueDesignation")];
    let points = position::all(element)?;
    let by_shape = match element.find("AreaSymbolModifiers") {
        Some(_) => Role::Area,
        None if points.len() == 1 => Role::Point,
        None => Role::Other,
    };
    let symbol = element.child_text("SymbolIdentifier").map(|code| Symbol::new(Some(code)));
    Ok(Graphic {
        order: None,
        labels: labels.into_iter().flatten().map(String::from).collect(),
        role: symbol.as_ref().and_then(Symbol::role).unwrap_or(by_shape),
        symbol,
        points,
    })
}
