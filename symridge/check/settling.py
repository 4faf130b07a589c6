"""From a written relation to the plain claims that it can mean."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from symridge.check import names
from symridge.errors import ShapeError, SymridgeError, UnsupportedError
from symridge.inference import habits
from symridge.inference.interpretation import Interpretation, layouts
from symridge.proof.rounding import has_decimals, is_literal
from symridge.terms import nodes as n
from symridge.terms.build import add, is_zero, multiply, summands
from symridge.terms.claims import Claim
from symridge.terms.context import Context
from symridge.terms.meaning import shape_of
from symridge.terms.tree import symbols, walk

CONSTANT = n.Symbol("const")
CONSTANTS = (CONSTANT, *map(n.Symbol, "CcK"), n.Symbol("C", sup="′"))


@dataclass(frozen=True)
class Settled:
    claim: Claim
    head: n.Term
    """The first side of the chain, or the left side if that has no meaning."""
    warnings: tuple[str, ...]
    sizes: Mapping[str, int]
    has_numbers: bool
    proportional: Claim | None = None
    """For ∝, its two sides."""


@dataclass(frozen=True)
class Settler:
    interpretation: Interpretation
    sizes: Mapping[str, int]
    """Those of the worked example, if there is one."""
    has_example: bool
    defined: Mapping[n.Symbol, n.Term]
    problem: frozenset[n.Symbol]
    """The symbols of the objectives in hand."""
    subjects: frozenset[n.Symbol]
    """The symbols that stand alone on the left of some step."""

    def __call__(self, written: Claim, head: n.Term) -> list[Settled]:
        """One claim for each layout of derivatives that fits."""
        sides, found, errors = (written.left, written.right), [], []
        numbers = self._has_numbers(written)
        for layout in layouts(sides):
            try:
                meaning = self.interpretation.meaning(
                    *sides, layout=layout, sizes=self.sizes if numbers else None
                )
            except ShapeError as error:
                errors.append(error)
                continue
            first = meaning.terms[0] if head is written.left else self._head(head, meaning.terms[0])
            line = Settled(
                Claim(meaning.terms[0], written.relation, meaning.terms[1]),
                first,
                meaning.abuses,
                meaning.sizes,
                numbers or bool(meaning.sizes),
            )
            found += [each for each in self._plain(line) if each not in found]
        if not found:
            raise errors[0]
        return found

    def _head(self, head: n.Term, otherwise: n.Term) -> n.Term:
        try:
            return self.interpretation.meaning(head).terms[0]
        except SymridgeError:
            return otherwise

    def _has_numbers(self, claim: Claim) -> bool:
        """A matrix of numbers; or, in an example, a decimal or a side that is a number."""
        sides = claim.left, claim.right
        for node in (node for side in sides for node in walk(side)):
            cells = (
                [c for row in node.rows for c in row]
                if isinstance(node, n.Matrix)
                else getattr(node, "items", ())
            )
            if (
                cells
                and sum(not symbols(cell) and not isinstance(cell, n.Dots) for cell in cells) * 2
                >= len(cells)
                and not any(
                    habits.is_capital(s) or s.name in habits.RESPONSES[:2] for s in symbols(*cells)
                )
            ):
                return True
        constant = any(not symbols(side) and not is_zero(side) for side in sides)
        return self.has_example and (
            constant or any(has_decimals(side) and not _is_half(side) for side in sides)
        )

    def _plain(self, line: Settled) -> list[Settled]:
        """∝ and "+ const" say that gradients agree, after logarithms for ∝."""
        claim = line.claim
        if claim.relation in (":=", "←"):
            claim = replace(claim, relation="=")
        logarithmic = any(isinstance(t, n.Apply) and t.operator == "log" for t in walk(line.head))
        left = self._without_constant(claim.left, logarithmic)
        right = self._without_constant(claim.right, logarithmic or self._collects_terms(claim))
        if claim.relation != "∝" and (
            claim.relation != "=" or (left, right) == (claim.left, claim.right)
        ):
            return [replace(line, claim=claim)]
        shapes = self.interpretation.shapes
        line = replace(line, proportional=claim if claim.relation == "∝" else None)
        vectors = (
            s
            for name in habits.UNKNOWNS[:6]
            if (s := n.Symbol(name)) in symbols(claim.left, claim.right) and not shapes[s].is_scalar
        )
        unknown = next(vectors, None) or self.interpretation.lexicon.unknown_in(
            n.Add((claim.left, claim.right))
        )
        if unknown is None or (unknown := names.plain(unknown)) not in shapes:
            raise UnsupportedError("it is not clear which symbols count as constants here")

        def slope(term: n.Term) -> n.Term:
            return n.Derivative(term, (unknown,))

        if claim.relation == "=":
            return [replace(line, claim=Claim(slope(left), "=", slope(right)))]
        if not shape_of(left, Context(shapes)).is_scalar:
            return [replace(line, claim=_parallel(left, right))]
        if (
            any(isinstance(t, n.Apply) and t.operator == "exp" for t in walk(n.Add((left, right))))
            and not logarithmic
        ):
            return [
                replace(
                    line,
                    claim=Claim(
                        slope(n.Apply("log", (left,))), "=", slope(n.Apply("log", (right,)))
                    ),
                )
            ]
        strict = replace(
            line, claim=Claim(multiply(right, slope(left)), "=", multiply(left, slope(right)))
        )
        loose = replace(
            line,
            claim=_parallel(slope(left), slope(right)),
            warnings=(
                *line.warnings,
                "∝ is read as equal up to a constant factor and a constant term",
            ),
        )
        equal = replace(loose, claim=Claim(slope(left), "=", slope(right)))
        return (
            [strict, equal, loose]
            if logarithmic and shapes[unknown].is_column
            else [strict, equal]
            if logarithmic
            else [strict]
        )

    def _collects_terms(self, claim: Claim) -> bool:
        """In J(w) = wᵀAw − 2bᵀw + C, a C that nothing else uses is what is free of w."""
        left = symbols(claim.left)
        used = {*self.problem, *self.subjects, *symbols(*self.defined.values()), *left}
        letters = [part for part in summands(claim.right) if part in CONSTANTS]
        return (
            bool(letters and left)
            and self.problem.issuperset(left)
            and used.isdisjoint(letters)
            and all(self.interpretation.shapes[s].is_scalar for s in symbols(*letters))
            and any(s.name in habits.UNKNOWNS[:4] for s in symbols(claim.right))
        )

    def _without_constant(self, side: n.Term, by_letter: bool) -> n.Term:
        def is_constant(part: n.Term) -> bool:
            part = part.term if isinstance(part, n.Negate) else part
            if not isinstance(part, n.Symbol) or part in self.defined:
                return False
            return part.name == CONSTANT.name or (by_letter and replace(part, sub="") in CONSTANTS)

        kept = [part for part in summands(side) if not is_constant(part)]
        return add(*kept) if kept and len(kept) < len(summands(side)) else side


def _is_half(side: n.Term) -> bool:
    """0.5 before a norm is a factor, not a number from the data."""
    decimals = {node.text for node in walk(side) if isinstance(node, n.Number) and "." in node.text}
    return (
        decimals == {"0.5"}
        and not is_literal(side)
        and any(isinstance(t, n.Norm | n.Transpose) for t in walk(side))
    )


def _parallel(first: n.Term, second: n.Term) -> Claim:
    return Claim(
        n.Multiply((first, n.Transpose(second))), "=", n.Multiply((second, n.Transpose(first)))
    )
