"""A C2 client for `sandtable serve`. It needs `pip install websockets`.

    python3 c2_client.py ws://127.0.0.1:8642/ scenario.xml order.xml frago.xml

It sends the scenario and the order, sends the fragmentary order once a task has started, and prints
the reports until the exercise is stopped.
"""

import sys
from pathlib import Path
from xml.etree import ElementTree

from websockets.sync.client import connect

# What C-BML and C2SIM call a task's status, and its values for one that has started.
STATUS = ("TaskStatus", "TaskStatusCode")
STARTED = ("IPR", "TASKINPRG")


def texts(root: ElementTree.Element, *names: str) -> list[str]:
    """The text of each element with one of the names, in any namespace."""
    named = (it for it in root.iter() if it.tag.rpartition("}")[2] in names)
    return [text for it in named if (text := (it.text or "").strip())]


def main(url: str, scenario: str, order: str, *later: str) -> None:
    waiting = list(later)
    with connect(url, max_size=None) as gateway:
        for path in (scenario, order):
            gateway.send(Path(path).read_bytes())
        for message in gateway:
            root = ElementTree.fromstring(message)
            if root.tag.endswith("Receipt"):
                print("receipt:", "; ".join(texts(root, "Status", "Message", "Error")), flush=True)
            elif statuses := texts(root, *STATUS):
                for task, status in zip(
                    texts(root, "TaskID", "CurrentTask"), statuses, strict=True
                ):
                    print("task:", task, status, flush=True)
                if waiting and any(status in STARTED for status in statuses):
                    gateway.send(Path(waiting.pop(0)).read_bytes())
            elif places := texts(root, "Latitude"):
                print("places:", len(places), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
