"""The numbers that a statement arrives at, and what it calls them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from flint import arb_mat

from symridge.homework.grading.arithmetic import Arithmetic, agree, is_worked_out
from symridge.homework.grading.naming import Name, entry_in, name_of
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.task import INPUT, Task
from symridge.numeric import values as v
from symridge.numeric.convert import fraction
from symridge.numeric.values import Plain
from symridge.terms import nodes as n
from symridge.terms.build import summands
from symridge.terms.tree import symbols

EXACT, ROUNDED = Arithmetic({}), Arithmetic({}, rounded=True)

_FAR = 10**12


@dataclass(frozen=True)
class Value:
    name: Name | None
    term: n.Term
    exact: Plain
    """A column."""
    range: Plain
    """All that its decimals may stand for."""
    entry: int | None = None
    """Its place in the coefficients, where words give it."""

    def __len__(self) -> int:
        return int(self.exact.nrows())


def is_rounded(span: Plain) -> bool:
    return isinstance(span, arb_mat)


def flat(value: Plain) -> Plain:
    return v.from_entries(len(value.entries()), 1, value.entries())


def _of(name: Name | None, term: n.Term) -> Value | None:
    exact, rounded = EXACT.value(term), ROUNDED.value(term)
    if exact is None or rounded is None:
        return None
    return Value(name, term, flat(exact), flat(rounded))


def values_in(statement: Statement, task: Task) -> Iterator[Value]:
    sides = statement.sides
    if any(sign.relation not in ("=", "≈", ":=", "←") for sign in statement.signs):
        return
    if is_model(statement):
        yield from filter(None, [fitted_line(statement, task)])
        return
    if len(sides) == 2 and task.kin(name_of(sides[1])) and not task.kin(name_of(sides[0])):
        sides = sides[::-1]
    worked = [side for side in sides if isinstance(side, n.Term) and is_worked_out(side)]
    if not worked or worked[-1] is not sides[-1] or not (value := _of(None, worked[-1])):
        return
    for earlier in filter(None, (_of(None, term) for term in worked[-2::-1])):
        if is_rounded(value.range) and agree(earlier.exact, value.range):
            value = earlier  # 5/7 ≈ 0.71 is the exact answer.
    names = list(filter(None, map(name_of, sides[:-1])))
    name = max(names, key=lambda each: (bool(task.kin(each)), bool(each.label)), default=None)
    listed = [name_of(item) for item in _items(sides[0])]
    if not task.kin(name) and len(listed) == len(value) > 1 and all(listed):
        for place, each in enumerate(listed):
            exact, rounded = (v.scalar(m[place, 0]) for m in (value.exact, value.range))
            yield Value(each, value.term, exact, rounded)
        return
    words = statement.before + (name.base if name and len(name.base) > 4 else "")
    entry = entry_in(words) if task.points and len(value) == 1 and not task.kin(name) else None
    if entry is not None:
        name, value = Name(task.letter), replace(value, entry=entry)
    yield replace(value, name=name)


def _items(side: object) -> list[n.Term]:
    match side:
        case n.Listing(items):
            return list(items)
        case n.Matrix(rows):
            return [cell for row in rows for cell in row]
        case n.Transpose(inner):
            return _items(inner)
    return []


def is_model(statement: Statement) -> bool:
    """ŷ = 2 + 3x and f(x) = θ₀ + θ₁x are about a new input, and are no steps."""
    head, last = statement.head, statement.sides[-1]
    if isinstance(head, n.Multiply) and len(head.factors) == 2 and head.factors[1] == INPUT:
        head = head.factors[0]
    return (
        isinstance(head, n.Symbol)
        and head.name in ("y", "t", "f", "h", "g")
        and isinstance(last, n.Term)
        and any(s.name == INPUT.name and not s.accent for s in symbols(last))
    )


def fitted_line(statement: Statement, task: Task) -> Value | None:
    line, head = statement.terms[-1], statement.terms[0]
    if not task.points or len(inputs := symbols(line)) != 1:
        return None

    def coefficients(rounded: bool, far: int) -> Plain | None:
        ends = [Arithmetic({inputs[0]: v.scalar(x)}, rounded=rounded).value(line) for x in (0, far)]
        start, end = ends
        if start is None or end is None or v.dimensions(end) != (1, 1):
            return None
        return v.from_entries(2, 1, [start[0, 0], (end - start)[0, 0] / far])

    # Far out, the doubt about the intercept adds nothing to that about the slope.
    exact, rounded = coefficients(False, 1), coefficients(True, _FAR)
    if exact is None or rounded is None or not agree(exact, rounded):
        return None
    label = (name_of(symbols(head)[0]) or Name("")).label
    return Value(Name(task.letter, label if len(label) > 1 else ""), line, exact, rounded)


def letters_of_the_line(statements: Sequence[Statement], letter: str) -> dict[n.Term, n.Term]:
    """After y = a + bx, a is the intercept and b the slope."""
    for statement in filter(is_model, statements):
        for first, second in permutations(summands(statement.terms[-1]), 2):
            match first, second:
                case n.Symbol(), n.Multiply((n.Symbol() as slope, n.Symbol("x"))):
                    if letter not in (first.name, slope.name):
                        return {first: n.Symbol(letter, "0"), slope: n.Symbol(letter, "1")}
    return {}


def is_a_point(value: Value, task: Task) -> bool:
    return tuple(map(fraction, value.exact.entries())) in task.points
