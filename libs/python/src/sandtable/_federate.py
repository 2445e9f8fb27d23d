from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from . import _proto
from ._inbox import Inbox
from ._outbox import Outbox
from ._time import LogicalTime, micros_at
from ._timing import Timing


class Federate(ABC):
    """A member of a federation.

    Runs repeat exactly if every federate regulates and is constrained, and what each sends depends
    only on its briefing and its timestamped messages: no clock, no order of a `set`, and no
    randomness but from `Briefing.seed`.

    An exception in any method has the federate evicted, with that exception as the cause.
    """

    @abstractmethod
    def timing(self) -> Timing:
        """Its part in time management as it joins. `Outbox.set_timing` changes that later."""

    @abstractmethod
    def start(self, outbox: Outbox) -> Next:
        """The first step, at `Outbox.now`: time zero, or the federation's time for a late joiner.

        What it subscribes to here, it gets from that very time.
        """

    @abstractmethod
    def step(self, inbox: Inbox, outbox: Outbox) -> Next:
        """A later step, at the time granted.

        After the step in which `Inbox.stop_reason` is set the federate resigns whatever it returns,
        and what it sent in that step is dropped.
        """

    def receive(self, inbox: Inbox, outbox: Outbox) -> None:
        """Takes what comes in receive order while the federate waits for a grant.

        That includes news of synchronisation points. What it sends from here is in receive order
        too. Unless this is overridden, all is kept for the next step.
        """
        inbox.keep_for_next_step()


@dataclass(frozen=True)
class Next:
    """When a federate wants its next step. Make one with its class methods.

    `LogicalTime.NEVER` may be asked for. Nobody then waits for this federate, and that time comes
    only as the federation's last step.
    """

    _request: _proto.Up

    @classmethod
    def advance_to(cls, time: LogicalTime) -> Next:
        """At this time, with every message up to it."""
        return cls._advance(time, next_message=False, available=False)

    @classmethod
    def message_until(cls, time: LogicalTime) -> Next:
        """At the time of its next timestamped message, or at this time if none comes before it."""
        return cls._advance(time, next_message=True, available=False)

    @classmethod
    def advance_to_available(cls, time: LogicalTime) -> Next:
        """Like `advance_to`, but more messages for that same time may follow.

        With zero lookahead, the federate may itself still send for that time.
        """
        return cls._advance(time, next_message=False, available=True)

    @classmethod
    def message_until_available(cls, time: LogicalTime) -> Next:
        """Like `message_until`, with the same difference."""
        return cls._advance(time, next_message=True, available=True)

    @classmethod
    def receive(cls) -> Next:
        """At the time that it has, once a message in receive order or news of a point has come."""
        return cls(_proto.Up(receive=_proto.Empty()))

    @classmethod
    def resign(cls) -> Next:
        """Never: it leaves, and its objects are deleted."""
        return cls(_proto.Up(resign=_proto.Empty()))

    @classmethod
    def _advance(cls, time: LogicalTime, next_message: bool, available: bool) -> Next:
        time_us = micros_at(time)
        advance = _proto.Advance(time_us=time_us, next_message=next_message, available=available)
        return cls(_proto.Up(advance=advance))
