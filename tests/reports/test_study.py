import csv
import shutil
from contextlib import contextmanager
from statistics import mean

import pytest

import glassbot
from glassbot.reports import plots
from glassbot.reports.study import general, papers

SWARM = {"search.cycles": 3000, "world.cycles": 200, "score.episodes": 1, "search.mates": 4}
SOCCER = {"search.population": 200, "search.generations": 4, "score.episodes": 1}


@pytest.fixture(scope="module")
def swarm(tmp_path_factory):
    settings, out = SWARM | {"controller.mutations": "original"}, tmp_path_factory.mktemp("swarm")
    return glassbot.study("paper-swarm", seeds=2, settings=settings, out=out, jobs=1)


@pytest.fixture
def drawn(monkeypatch):
    """The axes of a folder's plots, the last of each name."""
    found = {}

    @contextmanager
    def drawing(plot, *arguments, **options):
        with plots.drawing(plot, *arguments, **options) as found[plot.name]:
            yield found[plot.name]

    def drawn(folder):
        glassbot.report(folder)
        return found

    for module in (general, papers):
        monkeypatch.setattr(module, "drawing", drawing)
    return drawn


def test_figure_5_has_the_studys_own_means(swarm, drawn):
    summary = [row for row in swarm.summary if row["variant"].startswith("gate")]
    means = [row["mean"] for row in summary if row["figure"].startswith("successful")]
    axes = drawn(swarm.folder)
    assert [bar.get_width() for bar in axes["success"].patches] == pytest.approx(means)
    collisions = [row["mean"] for row in summary if row["figure"] == "collisions"]
    assert list(axes["collisions"].lines[-1].get_xdata()) == collisions
    page = (swarm.folder / "report.html").read_text("utf-8")
    assert page.index("Figure 4") < page.index("Results in gate") < page.index("Figure 5")


def test_figures_9_to_11_have_the_chapters_fitness_and_counts(drawn, tmp_path):
    study = glassbot.study("paper-soccer-trials", seeds=2, settings=SOCCER, out=tmp_path, jobs=1)
    rows = list(csv.DictReader((tmp_path / "curves.csv").read_text().splitlines()))
    axes = drawn(study.folder)
    for name, column in ("figure-9", "mean_fitness"), ("figure-10", "best_fitness"):
        points = [value for line in axes[name].lines for value in line.get_ydata()]
        assert points == [1 - float(row[column]) for row in rows]
    tops, _, bottoms = axes["figure-11"].patches[2].get_data()
    ones = [mean(int(row["goals_1"]) for row in rows[place::4]) for place in range(4)]
    assert any(ones)
    assert list(tops - bottoms) == ones
    assert (tmp_path / "plots" / "soccer-figure-11.svg").read_text("utf-8").startswith("<?xml")


def test_new_plots_replace_old_ones_and_no_others(swarm, tmp_path):
    folder = shutil.copytree(swarm.folder, tmp_path / "copy")
    before = {path.name: path.read_bytes() for path in (folder / "plots").iterdir()}
    (folder / "plots" / "avoid-success.svg").rename(folder / "plots" / "stale.svg")
    (folder / "plots" / "mine.svg").write_text("<svg/>")
    glassbot.report(folder)
    after = {path.name: path.read_bytes() for path in (folder / "plots").iterdir()}
    assert after == before | {"mine.svg": b"<svg/>"}


@pytest.mark.parametrize("name", ["study.toml", "study.json", "runs.csv", "curves.csv"])
@pytest.mark.parametrize("contents", [None, b"\xff{", b"[1]\n[]\n"])
def test_a_damaged_file_is_refused(swarm, tmp_path, name, contents):
    folder = shutil.copytree(swarm.folder, tmp_path / "copy")
    (folder / name).unlink()
    if contents:
        (folder / name).write_bytes(contents)
    with pytest.raises(glassbot.InputError):
        glassbot.report(folder)
