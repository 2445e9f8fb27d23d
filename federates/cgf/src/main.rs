//! The CGF as a program of its own.

use clap::Parser;

fn main() -> std::process::ExitCode {
    sandtable_cgf::Arguments::parse().run()
}
