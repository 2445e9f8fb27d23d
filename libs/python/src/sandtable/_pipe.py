"""The broker's core in a child process. `pipe.proto` has the protocol."""

import os
import shutil
import subprocess
import weakref
from contextlib import suppress

from . import _proto
from ._errors import BrokerConnectionError

_LENGTH_BYTES = 4
_BROKER_ALONE = "sandtable-broker"


class Pipe:
    def __init__(self, program: str | os.PathLike[str] | None) -> None:
        path = program or shutil.which("sandtable") or shutil.which(_BROKER_ALONE)
        if path is None:
            raise BrokerConnectionError(
                "LocalBroker needs the sandtable program on PATH; "
                "install it with `cargo install --locked --path .` in Sandtable's folder"
            )
        self._path = os.fspath(path)
        subcommand = [] if os.path.basename(path) == _BROKER_ALONE else ["broker"]
        try:
            # In a session of its own it outlives a Ctrl-C that a debugger catches. It still ends
            # with this process, as its input then does.
            self._child = subprocess.Popen(
                [self._path, *subcommand, "--pipe"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise BrokerConnectionError(f"cannot start {self._path}: {error.strerror}") from None
        self.close = weakref.finalize(self, _end, self._child)

    def ask(self, command: _proto.Command) -> _proto.Answer:
        if not self.close.alive:
            raise BrokerConnectionError("this LocalBroker is closed")
        try:
            self._write(command.SerializeToString())
            length = int.from_bytes(self._read(_LENGTH_BYTES), "big")
            return _proto.Answer.FromString(self._read(length))
        except (BrokenPipeError, EOFError):
            self.close()
            raise BrokerConnectionError(f"{self._path} ended without an answer") from None
        except BaseException:
            # After half an exchange, each answer would be taken for that of the next command.
            self.close()
            raise

    def _write(self, data: bytes) -> None:
        assert self._child.stdin
        self._child.stdin.write(len(data).to_bytes(_LENGTH_BYTES, "big") + data)
        self._child.stdin.flush()

    def _read(self, length: int) -> bytes:
        assert self._child.stdout
        data = self._child.stdout.read(length)
        if len(data) < length:
            raise EOFError
        return data


def _end(child: subprocess.Popen[bytes]) -> None:
    # Leaving the block closes the pipes and reaps the child.
    with suppress(BrokenPipeError), child:
        child.kill()
