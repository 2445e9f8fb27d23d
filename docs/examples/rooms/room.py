import sys
from datetime import timedelta

from sandtable import Briefing, Connection, Federate, Inbox, LogicalTime, Next, Outbox, Timing
from sandtable.hla import HLAfloat64BE

MINUTE = timedelta(minutes=1)


class Room(Federate):
    def __init__(self, briefing: Briefing, celsius: float) -> None:
        self.celsius = celsius
        self.class_ = briefing.object_class("Room")
        self.temperature = self.class_.member("Temperature")

    def report(self, outbox: Outbox) -> Next:
        outbox.update(self.object, {self.temperature: HLAfloat64BE.encode(self.celsius)})
        return Next.advance_to(outbox.now + MINUTE)

    def timing(self) -> Timing:
        return Timing.managed(MINUTE)

    def start(self, outbox: Outbox) -> Next:
        outbox.publish(self.class_)
        outbox.subscribe(self.class_)
        self.object = outbox.register(self.class_)
        return self.report(outbox)

    def step(self, inbox: Inbox, outbox: Outbox) -> Next:
        for message in inbox.messages:
            if value := message.values.get(self.temperature):
                self.celsius += 0.02 * (HLAfloat64BE.decode(value) - self.celsius)
        is_done = inbox.time >= LogicalTime.from_secs(3600)
        return Next.resign() if is_done else self.report(outbox)


if __name__ == "__main__":
    address, name, celsius = sys.argv[1:]
    room = Connection(address).run(name, lambda briefing: Room(briefing, float(celsius)))
    print(f"{name}: {room.celsius:.2f} C")
