//! `sandtable join`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use sandtable_access::{BROKER, CREDENTIALS_VARIABLE, Credentials, INSTRUCTOR};
use sandtable_broker::parse_patience;
use sandtable_exercise::hosting::Member;
use sandtable_exercise::{Exercise, Overrides};
use sandtable_input::Diagnostic;
use sandtable_sdk::Dial;
use sandtable_sdk::program::{BROKER_VARIABLE, conclude, log};
use signal_hook::consts::{SIGINT, SIGTERM};

#[derive(clap::Args)]
pub struct Arguments {
    /// A copy of the exercise: refuse to take part in any other [default: take the broker's]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The address of `sandtable host`
    #[arg(long, value_name = "HOST:PORT", env = BROKER_VARIABLE)]
    broker: String,
    /// Those of the part to play
    #[arg(long, value_name = "DIR", env = CREDENTIALS_VARIABLE, required_unless_present = "name")]
    credentials: Option<PathBuf>,
    /// With no credentials, the part to play: gateway, viewer, mas-1, cgf-1 and so on
    #[arg(long)]
    name: Option<String>,
    /// How long to wait for a broker that is not there
    #[arg(long, value_name = "TIME", default_value = "forever", value_parser = parse_patience)]
    wait: Duration,
    /// Where a gateway or a viewer listens [default: 127.0.0.1:8642, or a free port]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<SocketAddr>,
    /// Have a gateway write the reports into this folder
    #[arg(long, value_name = "DIR")]
    reports: Option<PathBuf>,
    /// Have a viewer show this map: a GeoTIFF, or a PNG or JPEG file with a world file beside it
    #[arg(long, value_name = "FILE")]
    backdrop: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode, Vec<Diagnostic>> {
        leave_at_a_signal().map_err(|error| vec![error])?;
        let own =
            (!self.files.is_empty()).then(|| Exercise::load(&self.files, &Overrides::default()));
        let (own, member) = (own.transpose()?, self.member().map_err(|error| vec![error])?);
        Ok(conclude(member.join(own.as_ref())))
    }

    fn member(self) -> Result<Member, Diagnostic> {
        let Self { broker, credentials, name, wait, listen, reports, backdrop, .. } = self;
        let dial = credentials.iter().fold(Dial::new(&broker).patience(wait), Dial::credentials);
        let credentials = credentials.as_deref().map(Credentials::read).transpose()?;
        let name = name.or(credentials.as_ref().map(|it| it.name.clone())).unwrap_or_default();
        if [BROKER, INSTRUCTOR].contains(&name.as_str()) {
            return Err(Diagnostic::error(format!("the {name} is no part that joins"))
                .help("give the credentials of the gateway, the viewer, a MAS or a CGF"));
        }
        Ok(Member { dial, credentials, name, listen, reports, backdrop, tell: log })
    }
}

/// It has nothing to save. As the first process of a container it would otherwise ignore these.
fn leave_at_a_signal() -> Result<(), Diagnostic> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(
            signal,
            128 + signal,
            Arc::new(true.into()),
        )
        .map_err(|error| Diagnostic::error(format!("cannot catch Ctrl-C: {error}")))?;
    }
    Ok(())
}
