//! The viewer on its own.

use clap::Parser;

fn main() -> std::process::ExitCode {
    sandtable_viewer::Arguments::parse().run()
}
