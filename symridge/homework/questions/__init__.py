"""The question types, one module each. Its docstring is its line in `--list`.

A module has `OPTIONS`, `draw(dice, brief)`, which returns None for numbers that do not suit, and
`pose(drawn, brief)`.
"""

import pkgutil
import re
from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from typing import Protocol, cast

from symridge.errors import SymridgeError
lazy from symridge.homework.dice import Dice
lazy from symridge.homework.posing import Brief, Drawn, Options, Posed

DEFAULT_TYPE = "by-hand"


class QuestionType(Protocol):
    OPTIONS: Options

    def draw(self, dice: Dice, brief: Brief) -> Drawn | None: ...
    def pose(self, drawn: Drawn, brief: Brief) -> Posed: ...


def type_names() -> list[str]:
    names = (module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))
    return sorted(names, key=lambda name: (name != DEFAULT_TYPE, name))


def known_type(name: str) -> str:
    wanted = re.sub(r"[_\s]+", "-", name.strip().lower())
    if wanted not in type_names():
        raise SymridgeError(f"There is no question type {name!r}. {choices(wanted, type_names())}")
    return wanted


def question_type(name: str) -> QuestionType:
    return cast(QuestionType, import_module(f"{__name__}.{name.replace('-', '_')}"))


def choices(wrong: str, known: Iterable[str]) -> str:
    names = list(known)
    nearest = get_close_matches(wrong, names, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join(names)}."
