use std::cell::RefCell;
use std::time::Duration;

use sandtable_analyst::Analyst;
use sandtable_broker::{Archive, Core, Pace};
use sandtable_c2_gateway::{Gateway, Outcome};
use sandtable_mas::Mas;
use sandtable_planner::Listener;
use sandtable_sdk::{Error, Federation, LocalBroker, LogicalTime};

use super::{Atlases, Launch, Results, Witness};
use crate::roster::{ANALYST, GATEWAY, PLANNER};
use crate::{Backend, Exercise, RunFolder};

/// How much logical time passes between looks at the interrupt.
const SLICE: Duration = Duration::from_secs(30);

pub(super) fn run(
    launch: &Launch,
    exercise: &Exercise,
    (federation, atlases): (Federation, &Atlases),
    folder: Option<&RunFolder>,
    witness: Witness,
) -> Result<Results, String> {
    let Backend::Own(cgf) = exercise.inputs.backend else {
        return Err("an outside CGF is a process of its own; leave out --in-process".into());
    };
    let findings = RefCell::new(Vec::new());
    let mut broker = LocalBroker::new(federation.await_all()).map_err(|error| error.to_string())?;
    let archive = folder.map(|folder| Archive::create(folder.path(), broker.core())).transpose();
    let mut archive = archive.map_err(|error| error.message)?;
    let record = |core: &mut Core| {
        while let Some(record) = core.poll_record() {
            let written = archive.as_mut().map_or(Ok(()), |archive| archive.write(&record));
            let taken =
                written.map_err(|it| it.message).and_then(|()| witness(core.catalogue(), &record));
            taken.unwrap_or_else(|cause| core.handle_failure(cause));
        }
    };
    let atlas = exercise.grid.as_ref().map(|grid| atlases.of(&grid.terrain));
    let reports = folder.map(RunFolder::reports);
    let join_and_play = || -> Result<Outcome, Error> {
        for entry in exercise.inputs.past.iter().flat_map(|past| past.script(exercise.inputs.seed))
        {
            broker.core().handle_replay(entry).map_err(Error::Setup)?;
        }
        let gateway =
            broker.join(GATEWAY, |briefing| Gateway::new(briefing, reports.as_deref()))?;
        exercise
            .cgf_names()
            .iter()
            .try_for_each(|name| cgf.join(&mut broker, name, atlas.clone()))?;
        for name in exercise.mas_names() {
            broker.join(&name, |briefing| Mas::on(briefing, atlas.clone()))?;
        }
        if exercise.inputs.has_analyst {
            let keep = |finding| {
                findings.borrow_mut().push(finding);
                Ok(())
            };
            broker.join(ANALYST, |briefing| Analyst::new(briefing, keep))?;
        }
        if let Some(log) = &exercise.planner {
            broker.join(PLANNER, |briefing| Listener::new(briefing, log.clone()))?;
        }
        let past = exercise.branched_at().unwrap_or_default();
        play(launch, &mut broker, LogicalTime::ZERO + past, record)?;
        Ok(gateway.borrow().outcome())
    };
    let outcome = join_and_play();
    if let Err(error) = &outcome {
        broker.core().handle_failure(error.to_string());
    }
    let ending = broker.core().ending().cloned().ok_or("the federation did not end")?;
    let closed = archive.map_or(Ok(()), |archive| archive.finish(&ending));
    match outcome {
        Ok(outcome) if !ending.failed => closed
            .map(|()| Results { ending, outcome, findings: findings.take() })
            .map_err(|it| it.message),
        _ => Err(ending.reason),
    }
}

fn play(
    launch: &Launch,
    broker: &mut LocalBroker,
    paced_from: LogicalTime,
    mut record: impl FnMut(&mut Core),
) -> Result<(), Error> {
    let (mut pace, mut time) = (None, LogicalTime::ZERO);
    while broker.run_and_record(time, &mut record)?.is_none() {
        (launch.progress)(time);
        if let Some(reason) = launch.interruption() {
            return Err(Error::Failed(reason));
        }
        if pace.is_none() && time >= paced_from {
            pace = launch.speed.map(|speed| Pace::start(time, speed));
        }
        time = time + SLICE;
        if let Some(pace) = pace.filter(|pace| pace.now() < time) {
            std::thread::sleep(Pace::TICK);
            time = time.min(pace.now());
        }
    }
    Ok(())
}
