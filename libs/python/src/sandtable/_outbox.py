from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Final

from . import _proto
from ._batcher import Batcher, Header
from ._briefing import Class, Member
from ._message import ObjectId
from ._time import LogicalTime, micros_at
from ._timing import Timing, encode_timing

EVERYONE: Final = ""
"""The audience of a message that any subscriber may get."""

_ALL_OBJECTS = 0
_NO_VALUES: Mapping[Member, bytes] = MappingProxyType({})
# The upper half of an object's id is its owner's handle.
_SERIAL_MASK = 0xFFFF_FFFF


@dataclass(frozen=True, slots=True)
class Object:
    """An object that this federate has registered."""

    id: ObjectId
    """The id that subscribers know it by."""
    _class: Class
    _audience: str


class Outbox:
    """What a federate sends in one step.

    Messages in a row that share their class, audience and members travel as one batch, so it pays
    to send like with like. The broker checks them. If one breaks its rules, the federate is evicted
    with the reason.
    """

    # A misspelt attribute is then an error.
    __slots__ = ("time", "tag", "receive_order", "_now", "_name", "_next_id", "_frame", "_batcher")

    time: LogicalTime
    """The time that messages are stamped with from here on. Each step begins with the earliest
    allowed, which is as a rule the granted time plus the lookahead."""
    tag: bytes
    """A tag for the rest of this step's messages, which receivers get as it is."""
    receive_order: bool
    """Whether the rest of this step's messages are delivered as they come. Those of a federate that
    does not regulate always are."""

    def __init__(self, federate: str, first_object: int) -> None:
        """The SDK makes the outbox."""
        self._name, self._next_id = federate, first_object
        self._frame, self._batcher = _proto.Up(), Batcher()
        self._begin(_proto.Turn())

    @property
    def now(self) -> LogicalTime:
        """The time that the federate has been granted."""
        return self._now

    def set_timing(self, timing: Timing) -> None:
        """Changes the federate's timing, or its lookahead, from the end of this step.

        A shorter lookahead never lets it send earlier than the longer one already promised.
        """
        self._frame.timing.CopyFrom(encode_timing(timing))

    def publish(self, class_: Class) -> None:
        """Declares that this federate sends objects or interactions of a class."""
        self._frame.publish.append(_handle(class_))

    def subscribe(self, class_: Class, members: Iterable[Member] = ()) -> None:
        """Asks for a class and its subclasses, with some members or by default with all.

        After the first step it takes effect one lookahead from now, and objects that exist by then
        are discovered with their current values.
        """
        self._change_subscription(class_, members, cancel=False)

    def unsubscribe(self, class_: Class) -> None:
        """Ends a subscription. Objects that go out of view come as removals."""
        self._change_subscription(class_, (), cancel=True)

    def register(self, class_: Class, name: str = "", *, audience: str = EVERYONE) -> Object:
        """Makes an object, with a name that no other has. By default one is made up.

        Only federates that hold `audience` see it.
        """
        id = ObjectId(self._next_id)
        name = name or f"{self._name}#{id & _SERIAL_MASK}"
        self._add(_proto.Batch.KIND_REGISTER, class_, audience, _NO_VALUES, id, name)
        self._next_id += 1
        return Object(id, class_, audience)

    def update(self, object: Object, values: Mapping[Member, bytes]) -> None:
        """Gives some of an object's attributes new values."""
        self._add(_proto.Batch.KIND_UPDATE, object._class, object._audience, values, object.id)

    def delete(self, object: Object) -> None:
        """Removes an object."""
        self._add(_proto.Batch.KIND_DELETE, object._class, object._audience, _NO_VALUES, object.id)

    def send(
        self,
        class_: Class,
        values: Mapping[Member, bytes] = _NO_VALUES,
        *,
        audience: str = EVERYONE,
    ) -> None:
        """Sends an interaction. Only federates that hold `audience` get it."""
        self._add(_proto.Batch.KIND_INTERACTION, class_, audience, values)

    def request_update(
        self, class_: Class, object: ObjectId | None = None, members: Iterable[Member] = ()
    ) -> None:
        """Asks owners to send attributes again: by default all of every object of the class."""
        id = _ALL_OBJECTS if object is None else object
        wanted = dict.fromkeys(members, b"")
        self._add(_proto.Batch.KIND_REQUEST_UPDATE, class_, EVERYONE, wanted, id)

    def register_point(self, label: str, federates: Iterable[str] = ()) -> None:
        """Opens a synchronisation point for some federates, or by default for all but the watchers.

        If a point with that label is open already, nothing happens.
        """
        if isinstance(federates, str):
            raise TypeError(f"federates is a list of names, such as [{federates!r}]")
        self._frame.register_points.add(label=label, tag=self.tag, federates=federates)

    def achieve_point(self, label: str, *, succeeded: bool = True) -> None:
        """Says that this federate has reached an open point, and whether all went well.

        To wait for the others, ask for `Next.receive()` until the point is synchronised.
        """
        self._frame.achieve_points.add(label=label, failed=not succeeded)

    def stop(self, reason: str) -> None:
        """Ends the federation at `time`, or at once in receive order. Each gets a last step."""
        self._batcher.add(self._header(_proto.Batch.KIND_STOP, 0, EVERYONE, []), None, reason, ())

    def _change_subscription(self, class_: Class, members: Iterable[Member], cancel: bool) -> None:
        subscription = _proto.Subscription(cancel=cancel)
        setattr(subscription, "class", _handle(class_))
        subscription.members.extend(map(class_._index_of, members))
        self._frame.subscribe.append(subscription)

    def _add(
        self,
        kind: "_proto.Batch.Kind.ValueType",
        class_: Class,
        audience: str,
        values: Mapping[Member, bytes],
        object: int | None = None,
        name: str | None = None,
    ) -> None:
        header = self._header(kind, _handle(class_), audience, list(map(class_._index_of, values)))
        for member, value in values.items():
            if not isinstance(value, bytes):
                raise TypeError(
                    f"the value of {member.name} must be bytes, not {type(value).__name__}; "
                    "sandtable.hla encodes values"
                )
        self._batcher.add(header, object, name, list(values.values()))

    def _header(
        self, kind: "_proto.Batch.Kind.ValueType", handle: int, audience: str, members: list[int]
    ) -> Header:
        time_us = micros_at(self.time)
        return Header(kind, time_us, handle, audience, self.tag, self.receive_order, members)

    def _begin(self, turn: _proto.Turn) -> None:
        self._now = LogicalTime(turn.time_us)
        is_stamped = turn.HasField("earliest_us") and not turn.interim
        self.time = LogicalTime(turn.earliest_us) if is_stamped else self._now
        self.receive_order, self.tag = turn.interim, b""

    def _take(self) -> list[_proto.Up]:
        """Empties the outbox into one or more frames."""
        frames = self._batcher.take()
        frames[-1].MergeFrom(self._frame)
        self._frame = _proto.Up()
        return frames


def _handle(class_: Class) -> int:
    if not isinstance(class_, Class):
        raise TypeError(f"a Class is needed, from the Briefing, not {class_!r}")
    return class_._handle
