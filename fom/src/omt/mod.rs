//! Reads one OMT file of any edition. Real files break their schemas, so none is applied.

mod classes;
mod data_types;
mod notation;

use std::fmt;

use sandtable_input::xml::{Element, Tree};
use sandtable_input::{Diagnostic, Source};

pub(crate) use self::classes::{ClassDefinition, Member};
use crate::Error;
use crate::shape::{TypeDefinition, TypeName};

/// One OMT file, as written.
#[derive(Clone, Debug)]
pub struct Module {
    name: String,
    edition: Edition,
    pub(crate) classes: Vec<ClassDefinition>,
    pub(crate) data_types: Vec<TypeDefinition>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// An edition of IEEE 1516. Shows as, for instance, `IEEE 1516-2010`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Edition {
    /// The first, which keeps names in XML attributes.
    Hla2000,
    /// HLA Evolved.
    Hla2010,
    /// HLA 4, in which a module may extend another's classes and enumerations.
    Hla2025,
}

/// How much one module declares: nothing is merged, built in or inherited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// With the root and the classes that are only named.
    pub object_classes: usize,
    /// Of all object classes.
    pub attributes: usize,
    /// With the root and the classes that are only named.
    pub interaction_classes: usize,
    /// Of all interaction classes.
    pub parameters: usize,
    /// Of every kind, with the basic representations.
    pub data_types: usize,
}

impl Module {
    /// Reads the classes and data types of an IEEE 1516 object model. Messages call the file `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let tree = Tree::parse(&Source::decode(name, bytes)?)?;
        let root = tree.root();
        if root.name() != "objectModel" {
            let found = root.name();
            return Err(root
                .error(format!("expected an HLA <objectModel>, found <{found}>"))
                .into());
        }
        let classes = classes::read(root)?;
        let (data_types, warnings) = data_types::read(root)?;
        Ok(Self { name: name.into(), edition: Edition::of(root), classes, data_types, warnings })
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The edition that its namespace names or, failing that, that it is written like.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// How much it declares.
    pub fn counts(&self) -> Counts {
        let tree = |interaction| self.classes.iter().filter(move |c| c.interaction == interaction);
        let members = |interaction| tree(interaction).map(|class| class.members.len()).sum();
        Counts {
            object_classes: tree(false).count(),
            attributes: members(false),
            interaction_classes: tree(true).count(),
            parameters: members(true),
            data_types: self.data_types.len(),
        }
    }

    /// What was ignored or cannot be encoded, each with its file and line.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().map(Diagnostic::brief)
    }

    /// Whether it may add to what another module defines.
    pub(crate) fn extends(&self) -> bool {
        self.edition >= Edition::Hla2025
    }

    /// Every use of a data type, by a member or by another type.
    pub(crate) fn type_uses(&self) -> impl Iterator<Item = &TypeName> {
        let members = self.classes.iter().flat_map(|class| &class.members);
        let parts = self.data_types.iter().flat_map(|data_type| data_type.shape.parts());
        members.filter_map(|member| member.data_type.as_ref()).chain(parts)
    }
}

impl Edition {
    fn of(root: Element) -> Self {
        // Drafts of the 2025 edition call themselves 1516-202X.
        let named_in = |text: &str| match text {
            _ if text.contains("1516-202") => Some(Self::Hla2025),
            _ if text.contains("1516-2010") => Some(Self::Hla2010),
            _ => None,
        };
        let named = root.attribute("xmlns").and_then(named_in);
        named.or_else(|| root.attributes().find_map(|(_, text)| named_in(text))).unwrap_or_else(
            || {
                let old_style = root.attribute("DTDversion").is_some()
                    || root.descendants().any(|element| element.attribute("name").is_some());
                if old_style { Self::Hla2000 } else { Self::Hla2010 }
            },
        )
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hla2000 => "IEEE 1516-2000",
            Self::Hla2010 => "IEEE 1516-2010",
            Self::Hla2025 => "IEEE 1516-2025",
        })
    }
}

/// The 2000 edition keeps in XML attributes what later ones keep in child elements.
fn property<'a>(element: Element<'a>, key: &str) -> Option<&'a str> {
    element.child_text(key).or(element.attribute(key)).filter(|text| !text.is_empty())
}

/// A property, unless it is the placeholder `NA`.
fn applicable<'a>(element: Element<'a>, key: &str) -> Option<&'a str> {
    let is_placeholder = |text: &str| ["NA", "N/A"].iter().any(|na| text.eq_ignore_ascii_case(na));
    property(element, key).filter(|text| !is_placeholder(text))
}

fn name_of(element: Element) -> Result<String, Diagnostic> {
    let name = property(element, "name");
    Ok(name.ok_or_else(|| element.error(format!("this <{}> has no name", element.name())))?.into())
}

fn type_name(element: Element, key: &str) -> Option<TypeName> {
    let place = element.child(key).unwrap_or(element).place();
    applicable(element, key).map(|name| TypeName { name: name.into(), place })
}
