//! Compiles the `.proto` files with protox, so that no `protoc` is needed.

use std::error::Error;
use std::path::PathBuf;

const FILES: [&str; 6] = [
    "sandtable/rti/v1/session.proto",
    "sandtable/rti/v1/control.proto",
    "sandtable/rti/v1/rti.proto",
    "sandtable/rti/v1/recording.proto",
    "sandtable/bml/v1/bml.proto",
    "sandtable/c2/v1/c2.proto",
];
/// Private to Sandtable's SDKs, and so kept out of recordings and reflection.
const PIPE_FILE: &str = "sandtable/pipe/v1/pipe.proto";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=sandtable");
    let compile = |with_comments| -> Result<_, protox::Error> {
        let mut compiler = protox::Compiler::new(["."])?;
        compiler.include_source_info(with_comments).open_files(FILES)?;
        Ok(compiler)
    };
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("descriptors.bin"), compile(false)?.encode_file_descriptor_set())?;
    std::fs::write(out.join("documented.bin"), compile(true)?.encode_file_descriptor_set())?;
    tonic_prost_build::configure()
        .bytes(".")
        .btree_map(".")
        .compile_fds(compile(true)?.open_file(PIPE_FILE)?.file_descriptor_set())?;
    Ok(())
}
