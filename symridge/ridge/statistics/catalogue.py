"""The statistics that can be asked for by name, and how a document shows them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from symridge.document.model import Block, Display, Heading, Line, Paragraph, Sentence, say
from symridge.errors import SymridgeError
from symridge.numeric.values import to_fmpq
from symridge.ridge.conventions import PARAMETER
from symridge.ridge.fit import Fit
from symridge.ridge.numbers.values import LAMBDA, Value
from symridge.ridge.progress import announce
from symridge.ridge.setting import THETA_HAT, Setting, W, X, Y
from symridge.ridge.showing import Columns, given_term, lines_of, table_of, value_data
from symridge.ridge.statistics import measures
from symridge.ridge.statistics.leave_one_out import leave_one_out
from symridge.ridge.statistics.measures import UndefinedError
from symridge.ridge.statistics.tuning import CRITERIA, Tuning, tune
from symridge.terms.build import TWO, UNITY, multiply, squared_norm, subtract
from symridge.terms.nodes import Apply, Divide, IndexSum, Power, Symbol, Term

_N, _RSS, _DF = map(Symbol, ("n", "RSS", "df"))
_MOST_ROWS = 100


def _leave_one_out_formula(setting: Setting) -> Term:
    y, fitted = Symbol("y", sub="i"), Symbol("y", sub="i", accent="hat")
    error = Power(Divide(subtract(y, fitted), subtract(UNITY, Symbol("H", sub="ii"))), TWO)
    term = multiply(Symbol(W.name, sub="ii") if setting.weighted else UNITY, error)
    return multiply(Divide(UNITY, _N), IndexSum(term, Symbol("i"), UNITY, _N))


@dataclass(frozen=True)
class Statistic:
    lead: Sentence
    definition: Callable[[Setting], tuple[Term, ...]]
    """Its name, and what that equals."""
    compute: Callable[[Fit], Value]


_H = Symbol("H")
_NUMBERS = {
    "rss": Statistic(
        ("The residual sum of squares is",),
        lambda setting: (_RSS, setting.loss(THETA_HAT)),
        measures.rss,
    ),
    "norm": Statistic(
        ("The squared length of all the coefficients is",),
        lambda setting: (squared_norm(THETA_HAT),),
        measures.squared_length,
    ),
    "budget": Statistic(
        ("The budget that gives the same answer as this ", LAMBDA, " is"),
        lambda setting: (Symbol("s"), setting.size(THETA_HAT)),
        measures.matching_budget,
    ),
    "df": Statistic(
        ("The effective degrees of freedom are the trace of the hat matrix ", _H, ":"),
        lambda setting: (_DF, Apply("tr", (_H,))),
        measures.degrees_of_freedom,
    ),
    "loo": Statistic(
        ("The leave-one-out error, from the diagonal of the hat matrix ", _H, ", is"),
        lambda setting: (CRITERIA["loo"].symbol, _leave_one_out_formula(setting)),
        lambda fit: leave_one_out(fit.model, fit.point),
    ),
    "gcv": Statistic(
        ("The generalised cross-validation error is",),
        lambda setting: (
            CRITERIA["gcv"].symbol,
            Divide(multiply(_N, _RSS), Power(subtract(_N, _DF), TWO)),
        ),
        measures.gcv,
    ),
}
_BY_ROW: dict[str, tuple[str, Term, Callable[[Fit], list[Value]]]] = {
    "fitted": ("The fitted values", multiply(X, THETA_HAT), measures.fitted),
    "residuals": ("The residuals", subtract(Y, multiply(X, THETA_HAT)), measures.residuals),
}
_BEST = {f"best-{name}": name for name in CRITERIA}
NAMES = (*_BY_ROW, *_NUMBERS, *_BEST)

Result = Value | list[Value] | Tuning | UndefinedError


def chosen_names(show: str | Sequence[str], has_grid: bool) -> tuple[str, ...]:
    listed = show if isinstance(show, Iterable) else [show]
    given = [
        str(name).strip().lower() for name in (show.split(",") if isinstance(show, str) else listed)
    ]
    for name in given:
        if name not in (*NAMES, "all"):
            raise SymridgeError(
                f"There is no statistic {name!r}. Choose {', '.join(NAMES)} or all."
            )
    names = NAMES if "all" in given else tuple(dict.fromkeys(given))
    if has_grid and not _BEST.keys() & names:
        raise SymridgeError(
            f"A grid is for the statistics {' and '.join(_BEST)}. Show one of them."
        )
    return names


def compute(name: str, fit: Fit, grid: Sequence[fmpq] | None, digits: int) -> Result:
    announce(f"Computing {name}", is_long=name in _BEST)
    try:
        if name in _BEST:
            return tune(fit.model, _BEST[name], grid, digits)
        return _BY_ROW[name][2](fit) if name in _BY_ROW else _NUMBERS[name].compute(fit)
    except UndefinedError as reason:
        return reason


def statistics_blocks(
    results: dict[str, Result], setting: Setting, fit: Fit, digits: int
) -> list[Block]:
    blocks: list[Block] = [Heading(("Statistics",))] if results else []
    if setting.convention and _BEST.keys() & results:
        text = "Each {lam} below is ours, and not the parameter {a} of {name}."
        blocks.append(Paragraph(say(text, lam=LAMBDA, a=PARAMETER, name=setting.convention.name)))
    for name, result in results.items():
        if isinstance(result, UndefinedError):
            label = CRITERIA[_BEST.get(name, name)].label
            blocks.append(Paragraph((f"The {label} is not defined, because {result}.",)))
        elif isinstance(result, Tuning):
            blocks += result.blocks()
        elif isinstance(result, list):
            blocks += _row_blocks(name, result, fit, digits)
        else:
            left, *definition = _NUMBERS[name].definition(setting)
            lines = [Line(left, "=", term) for term in definition]
            lines += lines_of(None if lines else left, result, digits)
            blocks += [Paragraph(_NUMBERS[name].lead), Display(tuple(lines))]
    return blocks


def _row_blocks(name: str, values: list[Value], fit: Fit, digits: int) -> list[Block]:
    label, formula, _ = _BY_ROW[name]
    shown = values[:_MOST_ROWS]
    observed = fit.model.response.fractions()[:_MOST_ROWS]
    labels: Columns = {
        "Row": [(str(row + 1),) for row in range(len(shown))],
        Y: [(given_term(to_fmpq(value)),) for value in observed],
    }
    part = f", for the first {_MOST_ROWS} rows (JSON output has all)" * (len(shown) < len(values))
    return [Paragraph((f"{label} ", formula, f"{part}:")), table_of(labels, shown, digits)]


def result_data(result: Result, digits: int) -> Any:
    if isinstance(result, list):
        return [value_data(value, digits) for value in result]
    if isinstance(result, Tuning):
        return result.data()
    return None if isinstance(result, UndefinedError) else value_data(result, digits)
