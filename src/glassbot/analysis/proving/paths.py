"""Shortest sequences of readings, and their replay on the real controller."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from copy import copy
from itertools import islice
from typing import Generic, TypeVar

from glassbot.analysis.logic.behaviour import Behaviour
from glassbot.analysis.logic.formulas import Formula, Formulas, Point, UndecidedError
from glassbot.analysis.proving.findings import Step
from glassbot.controllers.controller import Controller

Place = TypeVar("Place", bound=Hashable)

_MOST_REPLAYS = 200


class Walk(Generic[Place]):
    """Visits each place that readings can lead to, the nearest first.

    A move that the solver gave up on counts as possible, so no place is missed.
    """

    def __init__(
        self,
        logic: Formulas,
        start: Place,
        moves: Callable[[Place], Iterable[tuple[Place, Formula]]],
    ) -> None:
        self._logic, self._start, self._moves = logic, start, moves
        self._ways_in: dict[Place, tuple[Place, Formula]] = {}

    def __iter__(self) -> Iterator[Place]:
        seen, queue = {self._start}, deque([self._start])
        while queue:
            yield (place := queue.popleft())
            for target, formula in self._moves(place):
                if target not in seen and self._logic.possible(formula):
                    seen.add(target)
                    queue.append(target)
                    self._ways_in[target] = place, formula

    def path(self, place: Place) -> list[Formula]:
        """What each reading must satisfy on the way to a place that has been visited."""
        formulas = []
        while place != self._start:
            place, formula = self._ways_in[place]
            formulas.append(formula)
        return formulas[::-1]


def walk_states(behaviour: Behaviour) -> Walk[str]:
    return Walk(behaviour.logic, behaviour.start, lambda state: behaviour.moves(state).items())


def demonstrate(
    logic: Formulas,
    controllers: Sequence[Controller],
    path: Sequence[Formula],
    shows: Callable[[list[Step]], bool],
) -> list[Step]:
    """Readings along the path, whose replay `shows` what is claimed. Or else UndecidedError."""
    *approach, last = path
    plain = {item: logic.plainer(item, _example(logic, item)) for item in dict.fromkeys(approach)}
    lead = [_readings(logic, plain[item]) for item in approach]
    for number, point in enumerate(islice(logic.examples(last), _MOST_REPLAYS)):
        for ending in (point,) if number else (logic.plainer(last, point), point):
            steps = replay(controllers, [*lead, _readings(logic, ending)])
            if shows(steps):
                return steps
    raise UndecidedError


def replay(
    controllers: Sequence[Controller], sequence: Iterable[dict[str, float | None]]
) -> list[Step]:
    # Copies start afresh, and leave the memory of the user's own controller alone.
    fresh = [copy(controller) for controller in controllers]
    return [Step(item, tuple(robot.decide(item) for robot in fresh)) for item in sequence]


def _example(logic: Formulas, formula: Formula) -> Point:
    for point in logic.examples(formula):
        return point
    raise UndecidedError


def _readings(logic: Formulas, point: Point) -> dict[str, float | None]:
    return {
        item.name: logic.reading(point, name)
        for name, item in logic.inputs.items()
        if not name.startswith(" ")
    }
