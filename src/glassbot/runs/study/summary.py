"""Means over seeds, and comparisons with the control."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from glassbot.analysis.comparisons import Comparison, compare, holm
from glassbot.analysis.statistics import Estimate, estimate_mean, estimate_share
from glassbot.core.progress import Progress
from glassbot.core.world import Measure
from glassbot.runs.study.plan import Plan
from glassbot.runs.study.tables import Row, Table

SUMMARY = "summary.csv"
COLUMNS = ("variant", "figure", "runs", *Estimate._fields, "control", *Comparison._fields, "p_holm")


def summarize(plan: Plan, table: Table, progress: Progress) -> list[Row]:
    """A row for each figure and variant. All its comparisons are one family for the correction."""
    measures = {item.label: item.experiment.build_world().measures for item in plan.variants}
    defaults = dict.fromkeys(name for names in measures.values() for name in names)
    figures, rows = list(dict.fromkeys(plan.figures or defaults)), []
    for number, figure in enumerate(figures):
        samples = _samples(table, figure)
        for label, _, control in plan.variants:
            progress("Comparing", number / len(figures))
            if own := samples[label]:
                row: Row = dict.fromkeys(COLUMNS)
                row |= {"variant": label, "figure": figure, "runs": len(own)}
                row |= _estimate(figure, list(own.values()), measures[label].get(figure))._asdict()
                rows.append(row | (_compared(own, samples[control], control) if control else {}))
    compared = [row for row in rows if row["p"] is not None]
    for row, corrected in zip(compared, holm([row["p"] for row in compared]), strict=True):
        row["p_holm"] = corrected
    return rows


def _samples(table: Table, figure: str) -> defaultdict[str, dict[int, Any]]:
    """By variant and seed."""
    samples: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    columns = table.columns
    for label, seed, value in zip(
        columns["variant"], columns["seed"], columns.get(figure, ()), strict=False
    ):
        if isinstance(value, int | float):
            samples[label][seed] = value
    return samples


def _estimate(figure: str, values: list[Any], measure: Measure | None) -> Estimate:
    samples = np.array(values, float)
    if all(isinstance(value, bool) for value in values):
        return estimate_share(samples)
    if measure:
        return estimate_mean(samples, measure.low, measure.high)
    return estimate_mean(samples, *((0, 1) if figure.endswith("_share") else (-math.inf, math.inf)))


def _compared(own: dict[int, Any], theirs: dict[int, Any], control: str) -> Row:
    pairs = np.array(
        [(value, theirs[seed]) for seed, value in own.items() if seed in theirs], float
    )
    return {"control": control, **compare(*pairs.T)._asdict()} if len(pairs) else {}
