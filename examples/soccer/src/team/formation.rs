use crate::game::Vector;

/// How many defenders, midfielders and forwards there are.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Formation {
    #[value(name = "433")]
    FourThreeThree,
    #[value(name = "523")]
    FiveTwoThree,
    #[value(name = "424")]
    FourTwoFour,
}

/// How far forward each line stands while the ball is on the centre spot.
const DEPTHS: [f64; 3] = [-22.0, -4.0, 17.0];
const WIDTH: f64 = 66.0;

impl Formation {
    /// The home of an outfield player, from number 2 on. The lines fill by turns and from the middle, so that a
    /// small team is spread out too.
    pub fn home(self, number: u8) -> Vector {
        let lines = match self {
            Self::FourThreeThree => [4, 3, 3],
            Self::FiveTwoThree => [5, 2, 3],
            Self::FourTwoFour => [4, 2, 4],
        };
        let mut places = Vec::new();
        for (depth, count) in DEPTHS.into_iter().zip(lines) {
            let lanes =
                (0..count).map(|index| ((f64::from(index) + 0.5) / f64::from(count) - 0.5) * WIDTH);
            let mut lanes = Vec::from_iter(lanes);
            lanes.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
            places.extend(lanes.into_iter().map(|lane| Vector::new(depth, lane)).enumerate());
        }
        places.sort_by_key(|(turn, _)| *turn);
        places[usize::from(number.saturating_sub(2))].1
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn each_has_the_lines_of_its_name() {
        for formation in Formation::value_variants() {
            let counts = DEPTHS.map(|depth| {
                (2..=11).filter(|&number| formation.home(number).x == depth).count().to_string()
            });
            assert_eq!(counts.concat(), formation.to_possible_value().unwrap().get_name());
        }
    }
}
