"""Derive, prove, solve and check ridge regression. The public names are imported on first use."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from symridge.errors import SymridgeError

_HOMES = {
    "Ridge": "symridge.ridge.problem",
    "check": "symridge.check.api",
    "combine": "symridge.document.combining",
    "derive": "symridge.ridge.derive",
    "evaluate": "symridge.derivation.values",
    "grade": "symridge.homework.grading.api",
    "homework": "symridge.homework.api",
    "plot": "symridge.ridge.figures.api",
    "to_sympy": "symridge.derivation.values",
}

__all__ = ["SymridgeError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symridge' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)


class _Package(ModuleType):
    def __setattr__(self, name: str, value: Any) -> None:
        """Importing the package `check` must not hide the function of that name."""
        if not (name in _HOMES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
