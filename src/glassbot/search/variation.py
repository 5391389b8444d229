"""Ways to turn chosen parents into as many children."""

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np

from glassbot.core.kind import Genomes, Kind
from glassbot.core.random import Key, derive, generator
from glassbot.core.registry import Registry
from glassbot.search.ageing import Ageing


class Rates(Protocol):
    @property
    def crossover(self) -> float: ...

    @property
    def mutation_share(self) -> float: ...

    @property
    def mutation_probability(self) -> float: ...


Variation: TypeAlias = Callable[[Genomes, Ageing, Rates, Key], Genomes]
"""It mutates through `ageing`, and finds the kind there."""


def cross_and_mutate(parents: Genomes, ageing: Ageing, rates: Rates, key: Key) -> Genomes:
    """Neighbours in the row of parents are a couple."""
    count, random = len(parents.ages), generator(key)
    mates = np.arange(count, dtype=np.int32)
    firsts = 2 * np.flatnonzero(random.random(count // 2) < rates.crossover)
    mates[firsts], mates[firsts + 1] = firsts + 1, firsts
    kind: Kind[Any, Genomes] = ageing.kind
    children, cut = kind.cross(parents, mates, derive(key, "crossover"))
    ageing.rejuvenate(children, cut)
    considered = random.permutation(count) < np.ceil(round(rates.mutation_share * count, 9))
    chosen = considered & (random.random(count) < rates.mutation_probability)
    ageing.mutate(children, chosen, derive(key, "mutation"))
    return children


VARIATIONS: Registry[Variation] = Registry("variation")
VARIATIONS.register(
    "cross-and-mutate", cross_and_mutate, "The kind's crossover, then its mutation."
)
