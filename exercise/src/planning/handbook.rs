use sandtable_mas::tables::Tables;
use sandtable_planner::{Handbook, Mission};

/// An exercise's tables, as the planner reads them.
pub(super) struct Book<'a>(pub &'a Tables);

impl Handbook for Book<'_> {
    fn mission(&self, verb: &str) -> Option<Mission<'_>> {
        self.0.meaning(verb).map(|it| Mission {
            name: it.mission,
            is_journey: it.is_journey,
            is_standing: it.is_standing,
        })
    }

    fn may_assault(&self, function: &str) -> bool {
        self.0.may_assault(function)
    }

    fn break_off_loss(&self) -> f64 {
        self.0.break_off_loss()
    }

    fn type_name(&self, entity_type: u64) -> &str {
        self.0.worst_case(entity_type)
    }

    fn threat_radius_m(&self) -> f64 {
        self.0.bypass_m()
    }
}
