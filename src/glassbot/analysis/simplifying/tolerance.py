"""Simplification that may change decisions, as long as the score holds.

Three sets of episodes keep it honest: one chooses the cuts, one checks them, and one measures what
they cost.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from glassbot.analysis.simplifying.cuts import cuts
from glassbot.analysis.simplifying.exact import Exact, simplify_as_far_as_proved, simplify_exactly
from glassbot.analysis.statistics import Estimate, estimate_mean
from glassbot.controllers.controller import Controller
from glassbot.core.arrays import Doubles, Keys
from glassbot.core.progress import Progress, silent
from glassbot.core.random import derive_many
from glassbot.episodes.scoring import Scorer, Scores

# A cut is first tried on this many episodes, and most are settled by them.
_FEW_EPISODES = 8


class Change(NamedTuple):
    before: float
    after: float
    difference: Estimate
    """After less before, paired by episode."""


@dataclass(frozen=True)
class Cost:
    tolerance: float
    episodes: int
    reward: Change
    measures: dict[str, Change]

    @property
    def within_tolerance(self) -> bool:
        return self.reward.difference.mean >= -self.tolerance * abs(self.reward.before)


def simplify_within(
    controller: Controller,
    tolerance: float,
    scorer: Scorer,
    episodes: int,
    seed: int,
    progress: Progress = silent,
) -> tuple[Exact, Cost]:
    """`tolerance` is the share of the scorer's mean reward that may be lost."""

    def trial(purpose: str) -> _Trial:
        return _Trial(scorer, derive_many(seed, purpose, episodes), controller, tolerance)

    steps = _cut(simplify_exactly(controller), trial("cut"), partial(progress, "Cutting"))
    progress("Checking", 0)
    check = trial("check")
    # Cuts that passed only by luck are taken back, the latest first.
    while len(steps) > 1 and not check.passes(steps[-1]):
        steps.pop()
    fresh = trial("cost")
    result = simplify_as_far_as_proved(steps[-1])
    before, after = fresh.original, _play(scorer, result.controller, fresh.keys)
    measures = {name: _change(it, after.measures[name]) for name, it in before.measures.items()}
    return result, Cost(tolerance, episodes, _change(before.rewards, after.rewards), measures)


class _Trial:
    """Compares controllers with the original on the same episodes."""

    def __init__(self, scorer: Scorer, keys: Keys, original: Controller, tolerance: float) -> None:
        self.scorer, self.keys = scorer, keys
        self.original = _play(scorer, original, keys)
        self.allowed = tolerance * abs(float(self.original.rewards.mean()))

    def passes(self, controller: Controller) -> bool:
        gains = self._gains(controller, slice(_FEW_EPISODES))
        if len(self.keys) > _FEW_EPISODES:
            hope = estimate_mean(gains).high
            if hope is not None and hope < -self.allowed:
                return False
            gains = np.append(gains, self._gains(controller, slice(_FEW_EPISODES, None)))
        return bool(gains.mean() >= -self.allowed)

    def _gains(self, controller: Controller, part: slice) -> Doubles:
        rewards = _play(self.scorer, controller, self.keys[part]).rewards
        return rewards - self.original.rewards[part]


def _cut(start: Controller, trial: _Trial, report: Callable[[float], None]) -> list[Controller]:
    """Ever smaller controllers that pass. It goes round the cuts until none is left that does."""
    steps, refused, place = [start], set[Any](), 0
    while True:
        trees = list(cuts(steps[-1].tree))
        for number in range(place, place + len(trees)):
            report(1 - sum(steps[-1].size.values()) / sum(start.size.values()))
            place = number % len(trees)
            candidate = simplify_exactly(steps[-1].with_tree(trees[place]))
            if candidate.tree not in refused and trial.passes(candidate):
                steps.append(candidate)
                break
            refused.add(candidate.tree)
        else:
            return steps


def _play(scorer: Scorer, controller: Controller, keys: Keys) -> Scores:
    genomes = scorer.kind.encode([scorer.kind.prune(controller.tree)])
    return scorer.score(genomes, np.zeros(len(keys), np.uint32), keys)


def _change(before: Doubles, after: Doubles) -> Change:
    return Change(float(before.mean()), float(after.mean()), estimate_mean(after - before))
