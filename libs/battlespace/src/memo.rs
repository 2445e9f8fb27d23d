//! The latest routes, by all that they depend on. The runs of a batch ask for many of the same.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use sandtable_geo::{Route, Vec2};
use sandtable_terrain::{Journey, Mobility, NoWay};

/// About what a generation may take. There are two.
const GENERATION_BYTES: usize = 1 << 20;

type Answer = Result<Route, NoWay>;

#[derive(Default)]
pub(crate) struct Memo(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    young: HashMap<Vec<u64>, Answer>,
    young_bytes: usize,
    /// Those that are not asked for again go when the next generation is full.
    old: HashMap<Vec<u64>, Answer>,
}

impl Memo {
    /// Other threads are not held up while it plans.
    pub fn recall_or(
        &self,
        mobility: &Mobility,
        journey: &Journey,
        plan: impl FnOnce() -> Answer,
    ) -> Answer {
        let key = key(mobility, journey);
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = known().recall(&key) {
            return answer;
        }
        let answer = plan();
        known().keep(key, answer.clone());
        answer
    }
}

impl Generations {
    fn recall(&mut self, key: &[u64]) -> Option<Answer> {
        self.young.get(key).cloned().or_else(|| {
            let (key, answer) = self.old.remove_entry(key)?;
            self.keep(key, answer.clone());
            Some(answer)
        })
    }

    fn keep(&mut self, key: Vec<u64>, answer: Answer) {
        if self.young_bytes > GENERATION_BYTES {
            (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
        }
        // A route has about as many directions as points.
        let route_bytes =
            |route: &Route| 2 * size_of_val(route.points()) + size_of_val(route.places());
        self.young_bytes += size_of::<(Vec<u64>, Answer)>()
            + size_of_val(&key[..])
            + answer.as_ref().map_or(0, route_bytes);
        self.young.insert(key, answer);
    }
}

/// Every field is named, so that a new one cannot be left out.
fn key(mobility: &Mobility, journey: &Journey) -> Vec<u64> {
    let Mobility { road, open, forest, swamp, buildings, max_slope } = *mobility;
    let Journey { from, to, leeway_m, enemies, caution, sector } = *journey;
    let numbers = [road, open, forest, swamp, buildings, max_slope, leeway_m, caution];
    let (mut key, ends) = (numbers.map(f64::to_bits).to_vec(), [from, to]);
    for points in [&ends, enemies].into_iter().chain(sector.boundaries().iter().map(Route::points))
    {
        key.push(points.len() as u64);
        key.extend(points.iter().flat_map(|&Vec2 { x, y }| [x, y]).map(f64::to_bits));
    }
    key
}

#[cfg(test)]
mod tests {
    use sandtable_geo::Sector;

    use super::*;

    const TANK: Mobility =
        Mobility { road: 9.0, open: 5.0, forest: 2.0, swamp: 0.0, buildings: 2.0, max_slope: 0.5 };

    fn is_planned(memo: &Memo, mobility: &Mobility, journey: &Journey) -> bool {
        let mut is_planned = false;
        let answer = memo.recall_or(mobility, journey, || {
            is_planned = true;
            Ok(Route::new(journey.from, [journey.to]))
        });
        assert_eq!(answer.unwrap().end(), journey.to);
        is_planned
    }

    #[test]
    fn only_the_very_same_journey_is_recalled() {
        let (memo, plain) = (Memo::default(), Journey::between(Vec2::ZERO, Vec2::NORTH));
        let line = [Vec2::ZERO, Vec2::NORTH];
        let sector = Sector::right_of(Route::through(&line));
        let journeys = [
            plain,
            Journey { leeway_m: 1.0, ..plain },
            Journey { caution: 1.0, ..plain },
            Journey { enemies: &line, ..plain },
            Journey { sector: &sector, ..plain },
            Journey::between(Vec2::NORTH, Vec2::ZERO),
        ];
        assert!(journeys.iter().all(|journey| is_planned(&memo, &TANK, journey)));
        assert!(!journeys.iter().any(|journey| is_planned(&memo, &TANK, journey)));
        assert!(is_planned(&memo, &Mobility { swamp: 1.0, ..TANK }, &plain));
    }

    #[test]
    fn what_is_asked_for_often_stays_and_the_rest_is_forgotten() {
        let (memo, to) = (Memo::default(), |y| Journey::between(Vec2::ZERO, Vec2::new(1.0, y)));
        for y in 1..20_000 {
            assert!(is_planned(&memo, &TANK, &to(y.into())));
            assert_eq!(is_planned(&memo, &TANK, &to(0.0)), y == 1);
        }
        assert!(is_planned(&memo, &TANK, &to(1.0)));
    }
}
