//! The aggregate CGF as a program of its own.

use clap::Parser;

fn main() -> std::process::ExitCode {
    sandtable_cgf_aggregate::Arguments::parse().run()
}
