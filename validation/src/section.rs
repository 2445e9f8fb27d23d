//! What each check hands in for the page.

/// A result, or why the check could not be run.
pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub struct Section {
    /// From its `##` heading to a final newline.
    pub markdown: String,
    /// Whether all its targets are met.
    pub is_met: bool,
}

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}
