"""A platoon as the federation sees it."""

import math
import struct

from earth import STILL, moved
from platoon import Platoon

from sandtable import Class, Outbox

RECKONING_ERROR_M = 10.0
AT_REST, ON_THE_MOVE = 1, 2


class Aggregate:
    def __init__(self, class_: Class, platoon: Platoon, outbox: Outbox) -> None:
        self.platoon = platoon
        self.entities, self.spatial = class_.members("EntityIdentifiers", "Spatial")
        self.object = outbox.register(class_, platoon.name, audience=f"units/{platoon.force}")
        self.send_entities(outbox)
        self.send_spatial(outbox)

    def send_changes(self, outbox: Outbox) -> None:
        if len(self.platoon.survivors()) != self.strength:
            self.send_entities(outbox)
        reckoned = moved(self.position, self.velocity, outbox.time.secs - self.sent_s)
        has_started_or_halted = (self.velocity == STILL) != (self.platoon.velocity == STILL)
        if has_started_or_halted or math.dist(reckoned, self.platoon.position) > RECKONING_ERROR_M:
            self.send_spatial(outbox)

    def send_entities(self, outbox: Outbox) -> None:
        names = [vehicle.name.encode() + b"\0" for vehicle in self.platoon.survivors()]
        self.strength = len(names)
        outbox.update(self.object, {self.entities: struct.pack(">I", len(names)) + b"".join(names)})

    def send_spatial(self, outbox: Outbox) -> None:
        self.position, self.velocity = self.platoon.position, self.platoon.velocity
        self.sent_s = outbox.time.secs
        if self.velocity == STILL:
            value = struct.pack(">B7x3d16x", AT_REST, *self.position)
        else:
            value = struct.pack(">B7x3d16x3f", ON_THE_MOVE, *self.position, *self.velocity)
        outbox.update(self.object, {self.spatial: value})
