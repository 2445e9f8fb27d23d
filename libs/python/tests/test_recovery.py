"""A broker with credentials, and a federation that recovers."""

import json
import socket
import subprocess
import threading
from contextlib import ExitStack, suppress
from datetime import timedelta

import pytest
from conftest import Broker
from shop import SECOND, at, scripted, shop

from sandtable import (
    BrokerConnectionError,
    Connection,
    LocalBroker,
    Next,
    RefusedError,
    SetupError,
    State,
)

STEPS = 300


def sell(me, outbox):
    outbox.publish(me.sale)
    outbox.subscribe(me.sale)
    for second in range(1, STEPS):
        inbox = yield Next.advance_to(at(second))
        outbox.send(me.sale, {me.note: bytes([len(inbox.messages), second % 256]) * 50})


def undisturbed_digest():
    with LocalBroker(shop("a", "b")) as broker:
        broker.join("a", scripted(sell))
        broker.join("b", scripted(sell))
        return broker.run().digest


def make_keys(folder):
    command = ["sandtable", "credentials", "make", folder, "--federate=a", "--federate=b"]
    subprocess.run(command, check=True, capture_output=True)
    return folder


@pytest.fixture
def keys(tmp_path):
    return make_keys(tmp_path / "keys")


@pytest.fixture
def secure(keys, tmp_path, threads):
    command = ["sandtable", "broker", "--log=off", "--credentials", keys / "broker"]
    with subprocess.Popen([*command, "--out", tmp_path], stdout=subprocess.PIPE) as process:
        try:
            yield Broker(process)
        finally:
            process.kill()


@pytest.fixture
def connect(secure, keys):
    with ExitStack() as stack:
        yield lambda name, address=secure.address: stack.enter_context(
            Connection(address, credentials=keys / name, patience=20 * SECOND)
        )


@pytest.fixture
def frayed(secure):
    """The address of a port that leads to the broker, and drops each connection after a while."""
    host, port = secure.address.split(":")

    def pass_on(source, sink, allowed):
        with source, suppress(OSError):
            while allowed and (data := source.recv(allowed)):
                allowed -= len(data)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)

    def serve():
        with suppress(OSError):
            for count in range(1000):
                near, far = listener.accept()[0], socket.create_connection((host, port))
                limits = 8000 + count % 2 * 9000, 17000 - count % 2 * 9000
                for each in (near, far, limits[0] + count), (far, near, limits[1] + count):
                    threading.Thread(target=pass_on, args=each, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"


def test_a_session_outlasts_its_connections(secure, connect, frayed, threads):
    connect("instructor").create(shop("a", "b", rejoin=timedelta.max))
    other = threads.submit(connect("b").run, "b", scripted(sell))
    connect("a", frayed).run("a", scripted(sell))
    other.result(timeout=30)
    secure.await_notice("resumed")
    assert secure.await_notice("ended")["digest"] == undisturbed_digest()


def test_all_are_built_anew_when_one_comes_back_as_a_new_process(secure, connect, threads):
    instructor, doomed = connect("instructor"), connect("b")
    instructor.create(shop("a", "b", rejoin=timedelta.max))
    instructor.step(100 * SECOND)
    other = threads.submit(connect("a").run, "a", scripted(sell))
    threads.submit(doomed.run, "b", scripted(sell))
    while min(it.time for it in instructor.status()[0].federates.values()) < at(100):
        assert not other.done()
    doomed.close()
    secure.await_notice("lost")
    assert instructor.status()[0].federates["b"].state == State.LOST
    again = threads.submit(connect("b").run, "", scripted(sell))
    secure.await_notice("recovered")
    instructor.resume()
    assert [it.result(timeout=30).briefing.repeats_until for it in (other, again)] == [at(100)] * 2
    assert secure.await_notice("ended")["digest"] == undisturbed_digest()


def test_the_environment_names_the_credentials(secure, keys, monkeypatch):
    monkeypatch.setenv("SANDTABLE_CREDENTIALS", str(keys / "a" / "credentials.json"))
    with Connection(secure.address) as connection:
        with pytest.raises(RefusedError, match="a has no right to create"):
            connection.create(shop("a"))


def test_the_wrong_kind_of_credentials_is_not_waited_on(secure, broker, keys, tmp_path):
    with pytest.raises(RefusedError, match="only TLS"):
        Connection(secure.address)
    others, endless = make_keys(tmp_path / "others"), timedelta.max
    with pytest.raises(BrokerConnectionError, match="do not vouch"):
        Connection(secure.address, credentials=others / "a", patience=endless)
    with pytest.raises(BrokerConnectionError, match="does not speak TLS"):
        Connection(broker.address, credentials=keys / "a", patience=endless)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("hush", "not JSON"), (json.dumps({"version": 2, "token": "hush"}), "version 2")],
)
def test_a_bad_file_of_credentials_is_named_and_not_quoted(tmp_path, text, cause):
    (tmp_path / "credentials.json").write_text(text)
    with pytest.raises(SetupError, match=f"credentials.json .*{cause}") as caught:
        Connection("127.0.0.1:1", credentials=tmp_path)
    assert "hush" not in str(caught.value)
