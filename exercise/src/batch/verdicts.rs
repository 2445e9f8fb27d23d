//! Says in plain words which plan is better, and what a plan's success depends on.
//!
//! Success decides. Losses do so only between plans that do succeed, with the very same seeds. With more than two
//! plans or values, the chance of a false verdict is shared out among all their pairs.

use super::group::index_of;
use super::statistics::{ALPHA, Differences};
use super::{Group, Measure};

pub(super) const NO_CHANCE: &str = "Every seed gave the same outcome, so the intervals say nothing of chance. \
    The aggregate CGF has none, and nor has a run in which nobody meets an enemy.";

/// More runs are asked for to show at least this difference in the share of successes, or in vehicles lost.
const LEAST_SHARE: f64 = 0.03;
const LEAST_VEHICLES: f64 = 0.1;
/// The index of success among the measures.
const SUCCESS: usize = 0;

/// A sentence on the best plan against each other.
pub(super) fn on_plans(plans: &[Group], measures: &[Measure]) -> Vec<String> {
    let lost = index_of(&Measure::Lost, measures);
    let rank = |plan: &Group| [mean(plan, SUCCESS), -mean(plan, lost)];
    let played = || plans.iter().filter(|plan| plan.seeds > 0);
    let Some(best) =
        played().reduce(|best, plan| if rank(plan) > rank(best) { plan } else { best })
    else {
        return vec!["Cannot tell yet: no seed has been played to its end in every case.".into()];
    };
    if plans.len() == 1 {
        let share = Measure::Success.show_mean(best.estimates[SUCCESS], best.seeds);
        return vec![format!("{} succeeds in {share} of runs.", quoted(best))];
    }
    let others = plans.iter().filter(|plan| !std::ptr::eq(*plan, best));
    others.map(|other| on_pair(best, other, lost, shared_alpha(plans.len()))).collect()
}

fn on_pair(best: &Group, other: &Group, lost: usize, alpha: f64) -> String {
    let (success, losses) = (best.less(other, SUCCESS), best.less(other, lost));
    let ([a, b], pairs) = ([best, other].map(quoted), success.0.len());
    let [share_a, share_b] = [best, other].map(|it| Measure::Success.show(mean(it, SUCCESS)));
    let fewer = losses.are_clear(alpha).then(|| {
        (
            if losses.mean() < 0.0 { &a } else { &b },
            format!("loses {:.1} fewer vehicles in a run", losses.mean().abs()),
        )
    });
    let remark = fewer.as_ref().map(|(plan, what)| format!(" {plan} {what}.")).unwrap_or_default();
    if pairs == 0 {
        format!("Cannot tell yet: {a} and {b} have no finished seed in common.")
    } else if best.is_like(other) {
        format!("No difference: {a} and {b} came out alike with every seed.")
    } else if success.are_clear(alpha) && success.mean() > 0.0 {
        format!(
            "{a} is better than {b}: it succeeds in {share_a} of runs, against {share_b}.{remark}"
        )
    } else if !success.are_all_zero() {
        let more =
            more_runs(&success, LEAST_SHARE, alpha, |size| format!("{:.0} points", size * 100.0));
        format!(
            "Cannot tell yet whether {a} or {b} succeeds more often: {share_a} against {share_b} so far. {more}{remark}"
        )
    } else if mean(best, SUCCESS) == 0.0 {
        format!("Neither {a} nor {b} has succeeded in any run.{remark}")
    } else if let Some((plan, what)) = fewer {
        format!("{plan} is better: {a} and {b} both succeed in {share_a} of runs, and it {what}.")
    } else if losses.are_all_zero() && pairs > 1 {
        format!(
            "Neither is better so far: {a} and {b} both succeed in {share_a} of runs, with the same losses."
        )
    } else {
        let more = more_runs(&losses, LEAST_VEHICLES, alpha, |size| format!("{size:.1} vehicles"));
        format!(
            "Cannot tell yet: {a} and {b} both succeed in {share_a} of runs, and their losses are too close. {more}"
        )
    }
}

/// The swing in a plan's success over the values of a setting, and a sentence on it. There is a group for each value.
pub(super) fn on_setting(plan: &str, key: &str, values: &[Group]) -> (f64, String) {
    let played = || values.iter().filter(|group| group.seeds > 0);
    let by_success = |a: &&Group, b: &&Group| mean(a, SUCCESS).total_cmp(&mean(b, SUCCESS));
    let ends = played()
        .max_by(by_success)
        .zip(played().min_by(by_success))
        .filter(|_| played().count() > 1);
    let Some((best, worst)) = ends else {
        return (
            0.0,
            format!(
                "Cannot tell whether {plan:?} depends on {key}: that takes runs with two values of it."
            ),
        );
    };
    let (success, alpha) = (best.less(worst, SUCCESS), shared_alpha(values.len()));
    let [high, low] = [best, worst]
        .map(|it| format!("{} at {}", Measure::Success.show(mean(it, SUCCESS)), it.label));
    let verdict = if success.are_clear(alpha) {
        format!("The success of {plan:?} depends on {key}: it falls from {high} to {low}.")
    } else if played().all(|group| group.less(best, SUCCESS).are_all_zero()) {
        format!("No value of {key} has changed the success of {plan:?} with any seed.")
    } else {
        let more =
            more_runs(&success, LEAST_SHARE, alpha, |size| format!("{:.0} points", size * 100.0));
        format!(
            "Cannot tell yet whether the success of {plan:?} depends on {key}: it is {high}, and {low}. {more}"
        )
    };
    (mean(best, SUCCESS) - mean(worst, SUCCESS), verdict)
}

fn more_runs(differences: &Differences, least: f64, alpha: f64, show: fn(f64) -> String) -> String {
    let size = differences.mean().abs().max(least);
    let more = differences.runs_to_tell(size, alpha);
    let all = more + differences.0.len() as u64;
    format!(
        "About {more} more runs of each, {all} in all, would show a difference of {}.",
        show(size)
    )
}

fn shared_alpha(count: usize) -> f64 {
    ALPHA / (count * (count - 1) / 2).max(1) as f64
}

fn mean(group: &Group, measure: usize) -> f64 {
    group.estimates[measure].map_or(0.0, |estimate| estimate.mean)
}

fn quoted(group: &Group) -> String {
    format!("{:?}", group.label)
}
