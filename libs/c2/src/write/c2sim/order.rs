//! C2SIM orders.

use std::time::Duration;

use sandtable_proto::bml::RulesOfEngagement;
use uuid::Uuid;

use super::{NOBODY, graphic, location, message};
use crate::id::is_uuid;
use crate::model::{Graphic, Reference, Role, Task, TaskDetail, When};
use crate::write::xml::Xml;
use crate::write::{Draft, Losses, graphic_id, time};
use crate::{Dialect, id_key};

/// The verbs that are not spelt in capitals.
const WORDS: &str = "AssistOtherUnit ExecutePlanPhase HoldInPlace MoveToLocation Observe \
    OrientToLocation ReportPosition UseCapability";

pub(crate) fn document(draft: &Draft, dialect: Dialect, losses: &mut Losses) -> String {
    let heading = &draft.documents.orders[draft.index].heading;
    message(dialect, &draft.id(), "Request", |xml| {
        xml.nest("DomainMessageBody/OrderBody", |xml| {
            xml.leaf("FromSender", unit(draft, heading.tasker.as_deref().unwrap_or_default()));
            xml.leaf("ToReceiver", NOBODY);
            draft.graphics().for_each(|it| graphic(xml, it));
            draft.tasks().filter_map(own_area).for_each(|it| graphic(xml, &it));
            xml.leaf("IssuedTime/IsoDateTime", time::iso(heading.date));
            xml.leaf("OrderID", id_key(&draft.id()));
            for (task, detail) in draft.tasks() {
                note_losses(draft, task, detail, losses);
                for taskee in Draft::taskees(task) {
                    xml.nest("Task/ManeuverWarfareTask", |xml| {
                        write_task(xml, draft, (task, detail), taskee)
                    });
                }
            }
        });
    })
}

fn note_losses(draft: &Draft, task: &Task, detail: &TaskDetail, losses: &mut Losses) {
    let spans = detail.dependencies.iter().map(|it| it.delay).chain(detail.duration);
    let mut times = detail.start.into_iter().chain(detail.end).chain(spans.map(When::AfterStart));
    let is_unknown = |it: &Reference| !is_uuid(&it.text) && draft.setting.unit(&it.text).is_none();
    for (is_lost, flaw) in [
        (!times.all(|it| time::fits(it, Duration::from_secs(1))), "with a time cut to the second"),
        (task.is_cancellation(), "with the verb CANCEL, which the schema does not have"),
        (
            task.taskees.iter().any(is_unknown),
            "for a UUID that is made of the taskee's name, as no scenario given has that unit",
        ),
    ] {
        is_lost.then(|| losses.of_task(task, flaw));
    }
}

fn unit(draft: &Draft, text: &str) -> Uuid {
    if text.is_empty() { NOBODY } else { id_key(draft.setting.unit(text).unwrap_or(text)) }
}

/// A task has only points of its own, so its area becomes an objective that it refers to.
fn own_area((task, detail): (&Task, &TaskDetail)) -> Option<Graphic> {
    (!detail.area.is_empty()).then(|| Graphic {
        labels: vec![format!("OBJ of {}", task.id)],
        order: None,
        role: Role::Objective,
        symbol: None,
        points: detail.area.clone(),
    })
}

fn write_task(xml: &mut Xml, draft: &Draft, (task, detail): (&Task, &TaskDetail), taskee: &str) {
    let named = |it: &Reference| id_key(&draft.graphic(it).map_or(it.text.clone(), graphic_id));
    for dependency in &detail.dependencies {
        xml.nest("ActionTemporalRelationship", |xml| {
            let code = if dependency.after_end { "STREND" } else { "STRSTR" };
            let delay = Some(dependency.delay).filter(|delay| !delay.is_zero());
            let is_task = draft.tasks().any(|(it, _)| it.id == dependency.task.text);
            let other =
                if is_task { id_key(&dependency.task.text) } else { named(&dependency.task) };
            xml.leaf("ActionTemporalAssociationCode", code);
            xml.leaves("Duration/IsoTimeDuration", delay.map(time::iso_span));
            xml.leaf("TemporalAssociationWithAction", other);
        });
    }
    detail.route.iter().for_each(|&point| location(xml, point));
    let area = own_area((task, detail)).map(|it| id_key(&graphic_id(&it)));
    xml.leaves("MapGraphicID", area.into_iter().chain(detail.graphics.iter().map(named)));
    xml.leaves("Name", if is_uuid(&task.id) { task.name.as_ref() } else { Some(&task.id) });
    xml.leaf("UUID", id_key(&task.id));
    xml.leaves("AffectedEntity", detail.affected.iter().map(|it| unit(draft, &it.text)));
    xml.leaves("Duration/IsoTimeDuration", detail.duration.map(time::iso_span));
    moment(xml, "EndTime", detail.end);
    xml.leaf("PerformingEntity", unit(draft, taskee));
    moment(xml, "StartTime", detail.start);
    xml.leaf("TaskActionCode", verb(&task.verb));
    xml.leaves(
        "RuleOfEngagement/MipWeaponUseROE/WeaponROECode/WeaponRuleOfEngagementCode",
        rules(detail.rules),
    );
    if let Some(amended) = &detail.amends {
        xml.nest("TaskFunctionalRelation", |xml| {
            xml.leaf("FunctionalAssociationWithTask", id_key(&amended.text));
            xml.leaf("TaskFunctionalAssociationCode", "IMO");
        });
    }
}

fn moment(xml: &mut Xml, name: &str, when: Option<When>) {
    match when {
        Some(When::At(_)) => xml.leaf(&format!("{name}/DateTime/IsoDateTime"), time::iso(when)),
        Some(When::AfterStart(delay)) => xml.leaf(
            &format!("{name}/SimulationTime/DelayTimeAmount/IsoTimeDuration"),
            time::iso_span(delay),
        ),
        None => {}
    }
}

fn verb(verb: &str) -> String {
    let verb = if verb.eq_ignore_ascii_case("WAIT") { "HoldInPlace" } else { verb };
    let word = WORDS.split_whitespace().find(|word| word.eq_ignore_ascii_case(verb));
    word.map_or_else(|| verb.to_uppercase(), String::from)
}

fn rules(rules: RulesOfEngagement) -> Option<&'static str> {
    match rules {
        RulesOfEngagement::Unspecified => None,
        RulesOfEngagement::FireAtWill => Some("ROEFree"),
        RulesOfEngagement::FireWhenFiredUpon => Some("ROETight"),
        RulesOfEngagement::HoldFire => Some("ROEHold"),
    }
}
