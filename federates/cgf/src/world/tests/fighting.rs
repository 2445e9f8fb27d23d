use sandtable_proto::bml::RulesOfEngagement::*;

use super::*;

#[test]
fn rules_of_engagement_decide_who_fires() {
    let fired = |blue_rules, red_rules| {
        let mut field = Field::flat();
        field.add("blue", 4, "BTR-80", (0.0, 0.0));
        field.add("red", 4, "BTR-80", (0.0, 900.0));
        field.set_rules("blue", blue_rules);
        field.set_rules("red", red_rules);
        field.play(600);
        let mut forces = field.shooters.iter().map(|name| force_of(name));
        (forces.next(), forces.any(|force| force == RED))
    };
    assert_eq!(fired(FireWhenFiredUpon, FireWhenFiredUpon), (None, false));
    assert_eq!(fired(FireAtWill, FireWhenFiredUpon), (Some(BLUE), true));
    assert_eq!(fired(FireAtWill, HoldFire), (Some(BLUE), false));
}

#[test]
fn a_platoon_that_is_knocked_out_on_the_move_fails_its_task() {
    let mut field = Field::flat();
    field.add("tanks", 4, "Leopard 2", (0.0, 0.0));
    field.add("red", 3, "MT-LB", (0.0, 2000.0));
    field.set_rules("tanks", FireAtWill);
    field.march("red", &[(0.0, 0.0)], Formation::Line, 2.0);
    assert_eq!(field.finish(|_| {}).0.cause(), task_status::Cause::CannotMove);
    assert!(field.reports.contains(&Body::FiredUpon(FiredUpon { aggregate: "red".into() })));
    field.play(300);
    assert!(
        field.shooters.iter().all(|name| force_of(name) == BLUE),
        "machine guns cannot harm tanks"
    );
    assert!(field.world.strength(RED) == 0 && field.world.is_idle());
}

#[test]
fn fire_ends_with_the_ammunition_and_the_assessment_counts_it() {
    let mut field = Field::flat();
    field.add("a", 1, "Infantry", (0.0, 0.0));
    field.add("red", 30, "T-72", (0.0, 100.0));
    field.set_rules("a", FireAtWill);
    field.set_rules("red", HoldFire);
    field.play(900);
    let rounds = |ammunition: &force_assessment::Ammunition| {
        (ammunition.rounds_used, ammunition.rounds_left)
    };
    assert_eq!(
        field.assessment_of("a").ammunition.iter().map(rounds).collect::<Vec<_>>(),
        [(6, 0), (0, 2400)]
    );
    assert_eq!(field.shooters.len(), 6);
}

#[test]
fn hits_destroy_immobilise_and_disarm_in_the_shares_of_the_table() {
    let mut field = Field::flat();
    field.add("red", 1, "T-72", (0.0, 0.0));
    for number in 0..2000 {
        field.add(&number.to_string(), 1, "Leopard 2", (1100.0, 0.0));
    }
    field.order("red", Body::DeclareForce(DeclareForce::default()));
    field.play(1);
    let munition = field.world.type_of(&field.world.vehicles[0]).weapons[0].munition;
    for target in
        field.world.vehicles[1..].iter().map(|vehicle| vehicle.kit.name.clone()).collect::<Vec<_>>()
    {
        let (from, to) = Default::default();
        let shot =
            Shot { shooter: "red#0".into(), target, munition, rounds: 1, from, to, hit: true };
        field.world.witness(Truth::Shot(shot), field.world.now).unwrap();
    }
    field.play(1);
    let count = |is: fn(&vehicle::Condition) -> bool| {
        field.world.vehicles.iter().filter(|v| is(&v.condition)).count()
    };
    // 0.4 destroyed, and of the rest 0.5 × 0.4 damaged, half in each way.
    assert!((740..=860).contains(&count(|condition| condition.is_destroyed)));
    assert!((90..=150).contains(&count(|condition| condition.is_immobilised)));
    assert!((90..=150).contains(&count(|condition| condition.is_disarmed)));
}

#[test]
fn a_damaged_vehicle_stays_behind_or_holds_its_fire() {
    let mut field = Field::flat();
    field.add("a", 2, "Leopard 2", (0.0, 0.0));
    field.add("red", 9, "Truck", (0.0, 900.0));
    field.world.vehicles[0].condition.is_immobilised = true;
    field.world.vehicles[1].condition.is_disarmed = true;
    field.set_rules("a", FireAtWill);
    field.march("a", &[(0.0, -500.0)], Formation::Column, 5.0);
    assert_eq!(field.finish(|_| {}).0.state(), State::Completed);
    assert_eq!(
        field.positions().into_iter().filter(|(_, y)| *y < 900).collect::<Vec<_>>(),
        [(-25, 0), (0, -500)]
    );
    assert!(!field.shooters.is_empty() && field.shooters.iter().all(|name| name == "a#0"));
    assert_eq!(field.assessment_of("a").damaged, 2);
}

#[test]
fn equal_platoons_win_equally_often() {
    let blue_wins = |&seed: &u64| {
        let mut field = Field::new(seed, None, 1e6);
        for (name, y) in [(format!("blue{seed}"), 0.0), (format!("red{seed}"), 800.0)] {
            field.add(&name, 2, "T-72", (0.0, y));
            field.set_rules(&name, FireAtWill);
        }
        field.play(600);
        field.world.strength(BLUE).cmp(&field.world.strength(RED)) as i32
    };
    let lead: i32 = (0..400).collect::<Vec<_>>().iter().map(blue_wins).sum();
    assert!(lead.abs() <= 50, "{lead} of 400");
}

#[test]
fn a_fight_elsewhere_does_not_shift_the_dice() {
    let duel = |with_others: bool| {
        let mut field = Field::new(5, None, 1e6);
        for (place, x) in
            [("others", 50_000.0), ("duel", 0.0)].into_iter().skip(usize::from(!with_others))
        {
            for (name, y) in [(format!("blue {place}"), 0.0), (format!("red {place}"), 1500.0)] {
                field.add(&name, 4, "T-72", (x, y));
                field.set_rules(&name, FireAtWill);
            }
        }
        field.play(900);
        field
            .world
            .vehicles
            .iter()
            .rev()
            .take(8)
            .map(|v| (v.condition, v.ready_at))
            .collect::<Vec<_>>()
    };
    assert_eq!(duel(false), duel(true));
    assert!(duel(false).iter().any(|(condition, _)| condition.is_destroyed));
}
