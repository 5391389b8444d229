"""The smallest statements about readings, and their truth on samples."""

from typing import NamedTuple, TypeAlias

import numpy as np

from glassbot.core.arrays import Bools, Doubles

Samples: TypeAlias = dict[str, Doubles]
"""Each variable's value in each sample. NaN is unknown."""

LEVEL = " level"
"""A variable from 0 to just under 1. Two fuzzy truths are equal if they exceed the same levels."""


class Known(NamedTuple):
    name: str


class Above(NamedTuple):
    name: str
    bound: float


class Exceeds(NamedTuple):
    """`name` less `other`, rounded to single precision, is over the margin."""

    name: str
    other: str
    margin: float


class Ramp(NamedTuple):
    """One side of a fuzzy set is over the LEVEL."""

    name: str
    zero: float
    slope: float


Fact: TypeAlias = Known | Above | Exceeds | Ramp


def truths(fact: Fact, samples: Samples) -> Bools:
    values = samples[fact.name]
    match fact:
        case Above(_, bound):
            return values > bound
        case Exceeds(_, other, margin):
            return values.astype(np.float32) - samples[other].astype(np.float32) > margin
        case Ramp(_, zero, slope):
            return (values - zero) * slope > samples[LEVEL]
    return np.asarray(~np.isnan(values))
