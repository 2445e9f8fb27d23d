"""Making, steering and inspecting a federation from outside."""

from queue import SimpleQueue

import pytest
from shop import MANAGED, SECOND, at, listen, scripted, shop

from sandtable import (
    Clock,
    Connection,
    FailedError,
    Federation,
    Next,
    RefusedError,
    SetupError,
    State,
    Wait,
)


def test_create_says_whether_the_federation_is_new(broker, connection):
    assert connection.create(shop("a", name="one"))
    assert not connection.create(shop("b", name="one"))
    assert connection.create(shop("c", name="two"))
    assert [list(it.federates) for it in connection.status()] == [["c"]]
    with Connection(broker.address) as to_all, Connection(broker.address, "one") as to_one:
        assert [it.name for it in to_all.status()] == ["one", "two"]
        assert [list(it.federates) for it in to_one.status()] == [["a"]]


def test_a_bad_fom_is_a_setup_error(connection):
    with pytest.raises(SetupError, match="bad.xml"):
        connection.create(Federation(modules={"bad.xml": "<objectModel>"}, open=True))


def test_what_the_broker_turns_down_is_refused(connection):
    with pytest.raises(RefusedError, match="no federation"):
        connection.pause()
    connection.create(shop("a"))
    with pytest.raises(RefusedError, match='the broker refused: "b" is not on the roster'):
        connection.run("b", scripted(listen))
    with pytest.raises(RefusedError, match="Refund"):
        connection.inject("Refund")
    for speed in [0, -1.0]:
        with pytest.raises(RefusedError, match="speed"):
            connection.set_speed(speed)


def test_a_refusal_may_be_long(connection):
    connection.create(shop(*(f"{index:0100}" for index in range(300))))
    with pytest.raises(RefusedError, match="is not on the roster"):
        connection.run("b", scripted(listen))


def test_the_clock_is_paused_stepped_paced_and_resumed(connection, threads):
    grants = SimpleQueue()

    def tick(me, outbox):
        for second in [0, 2, 7, 8]:
            yield Next.advance_to(at(second))
            grants.put(outbox.now)

    connection.create(shop("a"))
    assert connection.pause() == Clock(at(0), paused=True, speed=None)
    run = threads.submit(connection.run, "a", scripted(tick))
    assert grants.get(timeout=30) == at(0)
    assert connection.step(2 * SECOND) == Clock(at(2), paused=True, speed=None)
    assert grants.get(timeout=30) == at(2)
    assert connection.step(0 * SECOND).time == at(2)
    while connection.status()[0].federates["a"].wait != Wait.CLOCK:
        assert not run.done()
    assert connection.step().time == at(7)
    assert grants.get(timeout=30) == at(7)
    assert connection.set_speed(2.5) == Clock(at(7), paused=True, speed=2.5)
    assert connection.set_speed(None).speed is None
    assert not connection.resume().paused
    assert run.result(timeout=30).inboxes[-1].time == at(8)


def test_outside_input_arrives_at_its_stamp_and_a_stop_ends_the_run(connection, threads):
    steps = SimpleQueue()

    def serve(me, outbox):
        outbox.subscribe(me.sale)
        steps.put((yield Next.advance_to(at(0))))
        while True:
            steps.put((yield Next.message_until(at(100))))

    connection.create(shop("a"))
    connection.pause()
    run = threads.submit(connection.run, "a", scripted(serve))
    steps.get(timeout=30)
    stamp = connection.inject("Sale", {"Note": b"by phone"})
    connection.step(SECOND)
    [message] = steps.get(timeout=30).messages
    assert (message.time, message.sender, [*message.values.values()]) == (
        stamp,
        None,
        [b"by phone"],
    )
    connection.stop("enough")
    assert run.result(timeout=30).inboxes[-1].stop_reason == "enough"


def test_status_says_who_waits_for_whom_and_abort_frees_them(connection, threads):
    connection.create(shop("a", "b"))
    run = threads.submit(connection.run, "a", scripted(listen))
    while (status := connection.status()[0]).federates["a"].steps == 0:
        assert not run.done()
    a, b = status.federates.values()
    assert (status.name, status.started, status.stop_reason) == ("main", False, None)
    assert (a.state, a.wait, a.waits_for, a.timing) == (State.WAITING, Wait.START, ("b",), MANAGED)
    assert (b.state, b.wait, b.timing, b.requested_time) == (State.ABSENT, None, None, None)
    connection.abort("b is not coming")
    with pytest.raises(FailedError, match="b is not coming"):
        run.result(timeout=30)
