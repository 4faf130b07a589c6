"""The texts that a document was read from, and places in them."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from symridge.check.reading.traced import Traced
from symridge.errors import LimitError, Span
from symridge.limits import MAX_DOCUMENT_CHARACTERS, MAX_PROBLEMS

NOTE = "\u2063"
"""Stands in the text for a directive or a problem, and is white space to every reader."""


_DECOMPOSED = re.compile(
    r"(?<=[a-z]).[\u0300-\u036f]+|.[\u0300-\u036f]+(?=[a-z]{2})|.[\u0300\u0301\u0306\u0308-\u036f]"
)
"""A letter and its accent as two characters, but for a hat or a bar on a lone symbol."""


class Cell(NamedTuple):
    number: int
    line: int


@dataclass(frozen=True, slots=True)
class Place:
    """Counted from 1. In a notebook `line` is that of the file, and `column` that in the cell."""

    path: Path | None
    line: int
    column: int
    cell: Cell | None = None

    def __str__(self) -> str:
        return f"{self.path or '<text>'}:{self.line}:{self.column}"


class Marked(NamedTuple):
    """A line as it was typed, with a part of it picked out."""

    place: Place
    line: str
    part: Span


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that was left out of the reading."""

    cause: str
    span: Span


@dataclass(frozen=True)
class Sheet:
    """One file, or one cell of a notebook."""

    path: Path | None
    text: str
    start: int
    cell: int | None = None
    file_lines: tuple[int, ...] = ()
    """For each line of a cell, its line in the notebook's file."""

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def place(self, origin: int) -> Place:
        line = bisect_right(self.line_starts, origin - self.start)
        column = origin - self.start - self.line_starts[line - 1] + 1
        if self.cell is None:
            return Place(self.path, line, column)
        return Place(self.path, self.file_lines[line - 1], column, Cell(self.cell, line))

    def line(self, number: int) -> str:
        start, *rest = self.line_starts[number - 1 : number + 1]
        return self.text[start : rest[0] - 1 if rest else None]


@dataclass
class Sheets:
    """All the texts, laid end to end so that one number says where a character came from."""

    sheets: list[Sheet] = field(default_factory=list)
    directives: dict[int, Traced] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)
    """Like `directives`, by the origin of the NOTE that stands for each."""

    def add(
        self, path: Path | None, text: str, cell: int | None = None, lines: tuple[int, ...] = ()
    ) -> Traced:
        start = self.sheets[-1].start + len(self.sheets[-1].text) + 1 if self.sheets else 0
        if start + len(text) > MAX_DOCUMENT_CHARACTERS:
            limit = f"{MAX_DOCUMENT_CHARACTERS:,} characters"
            raise LimitError(f"{path or 'The text'} takes the document past the limit of {limit}.")
        text = unix_lines(text).replace(NOTE, " ")
        self.sheets.append(Sheet(path, text, start, cell, lines))
        return Traced.original(text, start).sub(_DECOMPOSED, _composed)

    def at(self, origin: int) -> Sheet:
        return self.sheets[bisect_right(self.sheets, origin, key=lambda sheet: sheet.start) - 1]

    def place(self, origin: int) -> Place:
        return self.at(origin).place(origin)

    def directive(self, fact: Traced) -> Traced:
        self.directives[fact.origin()[0]] = fact
        return Traced.standing_for(NOTE, fact.origin())

    def problem(self, cause: str, origin: Span) -> Traced:
        self.problems[origin[0]] = cause
        if len(self.problems) > MAX_PROBLEMS:
            many = f"and there are more than {MAX_PROBLEMS:,} such faults"
            raise LimitError(f"{self.place(origin[0])}: {cause}, {many}.")
        return Traced.standing_for(NOTE, origin)


def _composed(match: re.Match[str], _: Traced) -> str:
    return unicodedata.normalize("NFC", match[0])


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
