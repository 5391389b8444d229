"""Traps: a reachable state and one reading on which the robot stays still for ever."""

from glassbot.analysis.logic.behaviour import Behaviour, atoms_of, behaviour_of
from glassbot.analysis.logic.formulas import FALSE, Formula
from glassbot.analysis.logic.meaning import formulas_for
from glassbot.analysis.proving.findings import Finding, Step, commands_of
from glassbot.analysis.proving.paths import demonstrate, replay, walk_states
from glassbot.controllers.controller import Controller
from glassbot.core.interface import Interface


def check_traps(controller: Controller, effort: int) -> Finding:
    interface = controller.interface
    logic = formulas_for(interface.inputs, atoms_of(controller), effort)
    behaviour = behaviour_of(controller, logic)
    walk = walk_states(behaviour)
    states = list(walk) if _can_be_still(interface) else []
    # The solver chooses the reading, and a set of resting states that it never leads out of.
    resting = {state: _at_rest(behaviour, state) for state in states}
    chosen = {state: logic.flag(state) for state in states if resting[state] != FALSE}
    enters = {
        state: logic.any(
            *(
                logic.all(move, resting[target], chosen[target])
                for target, move in behaviour.moves(state).items()
                if target in chosen
            )
        )
        for state in states
    }
    closed = logic.all(*(logic.any(~chosen[state], enters[state]) for state in chosen))

    def stays_still(steps: list[Step]) -> bool:
        # After as many decisions as there are states, one of them has come round again.
        held = [step.readings for step in steps] + [steps[-1].readings] * len(states)
        return all(_rests(step, interface) for step in replay([controller], held)[len(steps) - 1 :])

    if logic.possible(closed, logic.any(*chosen.values())):
        for state in states:
            if logic.possible(trapped := logic.all(closed, enters[state])):
                steps = demonstrate(logic, [controller], [*walk.path(state), trapped], stays_still)
                place = f" From state {state}, the" if state else " The"
                sentence = "robot stays still for as long as the last reading below lasts."
                return Finding("traps", "fails", f"There is a trap.{place} {sentence}", steps)
    return Finding("traps", "holds", "No trap: no reading keeps the robot still for ever.")


def _can_be_still(interface: Interface) -> bool:
    return any(
        actuator.none_still or any(action.still for action in actuator.actions)
        for actuator in interface.actuators
    )


def _is_rest(interface: Interface, actuator: int, action: str | None) -> bool:
    """What continues counts too, since the action that it prolongs runs out."""
    if action is None:
        own = interface.actuators[actuator]
        return own.none_still or own.none_continues
    return interface.action(action).still or interface.action(action).continues


def _at_rest(behaviour: Behaviour, state: str) -> Formula:
    logic, interface = behaviour.logic, behaviour.interface
    return logic.all(
        *(
            logic.any(
                *(
                    issued
                    for outcome, issued in behaviour.outcomes(state, actuator).items()
                    if _is_rest(interface, actuator, outcome.action)
                )
            )
            for actuator in range(len(interface.actuators))
        )
    )


def _rests(step: Step, interface: Interface) -> bool:
    return all(
        _is_rest(interface, actuator, command.action if command else None)
        for actuator, command in enumerate(commands_of(step.decisions[0]))
    )
