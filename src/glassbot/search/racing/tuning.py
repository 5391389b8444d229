"""Tuning one controller's constants or fuzzy sets by separable CMA-ES (Ros and Hansen, 2008).

The separable form needs no eigenvectors, whose signs differ from one CPU to another.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from glassbot.controllers.controller import Controller
from glassbot.core.random import Key, derive
from glassbot.search.racing.settings import RacingSettings
from glassbot.search.racing.track import Track

_FIRST_SPREAD = 0.7


def tune(
    tree: Any,
    track: Track,
    settings: RacingSettings,
    allowed: Callable[[Controller], bool],
    key: Key,
    report: Callable[[float], None],
) -> Controller:
    """The variant at the centre of the last generation, whose luck in it plays no part."""
    from cmaes import SepCMA

    kind = track.scorer.kind
    knobs = kind.Knobs(tree, kind.interface)
    # The optimizer needs two dimensions. A spare one does no harm.
    start, seed = np.zeros(max(2, knobs.count)), int(key) % 2**32
    optimizer = SepCMA(start, _FIRST_SPREAD, seed=seed, population_size=settings.tune_population)

    def variant(vector: Any) -> Controller:
        return Controller(type(kind), *knobs.turned(vector), None)

    # Even this variant's numbers are rounded, which may be enough to break a safety rule.
    if not allowed(best := variant(start)):
        best = Controller(type(kind), tree, kind.interface, None)
    for generation in range(settings.tune_generations if knobs.count else 0):
        vectors = np.array([optimizer.ask() for _ in range(settings.tune_population)])
        trees, interface = knobs.turned_together(vectors)
        shared = type(kind)(interface, kind.settings)
        track.scorer = replace(track.scorer, kind=shared)
        track.report = partial(_report_within, report, generation, settings.tune_generations)
        scores = track.play(
            shared.encode(trees), settings.rounds[-1], derive(key, "tune", generation)
        )
        losses = -scores.rewards.mean(axis=1)
        optimizer.tell(list(zip(vectors, losses.tolist(), strict=True)))
        centre = variant(optimizer.mean)
        best = centre if allowed(centre) else best
    return best


def _report_within(report: Callable[[float], None], step: int, steps: int, done: float) -> None:
    report((step + done) / steps)
