"""The layouts behind `sandtable.hla`. They follow the Rust crate `sandtable-fom`."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from ._errors import Error

T = TypeVar("T")


class EncodingError(Error, ValueError):
    """A value does not fit a data type, or bytes are not a value of it."""


class Fault(Exception):
    """An `EncodingError` on its way out, gathering the path to where it arose."""

    path = ""


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def align(self, boundary: int) -> None:
        """Padding may hold anything, and may be left off where nothing follows it."""
        self.at = min(self.at + -self.at % boundary, len(self.data))

    def take(self, count: int) -> bytes:
        start, left = self.at, len(self.data) - self.at
        if count > left:
            raise Fault(f"{count} bytes are needed at offset {start}, with {left} left")
        self.at += count
        return self.data[start : self.at]


class DataType(ABC, Generic[T]):
    """An HLA data type, whose values are a `T` in Python."""

    _boundary: int

    def encode(self, value: T) -> bytes:
        """Raises `EncodingError` if the value does not fit."""
        out = bytearray()
        try:
            self._write(out, value)
        except Fault as fault:
            raise _error("cannot encode the value", fault) from None
        return bytes(out)

    def decode(self, data: bytes) -> T:
        """Raises `EncodingError` unless the bytes are one value, with at most its padding after."""
        reader = Reader(data)
        try:
            value = self._read(reader)
            rest = data[reader.at :]
            if len(rest) > -reader.at % self._boundary or any(rest):
                raise Fault(f"{len(rest)} bytes are left over")
        except Fault as fault:
            raise _error("cannot decode the bytes", fault) from None
        return value

    @abstractmethod
    def _write(self, out: bytearray, value: T) -> None: ...

    @abstractmethod
    def _read(self, reader: Reader) -> T: ...

    def _write_part(self, place: str | int, out: bytearray, value: T) -> None:
        out += bytes(-len(out) % self._boundary)
        try:
            self._write(out, value)
        except Fault as fault:
            raise _inside(place, fault) from None

    def _read_part(self, place: str | int, reader: Reader) -> T:
        reader.align(self._boundary)
        try:
            return self._read(reader)
        except Fault as fault:
            raise _inside(place, fault) from None


def _inside(place: str | int, fault: Fault) -> Fault:
    fault.path = (f"[{place}]" if isinstance(place, int) else f".{place}") + fault.path
    return fault


def _error(what: str, fault: Fault) -> EncodingError:
    where = f"at {fault.path.removeprefix('.')}, " if fault.path else ""
    return EncodingError(f"{what}: {where}{fault}")


class Basic(DataType[T]):
    def __init__(self, format: str, convert: Callable[[Any], T]) -> None:
        self._struct, self._convert = struct.Struct(format), convert
        self._boundary = self._struct.size

    def _write(self, out: bytearray, value: T) -> None:
        try:
            out += self._struct.pack(value)
        except (struct.error, OverflowError) as error:
            raise Fault(f"{value!r} does not fit: {error}") from None

    def _read(self, reader: Reader) -> T:
        return self._convert(*self._struct.unpack(reader.take(self._struct.size)))


COUNT = Basic(">I", int)


class Opaque(DataType[bytes]):
    _boundary = COUNT._boundary

    def _write(self, out: bytearray, value: bytes) -> None:
        if not isinstance(value, bytes):
            raise Fault(f"{value!r} is not bytes")
        COUNT._write(out, len(value))
        out += value

    def _read(self, reader: Reader) -> bytes:
        return reader.take(COUNT._read(reader))


class Text(DataType[str]):
    _boundary = COUNT._boundary

    def __init__(self, encoding: str, unit_bytes: int) -> None:
        self._encoding, self._unit_bytes = encoding, unit_bytes

    def _write(self, out: bytearray, value: str) -> None:
        try:
            data = str.encode(value, self._encoding)
        except (TypeError, UnicodeError):
            raise Fault(f"{value!r} is not {self._encoding} text") from None
        COUNT._write(out, len(data) // self._unit_bytes)
        out += data

    def _read(self, reader: Reader) -> str:
        try:
            return reader.take(COUNT._read(reader) * self._unit_bytes).decode(self._encoding)
        except UnicodeError:
            raise Fault(f"the text is not valid {self._encoding}") from None


class Array(DataType[list[T]]):
    """With no `length`, a count comes first. Each element takes bytes, so a false one soon ends."""

    def __init__(self, element: DataType[T], length: int | None) -> None:
        self._element, self._length = element, length
        self._boundary = max(element._boundary, COUNT._boundary if length is None else 1)

    def _write(self, out: bytearray, value: list[T]) -> None:
        if not hasattr(value, "__len__"):
            raise Fault(f"{value!r} is not a list")
        if self._length is None:
            COUNT._write(out, len(value))
        elif len(value) != self._length:
            raise Fault(f"{len(value)} elements are given, where {self._length} are needed")
        for index, element in enumerate(value):
            self._element._write_part(index, out, element)

    def _read(self, reader: Reader) -> list[T]:
        length = COUNT._read(reader) if self._length is None else self._length
        return [self._element._read_part(index, reader) for index in range(length)]


class Record(DataType[dict[str, Any]]):
    def __init__(self, fields: Mapping[str, DataType[Any]]) -> None:
        self._fields = fields
        self._boundary = max(field._boundary for field in fields.values())

    def _write(self, out: bytearray, value: dict[str, Any]) -> None:
        if not isinstance(value, Mapping) or value.keys() != self._fields.keys():
            raise Fault(f"{value!r} is not a dict of just {', '.join(self._fields)}")
        for name, field in self._fields.items():
            field._write_part(name, out, value[name])

    def _read(self, reader: Reader) -> dict[str, Any]:
        return {name: field._read_part(name, reader) for name, field in self._fields.items()}


class Variant(DataType[tuple[int, Any]]):
    def __init__(
        self,
        discriminant: DataType[int],
        alternatives: Mapping[int, DataType[Any] | None],
        other: DataType[Any] | None,
    ) -> None:
        self._discriminant, self._alternatives, self._other = discriminant, alternatives, other
        choices = filter(None, [*alternatives.values(), other])
        self._widest = max((choice._boundary for choice in choices), default=1)
        self._boundary = max(discriminant._boundary, self._widest)

    def _write(self, out: bytearray, value: tuple[int, Any]) -> None:
        if not isinstance(value, tuple) or len(value) != 2:
            raise Fault(f"{value!r} is not a pair of a discriminant and its alternative")
        which, inner = value
        self._discriminant._write(out, which)
        if alternative := self._alternatives.get(which, self._other):
            out += bytes(-len(out) % self._widest)
            alternative._write_part(which, out, inner)
        elif inner is not None:
            raise Fault(f"the discriminant {which} selects no alternative")

    def _read(self, reader: Reader) -> tuple[int, Any]:
        which = self._discriminant._read(reader)
        if alternative := self._alternatives.get(which, self._other):
            reader.align(self._widest)
            return which, alternative._read_part(which, reader)
        return which, None
