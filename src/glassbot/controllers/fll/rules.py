"""Rule blocks."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from lark import Lark, UnexpectedInput

from glassbot.controllers.fll.blocks import Block, Entry, number, on
from glassbot.controllers.fll.variables import Variable
from glassbot.controllers.fuzzy.tree import Clause, Consequent, Premise, Rule
from glassbot.controllers.junctions import WORDS, Junction, joined
from glassbot.controllers.syntax import check_nesting
from glassbot.core.errors import InputError, unknown_name
from glassbot.core.kind import Syntax

_GRAMMAR = r"""
start: "if" any_of "then" consequents ["with" WORD]
consequents: clause ("and" clause)*
?any_of: all_of ("or" all_of)*
?all_of: atom ("and" atom)*
?atom: "(" any_of ")" | clause
clause: WORD "is" WORD+
WORD: /[^\s()]+/
%ignore " "
"""
_OPERATORS = {"all_of": ("conjunction", "Minimum"), "any_of": ("disjunction", "Maximum")}


class Variables(NamedTuple):
    inputs: Mapping[str, Variable]
    outputs: Mapping[str, Variable]


def read_rules(block: Block, variables: Variables) -> Iterator[Rule]:
    """The rules that can have an effect. Their terms are marked as used."""
    if not block.flag("enabled", True):
        return
    if (activation := block.setting("activation", "General")).text not in ("General", "none"):
        raise activation.refusal("glassbot has only 'activation: General'.")
    for entry in block.every("rule"):
        block.require("implication", "Minimum")
        with on(entry.line):
            yield from _read_rule(entry, block, variables)


def _read_rule(entry: Entry, block: Block, variables: Variables) -> Iterator[Rule]:
    try:
        check_nesting(entry.text)
        syntax: Syntax = _parser().parse(entry.text)
    except InputError as error:
        raise InputError(error.problem) from None
    except UnexpectedInput:
        raise InputError(
            f"expected a rule like 'if x is low then y is high', but found {entry.text[:100]!r}."
        ) from None
    antecedent, consequents, weight = syntax.children
    strength = 1 if weight is None else number(str(weight))
    if strength not in (0, 1):
        raise InputError(f"the weight 'with {weight}' cannot be represented. glassbot has none.")
    premise = _premise(antecedent, block, variables)
    conclusions = [_conclusion(item, variables) for item in consequents.children]
    conclusions = [(output, term) for output, term in conclusions if output.enabled]
    if premise is False or not strength or not conclusions:
        return
    if premise is True:
        raise InputError("a rule that 'any' makes always true cannot be represented.")
    for output, term in conclusions:
        output.use(term)
    yield Rule(
        _used(premise, variables),
        tuple(Consequent(output.name, output.set_name(term)) for output, term in conclusions),
    )


def _premise(syntax: Syntax, block: Block, variables: Variables) -> Premise | bool:
    """With the terms' own names. `any` and disabled inputs give constants, which are folded."""
    if syntax.data not in WORDS:
        return _clause(*map(str, syntax.children), variables=variables)
    block.require(*_OPERATORS[syntax.data])
    operands = [_premise(item, block, variables) for item in syntax.children]
    word = WORDS[syntax.data]
    if (word == "or") in operands:
        return word == "or"
    clauses = [item for item in operands if not isinstance(item, bool)]
    return joined(word, clauses) if clauses else word == "and"


def _clause(name: str, *words: str, variables: Variables) -> Clause | bool:
    *hedges, term = words
    if name not in variables.inputs:
        if name in variables.outputs:
            raise InputError(f"the output {name} in a premise cannot be represented.")
        raise InputError(unknown_name("input", name, variables.inputs))
    for hedge in hedges:
        if hedge != "not":
            raise InputError(f"the hedge {hedge!r} cannot be represented. glassbot has only 'not'.")
    negated, variable = len(hedges) % 2 == 1, variables.inputs[name]
    if term == "any":
        return variable.enabled and not negated
    variable.set_name(term)
    return variable.enabled and Clause(name, term, negated)


def _conclusion(syntax: Syntax, variables: Variables) -> tuple[Variable, str]:
    name, *hedges, term = map(str, syntax.children)
    if name not in variables.outputs:
        raise InputError(unknown_name("output", name, variables.outputs))
    if hedges:
        raise InputError(f"the hedge {hedges[0]!r} after 'then' cannot be represented.")
    variables.outputs[name].set_name(term)
    return variables.outputs[name], term


def _used(premise: Premise, variables: Variables) -> Premise:
    if isinstance(premise, Junction):
        return Junction(premise.word, tuple(_used(item, variables) for item in premise.operands))
    variable = variables.inputs[premise.input]
    variable.use(premise.set)
    return Clause(variable.name, variable.set_name(premise.set), premise.negated)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")
