"""What a user may set about how automata vary."""

from typing import Literal

from pydantic import Field

from glassbot.core import limits
from glassbot.core.settings import Settings

_ORIGINAL = tuple(weight / 49 for weight in (4, 3, 3, 7, 7, 1, 4, 6, 10, 3, 1))
DISTRIBUTIONS = {
    "original": _ORIGINAL,
    "inverse": tuple((1 - probability) / 10 for probability in _ORIGINAL),
    "linear": (1 / 11,) * 11,
}


class AutomatonSettings(Settings):
    mutations: Literal["original", "inverse", "linear"] = "original"
    """The odds of the eleven mutations, from Table I of the swarm paper."""
    max_states: int = Field(96, ge=1, le=limits.STATES)
    """Mutation adds no state beyond this many."""
    max_transitions: int = Field(192, ge=0, le=limits.STATES)
    """Mutation adds no transition beyond this many."""
    max_comparisons: int = Field(512, ge=0, le=limits.STATES)
    """The same for comparisons. `true` and `false` count, since they can become comparisons."""
