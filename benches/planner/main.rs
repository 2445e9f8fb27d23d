//! Writes `docs/planner-results.md` and its plots: the paper's experiments, and a poor order for the built-in exercise.

mod battalion;
#[path = "../exercises/figures.rs"]
mod figures;
mod game;
#[path = "../exercises/meter.rs"]
mod meter;
mod plots;

use std::path::Path;

use figures::Outcome;

const PAGE: &str = "planner-results.md";
const OPENING: &str = "# The planner, measured

`cargo bench --bench planner` writes this page and its plots, in about a quarter of an hour. The times are from
[this machine](performance.md), and all else is the same on any.

";

fn main() -> Outcome<()> {
    meter::serve()?;
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let mut page = OPENING.to_owned();
    for section in [game::quality, game::trap, game::series, battalion::poor_order] {
        let text = section(&docs)?;
        println!("{text}");
        page += &format!("{text}\n");
    }
    Ok(std::fs::write(docs.join(PAGE), page.trim_end().to_owned() + "\n")?)
}
