import pytest

import glassbot
from tests.runs.helpers import STUDY


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def study_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("study") / "small.toml"
    file.write_text(STUDY)
    return file


@pytest.fixture(scope="session")
def unbroken(study_file):
    """The study on one core, which every other way to do it must equal."""
    return glassbot.study(study_file, jobs=1, out=study_file.with_name("unbroken"))
