"""A small CGF on flat ground, which keeps docs/cgf-contract.md and leaves out all that it may."""

from argparse import ArgumentParser
from datetime import timedelta

from aggregate import Aggregate
from combat import ROUND_S, Combat
from earth import point_at
from platoon import Platoon, Status, Task
from radio import Radio

from sandtable import Briefing, Connection, Federate, Inbox, Next, Outbox, Timing, bml

SECOND = timedelta(seconds=1)
AnyTask = bml.MoveAlongRoute | bml.Wait | bml.MoveIntoFormation


class Cgf(Federate):
    def __init__(self, briefing: Briefing) -> None:
        self.radio = Radio(briefing)
        self.class_ = briefing.object_class("BaseEntity.AggregateEntity")
        self.combat = Combat(briefing.seed, float(briefing.setting("visibility_m")))
        self.platoons: dict[str, Platoon] = {}
        self.aggregates: list[Aggregate] = []

    def timing(self) -> Timing:
        return Timing.managed(SECOND)

    def start(self, outbox: Outbox) -> Next:
        outbox.publish(self.class_)
        outbox.publish(self.radio.class_)
        outbox.subscribe(self.radio.class_)
        return Next.advance_to(outbox.now + SECOND)

    def step(self, inbox: Inbox, outbox: Outbox) -> Next:
        for signal in inbox.messages:
            if order := self.radio.receive(signal):
                self.obey(order, signal.audience, outbox)
        for platoon in self.platoons.values():
            platoon.play_second(outbox.time.secs)
        if inbox.time.secs % ROUND_S == 0:
            self.combat.play_round(list(self.platoons.values()), inbox.time.secs)
        for aggregate in self.aggregates:
            aggregate.send_changes(outbox)
        for platoon in self.platoons.values():
            while platoon.reports:
                self.radio.send(outbox, f"bml/{platoon.force}", platoon.reports.pop(0))
        return Next.advance_to(outbox.now + SECOND)

    def obey(self, order: bml.Message, audience: str, outbox: Outbox) -> None:
        match order.WhichOneof("body"):
            case "declare_force":
                self.combat.enemies[order.declare_force.force] = list(order.declare_force.enemies)
            case "create_aggregate":
                created = Platoon(order.create_aggregate)
                self.platoons[created.name] = created
                self.aggregates.append(Aggregate(self.class_, created, outbox))
            case "set_rules_of_engagement":
                if platoon := self.platoons.get(order.set_rules_of_engagement.aggregate):
                    platoon.rules = order.set_rules_of_engagement.rules
            case "move_along_route" | "wait" | "move_into_formation" as kind:
                task: AnyTask = getattr(order, kind)
                if reason := self.begin(task, outbox.now.secs):
                    status = Status(aggregate=task.aggregate, task=task.task, reason=reason)
                    status.state, status.cause = Status.STATE_FAILED, Status.CAUSE_NOT_UNDERSTOOD
                    self.radio.send(outbox, audience, bml.Message(task_status=status))

    def begin(self, task: AnyTask, now_s: float) -> str | None:
        """Returns the reason if it refuses."""
        platoon = self.platoons.get(task.aggregate)
        if not platoon:
            return f"there is no aggregate {task.aggregate}"
        platoon.end_task(Status(state=Status.STATE_ABORTED))
        if isinstance(task, bml.Wait):
            platoon.task = Task(task.task, until_s=now_s + task.duration_us / 1e6)
        elif isinstance(task, bml.MoveIntoFormation) or task.named_route or task.halt_at:
            return "this CGF has no formations, named routes or phase lines"
        elif not task.speed_metres_per_second > 0:
            return "a move needs a speed"
        else:
            route = [point_at(location) for location in task.route]
            platoon.task = Task(task.task, route, task.speed_metres_per_second)
        return None


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--broker", required=True, metavar="HOST:PORT")
    parser.add_argument("--name", required=True)
    arguments = parser.parse_args()
    Connection(arguments.broker).run(arguments.name, Cgf)
