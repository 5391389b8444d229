"""What `study` gives back."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from glassbot.analysis.comparisons import ALPHA
from glassbot.runs.result import saved_in
from glassbot.runs.study.plan import Plan
from glassbot.runs.study.tables import Row, Table

FORMAT = 1

_MOST_FAILURES_SHOWN = 10


class Study(Table):
    """A row for each run, as in runs.csv. `pandas.DataFrame` takes it, and its `summary` too."""

    def __init__(self, plan: Plan, runs: Table, summary: list[Row], folder: Path) -> None:
        super().__init__(runs.columns)
        self.seeds = plan.seeds
        self.variants = [variant.label for variant in plan.variants]
        self.summary = summary
        self.folder = folder

    @property
    def failures(self) -> list[Row]:
        """The runs that failed. `resume` tries them again."""
        keys = ("run", "variant", "seed", "error")
        return [{key: row[key] for key in keys} for row in self if row["error"] is not None]

    def to_dict(self) -> dict[str, Any]:
        """The contents of study.json."""
        return {
            "format": FORMAT,
            "first_seed": self.seeds[0],
            "seeds": len(self.seeds),
            "variants": self.variants,
            "runs": len(self),
            "failures": self.failures,
            "summary": self.summary,
        }

    def __repr__(self) -> str:
        paragraphs = [
            f"Runs: {len(self):,}. Variants: {len(self.variants):,}. "
            f"Seeds: {self.seeds[0]} to {self.seeds[-1]}.",
            *(_block(list(rows)) for _, rows in groupby(self.summary, itemgetter("figure"))),
        ]
        if tests := sum(row["p"] is not None for row in self.summary):
            paragraphs.append(
                "A: the chance that a run is above one of its control's, so 0.5 is no effect.\n"
                f"p: signed-rank test, corrected for {tests:,} tests (Holm). * is below {ALPHA}."
            )
        if failures := self.failures:
            lines = ["  {variant}, seed {seed}: {error}".format(**row) for row in failures]
            shown = "\n".join(lines[:_MOST_FAILURES_SHOWN])
            paragraphs.append(f"Failed runs, which the means leave out: {len(lines):,}\n{shown}")
        return "\n\n".join([*paragraphs, saved_in(self.folder)])


def _block(rows: list[Row]) -> str:
    compared = any(row["control"] for row in rows)
    lines = [[rows[0]["figure"], "mean", "95%", *(("to control", "A", "p") if compared else ())]]
    for row in rows:
        interval = "" if row["low"] is None else f"{row['low']:.3f} to {row['high']:.3f}"
        lines.append([f"  {row['variant']}", f"{row['mean']:.3f}", interval])
        if row["control"]:
            p = f"{row['p_holm']:.3f}{'*' if row['p_holm'] < ALPHA else ' '}"
            lines[-1] += [f"{row['difference']:+.3f}", f"{row['a12']:.2f}", p]
    first, *widths = (
        max(len(line[place]) for line in lines if place < len(line))
        for place in range(len(lines[0]))
    )
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in lines
    )
