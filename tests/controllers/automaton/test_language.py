import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassbot
from glassbot.controllers.automaton.kind import AutomatonKind
from glassbot.controllers.controller import Controller
from tests.controllers.automaton.twin import SMALL, arena_tree, automata

PLAIN = "world avoid\nstate go: Move 4\n  if h1 > 230 or h2 ~ h3 -> halt\nstate halt: Stop\n"


@given(automata())
def test_print_then_parse_gives_the_same_controller(tree):
    controller = Controller(AutomatonKind, tree, SMALL, None)
    assert glassbot.parse(str(controller)) == controller


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("h1 > 1 or h2 > 2 and h3 > 3", "h1 > 1 or (h2 > 2 and h3 > 3)"),
        ("H1>1 OR # why not\n TRUE", "h1 > 1 or true"),
        ("5 < h1 and 5 >= h2 and 5 !~ h3", "h1 > 5 and h2 <= 5 and h3 !~ 5"),
        ("h1 ≠ 1 or h1 ≤ 2 or h1 ≥ 3", "h1 != 1 or h1 <= 2 or h1 >= 3"),
        ("h1 ≈ 1 or h1 ≉ 2 or h1 == 3.0", "h1 ~ 1 or h1 !~ 2 or h1 = 3"),
    ],
)
def test_other_spellings_mean_the_same(written, meant):
    form = "state a: Stop if {} -> a"
    assert arena_tree(form.format(written)) == arena_tree(form.format(meant))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", " # note\r"),
        "\N{BYTE ORDER MARK}" + PLAIN,
        PLAIN.replace(" ", "\t"),
        PLAIN.replace("\n", " "),
    ],
)
def test_files_read_the_same_however_an_editor_saved_them(tmp_path, text):
    (path := tmp_path / "saved.fsm").write_bytes(text.encode())
    assert glassbot.load(path) == glassbot.parse(PLAIN)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("avoid", "avod", 1, "Did you mean 'avoid'?"),
        ("Move", "Mvoe", 2, "Did you mean 'Move'?"),
        ("Move 4", "Move", 2, "needs a value from 1 to 255"),
        ("Move 4", "Move 256", 2, "out of range"),
        ("Move 4", "Move 4.5", 2, "whole numbers"),
        ("Move 4", "Move 4, Stop", 2, "cannot be done at once"),
        ("h1", "hh1", 3, "Did you mean 'h1'?"),
        ("230", "1e999", 3, "out of range"),
        ("h1 >", "3 >", 3, "needs an input"),
        ("-> halt", "-> hlat", 3, "Did you mean 'halt'?"),
        ("->", "=>", 3, "'->'"),
        ("h1 > 230", "(" * 101 + "true" + ")" * 101, 3, "nest over 100"),
        ("state halt", "stat halt", 4, "Did you mean 'state'?"),
        ("state halt", "state GO", 4, "two states"),
        ("world avoid", "format 2", None, "format 2"),
        ("world avoid", "", None, "names no world"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, line, words):
    with pytest.raises(glassbot.InputError) as caught:
        glassbot.parse(PLAIN.replace(old, new))
    assert caught.value.line == line
    assert words in caught.value.problem


@given(st.data())
def test_a_damaged_file_is_read_or_refused_and_nothing_else(data):
    words = str(glassbot.parse(PLAIN)).split()
    for _ in range(data.draw(st.integers(1, 3))):
        place = data.draw(st.integers(0, len(words) - 1))
        words[place] = data.draw(st.sampled_from(["", "-1e99", "(", *words]) | st.text(max_size=3))
    try:
        controller = glassbot.parse(" ".join(words))
    except glassbot.InputError:
        return
    assert glassbot.parse(str(controller)) == controller
