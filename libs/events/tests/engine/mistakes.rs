//! A mistake gets its line and a hint.

use sandtable_events::{Observer, Rules};

use super::dice::Dice;

const START: &str = "version 1\nentity ball(colour)\ninput kick(player, force)\n";

#[test]
fn each_mistake_is_placed_and_has_a_hint() {
    for (line, at, hint) in [
        ("evnt x = kick", "evnt", "the closest is `event`"),
        ("event x = kik", "kik", "the closest is `kick`"),
        ("event x = ball.apeared", "ball", "`ball.appeared`"),
        ("event x = kick(plyer = 1)", "plyer", "the closest is `player`"),
        ("event x = kick(player = ann)", "ann", "a text needs double quotes"),
        ("event x = kick(player = 'ann')", "'ann", "double quotes"),
        ("event x = kick(player = \"ann)", "\"ann", "on the same line"),
        ("event x = kick(force > 1 force < 2)", "force < ", "an operator missing"),
        ("event x = kick -> kick within 5", "5", "the unit"),
        ("event x = kick -> kick within 5sec", "5sec", "30s"),
        ("event x = kick -> kick within 0s", "0s", "the unit"),
        ("event x = kick -> not kick", "not", "`no a for 30s`"),
        ("event x = a: kick and kick(player = a.player)", "a.player", "`where (...)`"),
        ("event x = a: kick -> a: ball", "a: ball", "another name"),
        ("event x = a: kick giving who = player", "player", "`a.player`"),
        ("event x = a: kick report \"by {a.plyer}\"", "plyer", "`player`"),
        ("event x = a: kick giving d = distance(a, a)", "distance", "`x` and `y`"),
        ("event x for player = kick -> ball", "ball", "`ball(ATTRIBUTE = player)`"),
        ("event x = 0 times kick", "0", "from 1 to 100"),
        ("event kick = ball", "kick", "another name"),
        ("event x = kick event x = ball", "x = ball", "another name"),
        ("area zones \"a\" (0, 0) (1, 1)", "\"a", "three points"),
        ("context c of bal = inside zones", "bal", "`ball`"),
        ("context c of ball = inside zones", "zones", "none has been declared"),
        ("expect x when eventually kick then kick", "eventually", "belong in the expectation"),
        ("expect x when kick always kick", "always", "then EXPECTATION"),
        ("expect x then always color(b, red)", "color", "`colour`"),
        ("expect x then kick(a, b, c)", "kick", "(player, force)"),
        ("expect x then eventually kick within 5", "5", "the unit"),
        ("expect x for b: ball then kick", "ball", "KIND.appeared"),
    ] {
        let error = Rules::parse("my.rules", &format!("{START}{line}\n")).unwrap_err();
        let position = error.position.as_ref().unwrap();
        assert_eq!(
            (position.line, position.column),
            (4, line.find(at).unwrap() + 1),
            "{line}: {error}"
        );
        assert!(
            error.hint.contains(hint) && error.to_string().starts_with("my.rules:4:"),
            "{line}: {error}"
        );
    }
    assert!(Rules::parse("", "input a").unwrap_err().hint.contains("`version 1`"));
    assert!(Rules::parse("", "version 2").unwrap_err().hint.contains("reads version 1"));
}

#[test]
fn a_rule_that_is_too_deep_or_too_long_is_refused() {
    for (head, part) in [
        ("event x =", " ("),
        ("event x =", " kick ->"),
        ("event x =", " 100 times"),
        ("event x = kick", " within 1s"),
        ("event x = kick(", " not"),
        ("event x = kick(", " 1 +"),
        ("event x = kick(", " -"),
        ("expect x then", " not"),
        ("expect x then", " kick until"),
        ("expect x then", " kick implies"),
    ] {
        let error =
            Rules::parse("", &format!("{START}{head}{}", part.repeat(100_000))).unwrap_err();
        assert!(error.message.contains("too long or too deep"), "{part}: {error}");
    }
}

#[test]
fn whatever_is_done_to_good_rules_they_are_run_or_refused() {
    let words = Vec::from_iter(
        include_str!("../../examples/soccer.rules").split_inclusive([' ', '(', '.']),
    );
    let mut refused = 0;
    for seed in 0..3000 {
        let (mut dice, mut words) = (Dice::new(seed), words.clone());
        let [from, to] = [0; 2].map(|_| dice.below(words.len() as u64) as usize);
        match seed % 3 {
            0 => words.truncate(to),
            1 => words[to] = words[from],
            _ => drop(words.remove(to)),
        }
        match Rules::parse("", &words.concat()) {
            Ok(rules) => Observer::new(rules).advance(super::seconds(2.0), |_| ()),
            Err(error) => refused += u32::from(error.position.is_some() && !error.hint.is_empty()),
        }
    }
    assert!(refused > 1500, "{refused}");
}

#[test]
fn a_later_text_builds_on_an_earlier_and_may_take_the_place_of_its_rules() {
    let first =
        Rules::parse("a", &format!("{START}event hard = every kick(force > 5) report \"hard\""));
    let text = "version 1 event twice = 2 times hard report \"twice\" event hard = every kick(force > 9) report \"very\"";
    let mut observer = Observer::new(first.unwrap().and("b", text).unwrap());
    [6, 10].into_iter().for_each(|force| observer.tell("kick", [("force", force.into())]).unwrap());
    let mut reports = Vec::new();
    observer.flush(|it| {
        reports.extend(it.events().iter().filter_map(|it| it.report().map(String::from)))
    });
    assert_eq!(reports, ["twice", "very"]);
    assert_eq!(
        observer.tell("kick", [("forse", 1.into())]).unwrap_err().hint,
        "the closest is `force`"
    );
}
