"""The words, numbers and symbols of a figure, as Matplotlib's text takes them."""

import re
from decimal import Decimal
from functools import cache, lru_cache

from flint import fmpq
from matplotlib import font_manager
from matplotlib.mathtext import MathTextParser

from symridge.derivation.vocabulary import as_written
from symridge.notation.escaping import SUPERSCRIPTS, clusters
from symridge.notation.latex import BROWSER, box_latex
from symridge.notation.layout import layout
from symridge.notation.unicode import to_unicode
from symridge.ridge.course import Notation
from symridge.ridge.figures.curves import Floats, rational
from symridge.ridge.figures.kinds import lettering_of
from symridge.ridge.figures.style import FONT
from symridge.ridge.numbers.rounding import rounded
from symridge.terms.nodes import Term

_RAISED = str.maketrans({**SUPERSCRIPTS, "-": SUPERSCRIPTS["−"]})
_DIGITS, _GIVEN_DIGITS = 3, 5


@cache
def _glyphs() -> frozenset[int]:
    path = font_manager.findfont(font_manager.FontProperties(family=[FONT]))
    return frozenset(font_manager.get_font(path).get_charmap())


def text(name: str, longest: int, powers: bool = False) -> str:
    """A user's name, which stays text. It is empty if the font lacks one of its letters."""
    if powers:
        name = re.sub(r"\^(\d+)$", lambda power: power[1].translate(_RAISED), name)
    letters = "".join(clusters(name))
    if not _glyphs().issuperset(map(ord, letters)):
        return ""
    if len(letters) > longest:
        tail = longest // 3  # Long names often differ only at the end.
        letters = f"{letters[: longest - tail - 1]}…{letters[-tail:]}"
    return letters.replace("$", r"\$")


def number(value: float, digits: int = _DIGITS) -> str:
    """Such as −0.25, 1200 or 1.5×10⁻⁷."""
    figures, power = f"{value + 0.0:.{digits - 1}e}".split("e")
    needed = len(figures.strip("-0").replace(".", ""))
    if -5 < int(power) < max(6, needed + 4):
        written = f"{Decimal(f'{figures}e{power}').normalize():f}"
    else:
        factor = f"{float(figures):.{digits}g}×".replace("1×", "", abs(float(figures)) == 1)
        written = factor + power_of_ten(int(power))
    return written.replace("-", "−")


def power_of_ten(power: int) -> str:
    return f"10{str(power).translate(_RAISED)}"


def pair(point: Floats) -> str:
    """With fewer digits where powers of ten make it long."""
    for digits in _DIGITS, 2:
        if len(written := f"({number(point[0], digits)}, {number(point[1], digits)})") <= 16:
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

    def __init__(self, notation: Notation) -> None:
        self._spelled = lettering_of(notation)
        self.lam = self.math(r"\lambda")

    def math(self, formula: str | Term) -> str:
        """For use between dollar signs."""
        term = as_written(formula) if isinstance(formula, str) else formula
        assert isinstance(term, Term)
        return _as_mathtext(
            box_latex(layout(term := self._spelled(term)), BROWSER), to_unicode(term)
        )


@lru_cache(maxsize=256)
def _as_mathtext(latex: str, unicode: str) -> str:
    """Matplotlib knows only part of LaTeX, and spaces a raised ⊤ as a relation."""
    latex = re.sub(r"\\top|\\intercal", r"{\\text{⊤}}", latex)
    try:
        MathTextParser("path").parse(f"${latex}$")
    except ValueError:
        return rf"\text{{{re.sub(r'[{}$]', '', unicode)}}}"
    return latex
