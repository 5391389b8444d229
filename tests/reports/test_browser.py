"""The pages in Chromium."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import glassbot
from glassbot.reports.replay import record_scored

HOSTILE = "</script><img src=x onerror=alert(1)>*/"


def picture(page, selector=".stage"):
    return page.locator(selector).first.evaluate("canvas => canvas.toDataURL()")


def marks(page, panel):
    found = page.locator(f".player .{panel} [data-firing]").all()
    return {
        int(item.get_attribute("data-part")): item.get_attribute("data-firing") for item in found
    }


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("world", ["avoid", "soccer"])
@pytest.mark.parametrize("kind", ["automaton", "fuzzy"])
def test_scrubbing_shows_what_was_recorded(scored, visit, kind, world):
    result = scored(kind, world)
    recording = record_scored(result)
    page, agent = visit(result.folder / "report.html"), recording.actions.shape[-1] - 1
    if agent:
        page.select_option(".follow", str(agent))
    activity, pictures = recording.activity[:, :, agent], set()
    row = recording.interface.input_places[result.controller.interface.inputs[0].name]
    for frame in [np.flatnonzero(activity[:, part] > 0)[-1] for part in (0, 1)]:
        page.fill(".scrub", str(frame))
        expected = {
            part: "decides" if share > 0 else "overruled"
            for part, share in enumerate(activity[frame])
            if share
        }
        assert marks(page, "listing") == marks(page, "diagram") == expected
        action = recording.interface.actuators[0].actions[recording.actions[frame, 0, agent]]
        assert page.inner_text(".decision").split()[0] == action.name
        reading = float(page.locator(".timeline .value").nth(1).inner_text())
        assert reading == pytest.approx(recording.readings[frame, row, agent], rel=0.005)
        pictures.add(picture(page))
    assert len(pictures) == 2


def test_it_plays_pauses_and_stops_at_the_end(evolved, visit):
    page = visit(evolved.folder / "report.html")
    page.select_option(".speed", "10")
    page.click(".play")
    expect(page.locator(".clock")).not_to_have_text("cycle 0")
    page.get_by_role("button", name="Pause").click()
    paused = page.inner_text(".clock")
    page.wait_for_timeout(300)
    assert page.inner_text(".clock") == paused == f"cycle {page.input_value('.scrub')}"
    page.fill(".scrub", "280")
    page.select_option(".speed", "160")
    page.click(".play")
    expect(page.locator(".clock")).to_have_text("cycle 299")
    expect(page.locator(".play")).to_have_text("Play")


def test_a_click_follows_the_robot_that_is_drawn_there(scored, visit):
    result = scored("automaton", "avoid")
    x, y, _ = record_scored(result).poses[0, :, 7]
    page = visit(result.folder / "report.html")
    box, before = page.locator(".stage").bounding_box(), picture(page, ".paths")
    scale = (box["height"] - 16) / 980
    place = {"x": box["width"] / 2 + (x - 720) * scale, "y": box["height"] / 2 - (y - 490) * scale}
    page.click(".stage", position={name: float(value) for name, value in place.items()})
    assert page.input_value(".follow") == "7"
    assert picture(page, ".paths") != before


def test_a_run_fits_a_phone_and_follows_the_colour_scheme(evolved, visit):
    inks = []
    for scheme in ("light", "dark"):
        page = visit(evolved.folder / "report.html", 360, scheme)
        assert fits(page)
        label = page.locator("#curves text").first
        inks.append((label.evaluate("text => getComputedStyle(text).fill"), picture(page)))
    assert all(light != dark for light, dark in zip(*inks, strict=True))


def test_the_policy_refuses_a_script_that_is_not_the_pages_own(evolved, browser):
    html, page = (evolved.folder / "report.html").read_text("utf-8"), browser.new_page()
    page.set_content(html.replace("<main>", "<script>window.foreign = true</script><main>"))
    page.wait_for_selector(".play:enabled")
    assert page.evaluate("window.foreign") is None


def test_a_name_stays_text(scored, visit, tmp_path):
    result = scored("automaton", "avoid")
    with pytest.raises(glassbot.InputError):
        glassbot.parse(f"state {HOSTILE}: Stop", "avoid")
    tree = result.controller.tree
    tree = replace(tree, states=(replace(tree.states[0], name=HOSTILE), tree.states[1]))
    own = result.controller
    result = replace(result, controller=glassbot.Controller(own.kind, tree, own.interface, HOSTILE))
    result.replay().save(tmp_path / "replay.html")
    (tmp_path / "cell.html").write_text(result._repr_html_(), "utf-8")
    for name in ("replay.html", "cell.html"):
        page = visit(tmp_path / name)
        assert f"state {HOSTILE}: Move 4" in page.inner_text("body")
        assert HOSTILE in page.locator("svg text").all_text_contents()
        assert page.locator("img").count() == 0


def test_a_comment_in_the_settings_stays_text(hover, visit, tmp_path):
    controller = glassbot.parse("if height is Low then Main High", "hover")
    folder = glassbot.evaluate(controller, episodes=1, out=tmp_path / "score").folder
    with (folder / "experiment.toml").open("a") as file:
        file.write(f"# {HOSTILE}\n")
    page = visit(glassbot.report(folder))
    assert HOSTILE in page.locator("#files").text_content()
    assert page.locator("img").count() == 0


def test_a_world_without_a_scene_shows_readings_and_decisions(hover, visit, tmp_path):
    text = "state a: Main 1, Side 0.5 if unknown beacon or height > 3 -> b state b: Cut"
    result = glassbot.evaluate(glassbot.parse(text, "hover"), episodes=1, out=tmp_path / "score")
    page = visit(result.folder / "report.html", 360)
    assert page.locator(".stage, #trajectories").count() == 0
    assert fits(page)
    decisions = set()
    for frame in range(1, int(page.get_attribute(".scrub", "max")), 2):
        page.fill(".scrub", str(frame))
        decisions.add(page.inner_text(".decision"))
    assert decisions == {"Main 1, Side 0.5", "Cut, none"}
    with pytest.raises(glassbot.InputError, match="describes its scene"):
        glassbot.report(result.folder, animation=tmp_path / "a.svg")


def test_an_empty_controller_and_a_single_cycle_have_a_page(visit, tmp_path):
    controller, settings = glassbot.parse("world avoid"), {"world.cycles": 1}
    result = glassbot.evaluate(controller, episodes=1, settings=settings, out=tmp_path / "score")
    page = visit(glassbot.report(result.folder, animation=tmp_path / "a.svg"))
    page.click(".play")
    assert page.inner_text(".decision") == "none"


def test_replays_in_one_notebook_leave_each_other_alone(scored, visit, tmp_path):
    results = [scored("automaton", "avoid")] * 2 + [scored("fuzzy", "soccer")]
    cells = "".join(result.replay()._repr_html_() for result in results)
    (tmp_path / "notebook.html").write_text(cells, "utf-8")
    page = visit(tmp_path / "notebook.html")
    first, second, third = (page.frame_locator("iframe").nth(place) for place in range(3))
    expect(third.locator(".play")).to_be_enabled()
    third.locator(".scrub").fill("50")
    first.locator(".play").click()
    expect(first.locator(".clock")).not_to_have_text("cycle 0")
    expect(second.locator(".clock")).to_have_text("cycle 0")
    expect(third.locator(".clock")).to_have_text("cycle 50")


def test_the_animation_moves_as_recorded(scored, visit, tmp_path):
    result = scored("automaton", "avoid")
    recording = record_scored(result)
    glassbot.report(result.folder, animation=tmp_path / "moving.svg")
    page, frame = visit(tmp_path / "moving.svg"), np.flatnonzero(recording.activity[:, 1, 0])[0]
    x, y, fills = page.evaluate(
        """seconds => {
            const svg = document.documentElement;
            svg.pauseAnimations();
            svg.setCurrentTime(seconds);
            const { e, f } = svg.querySelector("animateTransform").parentElement.getCTM();
            const boxes = [...svg.querySelectorAll("[data-part] rect")];
            return [e, f, boxes.map((box) => getComputedStyle(box).fill)];
        }""",
        (int(frame) + 0.2) / 40,
    )
    assert [3 * (x - 12), 980 - 3 * (y - 12)] == pytest.approx(recording.poses[frame, :2, 0], abs=5)
    assert fills == ["rgb(243, 245, 248)", "rgb(185, 210, 251)"]


def test_a_studys_page_fits_a_phone_and_its_names_stay_text(visit, tmp_path):
    names = [HOSTILE, "=$x^{$ 状態", "_"]
    lines = [f"'{name}' = {{ search.mates = {place + 2} }}" for place, name in enumerate(names)]
    (tmp_path / "study.toml").write_text(
        "\n".join(
            [
                "world = { name = 'avoid', cycles = 100 }",
                "search.cycles = 2000\nscore.episodes = 1\n[study]\nseeds = 2\ncontrol = '_'",
                "[study.variants]",
                *lines,
            ]
        ),
        "utf-8",
    )
    study = glassbot.study(tmp_path / "study.toml", out=tmp_path / "study", jobs=1)
    page = visit(study.folder / "report.html", 360, "dark")
    assert page.locator("tbody th").all_text_contents() == names
    assert set(names) <= set(page.locator("svg text").all_text_contents())
    assert page.locator("img").count() == 0
    assert fits(page)
