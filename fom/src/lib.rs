//! HLA object models: a reader for the object model template (OMT), the merging of modules, a codec
//! for every data type that they define, and Sandtable's own module with typed views of it.
//!
//! ```
//! use sandtable_fom::{Fom, Module, SANDTABLE_MODULE, Value, rpr};
//!
//! let module = Module::parse("sandtable.xml", SANDTABLE_MODULE.as_bytes())?;
//! let fom = Fom::merge([&module])?;
//! let vehicle = fom.classes().iter().find(|class| class.name() == rpr::GROUND_VEHICLE).unwrap();
//! let damage = fom.member_type(vehicle, "DamageState").unwrap();
//! assert_eq!(damage.decode(&[0, 0, 0, 3])?, Value::Enumerator("Destroyed".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod codec;
mod error;
mod merge;
mod omt;
pub mod radio;
pub mod rpr;
mod shape;

pub use codec::{DataType, Value};
pub use error::{DecodeError, EncodeError, Error};
pub use merge::{Class, Fom};
pub use omt::{Counts, Edition, Module};

/// Sandtable's own FOM module, as IEEE 1516-2010 XML.
pub const SANDTABLE_MODULE: &str = include_str!("../modules/sandtable.xml");
