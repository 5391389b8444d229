"""Cycles per CPU second: the embedded pitch beside rcssserver, which must be on PATH.

python benchmarks/soccer.py [CONTROLLER] [--episodes N] [--server-cycles N]

The server's figure counts the server and the leanest client that can step it: one player that
sends a fixed command and parses nothing. The pitch's figure counts all of `glassbot.evaluate`,
vision, skills and the controller included. Start-up and compilation are left out of both.
"""

import argparse
import os
import time
from pathlib import Path

import glassbot
from glassbot.worlds.soccer.server.client import join
from glassbot.worlds.soccer.server.launch import launch
from glassbot.worlds.soccer.server.messages import Positions

CHASE = Path(__file__).parents[1] / "examples" / "chase.rules"
# Between looks at its sockets the server sleeps, or with 0 spins. The cheaper way counts.
SLEEPS_IN_MICROSECONDS = (0, 1)


def cpu_of_server_session(cycles: int, sleep: int) -> float:
    before = os.times()
    with launch({"synch_micro_sleep": str(sleep)}) as endpoints, join(endpoints, True) as client:
        client.kick_off(Positions(ball=(0.0, 0.0), player=(-10.0, 0.0)))
        client.trainer.ask("(eye off)")
        client.trainer.send("(done)")
        channel = endpoints.player
        for _ in range(cycles):
            channel.send(b"(turn 30)(done)\0")
            while not channel.recv(8192).startswith(b"(think"):
                pass
    # User and system time, of this process and of the server that it has waited for.
    return sum(os.times()[:4]) - sum(before[:4])


def server_rate(cycles: int) -> float:
    return max(
        cycles / (cpu_of_server_session(cycles, sleep) - cpu_of_server_session(0, sleep))
        for sleep in SLEEPS_IN_MICROSECONDS
    )


def embedded_rate(controller: Path, episodes: int) -> float:
    glassbot.evaluate(controller, episodes=2, jobs=1)
    before = time.process_time()
    result = glassbot.evaluate(controller, episodes=episodes, jobs=1)
    return result.agent_cycles / (time.process_time() - before)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("controller", nargs="?", type=Path, default=CHASE)
    parser.add_argument("--episodes", type=int, default=50_000)
    parser.add_argument("--server-cycles", type=int, default=30_000)
    arguments = parser.parse_args()
    embedded = embedded_rate(arguments.controller, arguments.episodes)
    server = server_rate(arguments.server_cycles)
    print(f"rcssserver      {server:>14,.0f} cycles per CPU second")
    print(f"embedded pitch  {embedded:>14,.0f} cycles per CPU second")
    print(f"ratio           {embedded / server:>14,.0f}")


if __name__ == "__main__":
    main()
