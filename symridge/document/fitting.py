"""Fitting displays, prose, tables and source lines into a width, for any writer."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from symridge.document.model import Display, Line, Sentence, Table
from symridge.errors import Span
from symridge.notation.boxes import NOTHING, QUAD, Box, Glyph, Grid, Text, items_of, row
from symridge.notation.breaking import WORD_SPACE, Measure, dearer, wrap
from symridge.notation.escaping import harmless
from symridge.notation.layout import RELATIONS, layout
from symridge.notation.widths import lines_tall
from symridge.terms.nodes import Term


class Fitted(NamedTuple):
    """One printed row of a display. Every `right` starts at the same place."""

    left: Box
    right: Box
    note: Box | None = None
    continues: bool = False
    """Whether it is the rest of a line that was broken, or that line's note."""


@dataclass(frozen=True)
class Medium:
    """What a format writes on: its unit of width, and whether it can stack a fraction."""

    measure: Measure
    stacked: bool = True
    whole_numbers: bool = False
    """Whether a long number overruns its line, so that it can be copied, rather than break."""
    stressed: Mapping[Line, Box] = field(default_factory=dict)
    """The right-hand sides in which a part is highlighted."""
    before_note: float = 2
    """The least space between a column of equations and their notes, in quads."""

    def lines(self, box: Box, room: float) -> list[Box]:
        return wrap(box, room, self.measure, self.whole_numbers)

    def box(self, term: Term) -> Box:
        return layout(term, self.stacked)

    def sentence(self, sentence: Sentence) -> Box:
        """Words and formulas. A line breaks between words before it breaks in a formula."""
        parts: list[Box] = []
        for piece in sentence:
            if isinstance(piece, str):
                words = re.split("( )", harmless(piece))
                parts += [WORD_SPACE if word == " " else Text(word) for word in words if word]
            else:
                parts.append(dearer(layout(piece, self.stacked), 2))
        return row(*parts)

    def prose(self, sentence: Sentence, room: float) -> list[Box]:
        return [_phrased(line) for line in self.lines(self.sentence(sentence), room)]

    def display(self, display: Display, room: float) -> list[Fitted]:
        """Aligned at the relation signs where that leaves room, else flush left."""
        sides = [self._sides(line) for line in display.lines]
        if display.flowing and (run := self._run_on(display.lines, sides, room)):
            return run
        left_width, right_width = self._widths(sides)
        if any(line.note for line in display.lines):
            right_width = max(right_width, room / 2)
        fits, choices = left_width + right_width <= room, []
        if fits or left_width <= room / 3:
            choices.append([self._hanging(s.left, s.right, room - left_width) for s in sides])
        if not fits and (not choices or any(map(_has_matrix, (side.right for side in sides)))):
            choices.append([self._flush(display.lines, at, room) for at in range(len(sides))])
        groups = choices[0] if len(choices) == 1 else min(choices, key=_height)
        return self._with_notes(groups, display.lines, room)

    def _run_on(self, lines: Sequence[Line], sides: list[Fitted], room: float) -> list[Fitted]:
        """Separate equations side by side, or chains in as few rows as hold them; else nothing."""
        if any(line.note or line.relation is None for line in lines):
            return []
        links = [row(RELATIONS[line.relation or "="], self._right(line)) for line in lines]
        if all(line.left is not None for line in lines):
            equations = [row(side.left, link) for side, link in zip(sides, links, strict=True)]
            return self._side_by_side(equations, room - self.measure(QUAD) / 4)
        space = room - self._widths(sides)[0] - self.measure(QUAD)
        if self._widths(sides)[1] > space:
            return []
        rows = sides[:1]
        for line, side, link in zip(lines[1:], sides[1:], links[1:], strict=True):
            longer = rows[-1]._replace(right=row(rows[-1].right, link))
            runs_on = line.left is None and self.measure(longer.right) <= space
            rows[-1:] = [longer] if runs_on else [rows[-1], side]
        return rows

    def _side_by_side(self, equations: list[Box], room: float) -> list[Fitted]:
        """Two quads apart, or one if that saves a row."""

        def run_on(*gap: Box) -> list[Box]:
            rows = equations[:1]
            for equation in equations[1:]:
                longer = row(rows[-1], Glyph(",", ","), *gap, equation)
                rows[-1:] = [longer] if self.measure(longer) <= room else [rows[-1], equation]
            return rows

        rows = run_on(QUAD, QUAD)
        rows = rows if len(rows) == 1 else min(rows, run_on(QUAD), key=len)
        is_shorter = len(rows) == 1 or len(rows) < len(equations)
        fits = is_shorter and all(self.measure(box) <= room for box in rows)
        return [Fitted(NOTHING, box) for box in rows] * fits

    def _right(self, line: Line) -> Box:
        return (self.stressed and self.stressed.get(line)) or self.box(line.right)

    def _whole(self, line: Line) -> Box:
        left = None if line.left is None else self.box(line.left)
        return row(left, line.relation and RELATIONS[line.relation], self._right(line))

    def _sides(self, line: Line) -> Fitted:
        if line.relation is None:
            return Fitted(NOTHING, self._right(line))
        left = NOTHING if line.left is None else self.box(line.left)
        return Fitted(left, row(RELATIONS[line.relation].leading, self._right(line)))

    def _widths(self, rows: Sequence[Fitted]) -> tuple[float, float]:
        left = max((self.measure(fitted.left) for fitted in rows), default=0)
        right = max((self.measure(fitted.right) for fitted in rows), default=0)
        return left + self.measure(QUAD) / 2, right

    def _hanging(self, left: Box, right: Box, room: float) -> list[Fitted]:
        if self.measure(right) <= room:
            return [Fitted(left, right)]
        first, *rest = self.lines(right, room - self.measure(QUAD))
        return [Fitted(left, first), *(Fitted(NOTHING, row(QUAD, more)) for more in rest)]

    def _flush(self, lines: Sequence[Line], at: int, room: float) -> list[Fitted]:
        line, quad = lines[at], self.measure(QUAD)
        left, right, *_ = self._sides(line)
        rows = []
        if line.relation and line.left is not None:
            whole = self._whole(line)
            continued = at + 1 < len(lines) and lines[at + 1].left is None
            if not continued and self.measure(whole) <= room - quad / 2:
                return [Fitted(NOTHING, whole)]
            rows = self._hanging(NOTHING, left, room - quad / 2)
            last = row(rows[-1].right, RELATIONS[line.relation], self._right(line))
            if len(rows) > 1 and not continued and self.measure(last) <= room - quad:
                return [*rows[:-1], Fitted(NOTHING, last)]
        below = self._hanging(NOTHING, right, room - 1.5 * quad)
        return rows + [Fitted(NOTHING, row(QUAD, fitted.right)) for fitted in below]

    def _with_notes(
        self, groups: list[list[Fitted]], lines: Sequence[Line], room: float
    ) -> list[Fitted]:
        """Each note beside its row if all of them fit there, else beneath it."""
        left, right = self._widths([fitted for group in groups for fitted in group])
        indent, notes = 2 * self.measure(QUAD), [line.note for line in lines]
        boxes = [_phrased(self.sentence(note)) for note in notes]
        beside = all(left + right + indent + self.measure(box) <= room for box in boxes)
        is_list = not beside and any(notes) and all(line.left and line.relation for line in lines)
        if is_list and (unaligned := self._unaligned(lines, boxes, room)):
            return unaligned
        rows: list[Fitted] = []
        for group, note, box in zip(groups, notes, boxes, strict=True):
            rows += group[0], *(fitted._replace(continues=True) for fitted in group[1:])
            if note and beside:
                rows[-1] = rows[-1]._replace(note=box)
            elif note:
                below = self.prose(note, room - left - indent)
                rows += [Fitted(NOTHING, row(QUAD, QUAD, b), continues=True) for b in below]
        return rows

    def _unaligned(self, lines: Sequence[Line], notes: list[Box], room: float) -> list[Fitted]:
        """Whole equations flush left, each with its note. Nothing if one of them does not fit."""
        quad, wholes = self.measure(QUAD), list(map(self._whole, lines))
        pairs = list(zip(wholes, notes, strict=True))
        widest = max(map(self.measure, wholes)) + max(map(self.measure, notes))
        if widest + self.before_note * quad <= room:
            return [Fitted(NOTHING, whole, note) for whole, note in pairs]
        # A long row may have a short note, and a short row a long one.
        rows = [row(whole, QUAD, QUAD, note) for whole, note in pairs]
        fits = all(self.measure(box) <= room - quad / 2 for box in rows)
        return [Fitted(NOTHING, box) for box in rows] * fits


def _has_matrix(box: Box) -> bool:
    return any(isinstance(item, Grid) for item in items_of(box))


def _height(groups: list[list[Fitted]]) -> float:
    return sum(lines_tall(row(f.left, f.right)) for group in groups for f in group)


def _phrased(box: Box) -> Box:
    """The box with each run of words as one Text."""
    parts: list[Box] = []
    for wordy, run in groupby(items_of(box), lambda i: isinstance(i, Text) or i == WORD_SPACE):
        items = list(run)
        parts += [Text("".join(getattr(item, "text", "") for item in items))] if wordy else items
    return row(*parts)


def split_columns(
    table: Table, room: float, gap: float, width: Callable[[Sentence], float]
) -> list[Table] | None:
    """The table as tables that fit, each repeating the first column. None if that cannot be."""
    rows = (table.header, *table.rows)
    count = max(map(len, rows))
    rows = tuple(cells + ((),) * (count - len(cells)) for cells in rows)
    widths = [max(map(width, column)) + gap for column in zip(*rows, strict=True)]
    groups = [[0]] if count else []
    for column in range(1, count):
        if len(groups[-1]) > 1 and sum(widths[j] for j in [*groups[-1], column]) > room:
            groups.append([0])
        groups[-1].append(column)
    if any(sum(widths[j] for j in group) > room for group in groups):
        return None
    picked = [[tuple(cells[j] for j in group) for cells in rows] for group in groups]
    return [Table(header if table.header else (), tuple(body)) for header, *body in picked]


def row_height(cells: tuple[Sentence, ...]) -> float:
    formulas = (piece for cell in cells for piece in cell if not isinstance(piece, str))
    return max((lines_tall(layout(formula, stacked=False)) for formula in formulas), default=1)


def pagefuls(
    table: Table, lines: float, height_of: Callable[[tuple[Sentence, ...]], float] = row_height
) -> list[Table]:
    """A long table as several, each with the header and at most so many lines of cells."""
    pieces: list[list[tuple[Sentence, ...]]] = [[]]
    height = 0.0
    for cells in table.rows:
        if pieces[-1] and height + height_of(cells) > lines:
            pieces.append([])
            height = 0
        pieces[-1].append(cells)
        height += height_of(cells)
    return [Table(table.header, tuple(rows)) for rows in pieces]


def as_records(table: Table) -> list[list[Sentence]]:
    """Each row as lines of "heading: cell", for a table whose cells are wider than the page."""
    headings = (*table.header, *[()] * max(map(len, table.rows), default=0))
    return [
        [
            (*heading, ": ", *cell) if any(heading) else cell
            for heading, cell in zip(headings, cells, strict=False)
            if cell
        ]
        for cells in table.rows
    ]


def excerpt(source: str, marked: Span, length: int) -> tuple[str, str, str]:
    """What stands before, in and after the mark on its first line, in `length` characters."""
    start = min(max(marked[0], 0), len(source))
    line_start = source.rfind("\n", 0, start) + 1
    line = harmless(source[line_start:].partition("\n")[0])
    start, end = start - line_start, max(marked[1], start + 1) - line_start
    before, inside, after = line[:start].lstrip(), line[start:end] or " ", line[end:].rstrip()
    if len(before + inside + after) <= length:
        return before, inside, after
    if len(inside) > length - 4:
        inside, after = inside[: length - 5] + "…", ""
    spare = length - len(inside)
    kept_before = min(len(before), max(spare // 2, spare - len(after)))
    if kept_before < len(before):
        before = "…" + before[len(before) - kept_before + 1 :]
    if len(after) > spare - kept_before:
        after = after[: spare - kept_before - 1] + "…"
    return before, inside, after
