"""How a Symbol looks: its letter, font, accent and labels."""

import re
from dataclasses import replace
from string import ascii_uppercase
from unicodedata import lookup

from symridge.notation.alphabet import LETTERS
from symridge.notation.boxes import PRIME, Box, Digits, Glyph, Scripts, Text, row
from symridge.terms.nodes import Symbol

_ACCENTS = {
    "hat": (r"\hat", r"\widehat", "\u0302"),
    "tilde": (r"\tilde", r"\widetilde", "\u0303"),
    "bar": (r"\bar", r"\overline", "\u0304"),
    "dot": (r"\dot", r"\dot", "\u0307"),
    "check": (r"\check", r"\check", "\u030c"),
    "arrow": (r"\vec", r"\overrightarrow", "\u20d7"),
    "underline": (r"\underline", r"\underline", "\u0332"),
}
"""The command over a letter, the command over a word, and the combining character."""

_ALPHABETS = {"mathcal": "SCRIPT", "mathscr": "SCRIPT", "mathbb": "DOUBLE-STRUCK"}
_BOLD_DIGITS = {"0": "𝟎", "1": "𝟏"}
_LABEL_SIGNS = {
    **LETTERS,
    **{sign: sign for sign in "+*()[],.:;=/<>|!"},
    "-": "−", r"\star": "⋆", r"\ast": "*", r"\dagger": "†", r"\cdot": "·", r"\times": "×",
    r"\neq": "≠", r"\setminus": "∖", r"\perp": "⊥", r"\parallel": "∥", r"\circ": "∘",
    r"\bullet": "•", r"\prime": "′", r"\top": "⊤", r"\pm": "±",
}  # fmt: skip
_LABEL_PARTS = re.compile(
    "|".join(map(re.escape, sorted(_LABEL_SIGNS, key=len, reverse=True)))
    + r"|\\math[a-z]+\{[A-Z]\}|\\?[A-Za-z]+|[0-9]+|[_^]\{[^{}]*\}|[_^](?:\\[A-Za-z]+|.)|[^{}]"
)
_INDEX_RUN = re.compile(r"[A-Za-z]|[ijkl]+|(?!ls|cv|tr|te|ml)[a-z0-9]{2}")
"""Letters in a label that are indices, as in X_ij, and not a word, as in θ_ridge."""


def _capital(style: str, letter: str) -> str:
    """Unicode keeps a few of these capitals, such as ℝ, apart from the rest."""
    try:
        return lookup(f"MATHEMATICAL {style} CAPITAL {letter}")
    except KeyError:
        return lookup(f"{style} CAPITAL {letter}")


_NAMES = {
    **{command: Glyph(command, letter) for command, letter in LETTERS.items()},
    **{digit: Glyph(rf"\mathbf{{{digit}}}", bold) for digit, bold in _BOLD_DIGITS.items()},
    **{
        # \mathscr needs a package of its own.
        rf"\{font}{{{letter}}}": Glyph(
            rf"\{font.replace('scr', 'cal')}{{{letter}}}", _capital(style, letter)
        )
        for font, style in _ALPHABETS.items()
        for letter in ascii_uppercase
    },
}


def name_box(name: str, bold: bool = False) -> Glyph | Text:
    if name in _NAMES:
        glyph = _NAMES[name]
        heavy = bold and name not in _BOLD_DIGITS
        return Glyph(rf"\boldsymbol{{{glyph.latex}}}", glyph.text) if heavy else glyph
    if styled := re.fullmatch(r"\\(?:mathfrak|mathsf|mathbb|mathcal)\{([A-Za-z0-9]+)\}", name):
        return Glyph(name, styled[1])
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", name):
        return Text(name)
    word = len(name) > 1
    font = r"\mathbf" if bold else r"\mathrm" if word else ""
    return Glyph(f"{font}{{{name}}}" if font else name, name, word)


def label_box(label: str) -> Box | None:
    """A subscript or superscript label. Only known commands pass; the rest becomes text."""
    if label in ("'", PRIME.text):
        return PRIME
    parts: list[Box] = []
    for part in _LABEL_PARTS.findall(label):
        if part in _LABEL_SIGNS:
            parts.append(Glyph(part, _LABEL_SIGNS[part]))
        elif part == "'":
            parts.append(Glyph(part, PRIME.text))
        elif part.isascii() and part.isdigit():
            parts.append(Digits(part))
        elif _INDEX_RUN.fullmatch(part):
            parts.append(Glyph(part, part))
        elif part[0] in "_^" and part[1:] and parts and not isinstance(parts[-1], Scripts):
            script = label_box(part[1:])
            parts.append(Scripts(parts.pop(), *((script,) if part[0] == "_" else (None, script))))
        else:
            parts.append(name_box(part if part in _NAMES else part.lstrip("\\") or part))
    return row(*parts) if parts else None


def _accented(box: Glyph | Text, accent: str) -> Glyph | Text:
    if accent not in _ACCENTS:
        return box
    narrow, wide, mark = _ACCENTS[accent]
    if isinstance(box, Text):
        return Text(box.text + mark)
    command = wide if box.word else narrow
    macro = box.macro and f"{command}{{{box.macro}}}"
    return Glyph(f"{command}{{{box.latex}}}", box.text + mark, box.word, macro)


def symbol_box(symbol: Symbol) -> Box:
    letter = name_box(symbol.name, bold=symbol.font == "bold")
    styled = _accented(letter, symbol.font)
    if symbol.macro and isinstance(styled, Glyph):
        styled = replace(styled, macro=symbol.macro)
    base = _accented(styled, symbol.accent)
    sub, sup = label_box(symbol.sub), label_box(symbol.sup)
    return base if sub is None and sup is None else Scripts(base, sub, sup)
