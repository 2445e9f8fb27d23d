"""A federate's end of its stream, free of I/O. Both runners drive it."""

from collections.abc import Callable
from typing import Generic, TypeVar

from . import _proto
from ._briefing import Briefing, Class, decode_class
from ._errors import BrokerConnectionError
from ._federate import Federate, Next
from ._inbox import Announced, Synchronised, decode_point, decode_turn
from ._message import Message, decode_batch
from ._outbox import Outbox
from ._time import LogicalTime
from ._timing import encode_timing

F = TypeVar("F", bound=Federate, covariant=True)

# The cause comes back in a gRPC trailer, and clients refuse long ones.
_MAX_CAUSE_CHARACTERS = 500


class Session(Generic[F]):
    """Send what `join` returns, and then what `handle_frame` returns for each frame.

    If that raises, send what `fail` returns instead, and nothing after it.
    """

    federate: F
    """Set by the welcome."""
    _outbox: Outbox

    def __init__(self, build: Callable[[Briefing], F]) -> None:
        self.has_started = False
        self._build = build
        self._files: dict[str, list[bytes]] = {}
        self._classes: list[Class] = []
        self._federates: list[str] = []
        self._messages: list[Message] = []
        self._points: list[Announced | Synchronised] = []
        # What interim turns have left for the next step.
        self._kept_messages: list[Message] = []
        self._kept_points: list[Announced | Synchronised] = []
        self._kept_lost = 0
        self._frames_sent = self._frames_received = 0

    def join(self, federation: str, name: str) -> _proto.Up:
        return self._number(_proto.Up(join=_proto.Join(federate=name, federation=federation)))

    def handle_frame(self, frame: _proto.Down) -> list[_proto.Up]:
        self._count(frame)
        if frame.HasField("file"):
            self._files.setdefault(frame.file.name, []).append(frame.file.data)
        if frame.HasField("welcome"):
            return [self._number(self._enter(frame.welcome))]
        self._federates += frame.newcomers
        for batch in frame.batches:
            self._messages += decode_batch(batch, self._classes, self._federates)
        self._points += map(decode_point, frame.points)
        if not frame.HasField("turn"):
            return []
        return [self._number(up) for up in self._take_turn(frame.turn)]

    def fail(self, error: BaseException) -> _proto.Up:
        """Tells the broker that the federate cannot go on."""
        cause = ": ".join(filter(None, [type(error).__name__, str(error)]))
        # A file name in the message may hold surrogates, which protobuf refuses.
        cause = cause[:_MAX_CAUSE_CHARACTERS].encode(errors="replace").decode()
        return self._number(_proto.Up(failure=cause))

    def _enter(self, welcome: _proto.Welcome) -> _proto.Up:
        self._federates += welcome.catalogue.federates
        self._classes += (decode_class(*each) for each in enumerate(welcome.catalogue.classes))
        name, settings = self._federates[welcome.handle], dict(sorted(welcome.settings.items()))
        files = {file: b"".join(pieces) for file, pieces in self._files.items()}
        self._files.clear()
        self._outbox = Outbox(name, welcome.first_object)
        is_repeat = welcome.HasField("repeats_until_us")
        until = LogicalTime(welcome.repeats_until_us) if is_repeat else None
        briefing = Briefing(name, welcome.seed, settings, files, self._classes, until)
        self.federate = self._build(briefing)
        if not isinstance(self.federate, Federate):
            raise TypeError(f"build must return a Federate, not {self.federate!r}")
        return _proto.Up(enter=encode_timing(self.federate.timing()))

    def _take_turn(self, turn: _proto.Turn) -> list[_proto.Up]:
        self._outbox._begin(turn)
        if not self.has_started:
            self.has_started = True
            request = self._request_of("start", self.federate.start(self._outbox))
        elif turn.interim:
            request = self._receive(turn)
        else:
            request = self._step(turn)
        self._messages, self._points = [], []
        frames = self._outbox._take()
        frames[-1].MergeFrom(request)
        return frames

    def _step(self, turn: _proto.Turn) -> _proto.Up:
        messages, points = self._kept_messages + self._messages, self._kept_points + self._points
        inbox = decode_turn(turn, messages, points)
        inbox.lost += self._kept_lost
        self._kept_messages, self._kept_points, self._kept_lost = [], [], 0
        wanted = self.federate.step(inbox, self._outbox)
        if turn.HasField("stop"):
            self._outbox._take()
            wanted = Next.resign()
        return self._request_of("step", wanted)

    def _receive(self, turn: _proto.Turn) -> _proto.Up:
        early = [message for message in self._messages if message.is_in_receive_order]
        inbox = decode_turn(turn, early, self._points)
        if early or self._points or turn.lost:
            self.federate.receive(inbox, self._outbox)
        if inbox._is_kept:
            self._kept_messages += early
            self._kept_points += self._points
            self._kept_lost += turn.lost
        self._kept_messages += (each for each in self._messages if not each.is_in_receive_order)
        return _proto.Up(resume=_proto.Empty())

    def _request_of(self, method: str, wanted: Next) -> _proto.Up:
        if not isinstance(wanted, Next):
            raise TypeError(
                f"{type(self.federate).__name__}.{method} must return a Next, "
                f"such as Next.advance_to(time), not {wanted!r}"
            )
        return wanted._request

    def _number(self, frame: _proto.Up) -> _proto.Up:
        self._frames_sent += 1
        frame.number = self._frames_sent
        return frame

    def _count(self, frame: _proto.Down) -> None:
        self._frames_received += 1
        if frame.number != self._frames_received:
            raise BrokerConnectionError(
                f"the broker sent frame {frame.number} where {self._frames_received} was due"
            )
