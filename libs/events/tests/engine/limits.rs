//! Nothing grows without end.

use super::Trace;

const INPUTS: &str = "version 1 limit 50 input a(n) input b(n)";

/// The most partial matches and open expectations over a long run of `a`, each with another number.
fn flood(rule: &str) -> (Trace, usize) {
    let (mut trace, mut most) = (Trace::new(&format!("{INPUTS} {rule}")), 0);
    for n in 0..3000 {
        trace.tell(f64::from(n), "a", [("n", n.into())]);
        most = most.max(trace.observer.partial_matches() + trace.observer.open().len());
    }
    (trace, most)
}

#[test]
fn partial_matches_expire_with_their_windows() {
    for rule in [
        "event x = every p: a -> b(n = p.n) within 10s",
        "event x for n = every (a -> b within 10s)",
        "event x for n = every a",
        "expect x when a then eventually b within 10s",
        "expect x then always eventually a within 1h",
        "expect x for p: a then eventually b(p.n) within 10s",
    ] {
        let (trace, most) = flood(rule);
        assert!(most <= 22 && trace.observer.warnings().is_empty(), "{rule}: {most}");
    }
}

#[test]
fn with_no_window_the_oldest_go_at_the_limit_with_a_warning() {
    for rule in [
        "event x = every p: a -> b(n = p.n)",
        "event x for n = a -> b",
        "event x = every a and every a and every a and b",
        "event x = every a -> every a -> every a -> b",
        "expect x when a then eventually b",
        "expect x for p: a then eventually b(p.n)",
    ] {
        let (trace, most) = flood(rule);
        let warnings = trace.observer.warnings();
        assert!(
            most <= 50 && warnings[0].contains("the rule x has had more than 50"),
            "{rule}: {most}"
        );
    }
    let (mut trace, _) = flood("event x = every p: a -> b(n = p.n) giving n = p.n");
    [0, 2990].into_iter().for_each(|n| trace.tell(3000.0, "b", [("n", n.into())]));
    trace.at(3001.0);
    assert_eq!(trace.found("x", &["n"]), ["2990-3000 2990"]);
}

#[test]
fn until_counts_all_and_keeps_a_thousand() {
    let (mut trace, _) = flood("event x = p: a until b giving count = count(p), last = p.n");
    trace.tell(3000.0, "b", []);
    trace.at(3001.0);
    assert_eq!(trace.found("x", &["count", "last"]), ["0-3000 3000 2999"]);
    assert_eq!(trace.of("x").next().unwrap().constituents().len(), 1001);
}
