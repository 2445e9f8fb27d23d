//! `sandtable health`.

use sandtable_input::Diagnostic;
use sandtable_sdk::federate_status::State;

use crate::address::{Address, diagnose};
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    address: Address,
    /// Also check that something listens on this port of this machine
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
}

impl Arguments {
    pub fn run(self) -> Result<(), Diagnostic> {
        if let Some(port) = self.port {
            std::net::TcpStream::connect(("127.0.0.1", port)).map_err(|error| {
                Diagnostic::error(format!("nothing listens on port {port}: {error}"))
            })?;
        }
        let reply = self.address.connect()?.status_reply().map_err(diagnose)?;
        for status in &reply.federations {
            let own = status.federates.iter().find(|federate| federate.name == reply.caller);
            match (&status.result, own.map(|federate| federate.state())) {
                (Some(result), _) if result.failed => {
                    return Err(Diagnostic::error(format!(
                        "the run has failed: {}",
                        result.reason
                    )));
                }
                (None, Some(State::Absent | State::Lost | State::Evicted)) => {
                    return Err(Diagnostic::error(format!("{} is not joined", reply.caller)));
                }
                _ => {}
            }
        }
        terminal::print("healthy\n");
        Ok(())
    }
}
