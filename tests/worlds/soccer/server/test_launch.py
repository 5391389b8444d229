"""Starting and stopping a server, with a stand-in on PATH."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from glassbot.core.errors import GlassbotError
from glassbot.worlds.soccer.server import launch as launching
from glassbot.worlds.soccer.server.launch import launch

# Answers one datagram with its process id and the interfaces that are up, then waits or dies.
STAND_IN = """
import fcntl, os, socket, struct, sys, time
if "server::bad=1" in sys.argv:
    sys.exit("no such option")
door = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
door.bind(("127.0.0.1", 6000))
flags = lambda name: fcntl.ioctl(door, 0x8913, struct.pack("16s24x", name.encode()))[16]
up = [name for _, name in socket.if_nameindex() if flags(name) & 1]
door.sendto(" ".join([str(os.getpid()), *up]).encode(), door.recvfrom(99)[1])
time.sleep(60)
"""
PARENT = """
import time
from glassbot.worlds.soccer.server.launch import launch
from tests.worlds.soccer.server.test_launch import greet
with launch({}) as endpoints:
    print(greet(endpoints)[0], flush=True)
    time.sleep(60)
"""


def namespaces_allowed():
    return sys.platform == "linux" and any(
        subprocess.run(["unshare", flags, "true"], capture_output=True).returncode == 0
        for flags in ("-n", "-rn")
    )


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    program = tmp_path / "rcssserver"
    program.write_text(f"#!{sys.executable}\n{STAND_IN}")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TMPDIR", str(tmp_path))


def greet(endpoints):
    endpoints.player.settimeout(5)
    endpoints.player.sendto(b"hello", endpoints.address)
    process, *interfaces = endpoints.player.recv(999).decode().split()
    return int(process), interfaces


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def check_isolated_and_stopped_on_ctrl_c():
    try:
        with launch({}) as endpoints:
            process, interfaces = greet(endpoints)
            assert interfaces == ["lo"]
            assert (
                Path(f"/proc/{process}/ns/net").readlink() != Path("/proc/self/ns/net").readlink()
            )
            raise KeyboardInterrupt
    except KeyboardInterrupt:
        assert not is_running(process)


def check_dies_with_a_killed_parent():
    root = Path(__file__).parents[4]
    with subprocess.Popen(
        [sys.executable, "-c", PARENT], stdout=subprocess.PIPE, cwd=root
    ) as parent:
        process = int(parent.stdout.readline())
        assert is_running(process)
        parent.kill()
    deadline = time.monotonic() + 5
    while is_running(process) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not is_running(process)


def check_last_words_are_passed_on():
    with pytest.raises(GlassbotError, match=r"status 1.*no such option"), launch({"bad": "1"}):
        pass


def check_refused():
    with pytest.raises(GlassbotError, match=r"none can be made.*HOST:PORT"), launch({}):
        pass


@pytest.mark.usefixtures("stand_in")
def test_a_server_runs_isolated_and_never_outlives_its_caller_or_else_is_refused():
    if namespaces_allowed():
        check_isolated_and_stopped_on_ctrl_c()
        check_dies_with_a_killed_parent()
        check_last_words_are_passed_on()
    else:
        check_refused()


@pytest.mark.usefixtures("stand_in")
def test_a_server_is_refused_where_no_namespace_can_be_made(tmp_path, monkeypatch):
    # With a flag that Linux does not know, unshare fails as it does where it is forbidden.
    script = Path(launching.__file__).with_name("isolate.py").read_text()
    (tmp_path / "isolate.py").write_text(script.replace("NEWNET = 0x40000000", "NEWNET = 1"))
    monkeypatch.setattr(launching, "__file__", str(tmp_path / "launch.py"))
    check_refused()


def test_a_missing_server(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GlassbotError, match="not on PATH"), launch({}):
        pass
