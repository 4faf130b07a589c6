"""The words, numbers and symbols of a figure, as Matplotlib's text takes them."""

import re
from functools import cache
from typing import Any

from flint import fmpq
from matplotlib import font_manager

from symridge.derivation.vocabulary import as_written
from symridge.notation.escaping import SUPERSCRIPTS, clusters
from symridge.notation.latex import to_latex
from symridge.ridge.figures.curves import Floats, rational
from symridge.ridge.figures.style import FONT
from symridge.ridge.numbers.rounding import rounded
from symridge.terms.claims import Claim
from symridge.terms.nodes import Term

_RAISED = str.maketrans({**SUPERSCRIPTS, "-": SUPERSCRIPTS["−"]})
_DIGITS, _GIVEN_DIGITS = 3, 5


@cache
def _glyphs() -> frozenset[int]:
    path = font_manager.findfont(font_manager.FontProperties(family=[FONT]))
    return frozenset(font_manager.get_font(path).get_charmap())


def text(name: str, longest: int, powers: bool = False) -> str:
    """A user's name, which stays text. As in LaTeX, what has no glyph is named [U+…]."""
    if powers:
        name = re.sub(r"\^(\d+)$", lambda power: power[1].translate(_RAISED), name)
    letters = "".join(clusters(name))
    letters = "".join(c if ord(c) in _glyphs() else f"[U+{ord(c):04X}]" for c in letters)
    if len(letters) > longest:
        tail = longest // 3  # Long names often differ only at the end.
        letters = f"{letters[: longest - tail - 1]}…{letters[-tail:]}"
    return letters.replace("$", r"\$")


def number(value: float, digits: int = _DIGITS) -> str:
    """Such as −0.25, 1200 or 1.5×10⁻⁷."""
    figures, power = f"{value + 0.0:.{digits - 1}e}".split("e")
    if -4 < int(power) < max(5, digits):
        written = f"{float(f'{figures}e{power}'):.{max(5, digits)}g}"
    else:
        factor = f"{float(figures):.{digits}g}×".replace("1×", "", abs(float(figures)) == 1)
        written = f"{factor}10{str(int(power)).translate(_RAISED)}"
    return written.replace("-", "−")


def pair(point: Floats) -> str:
    """With fewer digits where powers of ten make it long."""
    for digits in _DIGITS, 2:
        if len(written := f"({number(point[0], digits)}, {number(point[1], digits)})") <= 18:
            break
    return written


def equals(value: fmpq) -> str:
    """As mathematics: "= 0.25" or "= 1/3" if that is short, and else "≈ 0.123"."""
    is_decimal = rational(rounded(value, _GIVEN_DIGITS)) == value
    if not is_decimal and max(abs(value.p), value.q) < 100:
        return f"= {value}"
    shown = number(int(value.p) / int(value.q), _GIVEN_DIGITS if is_decimal else _DIGITS)
    return ("= " if is_decimal else r"\approx ") + rf"\text{{{shown}}}"


class Letters:
    """Our symbols as the reader's notation spells them."""

    def __init__(self, notation: Any) -> None:
        self._notation = notation
        self.lam = self.math(r"\lambda")

    def math(self, formula: str | Term | Claim) -> str:
        """For use between dollar signs."""
        term = as_written(formula) if isinstance(formula, str) else formula
        return to_latex(term)
