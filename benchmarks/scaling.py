"""How studies and runs scale with cores and with the number of runs. Needs a quiet machine.

    python benchmarks/scaling.py [cores] [paper] [many]

Times are wall-clock, of whole commands with their start-up, once the kernels are compiled.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from glassbot.runs.experiment import open_document
from glassbot.runs.study.plan import read_plan
from glassbot.runs.study.records import perform

TINY = {"search.cycles": 100, "world.cycles": 10, "world.robots": 4, "score.episodes": 1}
WORKLOADS = {
    "a study": "study paper-swarm --seeds 1",
    "a generational run in soccer": (
        "evolve paper-soccer --set search.population=2000 --set search.episodes=16 "
        "--set search.target_fitness=1"
    ),
    "a generational run in the arena": (
        "evolve paper-avoid --set search.method=generational --set search.generations=12"
    ),
}


class Cost(NamedTuple):
    seconds: float
    parent_megabytes: float
    worker_megabytes: float


def cost(line: str, jobs: int) -> Cost:
    """Memory is the largest resident size seen, of the command and of any one of its workers."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        command = [sys.executable, "-m", "glassbot", *line.split(), f"--jobs={jobs}"]
        start, parent, worker = time.perf_counter(), 0, 0
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([*command, "--out", Path(folder, "out")], **quiet)
        watched = psutil.Process(process.pid)
        while process.returncode is None:
            with suppress(psutil.NoSuchProcess):
                parent = max(parent, watched.memory_info().rss)
                worker = max(worker, 0, *(item.memory_info().rss for item in watched.children()))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
        if process.returncode:
            raise SystemExit(f"glassbot {line} failed.")
        return Cost(time.perf_counter() - start, parent / 1e6, worker / 1e6)


def cores() -> None:
    for name, line in WORKLOADS.items():
        cost(f"{line} --set budget.agent_cycles=100000 --set score.episodes=1", 2)
        one, two = (cost(line, jobs).seconds for jobs in (1, 2))
        print(f"{name}: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times")


def paper() -> None:
    cost("study paper-swarm --seeds 1 --set search.cycles=2000 --set world.cycles=10", 2)
    print(
        f"paper-swarm, 4 seeds, two cores: {cost('study paper-swarm --seeds 4', 2).seconds:.0f} s"
    )


def many(few: int = 100, lots: int = 10_000) -> None:
    plan = read_plan(open_document("paper-avoid"), {**TINY, "study.seeds": 3 * few})
    runs = [run.experiment for run in plan.runs()]
    perform(runs[0], 1)
    start = time.perf_counter()
    for experiment in runs:
        perform(experiment, 1)
    bare = (time.perf_counter() - start) / len(runs)
    line = "study paper-avoid " + " ".join(f"--set {key}={value}" for key, value in TINY.items())
    costs = {count: cost(f"{line} --seeds {count}", 1) for count in (few, lots)}
    for count, (seconds, parent, worker) in costs.items():
        print(f"{count:,} short runs: {seconds:.1f} s, {parent:.0f} MB, its worker {worker:.0f} MB")
    each = (costs[lots].seconds - costs[few].seconds) / (lots - few)
    print(f"a run alone: {1000 * bare:.1f} ms; in a study: {1000 * (each - bare):.1f} ms more")


if __name__ == "__main__":
    parts = {"cores": cores, "paper": paper, "many": many}
    for part in sys.argv[1:] or parts:
        parts[part]()
