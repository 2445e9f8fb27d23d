"""The standard HLA data types, with the padding that IEEE 1516 asks for.

Describe a type as the FOM does, and then call its `encode` and `decode`:

>>> reading = fixed_record(Sensor=HLAoctet, Celsius=HLAfloat32BE)
>>> reading.encode({"Sensor": 7, "Celsius": 1.0}).hex(" ", 4)
'07000000 3f800000'

For a simple or an enumerated type, use its representation.
"""

from collections.abc import Mapping
from typing import Any

from . import _codec
from ._codec import DataType as DataType
from ._codec import EncodingError as EncodingError

HLAoctet: DataType[int] = _codec.Basic("B", int)
HLAoctetPairBE: DataType[int] = _codec.Basic(">H", int)
HLAoctetPairLE: DataType[int] = _codec.Basic("<H", int)
HLAinteger16BE: DataType[int] = _codec.Basic(">h", int)
HLAinteger16LE: DataType[int] = _codec.Basic("<h", int)
HLAinteger32BE: DataType[int] = _codec.Basic(">i", int)
HLAinteger32LE: DataType[int] = _codec.Basic("<i", int)
HLAinteger64BE: DataType[int] = _codec.Basic(">q", int)
HLAinteger64LE: DataType[int] = _codec.Basic("<q", int)
HLAunsignedInteger16BE: DataType[int] = _codec.Basic(">H", int)
HLAunsignedInteger16LE: DataType[int] = _codec.Basic("<H", int)
HLAunsignedInteger32BE: DataType[int] = _codec.Basic(">I", int)
HLAunsignedInteger32LE: DataType[int] = _codec.Basic("<I", int)
HLAunsignedInteger64BE: DataType[int] = _codec.Basic(">Q", int)
HLAunsignedInteger64LE: DataType[int] = _codec.Basic("<Q", int)
HLAfloat32BE: DataType[float] = _codec.Basic(">f", float)
HLAfloat32LE: DataType[float] = _codec.Basic("<f", float)
HLAfloat64BE: DataType[float] = _codec.Basic(">d", float)
HLAfloat64LE: DataType[float] = _codec.Basic("<d", float)
HLAboolean: DataType[bool] = _codec.Basic(">i", bool)
HLAASCIIstring: DataType[str] = _codec.Text("Latin-1", unit_bytes=1)
HLAunicodeString: DataType[str] = _codec.Text("UTF-16BE", unit_bytes=2)
HLAopaqueData: DataType[bytes] = _codec.Opaque()


def fixed_array(element: DataType[_codec.T], length: int) -> DataType[list[_codec.T]]:
    """An `HLAfixedArray`."""
    if length < 1:
        raise ValueError(f"a fixed array needs at least one element, not {length}")
    return _codec.Array(element, length)


def variable_array(element: DataType[_codec.T]) -> DataType[list[_codec.T]]:
    """An `HLAvariableArray`."""
    return _codec.Array(element, None)


def fixed_record(**fields: DataType[Any]) -> DataType[dict[str, Any]]:
    """An `HLAfixedRecord`. Give its fields in the FOM's order."""
    if not fields:
        raise ValueError("a fixed record needs at least one field")
    return _codec.Record(fields)


def variant_record(
    discriminant: DataType[int],
    alternatives: Mapping[int, DataType[Any] | None],
    *,
    other: DataType[Any] | None = None,
) -> DataType[tuple[int, Any]]:
    """An `HLAvariantRecord`, whose value is the discriminant with its alternative or with None.

    Give every alternative, used or not, since the widest sets the padding. `other` is `HLAother`.
    """
    return _codec.Variant(discriminant, dict(alternatives), other)
