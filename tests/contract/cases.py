"""Small instances of whatever is registered."""

import numpy as np

from glassbot.controllers import KINDS
from glassbot.core.random import derive
from glassbot.worlds import WORLDS
from tests.contract.hover import Hover

WORLD_NAMES = [*WORLDS, "hover"]
SMALL_WORLD = {"cycles": 120, "robots": 5, "width": 500, "height": 400}


def those_of(member, settings):
    """The settings that a world or a search has."""
    return {key: value for key, value in settings.items() if key in member.Settings.model_fields}


def small_world(name):
    member = Hover if name == "hover" else WORLDS[name]
    return member(member.Settings(**those_of(member, SMALL_WORLD)))


def fitted_kind(name, world):
    return KINDS[name](world.interface)


def mutate_freely(kind, genomes, key):
    everyone = np.ones(len(genomes.ages), bool)
    return kind.mutate(genomes, everyone, np.ones(genomes.ages.shape), key)


def varied_population(kind, count=12, mutations=400, seed=1):
    genomes = kind.founders(count, derive(seed, "founders"))
    for number in range(mutations):
        mutate_freely(kind, genomes, derive(seed, "mutation", number))
    return genomes


def trees_of(kind, genomes):
    return [kind.decode(genomes, member) for member in range(len(genomes.ages))]
