"""Breaking a box into lines at the places where a typesetter would: first at relations, then at
plus and minus, then between factors, and inside brackets only when they do not fit at all."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from math import inf

from symridge.notation.boxes import (
    COMMA,
    QUAD,
    ROUND,
    SLASH,
    SQUARE,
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
    items_of,
    joined,
    row,
)
from symridge.notation.escaping import clusters

type Measure = Callable[[Box], float]

WORD_SPACE = Joint(r"\ ", " ", 0)
_CUT = Joint("", "", 6)
_BETWEEN_COLUMNS = Joint(
    r" \, ", "  ", 1, leading=Glyph(r"\cdots ", "⋯ "), trailing=Glyph(r" \cdots", " ⋯")
)
_NEXT_ROW = Joint("; ", "; ", 0, trailing=Glyph(";", ";"))
_BRACKET_COST = 2
_OVERRUN_COST = 1000


def wrap(box: Box, room: float, measure: Measure, whole_numbers: bool = False) -> list[Box]:
    """Lines no wider than `room`. With `whole_numbers`, a longer number overruns instead."""
    if measure(box) <= room:
        return [box]
    opener, attempts = _Opener(measure, whole_numbers), []
    # Pieces that fit can still overrun with the signs and brackets that cling to them.
    for size in (room - 1.5 * measure(QUAD), 0.7 * room, 0.5 * room):
        lines = _cheapest_lines(list(opener.pieces(box, size, alone=True)), room, measure)
        attempts.append((sum(measure(line) > room for line in lines), lines))
        if not attempts[-1][0]:
            break
    return min(attempts, key=lambda attempt: attempt[0])[1]


def dearer(box: Box, extra: int) -> Box:
    """The box with its outermost breaks made less attractive."""
    return row(
        *(replace(i, cost=i.cost + extra) if isinstance(i, Joint) else i for i in items_of(box))
    )


def _cheapest_lines(pieces: list[Box], room: float, measure: Measure) -> list[Box]:
    """Each break costs its joint's price, and a little more for the room that it leaves unused."""
    widths = [measure(piece) for piece in pieces]
    joints = {at: piece for at, piece in enumerate(pieces) if isinstance(piece, Joint)}
    best: dict[int, tuple[float, int]] = {-1: (0, -1)}
    for end in [*joints, len(pieces)]:
        closing = joints.get(end)
        width = measure(closing.trailing) if closing and closing.trailing else 0
        best[end] = inf, -1
        for start in range(end - 1, -2, -1):
            if start in best:
                leading = joints[start].leading if start >= 0 else None
                spare = room - width - (measure(leading) if leading else 0)
                cost = best[start][0] + (_OVERRUN_COST if spare < 0 else 0)
                if closing:
                    cost += 1 + closing.cost**2 + 2 * (spare / room) ** 2
                best[end] = min(best[end], (cost, start))
                if spare < 0:
                    break
            width += widths[start]
    lines, end = [], len(pieces)
    while end >= 0:
        start = best[end][1]
        leading = joints[start].leading if start >= 0 else None
        trailing = joints[end].trailing if end in joints else None
        lines.append(row(leading, *pieces[start + 1 : end], trailing))
        end = start
    return lines[::-1]


@dataclass(frozen=True)
class _Opener:
    measure: Measure
    whole_numbers: bool

    def pieces(self, box: Box, room: float, alone: bool = False) -> Iterator[Box]:
        """The box as joints and as pieces that each fit. `alone` if it is the only operand."""
        if isinstance(box, Row):
            operands = [item for item in box.items if not isinstance(item, Glyph)]
            for item in box.items:
                yield from self.pieces(item, room, alone and len(operands) == 1)
        elif self.measure(box) <= room:
            yield box
        else:
            yield from self.opened(box, room, alone)

    def opened(self, box: Box, room: float, alone: bool) -> Iterable[Box]:
        match box:
            case Fence((opening, closing), inner):
                if is_tall(inner):
                    opening = replace(opening, latex=opening.latex and rf"\biggl{opening.latex}")
                    closing = replace(closing, latex=rf"\biggr{closing.latex.strip()}")
                inside = (dearer(piece, _BRACKET_COST) for piece in self.pieces(inner, room))
                return opening, *inside, closing
            case Scripts(base) if (extra := self.measure(box) - self.measure(base)) < room / 2:
                *first, last = self.pieces(base, room - extra)
                return *first, replace(box, base=last)
            case Scripts(base, sub, sup):
                # A script too long to stand as one is written on the line, as x^(…).
                marked = [row(Text(m), Fence(ROUND, s)) for m, s in (("_", sub), ("^", sup)) if s]
                return self.pieces(row(base, *marked), room)
            case Stacked(top, bottom):
                sides = [s if isinstance(s, Digits) else Fence(ROUND, s) for s in (top, bottom)]
                sideways = joined(replace(SLASH, cost=1), sides)
                return self.pieces(sideways if alone else Fence(ROUND, sideways), room)
            case Radical(inner):
                return self.pieces(Scripts(Fence(ROUND, inner), sup=Digits("1/2")), room)
            case Text(text) if " " in text.strip():
                return self.pieces(joined(WORD_SPACE, map(Text, text.split(" "))), room)
            case Text(text):
                return items_of(joined(_CUT, map(Text, clusters(text))))
            case Digits(text) if not self.whole_numbers:
                runs = (Digits(text[at : at + 5]) for at in range(0, len(text), 5))
                return items_of(joined(_CUT, runs))
            case Stressed(inner):
                return (
                    p if isinstance(p, Joint) else Stressed(p) for p in self.pieces(inner, room)
                )
            case Grid():
                return self.columns(box, room)
        return (box,)

    def columns(self, grid: Grid, room: float) -> Iterator[Box]:
        """Runs of whole columns. If one column alone does not fit, a list of rows: [a, b; c, d]."""
        count = max(map(len, grid.rows))
        width = room - self.measure(row(_BETWEEN_COLUMNS.leading, _BETWEEN_COLUMNS.trailing))

        def run(start: int, end: int) -> Grid:
            return Grid(tuple(cells[start:end] for cells in grid.rows), start == 0, end == count)

        if any(self.measure(run(column, column + 1)) > width for column in range(count)):
            listing = joined(_NEXT_ROW, [joined(COMMA, cells) for cells in grid.rows])
            yield from self.pieces(Fence(SQUARE, listing), room)
            return
        start = 0
        for end in range(1, count):
            if self.measure(run(start, end + 1)) > width:
                yield from (run(start, end), _BETWEEN_COLUMNS)
                start = end
        yield run(start, count)
