//! The fitness of a strike, and what a person's plan is as a case.

use std::convert::Infallible;
use std::sync::OnceLock;

use sandtable_cigar::{Case, Choice, Encoding, Problem};

use crate::mission::distance;
use crate::routing::route;
use crate::{Mission, Point};

/// The chance of being lost in each kilometre that is flown within one threat's reach.
const LOSS_PER_KM: f64 = 0.02;
/// The cost of each kilometre that a platform flies. It makes distance about 15% of a good fitness.
const COST_PER_KM: f64 = 0.011;

/// A mission as a problem. It keeps the flights that it has found.
pub struct Game {
    mission: Mission,
    /// For each value of the route coefficient.
    flights: Vec<OnceLock<Flight>>,
}

/// What the platforms do: the target of each, and the route coefficient of all.
pub type Strike = Choice;

struct Flight {
    out: Vec<Point>,
    back: Vec<Point>,
    km: f64,
    /// The chances of coming through on each of the two.
    survival: [f64; 2],
}

impl Game {
    /// No route is sought yet.
    pub fn new(mission: Mission) -> Self {
        Self { mission, flights: (0..=u8::MAX).map(|_| OnceLock::new()).collect() }
    }

    /// The way to the facility, and the way home.
    pub fn routes(&self, strike: &Strike) -> [&[Point]; 2] {
        let flight = self.flight(strike);
        [&flight.out, &flight.back]
    }

    /// Whether the way there passes outside all the threats, and not between them.
    pub fn goes_round(&self, strike: &Strike) -> bool {
        let is_outside = |[_, y]: &Point| {
            let norths = || self.mission.threats.iter().map(|threat| threat.at[1]);
            norths().all(|north| north < *y) || norths().all(|north| north > *y)
        };
        self.routes(strike)[0].iter().any(is_outside)
    }

    /// The paper's formula: the damage to Red, less that to Blue, less a cost of distance. Returns the three.
    pub fn terms(&self, strike: &Strike) -> [f64; 3] {
        let (Mission { platforms, targets, .. }, flight) = (&self.mission, self.flight(strike));
        let red = targets.iter().enumerate().map(|(index, target)| {
            let attackers = platforms.iter().zip(&strike.targets).filter(|it| *it.1 == index);
            let misses = attackers.map(|(it, _)| {
                1.0 - it.survival * flight.survival[0] * target.vulnerability[it.weapon]
            });
            target.value * (1.0 - misses.product::<f64>())
        });
        let blue = platforms
            .iter()
            .map(|it| it.value * (1.0 - it.survival * flight.survival[0] * flight.survival[1]));
        [red.sum(), blue.sum(), flight.km * platforms.len() as f64 * COST_PER_KM]
    }

    /// Its fitness.
    pub fn score(&self, strike: &Strike) -> f64 {
        let [red, blue, distance] = self.terms(strike);
        red - blue - distance
    }

    /// The greatest fitness, by trying every allocation with every distinct flight.
    pub fn optimum(&self) -> f64 {
        let (Encoding { assets, targets }, mut best) = (self.encoding(), f64::NEG_INFINITY);
        let mut strikes = Vec::from_iter(
            (0..=u8::MAX).map(|caution| Strike { targets: vec![0; assets], caution }),
        );
        strikes.dedup_by(|a, b| self.routes(a) == self.routes(b));
        for mut strike in strikes {
            for number in 0..targets.pow(assets as u32) {
                let digits = std::iter::successors(Some(number), |rest| Some(rest / targets));
                strike
                    .targets
                    .iter_mut()
                    .zip(digits)
                    .for_each(|(target, rest)| *target = rest % targets);
                best = best.max(self.score(&strike));
            }
        }
        best
    }

    /// The case for a person's allocation, and the waypoints that the person drew.
    pub fn learn(&self, targets: &[usize], waypoints: &[Point]) -> Case {
        let misfit = |strike: &Strike| {
            let route = self.routes(strike)[0];
            let gap = |&drawn: &Point| {
                route.iter().map(|&at| distance(at, drawn)).fold(f64::INFINITY, f64::min)
            };
            waypoints.iter().map(gap).sum()
        };
        let Ok(case) = Case::of_person(self, &Choice::fitted(targets.into(), misfit));
        case
    }

    fn flight(&self, strike: &Strike) -> &Flight {
        self.flights[usize::from(strike.caution)].get_or_init(|| {
            let Mission { start, home, facility, threats, .. } = &self.mission;
            let [out, back] = [(start, facility), (facility, home)]
                .map(|(&from, &to)| route(from, to, threats, strike.route_coefficient()));
            let legs = |route: &[Point]| {
                Vec::from_iter(route.windows(2).map(|it| (it[1], distance(it[0], it[1]))))
            };
            let survival = [&out, &back].map(|route| {
                let in_reach =
                    |at| threats.iter().filter(|it| distance(at, it.at) < it.radius).count();
                legs(route)
                    .iter()
                    .map(|&(at, km)| (1.0 - LOSS_PER_KM * km).powi(in_reach(at) as i32))
                    .product()
            });
            let km = [&out, &back].iter().flat_map(|route| legs(route)).map(|(_, km)| km).sum();
            Flight { out, back, km, survival }
        })
    }
}

impl Problem for Game {
    type Plan = Strike;
    type Error = Infallible;

    fn name(&self) -> String {
        self.mission.name.clone()
    }

    fn encoding(&self) -> Encoding {
        Encoding { assets: self.mission.platforms.len(), targets: self.mission.targets.len() }
    }

    fn express(&self, choice: &Choice) -> Strike {
        choice.clone()
    }

    fn fitness(&self, strike: &Strike) -> Result<f64, Infallible> {
        Ok(self.score(strike))
    }
}

#[cfg(test)]
mod tests {
    use sandtable_cigar::{Search, Settings};

    use super::*;

    fn best(game: &Game, settings: Settings, cases: &[Case]) -> Strike {
        let mut search = Search::new(game, settings, cases);
        let Ok(()) = search.finish();
        search.ranked()[0].plan.clone()
    }

    #[test]
    fn the_coefficient_leads_through_threats_then_through_the_corridor_and_then_round() {
        let game = Game::new(Mission::sample());
        let kind = |coefficient: f64| {
            let strike =
                Strike { targets: vec![0; 8], caution: (coefficient * 85.0).round() as u8 };
            (game.terms(&strike)[1] > 0.0, game.goes_round(&strike))
        };
        assert_eq!(kind(0.3), (true, false));
        assert_eq!([1.02, 1.33].map(kind), [(false, false); 2]);
        assert_eq!([1.45, 3.0].map(kind), [(false, true); 2]);
    }

    #[test]
    fn the_search_takes_the_corridor_and_turns_back_from_the_pop_up() {
        let (mission, game) = (Mission::sample(), Game::new(Mission::sample()));
        let strike = best(&game, Settings::default(), &[]);
        let share = game.terms(&strike)[2] / game.score(&strike);
        assert!((0.1..0.2).contains(&share), "{share}");
        let trapped =
            Game::new(mission.after_pop_up(Mission::POP_UP, game.routes(&strike)[0]).unwrap());
        let escape = best(&trapped, Settings::default(), &[]);
        assert!(!game.goes_round(&strike) && trapped.goes_round(&escape));
    }

    #[test]
    fn inflation_keeps_the_search_to_a_persons_way_round() {
        let game = Game::new(Mission::sample());
        let case = [game.learn(&[0, 0, 3, 1, 1, 3, 2, 2], &[[82.0, 108.0], [127.0, 108.0]])];
        let round = |inflation| {
            let all = (1..=10).map(|seed| {
                best(&game, Settings { seed, inflation, ..Settings::default() }, &case)
            });
            all.filter(|strike| game.goes_round(strike)).count()
        };
        assert!(round(0.0) < 5 && round(1.0) == 10);
    }
}
