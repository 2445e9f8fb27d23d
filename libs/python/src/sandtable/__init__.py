"""Write a time-managed federate, and run it over gRPC or in a test with no network.

A `Federate` is a state machine: it is granted a time with the messages up to it, and answers with
messages of its own and the time that it wants next. `Connection` runs it against a broker.
`LocalBroker` runs a whole federation in the calling thread, on the same broker core and with the
same result. `hla` encodes values.
"""

from . import hla
from ._briefing import Briefing, Class, Member
from ._connection import Connection
from ._errors import (
    BrokerConnectionError,
    Error,
    EvictedError,
    FailedError,
    RefusedError,
    SetupError,
    UnneededError,
)
from ._federate import Federate, Next
from ._federation import Federation, RosterEntry
from ._inbox import Announced, Inbox, Synchronised
from ._local import Finish, LocalBroker
from ._message import Discovery, Interaction, Message, ObjectId, Removal, Update, UpdateRequest
from ._outbox import EVERYONE, Object, Outbox
from ._status import Clock, FederateStatus, FederationStatus, Result, State, Wait
from ._time import LogicalTime
from ._timing import Timing

__all__ = [
    "EVERYONE",
    "Announced",
    "Briefing",
    "BrokerConnectionError",
    "Class",
    "Clock",
    "Connection",
    "Discovery",
    "Error",
    "EvictedError",
    "FailedError",
    "Federate",
    "FederateStatus",
    "Federation",
    "FederationStatus",
    "Finish",
    "Inbox",
    "Interaction",
    "LocalBroker",
    "LogicalTime",
    "Member",
    "Message",
    "Next",
    "Object",
    "ObjectId",
    "Outbox",
    "RefusedError",
    "Removal",
    "Result",
    "RosterEntry",
    "SetupError",
    "State",
    "Synchronised",
    "Timing",
    "UnneededError",
    "Update",
    "UpdateRequest",
    "Wait",
    "hla",
]
