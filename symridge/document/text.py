"""The terminal: Unicode mathematics, wrapped to the width, coloured only when asked."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from shutil import get_terminal_size

from rich.cells import cell_len
from rich.style import Style

from symridge.document.fitting import Medium, as_records, excerpt, split_columns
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
    Table,
)
from symridge.document.verdicts import mark_of
from symridge.errors import Span
from symridge.notation.boxes import Box, Joint
from symridge.notation.escaping import harmless
from symridge.notation.unicode import Picture, beside, box_picture, box_unicode, to_unicode

_NARROWEST, _WIDEST = 40, 100
_COLOURS = {"good": "green", "neutral": "dim", "doubtful": "yellow", "bad": "red"}
_GAP = "   "


def _cells(box: Box, grids: bool) -> int:
    # Between factors there may be a space, which shows only beside its neighbours.
    may_be_space = isinstance(box, Joint) and box.latex == " "
    return box_picture(box, grids).width or may_be_space


_PROSE = Medium(lambda box: _cells(box, grids=False), stacked=False, whole_numbers=True)
_MATHEMATICS = Medium(lambda box: _cells(box, grids=True), stacked=False, whole_numbers=True)


def write(document: Document, width: int | None = None, colour: bool = False) -> str:
    width = width or min(get_terminal_size((_WIDEST, 24)).columns, _WIDEST)
    screen = _Screen(max(width, _NARROWEST), colour)
    title = screen.underlined(document.title, "═") if document.title else []
    lines = [*title, *[""] * bool(title and document.blocks), *screen.blocks(document.blocks)]
    return "".join(line.rstrip() + "\n" for line in lines)


def plain(sentence: Sentence) -> str:
    """The sentence on one line of Unicode."""
    return "".join(harmless(p) if isinstance(p, str) else to_unicode(p) for p in sentence)


def underlined_source(source: str, marked: Span, width: int) -> tuple[str, str]:
    """The marked line of the source, and a line of carets to go under it."""
    parts = excerpt(source, marked, width)
    if cell_len("".join(parts)) > width:
        parts = excerpt(source, marked, width // 2)
    return "".join(parts), " " * cell_len(parts[0]) + "^" * max(1, cell_len(parts[1]))


def _indented(lines: Iterable[str], first: str, later: str | None = None) -> list[str]:
    later = " " * cell_len(first) if later is None else later
    return [(later if position else first) + line for position, line in enumerate(lines)]


def _is_compact(block: Block) -> bool:
    return isinstance(block, Finding) and not mark_of(block.verdict).is_prominent


@dataclass(frozen=True)
class _Screen:
    room: int
    colour: bool

    def less(self, taken: int) -> _Screen:
        return replace(self, room=max(self.room - taken, 12))

    def styled(self, text: str, style: str) -> str:
        return Style.parse(style).render(text) if self.colour else text

    def prose(self, sentence: Sentence) -> list[str]:
        return [box_unicode(line).rstrip() for line in _PROSE.prose(sentence, self.room)]

    def underlined(self, sentence: Sentence, rule: str) -> list[str]:
        lines = self.prose(sentence)
        return [*(self.styled(line, "bold") for line in lines), rule * max(map(cell_len, lines))]

    def blocks(self, blocks: tuple[Block, ...]) -> list[str]:
        lines: list[str] = []
        blocks = tuple(block for block in blocks if not isinstance(block, Figure))
        for position, block in enumerate(blocks):
            if position and not (_is_compact(block) and _is_compact(blocks[position - 1])):
                lines.append("")
            lines += self.block(block)
        return lines

    def block(self, block: Block) -> list[str]:
        match block:
            case Heading(text, major):
                return self.underlined(text, "━" if major else "─")
            case Figure():
                return []
            case Paragraph(text):
                return self.prose(text)
            case Bullets(items):
                inner = self.less(4)
                return [line for item in items for line in _indented(inner.prose(item), "  • ")]
            case Display():
                return _indented(self.less(4).display(block), " " * 4)
            case Argument():
                return self.argument(block)
            case Table():
                return _indented(self.less(2).table(block), "  ")
            case Finding():
                return self.finding(block)

    def display(self, display: Display) -> list[str]:
        rows = _MATHEMATICS.display(display, self.room - 4 * display.boxed)
        lefts = [box_picture(fitted.left) for fitted in rows]
        rights = [box_picture(fitted.right) for fitted in rows]
        left_width = max((picture.width for picture in lefts), default=0)
        right_width = max((picture.width for picture in rights), default=0)
        lines: list[str] = []
        was_tall = False
        for fitted, left, right in zip(rows, lefts, rights, strict=True):
            parts = [left.padded(left_width, 1), Picture.of(" " * bool(left_width)), right]
            if fitted.note is not None:
                parts[-1:] = right.padded(right_width), Picture.of(_GAP), box_picture(fitted.note)
            picture = beside(parts)
            tall = len(picture.lines) > 1
            lines += [""] * bool(lines and (tall or was_tall)) + list(picture.lines)
            was_tall = tall
        width = max(map(cell_len, lines), default=0)
        if not display.boxed or width + 4 > self.room:
            return lines
        framed = [f"│ {line}{' ' * (width - cell_len(line))} │" for line in lines]
        return [f"╭{'─' * (width + 2)}╮", *framed, f"╰{'─' * (width + 2)}╯"]

    def argument(self, step: Argument) -> list[str]:
        number, label = f"{step.number:>2}. ", f"[{harmless(step.verdict)}]"
        reason = self.less(len(number) + len(label) + 2).prose(step.reason)
        spaces = " " * max(2, self.room - len(number) - cell_len(reason[0]) - len(label))
        mark = mark_of(step.verdict)
        reason[0] += spaces + self.styled(
            label, _COLOURS[mark.tone] if mark.is_prominent else "dim"
        )
        lines = _indented(reason, self.styled(number, "bold"), " " * len(number))
        mathematics = _indented(self.less(8).display(step.display), " " * 8)
        return [*lines, *[""] * bool(mathematics), *mathematics]

    def table(self, table: Table) -> list[str]:
        parts = split_columns(
            table, self.room + len(_GAP), len(_GAP), lambda cell: cell_len(plain(cell))
        )
        if parts is None:
            groups = [
                [
                    line
                    for position, field in enumerate(record)
                    for line in _indented(self.less(4).prose(field), "  " * bool(position), "    ")
                ]
                for record in as_records(table)
            ]
        else:
            groups = [self.columns(part) for part in parts]
        return [line for group in groups for line in ["", *group]][1:]

    def columns(self, table: Table) -> list[str]:
        rows = [list(map(plain, cells)) for cells in (table.header, *table.rows) if cells]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        lines = [
            _GAP.join(c + " " * (w - cell_len(c)) for c, w in zip(cells, widths, strict=True))
            for cells in rows
        ]
        if table.header:
            lines[:1] = self.styled(lines[0].rstrip(), "bold"), _GAP.join("─" * w for w in widths)
        return lines

    def finding(self, finding: Finding) -> list[str]:
        mark, place = mark_of(finding.verdict), harmless(finding.place)
        style = _COLOURS[mark.tone] + " bold" * mark.is_prominent
        label = f"{mark.sign} {harmless(finding.verdict):<6}"
        place_style = "bold" if mark.is_prominent else "dim"
        lines = [f"{self.styled(label, style)}  {self.styled(place, place_style)}"]
        inner = self.less(4)
        parts = [inner.display(finding.display)] if finding.display else []
        if not mark.is_prominent and parts and len(parts[0]) == 1:
            width = cell_len(f"{label}  {place}  {parts[0][0]}")
            lines[0] += f"  {parts.pop()[0]}" if width <= self.room else ""
        if finding.marked:
            line, carets = underlined_source(finding.source, finding.marked, inner.room)
            parts.append([line, self.styled(carets, style)])
        parts += [inner.blocks(finding.details)] if finding.details else []
        if not mark.is_prominent:
            return lines + _indented((line for part in parts for line in part), " " * 4)
        bar = self.styled("┃" if mark.tone == "bad" else "│", _COLOURS[mark.tone]) + "   "
        return lines + _indented([line for part in parts for line in ["", *part]][1:], bar, bar)
