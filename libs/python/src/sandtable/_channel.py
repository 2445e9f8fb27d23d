"""gRPC, with its failures put as this package's errors."""

from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue

import grpc
from google.protobuf.message import Message

from . import _proto
from ._credentials import Credentials
from ._errors import (
    BrokerConnectionError,
    Error,
    EvictedError,
    FailedError,
    SetupError,
    UnneededError,
    refused,
)
from ._patience import Waiting

_SERVICE = "/sandtable.rti.v1.Rti/"
_HEALTH_CHECK = "/grpc.health.v1.Health/Check"
# How long a broker gets to answer a call. A federate's turn is waited for without end.
_PATIENCE_SECONDS = 10
# How long a broker gets to take in a federate's failure.
_FAREWELL_SECONDS = 2
_OPTIONS = [
    # The broker may be on loopback, which a proxy would take for its own.
    ("grpc.enable_http_proxy", 0),
    # The broker holds the limit, and its error says which federate broke it.
    ("grpc.max_receive_message_length", -1),
    # An error's message comes as metadata, and the default would lose a long one.
    ("grpc.max_metadata_size", 1 << 20),
    # Otherwise a new connection inherits the back-off of one that failed.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_retries", 0),
    # Everyone waits for a federate that is away, so it looks for the broker often.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.dns_min_time_between_resolutions_ms", 500),
]
_TLS_OPTIONS = [
    # Only the broker's certificate has this name, wherever the broker is.
    ("grpc.ssl_target_name_override", "broker.sandtable.invalid"),
    # TCP by itself may never notice that the other host has gone.
    ("grpc.keepalive_time_ms", 2000),
    ("grpc.keepalive_timeout_ms", 5000),
    ("grpc.http2.ping_timeout_ms", 5000),
    ("grpc.http2.max_pings_without_data", 0),
]
# gRPC takes these for a broker that is away, though they would be the same at the next try.
_TLS_FAULTS = {
    "CERTIFICATE_VERIFY_FAILED": "these credentials do not vouch for its certificate",
    "WRONG_VERSION_NUMBER": "it does not speak TLS, and so takes no credentials",
}
# Some releases of gRPC give the second for a stream that is cut off.
_LOSSES = {grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.UNKNOWN}
_REFUSALS = {
    grpc.StatusCode.FAILED_PRECONDITION,
    grpc.StatusCode.NOT_FOUND,
    grpc.StatusCode.INVALID_ARGUMENT,
    grpc.StatusCode.OUT_OF_RANGE,
    grpc.StatusCode.UNAUTHENTICATED,
    grpc.StatusCode.PERMISSION_DENIED,
}
_Metadata = tuple[tuple[str, str], ...]


class UnavailableError(BrokerConnectionError):
    """It is worth trying again."""


class RestartedError(Error):
    """The federation is being played again, and wants a new federate."""


class Channel:
    def __init__(
        self, address: str, credentials: Credentials | None, patience_seconds: float | None
    ) -> None:
        self.patience_seconds = patience_seconds
        target = address.removeprefix("http://").removeprefix("https://")
        # gRPC would take a missing port for 443.
        if not target.rpartition(":")[2].isdigit() or ":" not in target:
            raise BrokerConnectionError(f"cannot reach a broker at {address}: it is not HOST:PORT")
        self._metadata: _Metadata = ()
        if credentials:
            trust = grpc.ssl_channel_credentials(credentials.authority.encode())
            self._channel = grpc.secure_channel(target, trust, _OPTIONS + _TLS_OPTIONS)
            self._metadata = (("authorization", f"Bearer {credentials.token}"),)
        else:
            self._channel = grpc.insecure_channel(target, _OPTIONS)
        try:
            self._await_health(address)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._channel.close()

    def ask(self, method: str, request: Message) -> bytes:
        try:
            return self._call(_SERVICE + method, request.SerializeToString())
        except grpc.RpcError as error:
            raise _translate(error) from None

    def create(self, federation: _proto.Federation) -> bool:
        try:
            self._call(_SERVICE + "Create", federation.SerializeToString())
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.ALREADY_EXISTS:
                return False
            raise _translate(error, invalid=SetupError) from None
        return True

    def stream(self) -> "Stream":
        return Stream(self._channel, self._metadata)

    def _await_health(self, address: str) -> None:
        waiting = Waiting()
        while True:
            try:
                self._call(_HEALTH_CHECK, b"")
                return
            except grpc.RpcError as error:
                if error.code() in _REFUSALS:
                    raise _translate(error) from None
                is_silent = error.code() == grpc.StatusCode.DEADLINE_EXCEEDED
                cause = f"no answer in {_PATIENCE_SECONDS} s" if is_silent else error.details()
                fault = _tls_fault(error)
                if fault or not waiting.bear(cause or "", self.patience_seconds or 0):
                    message = f"cannot reach a broker at {address}: {fault or cause}"
                    raise BrokerConnectionError(message) from None

    def _call(self, path: str, request: bytes) -> bytes:
        call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(path)
        return call(request, timeout=_PATIENCE_SECONDS, metadata=self._metadata)


class Stream:
    """One federate's call. Close it, however it ends."""

    def __init__(self, channel: grpc.Channel, metadata: _Metadata) -> None:
        # A thread of gRPC's own reads this, until it gets None.
        self._up: SimpleQueue[bytes | None] = SimpleQueue()
        session: grpc.StreamStreamMultiCallable[bytes, bytes]
        session = channel.stream_stream(_SERVICE + "Session")
        self._call = session(iter(self._up.get, None), metadata=metadata)

    def send(self, frame: _proto.Up) -> None:
        self._up.put(frame.SerializeToString())

    def __iter__(self) -> Iterator[_proto.Down]:
        """Waits for each frame in a way that lets Ctrl-C through. It ends after a resignation."""
        try:
            yield from map(_proto.Down.FromString, self._call)
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.DATA_LOSS:
                raise RestartedError(error.details()) from None
            if error.code() == grpc.StatusCode.OUT_OF_RANGE:
                raise UnneededError(error.details()) from None
            raise _translate(error, invalid=EvictedError) from None

    def give_up(self, failure: _proto.Up) -> None:
        """Sends a last frame, and waits a little for the end: closing at once could overtake it."""
        self.send(failure)
        assert isinstance(self._call, grpc.Future)
        with suppress(grpc.FutureTimeoutError, grpc.FutureCancelledError):
            self._call.exception(timeout=_FAREWELL_SECONDS)

    def close(self) -> None:
        self._call.cancel()
        self._up.put(None)


def _translate(error: grpc.RpcError, invalid: type[Error] | None = None) -> Error:
    """`invalid` is what INVALID_ARGUMENT means for this call, if not a refusal."""
    code, message = error.code(), error.details() or ""
    if invalid and code == grpc.StatusCode.INVALID_ARGUMENT:
        return invalid(message)
    if code in _REFUSALS:
        return refused(message)
    if code == grpc.StatusCode.ABORTED:
        return FailedError(message)
    fault = _tls_fault(error)
    kind = UnavailableError if code in _LOSSES and not fault else BrokerConnectionError
    return kind(f"the connection to the broker was lost: {fault or message}")


def _tls_fault(error: grpc.RpcError) -> str | None:
    details = error.details() or ""
    return next((words for sign, words in _TLS_FAULTS.items() if sign in details), None)
