//! Branches of live exercises, and live branches.

use sandtable_c2::report::Progress;

use super::{Server, order, scenario};
use crate::harness::{Desk, find, list, number};

/// A live exercise in `first`, with an order at its start and another once that is done.
fn played() -> (Desk, serde_json::Value) {
    let mut server = Server::start(&["--speed", "500"]);
    let mut client = server.connect("");
    server.accept(&scenario());
    for (id, taskee) in [("T1", "A"), ("T2", "B")] {
        server.accept(&order(id, taskee, "MOVE", (0.5, 1.0)));
        client.await_task(id, Progress::Complete);
    }
    let summary = server.stop();
    std::fs::rename(server.desk.path("out"), server.desk.path("first")).unwrap();
    (server.desk, summary)
}

#[test]
fn a_branch_repeats_the_live_orders_before_it_and_with_no_new_order_all_of_them() {
    let (desk, first) = played();
    assert_eq!(desk.run(&["--from", "first", "--at", "1m"])["digest"], first["digest"]);

    desk.write("new.xml", &order("T3", "A", "MOVE", (-1.0, 0.0)));
    let (during, end) =
        (number(find(&first, "tasks", "T2"), "start_s") + 30.0, number(&first, "sim_seconds"));
    for (at_s, ids) in
        [(60.0, &["T1", "T3"][..]), (during, &["T1", "T2", "T3"]), (end, &["T1", "T2", "T3"])]
    {
        let summary =
            desk.run(&["--from", "first", "--at", &format!("{at_s}s"), "new.xml", "--in-process"]);
        assert_eq!(Vec::from_iter(list(&summary, "tasks").iter().map(|it| &it["id"])), ids);
        assert!(list(&summary, "tasks").iter().all(|task| task["status"] == "completed"));
        assert_eq!(summary["stop_reason"], "no task can progress");
        let warnings = summary["warnings"].to_string();
        assert_eq!(warnings.contains("left out of the branch: 1"), ids.len() == 2, "{warnings}");
        assert!(!warnings.contains("has been edited"), "{warnings}");
    }
}

#[test]
fn a_live_branch_waits_where_it_leaves_its_run_and_knows_its_orders() {
    let (desk, first) = played();
    let at_s = number(find(&first, "tasks", "T2"), "start_s") + 30.0;
    let flags = ["--from", "first", "--at", &format!("{at_s}s"), "--paused", "--speed", "500"];
    let mut server = Server::start_on(desk, &flags);
    let mut client = server.connect("");
    assert_eq!(server.accept(&order("T2", "B", "MOVE", (2.0, 0.0))).floor(), at_s);
    server.command(sandtable_c2::Command::Resume);
    client.await_task("T2", Progress::Complete);
    let summary = server.stop();
    assert_eq!(
        Vec::from_iter(list(&summary, "tasks").iter().map(|it| &it["cancelled"])),
        [false, true, false]
    );
}
