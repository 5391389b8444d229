"""The arena's speed beside Enki's, on one core, and the memory that a run takes.

Needs Linux, g++ and Enki (Debian's libenki-dev). See docs/benchmarks.md.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import glassbot

HERE = Path(__file__).parent
CONTROLLER = HERE.parent / "examples" / "avoid.fsm"
ENKI_CYCLES = 40_000


def one_swarm(robots: int) -> "glassbot.Result":
    """One episode at the paper's density, with as many robot-cycles for each size."""
    scale = math.sqrt(robots / 26)
    world = {"robots": robots, "width": 1440 * scale, "height": 980 * scale}
    world["cycles"] = 26_000_000 // robots
    return glassbot.evaluate(CONTROLLER, episodes=1, settings={"world": world}, jobs=1)


def build_enki(folder: Path) -> Path:
    program = folder / "enki_swarm"
    command = ["g++", "-std=c++17", "-O3", str(HERE / "enki_swarm.cpp"), "-lenki"]
    if subprocess.run([*command, "-o", str(program)], check=False).returncode:
        sys.exit("The Enki driver did not build. On Debian: apt install g++ libenki-dev")
    return program


def enki_rate(program: Path) -> float:
    rate, driven = map(float, subprocess.check_output([program, str(ENKI_CYCLES)]).split())
    if driven < 0.5:
        sys.exit(f"Enki's robots drove in only {driven:.0%} of cycles, which is another workload.")
    return rate


def our_rate(work: Callable[[], "glassbot.Result"]) -> float:
    start = time.process_time()
    return work().agent_cycles / (time.process_time() - start)


def peak_megabytes(folder: Path) -> float:
    """Of a whole `glassbot evolve paper-avoid` in a process of its own."""
    command = [sys.executable, "-m", "glassbot", "evolve", "paper-avoid", "--out", str(folder)]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    return usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="Rows are medians of this many.")
    repeats = parser.parse_args().repeats
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        enki = build_enki(folder)
        # Before this process grows, since a child's peak counts what it was forked from.
        # The first run may compile.
        memory = [peak_megabytes(folder / run) for run in ("first", "second")][-1]
        glassbot.evolve("paper-gate", settings={"search.cycles": 20_000, "score.episodes": 1})
        workloads = {
            "evaluate, 100 episodes": partial(glassbot.evaluate, CONTROLLER, episodes=100, jobs=1),
            "evolve paper-avoid": partial(glassbot.evolve, "paper-avoid", jobs=1),
            "evolve paper-gate": partial(glassbot.evolve, "paper-gate", jobs=1),
            **{f"{robots:,} robots": partial(one_swarm, robots) for robots in (260, 2600, 26_000)},
        }
        print(f"{'Robot-cycles per CPU second':28} {'Enki, 26':>12} {'glassbot':>12} {'ratio':>6}")
        for title, work in workloads.items():
            # In turns, so that both meet the same drift in the machine's speed.
            pairs = [(enki_rate(enki), our_rate(work)) for _ in range(repeats)]
            theirs, ours = map(median, zip(*pairs, strict=True))
            print(f"{title:28} {theirs:12,.0f} {ours:12,.0f} {ours / theirs:6.1f}", flush=True)
    print(f"Peak memory of evolve paper-avoid: {memory:.0f} MB")


if __name__ == "__main__":
    main()
