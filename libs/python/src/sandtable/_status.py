from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from . import _proto
from ._time import LogicalTime
from ._timing import Timing, decode_timing


@dataclass(frozen=True)
class Clock:
    """The broker's limit on all grants."""

    time: LogicalTime
    """While paused, no federate is granted a later time than this."""
    paused: bool
    speed: float | None
    """A multiple of real time, or None for as fast as possible."""


class State(Enum):
    """Where a federate is in its stay."""

    UNKNOWN = _proto.FederateStatus.STATE_UNSPECIFIED
    """The broker is newer than this package, which has no name for its state."""
    ABSENT = _proto.FederateStatus.STATE_ABSENT
    JOINING = _proto.FederateStatus.STATE_JOINING
    WORKING = _proto.FederateStatus.STATE_WORKING
    """It has the turn."""
    WAITING = _proto.FederateStatus.STATE_WAITING
    RESIGNED = _proto.FederateStatus.STATE_RESIGNED
    EVICTED = _proto.FederateStatus.STATE_EVICTED
    LOST = _proto.FederateStatus.STATE_LOST
    """It has lost its connection, and is waited for."""

    @classmethod
    def _missing_(cls, value: object) -> "State":
        return cls.UNKNOWN


class Wait(Enum):
    """What a federate waits for."""

    UNKNOWN = _proto.FederateStatus.WAIT_UNSPECIFIED
    """The broker is newer than this package, which has no name for its reason."""
    START = _proto.FederateStatus.WAIT_START
    """For `waits_for` to take a first step."""
    TIME = _proto.FederateStatus.WAIT_TIME
    """For `waits_for`, which could still send it something earlier than the time that it wants."""
    QUEUE = _proto.FederateStatus.WAIT_QUEUE
    """For `waits_for` to work off a full queue."""
    POINT = _proto.FederateStatus.WAIT_POINT
    """For `waits_for` to achieve `point`."""
    CLOCK = _proto.FederateStatus.WAIT_CLOCK
    MESSAGE = _proto.FederateStatus.WAIT_MESSAGE

    @classmethod
    def _missing_(cls, value: object) -> "Wait":
        return cls.UNKNOWN


@dataclass(frozen=True, kw_only=True)
class FederateStatus:
    """Where one federate is, and what it waits for. Counts are since the federation began."""

    name: str
    state: State
    time: LogicalTime
    """The time granted."""
    timing: Timing | None
    requested_time: LogicalTime | None
    available_time: LogicalTime | None
    queued_messages: int
    queued_bytes: int
    wait: Wait | None
    waits_for: tuple[str, ...]
    point: str | None
    failure: str | None
    """Why it was evicted."""
    steps: int
    messages_sent: int
    messages_delivered: int


@dataclass(frozen=True, kw_only=True)
class Result:
    """How a federation has ended."""

    digest: str
    reason: str
    failed: bool


@dataclass(frozen=True, kw_only=True)
class FederationStatus:
    """Where each federate is, and who waits for whom."""

    name: str
    clock: Clock
    started: bool
    """Whether everyone on the roster has taken a first step."""
    stop_reason: str | None
    objects: int
    federates: Mapping[str, FederateStatus]
    """By name."""
    catching_up: bool = False
    """It is being played again, up to the clock's time."""
    stalled: tuple[str, ...] = ()
    """Those who have had the turn for some seconds, while others wait for them."""
    result: Result | None = None
    """Set once it is over. Only a broker that stays shows such a federation."""


def decode_clock(clock: _proto.Clock) -> Clock:
    speed = clock.speed if clock.HasField("speed") else None
    return Clock(LogicalTime(clock.time_us), clock.paused, speed)


def decode_status(status: _proto.FederationStatus) -> FederationStatus:
    return FederationStatus(
        name=status.name,
        clock=decode_clock(status.clock),
        started=status.started,
        stop_reason=status.stop if status.HasField("stop") else None,
        objects=status.objects,
        federates={federate.name: _decode_federate(federate) for federate in status.federates},
        catching_up=status.catching_up,
        stalled=tuple(status.stalled),
        result=_decode_result(status.result) if status.HasField("result") else None,
    )


def _decode_result(it: _proto.FederationStatus.Result) -> Result:
    return Result(digest=it.digest, reason=it.reason, failed=it.failed)


def _decode_federate(it: _proto.FederateStatus) -> FederateStatus:
    return FederateStatus(
        name=it.name,
        state=State(it.state),
        time=LogicalTime(it.time_us),
        timing=decode_timing(it.timing) if it.HasField("timing") else None,
        requested_time=LogicalTime(it.requested_us) if it.HasField("requested_us") else None,
        available_time=LogicalTime(it.available_us) if it.HasField("available_us") else None,
        queued_messages=it.queued_messages,
        queued_bytes=it.queued_bytes,
        wait=Wait(it.wait) if it.wait else None,
        waits_for=tuple(it.waits_for),
        point=it.point if it.wait == it.WAIT_POINT else None,
        failure=it.failure if it.state == it.STATE_EVICTED else None,
        steps=it.steps,
        messages_sent=it.messages_sent,
        messages_delivered=it.messages_delivered,
    )
