import json
import shutil
import sys

import pytest

import glassbot
from glassbot.cli.main import main
from glassbot.reports import replay
from glassbot.reports.curves import learning_curves

FILES = ["experiment.toml", "best.fsm", "result.json", "history.csv", "population.json"]


@pytest.fixture
def folder(evolved, tmp_path):
    return shutil.copytree(evolved.folder, tmp_path / "copy")


def test_the_verb_rebuilds_the_same_page_from_the_files(evolved, folder, monkeypatch, capsys):
    (folder / "report.html").unlink()
    monkeypatch.setattr(sys, "argv", ["glassbot", "report", str(folder), "--json"])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert json.loads(capsys.readouterr().out) == {"report": str(folder / "report.html")}
    assert (folder / "report.html").read_bytes() == (evolved.folder / "report.html").read_bytes()


def test_a_run_shows_its_measures_curves_and_ages(evolved):
    page = (evolved.folder / "report.html").read_text("utf-8")
    _, low, high = evolved.measures["speed"]
    assert f"95%: {low:.3f} to {high:.3f}" in page
    assert 'aria-label="Fitness"' in page
    assert ">age " in page.partition('id="raw"')[2]
    assert "Gate passes" not in [plot.title for plot in learning_curves(evolved)]


def test_the_champion_with_ages_is_the_one_that_was_scored(evolved):
    assert glassbot.verify(evolved.raw.controller, same_as=evolved.controller).ok
    assert glassbot.resume(evolved.folder).raw == evolved.raw


def test_a_score_shows_a_trap_and_fuzzy_sets(scored, tmp_path):
    settings = {"world.cycles": 10}
    result = glassbot.evaluate("examples/stuck.fsm", settings=settings, out=tmp_path / "a")
    (finding,) = glassbot.verify(result.controller).findings
    page = (result.folder / "report.html").read_text("utf-8")
    assert finding.sentence in page
    assert "status fails" in page
    rules = (scored("fuzzy", "soccer").folder / "report.html").read_text("utf-8")
    assert "<title>0, 0, 0.7, 1.2</title>" in rules


def test_a_report_that_fails_loses_nothing_and_resume_adds_it(tmp_path, monkeypatch, caplog):
    settings = {"search.cycles": 1000, "world.cycles": 10}
    with monkeypatch.context() as patch:
        patch.setattr("glassbot.reports.run.run_page", lambda run: 1 / 0)
        result = glassbot.evolve("paper-avoid", settings=settings, out=tmp_path / "run")
    assert "their report is not: division by zero" in caplog.text
    assert {path.name for path in result.folder.glob("[!.]*")} == set(FILES)
    assert "Report:" not in repr(result)
    assert glassbot.resume(result.folder).measures == result.measures
    assert repr(result).endswith(f"Report: {result.folder / 'report.html'}")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("contents", [None, b"\xff{", b"[1]\n[]\n"])
def test_a_damaged_file_is_refused_and_the_old_page_stays(folder, name, contents):
    before = (folder / "report.html").read_bytes()
    (folder / name).unlink()
    if contents:
        (folder / name).write_bytes(contents)
    with pytest.raises(glassbot.InputError):
        glassbot.report(folder)
    assert (folder / "report.html").read_bytes() == before


@pytest.mark.parametrize("value", [None, "<b>", -1, 1e999, [], {"a": []}])
def test_any_stored_value_gives_a_page_or_our_own_error(folder, value):
    (folder / "history.csv").write_text("")
    stored = json.loads((folder / "result.json").read_text())
    changes = [{key: value} for key in stored]
    changes += [{"search": {key: value}} for key in ("robots", "mutations", "successful_robots")]
    changes += [{"measures": {"speed": {"mean": value, "low": value, "high": 1}}}]
    for change in changes:
        (folder / "result.json").write_text(json.dumps(stored | change))
        try:
            page = glassbot.report(folder).read_text("utf-8")
        except glassbot.InputError:
            continue
        assert page.count("<b>") == page.count("</b>")


def test_the_largest_automaton_in_a_large_swarm_stays_under_3_mb(tmp_path):
    lines = [
        f"state s{n}: Move {n + 1} if h1 > {n} or h2 < h3 or h4 ~ 7 -> s{(n + 1) % 96} "
        f"if h5 < {n + 9} and h6 != h7 -> s{n * 37 % 96}"
        for n in range(96)
    ]
    settings = {"world.robots": 6000, "world.width": 14400.0, "world.height": 9800.0}
    controller, settings["world.cycles"] = glassbot.parse("\n".join(lines), "avoid"), 200
    result = glassbot.evaluate(controller, episodes=1, settings=settings, out=tmp_path / "a")
    page = (result.folder / "report.html").read_text("utf-8")
    assert len(page.encode()) < 3_000_000
    assert "5,000 of the 6,000 robots are drawn" in page
    with pytest.raises(glassbot.InputError, match="agents at most"):
        glassbot.report(result.folder, animation=tmp_path / "a.svg")


def test_a_recording_that_takes_too_much_room_loses_its_end(scored, monkeypatch):
    result = scored("automaton", "avoid")
    assert "All 600 cycles" in result.replay().html
    monkeypatch.setattr(replay, "_MOST_BYTES", 30_000)
    assert "The first" in (html := result.replay().html)
    assert len(html.partition('type="application/json">')[2].partition("<")[0]) < 35_000


def test_any_scored_episode_can_be_replayed(scored):
    result = scored("automaton", "avoid")
    speeds = [replay.record_scored(result, episode).counters[-1, 1].mean() for episode in range(2)]
    assert sum(speeds) / (2 * 4 * 600) == pytest.approx(result.measures["speed"].mean)
    assert "scored episode 2" in result.replay(1).html
    with pytest.raises(glassbot.InputError, match="from 0 to 1"):
        result.replay(2)


def test_a_controller_displays_with_no_script_and_at_any_size():
    html = glassbot.load("examples/chase.rules")._repr_html_()
    assert "<svg" in html
    assert "<script" not in html
    huge = glassbot.parse("\n".join(f"state s{n}: Stop" for n in range(700)), "avoid")
    assert "Not drawn" in huge._repr_html_()
