"""Labelled steps, and what `check` says of them."""

from contextlib import suppress
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from typing import NamedTuple

import symridge as sr
from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.tree import substitute, walk

from .making import LAWS, SYMBOLS, Steps, built
from .reference import Reference, cell, instances, label, mp
from .writing import Writer

PASSED, BLAMED = ("proved", "cited", "tested", "given"), ("wrong", "carried")
_SPECIAL = "special sizes and values"
_ROUNDED = 12
"""One step in so many is arithmetic with a decimal result."""
_FACTS = {
    "S": ("S > 0",), "K": ("K >= 0",), "W": ("T(W) == W",), "H": ("T(H)*H == H",),
    "D": ("hadamard(D, I(p)) == D",), "Q": ("T(Q)*Q == I(p)",), "U": ("T(U)*U == I(p)",),
    "lam": ("lam > 0",),
}  # fmt: skip


class Trial(NamedTuple):
    seed: int
    family: str
    text: str
    true: bool | None
    claim: Claim


def trial(seed):
    steps = Steps(seed)
    random = steps.random
    if seed % _ROUNDED == 0:
        claim, true = _rounded(steps)
        return Trial(seed, "rounding", Writer(random).document(claim), true, claim)
    family, law = random.choice(LAWS)
    claim, named = steps.filled(law), None
    shape = _shape(claim.left)
    if random.random() < 0.3 and family not in (_SPECIAL, "decimal factors"):
        side = "left" if claim.right == n.Number("0") else random.choice(("left", "right", "right"))
        claim = claim.mapped(lambda t: steps.slipped(t) if t is getattr(claim, side) else t)
    if claim.relation == "=" and shape and shape == _shape(claim.right) and random.random() < 0.4:
        claim = steps.surrounded(claim, shape)
    true = label(claim, instances("usual"))
    if true and claim.relation != "=":
        true = label(claim, instances("many")[::4])
    if true and family == _SPECIAL:
        true = _survives(claim, "scaled", "large", *["largest"] * (claim.relation != "="))
    written = claim
    if random.random() < 0.15 and (parts := _nameable(claim)):
        named = random.choice(parts)
        written = claim.mapped(lambda side: substitute(side, {named: n.Symbol("M")}))
    is_ordered = claim.relation != "=" and shape != (1, 1)
    return Trial(seed, family, Writer(random).document(written, is_ordered, named), true, claim)


def verdict_on(text):
    """Of the step on the last line."""
    last = text.count("\n") + 1
    steps = sr.check(text).steps
    assert "itself failed" not in steps[0].grounds, text
    return next((str(step.verdict) for step in steps if step.line == last), "unchecked")


def settled(trial, verdict):
    """The label. A step may fail only on a small set, so one that is blamed gets a longer look."""
    if trial.true and verdict in BLAMED and trial.family != "rounding":
        is_bound = trial.claim.relation != "="
        kinds = "many", *["scaled"] * is_bound, "large"
        return _survives(trial.claim, *kinds) and not _fails_as_reported(trial)
    return trial.true


def _fails_as_reported(trial):
    """Whether the reference finds that the reported values meet the facts and refute the step."""
    example = sr.check(trial.text).steps[-1].diagnosis.counterexample
    if example is None:
        return False
    values = {
        "lam" if symbol.name == r"\lambda" else symbol.name: Reference({})(value)
        for symbol, value in example.values.items()
    }
    for name in values.keys() & SYMBOLS.keys():
        for size, count in zip(SYMBOLS[name], values[name].shape, strict=True):
            values.setdefault(size, cell(count))
    reference = Reference(values)
    facts = (built(fact) for name in values for fact in _FACTS.get(name, ()))
    return all(label(fact, [reference]) for fact in facts) and (
        label(trial.claim, [reference], largest=mp.inf) is False
    )


def is_fault(true, verdict):
    return verdict in (BLAMED if true else PASSED)


def _survives(claim, *kinds):
    return all(label(claim, instances(kind)) is not False for kind in kinds)


def _shape(term):
    for value in instances("usual")[::4]:  # Where n is 3 and p is 2.
        with suppress(ArithmeticError, ValueError):
            if not any(isinstance(part, n.Matrix) for part in walk(term)):
                return tuple({1: 1, 2: "p", 3: "n"}[size] for size in value(term).shape)
    return None


def _nameable(claim):
    """The sums and products with no index and no random symbol in them."""
    return [
        part
        for side in (claim.left, claim.right)
        for part in walk(side)
        if isinstance(part, n.Add | n.Multiply) and part is not side
        if (names := {t.name for t in walk(part) if isinstance(t, n.Symbol)})
        if names <= SYMBOLS.keys() - {"z"}
    ]


def _rounded(steps):
    """A decimal is right if the value rounds or is cut to it."""
    random, term = steps.random, steps.arithmetic()
    try:
        value = Reference({})(term)
    except ArithmeticError:
        return _rounded(steps)
    unit = Decimal(10) ** -random.choice((1, 2, 2, 3, 4, 9))
    exact = [Decimal(mp.nstr(mp.chop(number, 1e-99), 25)) for number in value.flat]
    right = [
        [number.quantize(unit, way) for way in (ROUND_HALF_UP, ROUND_DOWN)] for number in exact
    ]
    way = random.randrange(2)
    shown = [ways[way] for ways in right]
    shown[random.randrange(len(shown))] += unit * random.choice((0, 0, 0, 0, 1, -1, 2, -2))
    cells = iter(
        n.Negate(n.Number(f"{-number:f}")) if number < 0 else n.Number(f"{abs(number):f}")
        for number in shown
    )
    rows = tuple(tuple(next(cells) for _ in row) for row in value)
    claim = Claim(term, random.choice("=≈"), n.Matrix(rows) if value.size > 1 else rows[0][0])
    return claim, all(number in ways for number, ways in zip(shown, right, strict=True))
