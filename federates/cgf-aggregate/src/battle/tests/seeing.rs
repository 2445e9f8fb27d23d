use contact::State::{Lost, Seen};

use super::*;

/// When four tanks first see a platoon to the north of them, if they do within an hour.
fn first_seen(mut field: Field, range: f64, prepare: impl Fn(&mut Field)) -> Option<i64> {
    field.create("blue", &["Leopard 2"; 4], (0.0, 0.0));
    field.create("red", &["T-72"], (0.0, range));
    prepare(&mut field);
    field.play(3600);
    field.contacts(BLUE, Seen).first().map(|&(second, _)| second)
}

#[test]
fn a_moving_platoon_is_found_before_a_standing_one_and_that_before_a_concealed_one() {
    let moving = first_seen(Field::flat(), 2000.0, |f| f.drive("red", 1, 1.0, &[(500.0, 2000.0)]));
    let standing = first_seen(Field::flat(), 2000.0, |_| ());
    let concealed = first_seen(Field::flat(), 2000.0, |field| field.conceal("red"));
    assert!(moving.is_some() && moving < standing && standing < concealed);
}

#[test]
fn nothing_is_seen_out_of_range_through_a_forest_or_beyond_ten_kilometres() {
    assert_eq!(first_seen(Field::flat(), 3010.0, |_| ()), None);
    let belt =
        |at: Vec2| if (300.0..500.0).contains(&at.y) { Ground::Forest } else { Ground::Open };
    assert_eq!(first_seen(Field::with_ground(belt), 800.0, |_| ()), None);
    let keen = sandtable_equipment::BUILT_IN.replace("sight_m = 3000", "sight_m = 30000");
    assert!(first_seen(Field::new(&keen, None), 9000.0, |_| ()).is_some());
    assert_eq!(first_seen(Field::new(&keen, None), 10_010.0, |_| ()), None);
}

#[test]
fn only_a_declared_enemy_is_looked_for() {
    let at_peace = Body::DeclareForce(bml::DeclareForce { force: BLUE, enemies: Vec::new() });
    assert_eq!(first_seen(Field::flat(), 500.0, |f| f.order(BLUE, at_peace.clone())), None);
}

#[test]
fn a_contact_is_reported_as_it_moves_on_and_when_it_is_lost() {
    let mut field = Field::flat();
    field.create("blue", &["Leopard 2"; 4], (0.0, 0.0));
    field.create("red", &["Truck"], (0.0, 1000.0));
    field.drive("red", 1, 5.0, &[(0.0, 4000.0)]);
    field.play(900);
    let seen = field.contacts(BLUE, Seen);
    assert!(seen.len() > 15 && seen.windows(2).all(|pair| pair[1].0 - pair[0].0 <= 21), "{seen:?}");
    assert!(matches!(field.contacts(BLUE, Lost)[..], [(400..=401, 1)]));
}

#[test]
fn a_force_numbers_vehicles_from_one_and_all_its_platoons_agree() {
    let mut field = Field::flat();
    field.create("red unseen", &["T-72"; 3], (0.0, 9000.0));
    field.create("red", &["T-72", "Truck"], (0.0, 500.0));
    field.create("blue 1", &["CV90"; 4], (0.0, 0.0));
    field.create("blue 2", &["CV90"; 4], (100.0, 0.0));
    field.play(60);
    let tracks: Vec<u32> = field.contacts(BLUE, Seen).iter().map(|&(_, track)| track).collect();
    assert_eq!(tracks, [1, 2, 1, 2]);
}
