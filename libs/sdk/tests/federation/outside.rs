use sandtable_sdk::*;

use crate::harness::{Harness, seconds};

fn note(parameter: &str) -> Injection {
    let parameters = [(parameter.into(), "hi".into())].into();
    Injection { class: "Note".into(), parameters, ..Default::default() }
}

#[test]
fn input_to_a_paused_federation_comes_just_after_the_pause() {
    let mut federation = Harness::new(["ear"]);
    let ear = federation.listen_to_notes("ear");
    assert_eq!(federation.0.run_until(seconds(7)).unwrap(), None);
    assert_eq!(federation.0.inject(note("Text")).unwrap(), LogicalTime::from_micros(7_000_001));
    federation.run();
    assert_eq!(ear.borrow()[..2], ["grant 7.000001", "7.000001 outside hi"]);
}

#[test]
fn input_to_a_paused_federation_is_refused_once_a_queue_of_it_waits() {
    let mut federation = Harness::new(["ear"]);
    federation.listen_to_notes("ear");
    let parameters = [("Text".into(), vec![b'x'; 6 << 20].into())].into();
    let long = Injection { parameters, ..note("Text") };
    assert_eq!(
        [(); 4].map(|()| federation.0.inject(long.clone()).is_ok()),
        [true, true, true, false]
    );
    federation.0.run_until(seconds(1)).unwrap();
    assert!(federation.0.inject(long).is_ok());
}

#[test]
fn input_that_fits_no_class_or_comes_too_late_is_refused() {
    let mut federation = Harness::new(["ear"]);
    federation.listen_to_notes("ear");
    let error = federation.0.inject(note("Txt")).unwrap_err().to_string();
    assert_eq!(error, "the broker refused: Note has no parameter \"Txt\"");
    federation.run();
    let error = federation.0.inject(note("Text")).unwrap_err().to_string();
    assert_eq!(error, "the broker refused: the federation has stopped");
}
