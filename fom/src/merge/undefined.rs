//! Data types and enumerators that are used but not defined.

use std::collections::BTreeSet;

use sandtable_input::{Diagnostic, closest, list_briefly};

use super::data_types::Definitions;
use crate::Module;
use crate::shape::{Alternative, Shape, TypeName};

/// The error for the first undefined type, if there is any.
pub(super) fn error(modules: &[&Module], definitions: &Definitions) -> Option<Diagnostic> {
    let missing = first_uses(modules, definitions);
    let (TypeName { name, place }, others) = missing.split_first()?;
    let searched: Vec<_> = modules.iter().map(|module| module.name()).collect();
    let mut message =
        format!("data type {name} is not defined in {} or the standard MIM", searched.join(", "));
    if !others.is_empty() {
        message += &format!(", nor is {}", names(others));
    }
    message += &hint(name, definitions);
    Some(Diagnostic::error(message).at(place.clone()).help("add the module that defines it"))
}

/// One warning for all the undefined types that a module uses, if there are any.
pub(super) fn warning(module: &Module, definitions: &Definitions) -> Option<Diagnostic> {
    let missing = first_uses(&[module], definitions);
    let message = match missing[..] {
        [] => return None,
        [TypeName { name, .. }] => {
            format!("data type {name} is not defined in the files given{}", hint(name, definitions))
        }
        _ => format!(
            "{} data types are not defined in the files given: {}",
            missing.len(),
            names(&missing)
        ),
    };
    let help = "a federation also needs the modules that this one depends on";
    Some(Diagnostic::warning(message).at(missing[0].place.clone()).help(help))
}

/// A warning for each variant record with alternatives that nothing can select.
pub(super) fn enumerators(definitions: &Definitions) -> impl Iterator<Item = Diagnostic> {
    definitions.values().filter_map(|definition| {
        let Shape::Variant(variant) = &definition.shape else { return None };
        let of = &variant.discriminant_type.name;
        let Shape::Enumerated(enumerated) = &definitions.get(of)?.shape else { return None };
        let known: BTreeSet<_> = enumerated.enumerators.iter().map(|one| &one.name[..]).collect();
        let is_known = |end: &str| {
            end == Alternative::ANY_OTHER || known.contains(end) || end.parse::<i128>().is_ok()
        };
        let selectors = variant.alternatives.iter().flat_map(|one| one.selector.split(".."));
        let unknown: Vec<_> = selectors.filter(|end| !is_known(end)).collect();
        (!unknown.is_empty()).then(|| {
            let (name, unknown) = (&definition.name, list_briefly(&unknown));
            Diagnostic::warning(format!("{name} has alternatives for {unknown}, which {of} lacks"))
                .at(definition.place.clone())
        })
    })
}

fn first_uses<'a>(modules: &[&'a Module], definitions: &Definitions) -> Vec<&'a TypeName> {
    let mut seen = BTreeSet::new();
    let uses = modules.iter().flat_map(|module| module.type_uses());
    uses.filter(|used| !definitions.contains_key(&used.name) && seen.insert(&used.name)).collect()
}

fn names(uses: &[&TypeName]) -> String {
    list_briefly(&uses.iter().map(|used| &used.name).collect::<Vec<_>>())
}

fn hint(wanted: &str, definitions: &Definitions) -> String {
    let closest = closest(wanted, definitions.keys().map(String::as_str));
    closest.map_or_else(String::new, |name| {
        format!("; the closest name is {name}, at {}", definitions[name].place)
    })
}
