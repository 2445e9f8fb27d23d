"""Gathers messages into batches, and batches into frames."""

from collections.abc import Sequence
from typing import NamedTuple

from . import _proto

FRAME_BYTES = 1 << 20
"""A step is split into frames of about this size."""
_ROW_BYTES = 16
"""About what a row takes besides its values and its name."""
_BATCH_BYTES = 64
"""About what a batch takes besides its rows, its audience and its tag."""
_COLUMN_BYTES = 4
"""About what a value's length takes."""


class Header(NamedTuple):
    """What the messages of a batch share."""

    kind: "_proto.Batch.Kind.ValueType"
    time_us: int
    class_handle: int
    audience: str
    tag: bytes
    receive_order: bool
    members: list[int]


class Batcher:
    """Puts messages in a row that share their header into one batch, up to a frame's size."""

    def __init__(self) -> None:
        self._frames = [_proto.Up()]
        self._frame_bytes = 0
        # That of the last batch, for as long as it can grow.
        self._header: Header | None = None
        self._values: list[bytes] = []

    def add(
        self, header: Header, object: int | None, name: str | None, values: Sequence[bytes]
    ) -> None:
        size = _ROW_BYTES + len(name or "") + sum(map(len, values)) + _COLUMN_BYTES * len(values)
        if self._frame_bytes and self._frame_bytes + size > FRAME_BYTES:
            self._seal()
            self._frames.append(_proto.Up())
            self._frame_bytes = 0
        if header != self._header:
            self._begin(header)
        batch = self._frames[-1].batches[-1]
        if name is not None:
            batch.names.append(name)
        if object is not None:
            batch.objects.append(object)
        batch.rows += 1
        self._values += values
        self._frame_bytes += size

    def take(self) -> list[_proto.Up]:
        """Takes all the frames, of which there is at least one."""
        self._seal()
        frames, self._frames, self._frame_bytes = self._frames, [_proto.Up()], 0
        return frames

    def _begin(self, header: Header) -> None:
        self._seal()
        batch = _proto.Batch(
            kind=header.kind,
            time_us=header.time_us,
            audience=header.audience,
            tag=header.tag,
            receive_order=header.receive_order,
            members=header.members,
        )
        setattr(batch, "class", header.class_handle)
        self._frames[-1].batches.append(batch)
        self._header = header
        self._frame_bytes += _BATCH_BYTES + len(header.audience) + len(header.tag)

    def _seal(self) -> None:
        if self._header is not None:
            batch = self._frames[-1].batches[-1]
            batch.lengths.extend(map(len, self._values))
            batch.values = b"".join(self._values)
        self._header, self._values = None, []
