import json
from pathlib import Path

import pytest

import glassbot
from tests.cli.test_verbs import EXAMPLE, assert_refused, run  # noqa: F401

PADDED = f"{EXAMPLE}  if h1 > 240 -> lost\nstate lost: Stop\n"


def test_verify_exits_by_its_verdict(run):  # noqa: F811
    Path("b.fsm").write_text(PADDED)
    Path("c.fsm").write_text("world avoid state a: Stop")
    status, output, _ = run("verify b.fsm")
    assert (status, output) == (0, f"{glassbot.verify('b.fsm')}\n")
    assert "State lost is never reached." in output
    assert run("verify a.fsm --same-as b.fsm --never Stop")[0] == 0
    assert run("verify c.fsm --never Move")[0] == 0
    assert run("verify c.fsm")[0] == 1
    status, output, _ = run("verify a.fsm --never Stop --never Move --json")
    assert (status, json.loads(output)) == (1, glassbot.verify("a.fsm", ["Stop", "Move"]).to_dict())
    assert json.loads(output)["findings"][1]["steps"][0]["decision"] == "Move 4"


def test_simplify_prints_a_file_or_saves_it(run):  # noqa: F811
    Path("b.fsm").write_text(PADDED)
    status, output, errors = run("simplify b.fsm")
    assert (status, output) == (0, str(glassbot.load("a.fsm")))
    assert "states 3 -> 2" in errors
    assert run("simplify b.fsm --out c.fsm")[0] == run("simplify b.fsm --out c.fsm")[0] == 0
    assert Path("c.fsm").read_text() == output
    assert_refused(run, "simplify b.fsm --out b.fsm", "b.fsm", "--overwrite")
    assert Path("b.fsm").read_text() == PADDED
    report = json.loads(run("simplify b.fsm --out b.fsm --overwrite --json")[1])
    assert Path("b.fsm").read_text() == report["controller"] == output


def test_simplify_reports_its_cost_as_json(run):  # noqa: F811
    line = "simplify a.fsm --tolerance 0.01 --set world.cycles=100 --set score.episodes=1 --json"
    cost = json.loads(run(line)[1])["cost"]
    assert (cost["episodes"], cost["reward"]["difference"]["low"]) == (1, None)


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("verify a.fsm --never Mvoe", "Did you mean 'Move'?"),
        ("verify a.fsm --never Move>", "'when'"),
        ("verify a.fsm --same-as missing.fsm", "missing.fsm"),
        ("simplify a.fsm --tolerance 5", "0.05"),
        ("simplify a.fsm --tolerance nan", "share"),
        ("simplify a.fsm --set world.robots=3", "tolerance"),
        ("simplify a.fsm --tolerance 0.1 --out a.fsm", "--overwrite"),
        ("simplify a.fsm --out b.rules", ".fsm"),
        ("simplify a.fsm --out missing/b.fsm", "folder"),
    ],
)
def test_bad_input_is_refused(run, line, word):  # noqa: F811
    assert_refused(run, line, word)
