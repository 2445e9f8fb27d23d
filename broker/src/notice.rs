use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;

use sandtable_proto::LogicalTime;
use serde::{Deserialize, Serialize};
use tracing::{error, info, warn};

use crate::Ending;

/// Something that has happened to a broker: a JSON line on its standard output, and a line in its log.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "notice", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields of each case say what they are")]
pub enum Notice {
    /// Federates can connect.
    Listening { address: SocketAddr },
    /// A federation can be joined. Its recording and journal go into the folder.
    Created { federation: String, folder: Option<PathBuf> },
    /// A federate has joined.
    Joined { federation: String, federate: String },
    /// A federate has resigned or, if there is an error, been evicted.
    Left { federation: String, federate: String, error: Option<String> },
    /// A federate of a federation that recovers has lost its connection, and is waited for.
    Lost { federation: String, federate: String },
    /// It has gone on with its session.
    Resumed { federation: String, federate: String },
    /// The federation is played again from its journal, up to this time.
    Recovering { federation: String, time_us: i64, cause: String },
    /// It has got there, with all the same as before.
    Recovered { federation: String },
    /// Time has moved on. Only a supervised broker says so.
    Progress { federation: String, time_us: i64 },
    /// Federates have waited a while for one that does not go on.
    Stalled { federation: String, cause: String },
    /// The stall is over.
    Moving { federation: String },
    /// A federation is over, and its files are closed.
    Ended {
        federation: String,
        #[serde(flatten)]
        ending: Ending,
    },
}

impl Notice {
    pub(crate) fn publish(&self) {
        self.log();
        if let Ok(line) = serde_json::to_string(self) {
            // With nobody left to read it, the federation can still end in good order.
            let _ = writeln!(io::stdout(), "{line}");
        }
    }

    fn log(&self) {
        match self {
            Self::Listening { address } => info!("listening on {address}"),
            Self::Created { federation, .. } => info!(federation, "created"),
            Self::Joined { federation, federate } => info!(federation, "{federate} joined"),
            Self::Left { federation, error: Some(error), .. } => warn!(federation, "{error}"),
            Self::Left { federation, federate, .. } => info!(federation, "{federate} resigned"),
            Self::Lost { federation, federate } => {
                warn!(federation, "{federate} is lost, and is waited for")
            }
            Self::Resumed { federation, federate } => info!(federation, "{federate} is back"),
            Self::Recovering { federation, time_us, cause } => {
                warn!(
                    federation,
                    "{cause}; playing again up to {}",
                    LogicalTime::from_micros(*time_us)
                );
            }
            Self::Recovered { federation } => info!(federation, "caught up"),
            Self::Progress { .. } => {}
            Self::Stalled { federation, cause } => warn!(federation, "stalled: {cause}"),
            Self::Moving { federation } => info!(federation, "moving again"),
            Self::Ended { federation, ending: Ending { time_us, digest, reason, failed } } => {
                let time = LogicalTime::from_micros(*time_us);
                match failed {
                    true => error!(federation, "failed at {time}: {reason}"),
                    false => info!(federation, digest, "ended at {time}: {reason}"),
                }
            }
        }
    }
}
