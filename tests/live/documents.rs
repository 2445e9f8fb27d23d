//! What comes of each kind of document.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sandtable_c2::Command;
use sandtable_c2::report::{Content, Progress};
use sandtable_recording::journal::{self, Entry};

use super::{Server, order, scenario};
use crate::documents::{BLUE_PLATOON, place, task, unit, wrap};
use crate::harness::{Broker, Desk, find, list, number, text};

fn journal(server: &Server) -> Vec<Entry> {
    journal::read(&server.desk.path("out/journal.jsonl")).unwrap()
}

fn clock(server: &Server) -> serde_json::Value {
    serde_json::from_str(&server.desk.call(&["status", "--run", "out", "--json"]).stdout).unwrap()
}

#[test]
fn a_fragmentary_order_is_obeyed_and_the_journal_repeats_the_run() {
    let mut server = Server::start(&["--speed", "500"]);
    let mut client = server.connect("");
    assert_eq!(client.send(&scenario()), "accepted; waiting for an order or StartScenario; 0");
    assert!(
        matches!(&journal(&server)[1], Entry::Prelude { contents, .. } if contents.0 == scenario().as_bytes())
    );
    assert_eq!(
        client.send(&order("T", "A", "MOVE", (-400.0, 0.0))),
        "accepted; the exercise has started; 0"
    );
    client.await_task("T", Progress::InProgress);

    let time = server.accept(&order("T", "A", "MOVE", (0.0, -2.0)));
    let is_it = |entry: &Entry| matches!(entry, Entry::Input { time_us, .. } if *time_us as f64 / 1e6 == time);
    assert!(time > 0.0 && journal(&server).iter().any(is_it));
    client.await_task("T", Progress::Complete);
    let summary = server.stop();
    assert_eq!(client.drain(), "the exercise has ended, as it was told to stop");
    let [first, second] = list(&summary, "tasks") else { panic!("{summary}") };
    assert_eq!(
        (text(first, "reason"), text(second, "status")),
        ("replaced by a fragmentary order", "completed")
    );
    assert!((time..time + 5.0).contains(&number(second, "start_s")), "{second}");
    assert!((place(find(&summary, "units", "A")).y + 2.0).abs() < 0.2);
    assert_eq!(Broker::replay(&server.desk, "out", "cgf"), summary["digest"]);
}

#[test]
fn it_waits_for_the_start_and_obeys_pause_resume_speed_and_stop() {
    let mut server = Server::start(&["--paused"]);
    let refusal = server.desk.call(&["send", "--run", "out", "--command", "start"]);
    assert!(
        refusal.code == Some(1) && refusal.stdout.contains("none of the documents is a scenario")
    );
    server.accept(&scenario());
    server.accept(&order("T", "A", "MOVE", (0.0, 1.0)));
    assert_eq!(clock(&server)["state"], "waiting for StartScenario");

    let mut client = server.connect("");
    server.command(Command::Start);
    server.command(Command::Speed(400.0));
    client.await_task("T", Progress::Complete);
    for _ in 0..2 {
        let paused_at = server.command(Command::Pause);
        let status = clock(&server);
        assert_eq!(
            (&status["paused"], number(&status, "speed")),
            (&true.into(), 400.0),
            "{status}"
        );
        assert!((number(&status, "time_us") / 1e6 - paused_at).abs() < 1e-3, "{status}");
        assert_eq!(server.command(Command::Resume), paused_at);
        assert_eq!(clock(&server)["paused"], false);
    }
    let paused_at = server.command(Command::Pause);
    let summary = server.stop();
    assert!((paused_at..paused_at + 3.0).contains(&number(&summary, "sim_seconds")));
    let inputs = journal(&server).into_iter().filter(|it| matches!(it, Entry::Input { .. }));
    assert_eq!(inputs.count(), 8);
}

#[test]
fn a_document_that_is_sent_twice_acts_once() {
    let mut server = Server::start(&[]);
    let (first, second) =
        (order("T", "A", "MOVE", (0.0, 1.0)), order("U", "B", "MOVE", (1.0, 1.0)));
    let header = "<Message><C2SIMHeader><MessageID>7</MessageID></C2SIMHeader>";
    let pause = format!(
        "{header}<SystemCommandBody><SystemCommandTypeCode>PauseScenario</SystemCommandTypeCode></SystemCommandBody></Message>"
    );
    let documents = [scenario(), first, second, pause];
    documents.iter().for_each(|document| assert_eq!(server.send("it.xml", document).code, Some(0)));
    server.command(Command::Resume);
    for document in documents {
        let output = server.send(
            "again.xml",
            &format!("<Envelope>{}</Envelope>", document.replace("><", ">\r\n <")),
        );
        assert!(
            output.code == Some(0)
                && output
                    .stdout
                    .starts_with("again.xml: duplicate: it was accepted before, as it.xml")
        );
    }
    assert_eq!(clock(&server)["paused"], false);
    assert_eq!(list(&server.stop(), "tasks").len(), 2);
}

#[test]
fn the_sender_learns_why_not_and_the_exercise_goes_on() {
    let mut server = Server::start(&["--speed", "500"]);
    let refuse = |server: &Server, document: &str, words: &str| {
        let output = server.send("bad.xml", document);
        assert!(
            output.code == Some(1) && output.stdout.starts_with("bad.xml: refused"),
            "{output:#?}"
        );
        assert!(output.stdout.contains(words), "{output:#?}");
    };
    let twin = wrap("C2SIMInitializationBody", &[unit("a", BLUE_PLATOON, "", (0.0, 5.0))]);
    let good = order("T", "A", "MOVE", (0.0, 1.0));
    refuse(&server, &good, "send that first");
    server.accept(&scenario());
    refuse(&server, &twin, "also that of the unit at sent.xml:2:");
    for phase in ["before the start", "after it"] {
        refuse(&server, "<OrderBody>\n<Task></OrderBody>", "bad.xml:2:7");
        refuse(&server, "<Weather/>", "holds no scenario or order");
        refuse(&server, &order("T", "Q", "MOVE", (0.0, 1.0)), "which the scenario does not have");
        refuse(&server, &order("T", "A", "FLY", (0.0, 1.0)), "no mission for the verb FLY");
        refuse(&server, &order("T", "A", "CANCEL", (0.0, 1.0)), "cannot be cancelled");
        if phase == "before the start" {
            server.command(Command::Start);
        }
    }
    refuse(&server, &twin, "its scenario is fixed");
    refuse(&server, &Command::Reset.to_xml(), "cannot be reset");

    let mut client = server.connect("?dialect=ibml09");
    let mixed = wrap(
        "OrderBody",
        &[task("U", "Q", "MOVE", &[], ""), task("V", "B", "MOVE", &[(1.0, 0.5)], "")],
    );
    let output = server.send("mixed.xml", &mixed);
    assert!(
        output.code == Some(1) && output.stdout.contains("mixed.xml: accepted at"),
        "{output:#?}"
    );
    client.await_task("U", Progress::Cancelled);
    client.await_task("V", Progress::Complete);
    let summary = server.stop();
    let tasks = list(&summary, "tasks").iter().map(|task| text(task, "status"));
    assert_eq!(Vec::from_iter(tasks), ["refused", "completed"]);
    assert!(summary["warnings"].to_string().contains("mixed.xml:2:"));
}

#[test]
fn orders_that_come_while_paused_act_in_turn_and_before_those_of_the_exercise_file() {
    let desk = Desk::new();
    desk.write("scenario.xml", &scenario());
    desk.write("later.xml", &order("L", "B", "MOVE", (1.0, 1.0)));
    let later = "[[fragmentary_order]]\nat = '20m'\norder = 'later.xml'";
    desk.write("exercise.toml", &format!("version = 1\ndocuments = ['scenario.xml']\n{later}"));
    let mut server = Server::start_on(desk, &["exercise.toml"]);
    let mut client = server.connect("");
    server.command(Command::Start);
    server.command(Command::Pause);
    server.accept(&order("T", "A", "MOVE", (0.0, 9.0)));
    server.accept(&order("T", "A", "MOVE", (0.0, -1.0)));
    server.command(Command::Speed(2000.0));
    server.command(Command::Resume);
    client.await_task("L", Progress::Complete);
    let summary = server.stop();
    let tasks = list(&summary, "tasks").iter().map(|it| (text(it, "id"), it["cancelled"] == true));
    assert_eq!(Vec::from_iter(tasks), [("T", true), ("T", false), ("L", false)]);
    assert_eq!(number(find(&summary, "tasks", "L"), "start_s"), 1200.0);
    assert!(place(find(&summary, "units", "A")).y < -0.8);
}

#[test]
fn a_reset_empties_the_lobby_and_an_interrupt_stops_in_good_order() {
    let mut server = Server::start(&["--speed", "100"]);
    server.accept(&wrap("C2SIMInitializationBody", &[unit("A", BLUE_PLATOON, "", (9.0, 9.0))]));
    server.command(Command::Reset);
    server.accept(&scenario());
    let mut client = server.connect("");
    assert_eq!(client.next().unwrap(), scenario());
    server.command(Command::Start);
    client.await_report(|content| matches!(content, Content::Position(_)));
    kill(Pid::from_raw(server.process.0.id().cast_signed()), Signal::SIGINT).unwrap();
    assert!(server.finish().contains("as it was told to stop"));
    client.drain();
    assert!(client.documents.contains(&Command::Stop.to_xml()));
    assert_eq!(list(&server.desk.summary(), "units").len(), 3);
}

#[test]
fn a_stop_before_anything_else_leaves_nothing_behind() {
    let mut server = Server::start(&[]);
    server.command(Command::Stop);
    assert!(server.finish().ends_with("stopped before it started.\n"));
    assert!(!server.desk.path("out").exists());
}

#[test]
fn orders_before_the_start_amend_each_other_and_no_part_of_a_document_is_lost_or_doubled() {
    let mut server = Server::start(&["--paused", "--speed", "2000"]);
    let first = order("T", "A", "MOVE", (0.0, 9.0));
    server.accept(&format!("<Both>{}{first}</Both>", scenario()));
    assert!(server.send("it.xml", &first).stdout.contains("duplicate"));
    let with_command = format!(
        "<Both>{}<SystemMessageBody><StopScenario/></SystemMessageBody></Both>",
        order("X", "B", "MOVE", (1.0, 1.0))
    );
    assert!(server.send("it.xml", &with_command).stdout.contains("a document of its own"));
    server.accept(&order("T", "A", "MOVE", (0.0, -1.0)));
    let mixed =
        wrap("OrderBody", &[task("V", "B", "FLY", &[], ""), task("W", "B", "WAIT", &[], "")]);
    let output = server.send("it.xml", &mixed);
    assert!(output.code == Some(1) && output.stdout.contains("refused tasks: V\n"), "{output:#?}");

    let mut client = server.connect("?submitterID=me");
    server.command(Command::Start);
    client.await_task("T", Progress::Complete);
    ["A", "B"].iter().for_each(|taskee| _ = server.accept(&order("", taskee, "MOVE", (0.0, 99.0))));
    let summary = server.stop();
    let cancelled = list(&summary, "tasks").iter().filter(|task| task["cancelled"] == true);
    assert_eq!(Vec::from_iter(cancelled.map(|task| text(task, "id"))), ["T"]);
    assert_eq!(list(&summary, "tasks").len(), 6);
}
