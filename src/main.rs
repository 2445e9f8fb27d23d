//! The `sandtable` command: arguments and terminal output.

mod address;
mod analyse;
mod backend;
mod batch;
mod branches;
mod check;
mod clock;
mod conformance;
mod convert;
mod credentials;
mod doctrine;
mod explain;
mod gateway;
mod health;
mod host;
mod join;
mod plan;
mod progress;
mod result;
mod run;
mod send;
mod serve;
mod setup;
mod status;
mod terminal;
mod terrain;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use sandtable_input::Diagnostic;

/// A run makes and drops millions of small messages and lists.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// An open battalion simulation: a scenario and an order go in, an outcome and reports come out.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Watch and command the built-in exercise in a browser
    Demo(serve::Demo),
    /// Play an exercise once, as fast as possible
    Run(run::Arguments),
    /// Play an exercise over many seeds, to compare plans and see what success depends on
    Batch(batch::Arguments),
    /// Join the shards of a batch
    Merge(batch::Merge),
    /// Search for a better order: which unit takes which task, and how cautiously it goes
    #[command(mut_arg("from", |it| it.help("Plan from the middle of the run in this folder, and give a fragmentary order")))]
    #[command(mut_arg("at", |it| it.help("When to plan from, such as 45m or 01:12:40")))]
    Plan(plan::Arguments),
    /// Hold a live exercise, which takes documents and gives reports by WebSocket and HTTP
    Serve(serve::Arguments),
    /// Send documents or a system command to a live exercise
    Send(send::Arguments),
    /// Hold an exercise as its broker, for parts on any hosts to join; it recovers if any is lost
    Host(host::Arguments),
    /// Be one part of an exercise that `host` holds: the gateway, the viewer, a MAS or a CGF
    Join(join::Arguments),
    /// Make an exercise's certificates and tokens, or print what people need of them
    #[command(subcommand)]
    Credentials(credentials::Command),
    /// Succeed if the broker answers, and the part with these credentials is joined
    Health(health::Arguments),
    /// Show a run in a browser: scrub it, and play it either way
    Replay(sandtable_viewer::Arguments),
    /// Say why a unit of a finished run acted as it did
    Explain(explain::Arguments),
    /// List the events of a run and whether its expectations held, or put new rules to it
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    /// Say what each file is, what was understood and ignored, and what is wrong
    Check(check::Arguments),
    /// Write scenarios, orders or reports in another dialect
    Convert(convert::Arguments),
    /// Write the built-in exercise out for editing
    Init {
        /// The folder to write it to
        dir: PathBuf,
        /// Do nothing if the folder holds anything
        #[arg(long)]
        if_empty: bool,
    },
    /// Check a doctrine file, and list or draw what is in it
    Doctrine(doctrine::Arguments),
    /// Look into terrain files, or draw them or a run
    #[command(subcommand)]
    Terrain(terrain::Command),
    /// Check a CGF against the contract
    Conformance(conformance::Arguments),
    /// Show where each federate of a running federation is, and who waits for whom
    Status(status::Arguments),
    /// Pause, resume, step, pace or stop a running federation
    Clock(clock::Arguments),
    /// Print a script that completes commands and flags in a shell
    Completions {
        /// The shell that is to read it
        shell: Shell,
    },
    /// Be the broker of federations (`run` starts this and those below by itself)
    Broker(sandtable_broker::program::Arguments),
    /// Be the C2 gateway of an exercise
    C2Gateway(sandtable_c2_gateway::Arguments),
    /// Be one side's command agents
    Mas(sandtable_mas::Arguments),
    /// Be the analyst of an exercise
    Analyst(sandtable_analyst::Arguments),
    /// Be the computer generated forces
    Cgf(sandtable_cgf::Arguments),
    /// Be the computer generated forces, playing each platoon as one body
    CgfAggregate(sandtable_cgf_aggregate::Arguments),
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Run(arguments) => arguments.run(),
        Command::Demo(arguments) => arguments.run(),
        Command::Batch(arguments) => arguments.run(),
        Command::Merge(arguments) => arguments.run(),
        Command::Plan(arguments) => arguments.run(),
        Command::Replay(arguments) => branches::replay(&arguments).map_err(|error| vec![error]),
        Command::Serve(arguments) => arguments.run(),
        Command::Send(arguments) => match arguments.run() {
            Ok(status) => return status,
            Err(error) => Err(vec![error]),
        },
        Command::Convert(arguments) => arguments.run(),
        Command::Explain(arguments) => arguments.run().map_err(|error| vec![error]),
        Command::Analyse(arguments) => arguments.run().map_err(|error| vec![error]),
        Command::Doctrine(arguments) => arguments.run().map_err(|error| vec![error]),
        Command::Check(arguments) => return arguments.run(),
        Command::Host(arguments) => arguments.run(),
        Command::Join(arguments) => match arguments.run() {
            Ok(status) => return status,
            Err(errors) => Err(errors),
        },
        Command::Credentials(command) => command.run().map_err(|error| vec![error]),
        Command::Health(arguments) => arguments.run().map_err(|error| vec![error]),
        Command::Init { dir, if_empty: true }
            if dir.read_dir().is_ok_and(|mut it| it.next().is_some()) =>
        {
            Ok(())
        }
        Command::Init { dir, .. } => init(&dir).map_err(|error| vec![error]),
        Command::Terrain(command) => command.run().map_err(|error| vec![error]),
        Command::Conformance(arguments) => return arguments.run(),
        Command::Status(arguments) => arguments.run().map_err(|error| vec![error]),
        Command::Clock(arguments) => arguments.run().map_err(|error| vec![error]),
        Command::Completions { shell } => {
            terminal::print(&completions(shell));
            Ok(())
        }
        Command::Broker(arguments) => return arguments.run(),
        Command::C2Gateway(arguments) => return arguments.run(),
        Command::Mas(arguments) => return arguments.run(),
        Command::Analyst(arguments) => return arguments.run(),
        Command::Cgf(arguments) => return arguments.run(),
        Command::CgfAggregate(arguments) => return arguments.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(diagnostics) => {
            terminal::complain(&diagnostics);
            ExitCode::FAILURE
        }
    }
}

fn init(folder: &Path) -> Result<(), Diagnostic> {
    let paths = sandtable_exercise::write_built_in(folder)?;
    let list: String = paths.iter().map(|path| format!("  {}\n", path.display())).collect();
    terminal::print(&format!(
        "Wrote the built-in exercise:\n{list}\nPlay it with: sandtable run {}\n",
        folder.display()
    ));
    Ok(())
}

fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "sandtable", &mut script);
    String::from_utf8_lossy(&script).into()
}
