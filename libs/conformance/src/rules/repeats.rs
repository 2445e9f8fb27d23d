//! Two sittings of one trial.

use crate::check::Judgement;
use crate::transcript::Transcript;

pub(crate) const EXPECTED: &str =
    "each trial gives the same digest again, in a new and delayed run";

pub(crate) fn judge(first: &Transcript, second: &Transcript) -> Judgement {
    if first.digest == second.digest {
        return Ok(());
    }
    let difference = match first.heard.iter().zip(&second.heard).find(|(a, b)| a != b) {
        Some((a, b)) if a.to_string() == b.to_string() => format!(": they part with {a}"),
        Some((a, b)) => format!(": one has {a} where the other has {b}"),
        None => String::new(),
    };
    Err(format!("the digests were {} and {}{difference}", first.digest, second.digest))
}
