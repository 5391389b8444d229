"""The figures of docs/reproducing.md, from the folders of the papers' studies.

python benchmarks/papers.py runs/paper-swarm runs/paper-swarm-variants runs/paper-soccer-trials
"""

import sys
from pathlib import Path

import numpy as np
import pandas

import glassbot
from glassbot.analysis.comparisons import compare, holm
from glassbot.analysis.statistics import estimate_mean

BLIND = "world gate\nstate drive: Move 4"
# A champion that passes this many times as often as a blind swarm does not pass by chance.
BEYOND_CHANCE = 2
SWARM_FIGURES = [
    "successful_share",
    "successful_run",
    "lifetime_fitness",
    "swing",
    "final_mean_states",
    "lifetime_fitness_spread",
    "peak_fitness_spread",
    "distinct_finalists",
    "blocked_share",
    "collisions",
    "gate_passes",
]


def read(folder: Path) -> tuple[pandas.DataFrame, pandas.DataFrame]:
    return pandas.read_csv(folder / "runs.csv"), pandas.read_csv(folder / "curves.csv")


def interval(samples: pandas.Series) -> str:
    bounds = (0, 1) if samples.between(0, 1).all() else ()
    return "{:.3f} ({:.3f} to {:.3f})".format(*estimate_mean(samples.to_numpy(float), *bounds))


def swarm(folder: Path) -> None:
    runs, curves = read(folder)
    late = curves[curves["cycle"] > curves["cycle"].max() / 2].groupby("run")["mean_fitness"]
    runs["swing"] = runs["run"].map(late.std())
    runs["ageing"] = runs["variant"].str.rpartition(", ")[2]
    runs["setting"] = runs["variant"].str.rpartition(", ")[0]
    print("Successful robots and runs, by setting")
    success = ["successful_share", "successful_run"]
    print(runs.pivot_table(success, "setting", "ageing").round(2).to_string())

    # A seed's runs are related, so each seed is one sample: its mean over the settings.
    by_seed = runs.groupby(["world.name", "ageing", "seed"])[SWARM_FIGURES].mean()
    rows = []
    for figure in SWARM_FIGURES:
        for (world, ageing), samples in by_seed[figure].groupby(level=[0, 1]):
            control = by_seed[figure][world, "no ageing"].to_numpy()
            tested = ageing != "no ageing" and figure != "blocked_share" and control.any()
            p = compare(samples.to_numpy(), control).p if tested else np.nan
            rows.append((figure, world, ageing, interval(samples), p))
    table = pandas.DataFrame(rows, columns=["figure", "world", "ageing", "mean (95%)", "p"])
    tested = table["p"].notna()
    table.loc[tested, "p_holm"] = holm(table["p"][tested].tolist())
    print(
        f"\nOver all settings, with {tested.sum()} tests\n{table.round(4).to_string(index=False)}"
    )

    blind = glassbot.evaluate(glassbot.parse(BLIND)).measures
    print("\nA blind swarm in gate:", {name: round(item.mean, 3) for name, item in blind.items()})
    gate = runs[runs["world.name"] == "gate"]
    skilled = gate["gate_passes"] > BEYOND_CHANCE * blind["gate_passes"].mean
    print(
        "Champions beyond chance", skilled.groupby(gate["ageing"]).agg(["sum", "count"]), sep="\n"
    )
    print(gate.nlargest(5, "gate_passes")[["gate_passes", "collisions", "champion"]].to_string())
    print("Runs that met a size cap:", (runs["mutations_capped"] > 0).sum(), "of", len(runs))


def variants(folder: Path) -> None:
    summary = pandas.read_csv(folder / "summary.csv")
    summary["cell"] = summary["mean"].map("{:.2f}".format) + np.where(
        summary["p_holm"] < 0.05, "*", ""
    )
    print(summary.pivot_table("cell", "variant", "figure", "first", sort=False).to_string())


def soccer(folder: Path) -> None:
    runs, curves = read(folder)
    # The chapter's fitness, in which smaller is better.
    curves[["mean", "best"]] = 1 - curves[["mean_fitness", "best_fitness"]]
    curves["scorers"] = curves["scored"]
    for variant, own in curves.groupby("variant", sort=False):
        # A trial that reached its target stopped there, and keeps its last values.
        wide = own.pivot_table(["mean", "best", "scorers"], "generation", "run").ffill()
        print(f"\n{variant}")
        for name in ("mean", "best", "scorers"):
            print(f"  {name}:", {at: interval(wide[name].loc[at]) for at in (1, 5, 10, 15, 20, 25)})
        last = wide["mean"].iloc[-1]
        print(f"  last mean: {last.min():.2f} to {last.max():.2f}", end="; ")
        print(f"{last.between(0.4, 0.6).sum()} of {len(last)} within 0.4 to 0.6")
        for goals in (1, 3):
            first = own[own["best"] <= 1 / (2 * goals) + 1e-9].groupby("run")["generation"].min()
            print(f"  {goals} goals: {len(first)} trials, median generation {first.median()}")
        trials = runs[runs["variant"] == variant]
        for name in ("goals", "scored", "reached_target"):
            print(f"  {name}: {interval(trials[name])}")
    print(pandas.read_csv(folder / "summary.csv").dropna()[["figure", "difference", "p_holm"]])


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        print(f"\n== {path}")
        {"variants": variants, "trials": soccer}.get(path.name.rpartition("-")[2], swarm)(path)
