import os
from pathlib import Path

import pytest

from glassbot import GlassbotError
from glassbot.runs.executors.local import LocalProcesses


def test_a_call_whose_process_dies_is_done_again_but_not_for_ever():
    def die_once(mark):
        if not mark.exists():
            mark.touch()
            os._exit(1)
        return "done"

    with LocalProcesses(2) as workers:
        hopeless = workers.submit(os._exit, 1)
        unlucky = workers.submit(die_once, Path("mark").resolve())
        later = [workers.submit(abs, -number) for number in range(5)]
        assert unlucky.result() == "done"
        assert [future.result() for future in later] == [0, 1, 2, 3, 4]
        with pytest.raises(GlassbotError, match="died 3 times"):
            hopeless.result()
