"""Whatever goes wrong, both ends learn why and neither hangs."""

import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from shop import at, listen, scripted, shop

from sandtable import (
    BrokerConnectionError,
    Connection,
    EvictedError,
    FailedError,
    Next,
    RosterEntry,
    _channel,
)

WAITER = """
import signal, sys
from sandtable import Connection
from shop import listen, scripted
# A background job inherits SIGINT as ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
Connection(sys.argv[1]).run("a", scripted(listen))
"""


def divide(me, outbox):
    yield Next.advance_to(at(1))
    yield 1 / 0


def test_an_exception_reaches_the_broker_and_is_raised_with_its_traceback(connection):
    def give_up(me, outbox):
        raise LookupError("no such shelf")

    connection.create(shop("a"))
    with pytest.raises(LookupError, match="no such shelf") as caught:
        connection.run("a", scripted(give_up))
    assert caught.traceback[-1].name == "give_up"
    assert connection.status()[0].federates["a"].failure == "LookupError: no such shelf"


def test_an_exception_in_build_is_reported_however_odd_its_message(connection):
    def build(briefing):
        raise OSError("\udcff" + "ø" * 100_000)

    connection.create(shop("a"))
    with pytest.raises(OSError):
        connection.run("a", build)
    assert connection.status()[0].federates["a"].failure.startswith("OSError: ?øø")


def test_the_others_learn_why_an_essential_federate_failed(connection, threads):
    connection.create(shop(RosterEntry("a", essential=True), "b"))
    other = threads.submit(connection.run, "b", scripted(listen))
    with pytest.raises(ZeroDivisionError):
        connection.run("a", scripted(divide))
    with pytest.raises(FailedError, match="federate a failed: ZeroDivisionError: division by zero"):
        other.result(timeout=30)


def test_ctrl_c_interrupts_a_federate_that_waits(broker, connection):
    connection.create(shop("a", "b"))
    with subprocess.Popen(
        [sys.executable, "-c", WAITER, broker.address],
        cwd=Path(__file__).parent,
        stderr=subprocess.PIPE,
        text=True,
    ) as waiter:
        while connection.status()[0].federates["a"].steps == 0:
            assert waiter.poll() is None
        waiter.send_signal(signal.SIGINT)
        assert waiter.communicate(timeout=30)[1].endswith("KeyboardInterrupt\n")
    assert broker.await_notice("left")["error"] == "federate a failed: KeyboardInterrupt"


def test_a_broker_that_dies_ends_the_wait(broker, connection, threads):
    connection.create(shop("a", "b"))
    run = threads.submit(connection.run, "a", scripted(listen))
    broker.await_notice("joined")
    broker.process.kill()
    with pytest.raises(BrokerConnectionError, match="the connection to the broker was lost"):
        run.result(timeout=30)
    with pytest.raises(BrokerConnectionError):
        connection.status()


@pytest.mark.parametrize(("listens", "cause"), [(False, "refused"), (True, "no answer in")])
def test_an_address_without_a_broker_is_an_error(monkeypatch, listens, cause):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
            monkeypatch.setattr(_channel, "_PATIENCE_SECONDS", 0.1)
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(BrokerConnectionError, match=f"reach a broker at {address}: .*{cause}"):
            Connection(address)


@pytest.mark.parametrize("address", ["", "7000", "localhost"])
def test_an_address_needs_a_host_and_a_port(address):
    with pytest.raises(BrokerConnectionError, match="not HOST:PORT"):
        Connection(address)


def test_a_proxy_is_not_used(monkeypatch, broker):
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        for name in ["grpc_proxy", "https_proxy", "http_proxy"]:
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ["no_grpc_proxy", "no_proxy"]:
            monkeypatch.delenv(name, raising=False)
        with Connection(f"http://{broker.address}") as connection:
            assert connection.status() == []


def test_a_value_over_the_frame_limit_is_an_eviction(connection):
    def overflow(me, outbox):
        outbox.publish(me.sale)
        outbox.send(me.sale, {me.note: bytes(65 << 20)})
        yield Next.advance_to(at(1))

    connection.create(shop("a"))
    with pytest.raises(EvictedError, match=f"limit is.* {64 << 20}"):
        connection.run("a", scripted(overflow))
