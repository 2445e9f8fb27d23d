//! The broker as a program of its own.

use clap::Parser;
use sandtable_broker::program::Arguments;

fn main() -> std::process::ExitCode {
    Arguments::parse().run()
}
