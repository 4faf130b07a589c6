"""How tall TeX sets formulas, displays and prose, by its own rules and erring on the large."""

import re
from collections.abc import Iterable, Sequence
from math import ceil
from typing import NamedTuple

from symridge.document.alignment import TEX
from symridge.document.fitting import Fitted
from symridge.document.model import Sentence
from symridge.notation.boxes import (
    PRODUCT,
    SUM,
    Box,
    Digits,
    Fence,
    Glyph,
    Grid,
    Radical,
    Row,
    Scripts,
    Stacked,
    Stressed,
    is_tall,
)
from symridge.notation.layout import layout

LINE_POINTS = 13.6
_EM = 10.95 / LINE_POINTS
"""In lines."""


class Extent(NamedTuple):
    """In ems, from the baseline."""

    above: float
    below: float


_AXIS, _SCRIPT, _BRACKET_STEP = 0.25, 0.73, 0.6
_LETTER, _DIGIT, _ACCENTED = Extent(0.75, 0.25), Extent(0.66, 0), Extent(0.97, 0.25)
_STRUT, _TEXT_LINE, _TABLE_STRUT = Extent(0.87, 0.373), Extent(0.95, 0.3), Extent(1.15, 0.45)
_BETWEEN_ROWS, _BETWEEN_TALL_CELLS = 0.37, 0.28
_ACCENT = re.compile(r"\\(wide)?(hat|tilde|bar|dot|check)\b")


def prose_height(sentence: Sentence, room: float) -> float:
    """In lines of text, as are the heights of rows."""
    lines = TEX.prose(sentence, room) if sentence else []
    return _EM * sum(_total([_TEXT_LINE, _extent(line, False)]) for line in lines)


def rows_height(rows: Sequence[Fitted]) -> float:
    boxes = ((row.left, row.right, *filter(None, [row.note])) for row in rows)
    totals = (_total([_STRUT, *(_extent(box, True) for box in line)]) for line in boxes)
    return _EM * (sum(totals) + _BETWEEN_ROWS * (len(rows) - 1))


def cells_height(cells: Iterable[Sentence]) -> float:
    formulas = (piece for cell in cells for piece in cell if not isinstance(piece, str))
    extents = (_extent(layout(formula, stacked=False), False) for formula in formulas)
    return _EM * _total([_TABLE_STRUT, *extents])


def _together(extents: Iterable[Extent]) -> Extent:
    above, below = zip(_DIGIT, *extents, strict=True)
    return Extent(max(above), max(below))


def _total(extents: Iterable[Extent]) -> float:
    return sum(_together(extents))


def _centred(total: float) -> Extent:
    return Extent(total / 2 + _AXIS, total / 2 - _AXIS)


def _small(box: Box) -> Extent:
    above, below = _extent(box, False)
    return Extent(_SCRIPT * above, _SCRIPT * below)


def _extent(box: Box, displayed: bool) -> Extent:
    match box:
        case Row(items):
            return _together(_extent(item, displayed) for item in items)
        case Digits():
            return _DIGIT
        case Glyph():
            return _glyph(box, displayed)
        case Stressed(inner):
            return _extent(inner, displayed)
        case Fence(inner=inner):
            inside = _extent(inner, displayed)
            return _bracketed(inside) if is_tall(inner) else _together([inside, _LETTER])
        case Scripts():
            return _scripts(box, displayed)
        case Stacked(top, bottom) if displayed:
            return _fraction(_extent(top, False), _extent(bottom, False), 0.69, 0.14)
        case Stacked(top, bottom):
            return _fraction(_small(top), _small(bottom), 0.4, 0.06)
        case Radical(inner):
            above, below = _extent(inner, displayed)
            spare = -(above + below + 0.2) % _BRACKET_STEP / 2
            return Extent(above + 0.25 + spare, below + spare)
        case Grid(rows):
            is_crowded = any(is_tall(cell) for cells in rows for cell in cells)
            total = sum(_total([_STRUT, *(_extent(c, False) for c in cells)]) for cells in rows)
            return _bracketed(_centred(total + _BETWEEN_TALL_CELLS * is_crowded * (len(rows) - 1)))
    return _LETTER


def _glyph(glyph: Glyph, displayed: bool) -> Extent:
    latex = glyph.latex
    if glyph in (SUM, PRODUCT):
        return _centred(1.6 if displayed else 1.1)
    if latex.startswith(r"\bigg") or (displayed and latex.startswith(r"\frac")):
        return _centred(2.4)
    if latex in (r"\vdots", r"\ddots"):
        return Extent(1.4, 0)
    return _ACCENTED if _ACCENT.search(latex) else _LETTER


def _bracketed(inside: Extent) -> Extent:
    """A bracket comes in steps, and may fall a little short of what it holds."""
    span = 2 * max(inside.above - _AXIS, inside.below + _AXIS)
    size = _BRACKET_STEP * ceil(max(0.901 * span, span - 0.45) / _BRACKET_STEP)
    return _together([inside, _centred(size)])


def _fraction(top: Extent, bottom: Extent, shift: float, clearance: float) -> Extent:
    return Extent(
        top.above + max(shift, _AXIS + clearance + top.below),
        bottom.below + max(shift, bottom.above - _AXIS + clearance),
    )


def _scripts(box: Scripts, displayed: bool) -> Extent:
    above, below = base = _extent(box.base, displayed)
    has_limits, is_hung = box.limits and displayed, is_tall(box.base)
    if box.sup is not None:
        sup = _small(box.sup)
        if has_limits:
            above += sum(sup) + 0.25
        else:
            above = max(above, max(0.42, (base.above - 0.25) * is_hung) + sup.above)
    if box.sub is not None:
        sub = _small(box.sub)
        if has_limits:
            below += sum(sub) + 0.25
        else:
            drop = 0.15 if box.sup is None else 0.3
            below = max(below, max(drop, (base.below + 0.05) * is_hung) + sub.below)
    return Extent(above, below)
