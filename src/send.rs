//! `sandtable send`.

use std::path::PathBuf;
use std::process::ExitCode;

use sandtable_access::{CREDENTIALS_VARIABLE, Credentials};
use sandtable_c2::{Command, Kind, Outline};
use sandtable_c2_gateway::live::{Receipt, Verdict};
use sandtable_input::{Diagnostic, Source, read_bytes};
use sandtable_proto::LogicalTime;

use crate::gateway::Gateway;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenarios, orders, reports or system commands; the scenarios go first
    #[arg(value_name = "FILE", required_unless_present = "command")]
    files: Vec<PathBuf>,
    /// Send this C2SIM system command, after any files
    #[arg(long, value_name = "NAME")]
    command: Option<Plain>,
    /// The gateway's address [default: that of the one live exercise in runs/, or 127.0.0.1:8642]
    #[arg(long, value_name = "HOST:PORT", env = "SANDTABLE_GATEWAY")]
    to: Option<String>,
    /// For a gateway that has credentials, which --to must name: the instructor's
    #[arg(long, value_name = "DIR", env = CREDENTIALS_VARIABLE)]
    credentials: Option<PathBuf>,
    /// The output folder of a live exercise
    #[arg(long, value_name = "DIR", conflicts_with = "to")]
    run: Option<PathBuf>,
    /// Print each receipt as a JSON object on a line
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Plain {
    Start,
    Pause,
    Resume,
    Stop,
    Reset,
}

impl Arguments {
    /// Fails at the first document that is refused, since the later ones may depend on it.
    pub fn run(self) -> Result<ExitCode, Diagnostic> {
        let documents = self.documents()?;
        let gateway = match (&self.to, &self.run) {
            (Some(address), _) => match &self.credentials {
                Some(path) => Gateway::secured(address, &Credentials::read(path)?)?,
                None => Gateway::at(address),
            },
            (None, Some(folder)) => Gateway::of_run(folder)?,
            (None, None) => Gateway::find()?,
        };
        // No document is given to a program that is something else.
        gateway.standing()?;
        let mut status = ExitCode::SUCCESS;
        for (index, (name, bytes)) in documents.iter().enumerate() {
            let receipt = gateway.send(name, bytes)?;
            terminal::print(&if self.json {
                to_json(name, &receipt)
            } else {
                describe(name, &receipt)
            });
            if receipt.status == Verdict::Refused {
                let unsent = documents[index + 1..].iter();
                unsent.for_each(|(name, _)| terminal::log(&format!("{name}: not sent\n")));
                return Ok(ExitCode::FAILURE);
            }
            if !(receipt.errors.is_empty() && receipt.refused_tasks.is_empty()) {
                status = ExitCode::FAILURE;
            }
        }
        Ok(status)
    }

    fn documents(&self) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
        let read = |path: &PathBuf| Ok((path.display().to_string(), read_bytes(path)?));
        let mut documents = self.files.iter().map(read).collect::<Result<Vec<_>, Diagnostic>>()?;
        documents.sort_by_cached_key(|(name, bytes)| {
            let identity =
                Source::decode(name, bytes).ok().and_then(|it| Outline::read(&it).identity);
            !matches!(identity, Some((Kind::Scenario, _)))
        });
        let command = self.command.map(|command| match command {
            Plain::Start => Command::Start,
            Plain::Pause => Command::Pause,
            Plain::Resume => Command::Resume,
            Plain::Stop => Command::Stop,
            Plain::Reset => Command::Reset,
        });
        documents.extend(command.map(|it| (it.name().into(), it.to_xml().into_bytes())));
        Ok(documents)
    }
}

fn to_json(name: &str, receipt: &Receipt) -> String {
    let mut object = serde_json::json!(receipt);
    object["file"] = name.into();
    format!("{object}\n")
}

pub fn describe(name: &str, receipt: &Receipt) -> String {
    let Receipt { status, message, time_s, refused_tasks, errors, warnings, .. } = receipt;
    let time = time_s.map(|it| format!(" at {}", LogicalTime::from_secs(it as i64)));
    let mut text = format!("{name}: {}{}: {message}\n", status.name(), time.unwrap_or_default());
    text.extend(
        (!refused_tasks.is_empty())
            .then(|| format!("  refused tasks: {}\n", refused_tasks.join(", "))),
    );
    text.extend(errors.iter().map(|line| format!("  error: {line}\n")));
    text.extend(warnings.iter().map(|line| format!("  warning: {line}\n")));
    text
}
