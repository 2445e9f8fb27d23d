"""What the local broker adds to the services: control of the run, and plain errors."""

import shutil

import pytest
from shop import Scripted, at, listen, scripted, shop

from sandtable import (
    BrokerConnectionError,
    Discovery,
    FailedError,
    Federation,
    LocalBroker,
    LogicalTime,
    Next,
    RefusedError,
    RosterEntry,
    SetupError,
    State,
    Timing,
    Update,
)


def count(me, outbox):
    outbox.publish(me.item)
    item = outbox.register(me.item)
    for second in range(1, 10):
        outbox.update(item, {me.stock: bytes([second])})
        yield Next.advance_to(at(second))


def test_a_run_can_be_held_joined_late_and_stopped():
    broker = LocalBroker(shop("a", open=True))
    a = broker.join("a", scripted(count))
    assert broker.run_until(at(3)) is None
    assert (a.inboxes[-1].time, broker.status().objects) == (at(3), 1)
    b = broker.join("b", scripted(listen))
    assert broker.inject("Sale", {"Note": b"hello"}) == at(3.000001)
    broker.run_until(at(3.5))
    heard = [(type(it), [*it.values.values()]) for it in b.messages[:2]]
    assert heard == [(Discovery, []), (Update, [b"\x03"])]
    assert b.messages[2].values == {b.note: b"hello"}
    broker.stop("enough")
    assert broker.run().reason == b.inboxes[-1].stop_reason == "enough"


def test_a_newcomer_is_known_by_name():
    broker = LocalBroker(shop("a", open=True))
    a = broker.join("a", scripted(listen))
    broker.join("newcomer", scripted(count))
    broker.run_until(at(3))
    assert {message.sender for message in a.messages} == {"newcomer"}


def test_the_digest_is_that_of_a_run_over_grpc(broker, connection):
    connection.create(shop("a"))
    connection.run("a", scripted(count))
    local = LocalBroker(shop("a"))
    local.join("a", scripted(count))
    assert local.run().digest == broker.await_notice("ended")["digest"]


def test_a_watcher_that_lags_is_told_what_it_lost():
    def flood(me, outbox):
        outbox.publish(me.sale)
        for _ in range(50):
            outbox.tag += b"x"
            outbox.send(me.sale, {me.note: bytes(1000)})
        yield Next.advance_to(at(5))

    broker = LocalBroker(shop("a", "b", queue_bytes=4096))
    b = broker.join("b", scripted(listen, Timing.watcher()))
    broker.join("a", scripted(flood))
    broker.run()
    lost = sum(inbox.lost for inbox in b.inboxes)
    assert lost > 0 and lost + len(b.messages) == 50


def test_a_federation_that_would_hang_says_who_waits_for_whom():
    broker = LocalBroker(shop("a", "b"))
    with pytest.raises(FailedError, match="no federate has joined"):
        broker.run()
    broker.join("a", scripted(listen))
    with pytest.raises(FailedError, match=r"no further: a waits for b \(not joined\) to start"):
        broker.run()


def crash(me, outbox):
    yield Next.advance_to(at(2))
    raise KeyError("shelf")


def test_an_exception_is_raised_once_and_the_others_carry_on():
    broker = LocalBroker(shop("a", "b"))
    broker.join("a", scripted(crash))
    broker.join("b", scripted(count))
    with pytest.raises(KeyError) as caught:
        broker.run()
    assert caught.traceback[-1].name == "crash"
    a = broker.status().federates["a"]
    assert (a.state, a.failure) == (State.EVICTED, "KeyError: 'shelf'")
    assert broker.run().time >= at(9)


def test_an_essential_federate_fails_the_federation():
    broker = LocalBroker(shop(RosterEntry("a", essential=True)))
    broker.join("a", scripted(crash))
    with pytest.raises(KeyError):
        broker.run()
    with pytest.raises(FailedError, match="federate a failed: KeyError"):
        broker.run()


def test_bad_setups_and_joins_are_errors():
    with pytest.raises(SetupError, match="needs a federate on its roster"):
        LocalBroker(Federation())
    with pytest.raises(SetupError, match="both a module and a file"):
        LocalBroker(shop("a", files={"shop.xml": ""}))
    with pytest.raises(TypeError, match="roster is a list of names"):
        LocalBroker(Federation(roster="alice"))
    with pytest.raises(RefusedError, match="not on the roster"):
        LocalBroker(shop("a")).join("b", scripted(listen))
    with pytest.raises(TypeError, match="must return a Federate"):
        LocalBroker(shop("a")).join("a", lambda briefing: Scripted)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda me, out: None, TypeError, "Scripted.start must return a Next"),
        (lambda me, out: Next.advance_to(5), TypeError, "a time is a LogicalTime"),
        (lambda me, out: Timing.managed(1.0), TypeError, "a duration is a timedelta"),
        (lambda me, out: LogicalTime(1.5), TypeError, "not whole microseconds"),
        (lambda me, out: out.set_timing(None), TypeError, "a Timing is needed"),
        (lambda me, out: out.publish("Sale"), TypeError, "a Class is needed"),
        (lambda me, out: out.send(me.sale, {"Note": b""}), TypeError, "a Member is needed"),
        (lambda me, out: out.send(me.sale, {me.note: 1}), TypeError, "Note must be bytes, not int"),
        (lambda me, out: out.send(me.sale, {me.price: b""}), SetupError, "another class than Sale"),
        (lambda me, out: out.register_point("p", "ab"), TypeError, "a list of names"),
        (lambda me, out: setattr(out, "tags", b""), AttributeError, "tags"),
    ],
)
def test_a_mistake_is_named_where_it_is_made(mistake, error, message):
    def blunder(me, outbox):
        yield mistake(me, outbox)

    with pytest.raises(error, match=message):
        LocalBroker(shop("a")).join("a", scripted(blunder))


def test_a_program_that_is_missing_or_ends_is_an_error(monkeypatch, tmp_path):
    with pytest.raises(BrokerConnectionError, match="ended without an answer"):
        LocalBroker(shop("a"), program=shutil.which("true"))
    with pytest.raises(BrokerConnectionError, match="cannot start .*nothing"):
        LocalBroker(shop("a"), program=tmp_path / "nothing")
    with LocalBroker(shop("a")) as broker:
        monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BrokerConnectionError, match="is closed"):
        broker.run()
    with pytest.raises(BrokerConnectionError, match="needs the sandtable program on PATH"):
        LocalBroker(shop("a"))
