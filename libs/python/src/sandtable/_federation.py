from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta

from . import _proto
from ._errors import SetupError
from ._time import micros_of


@dataclass(frozen=True)
class RosterEntry:
    """A federate that a `Federation` expects, and what it is entitled to."""

    name: str
    _: KW_ONLY
    optional: bool = False
    """Time starts without it, and it may join whenever it likes."""
    essential: bool = False
    """If it fails, the whole federation does. Otherwise the others carry on."""
    audiences: Sequence[str] = ()
    """The labels of the messages that it may receive, besides those for everyone."""
    files: Sequence[str] = ()
    """Those of the federation's files that it is handed when it joins."""
    settings: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Federation:
    """All that a broker needs to hold a federation: the object model, the roster and the seed."""

    name: str = "main"
    """Tells it from the broker's other federations."""
    modules: Mapping[str, str | bytes] = field(default_factory=dict, repr=False)
    """The XML of each FOM module, by file name."""
    roster: Sequence[str | RosterEntry] = ()
    """Time starts once all have joined that are not optional."""
    open: bool = False
    """Federates that are not on the roster may join too, at any time."""
    seed: int = 0
    files: Mapping[str, str | bytes] = field(default_factory=dict, repr=False)
    """Inputs by name. They go into the recording, and to the federates whose entries name them."""
    queue_bytes: int | None = None
    """How much may wait for one federate before its senders are held back. By default 16 MiB."""
    rejoin: timedelta | None = None
    """Makes it recover: a lost federate is waited for this long. `timedelta.max` is for ever."""


def encode_federation(federation: Federation) -> _proto.Federation:
    if twins := federation.modules.keys() & federation.files.keys():
        raise SetupError(f'"{min(twins)}" names both a module and a file')
    _refuse_text("roster", federation.roster)
    files = {**federation.modules, **federation.files}
    return _proto.Federation(
        name=federation.name,
        seed=federation.seed,
        modules=list(federation.modules),
        files={name: it.encode() if isinstance(it, str) else it for name, it in files.items()},
        roster=map(_encode_entry, federation.roster),
        open=federation.open,
        queue_bytes=federation.queue_bytes or 0,
        rejoin_us=None if federation.rejoin is None else micros_of(federation.rejoin),
    )


def _encode_entry(entry: str | RosterEntry) -> _proto.RosterEntry:
    if isinstance(entry, str):
        return _proto.RosterEntry(name=entry)
    _refuse_text("audiences", entry.audiences)
    _refuse_text("files", entry.files)
    return _proto.RosterEntry(
        name=entry.name,
        optional=entry.optional,
        essential=entry.essential,
        audiences=entry.audiences,
        files=entry.files,
        settings=entry.settings,
    )


def _refuse_text(what: str, names: object) -> None:
    """A string would pass for a list of its letters, even with a type checker."""
    if isinstance(names, str):
        raise TypeError(f"{what} is a list of names, such as [{names!r}]")


def encode_injection(
    federation: str, class_name: str, parameters: Mapping[str, bytes] | None, audience: str
) -> _proto.Injection:
    injection = _proto.Injection(federation=federation, parameters=parameters, audience=audience)
    setattr(injection, "class", class_name)
    return injection
