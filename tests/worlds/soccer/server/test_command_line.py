"""`evaluate --server`, with a mock on loopback or with no server at all."""

from pathlib import Path

import pytest

from glassbot.worlds.soccer.server import link
from tests.cli.test_verbs import assert_refused, run  # noqa: F401
from tests.worlds.soccer.server.recording import address_of, loopback_socket, mock_server, recorded

# ruff: noqa: F811


@pytest.fixture(autouse=True)
def player(run, monkeypatch):
    monkeypatch.setattr(link, "PATIENCE", 0.5)
    Path("a.rules").write_text("world soccer if Ball is At then Kick High")


def assert_fails(run, server, words):
    status, output, errors = run(f"evaluate a.rules --server {server} --out new/score")
    assert (status, output) == (1, "")
    assert errors.splitlines()[-1].startswith("Error: ")
    assert words in errors
    assert not Path("new").exists()


def test_a_server_that_is_not_installed(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert_fails(run, "auto", "rcssserver is not on PATH")


def test_a_server_that_never_answers(run):
    with loopback_socket() as mute:
        assert_fails(run, address_of(mute), f"no rcssserver answers at {address_of(mute)}")


def test_a_server_that_falls_silent(run):
    with mock_server([*recorded()[:2], "player > (bye)"]) as address:
        assert_fails(run, address, "silent")


def test_a_server_with_other_noise_than_the_world(run):
    with mock_server([*recorded()[:3], "player > (bye)"]) as address:
        assert_fails(run, address, "world.noise is true")


def test_another_world_is_refused(run):
    assert_refused(run, "evaluate a.fsm --server auto --out score", "soccer world, not avoid")


def test_a_port_alone_is_refused(run):
    assert_refused(run, "evaluate a.rules --server 6000 --out score", "HOST:PORT")
