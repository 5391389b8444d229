"""The inputs, actions and fuzzy sets of the RoboCup chapter."""

from itertools import pairwise

from glassbot.core.interface import Action, Actuator, FuzzySet, Input, Interface
from glassbot.worlds.soccer.commands import TOP_POWER
from glassbot.worlds.soccer.vision import RANGE

_DISTANCES = {
    "At": 0,
    "VeryNear": 2.2,
    "Near": 5,
    "SlightlyNear": 10,
    "MediumDistant": 18,
    "SlightlyFar": 28,
    "Far": 40,
    "VeryFar": 55,
}
_DIRECTIONS = {
    "Left180": -180,
    "VeryLeft": -90,
    "Left": -45,
    "SlightlyLeft": -15,
    "Straight": 0,
    "SlightlyRight": 15,
    "Right": 45,
    "VeryRight": 90,
    "Right180": 180,
}
_POWERS = {
    "VeryLow": 5,
    "Low": 20,
    "SlightlyLow": 35,
    "MediumPower": 50,
    "SlightlyHigh": 65,
    "High": 80,
    "VeryHigh": 97,
}
# At 1.2 m the ball is surely out of reach.
_FROM_AT_TO_VERY_NEAR = (0.7, 1.2)

Peaks = dict[str, float] | dict[str, int]
Slope = tuple[float, float]


def _slopes(peaks: Peaks) -> list[Slope]:
    """One set falls and the next rises over the middle half of the gap between their peaks."""
    return [
        (round(low + (high - low) / 4, 6), round(high - (high - low) / 4, 6))
        for low, high in pairwise(peaks.values())
    ]


def _input(
    name: str, low: float, high: float, unit: str, peaks: Peaks, slopes: list[Slope]
) -> Input:
    edges = pairwise([(low, low), *slopes, (high, high)])
    sets = (FuzzySet(word, *rise, *fall) for word, (rise, fall) in zip(peaks, edges, strict=True))
    return Input(name, low, high, unit=unit, sets=tuple(sets), optional=True)


def _inputs(thing: str) -> tuple[Input, Input]:
    distance_slopes = [_FROM_AT_TO_VERY_NEAR, *_slopes(_DISTANCES)[1:]]
    return (
        _input(f"{thing}.distance", 0, round(RANGE), "m", _DISTANCES, distance_slopes),
        _input(f"{thing}.direction", -180, 180, "deg", _DIRECTIONS, _slopes(_DIRECTIONS)),
    )


def _symmetric_sets(peaks: Peaks) -> tuple[FuzzySet, ...]:
    """Sets whose centroids are their peaks. The nearer neighbour decides each one's width."""
    sets = []
    for name, peak in peaks.items():
        quarter = min(abs(other - peak) for other in peaks.values() if other != peak) / 4
        sets.append(FuzzySet(name, *(peak + quarter * count for count in (-3, -1, 1, 3))))
    return tuple(sets)


def _powered(name: str, idle: bool = False) -> Action:
    return Action(name, 0, TOP_POWER, sets=_symmetric_sets(_POWERS), still=idle, ignores_value=idle)


_SKILLS = Actuator(
    "skill",
    (
        _powered("KickTowardMyGoal"),
        _powered("DribbleTowardMyGoal"),
        _powered("Kick"),
        _powered("Dribble"),
        _powered("GoToBall"),
        _powered("RunTowardBall"),
        _powered("RunTowardMyGoal"),
        _powered("Run"),
        Action("Turn", -180, 180, unit="deg", sets=_symmetric_sets(_DIRECTIONS)),
        _powered("DoNothing", idle=True),
    ),
)
INTERFACE = Interface((*_inputs("Ball"), *_inputs("MyGoal")), (_SKILLS,))

# The actions' codes, in the order above.
(
    KICK_TOWARD_GOAL,
    DRIBBLE_TOWARD_GOAL,
    KICK_AHEAD,
    DRIBBLE_AHEAD,
    GO_TO_BALL,
    RUN_TOWARD_BALL,
    RUN_TOWARD_GOAL,
    RUN_AHEAD,
    TURN_BY,
    DO_NOTHING,
) = _SKILLS.codes
