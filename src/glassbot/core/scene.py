"""What a world looks like from above. Angles are degrees from the x axis toward y, which is up."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from glassbot.core.arrays import Array

Line = Sequence[float]
"""The points of a line, as x, y, x, y, ..."""


class Beam(NamedTuple):
    """The sector that a sensor covers, from the agent's centre."""

    bearing: float
    opening: float
    reach: float
    input: str | None = None
    """A proximity input: the higher it reads, the stronger the beam is drawn."""


class Scene(NamedTuple):
    bounds: tuple[float, float, float, float]
    """Left, bottom, right and top."""
    poses: Callable[[Any], Array]
    """(state) -> [3, body]: x, y and heading in a batch of one episode. The agents come first, and
    then one body for each of `things`."""
    radius: float
    """An agent's."""
    things: Sequence[tuple[str, float]] = ()
    """The name and the radius of whatever else moves, such as a ball."""
    walls: Sequence[Line] = ()
    markings: Sequence[Line] = ()
    beams: Sequence[Beam] = ()
    events: Sequence[str] = ()
    """Counters that are worth a mark whenever they grow."""
    agent: str = "robot"
    """What to call one."""
