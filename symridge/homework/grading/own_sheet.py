"""Taking the printed text out of a sheet into which its student has typed the answers."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from symridge.check.reading.source import Source, read_alone
from symridge.check.reading.traced import Traced
from symridge.errors import Span
from symridge.homework.grading.respelling import respelled
from symridge.homework.printed import (
    UNTELLING,
    Fingerprint,
    Fingerprints,
    read_fingerprints,
    telling,
)

type _Found = list[Span | None]
"""Where each paragraph of a question is, the heading first."""

_PART = re.compile(r"\s*\(([a-h])\\?\)")


class _Text:
    def __init__(self, text: str) -> None:
        self.lines = text.splitlines(keepends=True)
        kept = list(map(telling, self.lines))
        self.telling = "".join(kept)
        self.starts = list(accumulate(map(len, self.lines), initial=0))
        self.counts = list(accumulate(map(len, kept), initial=0))
        """The telling characters before each line."""

    def find(self, wanted: Fingerprint, after: int) -> Span | None:
        """A paragraph starts a line, but an answer may follow on its last."""
        for line in range(bisect_left(self.starts, after), len(self.lines)):
            start = self.counts[line]
            end = start + wanted.length
            if start < self.counts[line + 1] and Fingerprint.of(self.telling[start:end]) == wanted:
                return self.starts[line], self._offset(end)
        return None

    def _offset(self, count: int) -> int:
        line = bisect_left(self.counts, count) - 1
        within = count - self.counts[line]
        for skipped in UNTELLING.finditer(self.lines[line]):
            if skipped.start() >= within:
                break
            within += len(skipped[0])
        return self.starts[line] + within

    def find_all(self, sheet: Fingerprints) -> list[_Found]:
        """Each paragraph once and in order, so that a copy of one stays the student's."""
        sections, position = [], 0
        for section in sheet:
            found, reached = [], position
            for paragraph in read_fingerprints(section):
                found.append(span := self.find(paragraph, reached))
                reached = span[1] if span else reached
            # A student's own file may quote a line or two, such as the claim to prove.
            is_printed = 2 * sum(map(bool, found[1:])) >= len(found[1:])
            sections.append(found if is_printed else [])
            position = reached if is_printed else position
        return sections


@dataclass
class OwnSheet:
    printed: Sequence[Fingerprints]
    changed: set[int] = field(default_factory=set)
    """The questions, counted from 1, with other text in the place of a printed paragraph."""

    def read(self, path: Path) -> Source:
        return read_alone(path, lambda text: respelled(self._removed(text)))

    def _removed(self, text: Traced) -> Traced:
        versions = map(_Text(text.text).find_all, self.printed) if self.printed else ()
        sections = max(versions, key=lambda each: len(_spans(each)), default=[])
        spans = _spans(sections)
        ends = [0, *(end for _, end in spans)]
        gaps = zip(ends, [*(start for start, _ in spans), len(text)], strict=True)
        typed = {start: text[start:end] for start, end in gaps}
        written_at = {start for start, gap in typed.items() if gap.text.strip()}

        pieces, position = [typed[0]], 0
        for number, found in enumerate(sections):
            marks = dict(_marks(number, found, text.text, written_at))
            for place, span in enumerate(found):
                if span:
                    mark = Traced.standing_for(marks.get(span, "\n"), text.origin(*span))
                    pieces += mark, typed[position := span[1]]
                elif number and place and position in written_at:
                    self.changed.add(number)
        return Traced.join(pieces)


def _spans(sections: Sequence[_Found]) -> list[Span]:
    return [span for found in sections for span in found if span]


def _marks(number: int, found: _Found, text: str, written: set[int]) -> Iterator[tuple[Span, str]]:
    """What stays of a question: its number, and its parts' letters if answers stand between them.
    Answers that all come after the last part are not that part's alone."""
    if number and found and found[0]:
        yield found[0], f"\nQuestion {number}\n"
    parts = [(span, part[1]) for span in found if span and (part := _PART.match(text, span[0]))]
    if any(span[1] in written for span, _ in parts[:-1]):
        yield from ((span, f"\n({letter}) ") for span, letter in parts if span[1] in written)
