"""Plots that suit any study."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from glassbot.reports.plots import BLUE, MUTED, SERIES, Plot, drawing, over_time, thinned
from glassbot.reports.study.reading import Group
from glassbot.reports.wording import words

WIDTH = 5.8
_LONGEST_NAME = 40
_MOST_DOTS = 50
_NAMED_CURVES = 5


@contextmanager
def by_rows(plot: Plot, names: list[str]) -> Iterator[Axes]:
    """A row for each name, from the top."""
    labels = list(map(_shortened, names))
    left = 0.2 + 0.074 * max(map(len, labels))
    with drawing(plot, WIDTH, 0.7 + 0.24 * len(labels), left) as axes:
        axes.set_yticks(range(len(labels)), labels)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        axes.grid(axis="x")
        axes.margins(x=0.04)
        yield axes
        axes.set_ylim(len(labels) - 0.4, -0.6)


def comparison(figure: str, unit: str, groups: list[Group], names: list[str]) -> Iterator[Plot]:
    """Nothing, if the figure is 0 in every run."""
    if not any(any(group.samples[figure]) for group in groups):
        return
    plot = Plot(figure, words(figure).capitalize(), unit)
    dots = [
        (value, row + 0.24)
        for row, group in enumerate(groups)
        for value in group.samples[figure][:_MOST_DOTS]
    ]
    found = {row: item.summary[figure] for row, item in enumerate(groups) if figure in item.summary}
    bounds = [(row, item.low, item.high) for row, item in found.items() if item.low is not None]
    with by_rows(plot, names) as axes:
        axes.plot(*zip(*dots, strict=True), "o", color=MUTED, ms=2.5, mew=0, alpha=0.6, label="run")
        axes.hlines(*np.reshape(np.array(bounds, float), (-1, 3)).T, color=BLUE)
        means = [item.mean for item in found.values()]
        axes.plot(means, list(found), "o", color=BLUE, ms=4.5, label="mean, with 95% interval")
        axes.set_xlabel(f"{words(figure)}, {unit}" if unit else words(figure))
    yield plot


def fitness_curves(groups: list[Group], names: list[str]) -> Iterator[Plot]:
    """One plot for each clock. Among many variants, those that end highest and lowest are named."""
    for clock in dict.fromkeys(group.clock for group in groups if "mean_fitness" in group.totals):
        curves = {
            name: [thinned(np.array(axis)) for axis in zip(*points.items(), strict=True)]
            for name, group in zip(names, groups, strict=True)
            if group.clock == clock and (points := group.mean_curve("mean_fitness"))
        }
        named, note = list(curves), "of the population, over the seeds"
        if len(named) > _NAMED_CURVES:
            named.sort(key=lambda name: -np.array_split(curves[name][1][::-1], 5)[0].mean())
            named, note = named[:2] + named[-2:], f"{note}; the two highest and lowest are named"
        plot = Plot(f"fitness by {clock}", "Mean fitness", note)
        with drawing(plot, WIDTH, 2.7, legend_rows=len(named)) as axes:
            for name in [name for name in curves if name not in named]:
                axes.plot(*curves[name], color=MUTED, alpha=0.25, linewidth=0.7)
            for name, colour in zip(named, SERIES, strict=False):
                # With a space, since Matplotlib hides a label that starts with an underscore.
                label, dot = f" {_shortened(name)}", "o" if len(curves[name][0]) == 1 else ""
                axes.plot(*curves[name], color=colour, label=label, marker=dot, linewidth=1)
            over_time(axes, words(clock))
        yield plot


def _shortened(name: str) -> str:
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"
