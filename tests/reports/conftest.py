import shutil
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

import glassbot
from glassbot.worlds import WORLDS

_SHORT = {"search.cycles": 6000, "world.cycles": 300, "world.robots": 8, "score.episodes": 2}
_CONTROLLERS = {
    ("automaton", "avoid"): "state go: Move 4 if h1 > 200 -> turn state turn: TurnLeft 30",
    ("fuzzy", "avoid"): "if h1 is not VeryLow or h1 is VeryLow then Move Low "
    "if h1 is High then TurnLeft Low",
    ("automaton", "soccer"): "state fetch: GoToBall 60 if Ball.distance < 1 -> shoot "
    "state shoot: KickTowardMyGoal 100",
    ("fuzzy", "soccer"): "if Ball is not At then GoToBall High if Ball is At then Kick High",
}


@pytest.fixture(scope="session")
def evolved(tmp_path_factory):
    return glassbot.evolve("paper-avoid", settings=_SHORT, out=tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="session")
def scored(tmp_path_factory):
    """By kind and world. Each controller's first part drives, and its second is rarer."""

    @cache
    def scored(kind, world):
        controller = glassbot.parse(_CONTROLLERS[kind, world], world)
        out = tmp_path_factory.mktemp("score")
        return glassbot.evaluate(controller, episodes=2, settings={"world.cycles": 600}, out=out)

    return scored


@pytest.fixture
def hover(monkeypatch):
    """Registers a world that has no scene."""
    for name, entries in vars(WORLDS).items():
        if isinstance(entries, dict):
            monkeypatch.setattr(WORLDS, name, dict(entries))
    WORLDS.register("hover", "tests.contract.hover:Hover", "")


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a file with no network. Any console message, error or further request fails."""
    context, complaints = browser.new_context(offline=True), []

    def visit(path, width=1280, scheme="light"):
        page, address = context.new_page(), path.as_uri()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("request", lambda request: request.url == address or complaints.append(request))
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.goto(address)
        if page.locator(".play").count():
            page.wait_for_selector(".play:enabled")
        return page

    yield visit
    context.close()
    assert complaints == []
