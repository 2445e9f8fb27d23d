//! The MAS as a program of its own.

use clap::Parser;

fn main() -> std::process::ExitCode {
    sandtable_mas::Arguments::parse().run()
}
