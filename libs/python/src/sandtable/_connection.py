from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from datetime import timedelta

from . import _proto
from ._briefing import Briefing
from ._channel import Channel, RestartedError
from ._credentials import CREDENTIALS_VARIABLE, read_credentials
from ._errors import BrokerConnectionError, refused
from ._federation import Federation, encode_federation, encode_injection
from ._link import Link, Memory
from ._outbox import EVERYONE
from ._session import F, Session
from ._status import Clock, FederationStatus, decode_clock, decode_status
from ._time import LogicalTime, micros_of


class Connection:
    """A gRPC connection to a broker.

    Its calls block, and several threads may make them at once. From async code, use
    `asyncio.to_thread`.
    """

    def __init__(
        self,
        address: str,
        federation: str = "",
        *,
        credentials: str | os.PathLike[str] | None = None,
        patience: timedelta | None = None,
    ) -> None:
        """Connects to the broker at `host:port`. If that has several federations, name one.

        With `credentials`, a `credentials.json` or its folder, it speaks TLS and shows a token.
        `patience` is how long it waits for a broker that is not there. By default it does not,
        except that a federate of a federation that recovers waits for ever. If no credentials
        are given and `SANDTABLE_CREDENTIALS` names some, it takes those, and waits for ever.
        """
        if credentials is None and (credentials := os.environ.get(CREDENTIALS_VARIABLE) or None):
            patience = timedelta.max if patience is None else patience
        self._channel = Channel(
            address,
            None if credentials is None else read_credentials(credentials),
            None if patience is None else patience.total_seconds(),
        )
        self._federation = federation

    def close(self) -> None:
        """Hangs up. A federate that still runs on this connection is evicted."""
        self._channel.close()

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def create(self, federation: Federation) -> bool:
        """Adds a federation to the broker, and makes it the one that later calls are for.

        Returns False, and changes nothing in the broker, if one of that name is running; so each
        federate may try.
        """
        is_new = self._channel.create(encode_federation(federation))
        self._federation = federation.name
        return is_new

    def run(self, name: str, build: Callable[[Briefing], F]) -> F:
        """Joins under a name, builds the federate from its briefing, and runs it until it resigns.

        Returns the federate as it then is. An exception in it, Ctrl-C included, goes to the broker
        as the cause of its eviction and is then raised again. If the federation recovers, `build`
        is called again each time that it is played again.
        """
        memory = Memory()
        while True:
            with suppress(RestartedError):
                return self._take_part(name, build, memory)

    def inject(
        self,
        class_name: str,
        parameters: Mapping[str, bytes] | None = None,
        *,
        audience: str = EVERYONE,
    ) -> LogicalTime:
        """Brings in an interaction from outside, and returns the time that it was stamped with.

        By then it is in the broker's journal.
        """
        injection = encode_injection(self._federation, class_name, parameters, audience)
        reply = _proto.InjectReply.FromString(self._channel.ask("Inject", injection))
        return LogicalTime(reply.time_us)

    def pause(self) -> Clock:
        """Holds the clock where it is."""
        return self._set_clock(_proto.ClockRequest(pause=_proto.Empty()))

    def resume(self) -> Clock:
        """Lets the clock go on, at the speed that was last set."""
        return self._set_clock(_proto.ClockRequest(resume=_proto.Empty()))

    def step(self, by: timedelta | None = None) -> Clock:
        """Pauses after this much more time, or by default at the next time that anything awaits."""
        if by == timedelta(0):
            return self.pause()
        return self._set_clock(_proto.ClockRequest(step_us=0 if by is None else micros_of(by)))

    def set_speed(self, speed: float | None) -> Clock:
        """Paces the clock at a multiple of real time or, with None, lets it run free."""
        if speed == 0:
            raise refused("0 is no speed; pause the clock instead")
        return self._set_clock(_proto.ClockRequest(speed=speed or 0.0))

    def stop(self, reason: str) -> None:
        """Stops the federation where it is. Each federate gets a last step."""
        self._channel.ask("End", _proto.EndRequest(federation=self._federation, reason=reason))

    def abort(self, reason: str) -> None:
        """Fails the federation at once, without waiting for any federate."""
        request = _proto.EndRequest(federation=self._federation, reason=reason, abort=True)
        self._channel.ask("End", request)

    def status(self) -> list[FederationStatus]:
        """Where each federate is and who waits for whom: in the federation named, or in all."""
        reply = self._channel.ask("GetStatus", _proto.StatusRequest(federation=self._federation))
        return list(map(decode_status, _proto.StatusReply.FromString(reply).federations))

    def _take_part(self, name: str, build: Callable[[Briefing], F], memory: Memory) -> F:
        session = Session(build)
        with closing(Link(self._channel, memory, session.join(self._federation, name))) as link:
            try:
                for frame in link:
                    for answer in session.handle_frame(frame):
                        link.send(answer)
            except BaseException as error:
                link.give_up(session.fail(error))
                raise
        if not session.has_started:
            raise BrokerConnectionError(f"the broker hung up before the first step of {name}")
        return session.federate

    def _set_clock(self, request: _proto.ClockRequest) -> Clock:
        request.federation = self._federation
        return decode_clock(_proto.Clock.FromString(self._channel.ask("SetClock", request)))
