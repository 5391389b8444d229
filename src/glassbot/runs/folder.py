"""The run folder."""

import csv
import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from glassbot.core.errors import GlassbotError, InputError
from glassbot.runs.result import FORMAT, Result

_EXPERIMENT = "experiment.toml"


def unused_path(stem: Path) -> Path:
    """`stem`, or else the first of stem-2, stem-3, ... that does not exist."""
    paths = (stem.with_name(f"{stem.name}-{number}") if number > 1 else stem for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def write_result(folder: Path, result: Result) -> None:
    best = f"best{result.controller.kind.language.suffix}"
    files = {best: str(result.controller)}
    if result.search:
        members = [
            {"fitness": fitness, **extras, "text": str(controller)}
            for controller, fitness, extras in result.population
        ]
        files["history.csv"] = _as_csv(result.history)
        files["population.json"] = as_json({"format": FORMAT, "members": members})
    # Last, so that it marks a folder as complete.
    files["result.json"] = as_json(result.to_dict())
    try:
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        for name in files:
            (folder / name).unlink(missing_ok=True)
        raise GlassbotError(f"{folder} cannot be written: {error.strerror}.") from None


def as_json(values: dict[str, Any]) -> str:
    return json.dumps(values, indent=2, allow_nan=False) + "\n"


@contextmanager
def claimed(folder: Path, experiment: str) -> Iterator[None]:
    """Take a new or empty folder for a run, and leave nothing behind if the run does not end."""
    made = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise FileExistsError
        with (folder / _EXPERIMENT).open("x", encoding="utf-8", newline="") as file:
            file.write(experiment)
    except FileExistsError:
        raise InputError(f"{folder} already exists. Choose a new or empty folder.") from None
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from None
    try:
        yield
    except BaseException:
        with suppress(OSError):
            (folder / _EXPERIMENT).unlink()
            for path in made:
                path.rmdir()
        raise


def _as_csv(rows: list[dict[str, float]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
