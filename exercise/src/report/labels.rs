//! Puts names on a map where they hide the least.

use std::collections::BTreeSet;

/// About what a letter takes, with room to spare.
const LETTER_PX: [f64; 2] = [9.5, 16.0];
const GAP_PX: f64 = 3.0;
/// Lines are noted by the squares of this side that they pass through.
const SQUARE_PX: f64 = 4.0;
/// The side of what a line counts as covering in a square.
const LINE_PX: f64 = 2.0;

/// Some of a map: its left and top, and its right and bottom, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Patch([[f64; 2]; 2]);

impl Patch {
    pub fn around(middle: [f64; 2], reach: [f64; 2]) -> Self {
        Self([-1.0, 1.0].map(|side| [0, 1].map(|axis| middle[axis] + side * reach[axis])))
    }

    pub fn holding(pixels: impl Iterator<Item = [i32; 2]> + Clone) -> Option<Self> {
        let along = |axis: usize| pixels.clone().map(move |pixel| pixel[axis]);
        let corners = [[along(0).min()?, along(1).min()?], [along(0).max()?, along(1).max()?]];
        Some(Self(corners.map(|corner| corner.map(f64::from))))
    }

    /// What some lines on the map cover. Where many run together they count once, and so for less than a mark.
    pub fn along(lines: impl Iterator<Item = Vec<[i32; 2]>>) -> impl Iterator<Item = Self> {
        let mut squares = BTreeSet::new();
        for line in lines {
            for leg in line.array_windows() {
                let [from, to] = leg.map(|pixel| pixel.map(|it| f64::from(it) / SQUARE_PX));
                let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).ceil().max(1.0);
                squares.extend((0..=steps as u32).map(|step| {
                    let share = f64::from(step) / steps;
                    [0, 1].map(|axis| (from[axis] + (to[axis] - from[axis]) * share).round() as i32)
                }));
            }
        }
        let middles = squares.into_iter().map(|it| it.map(|it| f64::from(it) * SQUARE_PX));
        middles.map(|middle| Self::around(middle, [LINE_PX / 2.0; 2]))
    }

    pub fn middle(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.0[0][axis].midpoint(self.0[1][axis]))
    }

    fn overlap(&self, Self([low, high]): &Self) -> f64 {
        let along = |axis: usize| self.0[1][axis].min(high[axis]) - self.0[0][axis].max(low[axis]);
        along(0).max(0.0) * along(1).max(0.0)
    }
}

/// A map, and what is on it so far.
pub(super) struct Labels {
    pub map: Patch,
    pub taken: Vec<Patch>,
}

impl Labels {
    /// Where the name of something goes: above it, below it or beside it, and further out if that is clearer.
    pub fn place(&mut self, name: &str, thing: Patch) -> Patch {
        let reach = [name.chars().count() as f64 * LETTER_PX[0] / 2.0, LETTER_PX[1] / 2.0];
        let beside = |gap: f64| {
            [(1, 0), (1, 1), (0, 1), (0, 0)].map(|(axis, side)| {
                let mut middle = thing.middle();
                middle[axis] = thing.0[side][axis] + [-1.0, 1.0][side] * (gap + reach[axis]);
                Patch::around(middle, reach)
            })
        };
        let places = [GAP_PX, GAP_PX + LETTER_PX[1]].into_iter().flat_map(beside);
        let hidden = |label: &Patch| {
            let off_the_map = label.overlap(label) - label.overlap(&self.map);
            (off_the_map + self.taken.iter().map(|it| label.overlap(it)).sum::<f64>()).round()
                as u64
        };
        let best = places.min_by_key(hidden).unwrap_or(thing);
        self.taken.push(best);
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_on_the_map_and_off_marks_and_other_names() {
        let square = |x, y, reach| Patch::around([x, y], [reach; 2]);
        let (map, mark) = (square(200.0, 200.0, 200.0), square(200.0, 50.0, 20.0));
        let (mut labels, thing) = (Labels { map, taken: vec![mark] }, square(200.0, 20.0, 15.0));
        let [first, second] = ["FALCON", "EAGLE"].map(|name| labels.place(name, thing));
        for label in [first, second] {
            assert_eq!([label.overlap(&mark), label.overlap(&thing)], [0.0; 2]);
            assert_eq!(label.overlap(&map), label.overlap(&label));
        }
        assert_eq!(first.overlap(&second), 0.0);
    }

    #[test]
    fn a_name_goes_to_the_side_that_no_line_crosses() {
        let [map, thing] = [200.0, 15.0].map(|reach| Patch::around([200.0; 2], [reach; 2]));
        let lines = [vec![[200, 0], [200, 400]], vec![[400, 203], [200, 200], [200, 200]]];
        let mut labels = Labels { map, taken: Patch::along(lines.into_iter()).collect() };
        let [x, y] = labels.place("RAVEN", thing).middle();
        assert!(x < 185.0 && y == 200.0, "{x}, {y}");
    }
}
