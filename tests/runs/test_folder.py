import csv
from pathlib import Path

import pytest

from glassbot import InputError
from glassbot.runs.folder import claimed, default_path, locked
from glassbot.runs.tables import csv_lines
from tests.runs.helpers import contents, python

HOLDER = """
import pathlib, time
from glassbot.runs.folder import locked
with locked(pathlib.Path()):
    print("held", flush=True)
    time.sleep(600)
"""


def test_a_write_that_breaks_off_leaves_the_old_file():
    def pieces():
        yield "new"
        raise KeyboardInterrupt

    with claimed(Path("run"), "a", "old") as folder, pytest.raises(KeyboardInterrupt):
        folder.write("a", pieces())
    assert contents("run") == {".lock": b"", "a": b"old"}


def test_nothing_is_written_once_the_lock_is_gone():
    with claimed(Path("run"), "a", "old") as folder:
        pass
    with pytest.raises(KeyboardInterrupt):
        folder.write("a", "late")
    assert Path("run/a").read_text() == "old"


def test_a_lock_keeps_others_out_until_its_process_is_killed():
    with python("-c", HOLDER) as holder:
        assert holder.stdout.readline() == "held\n"
        for attempt in (locked(Path()), claimed(Path(), "a", "")):
            with pytest.raises(InputError, match="being written"), attempt:
                pass
    with claimed(Path(), "a", "mine"):
        assert Path("a").read_text() == "mine"


def test_bad_input_leaves_no_folder_but_never_removes_work():
    with pytest.raises(InputError), claimed(Path("deep/run"), "a", ""):
        raise InputError("bad")
    assert not Path("deep").exists()

    def work_and_fail(folder):
        folder.write("b", "work")
        raise InputError("bad")

    with pytest.raises(InputError), claimed(Path("run"), "a", "") as folder:
        work_and_fail(folder)
    assert set(contents("run")) == {".lock", "a", "b"}


def test_a_folder_of_other_things_is_left_untouched():
    Path("runs/mine").mkdir(parents=True)
    Path("runs/mine/.notes").touch()
    with pytest.raises(InputError, match="already exists"), claimed(Path("runs/mine"), "a", ""):
        pass
    assert set(contents("runs/mine")) == {".notes"}
    assert default_path("mine.toml", reusing="a") == Path("runs/mine-2")
    assert default_path("mine.toml", reusing=".notes") == Path("runs/mine")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+A1", "@SUM(A1)", "\t=1", "\r=1", " =1\n=2"])
def test_text_in_a_csv_file_is_no_formula(text):
    (header, _), (cell, number) = csv.reader(csv_lines([text, "n"], [{text: text, "n": -1.5}]))
    assert header == cell == "'" + " ".join(text.split())
    assert number == "-1.5"
