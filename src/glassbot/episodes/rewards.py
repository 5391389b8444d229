"""From the `reward` setting to a function of a world's counters."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from glassbot.core.arrays import Doubles
from glassbot.core.errors import GlassbotError, InputError, unknown_name
from glassbot.core.world import Measure, Reward, Tally, World


def find_reward(world: World[Any], setting: str | Mapping[str, float]) -> Reward:
    """One of the world's named rewards, or a weighted sum of its measures."""
    if isinstance(setting, str):
        if setting not in world.rewards:
            raise InputError(unknown_name("reward", setting, world.rewards))
        return world.rewards[setting]
    if not setting:
        raise InputError(f"a reward needs a weight for one of: {', '.join(world.measures)}.")
    for name in setting:
        if name not in world.measures:
            raise InputError(unknown_name("measure", name, world.measures))
    terms = [(world.measures[name], weight) for name, weight in sorted(setting.items())]
    return Reward(partial(_weighted_sum, terms))


def finite(rewards: Doubles) -> Doubles:
    """A NaN would silently spoil every ranking that it is in."""
    if not np.isfinite(rewards).all():
        raise GlassbotError("a reward is NaN or infinite, so controllers cannot be ranked.")
    return rewards


def _weighted_sum(terms: list[tuple[Measure, float]], tally: Tally) -> Doubles:
    return np.asarray(sum(weight * measure.of(tally) for measure, weight in terms))
