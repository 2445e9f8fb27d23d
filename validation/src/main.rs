//! Writes `docs/validation.md` from the real models: `cargo run --release -p sandtable-validation`.
//!
//! Given the names of some sections, it prints just those and leaves the page alone. The exit status
//! is 1 if a target is missed or a section cannot be run, and 2 for an unknown name.

mod changes;
mod command;
mod corpus;
mod duels;
mod plans;
mod routes;
mod runs;
mod section;
mod sight;
mod square_law;
mod two_cgfs;

use std::process::ExitCode;

use section::{Outcome, Section};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/validation.md");
const INTRODUCTION: &str = "# Validation

Every figure here comes from the models that an exercise runs. This command regenerates the page. It
needs `gdal_viewshed`, and the test corpus in the folder that `SANDTABLE_CORPUS` names.

```sh
cargo run --release -p sandtable-validation
```

This shows that the models compute what they claim to. It does not show that they match a real battle:
all equipment figures are notional.

## What is not modelled

- Indirect fire, smoke and suppression.
- Obstacles, mines and engineering work. Vehicles do not block each other, and bridges take any load.
- Resupply, repair and recovery. What is used up or damaged stays so.
- Aircraft, drones and ships.
- Night, thermal sights, and any weather but visibility.
- Mounting and dismounting. Infantry is on foot for the whole exercise.
- Morale, fatigue, fire on friends, and orders or reports that are lost or late.
";

type Check = fn() -> Outcome<Section>;

/// In the order of the page.
const SECTIONS: &[(&str, Check)] = &[
    ("square-law", square_law::section),
    ("duels", duels::section),
    ("routes", routes::section),
    ("sight", sight::section),
    ("two-cgfs", two_cgfs::section),
    ("command", command::section),
    ("plans", plans::section),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<&str> = SECTIONS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("error: there is no section {unknown}; choose from {}", names.join(", "));
        return ExitCode::from(2);
    }
    match run(&wanted) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            // A diagnostic brings its own prefix.
            eprintln!("error: {}", error.to_string().trim_start_matches("error: "));
            ExitCode::FAILURE
        }
    }
}

/// Says whether every target is met.
fn run(wanted: &[String]) -> Outcome<bool> {
    let (mut text, mut are_met) = (String::new(), true);
    for (name, check) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            let Section { markdown, is_met } = check()?;
            eprintln!("{name}: {}", section::verdict(is_met));
            text = text + "\n" + &markdown;
            are_met &= is_met;
        }
    }
    if wanted.is_empty() {
        std::fs::write(PAGE, INTRODUCTION.to_owned() + &text)?;
    } else {
        print!("{text}");
    }
    Ok(are_met)
}
