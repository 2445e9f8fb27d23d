"""Lists the inputs of a recording, and when each vehicle was destroyed.

pip install mcap mcap-protobuf-support
python3 losses.py runs/1/recording.mcap
"""

import sys
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from mcap.reader import make_reader
from mcap_protobuf.decoder import DecoderFactory

DESTROYED = (3).to_bytes(4, "big")


def values(batch: Any, members: list[str]) -> Iterator[tuple[int, str, bytes]]:
    """Yields the row, the member's name and the bytes of each value in a batch."""
    start = 0
    for index, length in enumerate(batch.lengths):
        row, column = divmod(index, len(batch.members))
        yield row, members[batch.members[column]], batch.values[start : start + length]
        start += length


def main(path: str) -> None:
    with open(path, "rb") as file:
        reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
        print("Inputs:", ", ".join(input.name for input in reader.iter_attachments()))
        catalogue = next(reader.iter_decoded_messages(["/catalogue"])).decoded_message
        names: dict[int, str] = {}
        for _, _, _, step in reader.iter_decoded_messages(["/federates/cgf"]):
            for batch in step.batches:
                names.update(zip(batch.objects, batch.names, strict=False))
                members = catalogue.classes[getattr(batch, "class")].members
                for row, member, value in values(batch, members):
                    if member == "DamageState" and value == DESTROYED:
                        time = timedelta(microseconds=step.time_us)
                        print(time, names[batch.objects[row]], "destroyed")


if __name__ == "__main__":
    main(sys.argv[1])
