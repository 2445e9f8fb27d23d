//! Says in plain words which plan is better, and what a plan's success depends on.
//!
//! Success decides. Losses do so only between plans that do succeed, with the very same seeds. With more than two
//! plans or values, the chance of a false verdict is shared out among all their pairs.

use sandtable_c2::short_id;
use sandtable_input::list_briefly;

use super::group::index_of;
use super::statistics::{ALPHA, Differences};
use super::{Group, Measure};

const BY_TASKS: &str = "Each is judged by its own tasks; list the objectives under [success] to hold both to the same.";
const POOLED: &str = "That is on average over the swept settings.";
const NO_CHANCE: &str = "Every seed gave the same outcome, so the intervals say nothing of chance. \
    The aggregate CGF has none, and nor has a run in which nobody meets an enemy.";

/// More runs are asked for to show at least this difference in the share of successes, or in vehicles lost.
const LEAST_SHARE: f64 = 0.03;
const LEAST_VEHICLES: f64 = 0.1;
/// A plan that takes so many fewer objectives in a run does less than another.
const LEAST_OBJECTIVES: f64 = 0.5;
/// A plan is called quicker to an objective only if it gains so many seconds.
const LEAST_GAIN_S: f64 = 60.0;
/// The index of success among the measures.
const SUCCESS: usize = 0;

/// What a verdict must know of a batch.
pub(super) struct Judge<'a> {
    pub measures: &'a [Measure],
    /// Then any difference is a true one.
    pub has_no_chance: bool,
    /// Whether each plan is judged by its own tasks, so that one can succeed by trying less.
    pub is_by_tasks: bool,
}

impl Judge<'_> {
    /// Sentences on the best plan against each other. With a sweep, the cases are those of each plan in turn.
    pub fn on_plans(&self, plans: &[Group], cases: &[Group]) -> Vec<String> {
        let lost = index_of(&Measure::Lost, self.measures);
        let rank = |plan: usize| [mean(&plans[plan], SUCCESS), -mean(&plans[plan], lost)];
        let played = (0..plans.len()).filter(|&plan| plans[plan].seeds > 0);
        let Some(best) =
            played.reduce(|best, plan| if rank(plan) > rank(best) { plan } else { best })
        else {
            return vec![
                "Cannot tell yet: no seed has been played to its end in every case.".into(),
            ];
        };
        let (mut sentences, alpha, each) =
            (Vec::new(), shared_alpha(plans.len()), cases.len() / plans.len());
        if let [only] = plans {
            let share = Measure::Success.show_mean(only.estimates[SUCCESS], only.seeds);
            sentences.push(format!("{} succeeds in {share} of runs.", quoted(only)));
        }
        for other in (0..plans.len()).filter(|&other| other != best) {
            sentences.push(self.on_pair(&plans[best], &plans[other], alpha));
            sentences.extend(self.takes_fewer_objectives(&plans[best], &plans[other]));
            for [one, another] in [[best, other], [other, best]] {
                sentences.extend(self.is_quicker(&plans[one], &plans[another], alpha));
            }
            let [own, theirs] = [best, other].map(|plan| &cases[plan * each..][..each]);
            sentences.extend(self.on_exceptions(own, theirs, alpha));
        }
        sentences.extend((each > 1).then(|| POOLED.into()));
        sentences.extend(self.has_no_chance.then(|| NO_CHANCE.into()));
        sentences
    }

    fn is_clear(&self, differences: &Differences, alpha: f64) -> bool {
        if self.has_no_chance { differences.mean() != 0.0 } else { differences.are_clear(alpha) }
    }

    /// A caution, if the plan that seems better does less.
    fn takes_fewer_objectives(&self, best: &Group, other: &Group) -> Option<String> {
        let [own, theirs] = [best, other].map(|plan| {
            let times = self.measures.iter().zip(&plan.values);
            let taken = times.filter(|it| matches!(it.0, Measure::Taken(_))).map(|it| it.1.len());
            taken.sum::<usize>() as f64 / plan.values[SUCCESS].len() as f64
        });
        let [a, b] = [best, other].map(quoted);
        (self.is_by_tasks && own + LEAST_OBJECTIVES <= theirs).then(|| {
            format!(
                "But {a} takes {own:.1} objectives in a run, and {b} takes {theirs:.1}. {BY_TASKS}"
            )
        })
    }

    /// The objectives that one plan takes clearly sooner than another. A gain is known only from the seeds with which
    /// both take it, so the sentence says how few those are.
    fn is_quicker(&self, plan: &Group, other: &Group, alpha: f64) -> Option<String> {
        let objectives = self.measures.iter().enumerate().filter_map(|pair| match pair {
            (index, Measure::Taken(name)) => Some((other.less(plan, index), short_id(name))),
            _ => None,
        });
        let alpha = alpha / objectives.clone().count() as f64;
        let is_sooner =
            |gains: &Differences| gains.mean() >= LEAST_GAIN_S && self.is_clear(gains, alpha);
        let sooner = Vec::from_iter(objectives.filter(|(gains, _)| is_sooner(gains)));
        let (gains, name) = sooner.iter().max_by(|a, b| a.0.mean().total_cmp(&b.0.mean()))?;
        let ([a, b], gain) = ([plan, other].map(quoted), Measure::Duration.show(gains.mean()));
        let (both, all) = (gains.0.len(), other.less(plan, SUCCESS).0.len());
        let part = (both < all)
            .then(|| format!(", over the {both} of {all} seeds with which both take it"));
        let rest = (sooner.len() > 1)
            .then(|| format!(" It is sooner at {} of the others too.", sooner.len() - 1));
        let [part, rest] = [part, rest].map(Option::unwrap_or_default);
        Some(format!("{a} takes {name:?} sooner than {b}, by {gain} on average{part}.{rest}"))
    }

    /// The cases in which another plan succeeds more often than the best.
    fn on_exceptions(&self, best: &[Group], other: &[Group], alpha: f64) -> Option<String> {
        let is_better = |&(own, theirs): &(&Group, &Group)| {
            let success = theirs.less(own, SUCCESS);
            success.mean() > 0.0 && self.is_clear(&success, alpha / best.len() as f64)
        };
        let labels = Vec::from_iter(best.iter().zip(other).filter(is_better).map(|it| &it.1.label));
        (!labels.is_empty())
            .then(|| format!("It is the other way round in {}.", list_briefly(&labels)))
    }

    fn on_pair(&self, best: &Group, other: &Group, alpha: f64) -> String {
        let lost = index_of(&Measure::Lost, self.measures);
        let (success, losses) = (best.less(other, SUCCESS), best.less(other, lost));
        let ([a, b], pairs) = ([best, other].map(quoted), success.0.len());
        let [share_a, share_b] = [best, other].map(|it| Measure::Success.show(mean(it, SUCCESS)));
        let fewer = self.is_clear(&losses, alpha).then(|| {
            (
                if losses.mean() < 0.0 { &a } else { &b },
                format!("loses {:.1} fewer vehicles in a run", losses.mean().abs()),
            )
        });
        let remark =
            fewer.as_ref().map(|(plan, what)| format!(" {plan} {what}.")).unwrap_or_default();
        if pairs == 0 {
            format!("Cannot tell yet: {a} and {b} have no finished seed in common.")
        } else if best.is_like(other) {
            format!("No difference: {a} and {b} came out alike with every seed.")
        } else if self.is_clear(&success, alpha) && success.mean() > 0.0 {
            format!(
                "{a} is better than {b}: it succeeds in {share_a} of runs, against {share_b}.{remark}"
            )
        } else if !success.are_all_zero() {
            let more = more_runs(&success, LEAST_SHARE, alpha, |size| {
                format!("{:.0} points", size * 100.0)
            });
            format!(
                "Cannot tell yet whether {a} or {b} succeeds more often: {share_a} against {share_b} so far. {more}{remark}"
            )
        } else if mean(best, SUCCESS) == 0.0 {
            format!("Neither {a} nor {b} has succeeded in any run.{remark}")
        } else if self.takes_fewer_objectives(best, other).is_some() {
            format!(
                "Neither is plainly better: {a} and {b} both succeed in {share_a} of runs.{remark}"
            )
        } else if let Some((plan, what)) = fewer {
            format!(
                "{plan} is better: {a} and {b} both succeed in {share_a} of runs, and it {what}."
            )
        } else if losses.are_all_zero() && pairs > 1 {
            format!(
                "Neither is better so far: {a} and {b} both succeed in {share_a} of runs, with the same losses."
            )
        } else {
            let more =
                more_runs(&losses, LEAST_VEHICLES, alpha, |size| format!("{size:.1} vehicles"));
            format!(
                "Cannot tell yet which loses less: {a} and {b} both succeed in {share_a} of runs. {more}"
            )
        }
    }

    /// The swing in a plan's success over the values of a setting, and a sentence on it. There is a group for each value.
    pub fn on_setting(&self, plan: &str, key: &str, values: &[Group]) -> (f64, String) {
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
        let verdict = if self.is_clear(&success, alpha) {
            format!("The success of {plan:?} depends on {key}: it falls from {high} to {low}.")
        } else if played().all(|group| group.less(best, SUCCESS).are_all_zero()) {
            format!("No value of {key} has changed the success of {plan:?} with any seed.")
        } else {
            let more = more_runs(&success, LEAST_SHARE, alpha, |size| {
                format!("{:.0} points", size * 100.0)
            });
            format!(
                "Cannot tell yet whether the success of {plan:?} depends on {key}: it is {high}, and {low}. {more}"
            )
        };
        (mean(best, SUCCESS) - mean(worst, SUCCESS), verdict)
    }
}

fn more_runs(differences: &Differences, least: f64, alpha: f64, show: fn(f64) -> String) -> String {
    if differences.0.len() == 1 {
        return "One seed shows nothing of chance, so play at least two.".into();
    }
    let size = differences.mean().abs().max(least);
    let more = differences.runs_to_tell(size, alpha);
    /// The estimate has two digits. At so many times the runs so far, those are lost in its rounding.
    const DWARFING: u64 = 20;
    let played = differences.0.len() as u64;
    let all = if more < DWARFING * played {
        format!(", {} in all,", more + played)
    } else {
        String::new()
    };
    let doubt = match differences.seem_clear(ALPHA) {
        true => format!(
            "The difference may look clear, but only {} seeds differ. ",
            differences.unequal()
        ),
        false => String::new(),
    };
    format!("{doubt}About {more} more runs of each{all} would show a difference of {}.", show(size))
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
