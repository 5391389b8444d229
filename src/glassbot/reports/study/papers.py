"""The two papers' own figures."""

from collections.abc import Iterator

import numpy as np
from matplotlib.ticker import PercentFormatter

from glassbot.analysis.statistics import estimate_mean, estimate_share
from glassbot.reports.plots import BLUE, GREEN, INK, MUTED, ORANGE, PURPLE, Plot, drawing, over_time
from glassbot.reports.study.general import WIDTH, by_rows
from glassbot.reports.study.reading import Group

# The swarm paper's figure for each task, and the ranges that it cites for robots and for runs
# without ageing (König, Mostaghim and Schmeck, 2009).
_SWARM_FIGURES = {
    "avoid": (4, ((0.740, 0.887), (0.927, 0.996))),
    "gate": (5, ((0.650, 0.840), (0.833, 1.0))),
}
_MOST_VARIANTS_WITH_TRIALS = 4
_BAR = 0.36


def success(world: str, groups: list[Group], names: list[str]) -> Iterator[Plot]:
    """Figures 4 and 5 of the swarm paper."""
    if not any(group.samples["successful_share"] for group in groups):
        return
    number, earlier = _SWARM_FIGURES.get(world, (None, ()))
    note = f"as in the swarm paper's Figure {number}, " if number else ""
    plot = Plot("success", "Successful robots and runs", f"{note}with 95% intervals")
    series = ("robots", "successful_share", BLUE), ("runs", "successful_run", ORANGE)
    with by_rows(plot, [*names, *(["range cited by the paper"] if earlier else [])]) as axes:
        for place, (label, column, colour) in enumerate(series):
            shift = (place - 0.5) * _BAR
            samples = {
                row + shift: np.array(item.samples[column]) for row, item in enumerate(groups)
            }
            estimates = {
                row: estimate_share(values) if place else estimate_mean(values, 0, 1)
                for row, values in samples.items()
                if len(values)
            }
            means = [estimate.mean for estimate in estimates.values()]
            axes.barh(list(estimates), means, _BAR, color=colour, alpha=0.75, label=label)
            bounds = [(row, *item[1:]) for row, item in estimates.items() if item.low is not None]
            axes.hlines(*np.reshape(np.array(bounds), (-1, 3)).T, color=INK, linewidth=0.7)
            if earlier:
                axes.hlines(len(groups) + shift, *earlier[place], color=colour, linewidth=4)
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    yield plot


def trials(groups: list[Group], names: list[str]) -> Iterator[Plot]:
    """Figures 9 to 11 of the RoboCup chapter, for each variant that has its fitness."""
    chosen = [(group, name) for group, name in zip(groups, names, strict=True) if _is_trial(group)]
    for group, name in chosen if len(chosen) <= _MOST_VARIANTS_WITH_TRIALS else ():
        suffix = f", {name}" if len(groups) > 1 else ""
        for number, word, column in (9, "Average", "mean_fitness"), (10, "Best", "best_fitness"):
            note = f"as in the chapter's Figure {number}: lower is better, 0.5 is one goal"
            plot = Plot(f"figure-{number}{suffix}", f"{word} fitness{suffix}", note)
            with drawing(plot, WIDTH, 2.7) as axes:
                for history in group.trials.values():
                    points = [
                        (row["generation"], 1 - row[column]) for row in history if column in row
                    ]
                    axes.plot(*zip(*points, strict=True), color=BLUE, alpha=0.55, linewidth=1)
                axes.set_ylim(0, 1.02)
                over_time(axes, f"generation (a line for each of {len(group.trials)} trials)")
            yield plot
        if group.totals.keys() >= {"goals_0", "goals_1", "goals_2"}:
            yield _goals(group, suffix)


def _is_trial(group: Group) -> bool:
    experiment = group.experiment
    return bool(group.trials) and (experiment.world.name, experiment.reward) == ("soccer", "paper")


def _goals(group: Group, suffix: str) -> Plot:
    note = "as in the chapter's Figure 11: players, as the mean of the trials"
    plot = Plot(f"figure-11{suffix}", f"Goals scored{suffix}", note)
    settings = group.experiment.search.settings.model_dump()
    curves = [group.mean_curve(f"goals_{goals}") for goals in range(3)]
    generations = np.array(list(curves[0]))
    none, one, two = (np.array([curve.get(at, 0) for at in generations]) for curve in curves)
    more = settings["population"] * settings["episodes"] - none - one - two
    layers = {"3 or more": (more, PURPLE), "2": (two, GREEN), "1": (one, BLUE), "0": (none, MUTED)}
    edges, bottom = np.append(generations, generations[-1] + 1) - 0.5, np.zeros(len(none))
    with drawing(plot, WIDTH, 2.7) as axes:
        for label, (counts, colour) in layers.items():
            alpha = 0.15 if label == "0" else 0.85
            top = bottom + counts
            axes.stairs(
                top, edges, baseline=bottom, fill=True, color=colour, alpha=alpha, label=label
            )
            bottom = top
        over_time(axes, "generation")
    return plot
