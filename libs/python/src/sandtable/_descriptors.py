from importlib.resources import files

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper


def load(resource: str) -> dict[str, object]:
    """The messages, enums and enum values of a descriptor from `generate.py`, by name."""
    # A pool of its own cannot clash with code that a user generates from the same files.
    pool = descriptor_pool.DescriptorPool()
    file = pool.AddSerializedFile(files("sandtable").joinpath(resource).read_bytes())
    names: dict[str, object] = {}
    for name, message in file.message_types_by_name.items():
        names[name] = message_factory.GetMessageClass(message)
    for name, enum in file.enum_types_by_name.items():
        names[name] = EnumTypeWrapper(enum)
        names.update((value.name, value.number) for value in enum.values)
    return names
