//! The Python client, as `pip install ./libs/python` installs it.

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use sandtable_sdk::*;

use crate::harness::{Broker, Desk, Process, project};

const SECOND: Duration = Duration::from_secs(1);

/// Python, with this build's `sandtable` first on its path.
pub fn python() -> Command {
    let folder = Path::new(env!("CARGO_BIN_EXE_sandtable")).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([folder].into_iter().chain(env::split_paths(&others))).unwrap();
    let mut command = Command::new("python3");
    command.env("PATH", path);
    command
}

/// It is an error of pytest's to find no test.
#[track_caller]
pub fn assert_pytest_passes(folder: &str) {
    let output =
        python().args(["-m", "pytest", "-q"]).current_dir(project(folder)).output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&printed));
}

#[test]
#[ignore = "needs Python with libs/python and .ci/requirements.txt"]
fn the_package_passes_its_tests() {
    assert_pytest_passes("libs/python");
}

#[test]
#[ignore = "needs Python with libs/python"]
fn a_python_federate_gives_the_digest_of_its_rust_twin() {
    let federation = Federation::new()
        .module("shop.xml", include_str!("../libs/python/tests/shop.xml"))
        .federate(RosterEntry::new("a").audience("staff").essential())
        .federate(RosterEntry::new("b").essential());
    let mut local = LocalBroker::new(federation.clone()).unwrap();
    ["a", "b"].into_iter().for_each(|name| drop(local.join(name, Tour::new).unwrap()));
    let all_rust = local.run().unwrap();
    assert_eq!(all_rust.reason(), "the tour is over");

    for (in_python, in_rust) in [("a", "b"), ("b", "a")] {
        let desk = Desk::new();
        let mut broker = Broker::start(&desk, &[] as &[&str]);
        let mut connection = Connection::open(&broker.address).unwrap();
        connection.create(federation.clone()).unwrap();
        let rust = std::thread::spawn(move || connection.run(in_rust, Tour::new).map(drop));
        let mut command = python();
        command.arg(project("libs/python/tests/tour.py")).args([&broker.address, in_python]);
        assert!(Process(command.spawn().unwrap()).0.wait().unwrap().success());
        rust.join().unwrap().unwrap();
        assert_eq!(broker.await_ending().digest, all_rust.digest());
    }
}

/// The twin of `libs/python/tests/tour.py`.
struct Tour {
    item: Class,
    book: Class,
    sale: Class,
    books: Vec<Object>,
    step: u8,
}

impl Tour {
    fn new(briefing: &Briefing) -> Result<Self, Failure> {
        let (item, book) = (briefing.object_class("Item")?, briefing.object_class("Item.Book")?);
        Ok(Self { item, book, sale: briefing.interaction_class("Sale")?, books: vec![], step: 0 })
    }

    fn request(&self, outbox: &Outbox) -> Next {
        use Next::*;
        let requests = [AdvanceTo, MessageUntil, AdvanceToAvailable, MessageUntilAvailable];
        requests[usize::from(self.step % 4)](outbox.now() + 2 * SECOND)
    }
}

impl Federate for Tour {
    fn timing(&self) -> Timing {
        Timing::managed(SECOND)
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        outbox.publish(&self.book);
        outbox.publish(&self.sale);
        outbox.subscribe_to_members(&self.item, &[self.item.member("Price")?]);
        outbox.subscribe(&self.sale);
        Ok(self.request(outbox))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        let (step, [title, price]) = (self.step, self.book.members(["Title", "Price"])?);
        for message in inbox.messages() {
            outbox.send(&self.sale, EVERYONE, &[(self.sale.member("Note")?, &retell(message))]);
        }
        outbox.set_tag(&[step]);
        outbox.set_time(outbox.time() + u32::from(step % 2) * SECOND);
        let book = outbox.register(&self.book, "", if step % 3 == 0 { "staff" } else { EVERYONE });
        outbox.update(&book, &[(title, b"Atlas"), (price, &[step])]);
        self.books.push(book);
        match step {
            2 => outbox.delete(self.books.remove(0)),
            3 => outbox.request_update(&self.book, None, &[price]),
            4 => outbox.unsubscribe(&self.item),
            6 => outbox.subscribe(&self.book),
            7 => outbox.set_timing(Timing::managed(2 * SECOND)),
            12 => outbox.stop("the tour is over"),
            _ => {}
        }
        self.step += 1;
        Ok(self.request(outbox))
    }
}

fn retell(message: Message<'_>) -> Vec<u8> {
    let kind = match message.kind() {
        Kind::Discovery(_, name) => name,
        Kind::Update(_) => "Update",
        Kind::Removal(_) => "Removal",
        Kind::UpdateRequest(_) => "UpdateRequest",
        _ => "Interaction",
    };
    let (time, sender) = (message.time(), message.sender().unwrap_or_default());
    let mut words = format!("{kind} {time} {sender} {} ", message.audience()).into_bytes();
    words.extend(message.tag());
    words.extend(message.values().flat_map(|(_, value)| value.iter().take(40)));
    words
}
