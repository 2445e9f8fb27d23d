from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from typing import NewType

from . import _proto
from ._briefing import Class, Member
from ._time import LogicalTime

ObjectId = NewType("ObjectId", int)
"""Identifies an object for as long as it exists."""


@dataclass(slots=True)
class Message:
    """One message of an `Inbox`. Its type says what it is, so `match` tells them apart."""

    class_: Class
    """The class that it arrived under: the nearest subscribed one at or above its own."""
    time: LogicalTime
    sender: str | None
    """The name of the federate that sent it, or None for outside input."""
    audience: str
    """Its label, which is empty if it was for everyone."""
    tag: bytes
    """The sender's tag, which is empty if there was none."""
    is_in_receive_order: bool
    """Whether it was delivered as it came, without waiting for its time."""
    values: Mapping[Member, bytes]
    """The attributes or parameters that it carries."""


@dataclass(slots=True)
class Interaction(Message):
    """Something happened."""


@dataclass(slots=True)
class Discovery(Message):
    """An object exists, and has this name."""

    object: ObjectId
    name: str


@dataclass(slots=True)
class Update(Message):
    """Some of an object's attributes have new values."""

    object: ObjectId


@dataclass(slots=True)
class Removal(Message):
    """An object is gone."""

    object: ObjectId


@dataclass(slots=True)
class UpdateRequest(Message):
    """Another federate asks for the attributes in `values` of one of this one's objects."""

    object: ObjectId


_ABOUT_OBJECTS: Mapping[int, type[Update | Removal | UpdateRequest]] = {
    _proto.Batch.KIND_UPDATE: Update,
    _proto.Batch.KIND_DELETE: Removal,
    _proto.Batch.KIND_REQUEST_UPDATE: UpdateRequest,
}


def decode_batch(
    batch: _proto.Batch, classes: Sequence[Class], federates: Sequence[str]
) -> Iterator[Message]:
    class_ = classes[getattr(batch, "class")]
    sender = federates[batch.sender] if batch.sender < len(federates) else None
    time = LogicalTime(batch.time_us)
    header = (class_, time, sender, batch.audience, batch.tag, batch.receive_order)
    rows = _rows(batch, [class_._members[index] for index in batch.members])
    if batch.kind == _proto.Batch.KIND_INTERACTION:
        return (Interaction(*header, row) for row in rows)
    objects = map(ObjectId, batch.objects)
    if batch.kind == _proto.Batch.KIND_REGISTER:
        return (Discovery(*header, *row) for row in zip(rows, objects, batch.names, strict=True))
    return (_ABOUT_OBJECTS[batch.kind](*header, *row) for row in zip(rows, objects, strict=True))


def _rows(batch: _proto.Batch, members: list[Member]) -> Iterator[dict[Member, bytes]]:
    # Each read of the field would copy all of it.
    data = batch.values
    values = (data[start:end] for start, end in pairwise(accumulate(batch.lengths, initial=0)))
    for _ in range(batch.rows):
        yield dict(zip(members, islice(values, len(members)), strict=True))
