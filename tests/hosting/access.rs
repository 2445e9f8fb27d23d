//! Strangers, and parts that overstep, at an exercise that is under way.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use prost::bytes::Bytes;
use sandtable_access::{BROKER_NAME, Credentials};
use sandtable_sdk::{
    Briefing, Dial, Failure, Federate, Federation, Inbox, Injection, Next, Outbox, Timing,
};

use super::{Instructor, Venue};

const SERVERS: [&str; 3] = ["broker", "gateway", "viewer"];
/// More than a server lets stay at once, and few enough for the usual limit on open files.
const FLOOD: usize = 200;

/// Runs a trial while the clock moves, and sees that the run ends as if there had been none.
fn during_an_exercise(trial: impl FnOnce(&Venue)) {
    let mut venue = Venue::new(true, "--until 30m --speed 20");
    venue.start_all();
    venue.start("viewer");
    trial(&venue);
    let before = venue.await_steadiness().clock.unwrap().time_us;
    venue.await_status("progress", |status| status.clock.unwrap().time_us > before);
    let played = venue.desk.run(&["--in-process", "--cgf-per-side", "--until", "30m"]);
    assert_eq!(played["digest"], venue.finish().unwrap());
    assert!(!venue.log("broker").contains("lost"));
    let logs = String::from_iter(venue.processes.keys().map(|part| venue.log(part)));
    for part in venue.processes.keys().map(String::as_str).chain(["instructor"]) {
        assert!(!logs.contains(keys(&venue, part).token.reveal()));
    }
    assert!(!logs.contains(&gateway_token(&venue)) && !logs.contains(&viewer_key(&venue)));
}

fn keys(venue: &Venue, part: &str) -> Credentials {
    Credentials::read(&venue.desk.path(&format!("keys/{part}"))).unwrap()
}

fn gateway_token(venue: &Venue) -> String {
    venue.call_as("instructor", "credentials token").stdout.trim().into()
}

fn viewer_key(venue: &Venue) -> String {
    let links = venue.call_as("instructor", "credentials links --viewer=hq:1").stdout;
    links.split('/').nth(3).unwrap().into()
}

/// The whole answer to a request in HTTP/1.
fn ask(mut stream: impl Read + Write, line: &str, header: &str) -> String {
    write!(stream, "{line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{header}\r\n")
        .unwrap();
    let mut answer = Vec::new();
    let _ = stream.read_to_end(&mut answer);
    String::from_utf8_lossy(&answer).into()
}

fn plain(venue: &Venue, server: &str) -> TcpStream {
    let stream = TcpStream::connect(venue.address_of(server)).unwrap();
    stream.set_read_timeout(Some(Duration::from_mins(1))).unwrap();
    stream
}

fn secure(venue: &Venue, server: &str) -> impl Read + Write + use<> {
    let mut settings = Arc::unwrap_or_clone(keys(venue, "instructor").client_settings().unwrap());
    settings.alpn_protocols.clear();
    let client = rustls::ClientConnection::new(settings.into(), "localhost".try_into().unwrap());
    rustls::StreamOwned::new(client.unwrap(), plain(venue, server))
}

fn bearer(token: &str) -> String {
    format!("Authorization: Bearer {token}\r\n")
}

/// Makes a gRPC call that begins with these bytes, and returns the message that it ends with.
fn call(venue: &Venue, method: &str, token: Option<&str>, start: Vec<u8>) -> String {
    let call = async {
        let settings = keys(venue, "instructor").client_settings().unwrap();
        let socket = tokio::net::TcpStream::connect(venue.address_of("broker")).await.unwrap();
        let connector = tokio_rustls::TlsConnector::from(settings);
        let stream = connector.connect(BROKER_NAME.try_into().unwrap(), socket).await.unwrap();
        let (mut client, connection) = h2::client::handshake(stream).await.unwrap();
        tokio::spawn(connection);
        let request = http::Request::post(format!("https://broker/sandtable.rti.v1.Rti/{method}"));
        let request = token.iter().fold(request, |request, token| {
            request.header("authorization", format!("Bearer {token}"))
        });
        let request = request.header("content-type", "application/grpc").body(()).unwrap();
        let (response, mut body) = client.send_request(request, false).unwrap();
        body.send_data(Bytes::from(start), false).unwrap();
        let (head, mut rest) = response.await.unwrap().into_parts();
        let headers = match head.headers.contains_key("grpc-status") {
            true => head.headers,
            false => rest.trailers().await.unwrap().unwrap(),
        };
        tonic::Status::from_header_map(&headers).unwrap().message().to_owned()
    };
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(call)
}

#[track_caller]
fn assert_says(answer: impl ToString, words: &str) {
    let answer = answer.to_string();
    assert!(answer.contains(words), "{answer}");
}

#[test]
fn missing_and_wrong_tokens_are_turned_away() {
    during_an_exercise(|venue| {
        let (token, other) = (gateway_token(venue), keys(venue, "cgf-1").token);
        for method in ["Session", "GetStatus", "SetClock", "ReadRecording"] {
            assert_says(call(venue, method, None, vec![0; 5]), "needs a token");
            assert_says(call(venue, method, Some(&token), vec![0; 5]), "not one of this exercise");
        }
        let key = viewer_key(venue);
        for (server, line, header, status) in [
            ("broker", "GET /metrics", String::new(), 401),
            ("broker", "GET /metrics", bearer(other.reveal()), 200),
            ("gateway", "GET /", String::new(), 401),
            ("gateway", "POST /", bearer(other.reveal()), 401),
            ("gateway", "GET /?token=", String::new(), 401),
            ("gateway", "GET /", bearer(&token), 200),
            ("gateway", &format!("GET /?token={token}"), String::new(), 200),
            ("viewer", "GET /", String::new(), 404),
            ("viewer", &format!("GET /{token}/style.css"), String::new(), 404),
            ("viewer", &format!("GET /{key}/style.css"), String::new(), 200),
        ] {
            assert_says(ask(secure(venue, server), line, &header), &format!("HTTP/1.1 {status}"));
        }
        venue.desk.call(&["credentials", "make", "others"]);
        let stranger = Dial::new(venue.broker()).credentials(venue.desk.path("others/cgf-1"));
        assert_says(stranger.patience(Duration::MAX).open().err().unwrap(), "another exercise's");
    });
}

#[test]
fn plain_text_is_turned_away_even_with_a_good_token() {
    during_an_exercise(|venue| {
        for (server, line, header) in [
            ("broker", "GET /metrics", bearer(keys(venue, "instructor").token.reveal())),
            ("gateway", "GET /", bearer(&gateway_token(venue))),
            ("viewer", &format!("GET /{}/", viewer_key(venue)), String::new()),
        ] {
            assert_says(ask(plain(venue, server), line, &header), "only TLS");
        }
        let status = Dial::new(venue.broker()).open().and_then(|mut broker| broker.status());
        assert_says(status.unwrap_err(), "only TLS");
    });
}

#[test]
fn an_oversized_frame_is_turned_away_by_its_length_alone() {
    during_an_exercise(|venue| {
        let (token, gigabyte) = (keys(venue, "cgf-1").token, vec![0, 0x40, 0, 0, 0]);
        for method in ["Session", "Inject"] {
            assert_says(call(venue, method, Some(token.reveal()), gigabyte.clone()), "the limit");
        }
        let length = "Content-Length: 1073741824\r\n";
        let header = bearer(&gateway_token(venue)) + length;
        assert_says(ask(secure(venue, "gateway"), "POST /", &header), "HTTP/1.1 413");
        let line = format!("POST /{}/api/send", viewer_key(venue));
        assert_says(ask(secure(venue, "viewer"), &line, length), "HTTP/1.1 413");
    });
}

#[test]
fn a_flood_of_idle_connections_keeps_nobody_out_and_is_hung_up_on() {
    during_an_exercise(|venue| {
        let lines = [
            ("GET /metrics".into(), bearer(keys(venue, "instructor").token.reveal())),
            ("GET /".into(), bearer(&gateway_token(venue))),
            (format!("GET /{}/", viewer_key(venue)), String::new()),
        ];
        let last = SERVERS.into_iter().zip(lines).map(|(server, (line, header))| {
            let mut flood = Vec::from_iter((0..FLOOD).map(|_| plain(venue, server)));
            assert_says(ask(secure(venue, server), &line, &header), "HTTP/1.1 200");
            assert_eq!(flood[0].read(&mut [0]).unwrap(), 0);
            flood.pop().unwrap()
        });
        for mut idler in Vec::from_iter(last) {
            assert_eq!(idler.read(&mut [0]).unwrap(), 0);
        }
    });
}

#[test]
fn a_part_cannot_be_another_nor_do_what_it_has_no_right_to() {
    during_an_exercise(|venue| {
        let never = |_: &Briefing| Err::<Quitter, Failure>("it was let in".into());
        for (part, name, refusal) in [
            ("cgf-1", "cgf-red", "no right to the name"),
            ("cgf-1", "c2-gateway", "no right to the name"),
            ("cgf-1", "", "has already joined"),
            ("viewer", "mas-red", "no right to join"),
        ] {
            let mut broker = venue.dial_as(part).open().unwrap();
            assert_says(broker.run(name, never).err().unwrap(), refusal);
        }
        for part in ["mas-1", "gateway"] {
            let mut broker = venue.dial_as(part).open().unwrap();
            assert_says(broker.pause().unwrap_err(), "no right to drive the clock");
            assert_says(broker.stop("I lose").unwrap_err(), "no right to drive the clock");
            assert_says(broker.inject(Injection::default()).unwrap_err(), "no right to bring in");
            assert_says(broker.read_recording(0).unwrap_err(), "no right to read");
            assert_says(broker.create(Federation::new()).unwrap_err(), "no right to create");
        }
        let mut broker = venue.dial_as("mas-1").open().unwrap();
        assert_says(broker.submit("document", "", Bytes::new()).unwrap_err(), "no right to send");
    });
}

/// Stops the federation as soon as it can.
struct Quitter;

impl Federate for Quitter {
    fn timing(&self) -> Timing {
        Timing::managed(Duration::from_secs(1))
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        outbox.stop("I have seen enough");
        Ok(Next::AdvanceTo(outbox.time()))
    }

    fn step(&mut self, _: &Inbox, _: &mut Outbox) -> Result<Next, Failure> {
        Ok(Next::Resign)
    }
}

#[test]
fn a_stop_from_a_federate_with_no_right_to_is_its_failure_and_no_ending() {
    let mut venue = Venue::new(true, "--until 1m");
    venue.start("broker");
    let quit = venue.dial_as("mas-1").open().unwrap().run("", |_| Ok(Quitter));
    assert_says(quit.err().unwrap(), "no right to stop");
    assert_says(venue.await_end().unwrap_err(), "mas-blue failed");
}

#[test]
fn no_server_listens_beyond_loopback_without_credentials() {
    let venue = Venue::new(false, "");
    let join = format!("join --broker={} --name=gateway", venue.broker());
    for line in ["host --out=held", "broker", &join] {
        let output = venue.call_as("", &format!("{line} --listen=0.0.0.0:0"));
        assert_says(output.stderr, "not a loopback address");
    }
}
