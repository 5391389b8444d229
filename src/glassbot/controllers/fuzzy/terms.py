"""An interface's vocabulary: each input or action with each of its sets, numbered for genes."""

from typing import NamedTuple

import numpy as np

from glassbot.controllers.fuzzy.language import subject_of
from glassbot.core.arrays import Ints, Records
from glassbot.core.interface import Interface
from glassbot.core.sets import FuzzySet

_CORNERS = FuzzySet._fields[1:]
# `variable` is what the chapter's mutation changes as one: an action, or the part of an input's
# name before the dot. `word` is the same for sets of the same name.
_NAMING = [("variable", "i4"), ("word", "i4")]
_INPUT_TERM = np.dtype(
    [*_NAMING, ("input", "i4"), *((name, "f4") for name in _CORNERS)], align=True
)
_ACTION_TERM = np.dtype(
    [*_NAMING, ("actuator", "i4"), ("code", "i4"), ("rests", "?")]
    + [(name, "f8") for name in ("low", "high", *_CORNERS)],
    align=True,
)
_NO_VALUE = FuzzySet("", -1, 0, 0, 1)


class FuzzyTerms(NamedTuple):
    inputs: Records
    actions: Records
    """By actuator, and within that by priority."""
    input_variables: Ints
    """[variable + 1]: where each one's terms start."""
    action_variables: Ints


class Vocabulary:
    def __init__(self, interface: Interface) -> None:
        self.input_names: list[tuple[str, str]] = []
        self.action_names: list[tuple[str, str | None]] = []
        self._words: dict[str, int] = {}
        inputs, actions = self._input_terms(interface), self._action_terms(interface)
        self.terms = FuzzyTerms(inputs, actions, _starts(inputs), _starts(actions))
        self.input_numbers = {name: number for number, name in enumerate(self.input_names)}
        self.action_numbers = {name: number for number, name in enumerate(self.action_names)}

    def _input_terms(self, interface: Interface) -> Records:
        subjects = dict.fromkeys(map(subject_of, interface.inputs))
        variables, rows = {subject: number for number, subject in enumerate(subjects)}, []
        for item in sorted(interface.inputs, key=lambda item: variables[subject_of(item)]):
            place = interface.input_places[item.name]
            for name, *corners in item.fuzzy_sets:
                rows.append((variables[subject_of(item)], self._word(name), place, *corners))
                self.input_names.append((item.name, name))
        return np.array(rows, _INPUT_TERM)

    def _action_terms(self, interface: Interface) -> Records:
        rows = []
        for variable, (actuator, place) in enumerate(interface.action_places.values()):
            action = interface.actuators[actuator].actions[place]
            code, rests = (
                interface.actuators[actuator].codes[place],
                action.still or action.continues,
            )
            for name, *corners in action.fuzzy_sets or (_NO_VALUE,):
                naming = variable, self._word(name)
                rows.append((*naming, actuator, code, rests, action.low, action.high, *corners))
                self.action_names.append((action.name, name or None))
        return np.array(rows, _ACTION_TERM)

    def _word(self, name: str) -> int:
        return self._words.setdefault(name, len(self._words))


def _starts(terms: Records) -> Ints:
    variables = terms["variable"]
    return np.searchsorted(variables, np.arange(variables.max(initial=-1) + 2)).astype(np.int32)
