"""A table that is too wide for a slide, in a form that is not."""

from collections.abc import Iterator
from dataclasses import replace

from symridge.document.alignment import TEX
from symridge.document.fitting import split_columns
from symridge.document.model import Block, Display, Inline, Line, Paragraph, Sentence, Table
from symridge.terms.claims import Claim
from symridge.terms.nodes import Term

_CELLS = replace(TEX, stacked=False)
_BETWEEN_COLUMNS = 1.1
_MOST_TURNED = 8
"""Columns that may become rows."""


def table_parts(table: Table, room: float) -> list[Table] | None:
    """The table, its narrower form or its transpose; else runs of its columns, if those fit."""

    def split(form: Table) -> list[Table] | None:
        return split_columns(
            form, room, _BETWEEN_COLUMNS, lambda cell: _CELLS.measure(_CELLS.sentence(cell))
        )

    narrowest = table.narrower or table
    for form in table, narrowest, *_transposed(narrowest):
        if (parts := split(form)) is not None and len(parts) <= 1:
            return parts
    return split(narrowest)


def _transposed(table: Table) -> list[Table]:
    rows = table.header, *table.rows
    if len(table.header) > _MOST_TURNED or len(set(map(len, rows))) > 1 or not table.header:
        return []
    header, *body = zip(*rows, strict=True)
    return [Table(header, tuple(body))]


def as_displays(table: Table) -> Iterator[Block]:
    """Each row as its short cells in a line of words, and its long formulas displayed."""
    for cells in (table.narrower or table).rows:
        words: list[Inline] = []
        lines: list[Line] = []
        headings = *(table.narrower or table).header, *[()] * len(cells)
        for place, (heading, cell) in enumerate(zip(headings, cells, strict=False)):
            if place and (line := _line(heading, cell)):
                lines.append(line)
            elif cell:
                words += ", ", *cell
        yield Paragraph((*words[1:], ":" if lines else "."))
        yield from [Display(tuple(lines))] * bool(lines)


def _line(heading: Sentence, cell: Sentence) -> Line | None:
    match heading, cell:
        case (Term() as name,), (Term() as value,):
            return Line(name, "=", value)
        case _, (Claim(left, relation, right),):
            return Line(left, relation, right)
        case _, (Term() as value,):
            return Line(None, None, value)
    return None
