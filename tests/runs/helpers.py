"""Small runs and studies, and glassbot as a process of its own."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

# Only so that a fault cannot hang the tests. A first compilation must fit in it.
PATIENCE = 300

STUDY = """
reward = { speed = 2, collisions = -0.1 }
world = { robots = 8, cycles = 200 }
score.episodes = 3

[study]
seeds = 4
control = "online"

[study.grid]
world.name = ["avoid", "gate"]

[study.variants]
online = { search.cycles = 8000 }
generational = { search = { method = "generational", population = 10, generations = 3 } }
"""


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def python(*arguments, **options):
    """A process that does not outlive the block."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *map(str, arguments)], **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()
