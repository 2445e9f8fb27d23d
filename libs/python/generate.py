"""Compiles the project's .proto files into the package. Run it after changing one.

The results are checked in, so that installing needs no compiler. They are descriptors and not
protoc's Python code, which would refuse every protobuf runtime older than that protoc.
"""

import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

HERE = Path(__file__).resolve().parent
PROTO = HERE.parent.parent / "proto"
# For each module of the package: the file that imports all that it needs, and its protobuf package.
MODULES = {
    "_proto": ("sandtable/pipe/v1/pipe.proto", "sandtable.rti.v1"),
    "bml": ("sandtable/bml/v1/bml.proto", "sandtable.bml.v1"),
}


def protoc(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *arguments], check=True)


def merge(files: FileDescriptorSet, module: str, package: str) -> FileDescriptorProto:
    """Puts all messages into one file, so that one module and one stub can hold them."""
    merged = FileDescriptorProto(name=f"{module}.proto", package=package, syntax="proto3")
    for file in files.file:
        merged.enum_type.extend(file.enum_type)
        for message in file.message_type:
            for field in message.field:
                if field.type_name:
                    field.type_name = field.type_name.replace(file.package, package)
            merged.message_type.append(message)
    return merged


def generate(folder: Path, module: str, root_file: str, package: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        descriptors = Path(scratch, "descriptors")
        protoc(f"-I{PROTO}", "--include_imports", f"--descriptor_set_out={descriptors}", root_file)
        merged = merge(FileDescriptorSet.FromString(descriptors.read_bytes()), module, package)
        descriptors.write_bytes(FileDescriptorSet(file=[merged]).SerializeToString())
        protoc(
            f"--descriptor_set_in={descriptors}",
            f"--plugin=protoc-gen-mypy={sysconfig.get_path('scripts')}/protoc-gen-mypy",
            f"--mypy_out=quiet:{scratch}",
            merged.name,
        )
        (folder / f"{module}.pyi").write_bytes(Path(scratch, f"{module}_pb2.pyi").read_bytes())
        (folder / f"{module}.bin").write_bytes(merged.SerializeToString())


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else HERE / "src" / "sandtable"
    for module, (root_file, package) in MODULES.items():
        generate(folder, module, root_file, package)
