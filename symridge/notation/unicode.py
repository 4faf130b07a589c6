"""Term → Unicode text: on one line, or as a picture in which matrices stand as grids."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from symridge.notation.boxes import (
    ROUND,
    Box,
    Digits,
    Fence,
    Glyph,
    Grid,
    Joint,
    Radical,
    Row,
    Scripts,
    Stacked,
    Stressed,
    Text,
)
from symridge.notation.escaping import SUBSCRIPTS, SUPERSCRIPTS, harmless
from symridge.notation.layout import layout
from symridge.terms.claims import Claim
from symridge.terms.nodes import Term

_RAISED = {**SUPERSCRIPTS, "×": "ˣ", **{c: c for c in "ᵀ*′†⋆"}}
_TALL = {"(": "⎛⎜⎝", ")": "⎞⎟⎠", "[": "⎡⎢⎣", "]": "⎤⎥⎦", "{": "⎧⎪⎩", "}": "⎫⎪⎭", "|": "│││"}
_NUMERIC = re.compile(r"−?[0-9./]+|[⋮⋯⋱]|")
_PLAIN_SCRIPT = re.compile(r"[\w∞\u0300-\u036f]+")


class Picture(NamedTuple):
    """Lines of equal width. Whatever stands beside the picture stands on line `axis`."""

    lines: tuple[str, ...]
    axis: int = 0

    @staticmethod
    def of(text: str) -> Picture:
        return Picture((text,))

    @property
    def width(self) -> int:
        return cell_len(self.lines[0])

    def padded(self, width: int, share_on_left: float = 0) -> Picture:
        spare = max(0, width - self.width)
        left = int(spare * share_on_left)
        lines = (" " * left + line + " " * (spare - left) for line in self.lines)
        return Picture(tuple(lines), self.axis)


def beside(pictures: Sequence[Picture]) -> Picture:
    above = max((p.axis for p in pictures), default=0)
    below = max((len(p.lines) - p.axis for p in pictures), default=1)
    if above + below == 1:
        return Picture.of("".join(p.lines[0] for p in pictures))
    columns = [
        [blank] * (above - p.axis) + list(p.lines) + [blank] * (below + p.axis - len(p.lines))
        for p in pictures
        for blank in [" " * p.width]
    ]
    return Picture(tuple(map("".join, zip(*columns, strict=True))), above)


def to_unicode(item: Term | Claim) -> str:
    return box_unicode(layout(item, stacked=False))


def to_picture(item: Term | Claim) -> Picture:
    return box_picture(layout(item, stacked=False))


def box_unicode(box: Box) -> str:
    return box_picture(box, grids=False).lines[0]


def box_picture(box: Box, grids: bool = True) -> Picture:
    def draw(part: Box) -> Picture:
        match part:
            case Glyph(text=text) | Joint(text=text) | Digits(text):
                return Picture.of(text)
            case Text(text):
                return Picture.of(harmless(text))
            case Row(items):
                spaced = [
                    Picture.of(" ") if _needs_space(items, position, grids) else draw(item)
                    for position, item in enumerate(items)
                ]
                return beside(spaced)
            case Fence((opening, closing), inner):
                return _fenced(opening.text, draw(inner), closing.text)
            case Scripts(base, sub, sup):
                picture = draw(base)
                corners = [""] * len(picture.lines)
                below, above = _script("_", sub), _script("^", sup)
                # Small characters hug the base: xᵢ², but ∇²_θ.
                for line, text in sorted([(-1, below), (0, above)], key=lambda s: _is_marked(s[1])):
                    corners[line] += text
                width = max(map(cell_len, corners))
                column = tuple(text + " " * (width - cell_len(text)) for text in corners)
                return beside([picture, Picture(column, picture.axis)])
            case Stacked(top, bottom):
                return draw(Row((Fence(ROUND, top), Glyph("/", "/"), Fence(ROUND, bottom))))
            case Stressed(inner):
                return draw(inner)
            case Radical(inner):
                simple = isinstance(inner, Glyph | Digits | Fence)
                return beside([Picture.of("√"), draw(inner if simple else Fence(ROUND, inner))])
            case Grid(rows, opens, closes):
                cells = [[draw(cell) for cell in cells] for cells in rows]
                body = _columns(cells) if grids else _one_line(cells)
                return _fenced("[" if opens else "", body, "]" if closes else "")

    return draw(box)


def _has_word(box: Box) -> bool:
    if isinstance(box, Row):
        return any(map(_has_word, box.items))
    return isinstance(box, Text) or (isinstance(box, Glyph) and box.word)


def _script(mark: str, box: Box | None) -> str:
    """Small characters where Unicode has them all, else the mark: x₁, θ_ridge, e^(−θ)."""
    if box is None:
        return ""
    text = box_unicode(box) if _has_word(box) else box_unicode(box).replace(" ", "")
    small = SUBSCRIPTS if mark == "_" else _RAISED
    if not _has_word(box) and all(character in small for character in text):
        return "".join(small[character] for character in text)
    plain = isinstance(box, Fence) or (_PLAIN_SCRIPT.fullmatch(text) and not isinstance(box, Row))
    return mark + (text if plain else f"({text})")


def _is_marked(script: str) -> bool:
    return script.startswith(("_", "^"))


def _is_loose(box: Box, end: int, grids: bool) -> bool:
    """Whether the start (0) or the end (-1) of the box would run into a neighbouring factor."""
    match box:
        case Scripts(base, sub, sup) if end and (sub or sup):
            marked = _is_marked(_script("^", sup)) or _is_marked(_script("_", sub))
            return marked or (grids and isinstance(base, Grid))
        case Scripts(base):
            return _is_loose(base, end, grids)
        case Row(items):
            return bool(items) and _is_loose(items[end], end, grids)
        case Radical():
            return bool(end)
        case Grid():
            return grids
    return _has_word(box)


def _needs_space(items: tuple[Box, ...], position: int, grids: bool) -> bool:
    joint = items[position]
    if not (isinstance(joint, Joint) and joint.latex == " " and not joint.text):
        return False
    left, right = items[position - 1], items[(position + 1) % len(items)]
    return _is_loose(left, -1, grids) or _is_loose(right, 0, grids)


def _fenced(opening: str, inner: Picture, closing: str) -> Picture:
    def grown(bracket: str) -> Picture:
        if len(inner.lines) == 1:
            return Picture.of(bracket)
        top, middle, bottom = tuple(_TALL.get(bracket, [bracket] * 3))
        return Picture((top, *[middle] * (len(inner.lines) - 2), bottom), inner.axis)

    return beside([grown(opening), inner, grown(closing)])


def _one_line(cells: list[list[Picture]]) -> Picture:
    rows = [[cell.lines[0] for cell in row] for row in cells]
    separator = ", " if any(" " in text for row in rows for text in row) else " "
    return Picture.of("; ".join(separator.join(row) for row in rows))


def _columns(cells: list[list[Picture]]) -> Picture:
    """Columns of numbers are flush right, and the others centred."""
    count = max(map(len, cells), default=0)
    filled = [row + [Picture.of("")] * (count - len(row)) for row in cells]
    columns = []
    for column in zip(*filled, strict=True):
        width = max(cell.width for cell in column)
        numeric = all(_NUMERIC.fullmatch(cell.lines[0]) for cell in column)
        columns.append([cell.padded(width, 1 if numeric else 0.5) for cell in column])
    gap = Picture.of("  ")
    rows = (
        beside([part for cell in row for part in (gap, cell)][1:])
        for row in zip(*columns, strict=True)
    )
    lines = tuple(line for row in rows for line in row.lines) or ("",)
    return Picture(lines, (len(lines) - 1) // 2)
