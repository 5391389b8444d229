"""`evolve` and `evaluate`."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from glassbot.api.loading import PathName, load, named_world, world_document
from glassbot.api.progress import progress_bar
from glassbot.controllers.controller import Controller
from glassbot.core import limits
from glassbot.core.errors import InputError
from glassbot.core.world import World
from glassbot.episodes.scoring import usable_cores
from glassbot.runs.experiment import Experiment, open_document, read_experiment
from glassbot.runs.folder import claimed, write_result
from glassbot.runs.result import Result
from glassbot.runs.run import finish_run, score_controller, start_search

_ONLY_FOR_SEARCHES = ("reward", "controller", "search", "ageing", "training")


def evolve(
    experiment: PathName,
    *,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    out: PathName | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> Result:
    """Run an experiment, given as a preset's name or a TOML file.

    `settings` override the experiment's, as in {"world.robots": 52}. With `out`, the run is saved
    in that folder, which must be new or empty. `jobs` is the number of cores, by default all.
    """
    resolved = read_experiment(open_document(experiment), _overrides(settings, {"seed": seed}))
    with progress_bar(progress) as report:
        search = start_search(resolved, _checked_jobs(jobs))
        return _saved(lambda: finish_run(resolved, search, report), out, resolved.to_toml())


def evaluate(
    controller: Controller | PathName,
    *,
    world: PathName | None = None,
    episodes: int | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    out: PathName | None = None,
    jobs: int | None = None,
    server: str | None = None,
    progress: bool = False,
) -> Result:
    """Score a controller, or its file, on episodes in which every agent runs it.

    `world` is a name, or an experiment file whose world, seed and number of episodes are used. By
    default it is the controller's own world. `server`, "auto" or "HOST:PORT", plays soccer on
    the real rcssserver. The other options are those of `evolve`.
    """
    loaded = controller if isinstance(controller, Controller) else load(controller, world)
    overrides = _overrides(settings, {"seed": seed, "score.episodes": episodes})
    for key in overrides:
        if key.partition(".")[0] in _ONLY_FOR_SEARCHES:
            raise InputError(f"{key} has no effect on a score. Set world.* or score.episodes.")
    if world is None and loaded.world is None:
        raise InputError("the controller names no world. Give one with --world.")
    document = world_document(world) if world is not None else named_world(str(loaded.world))
    resolved, cores = read_experiment(document, overrides), _checked_jobs(jobs)

    def score() -> Result:
        with progress_bar(progress) as report, _stage(resolved, server) as stage:
            return replace(
                score_controller(loaded, resolved, stage, cores, report), server=bool(server)
            )

    return _saved(score, out, resolved.to_toml(without=_ONLY_FOR_SEARCHES))


def _stage(experiment: Experiment, server: str | None) -> AbstractContextManager[World[Any]]:
    world = experiment.build_world()
    if server is None:
        return nullcontext(world)
    from glassbot.worlds.soccer.server import connect
    from glassbot.worlds.soccer.world import Soccer

    if not isinstance(world, Soccer):
        raise InputError(f"--server is for the soccer world, not {experiment.world.name}.")
    return connect(world, server)


def _saved(run: Callable[[], Result], out: PathName | None, experiment: str) -> Result:
    if out is None:
        return run()
    with claimed(folder := Path(out), experiment):
        result = replace(run(), folder=folder)
        write_result(folder, result)
    return result


def _overrides(settings: Mapping[str, Any] | None, options: dict[str, Any]) -> dict[str, Any]:
    return {
        **(settings or {}),
        **{key: value for key, value in options.items() if value is not None},
    }


def _checked_jobs(jobs: int | None) -> int:
    if jobs is not None and not 1 <= jobs <= limits.JOBS:
        raise InputError(f"jobs must be from 1 to {limits.JOBS:,}, not {jobs}.")
    return jobs or usable_cores()
