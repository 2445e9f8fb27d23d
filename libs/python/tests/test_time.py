from datetime import timedelta

import pytest
from shop import SECOND, at

from sandtable import LogicalTime, Timing

NEVER = LogicalTime.NEVER


def test_never_stays_never():
    assert NEVER + SECOND == LogicalTime.ZERO + timedelta.max == NEVER
    assert NEVER.next_multiple(7 * SECOND) == at(float("inf")) == NEVER


def test_seconds_round_to_the_nearest_microsecond():
    assert (at(0.1 + 0.2).micros, at(1.001).micros, at(2.5).secs) == (300_000, 1_001_000, 2.5)


def test_the_next_multiple_is_strictly_later():
    assert [at(second).next_multiple(10 * SECOND) for second in (9, 10)] == [at(10), at(20)]


def test_no_duration_is_negative():
    assert (at(5).since(at(2)), at(2).since(at(5))) == (3 * SECOND, timedelta(0))
    with pytest.raises(ValueError, match="cannot be negative"):
        Timing.regulating(-SECOND)


def test_microseconds_show_only_when_there_are_some():
    shown = [str(time) for time in (at(3725), LogicalTime(1_000_001), at(-61), NEVER)]
    assert shown == ["01:02:05", "00:00:01.000001", "-00:01:01", "never"]
