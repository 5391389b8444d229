"""One run from start to end: search, choose a champion, and score it."""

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
from glassbot.runs.result import Member, Result
from glassbot.search.champion import choose_champion
from glassbot.search.contract import Search

_SEARCH_COST_PER_CHAMPION_COST = 4


def start_search(experiment: Experiment, jobs: int) -> Search:
    _, method, settings = experiment.search
    search: Search = method(
        experiment.build_task(jobs), settings, derive(experiment.seed, "search")
    )
    return search


def finish_run(experiment: Experiment, search: Search, progress: Progress) -> Result:
    task, report = search.task, partial(progress, "Evolving")
    while search.done < 1:
        search.step(report)
        report(search.done)
    world = experiment.build_world()
    champion = choose_champion(
        Scorer(world, task.kind, find_reward(world, experiment.reward), task.jobs),
        search.finalists(),
        search.agent_cycles // _SEARCH_COST_PER_CHAMPION_COST,
        derive(experiment.seed, "champion"),
        partial(progress, "Choosing the champion"),
    )
    controller = simplify_exactly(_controller(experiment, search, champion.tree))
    result = score_controller(controller, experiment, world, task.jobs, progress)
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
        population=[
            Member(
                _controller(experiment, search, task.kind.decode(search.genomes, member)),
                float(fitness),
                task.kind.extras(search.genomes, member),
            )
            for member, fitness in enumerate(search.fitness)
        ],
    )


def score_controller(
    controller: Controller, experiment: Experiment, world: World[Any], jobs: int, progress: Progress
) -> Result:
    """The episodes follow from the seed, and no search uses them."""
    kind = controller.kind(world.interface.overlaid(controller.interface))
    keys = derive_many(experiment.seed, "score", experiment.score.episodes)
    scores = Scorer(world, kind, jobs=jobs).score(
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
    return Result(controller, name, seed, len(keys), scores.agent_cycles, measures, units)


def _controller(experiment: Experiment, search: Search, tree: Any) -> Controller:
    kind = search.task.kind
    return Controller(type(kind), tree, kind.interface, experiment.world.name)
