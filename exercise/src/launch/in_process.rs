use std::time::Duration;

use sandtable_broker::{Archive, Core, Ending, Pace};
use sandtable_c2_gateway::{Gateway, Outcome};
use sandtable_cgf::Cgf;
use sandtable_mas::Mas;
use sandtable_sdk::{Error, Federation, LocalBroker, LogicalTime};

use super::Launch;
use crate::roster::{CGF, GATEWAY};
use crate::{Exercise, RunFolder};

/// How much logical time passes between looks at the interrupt.
const SLICE: Duration = Duration::from_secs(30);

pub(super) fn run(
    launch: &Launch,
    exercise: &Exercise,
    federation: Federation,
    folder: &RunFolder,
) -> Result<(Ending, Outcome), String> {
    let mut gateway = None;
    let slot = &mut gateway;
    let mut broker = LocalBroker::new(federation).map_err(|error| error.to_string())?;
    let mut archive =
        Archive::create(folder.path(), broker.core()).map_err(|error| error.message)?;
    let played = broker
        .join(GATEWAY, move |briefing| Ok(slot.insert(Gateway::new(briefing, &folder.reports())?)))
        .and_then(|()| broker.join(CGF, Cgf::new))
        .and_then(|()| exercise.mas_names().try_for_each(|name| broker.join(&name, Mas::new)))
        .and_then(|()| play(launch, &mut broker, &mut archive));
    if let Err(error) = played {
        broker.core().handle_failure(error.to_string());
    }
    let ending = broker.core().ending().cloned().ok_or("the federation did not end")?;
    drop(broker);
    let closed = archive.finish(&ending).map_err(|error| error.message);
    match gateway {
        Some(gateway) if !ending.failed => closed.map(|()| (ending, gateway.outcome())),
        _ => Err(ending.reason),
    }
}

fn play(launch: &Launch, broker: &mut LocalBroker, archive: &mut Archive) -> Result<(), Error> {
    let pace = launch.speed.map(|speed| Pace::start(LogicalTime::ZERO, speed));
    let mut time = LogicalTime::ZERO;
    let mut record = |core: &mut Core| archive.drain(core);
    while broker.run_and_record(time, &mut record)?.is_none() {
        (launch.progress)(time);
        if let Some(reason) = launch.interruption() {
            return Err(Error::Failed(reason));
        }
        time = time + SLICE;
        if let Some(pace) = pace.filter(|pace| pace.now() < time) {
            std::thread::sleep(Pace::TICK);
            time = time.min(pace.now());
        }
    }
    Ok(())
}
