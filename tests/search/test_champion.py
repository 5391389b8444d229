import pytest

from glassbot.core.random import derive
from glassbot.episodes.scoring import Scorer
from glassbot.search.champion import choose_champion
from tests.contract.cases import small_world
from tests.controllers.automaton.twin import arena_kind, arena_tree

STANDS, DRIVES = "state s1: Stop", "state s1: Move 4"
PADDED = DRIVES + " if false -> s2 state s2: Idle"
TURNS = [f"state s1: TurnLeft {degrees}" for degrees in range(1, 9)]


def choose(bodies, budget):
    world, kind = small_world("gate"), arena_kind()
    scorer = Scorer(world, kind, world.rewards["paper"])
    genomes = kind.encode([arena_tree(body) for body in bodies])
    return choose_champion(scorer, genomes, budget, derive(0, "champion"), lambda done: None)


@pytest.mark.parametrize("budget", [20_000, 123_457])
def test_the_best_wins_without_its_dead_code(budget):
    champion = choose([STANDS, *TURNS, PADDED], budget)
    assert champion.tree == arena_tree(DRIVES)
    assert budget / 2 < champion.agent_cycles <= budget


@pytest.mark.parametrize("budget", [0, 1, 49, 199, 200, 1001, 5999])
def test_the_budget_is_never_exceeded(budget):
    assert choose([STANDS, *TURNS, DRIVES], budget).agent_cycles <= budget


def test_with_no_budget_the_likeliest_wins():
    assert choose([STANDS, DRIVES], 0) == (arena_tree(STANDS), 0, 0)


def test_copies_of_one_behaviour_need_no_episodes():
    assert choose([PADDED, DRIVES, DRIVES], 10_000) == (arena_tree(DRIVES), 0, 0)


def test_it_names_the_first_finalist_that_behaves_as_the_champion():
    assert choose([STANDS, STANDS, PADDED, DRIVES], 10_000).finalist == 2


def test_a_tie_goes_to_the_smaller():
    longer = "state s1: Stop if h1 > 9 -> s2 state s2: Idle"
    assert choose([longer, STANDS], 10_000).tree == arena_tree(STANDS)
