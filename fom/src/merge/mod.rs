//! Merges modules. Nothing in the result depends on the order that they come in.

mod classes;
mod data_types;
mod parts;
mod undefined;

use sandtable_input::Diagnostic;

pub use self::classes::Class;
use crate::codec::Types;
use crate::{DataType, Error, Module};

/// The object model of a federation: its modules, merged.
#[derive(Clone, Debug)]
pub struct Fom {
    classes: Vec<Class>,
    types: Types,
}

impl Fom {
    /// Merges modules with each other and with the data types of the standard MIM.
    ///
    /// A module may add subclasses to another's class, or repeat a definition. One of the 2025
    /// edition may also add members, enumerators and extendable alternatives. Any other difference
    /// is an error, and so is the use of a data type that no module defines.
    pub fn merge<'a>(modules: impl IntoIterator<Item = &'a Module>) -> Result<Self, Error> {
        let modules = by_name(modules);
        let mut conflicts = Vec::new();
        let classes = classes::merge(&modules, &mut conflicts);
        let definitions = data_types::merge(&modules, &mut conflicts);
        match conflicts.into_iter().next().or_else(|| undefined::error(&modules, &definitions)) {
            Some(error) => Err(error.into()),
            None => Ok(Self { classes, types: Types::new(definitions) }),
        }
    }

    /// Every warning and conflict. The modules need not be all of a federation's, so undefined
    /// types are only warned of.
    #[doc(hidden)]
    pub fn review<'a>(modules: impl IntoIterator<Item = &'a Module>) -> Vec<Diagnostic> {
        let modules = by_name(modules);
        let mut diagnostics: Vec<_> = modules.iter().flat_map(|m| m.warnings.clone()).collect();
        classes::merge(&modules, &mut diagnostics);
        let definitions = data_types::merge(&modules, &mut diagnostics);
        diagnostics.extend(modules.iter().filter_map(|m| undefined::warning(m, &definitions)));
        diagnostics.extend(undefined::enumerators(&definitions));
        diagnostics
    }

    /// Every class, in an order that does not depend on the order of the modules.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// Every data type, the built-in ones too, in order of name.
    pub fn data_types(&self) -> impl Iterator<Item = DataType<'_>> {
        self.types.all()
    }

    /// The data type of that name.
    pub fn data_type(&self, name: &str) -> Option<DataType<'_>> {
        self.types.find(name)
    }

    /// The data type of an attribute or parameter, unless the class lacks it or it has no type.
    pub fn member_type(&self, class: &Class, member: &str) -> Option<DataType<'_>> {
        self.data_type(class.type_name(member)?)
    }
}

/// Sorted so that even the errors are the same for any order.
fn by_name<'a>(modules: impl IntoIterator<Item = &'a Module>) -> Vec<&'a Module> {
    let mut modules: Vec<_> = modules.into_iter().collect();
    modules.sort_by_key(|module| module.name());
    modules
}
