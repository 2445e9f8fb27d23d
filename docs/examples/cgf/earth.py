"""Points and velocities on the Earth-centred axes of WGS 84, in metres.

The ground is the bare ellipsoid. A leg is a straight line, which sags 8 m below it in 20 km.
"""

import math

from sandtable import bml

Vector = tuple[float, float, float]

STILL: Vector = (0.0, 0.0, 0.0)
RADIUS_M = 6_378_137.0
ECCENTRICITY_SQUARED = 0.00669437999014


def point_at(location: bml.Location) -> Vector:
    latitude, longitude = math.radians(location.latitude), math.radians(location.longitude)
    normal = RADIUS_M / math.sqrt(1 - ECCENTRICITY_SQUARED * math.sin(latitude) ** 2)
    from_axis = normal * math.cos(latitude)
    z = normal * (1 - ECCENTRICITY_SQUARED) * math.sin(latitude)
    return (from_axis * math.cos(longitude), from_axis * math.sin(longitude), z)


def location_of(point: Vector) -> bml.Location:
    x, y, z = point
    latitude = math.atan2(z, (1 - ECCENTRICITY_SQUARED) * math.hypot(x, y))
    return bml.Location(latitude=math.degrees(latitude), longitude=math.degrees(math.atan2(y, x)))


def velocity_towards(start: Vector, goal: Vector, speed: float) -> Vector:
    distance = math.dist(start, goal)
    x, y, z = ((b - a) * speed / (distance or 1.0) for a, b in zip(start, goal, strict=True))
    return (x, y, z)


def moved(point: Vector, velocity: Vector, seconds: float) -> Vector:
    x, y, z = (p + v * seconds for p, v in zip(point, velocity, strict=True))
    return (x, y, z)
