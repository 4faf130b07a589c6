"""What a homework consists of, from a TOML file or from a list of question types."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from symridge.errors import LimitError, SymridgeError
from symridge.homework.posing import Brief, Choice, portable, symbol
from symridge.homework.questions import choices, known_type, question_type
from symridge.limits import MAX_QUESTIONS
from symridge.ridge.course import Notation, read_notation
from symridge.ridge.course_file import preset_names
from symridge.settings import read_toml

FORMAT = 1
DEFAULT_TITLE, DEFAULT_POINTS = "Homework: ridge regression", 10

_KEYS = "format", "title", "instructions", "notation", "questions"
_MOST_POINTS, _LONGEST_TITLE = 10_000, 200


@dataclass(frozen=True)
class Item:
    """One question of every sheet."""

    type: str
    options: Mapping[str, Choice]
    points: float = DEFAULT_POINTS
    title: str = ""


@dataclass(frozen=True)
class Spec:
    items: tuple[Item, ...]
    title: str = DEFAULT_TITLE
    instructions: str = ""
    notation: Notation = field(default_factory=Notation)

    def __post_init__(self) -> None:
        if not self.items:
            raise SymridgeError("A homework needs a question. symridge homework --list shows them.")
        if len(self.items) > MAX_QUESTIONS:
            raise LimitError(f"A homework has at most {MAX_QUESTIONS} questions.")

    def titled(self, title: object) -> Spec:
        return replace(self, title=_title(title) or self.title)

    def brief(self, place: int) -> Brief:
        return Brief(self.items[place].options, self.notation.scale)

    def settings(self) -> dict[str, Any]:
        """For the key: all that decides the sheets, but for the title, the seed and the ids."""
        lettering, scale = self.notation.lettering, self.notation.scale
        letters = {name: portable(lettering(symbol(name))) for name in sorted(lettering.letters)}
        return {
            "questions": [
                {"type": item.type, "points": item.points, "title": item.title, **item.options}
                for item in self.items
            ],
            "instructions": self.instructions,
            "notation": {
                "objective": scale.objective if scale.is_stated else None,
                "letters": letters,
                "macros": sorted(letter.macro for letter in lettering.macros),
                "bold": lettering.bold,
                "transpose": lettering.transpose,
            },
        }


def read_spec(path: str | os.PathLike[str]) -> Spec:
    file = Path(path).expanduser()
    settings = read_toml(file)
    try:
        return _spec(settings, file.parent)
    except SymridgeError as error:
        raise type(error)(f"In {file}: {error}") from None


def items_from(questions: str | Iterable[str | Mapping[str, Any]]) -> tuple[Item, ...]:
    """From "by-hand,prove:topic=svd", or a list of such names and of tables."""
    if isinstance(questions, str):
        questions = [text for text in questions.split(",") if text.strip()]
    if not isinstance(questions, Sequence):
        raise SymridgeError("The questions are a list. In TOML, start each with [[questions]].")
    items = []
    for number, question in enumerate(questions, 1):
        try:
            items.append(_item(_table(question) if isinstance(question, str) else question))
        except SymridgeError as error:
            raise SymridgeError(f"Question {number}: {error}") from None
    return tuple(items)


def _spec(settings: Mapping[str, Any], folder: Path) -> Spec:
    version = settings.get("format")
    if type(version) is int and version > FORMAT:
        raise SymridgeError(f"The format is {version}, and this symridge reads format {FORMAT}.")
    _require_known(settings, _KEYS)
    if version != FORMAT:
        raise SymridgeError(f"The file must start with the line format = {FORMAT}.")
    notation = settings.get("notation")
    if isinstance(notation, str) and notation.lower() not in preset_names():
        notation = folder / os.path.expanduser(notation)
    spec = Spec(items_from(settings.get("questions", [])), notation=read_notation(notation))
    instructions = _text(settings.get("instructions", ""), "instructions")
    return replace(spec, instructions=instructions).titled(settings.get("title", spec.title))


def _table(text: str) -> dict[str, str]:
    name, *options = text.split(":")
    pairs = [option.partition("=") for option in options]
    if not all(value for _, _, value in pairs):
        raise SymridgeError(f"An option follows its type as in by-hand:rows=3, not as in {text}.")
    return {key.strip(): value for key, _, value in pairs} | {"type": name}


def _item(table: object) -> Item:
    if not isinstance(table, Mapping):
        raise SymridgeError('A question is a type such as "by-hand", or a table with a type.')
    if "type" not in table:
        raise SymridgeError(
            f"It has no key 'type', only {', '.join(map(repr, table)) or 'a heading'}."
        )
    name = known_type(_text(table["type"], "type"))
    allowed = question_type(name).OPTIONS
    _require_known(table, ("type", "points", "title", *allowed))
    options = {key: _choice(key, table.get(key, each[0]), each) for key, each in allowed.items()}
    points = _points(table.get("points", DEFAULT_POINTS))
    return Item(name, options, points, _title(table.get("title", "")))


def _require_known(table: Mapping[str, Any], keys: Sequence[str]) -> None:
    for key in table:
        if key not in keys:
            misplaced = key in _KEYS  # TOML puts whatever follows a heading into that table.
            hint = "Put it above the first [[questions]]." if misplaced else choices(str(key), keys)
            raise SymridgeError(f"There is no key {key!r} here. {hint}")


def shown(value: Choice) -> str:
    """As TOML has it, without quotes."""
    return str(value).lower()


def _choice(key: str, value: Choice, allowed: Sequence[Choice]) -> Choice:
    for choice in allowed:
        if shown(choice) == shown(value).strip():
            return choice
    raise SymridgeError(
        f"{key} cannot be {value!r}. {choices(shown(value), sorted(map(shown, allowed)))}"
    )


def _points(value: Any) -> float:
    try:
        points = float(value)
    except TypeError, ValueError, OverflowError:
        points = -1
    if isinstance(value, bool) or not 0 <= points <= _MOST_POINTS:
        raise SymridgeError(f"points is a number from 0 to {_MOST_POINTS:,}, not {value!r}.")
    return int(points) if points == int(points) else points


def _text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise SymridgeError(f"{key} is text in quotation marks, not {value!r}.")
    return value.strip().encode(errors="replace").decode()


def _title(value: object) -> str:
    if len(title := " ".join(_text(value, "title").split())) > _LONGEST_TITLE:
        raise LimitError(f"A title has at most {_LONGEST_TITLE} characters.")
    return title
