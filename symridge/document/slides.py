"""A Document divided into slides. Type is never shrunk: what is too long goes on the next one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Literal, NamedTuple

from symridge.document.alignment import TEX, no_taller_than
from symridge.document.changes import stressed_sides
from symridge.document.fitting import (
    Fitted,
    Medium,
    pagefuls,
    row_height,
)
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
from symridge.notation.boxes import NOTHING, QUAD, items_of
from symridge.notation.widths import lines_tall

WIDTH, _WIDE = 27.5, 35.5
"""In ems. At 11 pt a plain 4:3 deck has 28, or 307 pt, and a 16:9 deck 36, or 398 pt."""

HEIGHT = 13.9
"""In lines of text, below a title of one line: 190 pt, which a 16:9 deck with bars has."""

LINE_POINTS = 13.6
_TITLE_SCALE, _TITLE_LINE = 1.2, 1.35
_GAP, _DISPLAY_GAP, _ROW_GAP, _BOX_GAP, _CELL = 0.45, 0.6, 0.25, 0.6, 1.3
_BOX_WIDTH, _INDENT = 0.8, 2
_FEWEST_LINES, _MOST_ON_A_SLIDE = 10, 30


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
        cutter = _Cutter(
            replace(no_taller_than(height - 1.5), stressed=stressed), width, height, tables
        )
        pages = _balanced(list(cutter.items(blocks)), height, tables == "apart")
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


def _prose_height(sentence: Sentence, room: float) -> float:
    """A fraction in a line of text is set small."""
    lines = TEX.prose(sentence, room) if sentence else []
    return sum(tall if (tall := lines_tall(line)) > 1.9 else min(tall, 1.15) for line in lines)


def _rows_height(rows: Sequence[Fitted]) -> float:
    return sum(max(lines_tall(row.left), lines_tall(row.right)) + _ROW_GAP for row in rows)


def _continues(row: Fitted) -> bool:
    """Whether the row is the rest of a broken line."""
    return items_of(row.right)[:1] == (QUAD,)


def _rows_that_fit(rows: Sequence[Fitted], height: float) -> int:
    """Whole lines where possible."""
    ends = range(1, min(len(rows), _MOST_ON_A_SLIDE) + 1)
    fitting = [end for end in ends if _rows_height(rows[:end]) <= height]
    whole = [end for end in fitting if end == len(rows) or not _continues(rows[end])]
    return max(whole or fitting, default=0)


@dataclass(frozen=True)
class _Cutter:
    """Cuts blocks into items that each fit on a slide."""

    medium: Medium
    width: float
    height: float
    table_kind: Tables

    def items(self, blocks: Sequence[Block]) -> Iterator[Item]:
        lead = Item()
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            match block:
                case Paragraph(text):
                    *whole, lead = self.prose(text, self.width)
                    yield from whole
                    if isinstance(following, Display | Table | Bullets):
                        continue
                    yield lead
                case Argument(_, reason, display):
                    first, *rest = self.prose(reason, self.width - 1)
                    *whole, lead = replace(first, step=block), *rest
                    yield from whole
                    yield from self.formulas(lead, display)
                case Display():
                    yield from self.formulas(lead, block)
                case Table():
                    yield from self.tables(lead, block)
                case Bullets(points):
                    yield from self.bullets(lead, points)
                case Figure(_, caption):
                    left = self.height - _prose_height(caption, self.width) - 2 * _GAP
                    yield Item(shown=Picture(block, left), height=self.height)
            lead = Item()

    def prose(self, text: Sentence, room: float) -> list[Item]:
        height = _prose_height(text, room) + _GAP
        if height <= self.height or not (halves := _halves(text)):
            return [Item(text, height=height)]
        return [item for half in halves for item in self.prose(half, room)]

    def formulas(self, lead: Item, display: Display) -> Iterator[Item]:
        rows = self.medium.display(display, self.width - _BOX_WIDTH * display.boxed)
        boxed = display.boxed and _rows_height(rows) + _BOX_GAP + _DISPLAY_GAP <= self.height
        around = _DISPLAY_GAP + _BOX_GAP * boxed
        if not rows:
            yield lead
        while rows:
            count = _rows_that_fit(rows, self.height - lead.height - around)
            if lead.words and (not count or (boxed and count < len(rows))):
                yield lead
            else:
                taken, rows = rows[: max(count, 1)], rows[max(count, 1) :]
                height = lead.height + around + _rows_height(taken)
                yield replace(lead, shown=Formula(tuple(taken), boxed), height=height)
                subjects = [row.left for row in taken if row.left != NOTHING]
                if rows and subjects and rows[0].left == NOTHING and not _continues(rows[0]):
                    rows[0] = rows[0]._replace(left=subjects[-1])
            lead = Item()

    def tables(self, lead: Item, table: Table) -> Iterator[Item]:
        parts = table_parts(table, self.width) if self.table_kind == "fitted" else [table]
        if parts is None:
            yield from self.items(
                [*[Paragraph(lead.words)] * bool(lead.words), *as_displays(table)]
            )
            return
        if lead.height > self.height / 2:
            yield lead
            lead = Item()
        around = _CELL * row_height(table.header) + 3 * _GAP
        lines = (self.height - lead.height - around) / _CELL
        for piece in (piece for part in parts for piece in pagefuls(part, lines)):
            height = lead.height + around + _CELL * sum(map(row_height, piece.rows))
            yield replace(lead, shown=piece, height=height)
            lead = Item()

    def bullets(self, lead: Item, points: Sequence[Sentence]) -> Iterator[Item]:
        items = [item for point in points for item in self.prose(point, self.width - _INDENT)]
        if lead.words and (not items or lead.height + items[0].height + _GAP > self.height):
            yield lead
            lead = Item()
        for item in items:
            height = lead.height + item.height + _GAP
            yield replace(lead, shown=Bullets((item.words,)), height=height)
            lead = Item()


def _halves(text: Sentence) -> tuple[Sentence, Sentence] | None:
    """Cut between pieces, or else near the middle of the only one."""
    if len(text) > 1:
        return text[: len(text) // 2], text[len(text) // 2 :]
    if not isinstance(words := text[0], str):
        return None
    middle = len(words) // 2
    cut = words.rfind(" ", middle // 2, middle) + 1 or middle
    return (words[:cut],), (words[cut:],)


def _balanced(items: list[Item], height: float, tables_apart: bool) -> list[list[Item]]:
    """The fewest slides, filled as evenly as they can be."""
    best: list[tuple[int, float, int]] = [(0, 0, 0)]
    for end in range(1, len(items) + 1):
        used, choice = 0.0, (len(items) + 1, inf, 0)
        for start in range(end - 1, max(end - _MOST_ON_A_SLIDE, 0) - 1, -1):
            used += items[start].height
            has_table = any(isinstance(item.shown, Table) for item in items[start:end])
            if start < end - 1 and (used > height + _GAP or (tables_apart and has_table)):
                break
            count, unevenness, _ = best[start]
            choice = min(choice, (count + 1, unevenness + (height - used) ** 2, start))
        best.append(choice)
    pages, end = [], len(items)
    while end:
        start = best[end][2]
        pages.append(items[start:end])
        end = start
    return pages[::-1]
