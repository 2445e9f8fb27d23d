//! `sandtable status`.

use std::time::Duration;

use sandtable_broker::{absence, explain};
use sandtable_input::Diagnostic;
use sandtable_sdk::federate_status::{State, Wait};
use sandtable_sdk::{FederateStatus, FederationStatus, LogicalTime};
use serde_json::{Value, json};

use crate::address::{Address, diagnose};
use crate::{clock, terminal};

const HEADINGS: [&str; 7] = ["Federate", "State", "Time", "Wants", "Lookahead", "Timing", "Queue"];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    address: Address,
    /// Print one JSON object for each federation and line
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<(), Diagnostic> {
        let broker = self.address.connect();
        if let Some(lobby) = broker.is_err().then(|| self.address.lobby()).flatten() {
            let (state, clients) = (&lobby.state, lobby.clients);
            terminal::print(&match self.json {
                true => format!("{}\n", json!(lobby)),
                false => format!("The live exercise is {state}. Clients: {clients}.\n"),
            });
            return Ok(());
        }
        let federations = broker?.status().map_err(diagnose)?;
        let text = match (self.json, federations.is_empty()) {
            (true, _) => {
                federations.iter().map(|status| format!("{}\n", to_json(status))).collect()
            }
            (false, true) => "The broker has no federation.\n".into(),
            (false, false) => federations.iter().map(describe).collect::<Vec<_>>().join("\n"),
        };
        terminal::print(&text);
        Ok(())
    }
}

fn describe(status: &FederationStatus) -> String {
    if let Some(result) = &status.result {
        let time = LogicalTime::from_micros(status.clock.unwrap_or_default().time_us);
        let (name, reason) = (&status.name, &result.reason);
        return match result.failed {
            true => format!("Federation {name} failed at {time}: {reason}.\n"),
            false => format!(
                "Federation {name} ended at {time}, as {reason}. Digest: {}.\n",
                result.digest
            ),
        };
    }
    let phase = match (&status.stop, status.started) {
        _ if let Some(words) = absence(status).filter(|_| status.started || status.catching_up) => {
            format!("; {words}")
        }
        (Some(reason), _) => format!("; stopping, since {reason}"),
        (None, false) => "; not started".into(),
        (None, true) => String::new(),
    };
    let clock = clock::describe(status.clock.unwrap_or_default());
    let title = format!("Federation {}: {clock}{phase}. Objects: {}.", status.name, status.objects);
    let rows: Vec<_> = status.federates.iter().map(row).collect();
    let failures = status.federates.iter().filter(|federate| federate.state() == State::Evicted);
    let failures =
        failures.map(|federate| format!("{} failed: {}", federate.name, federate.failure));
    let remarks: String =
        explain(status).into_iter().chain(failures).map(|line| line + "\n").collect();
    format!("{title}\n\n{}{remarks}", terminal::table(HEADINGS, rows))
}

fn row(federate: &FederateStatus) -> [String; HEADINGS.len()] {
    let (name, state) = (federate.name.clone(), word(federate.state().as_str_name()));
    let time = |micros| LogicalTime::from_micros(micros).to_string();
    let Some(timing) = federate.timing else {
        let none = String::new;
        return [name, state, none(), none(), none(), none(), none()];
    };
    let lookahead =
        timing.lookahead_us.map(|us| format!("{:?}", Duration::from_micros(us.unsigned_abs())));
    let role = match (timing.watcher, lookahead.is_some(), timing.constrained) {
        (true, _, _) => "watcher",
        (_, true, true) => "managed",
        (_, true, false) => "regulating",
        (_, false, true) => "constrained",
        (_, false, false) => "free",
    };
    let queue = match federate.queued_messages {
        0 => "0".into(),
        count => format!("{count} ({} KiB)", federate.queued_bytes.div_ceil(1024)),
    };
    let wants = federate.requested_us.map(time).unwrap_or_default();
    [name, state, time(federate.time_us), wants, lookahead.unwrap_or_default(), role.into(), queue]
}

fn to_json(status: &FederationStatus) -> Value {
    let clock = status.clock.unwrap_or_default();
    let federate = |federate: &FederateStatus| {
        let timing = federate.timing.unwrap_or_default();
        json!({
            "name": federate.name,
            "state": word(federate.state().as_str_name()),
            "time_us": federate.time_us,
            "requested_us": federate.requested_us,
            "available_us": federate.available_us,
            "lookahead_us": timing.lookahead_us,
            "constrained": timing.constrained,
            "watcher": timing.watcher,
            "queued_messages": federate.queued_messages,
            "queued_bytes": federate.queued_bytes,
            "wait": (federate.wait() != Wait::Unspecified).then(|| word(federate.wait().as_str_name())),
            "waits_for": federate.waits_for,
            "point": (federate.wait() == Wait::Point).then_some(&federate.point),
            "failure": (federate.state() == State::Evicted).then_some(&federate.failure),
            "steps": federate.steps,
        })
    };
    json!({
        "name": status.name,
        "time_us": clock.time_us,
        "paused": clock.paused,
        "speed": clock.speed,
        "started": status.started,
        "stop": status.stop,
        "catching_up": status.catching_up,
        "stalled": status.stalled,
        "result": status.result.as_ref().map(|it| json!({ "digest": it.digest, "reason": it.reason, "failed": it.failed })),
        "objects": status.objects,
        "federates": status.federates.iter().map(federate).collect::<Vec<_>>(),
    })
}

/// Makes `waiting` of `STATE_WAITING`.
fn word(name: &str) -> String {
    name.split_once('_').map_or(name, |(_, word)| word).to_lowercase()
}
