"""The protobuf messages. `generate.py` makes their descriptors and their stub."""

from importlib.resources import files

from google.protobuf import descriptor_pool, message_factory

# A pool of its own cannot clash with code that a user generates from the same files.
_pool = descriptor_pool.DescriptorPool()
_file = _pool.AddSerializedFile(files("sandtable").joinpath("_proto.bin").read_bytes())
for _name, _message in _file.message_types_by_name.items():
    globals()[_name] = message_factory.GetMessageClass(_message)
