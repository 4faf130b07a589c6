"""Derive, prove, solve and check ridge regression. The public names are imported on first use."""

import sys
from types import ModuleType
from typing import Any

from symridge.errors import SymridgeError
lazy from symridge.check.api import check
lazy from symridge.derivation.values import evaluate, to_sympy
lazy from symridge.document.combining import combine
lazy from symridge.homework.api import homework
lazy from symridge.homework.grading.api import grade
lazy from symridge.ridge.derive import derive
lazy from symridge.ridge.figures.api import plot
lazy from symridge.ridge.problem import Ridge

__all__ = [
    "Ridge", "SymridgeError", "check", "combine", "derive", "evaluate", "grade", "homework", "plot",
    "to_sympy",
]  # fmt: skip


class _Package(ModuleType):
    def __setattr__(self, name: str, value: Any) -> None:
        """Importing the package `check` must not hide the function of that name."""
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
