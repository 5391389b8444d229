"""An interface as arrays, for compiled code."""

from typing import NamedTuple

import numpy as np

from glassbot.core.arrays import Ints, Record, Records
from glassbot.core.interface import Interface
from glassbot.core.jit import jitable
from glassbot.core.random import Key, below, uniform

_QUANTITY = [("low", "f4"), ("high", "f4"), ("step", "f4"), ("integer", "?")]
_INPUT = np.dtype([*_QUANTITY, ("unit", "i4")], align=True)
_ACTION = np.dtype([*_QUANTITY, ("rests", "?"), ("code", "i4")], align=True)


class InterfaceTables(NamedTuple):
    inputs: Records
    actions: Records
    """[actuator, action]. Each row has a spare last place, so that NO_ACTION indexes "none"."""
    action_counts: Ints


def tabulate(interface: Interface) -> InterfaceTables:
    units = [item.unit for item in interface.inputs]
    inputs = [
        (item.low, item.high, item.step, item.integer, units.index(item.unit))
        for item in interface.inputs
    ]
    counts = np.array([len(actuator.actions) for actuator in interface.actuators], np.int32)
    actions = np.zeros((len(counts), counts.max(initial=0) + 1), _ACTION)
    for row, actuator in zip(actions, interface.actuators, strict=True):
        for place, (item, code) in enumerate(zip(actuator.actions, actuator.codes, strict=True)):
            rests = item.still or item.continues
            row[place] = (item.low, item.high, item.step, item.integer, rests, code)
        row[-1] = (0, 0, 1, False, actuator.none_still or actuator.none_continues, -1)
    return InterfaceTables(np.array(inputs, _INPUT), actions, counts)


@jitable
def draw_between(low: float, high: float, integer: bool, key: Key, index: int) -> float:
    if integer:
        return low + below(key, index, int(high - low) + 1)
    return float(low + uniform(key, index) * (high - low))


@jitable
def draw_value(quantity: Record, key: Key, index: int) -> float:
    drawn = draw_between(quantity["low"], quantity["high"], quantity["integer"], key, index)
    return fitted(quantity, drawn)


@jitable
def draw_nudge(quantity: Record, key: Key, index: int) -> float:
    """Up to one step either way."""
    return draw_between(-quantity["step"], quantity["step"], quantity["integer"], key, index)


@jitable
def fitted(quantity: Record, value: float) -> float:
    """The nearest value that the quantity can take."""
    value = np.rint(value) if quantity["integer"] else value
    return float(min(max(value, quantity["low"]), quantity["high"]))
