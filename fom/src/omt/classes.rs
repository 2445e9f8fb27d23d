use sandtable_input::xml::Element;
use sandtable_input::{Diagnostic, Place};

use super::{name_of, type_name};
use crate::shape::TypeName;

/// The OMT's words for one of its two class trees.
struct Vocabulary {
    interaction: bool,
    section: &'static str,
    class: &'static str,
    root: &'static str,
    member: &'static str,
}

const VOCABULARIES: [Vocabulary; 2] = [
    Vocabulary {
        interaction: false,
        section: "objects",
        class: "objectClass",
        root: "HLAobjectRoot",
        member: "attribute",
    },
    Vocabulary {
        interaction: true,
        section: "interactions",
        class: "interactionClass",
        root: "HLAinteractionRoot",
        member: "parameter",
    },
];

#[derive(Clone, Debug)]
pub(crate) struct ClassDefinition {
    pub interaction: bool,
    /// The names below the root, which itself has the empty path.
    pub path: Vec<String>,
    /// Those declared here, without the inherited ones.
    pub members: Vec<Member>,
    pub place: Place,
}

/// An attribute or a parameter.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    pub place: Place,
    pub data_type: Option<TypeName>,
}

pub(super) fn read(root: Element) -> Result<Vec<ClassDefinition>, Diagnostic> {
    let mut classes = Vec::new();
    for words in &VOCABULARIES {
        for section in root.children_named(words.section) {
            read_below(section, &[], words, &mut classes)?;
        }
    }
    Ok(classes)
}

fn read_below(
    parent: Element,
    above: &[String],
    words: &Vocabulary,
    classes: &mut Vec<ClassDefinition>,
) -> Result<(), Diagnostic> {
    for class in parent.children_named(words.class) {
        let mut path = above.to_vec();
        let name = name_of(class)?;
        if !(above.is_empty() && name == words.root) {
            path.push(name);
        }
        let members = class.children_named(words.member).map(member).collect::<Result<_, _>>()?;
        let (interaction, place) = (words.interaction, class.place());
        classes.push(ClassDefinition { interaction, path: path.clone(), members, place });
        read_below(class, &path, words, classes)?;
    }
    Ok(())
}

fn member(element: Element) -> Result<Member, Diagnostic> {
    let data_type = type_name(element, "dataType");
    Ok(Member { name: name_of(element)?, place: element.place(), data_type })
}
