"""A section for each of a study's worlds."""

import re
from typing import NamedTuple

from glassbot.analysis.comparisons import ALPHA
from glassbot.reports.page import render_page
from glassbot.reports.plots import Plot
from glassbot.reports.study import general, papers
from glassbot.reports.study.reading import Group, SavedStudy

_MOST_PLOTTED = 48
_MOST_LISTED = 400


class Section(NamedTuple):
    world: str
    groups: list[Group]
    names: list[str]
    figures: list[str]
    plots: list[Plot]


def study_page(study: SavedStudy) -> tuple[str, dict[str, str]]:
    """The page, and each plot's SVG by a name that is safe for a file."""
    worlds: dict[str, list[Group]] = {}
    for group in study.groups:
        worlds.setdefault(group.experiment.world.name, []).append(group)
    sections = [_section(world, groups) for world, groups in worlds.items()]
    files: dict[str, str] = {}
    for section in sections:
        for plot in section.plots:
            stem = re.sub(r"[^a-z0-9]+", "-", f"{section.world} {plot.name}".lower())[:80].strip(
                "-"
            )
            files[f"{stem}-{len(files)}.svg" if f"{stem}.svg" in files else f"{stem}.svg"] = (
                plot.svg
            )
    limits = {"most_plotted": _MOST_PLOTTED, "most_listed": _MOST_LISTED}
    return render_page("study.html", study=study, sections=sections, alpha=ALPHA, **limits), files


def _note(figure: str) -> str:
    return "higher is better" if figure.endswith("_fitness") else ""


def _section(world: str, groups: list[Group]) -> Section:
    names = [group.label.removeprefix(f"{world}, ") for group in groups]
    figures = list(dict.fromkeys(figure for group in groups for figure in group.summary))
    units = {name: item.unit for name, item in groups[0].experiment.build_world().measures.items()}
    plotted = groups[:_MOST_PLOTTED], names[:_MOST_PLOTTED]
    trials = sorted(papers.trials(*plotted), key=lambda plot: plot.title)
    plots = [*papers.success(world, *plotted), *trials]
    for figure in figures:
        if figure not in ("successful_share", "successful_run"):
            plots += general.comparison(figure, units.get(figure, _note(figure)), *plotted)
    plots += () if trials else general.fitness_curves(*plotted)
    return Section(world, groups, names, figures, plots)
