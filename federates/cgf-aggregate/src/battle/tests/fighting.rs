use RulesOfEngagement::{FireAtWill, HoldFire};

use super::*;

/// Two platoons 1,100 m apart that have found each other, and have not fired.
fn facing(mut field: Field, blue: &[&str], red: &[&str]) -> Field {
    field.create("blue", blue, (0.0, 0.0));
    field.create("red", red, (0.0, 1100.0));
    field.play(300);
    field
}

#[test]
fn the_rate_is_strength_times_hit_and_kill_chances_over_reload_less_hindrances() {
    let loss = |targets: usize, prepare: fn(&mut Field)| {
        let mut field = facing(Field::flat(), &["T-72"; 3], &vec!["Leopard 2"; targets]);
        field.set_rules("blue", FireAtWill);
        prepare(&mut field);
        field.play(1);
        targets as f64 - field.strength("red")
    };
    let rate = 3.0 * 0.46 * 0.4 / 18.0;
    for (loss, expected) in [
        (loss(2, |_| ()), rate),
        (loss(9, |_| ()), rate),
        (loss(2, |field| field.conceal("red")), rate * 0.35),
        (loss(2, |field| field.drive("blue", 1, 1.0, &[(100.0, 0.0)])), rate * 0.6),
    ] {
        assert!((loss - expected).abs() < 1e-6, "{loss} for {expected}");
    }
}

#[test]
fn equal_platoons_destroy_each_other_in_the_same_frame_and_both_say_so() {
    let mut field = facing(Field::flat(), &["T-72"; 3], &["T-72"; 3]);
    field.set_rules("blue", FireAtWill);
    field.set_rules("red", FireAtWill);
    field.play(3600);
    assert_eq!([field.strength("blue"), field.strength("red")], [0.0, 0.0]);
    let kills = field.contacts(BLUE, contact::State::Destroyed);
    assert_eq!((kills.len(), &kills), (3, &field.contacts(RED, contact::State::Destroyed)));
}

#[test]
fn fire_is_shared_among_targets_and_not_multiplied() {
    let mut field = Field::flat();
    field.create("red 2", &["Leopard 2"; 6], (1100.0, 0.0));
    let mut field = facing(field, &["T-72"; 3], &["Leopard 2"; 2]);
    field.set_rules("blue", FireAtWill);
    field.play(1);
    let (few, many) = (2.0 - field.strength("red"), 6.0 - field.strength("red 2"));
    assert!((few + many - 3.0 * 0.46 * 0.4 / 18.0).abs() < 1e-6 && (many / few - 3.0).abs() < 1e-6);
}

#[test]
fn vehicles_drop_out_one_by_one_and_less_than_half_a_vehicle_is_none() {
    let mut field = facing(Field::flat(), &["T-72"], &["Truck"; 3]);
    field.set_rules("blue", FireAtWill);
    field.drive("red", 1, 0.1, &[(1000.0, 1100.0)]);
    for _ in 0..200 {
        field.play(1);
        let (strength, shown) = (field.strength("red"), field.battle.views().nth(1).unwrap());
        assert!(strength == 0.0 || strength >= 0.5);
        assert_eq!(shown.vehicles.count(), strength.round() as usize);
        let kills = field.contacts(BLUE, contact::State::Destroyed).len();
        assert_eq!(kills, 3 - strength.round() as usize);
    }
    let (failed, cause) = (task_status::State::Failed, task_status::Cause::CannotMove);
    assert_eq!(
        field.endings()[0],
        (field.contacts(RED, contact::State::Lost)[0].0, 1, failed, cause)
    );
    assert_eq!(field.platoon("red").motion.velocity, Vec2::ZERO);
}

#[test]
fn a_platoon_returns_fire_for_two_minutes_unless_told_to_hold_it() {
    let mut field = facing(Field::flat(), &["Leopard 2"; 9], &["CV90"; 4]);
    assert_eq!([field.strength("blue"), field.strength("red")], [9.0, 4.0]);
    field.set_rules("blue", HoldFire);
    field.set_rules("red", FireAtWill);
    field.play(10);
    assert_eq!(field.strength("red"), 4.0);

    let mut field = facing(Field::flat(), &["Leopard 2"; 9], &["CV90"; 2]);
    field.set_rules("blue", FireAtWill);
    field.play(1);
    field.set_rules("blue", HoldFire);
    field.play(600);
    assert_eq!(field.platoon("red").fired, Some(LogicalTime::from_secs(420)));
}

#[test]
fn fire_is_reported_at_once_and_twice_a_minute() {
    let mut field = facing(Field::flat(), &["CV90"], &["T-72"]);
    field.set_rules("red", HoldFire);
    field.set_rules("blue", FireAtWill);
    field.play(70);
    let reports = field.reports.iter().filter(|(_, (_, body))| matches!(body, Body::FiredUpon(_)));
    let reports: Vec<_> = reports.map(|(second, (force, _))| (*second, *force)).collect();
    assert_eq!(reports, [(301, RED), (331, RED), (361, RED)]);
}

#[test]
fn no_round_is_spent_on_what_it_cannot_hurt() {
    let mut field = facing(Field::flat(), &["BTR-80"; 3], &["T-72"]);
    field.set_rules("blue", FireAtWill);
    field.play(60);
    assert_eq!(field.platoon("blue").fired, None);
}

#[test]
fn a_weapon_out_of_rounds_gives_way_to_the_next_best_and_then_fire_stops() {
    let table = sandtable_equipment::BUILT_IN.replace("ammunition = 42", "ammunition = 2");
    let table = table.replace("ammunition = 2000", "ammunition = 50");
    let mut field = facing(Field::new(&table, None), &["Leopard 2"; 2], &["Truck"; 9]);
    field.set_rules("blue", FireAtWill);
    field.play(3600);
    let rounds = field.assessment("blue").ammunition.iter();
    let rounds: Vec<_> = rounds.map(|of| (&*of.weapon, of.rounds_used, of.rounds_left)).collect();
    assert_eq!(rounds, [("120 mm gun", 4, 0), ("M2 machine gun", 100, 0)]);
    assert!(field.strength("red") > 0.0 && field.wake == LogicalTime::NEVER);
}
