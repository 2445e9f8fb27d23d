//! Spreads out the units that a scenario puts on one point.

use std::collections::BTreeMap;

use sandtable_geo::Vec2;

use crate::order_of_battle::Unit;

/// Up to so many platoons stand in one row.
const SHORTEST_ROW: f64 = 9.0;

/// Puts them abreast with a lane for each platoon, in as many rows as make a rough square, and returns
/// their names. `listed` has the units of the scenario itself. Those added to one move with it.
pub(crate) fn spread(units: &mut [Unit], mut listed: Vec<usize>, lane_m: f64) -> Vec<String> {
    listed.sort_unstable();
    let mut crowds = BTreeMap::<_, Vec<_>>::new();
    for (place, &first) in listed.iter().enumerate() {
        let block = first..listed.get(place + 1).copied().unwrap_or(units.len());
        let platoons =
            units[block.clone()].iter().filter(|unit| !unit.vehicles.is_empty()).count() as f64;
        let Vec2 { x, y } = units[first].position;
        if platoons > 0.0 {
            crowds
                .entry([x, y].map(|metres| metres.round() as i64))
                .or_default()
                .push((block, platoons));
        }
    }
    let mut names = Vec::new();
    for crowd in crowds.into_values().filter(|crowd| crowd.len() > 1) {
        let width =
            crowd.iter().map(|(_, platoons)| platoons).sum::<f64>().sqrt().max(SHORTEST_ROW);
        let mut rows: Vec<(f64, Vec<_>)> = Vec::new();
        for (block, platoons) in &crowd {
            if rows.last().is_none_or(|(taken, _)| taken + platoons > width) {
                rows.push(Default::default());
            }
            let Some((taken, row)) = rows.last_mut() else { continue };
            row.push((block.clone(), *taken + platoons / 2.0));
            *taken += platoons;
        }
        let (facing, middle) = (units[crowd[0].0.start].facing, (rows.len() - 1) as f64 / 2.0);
        for (depth, (taken, row)) in rows.into_iter().enumerate() {
            for (block, lane) in row {
                let shift = (facing.right() * (lane - taken / 2.0)
                    + facing * (middle - depth as f64))
                    * lane_m;
                names.push(units[block.start].name.clone());
                units[block].iter_mut().for_each(|unit| unit.position = unit.position + shift);
            }
        }
    }
    names
}
