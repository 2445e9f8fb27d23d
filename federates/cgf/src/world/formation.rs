//! Where each vehicle belongs in a formation.

use sandtable_battlespace::Landscape;
use sandtable_geo::Vec2;
use sandtable_proto::bml::Formation;
use sandtable_terrain::Mobility;

/// The metres between neighbours in a line or a column.
const SPACING: f64 = 50.0;
/// The width of two columns, and the metres between their pairs.
const PAIR_WIDTH: f64 = 30.0;
const PAIR_SPACING: f64 = 100.0;
/// Where the ground leaves no room, a vehicle closes in to these shares of its distance from the centre.
pub(super) const NARROWINGS: [f64; 3] = [1.0, 2.0 / 3.0, 1.0 / 3.0];

/// Metres from the centre of a formation: along its way, and to the right.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub ahead: f64,
    pub aside: f64,
}

impl Slot {
    /// Where it is in a standing formation, or as near to that as can be driven from the centre.
    pub fn place(
        self,
        centre: Vec2,
        facing: Vec2,
        mobility: &Mobility,
        landscape: &Landscape,
    ) -> Vec2 {
        let offset = facing * self.ahead + facing.right() * self.aside;
        let mut places = NARROWINGS.into_iter().map(|share| centre + offset * share);
        places.find(|&place| landscape.is_clear(mobility, centre, place)).unwrap_or(centre)
    }
}

/// From the front, and in each rank from the left.
pub(super) fn slots(formation: Formation, count: usize) -> Vec<Slot> {
    let (width, ranks) = (width(formation, count), count.div_ceil(width(formation, count)));
    let (across, along) = match formation {
        Formation::TwoColumns => (PAIR_WIDTH, PAIR_SPACING),
        _ => (SPACING, SPACING),
    };
    let from_middle = |index: usize, count: usize| index as f64 - (count as f64 - 1.0) / 2.0;
    let slot = |index| Slot {
        ahead: -from_middle(index / width, ranks) * along,
        aside: from_middle(index % width, width) * across,
    };
    (0..count).map(slot).collect()
}

/// Gives vehicles their slots in the order that they stand in, so that no paths cross. Each comes with
/// where it stands now, and goes back with that and its slot.
pub(super) fn assign(
    formation: Formation,
    mut vehicles: Vec<(usize, Slot)>,
) -> Vec<(usize, Slot, Slot)> {
    let count = vehicles.len();
    vehicles.sort_by(|a, b| b.1.ahead.total_cmp(&a.1.ahead));
    for rank in vehicles.chunks_mut(width(formation, count)) {
        rank.sort_by(|a, b| a.1.aside.total_cmp(&b.1.aside));
    }
    let slots = vehicles.into_iter().zip(slots(formation, count));
    slots.map(|((vehicle, stands), slot)| (vehicle, stands, slot)).collect()
}

/// How many drive abreast.
fn width(formation: Formation, count: usize) -> usize {
    match formation {
        Formation::Line => count.max(1),
        Formation::TwoColumns => count.clamp(1, 2),
        Formation::Column | Formation::Unspecified => 1,
    }
}
