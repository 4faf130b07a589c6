"""Boxes: how a formula looks once its brackets are settled. Each printer draws these."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Glyph:
    """A sign or a name, in LaTeX and in Unicode. A `word` stands apart from its neighbours."""

    latex: str
    text: str
    word: bool = False
    macro: str = ""
    """The LaTeX in a course's own macros, which only its TeX knows."""


@dataclass(frozen=True, slots=True)
class Digits:
    text: str


@dataclass(frozen=True, slots=True)
class Text:
    """Plain text, which each printer must escape."""

    text: str


@dataclass(frozen=True, slots=True)
class Joint:
    """A sign or a space at which a line may break, for a `cost`. If it does, `trailing` ends the
    line and `leading` begins the next."""

    latex: str
    text: str
    cost: int
    leading: Glyph | None = None
    trailing: Glyph | None = None


@dataclass(frozen=True, slots=True)
class Row:
    items: tuple[Box, ...]


class Brackets(NamedTuple):
    opening: Glyph
    closing: Glyph


@dataclass(frozen=True, slots=True)
class Fence:
    brackets: Brackets
    inner: Box


@dataclass(frozen=True, slots=True)
class Scripts:
    """With `limits`, a display sets the scripts below and above the base."""

    base: Box
    sub: Box | None = None
    sup: Box | None = None
    limits: bool = False


@dataclass(frozen=True, slots=True)
class Stacked:
    """A fraction with a horizontal bar."""

    top: Box
    bottom: Box


@dataclass(frozen=True, slots=True)
class Radical:
    inner: Box


@dataclass(frozen=True, slots=True)
class Grid:
    """A matrix, or a run of its columns, which lacks the bracket where it was cut."""

    rows: tuple[tuple[Box, ...], ...]
    opens: bool = True
    closes: bool = True


@dataclass(frozen=True, slots=True)
class Stressed:
    """The part of a line that has changed, which a slide highlights."""

    inner: Box


Box = Glyph | Digits | Text | Joint | Row | Fence | Scripts | Stacked | Radical | Grid | Stressed


def items_of(box: Box) -> tuple[Box, ...]:
    return box.items if isinstance(box, Row) else (box,)


def row(*boxes: Box | None) -> Box:
    """The boxes side by side. Rows do not nest."""
    items = tuple(item for box in boxes if box is not None for item in items_of(box))
    return items[0] if len(items) == 1 else Row(items)


def joined(joint: Box, boxes: Iterable[Box]) -> Box:
    return row(*[part for box in boxes for part in (joint, box)][1:])


def is_tall(box: Box) -> bool:
    """Whether brackets around the box have to grow."""
    match box:
        case Row(items):
            return any(map(is_tall, items))
        case Fence(inner=inner) | Radical(inner) | Scripts(inner) | Stressed(inner):
            return is_tall(inner)
    return isinstance(box, Stacked | Grid) or box in (SUM, PRODUCT)


def sign(latex: str, text: str, cost: int) -> Joint:
    """A sign between two operands. It opens the next line when the line breaks there."""
    return Joint(f" {latex} ", f" {text} ", cost, leading=Glyph(f"{latex} ", f"{text} "))


NOTHING = Row(())
QUAD = Glyph(r"\quad ", "  ")
COMMA = Joint(", ", ", ", 1, trailing=Glyph(",", ","))
SLASH = Joint("/", "/", 4, leading=Glyph("/", "/"))
PRIME = Glyph(r"\prime", "′")
TRANSPOSES = {
    **{sign: Glyph(sign, "ᵀ") for sign in (r"\top", r"\intercal")},
    **{sign: Glyph(sign, "T") for sign in ("T", r"\mathsf{T}", r"\mathrm{T}")},
    "t": Glyph("t", "t"),
    "'": PRIME,
}
SUM, PRODUCT = Glyph(r"\sum", "∑", word=True), Glyph(r"\prod", "∏", word=True)
BESIDE = Joint(" ", "", 6, leading=Glyph(r"\times ", "× "))
"""Between two factors. In Unicode it is a space only where the two would run together."""

ROUND = Brackets(Glyph("(", "("), Glyph(")", ")"))
SQUARE = Brackets(Glyph("[", "["), Glyph("]", "]"))
CURLY = Brackets(Glyph(r"\{", "{"), Glyph(r"\}", "}"))
ANGLE = Brackets(Glyph(r"\langle ", "⟨"), Glyph(r" \rangle", "⟩"))
BARS = Brackets(Glyph(r"\lvert ", "|"), Glyph(r" \rvert", "|"))
DOUBLE_BARS = Brackets(Glyph(r"\lVert ", "‖"), Glyph(r" \rVert", "‖"))
RESTRICTION = Brackets(Glyph("", ""), Glyph("|", "|"))
