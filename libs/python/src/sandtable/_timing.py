from __future__ import annotations

from dataclasses import dataclass
from datetime import timedelta

from . import _proto
from ._time import micros_of


@dataclass(frozen=True, kw_only=True)
class Timing:
    """A federate's part in time management. Make one with its class methods.

    One that *regulates* stamps its messages at least a lookahead ahead of its own time, and
    constrained federates wait for it: the longer the lookahead, the less. It may be zero. One that
    is *constrained* gets timestamped messages in order, and never one in its past.
    """

    lookahead: timedelta | None = None
    """None unless it regulates."""
    is_constrained: bool = False
    is_watcher: bool = False

    @classmethod
    def managed(cls, lookahead: timedelta) -> Timing:
        """Regulates and is constrained, as the models of a simulation usually are."""
        return cls(lookahead=cls.regulating(lookahead).lookahead, is_constrained=True)

    @classmethod
    def regulating(cls, lookahead: timedelta) -> Timing:
        """Regulates, and gets every message in receive order."""
        return cls(lookahead=timedelta(microseconds=micros_of(lookahead)))

    @classmethod
    def constrained(cls) -> Timing:
        """Is constrained, and sends in receive order."""
        return cls(is_constrained=True)

    @classmethod
    def free(cls) -> Timing:
        """Sends and gets every message in receive order."""
        return cls()

    @classmethod
    def watcher(cls) -> Timing:
        """Like `free`, but nobody ever waits for it.

        When it lags it gets the latest values only, and may lose interactions. A watcher stays one
        until it resigns.
        """
        return cls(is_watcher=True)


def encode_timing(timing: Timing) -> _proto.Timing:
    if not isinstance(timing, Timing):
        raise TypeError(f"a Timing is needed, such as Timing.managed(lookahead), not {timing!r}")
    return _proto.Timing(
        lookahead_us=None if timing.lookahead is None else micros_of(timing.lookahead),
        constrained=timing.is_constrained,
        watcher=timing.is_watcher,
    )


def decode_timing(timing: _proto.Timing) -> Timing:
    regulates = timing.HasField("lookahead_us")
    return Timing(
        lookahead=timedelta(microseconds=timing.lookahead_us) if regulates else None,
        is_constrained=timing.constrained,
        is_watcher=timing.watcher,
    )
