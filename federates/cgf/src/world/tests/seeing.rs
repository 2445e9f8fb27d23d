use sandtable_proto::bml::contact::{Identification, State};

use super::*;

/// Whether a tank spots a truck 800 m to its north in ten minutes.
fn spots(terrain: Option<Arc<Terrain>>, visibility_m: f64) -> bool {
    let mut field = Field::new(1, terrain, visibility_m);
    field.add("a", 1, "Leopard 2", (0.0, -400.0));
    field.add("red", 1, "Truck", (0.0, 400.0));
    field.play(600);
    !field.contacts_of("a").is_empty()
}

#[test]
fn a_ridge_a_deep_wood_and_fog_each_hide_what_a_hedge_does_not() {
    let wood = |depth: f64| {
        terrain(
            |_| 0.0,
            move |at| if (0.0..depth).contains(&at.y) { Ground::Forest } else { Ground::Open },
        )
    };
    assert!(spots(wood(20.0), 20_000.0));
    assert!(!spots(wood(200.0), 20_000.0));
    assert!(!spots(terrain(|at| (10.0 - at.y.abs() / 20.0).max(0.0), |_| Ground::Open), 20_000.0));
    assert!(!spots(None, 700.0));
}

#[test]
fn an_enemy_that_comes_closer_is_detected_then_recognised_then_identified_and_at_last_lost() {
    let mut field = Field::flat();
    field.add("a", 4, "CV90", (0.0, 0.0));
    field.add("red", 1, "T-72", (0.0, 3200.0));
    field.add("red far", 1, "T-72", (3200.0, 0.0));
    field.march("red", &[(0.0, 1500.0), (0.0, 3200.0)], Formation::Column, 1.0);
    field.play(3400);
    let told = |contact: &Contact| {
        let entity_type = sandtable_fom::rpr::EntityType(contact.entity_type).to_string();
        (contact.track, contact.state(), contact.identification(), contact.force, entity_type)
    };
    let mut told: Vec<_> = field.contacts_of("a").iter().map(told).collect();
    told.dedup();
    assert_eq!(
        told,
        [
            (1, State::Seen, Identification::Detected, 0, "0.0.0.0.0.0.0".into()),
            (1, State::Seen, Identification::Recognised, 0, "1.1.0.1.0.0.0".into()),
            (1, State::Seen, Identification::Identified, RED, "1.1.222.1.2.0.0".into()),
            (1, State::Lost, Identification::Identified, RED, "1.1.222.1.2.0.0".to_owned()),
        ]
    );
}

#[test]
fn a_concealed_platoon_is_spotted_far_less_often() {
    let spotted = |concealed: bool| {
        let is_spotted = |&seed: &u64| {
            let mut field = Field::new(seed, None, 1e6);
            field.add("a", 1, "CV90", (0.0, 0.0));
            field.add("red", 1, "T-72", (0.0, 1500.0));
            field.order(
                "red",
                Body::SetConcealedPosture(SetConcealedPosture {
                    aggregate: "red".into(),
                    concealed,
                }),
            );
            field.play(101);
            !field.contacts_of("a").is_empty()
        };
        (0..200).filter(is_spotted).count()
    };
    // Ten scans, at 0.6 × 0.75 × 0.4 or at 0.6 × 0.75 × 0.02 each: 86% and 9%.
    assert!((160..=185).contains(&spotted(false)) && (8..=28).contains(&spotted(true)));
}

#[test]
fn spot_reports_can_be_turned_off_and_catch_up_when_turned_on() {
    let mut field = Field::flat();
    field.add("a", 4, "CV90", (0.0, 0.0));
    field.add("red", 2, "Truck", (0.0, 500.0));
    for (spot_reports, count) in [(false, 0), (true, 2)] {
        let order = SetReportingResponsibility { aggregate: "a".into(), spot_reports };
        field.order("a", Body::SetReportingResponsibility(order));
        field.play(if spot_reports { 1 } else { 300 });
        assert_eq!(field.contacts_of("a").len(), count);
    }
}
