//! The entity CGF against the exact odds of the stochastic square law.

use std::cmp::Ordering;
use std::fmt::Write;

use sandtable_battlespace::{FRAME, Landscape, Surroundings};
use sandtable_cgf::World;
use sandtable_equipment::Equipment;
use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_input::Source;
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::{
    CreateAggregate, DeclareForce, Entity, RulesOfEngagement, SetRulesOfEngagement,
};

use crate::section::{Outcome, Section, verdict};

const DUELS: [[usize; 2]; 3] = [[2, 1], [3, 2], [12, 8]];
const RUNS: u64 = 20_000;
const TOLERANCE: f64 = 0.015;
/// Kills for each shooter and second: the rate of the target, and one that shows the frame's bias.
const RATES: [f64; 2] = [0.01, 0.1];
const FORCES: [u32; 2] = [1, 2];
/// Every platoon has scanned, and so has seen all the others, by then.
const OPENING: LogicalTime = LogicalTime::from_secs(12);
const CENTRE: LatLon = LatLon { lat: 60.0, lon: 10.0 };

pub fn section() -> Outcome<Section> {
    let mut markdown = format!(
        "## Duels of entities

Two lines of equal vehicles see each other and open fire in the same second. Each fires once a second
at a random enemy, and destroys it with the rate as its chance. Theory is the same fight in continuous
time, solved exactly. Each row is {RUNS} runs of the entity CGF's model, good to about ±0.005. The
target is a bias within {TOLERANCE} at the rate {}.

| Rate | Vehicles | Theory | The larger side wins | Bias | Both destroyed | Target |
|---|---|---|---|---|---|---|
",
        RATES[0]
    );
    let mut is_met = true;
    for (rate, strengths) in RATES.into_iter().flat_map(|rate| DUELS.map(|duel| (rate, duel))) {
        let equipment = equipment(rate)?;
        let results = (0..RUNS)
            .map(|seed| fight(&equipment, strengths, seed))
            .collect::<Outcome<Vec<_>>>()?;
        let share =
            |kind| results.iter().filter(|&&result| result == kind).count() as f64 / RUNS as f64;
        let (theory, wins, draws) =
            (odds(strengths), share(Ordering::Greater), share(Ordering::Equal));
        let ([larger, smaller], bias) = (strengths, wins - theory);
        let is_close = (rate == RATES[0]).then_some(bias.abs() <= TOLERANCE);
        is_met &= is_close != Some(false);
        let verdict = is_close.map_or("none", verdict);
        writeln!(
            markdown,
            "| {rate} | {larger} against {smaller} | {theory:.3} | {wins:.3} | {bias:+.3} | {draws:.3} | {verdict} |"
        )?;
    }
    markdown += "
The bias comes from the one-second frame: a crew kills at most once in it, two vehicles can destroy each
other in it, and a wreck draws fire for one more until its owner has shown it. In all this favours the
larger side. It grows with the rate. The built-in weapons kill at up to about 0.06 a second, at
point-blank range, and at about 0.01 at usual ranges.
";
    Ok(Section { markdown, is_met })
}

/// The chance that the first side wins, when each side scores the next kill in proportion to its number.
fn odds([own, enemy]: [usize; 2]) -> f64 {
    // The chances against each number of enemies, for one more of its own in each round.
    let mut chances: Vec<f64> = (0..=enemy).map(|left| f64::from(left == 0)).collect();
    for own in 1..=own {
        for enemy in 1..=enemy {
            chances[enemy] = (own as f64 * chances[enemy - 1] + enemy as f64 * chances[enemy])
                / (own + enemy) as f64;
        }
    }
    chances[enemy]
}

fn equipment(rate: f64) -> Outcome<Equipment> {
    let sure = "{ none = 1, light = 1, heavy = 1 }";
    let table = format!(
        "version = 1
        sight = {{ chance_per_scan = 1, standing_target = 1, concealed_target = 1, recognised_within = 1, identified_within = 1 }}
        fire = {{ moving_shooter = 1, concealed_target = 1, time_to_conceal = '1s', damage = 0 }}
        [[vehicle]]
        name = 'Duellist'
        entity_type = '1.1.0.1.0.0.0'
        armour = 'heavy'
        height_m = 2
        sight_m = 1e6
        speed_kmh = {{ road = 1, open = 1, forest = 1, swamp = 1, buildings = 1 }}
        max_slope = 1
        [[vehicle.weapon]]
        name = 'Gun'
        munition = '2.2.0.2.0.0.0'
        ammunition = 1000000
        rounds = 1
        reload = '1s'
        range_m = 1e6
        hit_chance = {{ near = {rate}, far = {rate} }}
        kill_chance = {{ near = {sure}, far = {sure} }}"
    );
    Ok(Equipment::parse(&Source::new("duel", table)).map_err(|error| error.brief())?)
}

/// How the first side's survivors compare with the second's.
fn fight(equipment: &Equipment, strengths: [usize; 2], seed: u64) -> Outcome<Ordering> {
    let landscape = Landscape::new(Surroundings { centre: CENTRE, visibility_m: 1e9 }, None);
    let (mut world, mut now) = (World::new(equipment.clone(), landscape, seed), LogicalTime::ZERO);
    for (side, force) in FORCES.into_iter().enumerate() {
        let entity_type = equipment.vehicles[0].entity_type.0;
        let entities = (0..strengths[side])
            .map(|number| Entity { name: format!("{force}#{number}"), entity_type });
        let location =
            Some(Plane::at(CENTRE).to_lat_lon(Vec2::NORTH * (500.0 * side as f64)).into());
        let line = CreateAggregate {
            name: force.to_string(),
            location,
            entities: entities.collect(),
            ..Default::default()
        };
        world.obey(
            force,
            Body::DeclareForce(DeclareForce { force, enemies: vec![FORCES[1 - side]] }),
            now,
        )?;
        world.obey(force, Body::CreateAggregate(line), now)?;
    }
    while FORCES.iter().all(|&force| world.strength(force) > 0) {
        for force in FORCES.into_iter().filter(|_| now == OPENING) {
            let (aggregate, rules) = (force.to_string(), RulesOfEngagement::FireAtWill.into());
            world.obey(
                force,
                Body::SetRulesOfEngagement(SetRulesOfEngagement {
                    aggregate,
                    rules,
                    area: String::new(),
                }),
                now,
            )?;
        }
        now = now + FRAME;
        world.play_frame(now)?;
    }
    Ok(world.strength(FORCES[0]).cmp(&world.strength(FORCES[1])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exact_odds_are_the_known_ones() {
        let known = [5.0 / 6.0, 31.0 / 40.0, 0.939];
        assert!(DUELS.iter().zip(known).all(|(&duel, known)| (odds(duel) - known).abs() < 5e-4));
    }

    #[test]
    fn two_beat_one_about_five_times_in_six() {
        let equipment = equipment(RATES[0]).unwrap();
        let wins =
            (0..2000).filter(|&seed| fight(&equipment, [2, 1], seed).unwrap().is_gt()).count();
        assert!((1610..=1710).contains(&wins), "{wins} of 2000");
    }
}
