"""The frames of one session, carried whole and once over as many connections as it takes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from . import _proto
from ._channel import Channel, Stream, UnavailableError
from ._errors import UnneededError
from ._patience import Waiting

# How long one that has resigned waits for a broker, which may just have finished and gone.
_SECONDS_AT_THE_END = 60


@dataclass
class Memory:
    """What a federate brings from its earlier sessions."""

    marks: dict[str, str] = field(default_factory=dict)
    reached_us: int = 0
    recovers: bool = False


class Link:
    """Close it, however it ends."""

    def __init__(self, channel: Channel, memory: Memory, first: _proto.Up) -> None:
        first.join.marks.update(memory.marks)
        first.join.reached_us = memory.reached_us
        self._channel, self._memory, self._first = channel, memory, first
        self._ticket = self._received = 0
        # The ends take turns, so any frame from the broker confirms all of these.
        self._unconfirmed: list[_proto.Up] = []
        self._has_resigned = False
        self._stream = self._open()

    def send(self, frame: _proto.Up) -> None:
        self._has_resigned = frame.HasField("resign")
        self._unconfirmed.append(frame)
        self._stream.send(frame)

    def __iter__(self) -> Iterator[_proto.Down]:
        waiting = Waiting()
        while True:
            try:
                for frame in self._stream:
                    waiting = Waiting()
                    if frame.HasField("resumed"):
                        self._send_again(after=frame.resumed)
                    else:
                        self._note(frame)
                        yield frame
                return
            except UnneededError:
                if self._has_resigned:
                    return
                raise
            except UnavailableError as error:
                is_beyond_repair = self._received and not self._ticket
                if is_beyond_repair or not waiting.bear(str(error), self._patience_seconds()):
                    raise
            self._stream.close()
            self._stream = self._open()

    def give_up(self, failure: _proto.Up) -> None:
        self._stream.give_up(failure)

    def close(self) -> None:
        self._stream.close()

    def _open(self) -> Stream:
        if self._ticket:
            resumption = self._first.join.resumption
            resumption.ticket, resumption.received = self._ticket, self._received
        stream = self._channel.stream()
        stream.send(self._first)
        return stream

    def _send_again(self, after: int) -> None:
        for frame in self._unconfirmed:
            if frame.number > after:
                self._stream.send(frame)

    def _note(self, frame: _proto.Down) -> None:
        self._received = frame.number
        self._unconfirmed.clear()
        if frame.ticket:
            self._ticket, self._memory.recovers = frame.ticket, True
        if frame.HasField("welcome"):
            self._memory.marks = dict(frame.welcome.marks)
        self._memory.reached_us = max(self._memory.reached_us, frame.turn.time_us)

    def _patience_seconds(self) -> float:
        if self._channel.patience_seconds is not None:
            return self._channel.patience_seconds
        if not self._memory.recovers:
            return 0
        return _SECONDS_AT_THE_END if self._has_resigned else math.inf
