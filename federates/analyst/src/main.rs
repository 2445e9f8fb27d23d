//! The analyst as a program of its own.

use clap::Parser;

fn main() -> std::process::ExitCode {
    sandtable_analyst::Arguments::parse().run()
}
