//! Exercises that no officer would write: any units, anywhere, with any tasks.

use std::collections::BTreeMap;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;

const VERBS: [&str; 12] = [
    "MOVE", "RECCE", "OBSRV", "SUPPRT", "ATTACK", "SEIZE", "SECURE", "DEFEND", "DELAY", "SCREEN",
    "WITHDR", "WAIT",
];

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())].clone()
    }

    fn places(&mut self, count: usize) -> Vec<(f64, f64)> {
        (0..count).map(|_| (self.below(80) as f64 / 10.0, self.below(80) as f64 / 10.0)).collect()
    }

    fn exercise(&mut self) -> Trial {
        let (mut units, mut tasks) = (Vec::new(), Vec::new());
        for side in ['F', 'H'] {
            let ids = Vec::from_iter((0..=self.below(3)).map(|number| format!("{side}{number}")));
            for (index, id) in ids.iter().enumerate() {
                let symbol = format!(
                    "S{side}GP{}---{}---",
                    self.pick(&["UCIZ", "UCA-", "UCR-", "US--"]),
                    self.pick(&['D', 'E', 'E', 'F'])
                );
                let superior = ids[..index].get(self.below(4)).map_or("", String::as_str);
                units.push(unit(id, &symbol, superior, self.places(1)[0]));
            }
            for number in 0..self.below(4) {
                let (id, points) = (format!("T{side}{number}"), self.below(4));
                let extras = [
                    String::new(),
                    using(&format!("obj {id}")),
                    rules("ROEHold"),
                    "<Duration>PT30M</Duration>".into(),
                ];
                tasks.push(square(&format!("obj {id}"), self.places(1)[0]));
                tasks.push(task(
                    &id,
                    &self.pick(&ids),
                    self.pick(&VERBS),
                    &self.places(points),
                    &self.pick(&extras),
                ));
            }
        }
        Trial::new(&units, &tasks).key(self.pick(&["cgf = 'entity'", "cgf = 'aggregate'"]))
    }
}

#[test]
fn any_exercise_ends_by_itself_and_no_agent_keeps_changing_its_mind() {
    for seed in 0..60 {
        let story = Dice(ChaCha8Rng::seed_from_u64(seed)).exercise().play();
        let mut counts = BTreeMap::<_, usize>::new();
        for decision in story.decisions.iter().filter(|it| it["kind"] != "remark") {
            *counts
                .entry((text(decision, "unit"), number(decision, "time_s") as u64 / 600))
                .or_default() += 1;
        }
        assert!(
            counts.values().all(|&count| count <= 20),
            "seed {seed}: {:?}",
            counts.iter().max_by_key(|it| it.1)
        );
    }
}
