use std::collections::BTreeMap;

use sandtable_input::Diagnostic;

use crate::omt::ClassDefinition;
use crate::{Error, Module};

/// The object model of a federation: its modules, merged.
#[derive(Clone, Debug)]
pub struct Fom {
    classes: Vec<Class>,
}

/// An object class or an interaction class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    name: String,
    interaction: bool,
    parent: Option<usize>,
    members: Vec<String>,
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

    /// The superclass, as an index into [`Fom::classes`].
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// The names of its attributes or parameters, the inherited ones first.
    pub fn members(&self) -> &[String] {
        &self.members
    }
}

impl Fom {
    /// Merges modules. One may add subclasses to another's class or repeat it, but not change it.
    pub fn merge<'a>(modules: impl IntoIterator<Item = &'a Module>) -> Result<Self, Error> {
        let mut definitions = BTreeMap::<_, &ClassDefinition>::new();
        for class in modules.into_iter().flat_map(|module| &module.classes) {
            let known = definitions.entry((class.interaction, &class.path[..])).or_insert(class);
            if known.members.is_empty() {
                *known = class;
            } else if !class.members.is_empty() && class.members != known.members {
                let (name, other) = (class.path.join("."), &known.place);
                let message = format!("class {name} has other members here than at {other}");
                return Err(Diagnostic::error(message).at(class.place.clone()).into());
            }
        }
        // A path sorts before the paths below it, so each parent is in place before its subclasses.
        let mut classes = Vec::<Class>::new();
        let mut indices = BTreeMap::<_, usize>::new();
        for (&(interaction, path), definition) in &definitions {
            let above = path.split_last().map(|(_, above)| above);
            let parent = above.and_then(|above| indices.get(&(interaction, above)).copied());
            let mut members =
                parent.map(|parent| classes[parent].members.clone()).unwrap_or_default();
            members.extend(definition.members.iter().cloned());
            let name = match (path, interaction) {
                ([], false) => "HLAobjectRoot".into(),
                ([], true) => "HLAinteractionRoot".into(),
                _ => path.join("."),
            };
            indices.insert((interaction, path), classes.len());
            classes.push(Class { name, interaction, parent, members });
        }
        Ok(Self { classes })
    }

    /// Every class, in an order that does not depend on the order of the modules.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }
}
