//! How the benchmarks of whole exercises sum up.

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// The least, the median and the greatest.
pub fn spread(values: impl IntoIterator<Item = f64>) -> [f64; 3] {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    [0, values.len() / 2, values.len() - 1].map(|index| values[index])
}

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}
