"""A Document divided into slides. Type is never shrunk: what is too long goes on the next one."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, inf
from typing import Literal, NamedTuple

from symridge.document.alignment import TEX, no_taller_than
from symridge.document.changes import stressed_sides
from symridge.document.fitting import (
    Fitted,
    Medium,
    pagefuls,
)
from symridge.document.heights import cells_height, prose_height, rows_height
from symridge.document.model import (
    Argument,
    Block,
    Bullets,
    Display,
    Document,
    Figure,
    Finding,
    Heading,
    Paragraph,
    Sentence,
    Staging,
    Table,
)
from symridge.document.narrowing import as_displays, table_parts
from symridge.errors import SymridgeError
from symridge.notation.boxes import NOTHING, Box

WIDTH, _WIDE = 27.5, 35.5
"""In ems. At 11 pt a plain 4:3 deck has 28, or 307 pt, and a 16:9 deck 36, or 398 pt."""

HEIGHT = 13.8
"""In lines of text, below a title of one line: 188 pt, which a deck with many bars has."""

_TITLE_SCALE, _TITLE_LINE = 1.2, 1.35
_BOX_GAP, _TABLE_GAP, _LIST_GAP = 0.7, 0.9, 0.6
_BOX_WIDTH, _INDENT = 0.8, 2
_FEWEST_LINES, _MOST_ON_A_SLIDE = 10, 30
_COMMENT_COST = 30
"""Of a slide that opens with a remark on the one before, in squared lines of empty space."""


class _Gaps(NamedTuple):
    """In lines."""

    between_items: float
    round_display: float


_SQUEEZED, _RIGID = _Gaps(0.25, 0.35), _Gaps(0.45, 0.8)
"""TeX closes up the gaps of a frame that is short of room. Nothing else does."""

Tables = Literal["fitted", "wrapping", "apart"]
"""TeX needs a table fitted to the width. A browser wraps its cells. So does PowerPoint, in which
it shares its slide only with the words that lead to it."""


class Formula(NamedTuple):
    """A display, or as much of it as goes on one slide."""

    rows: tuple[Fitted, ...]
    boxed: bool


class Picture(NamedTuple):
    figure: Figure
    lines: float
    """The height that is left for it above its caption."""


@dataclass(frozen=True)
class Item:
    """What appears at once: words, and what they lead to."""

    words: Sentence = ()
    shown: Formula | Table | Bullets | Picture | None = None
    step: Argument | None = None
    """The step that the item opens."""
    height: float = 0
    resumes: Argument | None = None
    """The step that the item goes on with, from the slide before."""
    asides: tuple[Sentence, ...] = ()
    """What is said of it for the lecturer alone."""


@dataclass(frozen=True)
class Slide:
    title: Sentence
    items: tuple[Item, ...]
    part: int
    """From 1, its place among the slides with this title."""
    parts: int
    opens_topic: bool

    @property
    def counted_title(self) -> Sentence:
        is_counted = self.parts > 1 and self.title
        return (*self.title, f" ({self.part}/{self.parts})") if is_counted else self.title


def width_of(staging: Staging) -> float:
    return _WIDE if staging.wide else WIDTH


def slides(document: Document, usual: float = HEIGHT, tables: Tables = "fitted") -> list[Slide]:
    lines, width = document.staging.lines or usual, width_of(document.staging)
    if not _FEWEST_LINES <= lines <= _MOST_ON_A_SLIDE:
        raise SymridgeError(f"A slide has from {_FEWEST_LINES} to {_MOST_ON_A_SLIDE} lines.")
    stressed = (
        stressed_sides(document.blocks) if document.staging.highlight and tables == "fitted" else {}
    )
    found: list[Slide] = []
    for heading, blocks in _sections(document):
        title_lines = len(TEX.prose((*heading.text, " (9/9)"), width / _TITLE_SCALE))
        height = max(lines - _TITLE_LINE * (title_lines - 1), lines / 2)
        medium = replace(no_taller_than(height - 1.5), stressed=stressed, before_note=1.2)
        cutter = _Cutter(medium, width, height, tables)
        pages = cutter.pages(list(cutter.items(blocks)))
        found += [
            Slide(heading.text, tuple(page), part, len(pages), heading.major and part == 1)
            for part, page in enumerate(pages, 1)
        ]
    return found


def _sections(document: Document) -> list[tuple[Heading, list[Block]]]:
    sections = [(Heading(document.title), list[Block]())]
    for block in _flattened(document.blocks):
        if (
            isinstance(block, Figure)
            and block.title
            and (sections[-1][1] or not sections[-1][0].major)
        ):
            sections += (Heading(block.title), [block]), (replace(sections[-1][0], major=False), [])
        elif not isinstance(block, Heading):
            sections[-1][1].append(block)
        elif sections[-1][1]:
            sections.append((block, []))
        else:
            sections[-1] = replace(block, major=block.major or sections[-1][0].major), []
    return [section for section in sections if section[1]]


def _flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Finding):
            yield Paragraph((f"{block.place.strip()}: {block.verdict}",))
            yield from [block.display] if block.display else []
            yield from _flattened(block.details)
        elif not isinstance(block, Figure) or block.file:
            yield block


def _height_of_first(rows: Sequence[Fitted], count: int) -> float:
    return rows_height(rows[:count])


def _cuts(rows: Sequence[Fitted], first: float, later: float) -> list[Sequence[Fitted]]:
    """The rows in runs of these heights, of whole lines where possible. The first may be empty."""
    runs: list[Sequence[Fitted]] = []
    while rows:
        ends = range(1, min(len(rows), _MOST_ON_A_SLIDE) + 1)
        room = later if runs else first
        fitting = ends[: bisect(ends, room, key=partial(_height_of_first, rows))]
        whole = [end for end in fitting if end == len(rows) or not rows[end].continues]
        count = max(whole or fitting, default=int(bool(runs)))
        runs.append(rows[:count])
        rows = rows[count:]
    return runs


def _even_cuts(rows: Sequence[Fitted], first: float, later: float) -> list[Sequence[Fitted]]:
    """As few runs, with no last row left alone where it could have company."""

    def faults(runs: list[Sequence[Fitted]]) -> tuple[int, int, int]:
        return len(runs), not runs[0], sum(run[0].continues for run in runs if run)

    best, less = _cuts(rows, first, later), 1
    while len(best) > 1 and less < later:
        if faults(runs := _cuts(rows, first - less, later - less)) > faults(best):
            break
        best, less = runs, less + 1
    return best


@dataclass(frozen=True)
class _Cutter:
    """Cuts blocks into items that each fit on a slide, and deals them out."""

    medium: Medium
    width: float
    height: float
    table_kind: Tables

    @property
    def gaps(self) -> _Gaps:
        return _SQUEEZED if self.table_kind == "fitted" else _RIGID

    def items(self, blocks: Sequence[Block]) -> Iterator[Item]:
        lead = Item()
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            match block:
                case Paragraph(text, aside=True) if self.table_kind == "fitted":
                    yield Item(asides=(text,))
                case Paragraph(text):
                    *whole, lead = self.prose(text, self.width)
                    yield from whole
                    if isinstance(following, Display | Table | Bullets):
                        continue
                    yield lead
                case Argument(_, reason, display):
                    first, *rest = self.prose(reason, self.width, is_numbered=True)
                    *whole, lead = replace(first, step=block), *rest
                    yield from whole
                    yield from self.formulas(lead, display, block)
                case Display():
                    yield from self.formulas(lead, block)
                case Table():
                    yield from self.tables(lead, block)
                case Bullets(points):
                    yield from self.bullets(lead, points)
                case Figure(_, caption):
                    left = self.height - prose_height(caption, self.width) - _TABLE_GAP
                    yield Item(shown=Picture(block, left), height=self.height)
            lead = Item()

    def prose(self, text: Sentence, room: float, is_numbered: bool = False) -> list[Item]:
        height = prose_height(("99. ", *text) if is_numbered else text, room)
        if height <= self.height or not (halves := _halves(text)):
            return [Item(text, height=height)]
        return [item for half in halves for item in self.prose(half, room, is_numbered)]

    def rows(self, display: Display) -> list[Fitted]:
        """On a frame, short lines share a row. A highlight is read against the row above it."""
        width = self.width - _BOX_WIDTH * display.boxed
        is_marked = any(line in self.medium.stressed for line in display.lines[1:])
        if self.table_kind == "fitted" and not is_marked:
            rows = self.medium.display(replace(display, flowing=True), width)
            if len(rows) == 1:
                return rows
        return self.medium.display(display, width)

    def formulas(
        self, lead: Item, display: Display, step: Argument | None = None
    ) -> Iterator[Item]:
        rows = self.rows(display)
        room = self.height - self.gaps.round_display - 1  # A line says which step goes on.
        boxed = display.boxed and rows_height(rows) + _BOX_GAP <= room
        around = self.gaps.round_display + _BOX_GAP * boxed
        first = self.height - lead.height - around
        runs: list[Sequence[Fitted]]
        if boxed and rows_height(rows) > first:
            runs = [[], rows]
        else:
            runs = _even_cuts(rows, first, room) or [[]]
        subject: Box = NOTHING
        for run in runs:
            if not run:
                yield from [lead] * bool(lead.words or lead.step)
            else:
                if run[0].left == NOTHING and not run[0].continues:
                    run = [run[0]._replace(left=subject), *run[1:]]
                height = lead.height + around + rows_height(run)
                yield replace(lead, shown=Formula(tuple(run), boxed), height=height)
            subject = next((row.left for row in reversed(run) if row.left != NOTHING), subject)
            lead = Item(height=bool(step), resumes=step)

    def tables(self, lead: Item, table: Table) -> Iterator[Item]:
        parts = table_parts(table, self.width) if self.table_kind == "fitted" else [table]
        if parts is None:
            yield from [lead] * bool(lead.words)
            yield from self.items(list(as_displays(table)))
            return
        if lead.height > self.height / 2:
            yield lead
            lead = Item()
        for part in parts:
            around = cells_height(part.header) + _TABLE_GAP
            room = self.height - lead.height - around
            whole = sum(map(cells_height, part.rows))
            even = whole / max(ceil(whole / room), 1) + cells_height(())
            pieces = min(
                (pagefuls(part, lines, cells_height) for lines in (min(even, room), room)), key=len
            )
            for piece in pieces:
                height = lead.height + around + sum(map(cells_height, piece.rows))
                yield replace(lead, shown=piece, height=height)
                lead = Item()

    def bullets(self, lead: Item, points: Sequence[Sentence]) -> Iterator[Item]:
        items = [item for point in points for item in self.prose(point, self.width - _INDENT)]
        if lead.words and (not items or lead.height + items[0].height + _LIST_GAP > self.height):
            yield lead
            lead = Item()
        for item in items:
            height = lead.height + item.height + _LIST_GAP
            yield replace(lead, shown=Bullets((item.words,)), height=height)
            lead = Item()

    def pages(self, items: list[Item]) -> list[list[Item]]:
        """The fewest slides that cut no sentence, filled as evenly as they can be."""
        items, gap = _with_asides(items), self.gaps.between_items
        best: list[tuple[float, float, float, int]] = [(0, 0, 0, 0)]
        for end in range(1, len(items) + 1):
            used, choice = -gap, (inf, inf, inf, 0)
            for start in range(end - 1, max(end - _MOST_ON_A_SLIDE, 0) - 1, -1):
                used += items[start].height + gap
                has_table = any(isinstance(item.shown, Table) for item in items[start:end])
                is_full = used > self.height or (self.table_kind == "apart" and has_table)
                if start < end - 1 and is_full:
                    break
                cut, count, cost, _ = best[start]
                cost += (self.height - used) ** 2
                if start:
                    cut += _ends_a_sentence(items[start])
                    cost += _COMMENT_COST * (not items[start].step and not items[start].shown)
                choice = min(choice, (cut, count + 1, cost, start))
            best.append(choice)
        pages, end = [], len(items)
        while end:
            start = best[end][-1]
            pages.append(items[start:end])
            end = start
        return pages[::-1]


def _with_asides(items: Iterable[Item]) -> list[Item]:
    """Each aside joined to the item before it."""
    joined: list[Item] = []
    for item in items:
        if not item.asides:
            joined.append(item)
        elif joined:
            joined[-1] = replace(joined[-1], asides=joined[-1].asides + item.asides)
    return joined


def _ends_a_sentence(item: Item) -> bool:
    """As "which is" and "where" do."""
    opening = item.words[0] if item.words and not item.step else None
    return isinstance(opening, str) and opening[:1].islower()


def _halves(text: Sentence) -> tuple[Sentence, Sentence] | None:
    """Cut between pieces, or else near the middle of the only one."""
    if len(text) > 1:
        return text[: len(text) // 2], text[len(text) // 2 :]
    if not isinstance(words := text[0], str):
        return None
    middle = len(words) // 2
    cut = words.rfind(" ", middle // 2, middle) + 1 or middle
    return (words[:cut],), (words[cut:],)
