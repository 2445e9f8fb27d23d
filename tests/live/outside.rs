//! Other people's client library and documents.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use sandtable_c2::Command;
use serde_json::Value;

use super::Server;
use crate::documents::{place_of, task, wrap};
use crate::harness::{Desk, Process, corpus, find, list, project, text};
use crate::python::python;

fn larvik() -> [String; 2] {
    ["init", "order"].map(|part| corpus(&format!("c2/c2sim/larvik_{part}.xml")))
}

#[test]
#[ignore = "needs the corpus, and Python with websockets"]
fn a_websockets_client_sends_a_scenario_an_order_and_a_fragmentary_order_and_gets_the_reports() {
    const FRAGO: &str = "00000000-0000-0000-0000-00000000f4a6";
    let [scenario, order] = larvik();
    let plain = Desk::new().run(&[&scenario, &order, "--in-process", "--until", "10s"]);
    let first = &list(&plain, "tasks")[0];
    let taskee = find(&plain, "units", text(first, "unit"));
    let (x, y) = place_of(taskee["lat"].as_f64().unwrap(), taskee["lon"].as_f64().unwrap());
    let amends = format!(
        "<TaskFunctionalRelation><FunctionalAssociationWithTask>{}</FunctionalAssociationWithTask>\
         <TaskFunctionalAssociationCode>IMO</TaskFunctionalAssociationCode></TaskFunctionalRelation>",
        text(first, "id")
    );

    let mut server = Server::start(&["--speed", "200"]);
    let frago = task(FRAGO, text(taskee, "id"), "MOVE", &[(x + 1.0, y)], &amends);
    server.desk.write("frago.xml", &wrap("OrderBody", &[frago]));
    let mut command = python();
    command.arg(project("docs/examples/c2_client.py")).arg(format!("ws://{}/", server.address));
    command.args([scenario, order]).arg(server.desk.path("frago.xml")).stdout(Stdio::piped());
    let mut client = Process(command.spawn().unwrap());
    let mut lines = BufReader::new(client.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let done = format!("task: {FRAGO} TASKCMPLT");
    let printed = Vec::from_iter(lines.by_ref().take_while(|line| *line != done));
    let count = |start| printed.iter().filter(|line| line.starts_with(start)).count();
    assert!(count("receipt: accepted") == 3 && count("places:") > 0, "{printed:#?}");

    let summary = server.stop();
    assert!(lines.count() > 0 && client.0.wait().unwrap().success());
    assert_eq!(find(&summary, "tasks", FRAGO)["status"], "completed");
    assert_eq!(list(&summary, "tasks")[0]["cancelled"], true);
}

#[test]
#[ignore = "needs the corpus"]
fn an_order_that_follows_the_start_as_c2sim_has_it_is_played_as_from_a_file() {
    for [scenario, order] in [
        ["larvik_init", "larvik_order"],
        ["stp_coa_init", "stp_coa_order"],
        ["tno_init", "tno_order"],
    ] {
        let [scenario, start, order] = [scenario, "system_start_scenario", order]
            .map(|name| corpus(&format!("c2/c2sim/{name}.xml")));
        let mut server = Server::start(&[]);
        let output = server.desk.call(&["send", "--run", "out", &scenario, &start, &order]);
        assert_eq!(output.stdout.matches(": accepted at ").count(), 3, "{output:#?}");
        server.command(Command::Stop);
        server.finish();
        let refused = |summary: &Value| {
            let tasks = list(summary, "tasks").iter();
            Vec::from_iter(tasks.map(|it| (it["id"].clone(), it["status"] == "refused")))
        };
        let from_files = Desk::new().run(&[&scenario, &order, "--in-process", "--until", "10s"]);
        assert_eq!(refused(&server.desk.summary()), refused(&from_files), "{order}");
    }
}
