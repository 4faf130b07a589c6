"""Term → LaTeX that needs only amsmath and amssymb, and that MathJax and KaTeX read too."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from symridge.notation.boxes import (
    PRIME,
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
    is_tall,
)
from symridge.notation.escaping import browser_words, latex_words
from symridge.notation.layout import layout
from symridge.terms.claims import Claim
from symridge.terms.nodes import Term


class Dialect(NamedTuple):
    """What the reader of the LaTeX knows."""

    words: Callable[[str], str]
    """How plain text is written inside mathematics."""
    has_macros: bool
    """Whether the macros of the user's course are defined."""


PDFLATEX, BROWSER = Dialect(latex_words, True), Dialect(browser_words, False)

_BMATRIX_COLUMNS = 10
_OPEN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_ONE_TOKEN = re.compile(r"[A-Za-z0-9*+-]|\\[A-Za-z]+")


def to_latex(item: Term | Claim) -> str:
    return box_latex(layout(item))


def box_latex(box: Box, dialect: Dialect = PDFLATEX) -> str:
    def script(mark: str, part: Box | None) -> str:
        if part is None:
            return ""
        latex = draw(part)
        is_macro = isinstance(part, Glyph) and part.macro
        return mark + (latex if _ONE_TOKEN.fullmatch(latex) and not is_macro else f"{{{latex}}}")

    def draw(part: Box) -> str:
        match part:
            case Glyph(macro=macro) if macro and dialect.has_macros:
                return macro
            case Glyph(latex=latex) | Joint(latex=latex) | Digits(latex):
                return latex
            case Text(text):
                return dialect.words(text)
            case Row(items):
                return _concatenated(map(draw, items))
            case Fence((opening, closing), inner) if is_tall(inner) or not opening.latex:
                left, right = opening.latex.strip() or ".", closing.latex.strip()
                return rf"\left{left} {draw(inner)} \right{right}"
            case Fence((opening, closing), inner):
                return opening.latex + draw(inner) + closing.latex
            case Scripts(base, sub, sup):
                return draw(base) + script("_", sub) + ("'" if sup == PRIME else script("^", sup))
            case Stacked(top, bottom):
                return rf"\frac{{{draw(top)}}}{{{draw(bottom)}}}"
            case Radical(inner):
                return rf"\sqrt{{{draw(inner)}}}"
            case Stressed(inner):
                return rf"\alert{{{draw(inner)}}}"
            case Grid():
                return _matrix(part, [" & ".join(map(draw, cells)) for cells in part.rows])

    return draw(box)


def _concatenated(parts: Iterable[str]) -> str:
    pieces: list[str] = []
    for part in parts:
        runs_on = pieces and part[:1].isalnum() and _OPEN_COMMAND.search(pieces[-1])
        pieces.append(f" {part}" if runs_on else part)
    return "".join(pieces)


def opening_row(latex: str) -> str:
    r"""After \\ or \begin{aligned}, TeX takes a square bracket for an option."""
    return "{}" + latex if latex.startswith("[") else latex


def _matrix(grid: Grid, rows: list[str]) -> str:
    crowded = any(is_tall(cell) for cells in grid.rows for cell in cells)
    body = (r" \\[3pt] " if crowded else r" \\ ").join(map(opening_row, rows))
    columns = max(map(len, grid.rows), default=0)
    if grid.opens and grid.closes and columns <= _BMATRIX_COLUMNS:
        return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
    left, right = "[" if grid.opens else ".", "]" if grid.closes else "."
    return rf"\left{left} \begin{{array}}{{{'c' * columns}}} {body} \end{{array}} \right{right}"
