"""Reducing a condition or a premise, which need keep its truth only where that matters."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, combinations

from glassbot.analysis.logic.formulas import TRUE, Formula
from glassbot.analysis.logic.meaning import Expression, Meaning
from glassbot.controllers.automaton.tree import Comparison, Presence
from glassbot.controllers.junctions import Junction, Word, atoms, joined
from glassbot.core.interface import Interface
from glassbot.core.numbers import single

_DUAL: dict[Word, Word] = {"and": "or", "or": "and"}
_OPPOSITES = {"=": "!=", "~": "!~", "<": ">=", ">": "<="}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_ORDERINGS = ("=", ">", "<", ">=", "<=", "!=")
# Pairs are tried among no more than this many comparisons of one input.
_MOST_PAIRED = 8


def length(expression: Expression) -> int:
    """Its comparisons or clauses."""
    return sum(not isinstance(atom, bool) for atom in atoms(expression))


def join(word: Word, operands: Sequence[Expression]) -> Expression:
    """With `true` and `false` folded away."""
    deciding = word == "or"
    if any(item is deciding for item in operands):
        return deciding
    return joined(word, [item for item in operands if not isinstance(item, bool)] or [not deciding])


def negated(condition: Expression, interface: Interface) -> Expression:
    match condition:
        case Junction(word, operands):
            return join(_DUAL[word], [negated(item, interface) for item in operands])
        case Presence(name, known):
            return Presence(name, not known)
        case Comparison(name, operator, operand):
            names = [item for item in (name, operand) if isinstance(item, str)]
            unknown = [Presence(item, False) for item in names if interface.input(item).optional]
            return join("or", [Comparison(name, _OPPOSITES[operator], operand), *unknown])
    return not condition


def reduced(
    expression: Expression, care: Formula, meaning: Meaning, may_be_true: bool = True
) -> Expression:
    """An expression, no longer, that is proved to have the same truth wherever `care` holds.

    Fuzzy rules have no word for `true`, and so forbid it with `may_be_true`.
    """
    logic, formula = meaning.logic, meaning(expression)
    if logic.exhausted:
        return expression
    if not logic.possible(care, formula):
        return False
    if may_be_true and not logic.possible(care, ~formula):
        return True
    if isinstance(expression, Comparison):
        plainer = _plainer(expression, meaning.interface)
        return next(_equal(plainer, formula, care, meaning), expression)
    if isinstance(expression, Junction):
        expression = _reduce_operands(expression, care, meaning, may_be_true)
    if isinstance(expression, Junction):
        expression = _merge_a_pair(expression, care, meaning)
    return _factored(expression) if isinstance(expression, Junction) else expression


def _reduce_operands(
    junction: Junction[Expression], care: Formula, meaning: Meaning, may_be_true: bool
) -> Expression:
    """An operand matters only where the others leave the answer open. The last goes first."""
    logic, operands = meaning.logic, list[Expression]()

    def leaves_open(operand: Expression) -> Formula:
        return meaning(operand) if junction.word == "and" else ~meaning(operand)

    before = list(accumulate(map(leaves_open, junction.operands[:-1]), logic.all, initial=care))
    after, alone = TRUE, True
    for operand in reversed(junction.operands):
        matters = logic.all(before.pop(), after)
        has_company = junction.word == "and" and (bool(before) or not alone)
        operands.append(reduced(operand, matters, meaning, may_be_true or has_company))
        after, alone = logic.all(after, leaves_open(operands[-1])), alone and operands[-1] is True
    return join(junction.word, operands[::-1])


def _equal(
    choices: Iterator[Expression], formula: Formula, care: Formula, meaning: Meaning
) -> Iterator[Expression]:
    logic = meaning.logic
    return (
        item for item in choices if not logic.possible(care, logic.differ(formula, meaning(item)))
    )


def _plainer(atom: Comparison, interface: Interface) -> Iterator[Expression]:
    """What would be easier to read, if it should mean the same."""
    item, operand = interface.input(atom.input), atom.operand
    if item.optional:
        yield Presence(item.name, True)
    if atom.operator == "!=":
        yield from (replace(atom, operator=operator) for operator in "><")
    if isinstance(operand, str):
        return
    if (atom.operator, operand) in (("<=", item.low), (">=", item.high)):
        yield replace(atom, operator="=")
    edges = {"~": ("<=", ">="), "!~": (">", "<")}.get(atom.operator, ())
    for operator, edge in zip(edges, (operand + item.step, operand - item.step), strict=False):
        if item.low <= single(edge) <= item.high:
            yield Comparison(item.name, operator, item.constant(edge))


def _merge_a_pair(junction: Junction[Expression], care: Formula, meaning: Meaning) -> Expression:
    """One comparison in place of two, as `a <= b` for `a < b or a = b`."""
    alike: dict[frozenset[str], dict[int, Comparison]] = defaultdict(dict)
    for place, item in enumerate(junction.operands):
        if isinstance(item, Comparison):
            other = item.operand if isinstance(item.operand, str) else item.input
            alike[frozenset((item.input, other))][place] = item
    for group in alike.values():
        for first, second in combinations(list(group)[:_MOST_PAIRED], 2):
            pair = group[first], group[second]
            choices = _in_place_of(*pair, meaning.interface)
            for merged in _equal(choices, meaning(join(junction.word, pair)), care, meaning):
                operands = dict(enumerate(junction.operands)) | {first: merged}
                del operands[second]
                return join(junction.word, list(operands.values()))
    return junction


def _in_place_of(
    first: Comparison, second: Comparison, interface: Interface
) -> Iterator[Expression]:
    item = interface.input(first.input)
    if item.optional:
        yield Presence(item.name, True)
    operands = [first.operand]
    if not isinstance(first.operand, str) and not isinstance(second.operand, str):
        middle = (first.operand + second.operand) / 2
        operands += [second.operand, item.constant(int(middle) if item.integer else middle)]
    for operand in dict.fromkeys(operands):
        yield from (Comparison(item.name, operator, operand) for operator in _ORDERINGS)


def _factored(junction: Junction[Expression]) -> Expression:
    """`a and (b or c)` for `a and b or a and c`, and the same with the words swapped."""
    parts = [item.operands if isinstance(item, Junction) else (item,) for item in junction.operands]
    counts = Counter(part for group in parts for part in dict.fromkeys(group))
    common = max(counts, key=lambda part: (counts[part] - 1) * length(part))
    if counts[common] == 1:
        return junction
    inner = _DUAL[junction.word]
    places = [place for place, group in enumerate(parts) if common in group]
    rests = [join(inner, [part for part in parts[place] if part != common]) for place in places]
    operands = [item for place, item in enumerate(junction.operands) if place not in places]
    operands.insert(places[0], join(inner, [common, join(junction.word, rests)]))
    return join(junction.word, operands)
