//! Turns the documents' dates into logical time.

use jiff::Timestamp;
use sandtable_input::Diagnostic;
use sandtable_proto::LogicalTime;

use crate::model::{Documents, Order, When};

/// Stands for the start when no document has a real date: the first moment of 2000.
const UNDATED: Timestamp = Timestamp::constant(946_684_800, 0);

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
    let first = documents.orders.iter().flat_map(dates).min();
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
    /// An order dated wholly before the start is shifted to it.
    pub fn new(order: &Order, start: Timestamp, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let Some(first) = dates(order).min().filter(|_| dates(order).all(|date| date < start))
        else {
            return Self { zero: start };
        };
        let message =
            format!("the order is dated from {first}, and is shifted to the start, {start}");
        diagnostics.push(Diagnostic::warning(message).at(order.place.clone()));
        Self { zero: first }
    }

    /// Negative for a date before the start.
    pub fn micros(&self, when: When) -> i64 {
        match when {
            When::At(date) => date.as_microsecond() - self.zero.as_microsecond(),
            When::AfterStart(delay) => (LogicalTime::ZERO + delay).as_micros(),
        }
    }
}
