"""What a world tells those who put its controllers on a robot. Exports turn it into code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Pace(NamedTuple):
    """How an action's value, a budget that is never negative, is spent."""

    most: float
    """In one cycle."""
    gains: Mapping[str, float]
    """For each motion that it drives, how much of that one unit of the budget gives."""


@dataclass(frozen=True)
class Wiring:
    """One command runs at a time. The next replaces it, unless that one is `continuing`."""

    meanings: Mapping[str, str] = field(default_factory=dict)
    """A sentence about each input and action, by its name."""
    motions: Mapping[str, str] = field(default_factory=dict)
    """What the motors are told in a cycle, such as wheel speeds, each with a sentence about it."""
    paces: Mapping[str, Pace] = field(default_factory=dict)
    """For the first actuator's actions. Under any other, and under none, all motions are 0."""
    continuing: tuple[str, ...] = ()
