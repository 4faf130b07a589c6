"""What is known of a problem without solving it: enough to choose a figure and to caption it."""

from dataclasses import dataclass
from typing import Literal

from symridge.errors import LimitError
from symridge.limits import MAX_PATH_DIGITS, MAX_PLOTTED_COLUMNS, MAX_PLOTTED_ROWS, MAX_SOLVE_DIGITS
lazy from symridge.ridge.linear import require_size
lazy from symridge.ridge.problem import Ridge
lazy from symridge.tables.columns import height

PenaltyForm = Literal["plain", "diagonal", "dense", "singular"]
"""Of P, on the coefficients other than a free intercept."""

_ORDERS, _LAMBDA_ORDERS = 60, 130
"""The powers of ten within which numbers, and their squares, stay far from float64's ends."""


@dataclass(frozen=True)
class Outline:
    size: int
    """The coefficients other than a free intercept."""
    features: int
    has_free_intercept: bool = False
    degree: int = 1
    penalty: PenaltyForm = "plain"
    weighted: bool = False
    standardized: bool = False
    has_lambda: bool = False
    """Given directly, or through a budget."""
    is_example: bool = False
    is_scaled: bool = False
    """Whether the reader's λ differs from ours by a factor."""


def outline_of(problem: Ridge) -> Outline:
    """Refuses a problem that no figure can show."""
    _require_drawable(problem)
    model, setting = problem.model, problem.setting
    is_free = model.intercept == "free"
    return Outline(
        model.size - is_free, len(setting.labels.features), is_free, setting.labels.degree,
        _penalty_form(problem), setting.weighted, setting.standardized,
        setting.parameter is not None or setting.budget is not None,
    )  # fmt: skip


def _penalty_form(problem: Ridge) -> PenaltyForm:
    penalty, is_free = problem.model.penalty, problem.intercept == "free"
    if penalty.is_plain(problem.intercept):
        return "plain"
    if penalty.dense is None:
        return "diagonal" if all(penalty.diagonal[is_free:]) else "singular"
    return "dense" if penalty.dense.rank() == problem.model.size - is_free else "singular"


def _require_drawable(problem: Ridge) -> None:
    model, setting = problem.model, problem.setting
    if model.design.rows > MAX_PLOTTED_ROWS:
        raise LimitError(
            f"A figure takes at most {MAX_PLOTTED_ROWS:,} rows, and this has {model.design.rows:,}."
        )
    if (count := len(setting.labels.powers)) > MAX_PLOTTED_COLUMNS:
        raise LimitError(
            f"A figure takes at most {MAX_PLOTTED_COLUMNS} columns, and this has {count:,}."
        )
    for columns in filter(None, (model.design, model.response, model.weights)):
        for column, denominator in zip(columns.numerators.T, columns.denominators, strict=True):
            require_moderate(height(column), denominator, "A column of the data", _ORDERS)
    for entry in model.penalty.diagonal:
        require_moderate(int(entry.p), int(entry.q), "The penalty")
    for what, number in ("λ", setting.parameter), ("The budget", setting.budget):
        if number is not None:
            require_moderate(int(number.p), int(number.q), what)


def require_short(problem: Ridge, needs_path: bool) -> None:
    """Refuse now what the exact solver would refuse while the figure is drawn."""
    model, digits = problem.model, MAX_PATH_DIGITS if needs_path else MAX_SOLVE_DIGITS
    require_size(model.size, model.entry_bits, model.size, digits, "The solution behind a figure")


def require_moderate(top: int, bottom: int, what: str, orders: int = _LAMBDA_ORDERS) -> None:
    if top and not bottom <= abs(top) * 10**orders <= bottom * 10 ** (2 * orders):
        raise LimitError(
            f"{what} is too {'large' if abs(top) > bottom else 'small'} to draw: a figure takes "
            f"sizes from 1e-{orders} to 1e{orders}. Rescale the data."
        )
