//! Ways to get more out of the processor, none of which changes a result.
//!
//! The instructions come from other crates, since the project has no unsafe code of its own.

mod prefetch;
mod vectors;

pub use prefetch::prefetch;
pub use vectors::vectorised;
