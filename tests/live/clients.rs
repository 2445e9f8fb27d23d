//! Who is sent what.

use std::io::{Read, Write};
use std::net::TcpStream;

use sandtable_c2::report::{Content, Progress};
use sandtable_c2::{Affiliation, Command};
use sandtable_c2_gateway::live::{Endpoint, Receipt, Verdict};
use tungstenite::Message;

use super::{Client, PATIENCE, Server, order, scenario};
use crate::harness::Desk;

const UNITS: &[&str] = &["A", "B", "R"];

#[test]
fn each_document_is_passed_as_it_came_to_all_other_clients() {
    let mut server = Server::start(&["--paused"]);
    let [mut sender, mut one, mut other] =
        ["", "", "?picture=red"].map(|query| server.connect(query));
    let sent = [scenario(), order("T", "A", "MOVE", (0.0, 1.0)), "<Weather/>".into()];
    for document in sent.iter().chain([&sent[1], &"<cut".into()]) {
        sender.send(document);
    }
    let wide = Vec::from_iter("\u{feff}<Vær/>".encode_utf16().flat_map(u16::to_le_bytes));
    sender.socket.send(Message::binary(wide.clone())).unwrap();
    for client in [&mut one, &mut other] {
        sent.iter().for_each(|document| assert_eq!(&client.next().unwrap(), document));
        assert_eq!(client.socket.read().unwrap(), Message::binary(wide.clone()));
    }
    server.command(Command::Stop);
    server.finish();
    sender.drain();
    assert_eq!(sender.documents, [Command::Stop.to_xml()]);
}

#[test]
fn a_client_gets_one_sides_picture_or_the_truth_and_a_latecomer_gets_it_at_once() {
    let mut server = Server::start(&["--speed", "2000"]);
    let queries = ["", "?picture=Hostile", "?picture=truth&dialect=ibml09"];
    let mut early = queries.map(|query| server.connect(query));
    let mut lost = server.connect("?picture=green");
    server.accept(&scenario());
    // Far past the enemy, so that it is still under way however late the pause comes.
    server.accept(&order("T", "A", "MOVE", (13.0, 400.0)));
    assert_eq!(lost.drain(), "there is no side \"green\"; ask for blue, red or truth");
    early[0].await_report(|content| matches!(content, Content::Sighting(_)));
    server.command(Command::Pause);
    for query in ["?picture=green", "?dialect=morse"] {
        assert_eq!(server.try_to_connect(query).err().unwrap(), "400 Bad Request");
    }

    let mut late = queries.map(|query| server.connect(query));
    for client in &mut late {
        assert_eq!(client.next().unwrap(), scenario());
    }
    late[0].await_report(
        |it| matches!(it, Content::Position(state) if state.location.unwrap().lat > 60.2),
    );
    late[0].await_report(|content| matches!(content, Content::Sighting(_)));
    late[0].await_task("T", Progress::InProgress);
    server.stop();
    for clients in [&mut early, &mut late] {
        clients.iter_mut().for_each(|client| drop(client.drain()));
        assert_eq!(clients.each_ref().map(|client| client.located(UNITS)), ["AB", "R", "ABR"]);
        let [_, red, truth] = clients.each_ref().map(|client| client.reports());
        assert!(!red.iter().any(|it| matches!(it.content, Content::TaskStatus { .. })));
        for report in truth {
            match report.content {
                Content::Position(it) => {
                    assert_eq!(it.hostility == Some(Affiliation::Hostile), it.subject == "R")
                }
                other => assert!(matches!(other, Content::TaskStatus { .. })),
            }
        }
        assert!(clients[0].documents.last().unwrap().contains("<PositionReportContent>"));
        assert!(clients[2].documents.last().unwrap().contains("<BMLReport"));
    }
}

#[test]
fn a_client_that_stops_reading_is_dropped_and_holds_nothing_up() {
    let mut server = Server::start(&["--speed", "1000"]);
    let (mut deaf, mut keen) = (server.connect(""), server.connect(""));
    keen.send(&scenario());
    keen.send(&order("T", "A", "MOVE", (0.0, 1.0)));
    let ballast = format!("<Ballast>{}</Ballast>", "x".repeat(4 << 20));
    let clients = |server: &Server| {
        let standing = request(server, "GET / HTTP/1.0\r\n\r\n");
        standing.contains("\"clients\":2")
    };
    let sent = (0..40).take_while(|_| clients(&server)).map(|_| keen.send(&ballast)).count();
    assert!((8..40).contains(&sent), "{sent}");
    keen.send(&order("U", "B", "MOVE", (1.0, 1.0)));
    keen.await_task("U", Progress::Complete);
    server.stop();
    deaf.drain();
    assert!(deaf.documents.iter().filter(|it| **it == ballast).count() < sent);
}

#[test]
fn a_receipt_comes_before_the_close_however_soon_that_follows() {
    for _ in 0..50 {
        let endpoint = Endpoint::open("127.0.0.1:0".parse().ok(), None).unwrap();
        let mut client = Client::connect(&endpoint.address().to_string(), "").unwrap();
        let owner = std::thread::spawn(move || {
            endpoint.receive(PATIENCE).unwrap().answer(Receipt::new(Verdict::Accepted, "it stops"));
            endpoint.close("it has stopped");
        });
        assert_eq!(client.send(&Command::Stop.to_xml()), "accepted; it stops");
        assert_eq!(client.drain(), "it has stopped");
        drop(client);
        owner.join().unwrap();
    }
}

fn request(server: &Server, request: &str) -> String {
    let mut stream = TcpStream::connect(&server.address).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn a_post_to_any_path_is_answered_unless_it_is_too_large_or_from_a_web_page() {
    let server = Server::start(&[]);
    let post = |headers: &str, body: &str| {
        let (address, length) = (&server.address, body.len());
        let head = format!("POST /C2SIMServer/c2sim?submitterID=x HTTP/1.0\r\nHost: {address}\r\n");
        request(&server, &format!("{head}{headers}Content-Length: {length}\r\n\r\n{body}"))
    };
    let forbidden = post("Origin: http://example.org\r\n", &scenario());
    assert!(forbidden.starts_with("HTTP/1.0 403"), "{forbidden}");
    let accepted = post(&format!("Origin: http://{}\r\n", server.address), &scenario());
    assert!(accepted.starts_with("HTTP/1.0 200") && accepted.contains("<Status>accepted</Status>"));
    let refused = post("", "<a>&b</a>");
    assert!(refused.starts_with("HTTP/1.0 422") && refused.contains("<Error>"), "{refused}");
    let large = request(&server, "POST / HTTP/1.0\r\nContent-Length: 67108865\r\n\r\n");
    assert!(large.starts_with("HTTP/1.0 413") && large.contains("larger than 64 MiB"), "{large}");
}

#[test]
fn it_listens_on_loopback_only() {
    let desk = Desk::new();
    let output = desk.call(&["serve", "--listen", "0.0.0.0:0"]);
    assert!(output.code == Some(1) && output.stderr.contains("not a loopback address"));
    assert!(!desk.path("runs").exists());
}
