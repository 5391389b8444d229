"""Whatever a file calls its things stays text in generated code."""

import json

import pytest

import glassbot
from tests.exports.fuzzylite import assert_same_outputs
from tests.exports.running import STRICT, as_module, call, needs, run_natively
from tests.exports.samples import decisions, readings_for, value_error

NAMES = """
    int class None self linux errno NAN bool known state readings in r math int16_t very max with
    c0_readings c0_robot a.b a_b aB a_b_2 _ __ _Bool größe grösse Größe2 距離 é e ﬁ fi2 unused
"""
UNIT = '*/ x /* ??/\n#error """ \' \\ \\N{x} \0 \r \N{RIGHT-TO-LEFT OVERRIDE} \ud800 {{ x }} %s \\'
WORLD = '*/"""\\x??/\x07\\'
DISTINCT = list({name.casefold(): name for name in NAMES.split()}.values())
SETS = ("and_", "very", "sin", "süß", "suß")


def declared(sets=""):
    unit = json.dumps(UNIT)
    inputs = [f"input {name}: integer 0 to 9 unit {unit} {sets}" for name in DISTINCT]
    actions = [
        f"actuator {name} action {name}: real 0 to 9 unit {unit} {sets}"
        for name in DISTINCT
        if name != "None"
    ]
    return "\n".join([*inputs, *actions])


def automaton():
    labels = [*(name.replace(".", "-") for name in DISTINCT), "1", "2nd"]
    states = [
        f"state {label}: {name if name != 'None' else 'int'} 3 if 4 < {name} -> {target}"
        f" if true -> {target}"
        for label, target, name in zip(labels, labels[1:] + labels, DISTINCT * 2, strict=False)
    ]
    return glassbot.parse("\n".join([f"world {WORLD}", *states, declared()]))


def rules():
    sets = " ".join(f"set {name}: {n} {n + 1} {n + 2} {n + 4}" for n, name in enumerate(SETS))
    lines = [
        f"if {name} is {word} then {name} {word}"
        for name in DISTINCT
        for word in SETS
        if name != "None"
    ]
    return glassbot.parse("\n".join([f"world {WORLD}", *lines, declared(sets)]))


@pytest.fixture(scope="module", params=[automaton, rules])
def case(request):
    controller = request.param()
    return controller, readings_for(controller, 80)


@needs("gcc", "g++")
def test_in_c(case, tmp_path):
    controller, table = case
    (found,) = run_natively([controller], [table], tmp_path)
    assert value_error(controller, table, found) < 1e-6
    call("gcc", *STRICT, "-std=gnu11", "-fsyntax-only", "c0.c", cwd=tmp_path)
    call("g++", "-Wall", "-Werror", "-fsyntax-only", "-x", "c++", "c0.h", cwd=tmp_path)


def test_in_python(case):
    controller, table = case
    module = as_module(controller)
    assert value_error(controller, table, decisions(controller, module.Controller(), table)) < 1e-6
    assert '*/"""\\x??/' in module.__doc__


@needs("fuzzylite")
def test_in_fll(tmp_path):
    controller = rules()
    assert_same_outputs(controller, readings_for(controller, 6), tmp_path)


@needs("gcc")
@pytest.mark.parametrize("stem", ["2 fast", "int", "output", "größe", "set", "glassbot"])
def test_a_files_name_is_a_prefix(stem, tmp_path):
    controller = glassbot.parse(
        "if x is Low then Decide Low input x: real 0 to 1 actuator a action Decide: real 0 to 1"
    )
    glassbot.export(controller, "c", out=tmp_path / f"{stem}.c")
    call("gcc", *STRICT, "-c", f"{stem}.c", cwd=tmp_path)
