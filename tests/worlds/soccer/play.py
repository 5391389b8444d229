"""Players written in Python, and a loop that lets them play in any soccer world."""

from functools import cache

import numpy as np

from glassbot.core.interface import NO_ACTION
from glassbot.core.jit import is_jitable, kernel
from glassbot.core.world import Steps
from glassbot.worlds.soccer.vocabulary import GO_TO_BALL, INTERFACE, KICK_TOWARD_GOAL


def chase(readings):
    near = readings[0] < 1.15
    return np.where(near, KICK_TOWARD_GOAL, GO_TO_BALL), np.where(near, 97, 50)


def always(name, value=0):
    action = NO_ACTION if name is None else INTERFACE.action_places[name][1]
    return lambda readings: (action, value)


@cache
def compiled(steps):
    return Steps(*(kernel(step) if is_jitable(step) else step for step in steps))


class Games:
    def __init__(self, world, keys):
        self.steps = compiled(world.steps)
        self.state = world.reset(keys)
        self.due = np.zeros(len(keys), np.bool_)
        self.readings = np.zeros((len(INTERFACE.inputs), len(keys)), np.float32)
        self.actions = np.zeros((1, len(keys)), np.int32)
        self.values = np.zeros((1, len(keys)), np.float32)
        self.counters = np.zeros((len(world.counters), len(keys)))
        self.tally = dict(zip(world.counters, self.counters, strict=True))

    def cycle(self, player):
        if not self.steps.due(self.state, self.due):
            return False
        self.steps.sense(self.state, np.ones(len(self.readings), np.bool_), self.readings)
        self.actions[0], self.values[0] = player(self.readings)
        self.steps.act(self.state, self.due, self.actions, self.values)
        self.steps.advance(self.state, self.counters)
        return True

    def finish(self, player):
        while self.cycle(player):
            pass
        return self.tally
