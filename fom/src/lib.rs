//! HLA object models: Sandtable's FOM module, a reader for the object model template (OMT), and
//! the RPR FOM 2.0 encodings of what the module holds.
//!
//! ```
//! use sandtable_fom::{Fom, Module, SANDTABLE_MODULE, rpr};
//!
//! let module = Module::parse("sandtable.xml", SANDTABLE_MODULE.as_bytes())?;
//! let fom = Fom::merge([&module])?;
//! let vehicle = fom.classes().iter().find(|class| class.name() == rpr::GROUND_VEHICLE).unwrap();
//! assert!(vehicle.members().iter().any(|attribute| attribute == "Spatial"));
//! # Ok::<(), sandtable_fom::Error>(())
//! ```

mod error;
mod merge;
mod omt;
pub mod radio;
pub mod rpr;

pub use error::{DecodeError, Error};
pub use merge::{Class, Fom};
pub use omt::Module;

/// Sandtable's own FOM module, as IEEE 1516-2010 XML.
pub const SANDTABLE_MODULE: &str = include_str!("../modules/sandtable.xml");
