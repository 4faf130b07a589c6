"""Numbers that are laid out over several lines, rewritten as the statements that they make."""

import re

from symridge.check.reading.traced import Traced
from symridge.homework.grading.naming import kinds_in

_ROW = r"[|\[(⎡⎢⎣][ \t]*[-−\d][-−\d./, \t]{0,200}+[|\])⎤⎥⎦]"
_BREAK, _END = r"[ \t]*\r?\n", r"(?=[ \t]*\r?$)"
DRAWN_MATRIX = (
    rf"(?<==)(?:[ \t]*{_ROW}(?:{_BREAK}[ \t]+{_ROW}{_END})+|(?:{_BREAK}[ \t]*{_ROW}{_END}){{2,}})"
)
MARKDOWN_TABLE = r"(?:^[ \t]*\|[^\n]*\|[ \t]*\r?(?:\n|\Z)){3,}+"
LATEX_TABLE = r"\\begin\{tabular\}\{[^{}]*\}((?s:.){0,2000}?)\\end\{tabular\}"

_RULE = re.compile(r"\\(?:hline|toprule|midrule|bottomrule)")


def drawn_matrix(match: re.Match[str], _: Traced) -> str:
    rows = (line.strip()[1:-1].replace(",", " ").split() for line in match[0].strip().splitlines())
    return " [" + "; ".join(map(", ".join, rows)) + "]"


def markdown_table(match: re.Match[str], _: Traced) -> str:
    rows = (line.strip()[1:-1] for line in match[0].splitlines() if line.strip("|-: \t"))
    return _results([row.split("|") for row in rows]) or match[0]


def latex_table(match: re.Match[str], _: Traced) -> str:
    rows = _RULE.sub("", match[1]).split(r"\\")
    return _results([row.split("&") for row in rows if row.strip()]) or match[0]


def _results(rows: list[list[str]]) -> str:
    """A table with a row or a column for each method, as a sentence for each. Otherwise empty."""
    if len(set(map(len, rows))) != 1:
        return ""
    for head, *body in rows, list(map(list, zip(*rows, strict=True))):
        if body and head[1:] and all(kinds_in(row[0]) for row in body):
            sentences = (
                f"{method.strip()}: " + ", ".join(map(_equation, head[1:], cells, strict=True))
                for method, *cells in body
            )
            return "".join(f"\n{sentence}.\n" for sentence in sentences)
    return ""


def _equation(name: str, value: str) -> str:
    name, value = name.strip(" *\n"), value.strip(" *\n")
    if "$" in name:
        return f"${name.replace('$', '')} = {value.replace('$', '')}$"
    return f"{name} = {value}"
