"""Matrices of numbers as MATLAB and NumPy print them, in the form that the reader knows."""

import re

from symridge.check.reading.traced import Traced

NUMBER = r"[-−]?(?:\d+(?:\.\d*)?|\.\d+)(?:/\d+|e[-+]?\d+)?"
SPACED = re.compile(rf"(?<![\\\w]\\)\[\s*(?:(?>{NUMBER})[\s;,]*+){{2,}}+\]")
_ROW = r"\[[-−\d./e+, ]++\]"
_NESTED = re.compile(rf"\[\s*+{_ROW}(?:,?\s*+{_ROW})++\s*+\]")


def with_commas(match: re.Match[str], _: Traced) -> str:
    """[3 6; 6 14]."""
    if "," in match[0]:
        return match[0]
    rows = (row.split() for row in re.split(r"[;\n]", match[0][1:-1]))
    return "[" + "; ".join(", ".join(row) for row in rows if row) + "]"


def _flattened(match: re.Match[str], _: Traced) -> str:
    """[[3, 6], [6, 14]]."""
    return "[" + "; ".join(row[1:-1] for row in re.findall(_ROW, match[0])) + "]"


def with_matrices_respelled(text: Traced) -> Traced:
    return text.sub(_NESTED, _flattened).sub(SPACED, with_commas)
