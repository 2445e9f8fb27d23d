//! The figures of a run that a batch gives means of.

use sandtable_c2::short_id;
use sandtable_proto::LogicalTime;

use super::Estimate;
use super::row::Figures;

/// The mean of equal values differs from them by less than this share.
const ROUNDING: f64 = 1e-9;

/// One of them. All are of the judged side, unless they say otherwise.
#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// One or zero.
    Success,
    /// When this objective was first taken, in the runs in which it was.
    Taken(String),
    /// The length of the run.
    Duration,
    /// Vehicles destroyed.
    Lost,
    /// The same of its enemies.
    EnemyLost,
    /// Vehicles that cannot move or cannot fire.
    Damaged,
    /// Litres used.
    Fuel,
    /// Rounds fired by this weapon, or by all.
    Rounds(Option<String>),
    /// One if the analyst found what has this title, and else zero.
    Found(String),
}

impl Measure {
    /// For people.
    pub fn title(&self) -> String {
        match self {
            Self::Success => "Success".into(),
            Self::Taken(objective) => format!("Time to {}", short_id(objective)),
            Self::Duration => "Length of the run".into(),
            Self::Lost => "Vehicles lost".into(),
            Self::EnemyLost => "Enemy vehicles lost".into(),
            Self::Damaged => "Vehicles damaged".into(),
            Self::Fuel => "Fuel used, litres".into(),
            Self::Rounds(None) => "Rounds fired".into(),
            Self::Rounds(Some(weapon)) => format!("Rounds of {weapon}"),
            Self::Found(title) => format!("Found: {title}"),
        }
    }

    /// Its heading in `runs.csv`.
    pub fn column(&self) -> String {
        match self {
            Self::Success => "success".into(),
            Self::Taken(objective) => format!("taken_s:{objective}"),
            Self::Duration => "sim_seconds".into(),
            Self::Lost => "lost".into(),
            Self::EnemyLost => "enemy_lost".into(),
            Self::Damaged => "damaged".into(),
            Self::Fuel => "fuel_used_l".into(),
            Self::Rounds(None) => "rounds_used".into(),
            Self::Rounds(Some(weapon)) => format!("rounds_used:{weapon}"),
            Self::Found(title) => format!("found:{title}"),
        }
    }

    /// Whether it is one of the few that the terminal shows.
    pub fn is_main(&self) -> bool {
        !matches!(self, Self::Duration | Self::Damaged | Self::Rounds(Some(_)) | Self::Found(_))
    }

    /// Whether its mean is a share of the runs.
    pub(super) fn is_share(&self) -> bool {
        matches!(self, Self::Success | Self::Found(_))
    }

    pub(crate) fn is_time(&self) -> bool {
        matches!(self, Self::Taken(_) | Self::Duration)
    }

    pub(super) fn of(&self, run: &Figures) -> Option<f64> {
        Some(match self {
            Self::Success => run.success.into(),
            Self::Taken(objective) => *run.taken_s.get(objective)?,
            Self::Duration => run.sim_seconds,
            Self::Lost => run.lost.into(),
            Self::EnemyLost => run.enemy_lost.into(),
            Self::Damaged => run.damaged.into(),
            Self::Fuel => run.fuel_used_l as f64,
            Self::Rounds(None) => run.rounds_used.values().sum::<u64>() as f64,
            Self::Rounds(Some(weapon)) => run.rounds_used.get(weapon).map_or(0.0, |&it| it as f64),
            Self::Found(title) => (*run.found.get(title)?).into(),
        })
    }

    /// A value of it, for people.
    pub fn show(&self, value: f64) -> String {
        let size = match self {
            _ if self.is_share() => percent(value.abs()),
            _ if self.is_time() => LogicalTime::from_secs(value.abs().round() as i64).to_string(),
            Self::Fuel | Self::Rounds(_) => format!("{:.0}", value.abs()),
            _ => format!("{:.2}", value.abs()),
        };
        let is_negative = value < 0.0 && size.contains(|digit| ('1'..='9').contains(&digit));
        if is_negative { format!("-{size}") } else { size }
    }

    /// Such as `3.10 (2.75 to 3.45)`. Where some of the `runs` have no value, it says how many have.
    pub fn show_mean(&self, estimate: Option<Estimate>, runs: usize) -> String {
        let (estimate, remark) = without_an_empty_interval(estimate, runs, "runs");
        self.show_with(estimate, runs, |value| self.show(value.max(0.0))) + &remark
    }

    /// The same for a difference, which has its sign.
    pub fn show_difference(&self, estimate: Option<Estimate>, runs: usize) -> String {
        let (estimate, remark) = without_an_empty_interval(estimate, runs, "pairs");
        let most = if self.is_share() { 1.0 } else { f64::INFINITY };
        let text =
            self.show_with(estimate, runs, |value| match self.show(value.clamp(-most, most)) {
                text if value > 0.0 && text != self.show(0.0) => format!("+{text}"),
                text => text,
            });
        (if text.contains('%') { text.replace('%', "") + " points" } else { text }) + &remark
    }

    fn show_with(
        &self,
        estimate: Option<Estimate>,
        runs: usize,
        show: impl Fn(f64) -> String,
    ) -> String {
        let Some(Estimate { count, mean, interval }) = estimate else { return "-".into() };
        let interval = interval.map(|[low, high]| format!(" ({} to {})", show(low), show(high)));
        let share = (count < runs).then(|| format!(", in {count} of {runs}"));
        show(mean) + &interval.unwrap_or_default() + &share.unwrap_or_default()
    }
}

/// In whole percent, but with the decimals that it takes to tell a share from none or all.
pub(super) fn percent(share: f64) -> String {
    let gap = share.min(1.0 - share);
    let is_hidden =
        |&decimals: &i32| gap > ROUNDING && gap * 10_f64.powi(decimals + 2) <= 0.5 + ROUNDING;
    format!("{:.*}%", (0..).take_while(is_hidden).count(), share * 100.0)
}

/// An interval of no width would pass for certainty. This gives what to say in its place.
fn without_an_empty_interval(
    estimate: Option<Estimate>,
    runs: usize,
    noun: &str,
) -> (Option<Estimate>, String) {
    match estimate {
        Some(it @ Estimate { count, mean, interval: Some([low, high]) })
            if high - low <= ROUNDING * mean.abs() =>
        {
            let remark = if count < runs {
                " (all alike)".into()
            } else {
                format!(" (in all {count} {noun})")
            };
            (Some(Estimate { interval: None, ..it }), remark)
        }
        _ => (estimate, String::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_never_rounded_to_none_or_all() {
        let shares = [0.0, 0.0004, 0.004, 0.005, 0.27, 0.995, 0.996, 0.9996, 1.0 - 1e-15, 1.0];
        assert_eq!(
            shares.map(|share| Measure::Success.show(share)),
            ["0%", "0.04%", "0.4%", "0.5%", "27%", "99.5%", "99.6%", "99.96%", "100%", "100%"]
        );
    }

    #[test]
    fn values_that_are_all_alike_are_said_to_be_so() {
        let (alike, unlike) = (Estimate::of(&[0.1; 3]), Estimate::of(&[1.0, 2.0, 3.0]));
        assert_eq!(Measure::Lost.show_mean(alike, 3), "0.10 (in all 3 runs)");
        assert_eq!(Measure::Lost.show_mean(alike, 5), "0.10, in 3 of 5 (all alike)");
        assert_eq!(Measure::Lost.show_difference(alike, 3), "+0.10 (in all 3 pairs)");
        assert_eq!(Measure::Lost.show_mean(unlike, 3), "2.00 (0.00 to 4.48)");
    }
}
