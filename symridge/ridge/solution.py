"""The exact solution of a ridge problem."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from symridge.document.model import Block, Display, Document, Line, Paragraph
from symridge.document.presentable import Presentable
from symridge.errors import SymridgeError
from symridge.ridge import answer
from symridge.ridge.crosscheck.compare import CrossCheck, crosscheck
from symridge.ridge.fit import Fit
from symridge.ridge.numbers.rounding import require_digits
from symridge.ridge.numbers.values import Special, Value, sympy_column, value_at
from symridge.ridge.setting import Setting
from symridge.ridge.showing import READABLE_FORMULA, value_data
from symridge.ridge.statistics.catalogue import (
    Result,
    chosen_names,
    compute,
    result_data,
    statistics_blocks,
)
from symridge.ridge.statistics.measures import UndefinedError
from symridge.ridge.statistics.tuning import Tuning
lazy from symridge.ridge.course import read_notation

if TYPE_CHECKING:  # A dataclass would load a lazy name that annotates a field.
    from symridge.ridge.course import Notation


@dataclass(frozen=True, repr=False)
class Solution(Presentable):
    setting: Setting
    fit: Fit
    digits: int
    statistics: dict[str, Result] = field(default_factory=dict)
    """Those that the document shows."""
    check: CrossCheck | None = None
    notation: Notation | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.setting.names

    @property
    def unique(self) -> bool:
        """Whether there is no other minimiser."""
        return self.fit.unique

    @property
    def values(self) -> list[Value]:
        """The coefficients, each with `term()`, `text()` and `decimal(digits)`."""
        return self.fit.coefficients

    @property
    def multiplier(self) -> Value | None:
        """λ, whether given or found from a budget. None for a budget with no multiplier."""
        return value_at(self.fit.point)

    @property
    def coefficients(self) -> Any:
        """An exact sympy.Matrix, with the intercept first."""
        return sympy_column(self.values, self.setting.variable)

    @property
    def lam(self) -> Any:
        """The multiplier as a SymPy object."""
        return self.multiplier and self.multiplier.sympy(self.setting.variable)

    def _digits(self, digits: int | None) -> int:
        require_digits(chosen := self.digits if digits is None else digits)
        return chosen

    def decimals(self, digits: int | None = None) -> list[str | None]:
        """The coefficients, correctly rounded. None for one that depends on a symbol."""
        return [value.decimal(self._digits(digits)) for value in self.values]

    def fitted_equation(self, digits: int | None = None) -> Line:
        return answer.fitted_equation(self.setting, self.values, self._digits(digits))

    def multiplier_blocks(self, longest: int = READABLE_FORMULA) -> list[Block]:
        """Under a budget: whether it binds, and the multiplier."""
        return answer.multiplier_blocks(self.setting, self.fit, self.digits, longest)

    def coefficient_blocks(self) -> list[Block]:
        """The minimiser, and whether it is one of many."""
        blocks = answer.coefficient_blocks(self.setting, self.fit, self.digits)
        return blocks + answer.uniqueness_blocks(self.setting, self.fit)

    def statistic(self, name: str) -> Any:
        """One of those of `--show`: a SymPy number, or a Matrix with an entry for each row."""
        if len(names := chosen_names(name, has_grid=False)) != 1:
            raise SymridgeError("Name one statistic at a time.")
        result = self.statistics.get(names[0]) or compute(names[0], self.fit, None, self.digits)
        if isinstance(result, UndefinedError):
            raise SymridgeError(f"{name} is not defined, because {result}.")
        if isinstance(result, list):
            return sympy_column(result, self.setting.variable)
        return result.lam if isinstance(result, Tuning) else result.sympy(self.setting.variable)

    def crosscheck(self, digits: int | None = None) -> CrossCheck:
        """Solve again with NumPy and mpmath. Raises an error if mpmath disagrees."""
        return crosscheck(self.fit, self.setting.budget, self._digits(digits))

    def checked(self) -> Solution:
        """The same solution, with its cross-check in its document."""
        return replace(self, check=self.crosscheck())

    def written_in(self, notation: Any) -> Solution:
        """The same solution, with its document in a course's letters."""
        if (course := read_notation(notation)).scale.ratio(2) != 1:
            raise SymridgeError(
                "The factors of this notation give λ another meaning than it has for solve. "
                "To work the table in that convention, use derive --data."
            )
        return replace(self, notation=course)

    def document(self) -> Document:
        is_symbolic = self.fit.point is Special.SYMBOL
        is_given = self.setting.budget is None and not is_symbolic
        blocks = self.setting.blocks(self.multiplier if is_given else None, self.digits)
        blocks += self.multiplier_blocks() + self.coefficient_blocks()
        if not is_symbolic and len(self.values) <= answer.MOST_IN_A_FORMULA:
            blocks += [Paragraph(("The fitted model is",)), Display((self.fitted_equation(),))]
        blocks += [self.check.paragraph()] if self.check else []
        blocks += statistics_blocks(self.statistics, self.setting, self.fit, self.digits)
        document = Document(self.setting.title(), tuple(blocks), self.data)
        return self.notation.applied(document) if self.notation else document

    def data(self) -> dict[str, Any]:
        return {
            **self.setting.data(),
            "lambda": self.multiplier and value_data(self.multiplier, self.digits),
            "coefficients": [
                {"name": name, **value_data(value, self.digits)}
                for name, value in zip(self.names, self.values, strict=True)
            ],
            "unique": self.unique,
            "statistics": {
                name: result_data(result, self.digits) for name, result in self.statistics.items()
            },
            "crosscheck": self.check and self.check.data(),
        }

    def __repr__(self) -> str:
        return str(self)
