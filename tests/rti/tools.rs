//! The broker as other people's tools see it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use super::ticker::Script::ResignAt;
use super::ticker::{SECOND, Stage};

#[test]
fn prometheus_gets_each_federates_time_and_counts() {
    let stage = Stage::new(&["--paused"], &["a", "b"]);
    for name in ["a", "b"] {
        stage.tick("", name, ResignAt(9));
    }
    stage.connect("").step(Some(3 * SECOND)).unwrap();
    stage.await_rest(2, 3);
    let mut socket = TcpStream::connect(&stage.broker.address).unwrap();
    socket.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
    let mut page = String::new();
    socket.read_to_string(&mut page).unwrap();
    for line in [
        "HTTP/1.0 200 OK",
        r#"sandtable_federation_objects{federation="main"} 2.0"#,
        r#"sandtable_federate_time_seconds{federation="main",federate="a"} 3.0"#,
        r#"sandtable_federate_delivered_messages_total{federation="main",federate="b"} 3.0"#,
    ] {
        assert!(page.lines().any(|found| found == line), "no {line} in {page}");
    }
}

#[test]
#[ignore = "needs grpcurl"]
fn grpcurl_checks_health_and_makes_any_call_by_reflection() {
    let stage = Stage::new(&[], &["a"]);
    let grpcurl = |data: &str, arguments: &[&str]| {
        let mut command = Command::new("grpcurl");
        command.args(["-plaintext", "-d", data, &stage.broker.address]).args(arguments);
        let output = command.output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let join = r#"{"number": 1, "join": {"federate": "a"}}"#;
    for (data, arguments, expected) in [
        ("", &["list"][..], "sandtable.rti.v1.Rti"),
        ("", &["describe", "sandtable.rti.v1.Rti"], "// Pauses, resumes, steps or paces"),
        ("", &["grpc.health.v1.Health/Check"], "SERVING"),
        (r#"{"pause": {}}"#, &["sandtable.rti.v1.Rti/SetClock"], r#""paused": true"#),
        (r#"{"federation": "x"}"#, &["sandtable.rti.v1.Rti/GetStatus"], "Code: NotFound"),
        (join, &["sandtable.rti.v1.Rti/Session"], r#""welcome""#),
    ] {
        let printed = grpcurl(data, arguments);
        assert!(printed.contains(expected), "{printed}");
    }
}
