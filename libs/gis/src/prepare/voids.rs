//! Fills the cells that have no height, which hold NaN.

use sandtable_terrain::Layout;

/// Farther than this from any known height, a filled one would be an invention.
const FILL_REACH_M: f64 = 2_000.0;
/// The coarser grids give the broad shape, so few passes are needed on each.
const SMOOTHING_PASSES: usize = 8;

/// Does not stop at the first, since a loop without a branch goes through many at once. NaN has the greatest bits.
#[inline(always)]
pub(super) fn any(heights: &[f32]) -> bool {
    heights.iter().fold(0, |most, height| height.abs().to_bits().max(most))
        > f32::INFINITY.to_bits()
}

pub(super) fn count(heights: &[f32]) -> usize {
    if any(heights) { heights.iter().filter(|height| height.is_nan()).count() } else { 0 }
}

/// For each cell, whether it is out of reach of the known heights, along rows and columns.
pub(super) fn distant(heights: &[f32], layout: &Layout) -> Vec<bool> {
    let mut steps: Vec<u8> = heights.iter().map(|h| if h.is_nan() { u8::MAX } else { 0 }).collect();
    let columns = layout.columns;
    // The second sweep goes over the grid turned half round, and then turns it back.
    for _ in 0..2 {
        for start in (0..steps.len()).step_by(columns) {
            let mut west = u8::MAX;
            for cell in start..start + columns {
                let south = if start > 0 { steps[cell - columns] } else { u8::MAX };
                west = steps[cell].min(west.min(south).saturating_add(1));
                steps[cell] = west;
            }
        }
        steps.reverse();
    }
    let reach = ((FILL_REACH_M / layout.cell_m) as u8).clamp(2, u8::MAX - 1);
    steps.into_iter().map(|steps| steps > reach).collect()
}

/// Stretches a smooth surface over the voids: from a grid of half the size, filled in the same way,
/// and then by averaging neighbours. At least one height must be known.
pub(super) fn fill(heights: &mut [f32], columns: usize) {
    let voids: Vec<u32> =
        (0..heights.len() as u32).filter(|&at| heights[at as usize].is_nan()).collect();
    if voids.is_empty() {
        return;
    }
    let place = |&cell: &u32| ((cell % columns as u32) as usize, (cell / columns as u32) as usize);
    let (mut coarse, coarse_columns) = (halve(heights, columns), columns.div_ceil(2));
    fill(&mut coarse, coarse_columns);
    for (column, row) in voids.iter().map(place) {
        heights[row * columns + column] = coarse[row / 2 * coarse_columns + column / 2];
    }
    let rows = heights.len() / columns;
    for _ in 0..SMOOTHING_PASSES {
        for (column, row) in voids.iter().map(place) {
            let at = |column: usize, row: usize| heights[row * columns + column];
            let across = at(column.saturating_sub(1), row) + at((column + 1).min(columns - 1), row);
            let along = at(column, row.saturating_sub(1)) + at(column, (row + 1).min(rows - 1));
            heights[row * columns + column] = (across + along) / 4.0;
        }
    }
}

/// The mean of the known heights in each block of 2 × 2 cells.
fn halve(heights: &[f32], columns: usize) -> Vec<f32> {
    let mut coarse = Vec::with_capacity(heights.len() / 4 + columns);
    for pair in heights.chunks(2 * columns) {
        let (south, north) = (&pair[..columns], &pair[pair.len() - columns..]);
        coarse.extend(south.chunks(2).zip(north.chunks(2)).map(|(south, north)| {
            let known = south.iter().chain(north).filter(|height| !height.is_nan());
            let (sum, count) = known.fold((0.0, 0.0), |(sum, count), h| (sum + h, count + 1.0));
            sum / count
        }));
    }
    coarse
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_in_a_slope_is_filled_with_the_slope() {
        let slope = |cell: usize| (cell % 101 + 2 * (cell / 101)) as f32;
        let is_hole =
            |cell: usize| (23..70).contains(&(cell % 101)) && (11..64).contains(&(cell / 101));
        let mut heights: Vec<_> =
            (0..101 * 77).map(|cell| if is_hole(cell) { f32::NAN } else { slope(cell) }).collect();
        fill(&mut heights, 101);
        for (cell, height) in heights.iter().enumerate() {
            assert!(
                (height - slope(cell)).abs() <= if is_hole(cell) { 8.0 } else { 0.0 },
                "{cell}"
            );
        }
        let rises = heights.chunks(101).flat_map(|row| row.windows(2)).map(|two| two[1] - two[0]);
        assert!(rises.into_iter().all(|rise| (0.0..2.0).contains(&rise)));
    }
}
