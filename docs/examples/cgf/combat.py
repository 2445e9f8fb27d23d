"""Who sees whom, and who destroys whom. The figures are notional, and the example's own."""

import math
from random import Random
from typing import NamedTuple

from earth import location_of
from platoon import Platoon, Vehicle

from sandtable import bml

ROUND_S = 10
SIGHT_M = 2500.0
REPORTED_MOVE_M = 100.0
RETURN_FIRE_S = 180.0


class Figures(NamedTuple):
    range_m: float
    firepower: float
    """The chance of destroying an unprotected vehicle at no range, in one round."""
    protection: float


TANK = Figures(2200.0, 0.9, 3.0)
ARMOURED = Figures(1500.0, 0.2, 1.5)
SQUAD = Figures(500.0, 0.3, 1.0)
UNARMED = Figures(0.0, 0.0, 1.0)
BY_KIND_AND_CATEGORY = {(1, 1): TANK, (1, 2): ARMOURED, (3, 1): SQUAD}


def figures_of(vehicle: Vehicle) -> Figures:
    kind, _, _, _, category, *_ = vehicle.entity_type.to_bytes(8, "big")
    return BY_KIND_AND_CATEGORY.get((kind, category), UNARMED)


class Combat:
    def __init__(self, seed: int, visibility_m: float) -> None:
        self.dice = Random(seed)
        self.sight_m = min(SIGHT_M, visibility_m)
        self.enemies: dict[int, list[int]] = {}
        self.tracks: dict[int, dict[Vehicle, int]] = {}

    def play_round(self, platoons: list[Platoon], now_s: float) -> None:
        for observer in platoons:
            if contacts := self.look(observer, platoons):
                report = bml.SpotReport(aggregate=observer.name, contacts=contacts)
                observer.reports.append(bml.Message(spot_report=report))
        # All fire before any is destroyed, so that being first in the list is no advantage.
        shots = [shot for each in platoons for shot in self.fire(each, platoons, now_s)]
        for target, vehicle, is_kill in shots:
            vehicle.is_destroyed |= is_kill
            if target.fired_upon_s < now_s:
                target.fired_upon_s = now_s
                target.reports.append(bml.Message(fired_upon=bml.FiredUpon(aggregate=target.name)))

    def sees(self, observer: Platoon, other: Platoon) -> bool:
        return (
            other.force in self.enemies.get(observer.force, [])
            and math.dist(observer.position, other.position) <= self.sight_m
            and bool(observer.survivors())
        )

    def fire(
        self, platoon: Platoon, platoons: list[Platoon], now_s: float
    ) -> list[tuple[Platoon, Vehicle, bool]]:
        """Each vehicle's shot at the nearest enemy, and whether it destroys."""
        is_provoked = now_s - platoon.fired_upon_s <= RETURN_FIRE_S
        may_fire = platoon.rules == bml.RULES_OF_ENGAGEMENT_FIRE_AT_WILL or (
            platoon.rules == bml.RULES_OF_ENGAGEMENT_FIRE_WHEN_FIRED_UPON and is_provoked
        )
        seen = [other for other in platoons if self.sees(platoon, other) and other.survivors()]
        if not may_fire or not seen:
            return []
        target = min(seen, key=lambda other: math.dist(platoon.position, other.position))
        range_m = math.dist(platoon.position, target.position)
        shots = []
        for shooter in map(figures_of, platoon.survivors()):
            if range_m < shooter.range_m:
                vehicle = self.dice.choice(target.survivors())
                chance = shooter.firepower * (1 - range_m / shooter.range_m)
                is_kill = self.dice.random() < chance / figures_of(vehicle).protection
                shots.append((target, vehicle, is_kill))
        return shots

    def look(self, observer: Platoon, platoons: list[Platoon]) -> list[bml.Contact]:
        """What has changed since the observer's last spot report."""
        news = []
        for other in platoons:
            is_in_sight = self.sees(observer, other)
            for vehicle in other.vehicles if is_in_sight or observer.contacts else []:
                last = observer.contacts.get(vehicle)
                if is_in_sight and not vehicle.is_destroyed:
                    if last and math.dist(last, other.position) < REPORTED_MOVE_M:
                        continue
                    state = bml.Contact.STATE_SEEN
                    place = observer.contacts[vehicle] = other.position
                elif last:
                    del observer.contacts[vehicle]
                    state = bml.Contact.STATE_DESTROYED if is_in_sight else bml.Contact.STATE_LOST
                    place = other.position if is_in_sight else last
                else:
                    continue
                tracks = self.tracks.setdefault(observer.force, {})
                contact = bml.Contact(state=state, force=other.force, location=location_of(place))
                contact.track = tracks.setdefault(vehicle, len(tracks) + 1)
                contact.entity_type = vehicle.entity_type
                news.append(contact)
        return news
