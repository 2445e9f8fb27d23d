"""Low-level BML, which command agents and a CGF speak. `bml.proto` documents each message."""

from ._descriptors import load as _load

globals().update(_load("bml.bin"))
