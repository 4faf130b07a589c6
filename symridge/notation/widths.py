"""How much room TeX gives a box, estimated in ems of Computer Modern and erring on the large."""

import re

from symridge.notation.boxes import (
    PRODUCT,
    SUM,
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
from symridge.notation.escaping import latex_text

_MATH_WIDTHS = {
    character: width
    for characters, width in {
        "\u0302\u0303\u0304\u0307\u030c\u20d7\u0332": 0.0,
        " ,.:;|[]′!·⋮": 0.28,
        "()⟨⟩iltℓι": 0.39,
        "0123456789/‖{}*cejorsθϵερ": 0.5,
        "abdghknpquvxyzλμβγδτηξν∂": 0.6,
        "Iαστφϕπωψχf": 0.65,
        "TSLJAΛΘΦΣΔΩ+−=×<>≤≥≈≠∈ᵀw": 0.79,
        "MW→←∞": 1.09,
        "⋯⋱…": 1.5,
    }.items()
    for character in characters
}
_TEXT_WIDTHS = {
    character: width
    for characters, width in {
        " ,.:;!'[]ijlf-": 0.33,
        "()rstI": 0.4,
        "0123456789acegoz/*?$": 0.5,
        "bdhknpquvxy": 0.56,
        "mMW%#…—": 1.03,
    }.items()
    for character in characters
}
_BOLD_CAPITALS = {"I": 0.5, "P": 0.8, "M": 1.1, "W": 1.2}
_SCRIPT = 0.8
_UNKNOWN_CHARACTER = re.compile(r"\[U\+[0-9A-F]+\]")


def text_ems(text: str) -> float:
    named = 0 if text.isascii() else len(_UNKNOWN_CHARACTER.findall(latex_text(text)))
    return sum(_TEXT_WIDTHS.get(character, 0.8) for character in text) + 4.8 * named


def ems(box: Box | None) -> float:
    match box:
        case None:
            return 0
        case Glyph() if box in (SUM, PRODUCT):
            return 1.6
        case Glyph(text=text, word=True):
            return text_ems(text) + 0.2
        case Glyph(latex=r"\quad "):
            return 1
        case Glyph(latex, text) | Joint(latex, text):
            if r"\mathbf" in latex and len(text) == 1 and "A" <= text <= "Z":
                return _BOLD_CAPITALS.get(text, 0.91)
            is_bold = r"\bold" in latex or r"\mathbf" in latex
            scale = 2 if latex.startswith(r"\bigg") else 1.2 if is_bold else 1
            return scale * sum(_MATH_WIDTHS.get(character, 0.92) for character in text)
        case Digits(text):
            return 0.5 * len(text) - 0.2 * text.count(".")
        case Text(text):
            return text_ems(text)
        case Row(items):
            return sum(map(ems, items))
        case Fence((opening, closing), inner):
            return ems(inner) + (2.1 if is_tall(inner) else ems(opening) + ems(closing))
        case Scripts(base, sub, sup):
            return ems(base) + _SCRIPT * max(ems(sub), ems(sup)) + 0.05
        case Stacked(top, bottom):
            return max(ems(top), ems(bottom)) + 0.24
        case Radical(inner):
            return ems(inner) + 1.05
        case Stressed(inner):
            return ems(inner)
        case Grid(rows, opens, closes):
            count = max(map(len, rows), default=0)
            columns = [max(ems(row[j]) for row in rows if j < len(row)) for j in range(count)]
            return sum(columns) + count + (0.7 if opens and closes and count <= 10 else 1.7)


def lines_tall(box: Box) -> float:
    """The height, in lines of text."""
    match box:
        case Row(items):
            return max(map(lines_tall, items), default=1)
        case Glyph() if box in (SUM, PRODUCT):
            return 1.2
        case Scripts(base, sub, sup, limits=True):
            return lines_tall(base) + 0.6 * ((sub is not None) + (sup is not None))
        case Fence(inner=inner) | Radical(inner) | Scripts(inner) | Stressed(inner):
            return lines_tall(inner)
        case Stacked(top, bottom):
            return 0.9 * (lines_tall(top) + lines_tall(bottom))
        case Grid(rows):
            return sum(lines_tall(Row(cells)) for cells in rows)
    return 1
