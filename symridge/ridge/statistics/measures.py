"""The statistics that follow from θ and the spectrum, for a λ of any kind."""

from flint import fmpq, fmpq_mat, fmpq_poly

from symridge.errors import SymridgeError
from symridge.ridge.fit import Fit
from symridge.ridge.matrices import dot_of_polynomials, null_space
from symridge.ridge.numbers.values import ONE, Special, Value, evaluate
from symridge.ridge.path import penalty_along, reduction_of

type Quotient = tuple[fmpq_poly, fmpq_poly]


class UndefinedError(SymridgeError):
    """A statistic has no value. The message completes "It is not defined, because …"."""


def fitted(fit: Fit) -> list[Value]:
    return fit.values(fit.model.design.matrix() * fit.numerators)


def residual_numerators(fit: Fit) -> fmpq_mat:
    powers = [fit.denominator[power] for power in range(fit.numerators.ncols())]
    observed = fit.model.response.matrix() * fmpq_mat([powers])
    return observed - fit.model.design.matrix() * fit.numerators


def residuals(fit: Fit) -> list[Value]:
    return fit.values(residual_numerators(fit))


def _rss(fit: Fit) -> Quotient:
    model, theta, d = fit.model, fit.numerators, fit.denominator
    linear = dot_of_polynomials(model.moment, theta)
    square = dot_of_polynomials(theta, model.gram_times(theta))
    return d * d * model.energy - 2 * d * linear + square, d * d


def rss(fit: Fit) -> Value:
    return evaluate(*_rss(fit), fit.point)


def squared_length(fit: Fit) -> Value:
    square = dot_of_polynomials(fit.numerators, fit.numerators)
    return evaluate(square, fit.denominator**2, fit.point)


def matching_budget(fit: Fit) -> Value:
    return evaluate(penalty_along(fit.model, fit.numerators), fit.denominator**2, fit.point)


def _degrees_of_freedom(fit: Fit) -> Quotient:
    model = fit.model
    if fit.point == 0:
        return ONE * model.weighted(model.design).matrix().rank(), ONE
    if fit.point is Special.INFINITY:
        free = null_space(model.penalty.matrix)
        return ONE * model.gram_times(free).rank(), ONE
    reduction = reduction_of(model)
    return reduction.degrees_of_freedom(), reduction.characteristic


def degrees_of_freedom(fit: Fit) -> Value:
    return evaluate(*_degrees_of_freedom(fit), fit.point)


def gcv_quotient(fit: Fit) -> Quotient:
    """n·RSS/(n − df)²."""
    count = fit.model.observations
    (loss, loss_denominator), (spent, chi) = _rss(fit), _degrees_of_freedom(fit)
    if isinstance(fit.point, fmpq):
        spent, chi = ONE * (spent(fit.point) / chi(fit.point)), ONE
    if not (left := count * chi - spent):
        raise UndefinedError("the fit has as many degrees of freedom as there are rows")
    if chi == fit.denominator:
        return count * loss, left**2
    return count * loss * chi**2, loss_denominator * left**2


def gcv(fit: Fit) -> Value:
    return evaluate(*gcv_quotient(fit), fit.point)
