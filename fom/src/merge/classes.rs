use std::collections::BTreeMap;

use sandtable_input::Diagnostic;

use super::parts::{List, unite};
use crate::Module;
use crate::omt::Member;

/// An object class or an interaction class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    name: String,
    interaction: bool,
    parent: Option<usize>,
    members: Vec<String>,
    /// One for each member.
    type_names: Vec<Option<String>>,
}

impl Class {
    /// The path below the root, such as `BaseEntity.PhysicalEntity`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is an interaction class, as opposed to an object class.
    pub fn is_interaction(&self) -> bool {
        self.interaction
    }

    /// The superclass, as an index into [`Fom::classes`](crate::Fom::classes).
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// The names of its attributes or parameters, the inherited ones first.
    pub fn members(&self) -> &[String] {
        &self.members
    }

    pub(super) fn type_name(&self, member: &str) -> Option<&str> {
        self.type_names[self.members.iter().position(|name| name == member)?].as_deref()
    }
}

pub(super) fn merge(modules: &[&Module], conflicts: &mut Vec<Diagnostic>) -> Vec<Class> {
    let mut definitions = BTreeMap::<_, Vec<_>>::new();
    for module in modules {
        for class in &module.classes {
            let list =
                List { parts: &class.members, place: &class.place, extends: module.extends() };
            definitions.entry((class.interaction, &class.path[..])).or_default().push(list);
        }
    }
    // A path sorts before the paths below it, so each parent is in place before its subclasses.
    let mut classes = Vec::new();
    let mut merged = BTreeMap::<_, (usize, Vec<Member>)>::new();
    for ((interaction, path), lists) in definitions {
        let name = match (path, interaction) {
            ([], false) => "HLAobjectRoot".into(),
            ([], true) => "HLAinteractionRoot".into(),
            _ => path.join("."),
        };
        let parent = path.split_last().and_then(|(_, above)| merged.get(&(interaction, above)));
        let inherited = parent.map_or(&[][..], |(_, members)| members);
        let members = members(&name, inherited, lists).unwrap_or_else(|conflict| {
            conflicts.push(conflict);
            inherited.to_vec()
        });
        let type_name = |member: &Member| member.data_type.as_ref().map(|used| used.name.clone());
        classes.push(Class {
            name,
            interaction,
            parent: parent.map(|&(index, _)| index),
            members: members.iter().map(|member| member.name.clone()).collect(),
            type_names: members.iter().map(type_name).collect(),
        });
        merged.insert((interaction, path), (classes.len() - 1, members));
    }
    classes
}

/// A member that a subclass declares again is still the one that it inherits.
fn members(
    class: &str,
    inherited: &[Member],
    lists: Vec<List<Member>>,
) -> Result<Vec<Member>, Diagnostic> {
    let owner = format!("class {class}");
    let place = lists[0].place;
    let own = unite(&owner, lists)?;
    let (inherited, own) = (
        List { parts: inherited, place, extends: false },
        List { parts: &own, place, extends: true },
    );
    unite(&owner, vec![inherited, own])
}
