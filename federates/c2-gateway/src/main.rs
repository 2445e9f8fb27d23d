//! The C2 gateway as a program of its own.

use clap::Parser;

fn main() -> std::process::ExitCode {
    sandtable_c2_gateway::Arguments::parse().run()
}
