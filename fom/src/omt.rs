use sandtable_input::xml::{Element, Tree};
use sandtable_input::{Place, Source};

use crate::Error;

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

/// One OMT file, as written.
#[derive(Clone, Debug)]
pub struct Module {
    pub(crate) classes: Vec<ClassDefinition>,
}

#[derive(Clone, Debug)]
pub(crate) struct ClassDefinition {
    pub interaction: bool,
    /// The names below the root, which itself has the empty path.
    pub path: Vec<String>,
    /// Those declared here, without the inherited ones.
    pub members: Vec<String>,
    pub place: Place,
}

impl Module {
    /// Reads the classes of an IEEE 1516 object model. Messages call the file `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let tree = Tree::parse(&Source::decode(name, bytes)?)?;
        let root = tree.root();
        if root.name() != "objectModel" {
            let found = root.name();
            return Err(root
                .error(format!("expected an HLA <objectModel>, found <{found}>"))
                .into());
        }
        let mut module = Self { classes: Vec::new() };
        for words in &VOCABULARIES {
            for section in root.children_named(words.section) {
                module.read_classes(section, &[], words)?;
            }
        }
        Ok(module)
    }

    fn read_classes(
        &mut self,
        parent: Element,
        above: &[String],
        words: &Vocabulary,
    ) -> Result<(), Error> {
        for class in parent.children_named(words.class) {
            let mut path = above.to_vec();
            let name = name_of(class)?;
            if !(above.is_empty() && name == words.root) {
                path.push(name);
            }
            let members =
                class.children_named(words.member).map(name_of).collect::<Result<_, _>>()?;
            let (interaction, place) = (words.interaction, class.place());
            self.classes.push(ClassDefinition { interaction, path: path.clone(), members, place });
            self.read_classes(class, &path, words)?;
        }
        Ok(())
    }
}

/// The 2000 edition keeps names in XML attributes, and later ones in child elements.
fn name_of(element: Element) -> Result<String, Error> {
    let name = element.child_text("name").or(element.attribute("name")).filter(|n| !n.is_empty());
    Ok(name.ok_or_else(|| element.error(format!("this <{}> has no name", element.name())))?.into())
}
