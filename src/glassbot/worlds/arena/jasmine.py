"""The Jasmine IIIp robot of Merkel, König and Schmeck: its sensors and its commands."""

from typing import NamedTuple

from glassbot.core.interface import Action, Actuator, Input, Interface

STRIDE = 4.0
"""The most millimetres driven in a cycle, and the farthest that a crash throws a robot."""
SWING = 10.0
"""The most degrees turned in a cycle."""
FULL_READING = 255


class Cone(NamedTuple):
    """A sensor. Its apex is the robot's centre, and its range counts from the robot's rim."""

    name: str
    bearing: float
    """Degrees to the left of ahead."""
    opening: float
    range: float


CONES = (
    Cone("h1", 0, 20, 200),
    *(Cone(f"h{number}", 30 + 60 * (number - 2), 60, 100) for number in range(2, 8)),
)

STOP, TURN_LEFT, TURN_RIGHT, MOVE, IDLE = range(5)

INTERFACE = Interface(
    tuple(Input(cone.name, 0, FULL_READING, 5, integer=True, unit="proximity") for cone in CONES),
    (
        Actuator(
            "wheels",
            (
                Action("Stop", 1, 255, 5, integer=True, still=True, ignores_value=True),
                Action("TurnLeft", 1, 255, 5, integer=True, unit="degrees"),
                Action("TurnRight", 1, 255, 5, integer=True, unit="degrees"),
                Action("Move", 1, 255, 5, integer=True, unit="mm"),
                Action("Idle", 1, 255, 5, integer=True, continues=True, ignores_value=True),
            ),
            none_still=True,
        ),
    ),
)
