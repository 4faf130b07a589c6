"""The derivation of the minimiser in several unknowns, by eliminating one after another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, permutations

from symridge.derivation.blackboard import Blackboard
from symridge.derivation.collect import System, collect
from symridge.derivation.definite import (
    argue_by_squares,
    argue_definite,
    assume_definite,
    direction,
)
from symridge.derivation.expand import Expansion
from symridge.derivation.minimise import Minimum, provided
from symridge.derivation.problem import Problem
from symridge.derivation.products import Chain, Product, combined
from symridge.derivation.quadratic import part_of_degree
from symridge.derivation.setting import optimum_of, state_problem
from symridge.derivation.solving import collect_terms, solve
from symridge.derivation.stationary import differentiate, multiply_out
from symridge.document.model import listed, say
from symridge.errors import SymridgeError
from symridge.proof.signs import Sign, sign
from symridge.terms import nodes as n
from symridge.terms.build import ZERO, add, multiply, subtract, transpose
from symridge.terms.claims import Claim, Fact, Has
from symridge.terms.meaning import shape_of
from symridge.terms.sizes import ONE, Shape
from symridge.terms.tree import substitute, symbols

_ORDINALS = "first", "second", "third", "fourth"


def minimise_jointly(board: Blackboard, problem: Problem) -> tuple[Minimum, list[n.Symbol]]:
    """Also returns the name of each unknown's minimiser."""
    if len(problem.unknowns) > len(_ORDINALS):
        raise SymridgeError(f"symridge minimises over at most {len(_ORDINALS)} symbols at once.")
    objective = state_problem(board, problem, "J", "f", "F")
    hats = {w: optimum_of(board, w) for w in problem.unknowns}
    moves = Expansion.of(problem.objective, board.context, *problem.unknowns)
    terms = multiply_out(board, moves, objective, problem.objective)
    slopes = {hats[w]: differentiate(board, moves, objective, terms, w) for w in hats}

    moves = replace(moves, unknowns=tuple(hats.values()))
    pending = {best: _linear(moves, slope, hats) for best, slope in slopes.items()}
    equations = {best: _vanishing(moves, slope, best) for best, slope in pending.items()}
    board.context = replace(board.context, unknowns=(*board.context.unknowns, *equations))
    reason = say(
        "At a minimiser {point} the gradient in each unknown vanishes, so set each to zero.",
        point=n.Listing(moves.unknowns, brackets="("),
    )
    stationary = list(equations.values())
    board.impose(reason, *stationary)

    subjects = {best: f"the {nth} equation" for best, nth in zip(pending, _ORDINALS, strict=False)}
    form = _Form(board, substitute(problem.objective, hats), moves)
    solved: dict[n.Symbol, n.Term] = {}
    while pending:
        best = min(reversed(pending), key=lambda each: _effort(moves, pending[each], each))
        system = collect(moves, _positive_first(moves, pending.pop(best), best), best)
        collect_terms(board, system, best, equations[best], subject=subjects[best])
        form.argue_definite(board, system)
        system = solve(board, system, best, boxed=False)
        solved[best] = system.solution
        for other in [each for each in pending if best in symbols(equations[each].left)]:
            pending[other] = _linear(moves, pending[other], {best: system.solution})
            new = _vanishing(moves, pending[other], other)
            reason = say("Put this {best} into {which}.", best=best, which=subjects[other])
            board.follows(reason, new, using=[[equations[other], Claim(best, "=", solved[best])]])
            equations[other] = new
            subjects[other] = "the new equation" if len(pending) == 1 else subjects[other]
        pending = _abbreviated(board, moves, pending)
        moves = replace(moves, context=board.context)

    answers = [Claim(name, "=", term) for name, term in reversed(solved.items())]
    reason = say("Together, these give the stationary point.")
    board.follows(reason, *answers, using=[[answer] for answer in answers], boxed=True)
    form.argue_minimum(board, objective.function, stationary)
    others = {name: term for name, term in reversed(solved.items()) if name != best}
    return Minimum(system, best, others), list(hats.values())


def _vanishing(moves: Expansion, slope: Sequence[Product], best: n.Symbol) -> Claim:
    shape = moves.context.shapes[best]
    return Claim(moves.sum(slope, shape), "=", moves.sum([], shape))


def _effort(moves: Expansion, slope: Sequence[Product], best: n.Symbol) -> tuple[bool, int]:
    """An unknown with one scalar for its coefficient, such as an intercept, is eliminated first."""
    if best not in symbols(moves.sum(slope)):
        raise SymridgeError(
            "The objective has no single minimum: it does not determine each of the unknowns."
        )
    system = collect(moves, slope, best)
    return not system.has_coefficient, len(system.matrix)


def _positive_first(moves: Expansion, slope: Sequence[Product], best: n.Symbol) -> list[Product]:
    return sorted(slope, key=lambda p: p.number < 0 and best in symbols(moves.term(p)))


def _linear(
    moves: Expansion, slope: Sequence[Product], values: Mapping[n.Symbol, n.Term]
) -> list[Product]:
    """A gradient with values put in, and its terms in the form (matrix)·(unknown)."""
    terms = (substitute(moves.term(product), values) for product in slope)
    return combined(_chained(moves, p) for term in terms for p in moves.expanded(term))


def _chained(moves: Expansion, product: Product) -> Product:
    """(wᵀa)b is b aᵀw, and (yᵀ𝟏)Xᵀ𝟏 is Xᵀ𝟏𝟏ᵀy."""
    loops, chain = [], product.chain
    for loop in product.loops:
        backwards = isinstance(loop[-1], n.Ones) and not moves.varies(*loop)
        loop = moves.reversed(loop) if backwards or moves.varies(loop[0]) else loop
        is_column = moves.shape(chain).is_column and moves.shape(loop).is_scalar
        if is_column and (moves.varies(*loop) or loop[0] == transpose(chain[-1])):
            chain += loop
        else:
            loops.append(loop)
    return replace(product, loops=tuple(loops), chain=chain)


def _abbreviated(
    board: Blackboard, moves: Expansion, slopes: Mapping[n.Symbol, list[Product]]
) -> dict[n.Symbol, list[Product]]:
    """XᵀXw − (1/n)Xᵀ𝟏𝟏ᵀXw is XᵀCXw, with a step that defines C."""

    def cut(chain: Chain) -> tuple[Chain, Chain, Chain]:
        """The first and the last constant factor, each with any unknown, and what is between."""
        start, end = 1 + moves.varies(*chain[:1]), len(chain) - 1 - moves.varies(*chain[-1:])
        return (chain[:start], chain[start:end], chain[end:]) if start <= end else ((), (), ())

    def middle(short: Product, long: Product) -> n.Term | None:
        (first, a, last), (same_first, b, same_last) = cut(short.chain), cut(long.chain)
        alike = first and (first, last) == (same_first, same_last)
        if not alike or len(a) >= len(b) or short.loops or long.loops:
            return None
        size, ratio = moves.shape(first).columns, replace(long, chain=b).scaled(short.reciprocal())
        return moves.sum([Product(chain=a), ratio], Shape(size, size))

    def grouped(products: list[Product]) -> list[Product]:
        for short, long in permutations(products, 2):
            if middle(short, long) == body:
                first, _, last = cut(short.chain)
                joined = replace(short, chain=(*first, name, *last))
                return grouped([joined if p is short else p for p in products if p is not long])
        return products

    found = (middle(*pair) for slope in slopes.values() for pair in permutations(slope, 2))
    if (body := next(filter(None, found), None)) is None:
        return dict(slopes)
    shape = shape_of(body, moves.context)
    ones = n.Ones(Shape(shape.rows, ONE))
    count = moves.times(Product(chain=(transpose(ones),)), Product(chain=(ones,)))
    mean = Product(chain=(ones, transpose(ones))).scaled(count.reciprocal())
    centring = body == moves.sum([Product(), -mean], shape)
    name = board.new_symbol(shape, *map(n.Symbol, "CMH" if centring else "MCH"))
    what = "the centring matrix, which subtracts from a vector its mean" if centring else "a matrix"
    board.define(say("To shorten this, define {what}.", what=what), (name, body))
    moves = replace(moves, context=board.context)
    return {unknown: grouped(slope) for unknown, slope in slopes.items()}


class _Form:
    """The objective's terms of second degree, which show each system's matrix to be definite."""

    def __init__(self, board: Blackboard, objective: n.Term, moves: Expansion) -> None:
        self.term, self.moves = objective, moves
        self.systems: list[System] = []
        self.directions = {w: direction(board, moves.context.shapes[w]) for w in moves.unknowns}

    def _at(self, steps: Mapping[n.Symbol, n.Term]) -> n.Term:
        """The unknowns that are given no step are held fixed."""
        part = part_of_degree(2, self.term, replace(self.moves, unknowns=tuple(steps)))
        return substitute(part or ZERO, steps)

    def argue_definite(self, board: Blackboard, system: System) -> None:
        """A step v in this unknown moves each one that was eliminated by a matching step."""
        v = self.directions[system.unknown]
        earlier, self.systems = self.systems, [system, *self.systems]
        if not earlier or sign(system.a, board.context) == Sign.POSITIVE:
            argue_definite(board, system, v)
            return
        steps: dict[n.Symbol, n.Term] = {system.unknown: v}
        for other in earlier:
            moving = replace(self.moves, unknowns=tuple(steps))
            vector = tuple(p for p in other.vector if moving.varies(moving.term(p)))
            if vector:
                steps[other.unknown] = substitute(replace(other, vector=vector).solution, steps)
        names = {w: self.directions[w] for w in steps}
        scale = self.moves.term(system.factor.scaled(Product(Fraction(1, 2))).reciprocal())
        squares = multiply(scale, self._at(names))
        facts = tuple(f for f in board.context.facts if not _is_about(f, names, v))
        outer, board.context = board.context, replace(board.context, facts=facts)
        if sign(squares, board.context) == Sign.POSITIVE:
            matching = [Claim(names[w], "=", step) for w, step in steps.items() if step != v]
            for w, step in steps.items():
                if step != v:
                    board.name(names[w], step)
            reason = say(
                "To see that {goal}, evaluate its quadratic form at any {v}, writing {matching}.",
                goal="the coefficient is positive"
                if system.has_coefficient
                else "the matrix is invertible",
                v=Claim(v, "≠", ZERO),
                matching=listed(matching),
            )
            argue_by_squares(board, system, reason, v, squares)
        else:
            assume_definite(board, system, v)
        board.context = outer

    def argue_minimum(self, board: Blackboard, name: n.Symbol, stationary: Sequence[Claim]) -> None:
        point = self.moves.unknowns
        steps = [self.directions[best] for best in point]
        here, moved = n.Call(name, point), n.Call(name, tuple(map(add, point, steps, strict=True)))
        reason = say(
            "Now move away from this point by any {steps}, not all zero. The linear terms cancel, "
            "because the gradients are zero.",
            steps=listed(steps),
        )
        linear = [
            replace(self.moves, context=board.context).as_products(n.Inner(step, equation.left))
            for step, equation in zip(steps, stationary, strict=True)
        ]
        rest = self._at(self.directions)
        sums = [add(*linear[place:], rest) for place in range(len(linear) + 1)]
        # The kernel proves this in parts, one for each gradient, which are not worth showing.
        links = [Claim(a, "=", b) for a, b in pairwise([subtract(moved, here), *sums])]
        board.by_way_of(reason, links, [(), *([equation] for equation in stationary)])
        reason = say(
            "A quadratic form is positive definite if each pivot of its elimination is (the Schur "
            "complement criterion). So every move raises {name}, and the point is the unique "
            "global minimiser{if_}.",
            name=name,
            if_=provided(board),
        )
        board.cite(reason, Claim(moved, ">", here), premises=[])


def _is_about(fact: Fact, names: Mapping[n.Symbol, n.Symbol], kept: n.Symbol) -> bool:
    """Whether a fact says that one of the steps is not zero, other than the step `kept`."""
    return isinstance(fact, Has) and fact.term in names.values() and fact.term != kept
