//! The statuses of each task. Every trial lasts until all its tasks are due.

use sandtable_proto::bml::task_status::{Cause, State};

use crate::check::{Judgement, require};
use crate::script::Task;
use crate::transcript::Transcript;

pub(super) fn judge(transcript: &Transcript) -> Judgement {
    for (second, status) in transcript.statuses() {
        let (name, number) = (&status.aggregate, status.task);
        let was_given =
            transcript.script.tasks().any(|task| task.aggregate == name && task.number == number);
        require!(
            was_given,
            "task {number} of \"{name:.40}\" got a status at {second} s, but no order"
        );
    }
    transcript.script.tasks().try_for_each(|task| judge_task(transcript, &task))
}

fn judge_task(transcript: &Transcript, task: &Task) -> Judgement {
    let Task { aggregate: name, number, .. } = *task;
    let (second, ending) = transcript.ending(name, number)?;
    let (state, which) = (ending.state(), format!("task {number} of \"{name:.40}\""));
    let own = transcript.statuses().filter(|(_, s)| s.aggregate == name && s.task == number);
    if let Some((later, again)) = own.skip_while(|(_, s)| s.state() == State::Running).nth(1) {
        let again = again.state();
        return Err(format!("{which} was {state:?} at {second} s, and {again:?} at {later} s"));
    }
    let is_replaced =
        transcript.script.tasks().any(|other| other.aggregate == name && other.number > number);
    let is_moving = transcript.aggregates.get(name).is_some_and(|own| !own.is_at_rest(second));
    let fault = match state {
        State::Completed if is_moving => "while the aggregate was not at rest",
        State::Aborted if !is_replaced => "though no task replaced it",
        State::Failed if ending.reason.is_empty() => "with no reason",
        State::Failed if ending.cause() == Cause::Unspecified => "with no cause",
        State::Unspecified => "which is no state",
        _ => return Ok(()),
    };
    Err(format!("{which} was {state:?} at {second} s, {fault}"))
}
