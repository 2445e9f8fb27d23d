import subprocess
import sys
from importlib.resources import files
from pathlib import Path


def test_the_installed_messages_are_those_of_the_proto_files(tmp_path):
    subprocess.run(
        [sys.executable, Path(__file__).parents[1] / "generate.py", tmp_path], check=True
    )
    for name in ["_proto.bin", "_proto.pyi", "bml.bin", "bml.pyi"]:
        is_current = (
            files("sandtable").joinpath(name).read_bytes() == (tmp_path / name).read_bytes()
        )
        assert is_current, f"{name} is stale: run libs/python/generate.py, and install again"
