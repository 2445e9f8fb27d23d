from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from . import _proto
from ._briefing import Briefing
from ._errors import EvictedError, FailedError, SetupError, refused
from ._federate import Federate
from ._federation import Federation, encode_federation, encode_injection
from ._outbox import EVERYONE
from ._pipe import Pipe
from ._session import F, Session
from ._status import FederationStatus, decode_status
from ._time import LogicalTime, micros_at


@dataclass(frozen=True)
class Finish:
    """How a federation ended, when it did not fail."""

    time: LogicalTime
    digest: str
    """The hash of every message. Two runs went alike if their digests are the same."""
    reason: str


class LocalBroker:
    """A broker that runs its federates in the calling thread, with no network and no files.

    The rules are those of the real broker, whose core it drives over the pipes of a child process.
    """

    def __init__(
        self, federation: Federation, *, program: str | os.PathLike[str] | None = None
    ) -> None:
        """Waits for the federates on the roster, with its clock held at zero.

        `program` is the path of `sandtable` or `sandtable-broker`, if neither is on PATH.
        """
        create = _proto.Command(create=encode_federation(federation))
        self._pipe = Pipe(program)
        self._sessions: dict[int, Session[Federate]] = {}
        self._backlog: deque[_proto.Output] = deque()
        self._ending: _proto.Ending | None = None
        if refusal := self._pipe.ask(create).refusal:
            self.close()
            raise SetupError(refusal)

    def close(self) -> None:
        """Ends the child process now, and not when this is collected."""
        self._pipe.close()

    def __enter__(self) -> LocalBroker:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def join(self, name: str, build: Callable[[Briefing], F]) -> F:
        """Joins a federate, built from its briefing, takes its first step, and returns it.

        It may do so between two runs, as a late joiner.
        """
        session = Session(build)
        stream = self._ask(_proto.Command(join=session.join("", name))).stream
        self._sessions[stream] = session
        while output := next((each for each in self._backlog if each.stream == stream), None):
            if session.has_started and output.HasField("frame"):
                break
            self._backlog.remove(output)
            self._dispatch(output)
        self._finish()
        return session.federate

    def run(self) -> Finish:
        """Runs the federation to its end. If it can go no further, the error says who waits.

        A federate's exception comes as it is, and a broken rule as `EvictedError`, so that a test
        cannot miss either. Call again to carry on without that federate.
        """
        if finish := self.run_until(LogicalTime.NEVER):
            return finish
        waits = "; ".join(self._ask(_proto.Command(status=_proto.Empty())).waits)
        raise FailedError(f"the federation can go no further: {waits or 'no federate has joined'}")

    def run_until(self, time: LogicalTime) -> Finish | None:
        """Like `run`, up to and including a time. Returns None unless it ended by then."""
        self._ask(_proto.Command(limit_us=micros_at(time)))
        while True:
            finish = self._finish()
            if not self._backlog:
                return finish
            self._dispatch(self._backlog.popleft())

    def inject(
        self,
        class_name: str,
        parameters: Mapping[str, bytes] | None = None,
        *,
        audience: str = EVERYONE,
    ) -> LogicalTime:
        """Brings in an interaction from outside, just after the time run to. Returns its stamp."""
        injection = encode_injection("", class_name, parameters, audience)
        return LogicalTime(self._ask(_proto.Command(inject=injection)).time_us)

    def stop(self, reason: str) -> None:
        """Has the next run stop the federation where it is."""
        self._ask(_proto.Command(stop=reason))

    def status(self) -> FederationStatus:
        """Where each federate is, and who waits for whom."""
        return decode_status(self._ask(_proto.Command(status=_proto.Empty())).status)

    def _dispatch(self, output: _proto.Output) -> None:
        stream = output.stream
        if stream not in self._sessions:
            return
        if output.HasField("frame"):
            return self._deliver(stream, output.frame)
        del self._sessions[stream]
        if output.HasField("evicted"):
            raise EvictedError(output.evicted)

    def _deliver(self, stream: int, frame: _proto.Down) -> None:
        try:
            answers = self._sessions[stream].handle_frame(frame)
        except BaseException as error:
            # With its session gone, the eviction is not reported a second time.
            self._ask(_proto.Command(stream=stream, frame=self._sessions.pop(stream).fail(error)))
            raise
        for answer in answers:
            self._ask(_proto.Command(stream=stream, frame=answer))

    def _ask(self, command: _proto.Command) -> _proto.Answer:
        answer = self._pipe.ask(command)
        self._backlog += answer.outputs
        if answer.HasField("ending"):
            self._ending = answer.ending
        if answer.HasField("refusal"):
            raise refused(answer.refusal)
        return answer

    def _finish(self) -> Finish | None:
        ending = self._ending
        if ending and ending.failed:
            raise FailedError(ending.reason)
        return Finish(LogicalTime(ending.time_us), ending.digest, ending.reason) if ending else None
