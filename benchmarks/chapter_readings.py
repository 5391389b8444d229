"""What the chapter's printed ruleset scores under each reading of the chapter.

python benchmarks/chapter_readings.py [--episodes N] [--seed N]

Each cell gives the share of games with a goal, the goals per game, and the most in one game. The
best of the 24 orders of the ruleset's four actions is chosen on other games than those reported.
"""

import argparse
from dataclasses import replace
from itertools import permutations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

import glassbot
from glassbot.controllers.controller import Controller
from glassbot.controllers.fuzzy.tree import Clause, Premise, Ruleset
from glassbot.controllers.junctions import joined
from glassbot.core.arrays import Bools, Doubles, Keys, Singles
from glassbot.core.jit import jitable
from glassbot.core.random import derive_many
from glassbot.episodes.scoring import Scorer
from glassbot.worlds.soccer.game import SoccerGames, sense
from glassbot.worlds.soccer.world import Soccer, SoccerSettings

RULESET = Path(__file__).parents[1] / "examples" / "chapter.rules"
PRIORITIES = {
    "Our priorities": ("DribbleTowardMyGoal", "Kick", "Dribble", "GoToBall"),
    "As the chapter lists the actions": ("Kick", "Dribble", "DribbleTowardMyGoal", "GoToBall"),
    "In the order of the rules": ("Kick", "GoToBall", "DribbleTowardMyGoal", "Dribble"),
}
BEYOND_EVERY_SET = 1000.0


class Reading(NamedTuple):
    left_to_right: bool
    not_of_unseen: bool
    dribble_seeks_ball: bool

    def __str__(self) -> str:
        names = "left to right", "`not` of the unseen", "seeking dribble"
        return ", ".join(name for name, on in zip(names, self, strict=True) if on) or "ours"


@jitable
def sense_unseen_as_far(games: SoccerGames, wanted: Bools, readings: Singles) -> None:
    sense(games, wanted, readings)
    for row in readings:
        for agent in range(len(row)):
            if np.isnan(row[agent]):
                row[agent] = BEYOND_EVERY_SET


class SoccerWithoutUnknowns(Soccer):
    """No rule fires on an unknown reading. One beyond every set makes just the `not`s true."""

    steps = Soccer.steps._replace(sense=sense_unseen_as_far)
    interface = replace(
        Soccer.interface,
        inputs=tuple(replace(item, high=BEYOND_EVERY_SET) for item in Soccer.interface.inputs),
    )


def in_a_row(premise: Premise) -> list:
    """Clauses, with the connectors between them."""
    if isinstance(premise, Clause):
        return [premise]
    return [item for part in premise.operands for item in (premise.word, *in_a_row(part))][1:]


def from_left_to_right(premise: Premise) -> Premise:
    premise, *rest = in_a_row(premise)
    for word, clause in zip(rest[::2], rest[1::2], strict=True):
        premise = joined(word, [premise, clause])
    return premise


def goals(printed: Controller, reading: Reading, order: tuple[str, ...], keys: Keys) -> Doubles:
    rules = printed.tree.rules
    if reading.left_to_right:
        rules = tuple(replace(rule, premise=from_left_to_right(rule.premise)) for rule in rules)
    settings = SoccerSettings(dribble_seeks_ball=reading.dribble_seeks_ball)
    world = (SoccerWithoutUnknowns if reading.not_of_unseen else Soccer)(settings)
    actions = tuple(map(printed.interface.action, order))
    actuator = replace(printed.interface.actuators[0], actions=actions)
    declared = replace(printed.interface, inputs=(), actuators=(actuator,))
    kind = printed.kind(world.interface.overlaid(declared))
    members = np.zeros(len(keys), np.uint32)
    return Scorer(world, kind).score(kind.encode([Ruleset(rules)]), members, keys).measures["goals"]


def table_row(printed: Controller, reading: Reading, trial_keys: Keys, keys: Keys) -> list[str]:
    orders = permutations(PRIORITIES["Our priorities"])
    best = max(orders, key=lambda order: (goals(printed, reading, order, trial_keys) > 0).mean())
    scores = [goals(printed, reading, order, keys) for order in (*PRIORITIES.values(), best)]
    cells = [f"{(item > 0).mean():.1%}, {item.mean():.2f}, {item.max():.0f}" for item in scores]
    return [str(reading), *cells, " > ".join(best)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--episodes", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    printed = glassbot.load(RULESET, world="soccer")
    keys = [derive_many(arguments.seed, use, arguments.episodes) for use in ("trial", "score")]
    print(" | ".join(["Reading", *PRIORITIES, "The best order", "Which is"]))
    for reading in sorted(map(Reading._make, product((True, False), repeat=3)), key=sum):
        print(" | ".join(table_row(printed, reading, *keys)), flush=True)


if __name__ == "__main__":
    main()
