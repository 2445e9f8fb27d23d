//! Giving and cancelling tasks.

use std::time::Duration;

use sandtable_c2::compose::{self, CANCEL};
use sandtable_c2::{Dialect, id_key};
use sandtable_proto::bml::RulesOfEngagement;
use serde::Deserialize;

use crate::access::Role;
use crate::history::usual_name;
use crate::{Answer, Request, Shared, lock};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TaskForm {
    unit: String,
    verb: String,
    route: Vec<[f64; 2]>,
    objective: Vec<[f64; 2]>,
    phase_line: Vec<[f64; 2]>,
    /// In seconds from the start.
    not_before: Option<f64>,
    /// A task's id, and whether to wait for its end.
    after: Option<(String, bool)>,
    replaces: Option<String>,
    rules: i32,
    /// Otherwise it is C2SIM.
    is_cbml: bool,
}

impl Shared {
    /// The order that a form comes to, without sending it.
    pub(crate) fn write_task(&self, role: Role, form: TaskForm) -> Result<String, Answer> {
        let dialect = form.dialect();
        let (_, task) = self.task_of(role, form)?;
        let document = write(&task, dialect)?;
        // Or the next that is saved would have the same id, and so replace this one.
        lock(&self.drafts).used_ids.insert(task.id);
        Ok(document)
    }

    pub(crate) fn send_task(&self, role: Role, form: TaskForm) -> Result<Answer, Answer> {
        let ((host, has_started), dialect) = (self.host()?, form.dialect());
        let (force, mut task) = self.task_of(role, form)?;
        let wording = write(&compose::Task { id: String::new(), ..task.clone() }, dialect).ok();
        let earlier = lock(&self.drafts).unaccepted.remove(&force);
        if let Some((_, id)) =
            earlier.filter(|(words, _)| has_started && Some(words) == wording.as_ref())
        {
            task.id = id;
        }
        let id = task.id.clone();
        let is_nowhere = task.route.is_empty() && task.objective.is_empty() && task.verb != CANCEL;
        let mut answer = match (has_started, task.replaces.clone()) {
            (true, _) => {
                host.ask(Request::Send(format!("{id}.xml"), write(&task, dialect)?.into()))
            }
            (false, None) => self.redraft_tasks(force, |tasks| tasks.push(task))?,
            (false, Some(old)) => self.replace_draft(force, &old, task)?,
        };
        if !answer.is_done {
            lock(&self.drafts).unaccepted.extend(wording.map(|words| (force, (words, id))));
        } else {
            answer.message = format!("task {id} is accepted");
            lock(&self.drafts).used_ids.insert(id);
        }
        if role != Role::Instructor {
            // Like flaws are told of together, and so with those of other sides' orders.
            answer.warnings.clear();
            answer.errors.clear();
            answer.warnings.extend(
                is_nowhere.then(|| {
                    "it has no route or objective, and is done where the unit stands".into()
                }),
            );
        }
        Ok(answer)
    }

    /// Before the start, a task is struck out of its order, or another is put in its place under its id.
    fn replace_draft(&self, force: u32, old: &str, task: compose::Task) -> Result<Answer, Answer> {
        if !lock(&self.drafts).ids(Some(force)).contains(&old) {
            return Err(Answer::refused(
                "that task comes from a file; it can be changed once the exercise has started",
            ));
        }
        self.redraft_tasks(force, |tasks| match task.verb == CANCEL {
            true => tasks.retain(|it| it.id != old),
            false => {
                let new = compose::Task { id: old.into(), replaces: None, ..task };
                tasks.iter_mut().filter(|it| it.id == old).for_each(|it| *it = new.clone());
            }
        })
    }

    pub(super) fn redraft_tasks(
        &self,
        force: u32,
        change: impl FnOnce(&mut Vec<compose::Task>),
    ) -> Result<Answer, Answer> {
        let host = self.host()?.0;
        let mut drafts = lock(&self.drafts);
        let (tasks, name) = (
            drafts.tasks.entry(force).or_default(),
            format!("{}-{force}-tasks", usual_name(force).to_lowercase()),
        );
        let mut next = tasks.clone();
        change(&mut next);
        let is_gone =
            |id: &String| tasks.iter().any(|it| it.id == *id) && next.iter().all(|it| it.id != *id);
        for task in &next {
            if let Some((id, _)) = task.after.as_ref().filter(|(id, _)| is_gone(id)) {
                return Err(Answer::refused(format!(
                    "task {0} waits for task {id}; cancel {0} first",
                    task.id
                )));
            }
        }
        let document = (!next.is_empty()).then(|| compose::order(&name, &next, Dialect::C2sim).0);
        let answer = host.ask(Request::Redraft(format!("{name}.xml"), document));
        answer.is_done.then(|| *tasks = next);
        Ok(answer)
    }

    /// A trainee's unit and tasks are looked for in its own picture alone, so it can neither command nor
    /// learn of another side's.
    fn task_of(&self, role: Role, form: TaskForm) -> Result<(u32, compose::Task), Answer> {
        let points = |all: &[[f64; 2]]| {
            all.iter().map(|&it| self.locate_on_terrain(it)).collect::<Result<Vec<_>, _>>()
        };
        let (route, objective, phase_line) =
            (points(&form.route)?, points(&form.objective)?, points(&form.phase_line)?);
        let used = lock(&self.drafts).used_ids.clone();
        let history = self.read();
        let found = history.find(role.picture(None), &form.unit);
        let (force, side, _) = found.ok_or(Answer::refused("your side has no such unit"))?;
        let has = |id: &str| side.tasks.values().any(|task| id_key(&task.order.id) == id_key(id));
        if form.replaces.iter().chain(form.after.iter().map(|it| &it.0)).any(|id| !has(id)) {
            return Err(Answer::refused("your side has no such task"));
        }
        let ids =
            (side.tasks.len() + 1..).map(|number| format!("{}{number}", &usual_name(force)[..1]));
        let not_before =
            form.not_before.map(|it| Duration::try_from_secs_f64(it.round())).transpose();
        let task = compose::Task {
            id: ids.into_iter().find(|id| !has(id) && !used.contains(id)).unwrap_or_default(),
            unit: form.unit,
            verb: form.verb,
            route,
            objective,
            phase_line,
            not_before: not_before.map_err(|_| Answer::refused("that is no time to start"))?,
            after: form.after,
            replaces: form.replaces,
            rules: RulesOfEngagement::try_from(form.rules).unwrap_or_default(),
        };
        Ok((force, task))
    }
}

fn write(task: &compose::Task, dialect: Dialect) -> Result<String, Answer> {
    let (document, losses) = compose::order(&task.id, std::slice::from_ref(task), dialect);
    let reason = "C-BML has no rules of engagement, and one start condition; use C2SIM";
    losses.is_empty().then_some(document).ok_or(Answer::refused(reason))
}

impl TaskForm {
    fn dialect(&self) -> Dialect {
        if self.is_cbml { Dialect::Ibml09 } else { Dialect::C2sim }
    }
}
