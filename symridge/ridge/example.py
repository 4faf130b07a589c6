"""The section that works a derived solution on a table, and sets ridge beside least squares."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import sympy
from flint import fmpq

from symridge.derivation.blackboard import Blackboard, RefusedStepError
from symridge.derivation.minimise import Budget, Minimum
from symridge.derivation.problem import Problem
from symridge.derivation.values import exact_matrix
from symridge.document.model import Display, Paragraph, Sentence, say
from symridge.errors import SymridgeError
from symridge.notation.unicode import to_unicode
from symridge.ridge.comparison import side_by_side
from symridge.ridge.legible import SHOWN_DIGITS
from symridge.ridge.numbers.roots import Root
from symridge.ridge.numbers.values import Rational, polynomial_length
from symridge.ridge.problem import Ridge
from symridge.ridge.request import LAMBDA, P, Request, W
from symridge.ridge.solution import Solution
from symridge.ridge.worked import INVERTED_SIZE, INVERTED_SYMBOLIC_SIZE, Worked
from symridge.terms import nodes as n
from symridge.terms.build import ZERO, multiply, rational, transpose
from symridge.terms.claims import Claim, Has, Property

_LONGEST_POLYNOMIAL = 45
"""In digits."""


def work_objective(board: Blackboard, problem: Problem, minimum: Minimum, request: Request) -> None:
    """For a typed objective, whose letters take their values from the table and the request."""
    data, budget = request.data, minimum.budget
    assert data is not None
    request = replace(
        request, values={problem.aliases.get(s, s): v for s, v in request.values.items()}
    )
    numbers = request.numbers()
    if data.setting.penalty is None and not data.setting.standardized and P not in request.values:
        del numbers[P]
    if data.budget is not None:
        raise SymridgeError(
            "--budget goes with a topic. For a typed objective, write the bound in --subject-to."
        )
    if data.weights is not None:
        numbers |= dict.fromkeys(problem.aliases.values(), numbers[W]) | dict(request.values)
    _require_use(board, problem, data, request)
    board.heading("With the numbers")
    board.write(data.setting.described(with_penalty=False))
    with board.case():
        known = {s: v for s, v in numbers.items() if s not in problem.unknowns}
        worked = Worked(board, known, abridged=True)
        if worked.solve(minimum) is None:
            board.write(say("So for these numbers the objective has no unique minimiser."))
        elif budget:
            _show_size(worked, budget)
            text = "The multiplier is the {lam} that makes this {limit}, or zero if there is none."
            board.write(say(text, lam=Claim(budget.penalty, ">", ZERO), limit=budget.limit))


def _require_use(board: Blackboard, problem: Problem, data: Ridge, request: Request) -> None:
    """Refuse a value that the objective has no symbol for, rather than pass over it."""
    shapes = board.context.shapes
    options = {
        LAMBDA: "--lambda" if data.lam is not None else "",
        W: "--weights" if data.weights is not None and not problem.aliases else "",
        P: "--penalty" if data.setting.penalty is not None else "",
    } | dict.fromkeys(request.values, "--set")
    for symbol, option in options.items():
        if option and (symbol not in shapes or symbol in problem.unknowns):
            raise SymridgeError(
                f"{option} gives {to_unicode(symbol)} a value, but the objective has no such "
                "constant. Give the objective's own letters their values with --set NAME=VALUE."
            )
    if data.setting.standardized and P not in shapes:
        raise SymridgeError(
            "--standardize changes the penalty matrix P, which the objective lacks."
        )


def work_example(board: Blackboard, minimum: Minimum, request: Request) -> None:
    data = request.data
    assert data is not None
    data = data if data.setting.variable is None else data.at()
    solution = data.with_loss_times(1 / request.ratio).solve(SHOWN_DIGITS + 2)
    numbers = request.numbers()
    board.heading("With the numbers")
    text = data.setting.described() + _matrices(board, data)
    if data.budget is not None:
        text += say(" The budget is {s}.", s=Claim(n.Symbol("s"), "=", rational(data.budget)))
    board.write(text)
    lam = solution.lam
    is_irrational = data.budget is not None and lam is not None and not lam.is_Rational
    most = INVERTED_SYMBOLIC_SIZE if is_irrational else INVERTED_SIZE
    is_worked = lam is not None and (lam.is_Rational or len(data.names) <= most)
    if data.budget is not None:
        if not (is_irrational and is_worked):
            board.show(*solution.multiplier_blocks(_LONGEST_POLYNOMIAL))
        if lam is not None and lam.is_Rational:
            numbers[LAMBDA] = exact_matrix(lam, "λ")
    with board.case():
        if lam == 0:  # The formula needs λ > 0 only for its inverse, which is checked here.
            board.context = board.context.without(Has(LAMBDA, Property.POSITIVE))
        worked, found = Worked(board, numbers, abridged=True), None
        if is_worked and _has_long_multiplier(solution):
            worked.set_up(minimum)
        elif is_worked:
            found = worked.solve(minimum)
        if found is not None and data.budget is not None and minimum.budget:
            size = _penalized(board, minimum.point)
            _show_size(worked, replace(minimum.budget, size=size), data.budget)
        if is_irrational and is_worked:
            board.show(*solution.multiplier_blocks(_LONGEST_POLYNOMIAL))
        if found is None or is_irrational:
            board.show(*solution.coefficient_blocks())
        else:
            _require_agreement(found, solution)
        if found is not None and not found.free_symbols and lam != 0:
            _beside_least_squares(worked, minimum, data, solution)
        elif not solution.coefficients.free_symbols:
            board.show(Paragraph(("The fitted model is",)), Display((solution.fitted_equation(),)))
    board.show(solution.crosscheck(15).paragraph())


def _has_long_multiplier(solution: Solution) -> bool:
    """Whether the equation for λ, and so the way to it, is too long for a blackboard."""
    point = solution.fit.point
    return isinstance(point, Root) and polynomial_length(point.polynomial) > _LONGEST_POLYNOMIAL


def _matrices(board: Blackboard, data: Ridge) -> Sentence:
    """What W and P stand for."""
    text = say(" The diagonal of {w} holds the weights.", w=W) if data.weights is not None else ()
    if P not in board.context.shapes or data.setting.penalty is not None:
        return text
    if data.setting.standardized:
        return text + say(" The diagonal of {p} holds the variance of each feature.", p=P)
    return say(" So {p} is the identity with a zero in its first place.", p=P) + text


def _penalized(board: Blackboard, theta: n.Symbol) -> n.Term:
    """What λ multiplies, and the budget bounds."""
    return multiply(transpose(theta), *[P] * (P in board.context.shapes), theta)


def _show_size(worked: Worked, budget: Budget, limit: Fraction | None = None) -> None:
    """What the constraint bounds, at the solution."""
    size = worked.value(budget.size)
    reason = "Work out the size that the constraint bounds."
    if limit is not None and size.is_Rational:
        uses = "uses the budget exactly" if size == limit else "stays within the budget"
        reason = f"The solution {uses}."
    elif limit is not None:
        reason = "The constraint binds where this equals the budget."
    worked.chain(reason, budget.size, worked.term(size), last=size)


def _require_agreement(found: Any, solution: Solution) -> None:
    """The blackboard and the exact solver are two routes to one answer."""
    solved = solution.coefficients
    solved = solved.subs(dict(zip(solved.free_symbols, found.free_symbols, strict=False)))
    if any(sympy.cancel(gap) != 0 for gap in found - solved):
        raise RefusedStepError("The worked example does not agree with the exact solver.")


def _beside_least_squares(worked: Worked, minimum: Minimum, data: Ridge, ridge: Solution) -> None:
    board, system = worked.board, minimum.system
    plain = data.at(0).solve(SHOWN_DIGITS + 2)
    name = board.new_symbol(board.context.shapes[minimum.point], replace(minimum.point, sub="LS"))
    unpenalized = system.split_by(LAMBDA)[0]
    if plain.unique:
        inverse = worked.over_denominator(worked.matrix(n.Inverse(unpenalized.a)))
        board.define(
            say("For comparison, define the least-squares solution, which has no penalty."),
            (name, unpenalized.solution),
        )
        product = multiply(inverse, worked.term(worked.value(system.b)))
        is_small = 1 < plain.coefficients.rows <= INVERTED_SIZE
        worked.chain(
            "The same method gives its numbers.",
            name,
            *[product] * is_small,
            worked.term(plain.coefficients),
            last=plain.coefficients,
        )
        _require_agreement(worked.matrix(unpenalized.solution), plain)
    else:
        reason = say(
            "Least squares has many solutions here. For comparison, define the one that ridge "
            "tends to as {lam} falls to zero.",
            lam=LAMBDA,
        )
        board.define(reason, (name, worked.term(plain.coefficients)))
        worked.chain(
            "It satisfies the equations with no penalty.", multiply(unpenalized.a, name), system.b
        )

    def size(symbol: n.Symbol, solution: Solution) -> Rational:
        found = solution.coefficients
        value = found.dot(exact_matrix(data.penalty.tolist(), "P") * found)
        board.passed([Claim(_penalized(board, symbol), "=", worked.term(value))])
        return Rational(fmpq(value.p, value.q))

    fits = {
        "Ridge": (ridge, size(minimum.point, ridge)),
        "Least squares": (plain, size(name, plain)),
    }
    board.show(*side_by_side(fits, _penalized(board, system.unknown)))
