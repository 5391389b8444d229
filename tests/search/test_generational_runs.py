"""Kinds, worlds and searches in any pairing, from the command line."""

import csv
import json
from pathlib import Path

import pytest

import glassbot
from tests.cli.test_verbs import assert_refused, contents, run  # noqa: F401

# ruff: noqa: F811
FEW = "--set search.population=12 --set search.generations=3"
SWARM = "paper-avoid --set world.cycles=100 --set world.robots=5"
GENERATIONAL = f"{SWARM} --set search.method=generational {FEW}"


@pytest.mark.parametrize(
    ("line", "best"),
    [
        (f"paper-soccer {FEW}", "best.rules"),
        (f"paper-soccer {FEW} --set controller.kind=automaton", "best.fsm"),
        (GENERATIONAL, "best.fsm"),
        (f"{GENERATIONAL} --set controller.kind=fuzzy", "best.rules"),
        (f"{SWARM} --set controller.kind=fuzzy --set search.cycles=3000", "best.rules"),
    ],
)
def test_a_pairing_runs_repeats_on_any_cores_and_its_champion_scores_the_same_again(
    run, line, best
):
    assert run(f"evolve {line} --jobs 1 --out one")[0] == 0
    assert run("evolve one/experiment.toml --jobs 3 --out two")[0] == 0
    assert contents("one") == contents("two")
    status, output, _ = run(f"evaluate one/{best} --world one/experiment.toml --json")
    assert status == 0
    result = json.loads(Path("one/result.json").read_text())
    assert json.loads(output)["measures"] == result["measures"]
    for member in json.loads(Path("one/population.json").read_text())["members"]:
        assert str(glassbot.parse(member["text"])) == member["text"]


def test_training_settings_hold_in_the_search_alone(run):
    assert run(f"evolve paper-soccer {FEW} --set training.cycles=10 --out short")[0] == 0
    with Path("short/history.csv").open() as file:
        assert [int(row["agent_cycles"]) for row in csv.DictReader(file)] == [120, 240, 360]
    result = json.loads(Path("short/result.json").read_text())
    searching = result["search"]["agent_cycles"] + result["search"]["champion_agent_cycles"]
    assert result["agent_cycles"] - searching >= 100 * 100


@pytest.mark.parametrize(
    ("assignment", "words"),
    [
        ("search.method=online", "neighbours"),
        ("search.selection=rulette", "Did you mean 'roulette'?"),
        ("search.crossover=1.5", "search.crossover"),
        ("controller.max_genes=1", "controller.max_genes"),
        ("training.goal_limt=3", "goal_limit"),
    ],
)
def test_bad_settings_are_refused(run, assignment, words):
    assert_refused(run, f"evolve paper-soccer --set {assignment}", words)
