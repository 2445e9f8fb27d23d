from collections.abc import Sequence
from dataclasses import dataclass, field

from . import _proto
from ._message import Message
from ._time import LogicalTime


@dataclass(frozen=True)
class Announced:
    """A synchronisation point is open, and waits for `Outbox.achieve_point`."""

    label: str
    tag: bytes
    """The tag that it was registered with."""


@dataclass(frozen=True)
class Synchronised:
    """All have achieved a synchronisation point."""

    label: str
    failed: tuple[str, ...]
    """Those who said that they did not succeed."""


@dataclass(slots=True)
class Inbox:
    """A grant, and the messages that come with it."""

    time: LogicalTime
    """The time granted. If the federate is constrained, no timestamped message for an earlier time
    is still to come; nor for this time, unless it asked in an "available" form."""
    messages: Sequence[Message]
    """The messages since the last step. Timestamped ones come by time, then zero-lookahead round,
    then sender name, then the sender's own order."""
    points: Sequence[Announced | Synchronised]
    """What has happened to synchronisation points since the last step."""
    available_time: LogicalTime | None
    """The greatest available logical time, or None if no other federate regulates. It depends on
    how fast the others run, so a federate that acts on it does not repeat."""
    lost: int
    """How many interactions a watcher has missed since its last step, because it lagged."""
    stop_reason: str | None
    """Why the federation stops, if this is its last step."""
    _is_kept: bool = field(default=False, init=False, repr=False)

    def keep_for_next_step(self) -> None:
        """In `Federate.receive`, has all of this come again with the next step."""
        self._is_kept = True


def decode_point(notice: _proto.PointNotice) -> Announced | Synchronised:
    if notice.synchronised:
        return Synchronised(notice.label, tuple(notice.failed))
    return Announced(notice.label, notice.tag)


def decode_turn(
    turn: _proto.Turn, messages: Sequence[Message], points: Sequence[Announced | Synchronised]
) -> Inbox:
    available = LogicalTime(turn.available_us) if turn.HasField("available_us") else None
    stop_reason = turn.stop if turn.HasField("stop") else None
    return Inbox(LogicalTime(turn.time_us), messages, points, available, turn.lost, stop_reason)
