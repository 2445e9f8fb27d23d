use std::time::Duration;

use sandtable_broker::{Archive, Core, Ending, Pace};
use sandtable_c2_gateway::{Gateway, Outcome};
use sandtable_mas::Mas;
use sandtable_sdk::{Error, Federation, LocalBroker, LogicalTime};

use super::Launch;
use crate::roster::GATEWAY;
use crate::{Backend, Exercise, RunFolder};

/// How much logical time passes between looks at the interrupt.
const SLICE: Duration = Duration::from_secs(30);

pub(super) fn run(
    launch: &Launch,
    exercise: &Exercise,
    federation: Federation,
    folder: &RunFolder,
) -> Result<(Ending, Outcome), String> {
    let Backend::Own(cgf) = exercise.inputs.backend else {
        return Err("an outside CGF is a process of its own; leave out --in-process".into());
    };
    let mut broker = LocalBroker::new(federation).map_err(|error| error.to_string())?;
    let mut archive =
        Archive::create(folder.path(), broker.core()).map_err(|error| error.message)?;
    let mut join_and_play = || -> Result<Outcome, Error> {
        let gateway = broker.join(GATEWAY, |briefing| Gateway::new(briefing, &folder.reports()))?;
        exercise.cgf_names().iter().try_for_each(|name| cgf.join(&mut broker, name))?;
        exercise.mas_names().try_for_each(|name| broker.join(&name, Mas::new).map(drop))?;
        play(launch, &mut broker, &mut archive)?;
        Ok(gateway.borrow().outcome())
    };
    let outcome = join_and_play();
    if let Err(error) = &outcome {
        broker.core().handle_failure(error.to_string());
    }
    let ending = broker.core().ending().cloned().ok_or("the federation did not end")?;
    let closed = archive.finish(&ending).map_err(|error| error.message);
    match outcome {
        Ok(outcome) if !ending.failed => closed.map(|()| (ending, outcome)),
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
