//! Plays the game once: plans, meets the pop-up, plans again, and then learns from a person to go round.

use sandtable_cigar::{Case, Search, Settings};
use sandtable_strike::{Game, Mission, Strike};

fn plan(title: &str, game: &Game, inflation: f64, cases: &[Case]) -> (Strike, Vec<Case>) {
    let mut search = Search::new(game, Settings { inflation, ..Settings::default() }, cases);
    let Ok(()) = search.finish();
    let best = search.ranked()[0].clone();
    let way =
        if game.goes_round(&best.plan) { "round the threats" } else { "through the corridor" };
    println!(
        "{title}: targets {:?}, {way}, with a fitness of {:.1}.",
        best.plan.targets, best.fitness
    );
    (best.plan, search.take_cases())
}

fn main() {
    let (mission, game) = (Mission::sample(), Game::new(Mission::sample()));
    let (strike, cases) = plan("At first", &game, 0.0, &[]);
    if let Some(trapped) = mission.after_pop_up(Mission::POP_UP, game.routes(&strike)[0]) {
        plan("At the pop-up", &Game::new(trapped), 0.0, &cases);
    }
    let taught = game.learn(&[0, 0, 3, 1, 1, 3, 2, 2], &[[82.0, 108.0], [127.0, 108.0]]);
    plan("With a person's case, and inflation", &game, 1.0, &[taught]);
}
