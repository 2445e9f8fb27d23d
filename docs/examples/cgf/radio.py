"""Low-level BML in radio signals."""

import struct

from sandtable import Briefing, Message, Outbox, bml

PROTOCOL = struct.pack(">I", 0x53540001)
HEADER = struct.Struct(">HH")
PART_BYTES = 8187


class Radio:
    def __init__(self, briefing: Briefing) -> None:
        self.class_ = briefing.interaction_class("RadioSignal.ApplicationSpecificRadioSignal")
        self.protocol, self.data, self.length, host, rate = self.class_.members(
            "UserProtocolID", "SignalData", "SignalDataLength", "HostRadioIndex", "DataRate"
        )
        self.fixed = {self.protocol: PROTOCOL, host: briefing.name.encode() + b"\0", rate: bytes(4)}
        self.begun: dict[str | None, bytes] = {}

    def receive(self, signal: Message) -> bml.Message | None:
        """The message that this signal completes, if any."""
        if signal.values.get(self.protocol) != PROTOCOL:
            return None
        data = signal.values[self.data]
        number, count = HEADER.unpack_from(data)
        whole = self.begun.pop(signal.sender, b"") + data[HEADER.size :]
        if number + 1 < count:
            self.begun[signal.sender] = whole
            return None
        return bml.Message.FromString(whole)

    def send(self, outbox: Outbox, audience: str, message: bml.Message) -> None:
        whole = message.SerializeToString()
        parts = [whole[start : start + PART_BYTES] for start in range(0, len(whole), PART_BYTES)]
        for number, part in enumerate(parts):
            data = HEADER.pack(number, len(parts)) + part
            values = {**self.fixed, self.data: data, self.length: struct.pack(">H", 8 * len(data))}
            outbox.send(self.class_, values, audience=audience)
