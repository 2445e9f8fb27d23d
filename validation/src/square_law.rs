//! The aggregate CGF against Lanchester's square law.

use sandtable_battlespace::{FRAME, Landscape, Surroundings};
use sandtable_cgf_aggregate::Battle;
use sandtable_equipment::Equipment;
use sandtable_geo::{LatLon, Plane, Vec2};
use sandtable_input::Source;
use sandtable_proto::LogicalTime;
use sandtable_proto::bml::message::Body;
use sandtable_proto::bml::{self, RulesOfEngagement};

use crate::section::{Outcome, Section, verdict};

/// The name, the force and the strength of each side.
const SIDES: [(&str, u32, u32); 2] = [("blue", 1, 100), ("red", 2, 60)];
/// Kills for each shooter and second, as [`EQUIPMENT`] gives them.
const RATE: f64 = 0.01;
const TARGET_PERCENT: f64 = 2.0;
const SAMPLE_SECONDS: [f64; 3] = [20.0, 40.0, 60.0];
const RANGE_M: f64 = 500.0;
/// The sides hold their fire for this many seconds, in which they find each other.
const TRUCE_SECONDS: i64 = 60;
const CENTRE: LatLon = LatLon { lat: 60.0, lon: 10.0 };

const EQUIPMENT: &str = r#"
version = 1
fire = { moving_shooter = 1, concealed_target = 1, time_to_conceal = "2m", damage = 0 }

[sight]
chance_per_scan = 1
standing_target = 1
concealed_target = 1
recognised_within = 1
identified_within = 1

[[vehicle]]
name = "Tank"
entity_type = "1.1.0.1.0.0.0"
armour = "heavy"
height_m = 2
sight_m = 3000
speed_kmh = { road = 1, open = 1, forest = 1, swamp = 1, buildings = 1 }
max_slope = 1

[[vehicle.weapon]]
name = "Gun"
munition = "2.2.0.2.0.0.0"
ammunition = 100
rounds = 1
reload = "10s"
range_m = 2000
hit_chance = { near = 0.5, far = 0.5 }
kill_chance.near = { none = 0.2, light = 0.2, heavy = 0.2 }
kill_chance.far = { none = 0.2, light = 0.2, heavy = 0.2 }
"#;

const METHOD: &str = "## The square law

In the aggregate CGF, 100 tanks face 60 on flat ground. Each fires every 10 s, hits half the time and
kills with one hit in five: 0.01 kills a second. They open fire together. In Lanchester's closed form
Blue then has 100 cosh(0.01 t) − 60 sinh(0.01 t), and Red the same with the numbers swapped, until Red
is gone. The CGF's strengths are read after each one-second frame, and joined by straight lines.

| Seconds | Blue | In theory | Red | In theory |
|---|---|---|---|---|
";

pub fn section() -> Outcome<Section> {
    let [blue, red] = SIDES.map(|(.., strength)| f64::from(strength));
    let end = libm::atanh(red / blue) / RATE;
    let curve = fight(2 * end as usize)?;
    let theory = |own: f64, other: f64, time: f64| {
        (own * libm::cosh(RATE * time) - other * libm::sinh(RATE * time)).abs()
    };
    let played = |side: usize, time: f64| {
        let [before, after] = [0, 1].map(|next| curve[time as usize + next][side]);
        before + (after - before) * time.fract()
    };
    let mut markdown = METHOD.to_owned();
    for time in SAMPLE_SECONDS.into_iter().chain([end]) {
        markdown += &format!(
            "| {time:.1} | {:.2} | {:.2} | {:.2} | {:.2} |\n",
            played(0, time),
            theory(blue, red, time),
            played(1, time),
            theory(red, blue, time)
        );
    }
    let error = 100.0 * (played(0, end) / theory(blue, red, end) - 1.0);
    let is_met = error.abs() <= TARGET_PERCENT && played(1, end) <= red * TARGET_PERCENT / 100.0;
    markdown += &format!(
        "\nAt the end Blue is {error:+.2}% off, against a target of {TARGET_PERCENT}%: {}. The \
         error comes from the frames,\nin which a vehicle fires for the whole second that it is \
         lost in.\n",
        verdict(is_met)
    );
    markdown += &ending(&curve, end);
    Ok(Section { markdown, is_met })
}

/// When Red is really gone, against the second `end` at which it is in theory.
fn ending(curve: &[[f64; 2]], end: f64) -> String {
    let Some(gone) = curve.iter().position(|&[_, red]| red == 0.0) else {
        let last = curve.len() - 1;
        return format!("\nRed is still there after {last} s, against {end:.1} s in theory.\n");
    };
    let [blue, red] = SIDES.map(|(.., strength)| f64::from(strength));
    // The closed form for Red is also √(blue² − red²) sinh(rate × the time that is left).
    let half_left = end - libm::asinh(0.5 / (blue * blue - red * red).sqrt()) / RATE;
    format!(
        "\nRed is gone after {gone} s, against {end:.1} s in theory: {:+.1} s. The CGF removes a \
         strength of less than\nhalf a vehicle, which in theory Red falls to at {half_left:.1} s, \
         and it does so only at the end of a frame.\n",
        gone as f64 - end
    )
}

/// Both strengths, as fire opens and after each of so many seconds.
fn fight(seconds: usize) -> Outcome<Vec<[f64; 2]>> {
    let mut battle = deploy()?;
    for second in 0..TRUCE_SECONDS {
        battle.play_frame(LogicalTime::from_secs(second));
    }
    let mut now = LogicalTime::from_secs(TRUCE_SECONDS);
    for (name, force, _) in SIDES {
        let rules = RulesOfEngagement::FireAtWill.into();
        let order = bml::SetRulesOfEngagement { aggregate: name.into(), rules, area: "".into() };
        battle.obey(force, Body::SetRulesOfEngagement(order), now)?;
    }
    let mut curve = Vec::new();
    for _ in 0..=seconds {
        let [blue, red] = SIDES.map(|(name, ..)| battle.strength(name).ok_or("a side is missing"));
        curve.push([blue?, red?]);
        battle.play_frame(now);
        now = now + FRAME;
    }
    Ok(curve)
}

fn deploy() -> Outcome<Battle> {
    let equipment = Equipment::parse(&Source::new("the square law's table", EQUIPMENT))
        .map_err(|error| error.brief())?;
    let entity_type = equipment.vehicles[0].entity_type.0;
    let surroundings = Surroundings { centre: CENTRE, visibility_m: 20_000.0 };
    let mut battle = Battle::new(equipment, Landscape::new(surroundings, None));
    for (index, (name, force, strength)) in SIDES.into_iter().enumerate() {
        let enemies = vec![SIDES[1 - index].1];
        let position = Plane::at(CENTRE).to_lat_lon(Vec2::NORTH * (RANGE_M * index as f64));
        let entity = |number| bml::Entity { name: format!("{name}#{number}"), entity_type };
        let create = bml::CreateAggregate {
            name: name.into(),
            force,
            location: Some(position.into()),
            entities: (0..strength).map(entity).collect(),
            ..Default::default()
        };
        let declare = bml::DeclareForce { force, enemies };
        for order in [Body::DeclareForce(declare), Body::CreateAggregate(create)] {
            battle.obey(force, order, LogicalTime::ZERO)?;
        }
    }
    Ok(battle)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_hundred_against_sixty_leave_eighty() {
        let section = super::section().unwrap();
        assert!(section.is_met, "{}", section.markdown);
    }

    #[test]
    fn red_is_gone_in_the_frame_in_which_it_falls_below_half_a_vehicle() {
        let markdown = super::section().unwrap().markdown;
        assert!(markdown.contains("gone after 69 s, against 69.3 s"), "{markdown}");
        assert!(markdown.contains("falls to at 68.7 s"), "{markdown}");
    }
}
