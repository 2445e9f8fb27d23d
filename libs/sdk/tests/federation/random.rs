use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sandtable_sdk::*;

use crate::harness::{Harness, messages, seconds};

/// A lookahead, and for each step: how much later than allowed to stamp a note, how far to ask to
/// go, and whether a message may cut that short.
type Script = (u64, Vec<(i64, i64, bool)>);

fn script() -> impl Strategy<Value = Script> {
    (1..4_u64, prop::collection::vec((0..5_i64, 0..6_i64, any::<bool>()), 0..12))
}

/// Each federate's grants and messages, and the digest.
fn play(scripts: &[Script], join_order: &[usize]) -> (Vec<Vec<String>>, Vec<usize>, String) {
    let mut federation =
        Harness::new((0..scripts.len()).map(|index| RosterEntry::new(index.to_string())));
    let mut logs = vec![Default::default(); scripts.len()];
    for &index in join_order.iter().filter(|&&index| index < scripts.len()) {
        let (lookahead, steps) = scripts[index].clone();
        let joined =
            federation.try_join(&index.to_string(), lookahead, move |step, classes, outbox| {
                outbox.subscribe(&classes.note);
                let Some(&(delay, stride, wakes)) = steps.get(step) else {
                    return Next::MessageUntil(LogicalTime::NEVER);
                };
                let earliest = outbox.time().as_secs_f64() as i64;
                outbox.set_time(seconds(earliest + delay));
                classes.say(outbox, EVERYONE, &step.to_string());
                let target = seconds(earliest - lookahead as i64 + stride);
                if wakes { Next::MessageUntil(target) } else { Next::AdvanceTo(target) }
            });
        logs[index] = joined.unwrap();
    }
    let digest = federation.run().digest().into();
    let counts = logs.iter().map(|log| messages(log).len()).collect();
    (logs.iter().map(|log| log.take()).collect(), counts, digest)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..Default::default() })]

    #[test]
    fn every_message_comes_once_and_in_time_whatever_the_join_order(
        scripts in prop::collection::vec(script(), 1..5),
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
    ) {
        let played = play(&scripts, &order);
        prop_assert_eq!(&played, &play(&scripts, &[0, 1, 2, 3]));
        let sent: usize = scripts.iter().map(|(_, steps)| steps.len()).sum();
        for (index, log) in played.0.iter().enumerate() {
            prop_assert_eq!(played.1[index], sent - scripts[index].1.len());
            let (mut before, mut granted) = (0.0, 0.0);
            for line in log {
                let words: Vec<&str> = line.split(' ').collect();
                match words[0].parse::<f64>() {
                    Ok(time) => prop_assert!(before < time && time <= granted, "{log:?}"),
                    Err(_) => (before, granted) = (granted, words[1].parse().unwrap()),
                }
            }
        }
    }
}
