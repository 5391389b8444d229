"""One run from start to end: search, choose a champion, and score it."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from glassbot.analysis.simplifying.exact import simplify_exactly
from glassbot.analysis.statistics import estimate_mean, estimate_share
from glassbot.controllers.controller import Controller
from glassbot.core.progress import Progress
from glassbot.core.random import derive, derive_many
from glassbot.core.world import World
from glassbot.episodes.rewards import find_reward
from glassbot.episodes.scoring import Scorer
from glassbot.runs.experiment import Experiment
from glassbot.runs.result import Member, Raw, Result
from glassbot.search.champion import choose_champion
from glassbot.search.contract import Search

_SEARCH_COST_PER_CHAMPION_COST = 4


def start_search(experiment: Experiment, jobs: int, cluster: Executor | None = None) -> Search:
    _, method, settings = experiment.search
    task = experiment.build_task(jobs, cluster)
    search: Search = method(task, settings, derive(experiment.seed, "search"))
    return search


def advance_search(
    experiment: Experiment,
    search: Search,
    progress: Progress,
    keep: Callable[[Search, bool], None] = lambda search, finished: None,
) -> None:
    """Step until the search or its budget ends. `keep` sees it between steps."""
    budget = experiment.budget.agent_cycles or math.inf

    def report(done: float) -> None:
        progress("Evolving", max(done, search.agent_cycles / budget))

    def finished() -> bool:
        return search.done >= 1 or search.agent_cycles >= budget

    while not finished():
        search.step(report)
        report(search.done)
        keep(search, finished())


def best_so_far(experiment: Experiment, search: Search) -> Controller:
    kind = search.task.kind
    return _controller(experiment, search, kind.prune(kind.decode(search.finalists(), 0)))


def finish_run(experiment: Experiment, search: Search, progress: Progress) -> Result:
    """Choose and score the champion of a search that has ended. It leaves the search as it is."""
    task, finalists = search.task, search.finalists()
    world = experiment.build_world()
    champion = choose_champion(
        replace(task.scorer, world=world, reward=find_reward(world, experiment.reward)),
        finalists,
        search.agent_cycles // _SEARCH_COST_PER_CHAMPION_COST,
        derive(experiment.seed, "champion"),
        partial(progress, "Choosing the champion"),
    )
    controller = simplify_exactly(_controller(experiment, search, champion.tree))
    result = score_controller(controller, experiment, world, task.jobs, progress, task.cluster)
    return replace(
        result,
        agent_cycles=search.agent_cycles + champion.agent_cycles + result.agent_cycles,
        search={
            "method": experiment.search.name,
            **search.summary(),
            "agent_cycles": search.agent_cycles,
            "champion_agent_cycles": champion.agent_cycles,
            "mutations": search.ageing.summary(),
        },
        history=search.history,
        raw=Raw(
            _controller(experiment, search, task.kind.decode(finalists, champion.finalist)),
            task.kind.extras(finalists, champion.finalist),
        ),
    )


def final_population(experiment: Experiment, search: Search) -> list[Member]:
    kind, genomes = search.task.kind, search.genomes
    return [
        Member(
            _controller(experiment, search, kind.decode(genomes, member)),
            float(fitness),
            kind.extras(genomes, member),
        )
        for member, fitness in enumerate(search.fitness)
    ]


def score_controller(
    controller: Controller,
    experiment: Experiment,
    world: World[Any],
    jobs: int,
    progress: Progress,
    cluster: Executor | None = None,
) -> Result:
    """The episodes follow from the seed, and no search uses them."""
    kind = controller.kind(world.interface.overlaid(controller.interface))
    keys = derive_many(experiment.seed, "score", experiment.score.episodes)
    scores = Scorer(world, kind, jobs=jobs, cluster=cluster).score(
        kind.encode([kind.prune(controller.tree)]),
        np.zeros(len(keys), np.uint32),
        keys,
        report=partial(progress, "Scoring"),
    )
    measures = {
        name: estimate_share(scores.measures[name])
        if measure.yes_or_no
        else estimate_mean(scores.measures[name], measure.low, measure.high)
        for name, measure in world.measures.items()
    }
    units = {name: measure.unit for name, measure in world.measures.items()}
    name, seed = experiment.world.name, experiment.seed
    return Result(
        controller, name, seed, len(keys), scores.agent_cycles, measures, units, experiment
    )


def _controller(experiment: Experiment, search: Search, tree: Any) -> Controller:
    kind = search.task.kind
    return Controller(type(kind), tree, kind.interface, experiment.world.name)
