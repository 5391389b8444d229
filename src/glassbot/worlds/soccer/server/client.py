"""A player and a trainer that step a synchronous server together, one cycle at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from socket import socket
from threading import Event, Thread
from typing import NamedTuple

from glassbot.core.errors import GlassbotError
from glassbot.worlds.soccer.server.link import Address, Link
from glassbot.worlds.soccer.server.messages import (
    TEAM,
    Positions,
    View,
    read_init,
    read_kicks,
    read_look,
    read_parameters,
    read_see,
)

MODES = {"synch_mode": "true", "coach": "true", "coach_w_referee": "false"}
NOISES = ("ball_rand", "player_rand", "kick_rand")

# The server exits when it has had no answer for 25 s.
_SECONDS_BETWEEN_HEARTBEATS = 5.0
_MOST_CYCLES_UNTIL_A_SEE = 10


class Endpoints(NamedTuple):
    """A socket for each client, and the address at which the server takes players."""

    player: socket
    trainer: socket
    address: Address


class Report(NamedTuple):
    """What the two clients learn after a cycle."""

    view: View | None
    kicked: bool
    positions: Positions


class Client:
    def __init__(self, player: Link, trainer: Link, shirt: int) -> None:
        self.player = player
        self.trainer = trainer
        self.shirt = shirt
        self._kicks = 0
        self._idle = True

    def cycle(self, command: str) -> Report:
        """Give the player's body command, and let one cycle pass."""
        self._idle = False
        # If the caller was slow, the server went on alone, and the player lost those cycles.
        self.player.skip_backlog()
        self._finish_cycle(command)
        view, kicks = None, self._kicks
        for message in self.player.until("(think)"):
            if message.startswith("(see "):
                view = read_see(message)
            elif message.startswith("(sense_body "):
                self._kicks = read_kicks(message)
        return Report(view, self._kicks > kicks, read_look(self.trainer.ask("(look)"), self.shirt))

    def _finish_cycle(self, command: str) -> None:
        self.player.send(f"{command}(done)")
        self.trainer.send("(done)")

    def place(self, positions: Positions) -> None:
        """Put the ball and the player at rest, the player facing the right goal line."""
        ball, player = ("{!r} {!r}".format(*position) for position in positions)
        # The server parts bodies that are moved onto each other, so the ball waits outside.
        self.trainer.ask("(move (ball) 0 100)")
        self.trainer.ask(f"(move (player {TEAM} {self.shirt}) {player} 0 0 0)")
        self.trainer.ask(f"(move (ball) {ball})")

    def kick_off(self, positions: Positions) -> View:
        """Start a game with a fresh player, on a cycle in which it sees."""
        self.place(positions)
        self.trainer.ask("(recover)")
        for _ in range(_MOST_CYCLES_UNTIL_A_SEE):
            if view := self.cycle("").view:
                return view
        raise GlassbotError("the server does not let the player see.")

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        """Answer the server now and then while the caller is busy, with compiling for instance."""
        over = Event()

        def beat() -> None:
            while not over.wait(_SECONDS_BETWEEN_HEARTBEATS):
                if self._idle:
                    with suppress(GlassbotError):
                        self._finish_cycle("")
                self._idle = True

        heart = Thread(target=beat, name="rcssserver heartbeat", daemon=True)
        heart.start()
        try:
            yield
        finally:
            over.set()
            heart.join()


@contextmanager
def join(endpoints: Endpoints, noise: bool) -> Iterator[Client]:
    """Connect both clients and start play. Afterwards the server is left stopped."""
    player, trainer = Link(endpoints.player), Link(endpoints.trainer)
    with ExitStack() as stack:
        joining = player.joined(f"(init {TEAM} (version 19))", endpoints.address, "(bye)")
        side, shirt = read_init(stack.enter_context(joining))
        if side != "l":
            raise GlassbotError("another team has the left side of this server. Restart it.")
        parameters = read_parameters(player.until("(server_param ")[-1])
        _check_parameters(parameters, noise)
        trainer_address = endpoints.address[0], int(parameters["coach_port"])
        stop_play = "(change_mode before_kick_off)"
        stack.enter_context(trainer.joined("(init (version 19))", trainer_address, stop_play))
        # A trainer has no (bye): the server frees its place only when a message to it bounces.
        # With its eye on it gets one in every cycle.
        trainer.ask("(eye on)")
        trainer.ask("(change_mode play_on)")
        client = Client(player, trainer, shirt)
        stack.enter_context(client.kept_alive())
        yield client


def _check_parameters(parameters: dict[str, float], noise: bool) -> None:
    if not 0 < parameters.get("coach_port", 0) < 2**16:
        raise GlassbotError("the server does not say on which port it takes a trainer.")
    wrong = [
        f"server::{name}={value}"
        for name, value in MODES.items()
        if parameters.get(name) != (value == "true")
    ]
    if wrong:
        raise GlassbotError(
            "the server must be synchronous, and have a trainer in place of its referee. "
            f"Start it with {' '.join(wrong)}."
        )
    if noise != any(parameters.get(name) for name in NOISES):
        raise GlassbotError(
            f"world.noise is {str(noise).lower()}, and the server's {', '.join(NOISES)} disagree."
        )
