"""A run's learning curves."""

from collections.abc import Iterator, Mapping

import numpy as np

from glassbot.reports.plots import Plot, drawing, over_time, thinned
from glassbot.reports.wording import words
from glassbot.runs.result import Result


def learning_curves(result: Result) -> list[Plot]:
    """The history's first column is its clock."""
    columns = {
        name: thinned(np.array([row[name] for row in result.history])) for name in result.history[0]
    }
    clock, plots = next(iter(columns)), []
    for plot, lines in _panels(result):
        curves = {label: columns[name] for label, name in lines.items() if name in columns}
        if any(curve.any() for curve in curves.values()):
            with drawing(plot) as axes:
                for order, (label, curve) in enumerate(curves.items()):
                    dot = "o" if len(curve) == 1 else ""
                    axes.plot(columns[clock], curve, label=label, marker=dot, zorder=9 - order)
                if min(curve.min() for curve in curves.values()) >= 0:
                    axes.set_ylim(bottom=0)
                over_time(axes, words(clock))
            plots.append(plot)
    return plots


def _panels(result: Result) -> Iterator[tuple[Plot, Mapping[str, str]]]:
    fitness = {name: f"{name}_fitness" for name in ("mean", "best")}
    yield Plot("fitness", "Fitness", "of the population"), fitness
    for name, unit in result.units.items():
        yield Plot(name, words(name).capitalize(), unit), {"": name}
    yield (
        Plot("successful", "Successful robots", "share with a positive fitness"),
        {"": "successful_share"},
    )
    yield (
        Plot("size", "Size", "mean, with dead code"),
        {name: f"mean_{name}" for name in result.size},
    )
    if result.experiment.ageing.enabled:
        yield Plot("age", "Age", "mean of all parts"), {"": "mean_age"}
