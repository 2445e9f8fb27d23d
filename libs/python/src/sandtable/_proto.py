"""The protobuf messages. `generate.py` makes their descriptors and their stub."""

from ._descriptors import load as _load

globals().update(_load("_proto.bin"))
