//! Line of sight, and ways between waypoints.

use pathfinding::prelude::dijkstra;

use crate::plan::{HATCH, HATCHES, MODULES, Obstacle, Vector, WAYPOINTS};

/// Nobody makes anything out beyond this.
const SIGHT: f64 = 6.0;

fn gap(point: Vector, [from, to]: [Vector; 2]) -> f64 {
    let along = (point - from).dot(to - from) / (to - from).square_length().max(f64::EPSILON);
    (from.lerp(to, along.clamp(0.0, 1.0)) - point).length()
}

/// Whether a straight line passes through a wall, and not through a hatch.
fn is_walled([from, to]: [Vector; 2]) -> bool {
    let mut walls = MODULES.iter().flat_map(|module| {
        let [low, high] = module.corners;
        let others = [Vector::new(low.x, high.y), Vector::new(high.x, low.y)];
        [low, high].into_iter().flat_map(move |corner| others.map(|other| [corner, other]))
    });
    walls.any(|[a, b]| {
        let [on_line, on_wall] =
            [b - a, to - from].map(|it| (a - from).cross(it) / (to - from).cross(b - a));
        let is_hit = [on_line, on_wall].iter().all(|share| (0.0..=1.0).contains(share));
        is_hit
            && HATCHES.iter().all(|(_, hatch)| (from.lerp(to, on_line) - *hatch).length() > HATCH)
    })
}

/// The names are those of the looker and of what is looked for. Neither hides the other, and nor does anything transparent.
pub fn is_in_sight(names: [&str; 2], line: [Vector; 2], obstacles: &[Obstacle]) -> bool {
    let hides = |it: &Obstacle| {
        !it.is_transparent && !names.contains(&it.name) && gap(it.at, line) < it.radius
    };
    (line[1] - line[0]).length() <= SIGHT && !obstacles.iter().any(hides) && !is_walled(line)
}

/// Whether a leg leads nearer to one of some bodies than its radius. To move away from one is always allowed.
pub fn is_blocked(leg: [Vector; 2], bodies: &[Obstacle]) -> bool {
    bodies
        .iter()
        .any(|body| gap(body.at, leg) < body.radius.min((body.at - leg[0]).length() - 1e-9))
}

/// The places to pass through, with the goal first, on the shortest way that keeps clear of some bodies.
pub fn way(from: Vector, to: Vector, bodies: &[Obstacle]) -> Option<Vec<Vector>> {
    let places = &Vec::from_iter([from, to].into_iter().chain(WAYPOINTS.iter().map(|it| it.1)));
    let next = |&here: &usize| {
        let legs = (1..places.len()).map(move |there| (there, [places[here], places[there]]));
        let is_inside =
            |leg: &[Vector; 2]| MODULES.iter().any(|it| it.contains(leg[0]) && it.contains(leg[1]));
        let open = legs.filter(move |(_, leg)| is_inside(leg) && !is_blocked(*leg, bodies));
        open.map(|(there, [a, b])| (there, ((b - a).length() * 1000.0) as u64 + 1))
    };
    let (indices, _) = dijkstra(&0, next, |&here| here == 1)?;
    Some(indices[1..].iter().rev().map(|&index| places[index]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::waypoint;

    fn body(name: &'static str, at: [f64; 2], is_transparent: bool) -> Obstacle {
        Obstacle { name, at: at.into(), radius: 0.7, is_transparent }
    }

    #[test]
    fn walls_and_other_bodies_hide_but_not_ones_own_nor_glass() {
        let sees = |to: [f64; 2], obstacles: &[Obstacle]| {
            is_in_sight(["PSA", "drill1"], [[20.9, 0.0].into(), to.into()], obstacles)
        };
        assert!(sees(
            [24.0, 0.0],
            &[body("PSA", [20.9, 0.0], false), body("pane", [22.0, 0.0], true)]
        ));
        assert!(!sees([24.0, 0.0], &[body("Astro", [22.0, 0.0], false)]));
        // An eye outside the body would be beyond this wall.
        assert!(!is_in_sight(["PSA", "drill1"], [[20.9, 1.5].into(), [21.5, 1.5].into()], &[]));
        assert!(!sees([18.0, 3.0], &[]));
    }

    #[test]
    fn a_way_goes_round_someone_in_a_module_and_there_is_none_past_someone_in_a_hatch() {
        let [from, to] = ["Node1", "Node2"].map(|name| waypoint(name).unwrap());
        let legs = |bodies: &[Obstacle]| way(from, to, bodies).map(|places| places.len());
        assert_eq!(legs(&[]), Some(3));
        assert_eq!(legs(&[body("Astro", [16.5, 0.0], false)]), Some(4));
        assert_eq!(legs(&[body("Astro", [21.0, 0.0], false)]), None);
    }
}
