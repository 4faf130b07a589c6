"""The answer key, answers.json. Every later release must open what this one writes.

A field may be added with a default. Any other change needs a new format number.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from symridge.decoding import decoded
from symridge.document.formats import write_file
from symridge.errors import SymridgeError

FORMAT = 1
KEY_NAME = "answers.json"

Kind = Literal["numbers", "formula", "proof", "line"]
_IN_FILE = {"lam": "lambda"}


@dataclass(frozen=True)
class Alternative:
    """What a part comes to under a convention other than the one that the sheet states."""

    convention: str
    exact: tuple[str, ...]


@dataclass(frozen=True)
class Part:
    label: str
    name: str
    """The quantity that is asked for, in LaTeX."""
    kind: Kind
    exact: tuple[str, ...]
    """Rationals, row by row; or one item: a formula, the claim to prove, or a line's number."""
    alternatives: tuple[Alternative, ...] = ()
    entries: tuple[str, ...] = ()
    """Where there are several numbers, the name of each in LaTeX."""
    formula: str = ""
    """For numbers, how they follow from the data and the earlier parts, if a formula says it."""
    steps: tuple[str, ...] = ()
    """For a proof, the lines of the model answer."""

    def __post_init__(self) -> None:
        if not self.exact:
            raise ValueError("a part has no answer")
        if self.kind in ("numbers", "line"):
            for text in (*self.exact, *(e for other in self.alternatives for e in other.exact)):
                if not text.removeprefix("-").replace("/", "", 1).isdecimal():
                    raise ValueError(f"{text!r} is not a number such as -13/23")
                Fraction(text)

    @property
    def numbers(self) -> list[Fraction]:
        return list(map(Fraction, self.exact))


@dataclass(frozen=True)
class Question:
    type: str
    X: tuple[tuple[str, ...], ...] | None = None
    y: tuple[str, ...] | None = None
    lam: str | None = None
    """As the sheet states it, or the multiplier of a budget. None where λ is a symbol."""
    answer: tuple[str, ...] = ()
    """The `exact` of the main part."""
    numbers: Mapping[str, Any] = field(default_factory=dict)
    """Every number on the sheet by its name in LaTeX: a string, a flat list, or rows."""
    title: str = ""
    points: float = 1
    objective: str = ""
    given: tuple[str, ...] = ()
    """Facts, as `check` reads them."""
    setup: str = ""
    """Text with `$…$` that declares the symbols and numbers, to stand before a student's steps."""
    parts: tuple[Part, ...] = ()
    draw: int = 0
    """Which of the student's random draws this is. Those before it repeated another's answer."""
    quantities: tuple[str, ...] = ()
    """Equations for what lies on the way to the answers. A name may have several meanings."""
    letters: Mapping[str, str] = field(default_factory=dict)
    """The course's letter for each usual one that the sheet writes otherwise, in LaTeX."""


@dataclass(frozen=True)
class Variant:
    id: str
    questions: tuple[Question, ...]
    name: str = ""
    email: str = ""
    file: str = ""
    """The name of its sheet and solution without a suffix: the id, made safe for any system."""
    printed: tuple[tuple[str, ...], ...] = ()
    """The fingerprints of its sheet's paragraphs, for each format that can be typed into."""


@dataclass(frozen=True)
class Key:
    variants: tuple[Variant, ...]
    title: str = ""
    seed: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """What, with the seed and the ids, decides the sheets."""

    def data(self) -> dict[str, Any]:
        written = _to_json(self)
        variants = written.pop("variants")
        return {"format": FORMAT, **written, "variants": variants}

    def json(self) -> str:
        """With a line for each question, so that a person can search it."""
        head = self.data()
        rows = []
        for variant in head.pop("variants"):
            questions = ",\n".join(f"    {_line(q)}" for q in variant.pop("questions"))
            rows.append(f'  {_line(variant)[:-1]}, "questions": [\n{questions}\n  ]}}')
        return f'{_line(head)[:-1]},\n "variants": [\n' + ",\n".join(rows) + "\n]}\n"


def read_key(path: str | os.PathLike[str]) -> Key:
    """From answers.json, or from the folder that holds it."""
    file = Path(path, KEY_NAME) if os.path.isdir(path) else Path(path)
    try:
        data = json.loads(decoded(file.read_bytes(), None, file))
    except OSError as error:
        raise SymridgeError(f"Cannot read the answer key {file}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise SymridgeError(f"The answer key {file} is damaged: {error}.") from None
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is not int or version < 1:
        raise SymridgeError(f"{file} is not an answer key of symridge homework: it has no format.")
    if version > FORMAT:
        raise SymridgeError(
            f"{file} has format {version}, and this symridge reads format {FORMAT}. Upgrade it."
        )
    try:
        key: Key = _from_json(Key, data, "the key")
    except (ValueError, ZeroDivisionError) as error:
        raise SymridgeError(f"The answer key {file} is damaged: {error}.") from None
    return key


def write_key(key: Key, folder: str | os.PathLike[str]) -> None:
    """Write the whole key or leave it as it was."""
    write_file(Path(folder, KEY_NAME), key.json().encode())


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _to_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_to_json, value))
    if is_dataclass(value):
        named = ((f.name, getattr(value, f.name)) for f in fields(value))
        return {_IN_FILE.get(name, name): _to_json(item) for name, item in named}
    return value


_hints = cache(get_type_hints)


def _from_json(kind: Any, value: Any, what: str) -> Any:
    """The value as that type. Fields that a later release added are passed over."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else _from_json(arguments[0], value, what)
    if origin is tuple and isinstance(value, list):
        return tuple(_from_json(arguments[0], item, what) for item in value)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        found = {}
        for each in fields(kind):
            if (name := _IN_FILE.get(each.name, each.name)) in value:
                found[each.name] = _from_json(_hints(kind)[each.name], value[name], f'"{name}"')
            elif each.default is MISSING and each.default_factory is MISSING:
                raise ValueError(f'"{name}" is missing from {what}')
        return kind(**found)
    if (
        (origin is Literal and value in arguments)
        or (origin is Mapping and isinstance(value, dict))
        or type(value) is kind
        or (kind is float and type(value) is int)
    ):
        return value
    raise ValueError(f"{what} cannot be {_line(value)[:40]}")
