//! The latest contrast between each two platoons. It is the same both ways, and until either moves.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use sandtable_battlespace::Landscape;
use sandtable_geo::Vec2;

/// A platoon's place, and its height above the ground.
type End = (Vec2, f64);

#[derive(Default)]
pub(super) struct Sightlines(RefCell<FxHashMap<[usize; 2], Sightline>>);

struct Sightline {
    ends: [End; 2],
    contrast: f64,
    is_in_use: bool,
}

impl Sightlines {
    /// Between two platoons, each with its index.
    pub fn contrast(&self, [a, b]: [(usize, End); 2], landscape: &Landscape) -> f64 {
        let (pair, ends) =
            if a.0 < b.0 { ([a.0, b.0], [a.1, b.1]) } else { ([b.0, a.0], [b.1, a.1]) };
        let look = || Sightline { ends, contrast: landscape.contrast(a.1, b.1), is_in_use: true };
        let mut lines = self.0.borrow_mut();
        let line = lines.entry(pair).or_insert_with(look);
        if line.ends != ends {
            *line = look();
        }
        line.is_in_use = true;
        line.contrast
    }

    /// Drops those that have not been asked for since the last call.
    pub fn forget_the_unused(&mut self) {
        self.0.get_mut().retain(|_, line| std::mem::take(&mut line.is_in_use));
    }
}

#[cfg(test)]
mod tests {
    use sandtable_battlespace::Surroundings;

    use super::*;

    #[test]
    fn a_contrast_is_that_of_where_the_two_are_now_and_is_kept_only_while_in_use() {
        let air =
            Landscape::new(Surroundings { centre: Default::default(), visibility_m: 9e3 }, None);
        let (mut lines, at) = (Sightlines::default(), |north| (Vec2::NORTH * north, 2.0));
        for north in [500.0, 500.0, 3000.0] {
            let (ends, contrast) =
                ([(7, at(north)), (2, at(0.0))], air.contrast(at(north), at(0.0)));
            assert_eq!(lines.contrast(ends, &air), contrast);
            assert_eq!(lines.contrast([ends[1], ends[0]], &air), contrast);
        }
        for left in [1, 0] {
            lines.forget_the_unused();
            assert_eq!(lines.0.borrow().len(), left);
        }
    }
}
