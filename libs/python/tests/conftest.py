"""The tests need the `sandtable` program on PATH."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandtable import Connection, LocalBroker


class Broker:
    """A real broker on a free port."""

    def __init__(self, process):
        self.process = process
        self.address = self.await_notice("listening")["address"]

    def await_notice(self, kind):
        return next(it for it in map(json.loads, self.process.stdout) if it["notice"] == kind)


@pytest.fixture
def threads():
    with ThreadPoolExecutor(max_workers=8) as pool:
        yield pool


@pytest.fixture
def broker(threads):
    """Ends before `threads` does, so that a failed test leaves no federate waiting."""
    command = ["sandtable", "broker", "--listen", "127.0.0.1:0", "--log", "off"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield Broker(process)
        finally:
            process.kill()


@pytest.fixture
def connection(broker):
    with Connection(broker.address) as connection:
        yield connection


@pytest.fixture(params=["grpc", "local"])
def play(request):
    """Runs a federation to its end, once on each runner, and returns its federates."""

    def over_grpc(federation, **builds):
        connection, threads = map(request.getfixturevalue, ["connection", "threads"])
        connection.create(federation)
        runs = [threads.submit(connection.run, *each) for each in builds.items()]
        return [run.result(timeout=30) for run in runs]

    def locally(federation, **builds):
        with LocalBroker(federation) as broker:
            federates = [broker.join(*each) for each in builds.items()]
            broker.run()
        return federates

    return over_grpc if request.param == "grpc" else locally
