"""A platoon: a point that drives in straight lines, with all its vehicles at that point."""

import math
from dataclasses import dataclass, field

from earth import STILL, Vector, moved, point_at, velocity_towards

from sandtable import bml

TOP_SPEED_M_PER_S = 10.0
Status = bml.TaskStatus


@dataclass(eq=False)
class Vehicle:
    name: str
    entity_type: int
    is_destroyed: bool = False


@dataclass
class Task:
    """It completes once the route is driven and the time has come."""

    number: int
    route: list[Vector] = field(default_factory=list)
    speed: float = 0.0
    until_s: float = 0.0


class Platoon:
    def __init__(self, order: bml.CreateAggregate) -> None:
        self.name, self.force = order.name, order.force
        self.vehicles = [Vehicle(entity.name, entity.entity_type) for entity in order.entities]
        self.position = point_at(order.location)
        self.velocity = STILL
        self.rules = bml.RULES_OF_ENGAGEMENT_FIRE_WHEN_FIRED_UPON
        self.task: Task | None = None
        self.fired_upon_s = -math.inf
        # Where each enemy in sight was last reported.
        self.contacts: dict[Vehicle, Vector] = {}
        self.reports: list[bml.Message] = []

    def survivors(self) -> list[Vehicle]:
        return [vehicle for vehicle in self.vehicles if not vehicle.is_destroyed]

    def end_task(self, status: Status) -> None:
        if self.task:
            status.aggregate, status.task = self.name, self.task.number
            self.reports.append(bml.Message(task_status=status))
        self.task, self.velocity = None, STILL

    def play_second(self, end_s: float) -> None:
        if not self.task:
            return
        if not self.survivors():
            reason, cause = "no vehicle is left", Status.CAUSE_CANNOT_MOVE
            self.end_task(Status(state=Status.STATE_FAILED, reason=reason, cause=cause))
            return
        self.drive(self.task.route, min(self.task.speed, TOP_SPEED_M_PER_S))
        if not self.task.route and end_s >= self.task.until_s:
            self.end_task(Status(state=Status.STATE_COMPLETED))

    def drive(self, route: list[Vector], speed: float) -> None:
        left_m = speed
        while route and (leg_m := math.dist(self.position, route[0])) <= left_m:
            self.position, left_m = route.pop(0), left_m - leg_m
        if route:
            self.velocity = velocity_towards(self.position, route[0], speed)
            self.position = moved(self.position, self.velocity, left_m / speed)
