from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from . import _proto
from ._errors import SetupError
from ._time import LogicalTime


@dataclass(frozen=True, slots=True)
class Member:
    """An attribute or a parameter of a `Class` and of its subclasses."""

    name: str
    _index: int = field(repr=False)

    def __hash__(self) -> int:
        return self._index


@dataclass(frozen=True, slots=True)
class Class:
    """An object class or an interaction class of the federation's FOM."""

    name: str
    """The path below the root."""
    _handle: int = field(repr=False)
    _is_interaction: bool = field(repr=False)
    _members: tuple[Member, ...] = field(repr=False, compare=False)

    def member(self, name: str) -> Member:
        """An attribute or parameter, its own or inherited."""
        for member in self._members:
            if member.name == name:
                return member
        raise SetupError(f"in the FOM, {self.name} has no {name}")

    def members(self, *names: str) -> tuple[Member, ...]:
        """Several attributes or parameters at once."""
        return tuple(map(self.member, names))

    def _index_of(self, member: Member) -> int:
        """The wire has only the index, so another class's member would pass for one of these."""
        if not isinstance(member, Member):
            raise TypeError(f"a Member is needed, from Class.member, not {member!r}")
        index = member._index
        if index >= len(self._members) or self._members[index].name != member.name:
            raise SetupError(f"the member {member.name} is of another class than {self.name}")
        return index


@dataclass(frozen=True)
class Briefing:
    """What a federate is told when it joins."""

    name: str
    """The federate's own name."""
    seed: int
    """The seed of the run."""
    settings: Mapping[str, str]
    """The settings of its roster entry."""
    files: Mapping[str, bytes] = field(repr=False)
    """The files of its roster entry, in that entry's order."""
    _classes: Sequence[Class] = field(repr=False)
    repeats_until: LogicalTime | None = None
    """Set if the federation is being played again. The steps up to this time have been taken
    before, so whatever they do outside the federation has been done."""

    def setting(self, key: str) -> str:
        """A setting that the federate cannot do without."""
        if key not in self.settings:
            raise SetupError(f'the roster gives {self.name} no setting "{key}"')
        return self.settings[key]

    def file(self, name: str) -> bytes:
        """A file that the federate cannot do without."""
        if name not in self.files:
            raise SetupError(f'the roster gives {self.name} no file "{name}"')
        return self.files[name]

    def object_class(self, name: str) -> Class:
        """An object class, by its path below the root, such as `BaseEntity.PhysicalEntity`."""
        return self._class(name, is_interaction=False)

    def interaction_class(self, name: str) -> Class:
        """An interaction class, by its path below the root."""
        return self._class(name, is_interaction=True)

    def _class(self, name: str, is_interaction: bool) -> Class:
        for class_ in self._classes:
            if class_.name == name and class_._is_interaction == is_interaction:
                return class_
        kind = "interaction" if is_interaction else "object"
        last = name.rpartition(".")[2]
        paths = (c.name for c in self._classes if c._is_interaction == is_interaction)
        alike = (f"; its path is {path}" for path in paths if path.rpartition(".")[2] == last)
        raise SetupError(f"the FOM has no {kind} class {name}{next(alike, '')}")


def decode_class(handle: int, definition: _proto.Class) -> Class:
    members = tuple(Member(name, index) for index, name in enumerate(definition.members))
    return Class(definition.name, handle, definition.interaction, members)
