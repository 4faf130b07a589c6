"""The search for a counterexample, by evaluating a claim on instances that meet the facts."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from math import inf
from random import Random
from time import thread_time

from flint import arb, ctx, fmpq, fmpq_mat

from symridge.errors import LimitError, UndefinedError, UnsupportedError
from symridge.limits import MAX_JUDGING_SECONDS
from symridge.numeric import values as v
from symridge.numeric.convert import fraction, to_term
from symridge.numeric.evaluator import Evaluator
from symridge.numeric.truth import compare, has
from symridge.proof.sampling.instances import Instance, Sampler
from symridge.proof.sampling.matrices import Source
from symridge.proof.verdict import Counterexample
from symridge.terms import nodes as n
from symridge.terms.build import is_zero
from symridge.terms.claims import Claim, Has
from symridge.terms.context import Context, size_name, terms_of

PATIENCE = 40
"""The draws in a row that may miss the facts, or leave a side undefined."""

_AT_A_SPECIAL_CASE = 4

_BITS_A_DIGIT = 8
"""Enough, with room for what is lost, to tell the last digit of the longest number."""

_MOST_SHRUNK = 40
"""The entries of a counterexample that are made simpler."""

CLIMBS = 4
"""The closest calls of an inequality from which to look for a closer one."""

_LARGER, _LARGER_FOR_BOUNDS, _LARGEST = (3, 5, 8), (12, 20, 32), 64
"""The sizes tried after the usual ones. A bound such as ‖v‖₁ ≤ 4‖v‖₂ fails only from 17 up."""

_FAR_SCALES = 3, -3, 10, -10
"""The powers of ten by which one symbol at a time is multiplied."""

_ONE_START_IN = 5
"""After the first two instances, one in so many is scaled, as time allows."""

_FAR_SECONDS = MAX_JUDGING_SECONDS / 8

_STYLES: tuple[tuple[int, bool, bool], ...] = (
    *[(9, False, False), (9, False, True), (9, True, False), (3, True, False)],
    *[(1, False, False), (2, False, False), (3, False, True)],
)
"""The arguments of a `Source`."""


def _lost_rank(instance: Instance) -> int:
    """A singular matrix can make both sides zero, whatever the other symbols are."""
    exact = (value for value in instance.value.values.values() if isinstance(value, fmpq_mat))
    return sum(min(v.dimensions(value)) - value.rank() for value in exact)


@dataclass
class Refuter:
    claim: Claim | Has
    context: Context
    witnesses: list[Instance] = field(default_factory=list)
    """Instances that meet the facts, and at which the claim is defined and true."""
    refutation: Instance | None = None
    failures: dict[int | None, UndefinedError] = field(default_factory=dict)
    """Why each side, or with None the facts, last had no value."""
    defined: set[int] = field(default_factory=set)
    """The sides that had a value at some instance."""
    undefined: int = 0
    """The instances at which a side had no value."""
    undecided: int = 0
    """The instances at which both had one, but which were neither witness nor refutation."""

    def __post_init__(self) -> None:
        self.sampler = Sampler(terms_of(self.claim), self.context)
        self._random, self._attempts = Random(0), 0
        digits = (len(node.text) for node in self.sampler.nodes if isinstance(node, n.Number))
        self.precision = max(v.PRECISION, _BITS_A_DIGIT * max(digits, default=0))

    def search(self, instances: int, varied: bool = False) -> bool:
        """Go on until there are that many witnesses, or patience ends. Whether it was refuted."""
        misses = 0
        while len(self.witnesses) < instances and misses < PATIENCE and not self.refutation:
            if self._is_late():
                break
            style = _STYLES[self._attempts % len(_STYLES)] if varied or misses > 8 else _STYLES[0]
            any_symbol = (varied or misses > 8) and self._attempts % 3 == 0
            source = Source(self._random, *style)
            instance, true = self._try(
                partial(self.sampler.draw, source, self._attempts, any_symbol)
            )
            self._attempts += 1
            misses = 0 if instance else misses + 1
            if instance and true:
                self.witnesses.append(instance)
            elif instance:
                self.refutation = instance
            if not self.sampler.free and not self.sampler.names:
                break
        return self.refutation is not None

    def search_where(self, fact: Claim) -> bool:
        """Search the instances that also meet one more equation. Whether it was refuted."""
        narrower = Refuter(self.claim, self.context.assuming(fact))
        narrower.sampler.deadline = self.sampler.deadline
        if narrower.search(_AT_A_SPECIAL_CASE):
            self.refutation = narrower.refutation
        return self.refutation is not None

    def search_far(self, is_bound: bool = False) -> bool:
        """Look at extreme values and at larger sizes. Whether it was refuted.

        These instances can be too costly to evaluate, which says nothing of the claim.
        """
        deadline = self.sampler.deadline
        for draws in self._far_scales(), self._far_sizes(is_bound):
            self.sampler.deadline = thread_time() + _FAR_SECONDS
            with suppress(LimitError, UnsupportedError):
                for draw in draws:
                    if self.refutation or thread_time() > self.sampler.deadline:
                        break
                    instance, true = self._try(draw)
                    self.refutation = None if true else instance
        self.sampler.deadline = deadline
        return self.refutation is not None

    def _far_scales(self) -> Iterator[Callable[[], Instance]]:
        source = Source(self._random)
        more = sorted(self.witnesses[2:], key=_lost_rank)[: len(self.witnesses) // _ONE_START_IN]
        starts = *self.witnesses[:2], *more
        for start, power, symbol in product(starts, _FAR_SCALES, self.sampler.movable):
            yield partial(self.sampler.scaled, start, source, symbol, fmpq(10) ** power)

    def _far_sizes(self, is_bound: bool) -> Iterator[Callable[[], Instance]]:
        """Tall and wide, and also just past each number in the claim."""

        def drawn(least: int, attempt: int, source: Source) -> Instance:
            sizes = self.sampler.sizes(source, attempt, least)
            return self.sampler.draw(source, attempt, sizes=sizes)

        numbers = (node.value for node in self.sampler.nodes if isinstance(node, n.Number))
        past = {int(number) + 1 for number in numbers if 4 <= number < _LARGEST}
        sizes = sorted({*_LARGER, *_LARGER_FOR_BOUNDS * is_bound, *past})
        sources = [Source(self._random), Source(self._random, level=True)]
        sources += [Source(self._random, 1)] * is_bound
        for choice in product(sizes, (0, 1), sources) if self.sampler.names else ():
            yield partial(drawn, *choice)

    def climb(self, steps: int) -> bool:
        """Narrow the gap of a scalar inequality by small changes. Whether it was refuted."""
        if (
            self.refutation
            or not self.sampler.free
            or not self.witnesses
            or self._margin(self.witnesses[0]) is None
        ):
            return self.refutation is not None
        margins = [(self._margin(witness) or inf, witness) for witness in self.witnesses]
        source = Source(self._random)
        for turn, (margin, best) in enumerate(sorted(margins, key=lambda pair: pair[0])[:CLIMBS]):
            for _ in range(steps // CLIMBS):
                if self._is_late():
                    return False
                instance, true = self._try(
                    partial(self.sampler.nudged, best, source, turn % 2 == 0)
                )
                if instance and not true:
                    self.refutation = instance
                    return True
                if instance and 0 < (closer := self._margin(instance) or inf) < margin:
                    margin, best = closer, instance
        return False

    def _margin(self, instance: Instance) -> float | None:
        """The gap of an inequality, as a share of the sizes of the terms in it."""
        if isinstance(self.claim, Has) or self.claim.relation not in "<≤>≥":
            return None
        if v.dimensions(instance.sides[0]) != (1, 1):
            return None
        left, right = (arb(side[0, 0]) for side in instance.sides)
        return float(abs(left - right) / (abs(left) + abs(right) if left and right else 1))

    def _is_late(self) -> bool:
        """Whether half the time is gone, so that a further instance might not be finished."""
        return thread_time() > self.sampler.deadline - MAX_JUDGING_SECONDS / 2

    def _try(self, draw: Callable[[], Instance]) -> tuple[Instance | None, bool]:
        with ctx.workprec(self.precision):
            try:
                if (sides := self._sides(instance := draw())) is None:
                    self.undefined += 1
                    return None, False
                self.undecided += 1
                true = self.is_true(sides, instance.value)
                self.undecided -= 1
                return replace(instance, sides=tuple(sides)), true
            except UndefinedError as error:
                self.failures[None] = error
                return None, False

    def _sides(self, instance: Instance) -> list[v.Plain] | None:
        sides = []
        for place, term in enumerate(terms := terms_of(self.claim)):
            try:
                sides.append(instance.value(term))
                self.defined.add(place)
            except UndefinedError as error:
                if not isinstance(self.failures.get(place), v.InconclusiveError):
                    self.failures[place] = error
        return sides if len(sides) == len(terms) else None

    def is_true(self, sides: list[v.Plain], value: Evaluator) -> bool:
        claim = self.claim
        if isinstance(claim, Has):
            return has(sides[0], claim.property)
        # "‖θ(λ)‖ < ‖θ(0)‖" is not meant for the data at which both vanish.
        strict = claim.relation in "<>≠" and not any(map(is_zero, terms_of(claim)))
        if strict and self.sampler.free and all(map(v.is_zero, sides)):
            raise UndefinedError("both sides vanish")
        return compare(sides[0], claim.relation, sides[1])

    def counterexample(self) -> Counterexample | None:
        """A refutation in numbers that are as small and whole as can be found."""
        if self.refutation is None:
            return None
        found = [self.refutation]
        for attempt in range(60 if self.sampler.free else 0):
            source = Source(self._random, 1 + attempt % 4 // 2)
            sizes = self.refutation.value.sizes if attempt >= 40 else None
            instance, true = self._try(partial(self.sampler.draw, source, attempt, sizes=sizes))
            if instance and not true:
                found.append(instance)
            if len(found) > 4 or self._is_late():
                break
        with ctx.workprec(self.precision):
            return self._described(self._shrunk(min(found, key=self._effort)))

    def _shrunk(self, best: Instance) -> Instance:
        """Make one entry at a time 0, 1 or a shorter number, while it stays a counterexample."""
        source, effort = Source(self._random, 1), self._effort(best)
        shown = [
            s for s in self._shown(best) if s in self.sampler.free and s not in self.context.indices
        ]
        places = [
            (symbol, i, j)
            for symbol in shown
            for i, j in product(*map(range, v.dimensions(best.value(symbol))))
        ]
        for symbol, i, j in places[:_MOST_SHRUNK]:
            old = best.value(symbol)
            if not isinstance(old, fmpq_mat) or old[i, j] in (0, 1, -1, 2) or self._is_late():
                continue
            rounded = (fmpq(round(fraction(old[i, j]) * k), k) for k in (1, 10, 100))
            for number in dict.fromkeys([fmpq(0), fmpq(1), fmpq(2), *rounded]):
                new = fmpq_mat(old)
                new[i, j] = number
                if new == old or v.is_zero(new):
                    continue
                values = {**best.value.values, symbol: new}
                instance, true = self._try(
                    partial(self.sampler.completed, values, best.value.sizes, source)
                )
                if instance and not true and (less := self._effort(instance)) < effort:
                    best, effort = instance, less
                    break
        return best

    def _shown(self, instance: Instance) -> dict[n.Symbol, v.Plain]:
        sampler = self.sampler
        return {
            symbol: instance.value(symbol)
            for symbol in sampler.involved
            if symbol in sampler.free or size_name(symbol) in sampler.names
        }

    def _effort(self, instance: Instance) -> int:
        """Roughly, the digits that someone must handle to verify it."""
        values = [*self._shown(instance).values(), *instance.sides]
        return sum(len(str(number)) for value in values for number in value.entries())

    def _described(self, instance: Instance) -> Counterexample:
        values, sides = self._shown(instance), instance.sides
        return Counterexample(
            {symbol: to_term(value) for symbol, value in values.items()},
            tuple(map(to_term, sides)),
            exact=all(isinstance(value, fmpq_mat) for value in (*values.values(), *sides)),
        )
