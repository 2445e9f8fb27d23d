//! The messages of Sandtable, generated from the `.proto` files in this crate.
//!
//! Messages gain fields and `oneof`s gain cases. Build a message with `..Default::default()` and
//! give a `match` a catch-all arm, and your code keeps compiling.

mod time;

pub use time::LogicalTime;

/// The RTI service and the recording's messages.
pub use generated::rti::v1 as rti;

/// Low-level BML, between the command agents and the computer generated forces.
pub use generated::bml::v1 as bml;

/// Typed scenarios, orders and reports, between the gateway and the command agents.
pub use generated::c2::v1 as c2;

#[doc(hidden)]
pub use generated::pipe::v1 as pipe;

/// Every public message of this crate, as an encoded `google.protobuf.FileDescriptorSet`.
pub const FILE_DESCRIPTOR_SET: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// Like [`FILE_DESCRIPTOR_SET`], with the comments, for gRPC reflection.
#[doc(hidden)]
pub const DOCUMENTED_DESCRIPTOR_SET: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/documented.bin"));

#[allow(missing_docs, clippy::large_enum_variant)]
mod generated {
    pub mod rti {
        pub mod v1 {
            tonic::include_proto!("sandtable.rti.v1");
        }
    }
    pub mod bml {
        pub mod v1 {
            tonic::include_proto!("sandtable.bml.v1");
        }
    }
    pub mod pipe {
        pub mod v1 {
            tonic::include_proto!("sandtable.pipe.v1");
        }
    }
    pub mod c2 {
        pub mod v1 {
            tonic::include_proto!("sandtable.c2.v1");
        }
    }
}
