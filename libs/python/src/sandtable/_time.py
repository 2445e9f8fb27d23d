from __future__ import annotations

from dataclasses import dataclass
from datetime import timedelta
from typing import ClassVar

_MICROS_PER_SECOND = 1_000_000
_NEVER_MICROS = 2**63 - 1


def micros_of(duration: timedelta) -> int:
    """Saturates at never."""
    if not isinstance(duration, timedelta):
        raise TypeError(
            f"a duration is a timedelta, such as timedelta(seconds=1), not {duration!r}"
        )
    if duration < timedelta(0):
        raise ValueError(f"a duration cannot be negative, as {duration.total_seconds()} s is")
    return min(duration // timedelta.resolution, _NEVER_MICROS)


def micros_at(time: LogicalTime) -> int:
    if not isinstance(time, LogicalTime):
        raise TypeError(f"a time is a LogicalTime, such as LogicalTime.from_secs(1), not {time!r}")
    return time.micros


@dataclass(frozen=True, order=True, slots=True, repr=False)
class LogicalTime:
    """A point in simulated time: whole microseconds since the federation began.

    Adding a `timedelta` saturates, so anything added to `NEVER` is still never.
    """

    micros: int

    ZERO: ClassVar[LogicalTime]
    """The start of the federation."""
    NEVER: ClassVar[LogicalTime]
    """Later than every other time."""

    def __post_init__(self) -> None:
        if not isinstance(self.micros, int):
            raise TypeError(f"{self.micros!r} is not whole microseconds; use LogicalTime.from_secs")

    @classmethod
    def from_secs(cls, seconds: float) -> LogicalTime:
        """The time that many seconds after the start, to the nearest microsecond."""
        return cls(round(min(seconds * _MICROS_PER_SECOND, _NEVER_MICROS)))

    @property
    def secs(self) -> float:
        """Seconds since the start."""
        return self.micros / _MICROS_PER_SECOND

    def since(self, earlier: LogicalTime) -> timedelta:
        """The time that has passed since `earlier`, or zero if that is in fact later."""
        return timedelta(microseconds=max(self.micros - micros_at(earlier), 0))

    def next_multiple(self, period: timedelta) -> LogicalTime:
        """The first multiple of `period` that is later than this time."""
        micros = max(micros_of(period), 1)
        return LogicalTime(min((self.micros // micros + 1) * micros, _NEVER_MICROS))

    def __add__(self, duration: timedelta) -> LogicalTime:
        return LogicalTime(min(self.micros + micros_of(duration), _NEVER_MICROS))

    def __str__(self) -> str:
        """Shows `HH:MM:SS`, with microseconds if there are any."""
        if self.micros == _NEVER_MICROS:
            return "never"
        seconds, micros = divmod(abs(self.micros), _MICROS_PER_SECOND)
        sign, fraction = "-" if self.micros < 0 else "", f".{micros:06}" if micros else ""
        return f"{sign}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"

    def __repr__(self) -> str:
        return f"<LogicalTime {self}>"


LogicalTime.ZERO = LogicalTime(0)
LogicalTime.NEVER = LogicalTime(_NEVER_MICROS)
