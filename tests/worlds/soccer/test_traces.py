"""The embedded pitch against recordings of rcssserver. tests/data/rcssserver describes them."""

import json
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from glassbot.core.angles import wrap
from glassbot.core.jit import kernel
from glassbot.core.random import derive_many
from glassbot.worlds.soccer import pitch, vision
from glassbot.worlds.soccer.bodies import BALL, DASH, KICK, NO_COMMAND, TURN
from glassbot.worlds.soccer.lanes import LANES

DATA = Path(__file__).parents[2] / "data" / "rcssserver"
TRACES = sorted(DATA.glob("*.jsonl"))
EXPERIMENTS = json.loads((DATA / "noise_stats.json").read_text())["experiments"]

TOLERANCES = {
    **{"x": 1e-4, "y": 1e-4, "vx": 1e-5, "vy": 1e-5, "body": 1e-3},
    **{"stamina": 0.01, "effort": 1e-5, "recovery": 1e-5, "capacity": 1},
}
VIEW_ANGLES = {"narrow": 60, "normal": 120, "wide": 180}
OLD_VIEW_ANGLES = {"narrow": 45, "normal": 90, "wide": 180}
GOALS = {"g r": 52.5, "g l": -52.5}

step = kernel(pitch.step)


def field(name):
    return "facing" if name == "body" else name


def set_up(ball, players, copies=1):
    pitches = pitch.new_pitches(derive_many(0, "test", copies), len(players))
    for number, state in enumerate([ball, *players]):
        for name, value in state.items():
            pitches[field(name)][:, number] = value
    return pitches


def play(pitches, commands, cycle, noise):
    for number, text in enumerate(commands, start=BALL + 1):
        command, power, angle = parse_command(text)
        for name, value in {"command": command, "power": power, "angle": angle}.items():
            pitches[name][:, number] = value
    for page in pitches:
        step(page, LANES, cycle, noise)


def parse_command(text):
    """Only the first body command of a cycle counts."""
    found = re.search(r"\((dash|turn|kick) ([^()]*)\)", text or "")
    if not found:
        return NO_COMMAND, 0, 0
    first, second = [*map(float, found[2].split()), 0][:2]
    if found[1] == "turn":
        return TURN, 0, first
    return DASH if found[1] == "dash" else KICK, first, second


def replay(path):
    """The header, the rows, and the bodies before the first cycle and after each."""
    header, *rows = map(json.loads, path.read_text().splitlines())
    pitches = set_up(header["ball"], header["players"])
    states = [pitches[0].copy()]
    for row in rows:
        play(pitches, row["cmd"], row["cycle"], noise=0.0)
        states.append(pitches[0].copy())
    return header, rows, states


def check_states(rows, states):
    for row, bodies in zip(rows, states[1:], strict=True):
        for number, recorded in enumerate([row["ball"], *row["players"]]):
            for name, value in recorded.items():
                error = bodies[number][field(name)][0] - value
                error = wrap(error) if name == "body" else error
                # Six digits of a figure past 100 m are coarser than the tolerance.
                tolerance = max(TOLERANCES[name], 5.1e-6 * abs(value))
                assert abs(error) <= tolerance, f"cycle {row['cycle']}, body {number}, {name}"


def check_referee(header, states):
    calls = [pitch.call(bodies[BALL], 0) for bodies in states[1:]]
    first = next(((cycle, call) for cycle, call in enumerate(calls, 1) if call), None)
    expected = None
    if header["referee"]:
        # The referee names the team that scored, and the left team attacks the right goal.
        scorer = re.search(r"goal_([lr])_\d", header["referee"]["hear"])
        goals = {"l": pitch.IN_RIGHT_GOAL, "r": pitch.IN_LEFT_GOAL}
        expected = header["referee"]["cycle"], goals[scorer[1]] if scorer else pitch.OUT
    assert first == expected


def check_vision(header, rows, states):
    angles = VIEW_ANGLES if header["protocol"] >= 18 else OLD_VIEW_ANGLES
    for row in rows:
        for viewer, messages in enumerate(row["see"], start=BALL + 1):
            for message in messages:
                bodies = states[int(message.split()[1].rstrip(")")) - header["start_time"]]
                recorded = parse_see(message)
                views = nudged_views(bodies, viewer, angles[header["view"]])
                assert any(agree(recorded, view) for view in views), (
                    f"{recorded} is not {view_of(bodies, viewer, angles[header['view']])} "
                    f"in cycle {row['cycle']}"
                )


def parse_see(message):
    """The ball, goals and players, as (kind, [distance, bearing])."""
    found = re.findall(r"\(\((b|B|g [lr]|G|p|P)(?: [^()]*)?\) ([^()]*)\)", message)
    return [
        (kind, [float(word) for word in words.split() if not word.isalpha()][:2])
        for kind, words in found
    ]


def view_of(bodies, viewer, view_angle):
    me = bodies[viewer]
    things = [(name, x, 0.0, vision.FOR_LANDMARKS) for name, x in GOALS.items()]
    things += [
        ("b" if number == BALL else "p", it.x[0], it.y[0], vision.FOR_BODIES)
        for number, it in enumerate(bodies)
        if number != viewer
    ]
    view = []
    for name, x, y, scale in things:
        seen = vision.sight(me, 0, x, y, view_angle)
        distance = vision.reported(seen.distance, scale)
        if seen.named:
            view.append((name, [distance, seen.bearing]))
        elif seen.noticed:
            view.append((name[0].upper(), [distance, seen.bearing]))
    return view


def nudged_views(bodies, viewer, view_angle):
    """Scripted scenes land exactly between two roundings, where the last bit decides."""
    for turn, widen in product([0, 1e-8, -1e-8], repeat=2):
        nudged = bodies.copy()
        nudged["facing"] += turn
        for name in ("x", "y"):
            nudged[name] *= 1 + widen / 1000
        yield view_of(nudged, viewer, view_angle + widen)


def agree(recorded, view):
    def same(one, other):
        pairs = zip(one[1], other[1], strict=True)
        return one[0] == other[0] and all(abs(wrap(a - b)) < 1e-3 for a, b in pairs)

    return (
        len(recorded) == len(view)
        and all(any(same(one, other) for other in view) for one in recorded)
        and all(any(same(one, other) for one in recorded) for other in view)
    )


@pytest.mark.parametrize("path", TRACES, ids=lambda path: path.stem)
def test_pitch_replays_the_trace(path):
    header, rows, states = replay(path)
    check_states(rows, states)
    check_referee(header, states)
    check_vision(header, rows, states)


def test_the_normal_view_is_the_one_that_the_world_has():
    header, rows, _ = replay(DATA / "01_dash_powers.jsonl")
    seen = [row["cycle"] for row in rows if row["see"][0]]
    assert set(np.diff(seen)) == {vision.CYCLES_BETWEEN_SEES}
    assert VIEW_ANGLES[header["view"]] == vision.VIEW_ANGLE


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_noise_has_the_recorded_spread(name):
    experiment = EXPERIMENTS[name]
    pitches = set_up(experiment["ball"], [experiment["player"]], copies=64 * LANES)
    commands = [text for text, repeats in experiment["script"] for _ in range(repeats)]
    for cycle, text in enumerate(commands):
        play(pitches, [text], cycle, noise=1.0)
    measured = pitches[:, BALL if experiment["measured"] == "ball" else BALL + 1]
    for quantity, recorded in experiment["stats"].items():
        values = measured[field(quantity)]
        assert values.std() == pytest.approx(recorded["sd"], rel=0.1), quantity
        margin = 4 * recorded["sd"] * (1 / experiment["n"] + 1 / values.size) ** 0.5
        assert values.mean() == pytest.approx(recorded["mean"], abs=margin + 1e-5), quantity
