"""Derivatives, optima, limits and expectations of a function that can only be evaluated."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import count
from math import factorial

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from symridge.errors import LimitError, UndefinedError, UnsupportedError
from symridge.limits import MAX_DERIVATIVE_ORDER
from symridge.numeric import functions as f
from symridge.numeric import values as v
from symridge.numeric.values import Dual, InconclusiveError, Plain, Value

type Function = Callable[[Value], Value]

_depths = count(1)
"""A derivative that starts later gets a greater depth, and so is the inner one."""


def slope(function: Function, point: Value, direction: Value) -> Value:
    depth, order, inner = next(_depths), 1, point
    while isinstance(inner, Dual):
        order, inner = order + 1, inner.value
    if order > MAX_DERIVATIVE_ORDER:
        raise LimitError("this derivative is of too high an order to evaluate")
    return v.split(function(Dual(point, direction, depth)), depth)[1]


def derivative(function: Function, point: Value) -> Value:
    """In the layout of `Derivative`: a gradient has the shape of its variable."""
    rows, columns = v.dimensions(point)
    grid = [
        [slope(function, point, v.unit(rows, columns, i, j)) for j in range(columns)]
        for i in range(rows)
    ]
    slopes = [cell for row in grid for cell in row]
    height, width = v.dimensions(slopes[0])
    if height == width == 1 or len(slopes) == 1:
        return f.assemble(grid)
    if 1 not in (rows, columns) or 1 not in (height, width):
        raise UnsupportedError("this derivative has more than two indices")
    return f.assemble([slopes] if width == 1 else [[cell] for cell in slopes])


def optimiser(objective: Function, like: Value, minimise: bool, single: bool = True) -> Value:
    """The one optimum of a quadratic, or of a positive function whose logarithm is quadratic.

    Unless it must be `single`, any one of many optima will do.
    """
    try:
        return _vertex(objective, like, minimise, single)
    except UnsupportedError as not_quadratic:
        try:
            f.apply("log", objective(like))
        except UndefinedError:
            raise not_quadratic from None
        return _vertex(lambda point: f.apply("log", objective(point)), like, minimise, single)


def _vertex(objective: Function, like: Value, minimise: bool, single: bool) -> Value:
    rows, columns = v.dimensions(like)

    def shaped(flat: Value) -> Value:
        return v.linear(lambda m: v.from_entries(rows, columns, m.entries()), flat)

    def gradient(flat: Value) -> Value:
        return derivative(lambda point: objective(shaped(point)), flat)

    size = rows * columns
    start = fmpq_mat(size, 1, [fmpq(2 * k + 1, 7) for k in range(size)])
    at_start = gradient(start)
    steps = [gradient(start + v.unit(size, 1, k, 0)) for k in range(size)]
    hessian = f.assemble([[v.subtract(step, at_start) for step in steps]])
    # A quadratic's gradient is affine. Far points on both sides expose kinks as well as curves.
    for leap in 1009 * start, -997 * start:
        predicted = v.add(at_start, v.multiply(hessian, leap))
        if not v.equal(v.plain(gradient(start + leap)), v.plain(predicted)):
            raise UnsupportedError("symridge finds the optimum of quadratic objectives only")
    curvature = f.lowest_eigenvalue_sign(v.plain(hessian) * (1 if minimise else -1))
    if curvature == 0 and not single:
        step = v.multiply(f.pseudoinverse(v.constant(hessian, "this optimum")), at_start)
        if v.is_zero(v.plain(gradient(best := v.subtract(start, step)))):
            return shaped(best)
    if curvature < 1:
        raise UndefinedError(f"the objective has no single {'minimum' if minimise else 'maximum'}")
    return shaped(v.subtract(start, v.multiply(v.inverse(hessian), at_start)))


def limit(function: Function, target: Value | None, sides: Sequence[int]) -> Plain:
    """A narrow interval around the limit at `target`, or at infinity if that is None.

    It is approached from the first side, 1 or −1, and must be the same from a second one on
    which the function is defined.
    """

    def near(side: int, bits: int) -> Plain:
        step = v.scalar(fmpq(side, 2**bits))
        point = v.inverse(step) if target is None else v.add(target, step)
        with ctx.workprec(4 * v.PRECISION):
            return v.constant(function(point), "a limit")

    close, closer = near(sides[0], 240), near(sides[0], 260)
    entries = [arb(entry) for entry in closer.entries()]
    widened = arb_mat(
        *v.dimensions(closer), [e + (abs(e) + 1) * arb(0, 2.0**-100) for e in entries]
    )
    if not v.equal(close, widened):
        if any(
            abs(a) > 2**60 and abs(b) > 2 * abs(a)
            for a, b in zip(close.entries(), entries, strict=True)
        ):
            raise UndefinedError("the limit is not finite")
        raise InconclusiveError("this limit is approached too slowly to evaluate")
    for side in sides[1:]:
        try:
            opposite = near(side, 260)
        except UndefinedError:
            continue
        if not v.equal(opposite, widened):
            raise UndefinedError("the limits from the two sides differ")
    return widened


type Outcome = Callable[[list[Value]], Value]


def expectation(outcome: Outcome, laws: Sequence[tuple[Value, Value]], degree: int) -> Value:
    """The mean of a polynomial in independent symbols, which above degree 2 must be Gaussian.

    Each law is a mean and a covariance C; a matrix has uncorrelated rows with that covariance.
    The mean is Σₖ Δᵏf / (2ᵏ k!) at the means, where Δ = Σ Cᵢⱼ ∂ᵢ∂ⱼ.
    """
    means = [mean for mean, _ in laws]
    total = outcome(means)
    for k in range(1, degree // 2 + 1):
        outcome = _laplacian(outcome, laws)
        total = v.add(total, v.multiply(v.scalar(fmpq(1, 2**k * factorial(k))), outcome(means)))
    return total


def _laplacian(outcome: Outcome, laws: Sequence[tuple[Value, Value]]) -> Outcome:
    def curvature(points: list[Value], place: int, axis: Plain) -> Value:
        def along(point: Value) -> Value:
            return outcome([*points[:place], point, *points[place + 1 :]])

        covariance = laws[place][1]
        image = v.multiply(*((covariance, axis) if axis.ncols() == 1 else (axis, covariance)))
        return slope(lambda point: slope(along, point, image), points[place], axis)

    axes = [
        (place, v.unit(rows, columns, i, j))
        for place, (rows, columns) in enumerate(v.dimensions(mean) for mean, _ in laws)
        for i in range(rows)
        for j in range(columns)
    ]
    return lambda points: reduce(v.add, (curvature(points, *axis) for axis in axes))
