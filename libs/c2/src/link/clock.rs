//! Turns the documents' dates into logical time.

use std::time::Duration;

use jiff::Timestamp;
use sandtable_input::Diagnostic;
use sandtable_proto::LogicalTime;

use crate::model::{Documents, Order, When};

/// Stands for the start when no document has a real date: the first moment of 2000.
pub(crate) const UNDATED: Timestamp = Timestamp::constant(946_684_800, 0);

/// An order is seldom meant to lie idle for so long.
const LONG_WAIT: Duration = Duration::from_hours(24);

fn dates(order: &Order) -> impl Iterator<Item = Timestamp> {
    let details = order.tasks.iter().filter_map(|task| task.detail.as_ref().ok());
    details.flat_map(|detail| [detail.start, detail.end]).filter_map(date)
}

fn date(when: Option<When>) -> Option<Timestamp> {
    match when? {
        When::At(date) => Some(date),
        When::AfterStart(_) => None,
    }
}

/// When the exercise starts: at the scenario's date or, if it has none, at the first in an order.
pub(super) fn start(
    documents: &Documents,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Timestamp, Diagnostic> {
    let mut dated = documents.scenarios.iter().filter_map(|s| Some((date(s.start)?, &s.place)));
    if let Some((start, place)) = dated.next() {
        return match dated.find(|(other, _)| *other != start) {
            None => Ok(start),
            Some((other, here)) => {
                let message =
                    format!("this scenario starts at {other}, but the one at {place} at {start}");
                Err(Diagnostic::error(message).at(here.clone()))
            }
        };
    }
    let first = documents.orders.iter().filter(|order| !order.is_live()).flat_map(dates).min();
    if let Some(first) = first {
        let message =
            format!("the scenario has no date, so it starts with the orders' first, {first}");
        diagnostics.push(Diagnostic::warning(message));
    }
    Ok(first.unwrap_or(UNDATED))
}

/// Converts one order's times.
pub(super) struct OrderClock {
    zero: Timestamp,
}

impl OrderClock {
    /// An order dated wholly before the start is shifted to it. One that comes during the run is shifted
    /// to its coming instead, and so is any that has dates where the exercise has none.
    pub fn new(order: &Order, start: Timestamp, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let Some(first) = dates(order).min() else { return Self { zero: start } };
        let mut warn = |fate: String| {
            let message = format!("the order is dated from {first}, and {fate}");
            diagnostics.push(Diagnostic::warning(message).at(order.place.clone()));
        };
        let issued = order.issued.map_or(Duration::ZERO, |issue| issue.after);
        let is_past = dates(order).all(|date| date < start);
        let zero = match order.issued.filter(|_| order.is_live()).map(|issue| issue.after) {
            None if is_past => {
                warn(format!("is shifted to the start, {start}"));
                first
            }
            Some(after) if is_past || start == UNDATED => {
                warn("is shifted to the time that it comes".into());
                first.saturating_sub(after).unwrap_or(first)
            }
            _ if start.checked_add(issued + LONG_WAIT).is_ok_and(|soon| soon < first) => {
                warn(format!("waits until then; the exercise begins at {start}"));
                start
            }
            _ => start,
        };
        Self { zero }
    }

    /// Negative for a date before the start.
    pub fn micros(&self, when: When) -> i64 {
        match when {
            When::At(date) => date.as_microsecond() - self.zero.as_microsecond(),
            When::AfterStart(delay) => (LogicalTime::ZERO + delay).as_micros(),
        }
    }
}
