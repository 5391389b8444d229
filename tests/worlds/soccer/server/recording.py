"""A recorded conversation with rcssserver, and a mock that plays the server's part in it.

Each line is a client's name, ">" for what it sent or "<" for what it received, and the message.
After a change to the skills, record it again, with rcssserver on PATH:

    python -m tests.worlds.soccer.server.recording
"""

import socket
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Thread

from glassbot.core.random import derive_many
from glassbot.worlds.soccer.server.client import NOISES, Endpoints, join
from glassbot.worlds.soccer.server.launch import launch
from glassbot.worlds.soccer.server.world import ServerSoccer
from glassbot.worlds.soccer.world import Soccer, SoccerSettings
from tests.worlds.soccer.play import Games, chase

PATH = Path(__file__).parents[3] / "data" / "rcssserver" / "conversation.txt"
WORLD = Soccer(SoccerSettings(noise=False, cycles=200))
KEYS = derive_many(1, "conversation", 1)


def recorded():
    return PATH.read_text().splitlines()


def loopback_socket():
    channel = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    channel.bind(("127.0.0.1", 0))
    channel.settimeout(60)
    return channel


def address_of(channel):
    return "{}:{}".format(*channel.getsockname())


@contextmanager
def mock_server(lines):
    """Give the mock's address, and afterwards check that the clients said exactly their part."""
    with ExitStack() as stack:
        doors = {name: stack.enter_context(loopback_socket()) for name in ("player", "trainer")}
        own = {name: stack.enter_context(loopback_socket()) for name in doors}
        trainer_port = f"(coach_port {doors['trainer'].getsockname()[1]})"
        clients, said = {}, []

        def serve():
            for name, way, text in (line.split(" ", 2) for line in lines):
                if way == "<":
                    text = text.replace("(coach_port 6001)", trainer_port)
                    own[name].sendto(f"{text}\0".encode(), clients[name])
                else:
                    ports = doors if text.startswith("(init ") else own
                    datagram, clients[name] = ports[name].recvfrom(999)
                    said.append(f"{name} > {datagram.decode()}")

        thread = Thread(target=serve, daemon=True)
        thread.start()
        yield address_of(doors["player"])
        thread.join(timeout=5)
        assert said == [f"{line}\0" for line in lines if line.split()[1] == ">"]


class Tapped:
    """A socket that notes what passes through it."""

    def __init__(self, name, channel, lines):
        self.name, self.channel, self.lines = name, channel, lines

    def __getattr__(self, attribute):
        return getattr(self.channel, attribute)

    def note(self, way, datagram):
        self.lines.append(f"{self.name} {way} " + datagram.decode().rstrip("\0\n"))
        return datagram

    def send(self, datagram):
        self.channel.send(self.note(">", datagram))

    def sendto(self, datagram, address):
        self.channel.sendto(self.note(">", datagram), address)

    def recv(self, size):
        return self.note("<", self.channel.recv(size))

    def recvfrom(self, size):
        datagram, address = self.channel.recvfrom(size)
        return self.note("<", datagram), address


def record():
    lines = []
    with launch(dict.fromkeys(NOISES, "0")) as (player, trainer, address):
        tapped = Tapped("player", player, lines), Tapped("trainer", trainer, lines)
        with join(Endpoints(*tapped, address), noise=False) as client:
            Games(ServerSoccer(WORLD, client), KEYS).finish(chase)
    # What the player skips before its first cycle depends on timing.
    backlog = slice(lines.index("trainer < (ok recover)") + 1, lines.index("player > (done)"))
    del lines[backlog]
    return lines


if __name__ == "__main__":
    # The first run compiles, during which the server goes on alone.
    record()
    PATH.write_text("".join(f"{line}\n" for line in record()))
