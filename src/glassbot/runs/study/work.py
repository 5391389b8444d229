"""Doing the runs that a study's folder lacks."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from itertools import islice

from glassbot.core.errors import GlassbotError
from glassbot.core.progress import Progress
from glassbot.runs.executors import Workers, WorkersError
from glassbot.runs.folder import Folder
from glassbot.runs.study.plan import Plan, Run
from glassbot.runs.study.records import Record, perform, read_record, write_record

_SECONDS_BETWEEN_REPORTS = 0.05
# One at work and one ready. More would only take memory.
_CALLS_FOR_A_CORE = 2


def missing_runs(plan: Plan, folder: Folder, progress: Progress) -> set[str]:
    missing = set()
    for number, run in enumerate(plan.runs()):
        progress("Looking for finished runs", number / len(plan))
        if read_record(folder.path, run) is None:
            missing.add(run.name)
    return missing


def do_runs(
    plan: Plan, missing: set[str], folder: Folder, workers: Workers, jobs: int, progress: Progress
) -> dict[str, str]:
    """Store each run as it ends. Returns what went wrong in those that failed, by their names."""
    waiting, ended, failures = _each_once(plan, set(missing)), 0, {}
    started: dict[Future[Record], Run] = {}
    while ended < len(missing):
        room = _CALLS_FOR_A_CORE * max(1, workers.cores()) - len(started)
        for run in islice(waiting, max(0, room)):
            started[workers.submit(perform, run.experiment, jobs)] = run
        done, _ = wait(started, _SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED)
        progress(f"Doing {len(missing):,} of {len(plan):,} runs", ended / len(missing))
        for future in done:
            run, error = started.pop(future), future.exception()
            if error is None:
                write_record(folder, run, future.result())
            elif isinstance(error, WorkersError | CancelledError):
                raise error
            else:
                kind = "" if isinstance(error, GlassbotError) else f"{type(error).__name__}: "
                failures[run.name] = f"{kind}{error}"
        ended += len(done)
    return failures


def _each_once(plan: Plan, names: set[str]) -> Iterator[Run]:
    """Two variants may come to the same settings."""
    for run in plan.runs():
        if run.name in names:
            names.remove(run.name)
            yield run
