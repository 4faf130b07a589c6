"""A ridge problem: minimise (y − Xθ)ᵀW(y − Xθ) + λθᵀPθ, or the loss alone with θᵀPθ ≤ s."""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import partial
from io import StringIO
from os import PathLike
from os.path import getsize, isfile
from pathlib import Path
from typing import Any, cast, get_args

from flint import fmpq, fmpq_mat

from symridge.errors import SymridgeError
from symridge.numeric.convert import fraction
from symridge.ridge import dataset
from symridge.ridge.conventions import Convention, find_convention
from symridge.ridge.dataset import Dataset
from symridge.ridge.fit import fit_at, fit_within
from symridge.ridge.inputs import nonnegative, read_grid, read_matrix, symbolic_lambda
from symridge.ridge.model import Model
from symridge.ridge.numbers.rounding import DEFAULT_DIGITS, require_digits
from symridge.ridge.numbers.values import Point, Special
from symridge.ridge.penalty import Intercept, Penalty, checked_penalty
from symridge.ridge.progress import announce
from symridge.ridge.setting import Setting
from symridge.ridge.solution import Solution
from symridge.ridge.statistics.catalogue import chosen_names, compute
from symridge.ridge.statistics.measures import UndefinedError
from symridge.ridge.statistics.tuning import Tuning, tune
from symridge.tables.arrays import SymbolicEntryError
from symridge.tables.cells import MARKS, quoted
from symridge.tables.columns import Columns
from symridge.tables.table import frame_table, read_table
lazy from symridge.derivation.steps import Derivation
lazy from symridge.ridge.derive import derive
lazy from symridge.ridge.figures.api import Plot, plot
lazy from symridge.ridge.symbolic import SymbolicData

_MANY_COLUMNS, _MANY_BYTES = 40, 10**6
"""From these sizes on, a stage may take long enough to deserve a progress bar."""
_DECIMAL_MARKS = {None: None, "point": MARKS[0], "comma": MARKS[1]}


class Ridge:
    """Give `lam` or `budget`. With neither, λ stays a symbol.

    X is taken as given, unless `intercept` is "free" or "penalized", which adds a column of ones.
    Under a `convention`, `lam` is that library's own parameter.
    """

    setting: Setting
    _symbolic: SymbolicData | None = None

    def __init__(
        self,
        X: Any,
        y: Any,
        lam: Any = None,
        *,
        budget: Any = None,
        intercept: str | None = None,
        degree: int = 1,
        standardize: bool = False,
        weights: Any = None,
        penalty: Any = None,
        convention: str | None = None,
        names: Sequence[str] | None = None,
        target: str | None = None,
    ) -> None:
        dataset.require_degree(degree)
        library, kind = _resolve(convention, intercept, "none", weights, penalty)
        try:
            data = dataset.from_arrays(X, y, weights, names, target, degree)
        except SymbolicEntryError as error:
            if standardize or convention or budget is not None:
                raise SymridgeError(
                    f"{error} Standardizing, conventions and budgets need rational data."
                ) from None
            labels = dataset.array_labels(X, y, names, target, degree)
            ordinary = partial(
                _ordinary, intercept=kind, degree=degree, penalty=penalty,
                names=labels.features, target=labels.target,
            )  # fmt: skip
            self._symbolic = SymbolicData(X, y, weights, lam, ordinary)
            self.setting = self._symbolic.sample(DEFAULT_DIGITS)[0].setting
        else:
            self._build(data, kind, standardize, penalty, library)
            self._aim(lam, budget, library)

    @classmethod
    def from_table(
        cls,
        table: str | PathLike[str] | Any,
        lam: Any = None,
        *,
        budget: Any = None,
        target: str | None = None,
        features: str | Sequence[str] | None = None,
        intercept: str | None = None,
        degree: int = 1,
        standardize: bool = False,
        weights: str | None = None,
        penalty: Any = None,
        convention: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        header: bool | None = None,
        decimal: str | None = None,
    ) -> Ridge:
        """From a file, a StringIO or a data frame, with the options of the command."""
        dataset.require_degree(degree)
        library, kind = _resolve(convention, intercept, "free", weights, penalty)
        if decimal not in _DECIMAL_MARKS:
            raise SymridgeError(f"The decimal mark is point or comma, not {decimal!r}.")
        named = _column_names(target, weights, features)
        if isinstance(table, str | PathLike | StringIO):
            source = table if isinstance(table, StringIO) else Path(table)
            is_long = isinstance(source, Path) and isfile(source) and getsize(source) > _MANY_BYTES
            announce("Reading the table", is_long=is_long)
            mark, expected = _DECIMAL_MARKS[decimal], [target or "y", *named]
            read = read_table(
                source, encoding=encoding, sheet=sheet, header=header, decimal=mark,
                expected=expected,
            )  # fmt: skip
        elif hasattr(table, "columns"):
            read = frame_table(table)
        else:
            raise SymridgeError("A table is a path or a data frame. For arrays, use Ridge(X, y).")
        if isinstance(features, str):
            features = features.split(",") if read.find(features) is None else [features]
        data = dataset.from_table(read, target, features, weights, degree, kind != "none")
        problem = cls.__new__(cls)
        problem._build(data, kind, standardize, penalty, library)
        problem._aim(lam, budget, library)
        return problem

    def _build(
        self,
        data: Dataset,
        intercept: Intercept,
        standardize: bool,
        penalty: Any,
        convention: Convention | None,
    ) -> None:
        design = data.design(with_ones=intercept != "none")
        matrix = Penalty.plain(design.width, intercept)
        if penalty is not None:
            matrix = checked_penalty(read_matrix(penalty), design.width, intercept)
        model = Model(design, data.response, data.weights, matrix, intercept)
        if not model.observations:
            raise SymridgeError("Every weight is zero, so there are no data to fit.")
        standardize = standardize or bool(convention and convention.standardizes)
        self.setting = Setting(
            data.labels, design.rows, intercept, data.weights is not None, standardize,
            None if penalty is None else matrix.matrix, data.notes,
        )  # fmt: skip
        self._model = self._standardized(model) if standardize else model

    def _standardized(self, model: Model) -> Model:
        variances = model.variances(model.design)
        if model.intercept != "none":
            variances[0] = fmpq(1)
        constant = [quoted(name) for name, v in zip(self.names, variances, strict=True) if not v]
        if constant and model.intercept != "free":
            raise SymridgeError(
                f"The column {constant[0]} is constant, so it cannot be standardized."
            )
        notes = (
            f"The column {name} is constant, so its coefficient is set to 0." for name in constant
        )
        self.setting = replace(self.setting, notes=(*self.setting.notes, *notes))
        return replace(model, penalty=model.penalty.standardized(variances))

    def _aim(self, lam: Any, budget: Any, convention: Convention | None) -> None:
        if lam is not None and budget is not None:
            raise SymridgeError("Give λ or a budget, not both: each determines the other.")
        variable = symbolic_lambda(lam)
        if variable is not None and convention:
            raise SymridgeError("Under a convention, λ is a rational number, or is left out.")
        parameter = None if lam is None or variable is not None else nonnegative(lam, "λ")
        self._point: Point = Special.SYMBOL
        if parameter is not None:
            self._point = convention.convert(parameter, self.model) if convention else parameter
        self.setting = replace(
            self.setting,
            budget=None if budget is None else nonnegative(budget, "The budget"),
            convention=convention,
            parameter=parameter,
            variable=variable,
        )

    def at(self, lam: Any = None, *, budget: Any = None) -> Ridge:
        """The same data and penalty at another λ, in our convention, or budget, or neither."""
        problem = copy(self)
        if self._symbolic and budget is None:
            problem._symbolic = replace(self._symbolic, lam=lam)
        else:
            self._require_rational()
            problem._aim(lam, budget, None)
        return problem

    def with_loss_times(self, factor: Fraction) -> Ridge:
        """The problem whose λ is that of a course that scales its loss so."""
        if factor == 1:
            return self
        problem, model = copy(self), self.model
        scaled = [factor * fraction(share) for share in model.shares()]
        problem._model = replace(model, weights=Columns.of_fractions(scaled))
        return problem

    def solve(
        self, digits: int = DEFAULT_DIGITS, show: str | Sequence[str] = (), grid: Any = None
    ) -> Solution:
        """The exact minimiser. `digits`, `show` and `grid` say what its document holds."""
        require_digits(digits)
        names = chosen_names(show, has_grid=grid is not None)
        points = None if grid is None else read_grid(grid)
        if self._symbolic and not names:
            return self._symbolic.solve(digits)
        announce("Solving exactly", is_long=self.model.size > _MANY_COLUMNS)
        budget = self.setting.budget
        fit = fit_at(self.model, self._point) if budget is None else fit_within(self.model, budget)
        statistics = {name: compute(name, fit, points, digits) for name in names}
        return Solution(self.setting, fit, digits, statistics)

    def derive(self, topic: str = "normal-equations", **options: Any) -> Derivation:
        """A topic worked on these numbers. The options are those of `symridge.derive`."""
        return derive(topic, data=self, **options)

    def plot(self, kind: str, **options: Any) -> Plot:
        """A figure of this problem. The options are those of `symridge.plot`."""
        return plot(kind, self, **options)

    def best_lambda(
        self, by: str = "loo", grid: Any = None, digits: int = DEFAULT_DIGITS
    ) -> Tuning:
        """The λ with the least leave-one-out ("loo") or GCV ("gcv") error."""
        require_digits(digits)
        try:
            return tune(self.model, by, None if grid is None else read_grid(grid), digits)
        except UndefinedError as reason:
            raise SymridgeError(f"{by} is not defined, because {reason}.") from None

    def _require_rational(self) -> None:
        if self._symbolic:
            raise SymridgeError(
                "This needs data that are rational numbers, and these hold symbols."
            )

    @property
    def model(self) -> Model:
        self._require_rational()
        return self._model

    @property
    def design(self) -> fmpq_mat:
        """X, with its column of ones first if there is an intercept."""
        return self.model.design.matrix()

    @property
    def response(self) -> fmpq_mat:
        return self.model.response.matrix()

    @property
    def weights(self) -> fmpq_mat | None:
        """The diagonal of W, as a column."""
        return self.model.weights.matrix() if self.model.weights else None

    @property
    def penalty(self) -> fmpq_mat:
        """P."""
        return fmpq_mat(self.model.penalty.matrix)

    @property
    def lam(self) -> Fraction | None:
        """λ in our convention. None under a budget, and where λ is a symbol."""
        self._require_rational()
        if self._point is Special.SYMBOL:
            return None
        if not isinstance(self._point, fmpq):
            raise SymridgeError("Under this convention λ is irrational; its solution's lam has it.")
        return fraction(self._point)

    @property
    def budget(self) -> Fraction | None:
        return None if self.setting.budget is None else fraction(self.setting.budget)

    @property
    def names(self) -> tuple[str, ...]:
        """One for each coefficient: intercept, x, x^2, …"""
        return self.setting.names

    @property
    def target(self) -> str:
        return self.setting.labels.target

    @property
    def intercept(self) -> Intercept:
        return self.setting.intercept

    def __repr__(self) -> str:
        return f"<Ridge: {self.setting.rows} rows, {len(self.names)} coefficients>"


def _ordinary(X: Any, y: Any, weights: Any, lam: Any, **options: Any) -> Ridge:
    return Ridge(X, y, lam, weights=weights, **options)


def _column_names(target: Any, weights: Any, features: Any) -> list[str]:
    """Every name of a column that the options mention."""
    if isinstance(features, str):
        features = features.split(",")
    listed = features if isinstance(features, Collection) else [features]
    names = [name for name in (target, weights, *listed) if name is not None]
    if not all(isinstance(name, str) for name in names):
        raise SymridgeError(
            "In a table, the target, the features and the weights are names of columns."
        )
    return [name.strip() for name in names]


def _resolve(
    convention: str | None, intercept: str | None, default: Intercept, weights: Any, penalty: Any
) -> tuple[Convention | None, Intercept]:
    if intercept is not None and intercept not in get_args(Intercept):
        raise SymridgeError(f"The intercept is free, penalized or none, not {intercept!r}.")
    library = None
    if convention is not None:
        library = find_convention(
            convention, intercept, weights=weights is not None, penalty=penalty is not None
        )
    return library, cast(Intercept, intercept or (library.intercepts[0] if library else default))
