use std::collections::BTreeMap;
use std::sync::LazyLock;

use sandtable_input::Diagnostic;

use super::parts::{List, unite};
use crate::Module;
use crate::shape::{Enumerator, Field, Shape, TypeDefinition, VariantEncoding};

pub(super) type Definitions = BTreeMap<String, TypeDefinition>;

static PREDEFINED: LazyLock<Module> = LazyLock::new(|| {
    built_in("built-in predefined-types.xml", include_str!("../../modules/predefined-types.xml"))
});
static MANAGEMENT: LazyLock<Module> = LazyLock::new(|| {
    built_in("built-in management-types.xml", include_str!("../../modules/management-types.xml"))
});

fn built_in(name: &str, text: &str) -> Module {
    Module::parse(name, text.as_bytes()).expect("the built-in modules are well-formed")
}

/// A definition, and whether its module may extend those of others.
type Given<'a> = (&'a TypeDefinition, bool);

/// A type that is in conflict keeps one of its definitions, so that it is not also undefined.
pub(super) fn merge(modules: &[&Module], conflicts: &mut Vec<Diagnostic>) -> Definitions {
    let mut by_name = BTreeMap::<&str, Vec<Given>>::new();
    for module in std::iter::once(&*PREDEFINED).chain(modules.iter().copied()) {
        for definition in &module.data_types {
            by_name.entry(&definition.name).or_default().push((definition, module.extends()));
        }
    }
    for definition in &MANAGEMENT.data_types {
        let given = by_name.entry(&definition.name).or_default();
        if !given.iter().any(is_complete) {
            given.push((definition, false));
        }
    }
    let merged = by_name.into_iter().map(|(name, mut given)| {
        if given.iter().any(is_complete) {
            given.retain(is_complete);
        }
        let definition = combine(&given).unwrap_or_else(|conflict| {
            conflicts.push(conflict);
            given[0].0.clone()
        });
        (name.into(), definition)
    });
    merged.collect()
}

fn is_complete((definition, _): &Given) -> bool {
    !matches!(definition.shape, Shape::Incomplete)
}

fn combine(given: &[Given]) -> Result<TypeDefinition, Diagnostic> {
    let mut merged = given[0].0.clone();
    let owner = format!("data type {}", merged.name);
    for (repeat, _) in &given[1..] {
        absorb(&mut merged, repeat).map_err(|difference| {
            Diagnostic::error(format!("{owner} has {difference} here than at {}", merged.place))
                .at(repeat.place.clone())
                .help("make the two the same, or rename one")
        })?;
    }
    match &mut merged.shape {
        Shape::Enumerated(enumerated) => {
            let lists =
                given.iter().filter_map(|&(TypeDefinition { shape, place, .. }, extends)| {
                    let Shape::Enumerated(one) = shape else { return None };
                    Some(List { parts: &one.enumerators, place, extends })
                });
            enumerated.enumerators = unite(&owner, lists.collect())?;
            require_distinct_values(&owner, &enumerated.enumerators)?;
        }
        Shape::Variant(variant) => {
            // A new alternative could change the padding of any other kind of variant record.
            let is_open = variant.encoding == VariantEncoding::Extendable;
            let lists =
                given.iter().filter_map(|&(TypeDefinition { shape, place, .. }, extends)| {
                    let Shape::Variant(one) = shape else { return None };
                    Some(List { parts: &one.alternatives, place, extends: extends && is_open })
                });
            variant.alternatives = unite(&owner, lists.collect())?;
        }
        _ => {}
    }
    Ok(merged)
}

/// Compares all but enumerators and alternatives, and takes what only the repeat gives.
fn absorb(merged: &mut TypeDefinition, repeat: &TypeDefinition) -> Result<(), &'static str> {
    let require = |same: bool, difference| if same { Ok(()) } else { Err(difference) };
    merged.counts_bits |= repeat.counts_bits;
    match (&mut merged.shape, &repeat.shape) {
        (Shape::Basic(a), Shape::Basic(b)) => require(a == b, "another size, order or meaning"),
        (Shape::Alias(a), Shape::Alias(b)) => require(a == b, "another representation"),
        (Shape::Enumerated(a), Shape::Enumerated(b)) => {
            let Some(theirs) = &b.representation else { return Ok(()) };
            if a.representation.is_none() {
                merged.place = repeat.place.clone();
            }
            let ours = a.representation.get_or_insert_with(|| theirs.clone());
            require(ours == theirs, "another representation")
        }
        (Shape::Array(a), Shape::Array(b)) => {
            require(a.element == b.element, "another type of element")?;
            require(a == b, "another cardinality or encoding")
        }
        (Shape::Record(a), Shape::Record(b)) => require(absorb_fields(a, b), "other fields"),
        (Shape::Variant(a), Shape::Variant(b)) => {
            let same =
                a.discriminant == b.discriminant && a.discriminant_type == b.discriminant_type;
            require(same, "another discriminant")?;
            require(a.encoding == b.encoding, "another encoding")
        }
        (Shape::Custom { encoding, parts }, Shape::Custom { encoding: other, parts: others }) => {
            require(encoding == other && parts == others, "other parts or another encoding")
        }
        (Shape::Incomplete, Shape::Incomplete) => Ok(()),
        _ => Err("another kind or encoding"),
    }
}

/// Tools that copy a record into another module may leave its notes behind.
fn absorb_fields(ours: &mut [Field], theirs: &[Field]) -> bool {
    ours.len() == theirs.len()
        && ours.iter_mut().zip(theirs).all(|(ours, theirs)| {
            let same_length = theirs.length_formula.as_ref().is_none_or(|formula| {
                ours.length_formula.get_or_insert_with(|| formula.clone()) == formula
            });
            same_length && ours.name == theirs.name && ours.data_type == theirs.data_type
        })
}

/// One file may have two names for a value, but two files that both claim it mean different things.
fn require_distinct_values(owner: &str, enumerators: &[Enumerator]) -> Result<(), Diagnostic> {
    let mut claims = BTreeMap::new();
    for enumerator in enumerators {
        for value in &enumerator.values {
            let Enumerator { name, place, .. } = *claims.entry(value).or_insert(enumerator);
            if place.file() != enumerator.place.file() {
                let here = &enumerator.name;
                let message = format!("{value} of {owner} is {here} here, but {name} at {place}");
                return Err(Diagnostic::error(message).at(enumerator.place.clone()));
            }
        }
    }
    Ok(())
}
