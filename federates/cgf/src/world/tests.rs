use sandtable_input::Source;
use sandtable_proto::bml::contact::State;

use super::*;

const BLUE: u32 = 1;
const RED: u32 = 2;

fn world(seed: u64) -> World {
    let equipment = Equipment::parse(&Source::new("", sandtable_equipment::BUILT_IN)).unwrap();
    let mut world = World::new(equipment, seed);
    world.declare_force(BLUE, vec![RED]);
    world.declare_force(RED, vec![BLUE]);
    world
}

fn add(
    world: &mut World,
    name: &str,
    force: u32,
    (count, kind): (usize, &str),
    (x, y): (f64, f64),
) -> usize {
    let kind = world.equipment.named(kind).unwrap();
    let vehicles = (0..count).map(|number| (format!("{name}#{number}"), kind)).collect();
    let (name, centre) = (name.to_owned(), Vec2::new(x, y));
    world
        .create(NewPlatoon {
            marking: name.clone(),
            name,
            force,
            centre,
            facing: Vec2::NORTH,
            vehicles,
        })
        .unwrap();
    world.platoons.len() - 1
}

fn play(world: &mut World, seconds: usize) -> Vec<Event> {
    (0..seconds).flat_map(|_| world.play_frame(world.now + Duration::from_secs(1))).collect()
}

/// The platoon of each shooter, in order.
fn shooters(world: &World, events: &[Event]) -> Vec<usize> {
    let shooter = |event: &Event| match event {
        Event::Shot(shot) => Some(world.vehicles[shot.shooter].platoon),
        _ => None,
    };
    events.iter().filter_map(shooter).collect()
}

fn sorted_positions(world: &World) -> Vec<(i64, i64)> {
    let mut positions: Vec<_> = world
        .vehicles
        .iter()
        .map(|v| (v.position.x.round() as i64, v.position.y.round() as i64))
        .collect();
    positions.sort_unstable();
    positions
}

#[test]
fn a_column_follows_its_route_at_the_ordered_speed_and_ends_along_it() {
    let mut world = world(1);
    let platoon = add(&mut world, "a", BLUE, (4, "CV90"), (0.0, 0.0));
    world.march(
        platoon,
        7,
        vec![Vec2::new(0.0, 1000.0), Vec2::new(1000.0, 1000.0)],
        Formation::Column,
        5.0,
    );
    assert_eq!(play(&mut world, 399), []);
    assert_eq!(play(&mut world, 20), [Event::Arrived { platoon, task: 7 }]);
    assert_eq!(sorted_positions(&world), [(925, 1000), (975, 1000), (1025, 1000), (1075, 1000)]);
    play(&mut world, 11);
    assert!(world.is_idle());
}

#[test]
fn a_line_ends_abreast_even_after_turning_right_round() {
    let mut world = world(1);
    let platoon = add(&mut world, "a", BLUE, (3, "T-72"), (0.0, 0.0));
    world.march(
        platoon,
        1,
        vec![Vec2::new(500.0, 0.0), Vec2::new(-200.0, 0.0)],
        Formation::Line,
        99.0,
    );
    assert_eq!(play(&mut world, 200), [Event::Arrived { platoon, task: 1 }]);
    assert_eq!(sorted_positions(&world), [(-200, -50), (-200, 0), (-200, 50)]);
}

#[test]
fn nobody_doubles_back_to_form_column_or_outruns_the_vehicle() {
    let mut world = world(1);
    let platoon = add(&mut world, "a", BLUE, (4, "CV90"), (0.0, 0.0));
    world.march(platoon, 1, vec![Vec2::new(0.0, 2000.0)], Formation::Column, 99.0);
    for _ in 0..100 {
        play(&mut world, 1);
        assert!(world.vehicles.iter().all(|v| v.velocity.y >= 0.0 && v.velocity.length() < 11.2));
    }
}

#[test]
fn only_enemies_within_sight_are_spotted_and_they_are_lost_again() {
    let mut world = world(1);
    let watcher = add(&mut world, "watcher", BLUE, (1, "CV90"), (0.0, 0.0));
    let near = add(&mut world, "near", RED, (1, "Truck"), (0.0, 2000.0));
    add(&mut world, "far", RED, (1, "Truck"), (3100.0, 0.0));
    add(&mut world, "neutral", 3, (1, "Truck"), (100.0, 0.0));
    world.march(near, 1, vec![Vec2::new(0.0, 4000.0)], Formation::Column, 5.0);
    let mut seen = Vec::new();
    for event in play(&mut world, 500) {
        if let Event::Spotted { platoon, sightings } = event {
            seen.extend(
                sightings.iter().map(|sighting| (platoon, sighting.vehicle, sighting.state)),
            );
        }
    }
    seen.dedup();
    assert_eq!(seen, [(watcher, 1, State::Seen), (watcher, 1, State::Lost)]);
}

#[test]
fn rules_of_engagement_decide_who_fires() {
    use RulesOfEngagement::*;
    let fired = |blue_rules, red_rules| {
        let mut world = world(1);
        let blue = add(&mut world, "blue", BLUE, (4, "BTR-80"), (0.0, 0.0));
        let red = add(&mut world, "red", RED, (4, "BTR-80"), (0.0, 900.0));
        world.set_rules(blue, blue_rules);
        world.set_rules(red, red_rules);
        let events = play(&mut world, 600);
        let shooters = shooters(&world, &events);
        (shooters.first().copied(), shooters.contains(&red))
    };
    assert_eq!(fired(FireWhenFiredUpon, FireWhenFiredUpon), (None, false));
    assert_eq!(fired(FireAtWill, FireWhenFiredUpon), (Some(0), true));
    assert_eq!(fired(FireAtWill, HoldFire), (Some(0), false));
}

#[test]
fn a_platoon_that_is_destroyed_on_the_move_fails_its_task() {
    let mut world = world(1);
    let tanks = add(&mut world, "tanks", BLUE, (4, "Leopard 2"), (0.0, 0.0));
    let carriers = add(&mut world, "carriers", RED, (3, "MT-LB"), (0.0, 2000.0));
    world.set_rules(tanks, RulesOfEngagement::FireAtWill);
    world.march(carriers, 4, vec![Vec2::ZERO], Formation::Line, 2.0);
    let events = play(&mut world, 900);
    assert!(events.contains(&Event::FiredUpon { platoon: carriers }));
    assert!(events.contains(&Event::WipedOut { platoon: carriers, task: 4 }));
    assert!(!shooters(&world, &events).contains(&carriers), "machine guns cannot harm tanks");
    assert!(world.is_idle());
}

#[test]
fn equal_platoons_win_equally_often() {
    let first_wins = |seed: &u64| {
        let mut world = world(*seed);
        for (name, force, y) in [("first", BLUE, 0.0), ("second", RED, 800.0)] {
            let platoon = add(&mut world, &format!("{name}{seed}"), force, (2, "T-72"), (0.0, y));
            world.set_rules(platoon, RulesOfEngagement::FireAtWill);
        }
        play(&mut world, 1200);
        world.crews(&world.platoons[0]).count() > 0
    };
    let wins = (0..400).filter(first_wins).count();
    assert!((170..=230).contains(&wins), "{wins} of 400");
}

#[test]
fn a_fight_elsewhere_does_not_shift_the_dice() {
    let duel = |with_others: bool| {
        let mut world = world(5);
        for (place, x) in
            [("others", 50_000.0), ("duel", 0.0)].into_iter().skip(usize::from(!with_others))
        {
            for (force, y) in [(BLUE, 0.0), (RED, 1500.0)] {
                let platoon =
                    add(&mut world, &format!("{place}{force}"), force, (4, "T-72"), (x, y));
                world.set_rules(platoon, RulesOfEngagement::FireAtWill);
            }
        }
        play(&mut world, 900);
        world.vehicles.iter().rev().take(8).map(|v| (v.destroyed, v.loaded_at)).collect::<Vec<_>>()
    };
    assert_eq!(duel(false), duel(true));
    assert!(duel(false).iter().any(|(destroyed, _)| *destroyed));
}
