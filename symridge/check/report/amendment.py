"""A correction as changes to the text that its author typed, with macros and layout left alone.

Changes are offered only if the changed text reads back as the corrected line, and as it did before
everywhere else.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from symridge.check.defaults import is_hidden
from symridge.check.diagnosis.scene import plainly
from symridge.check.links import Link, links_of
from symridge.check.reading.places import unix_lines
from symridge.check.reading.source import Source, read_source
from symridge.check.report.steps import Step
from symridge.errors import Span, SymridgeError
from symridge.notation.formulas import read_formulas
from symridge.notation.passages import Formula
from symridge.terms.nodes import Term
from symridge.terms.tree import symbols

_TOKEN = re.compile(
    r"(?P<layout>&|\\\\(?:\[[^\]]*\])?|\\(?:q?quad|nonumber)\b)"
    r"|(?:\\(?:left|right|[bB]igg?[lr]?)\b\s*)?(?:\\[A-Za-z]+|\\.|\S)"
)
_SIZING = re.compile(r"(?:\\[bB]igg?l?\s*)?\Z")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+\Z")


class Change(NamedTuple):
    """Offsets count the characters of the text, with one for the end of a line."""

    start: int
    end: int
    text: str


def changed(text: str, changes: Sequence[Change]) -> str:
    text = unix_lines(text)
    for start, end, new in reversed(changes):
        text = text[:start] + new + text[end:]
    return text


class Amender:
    """For a text that is no file, and the Source that was read from it."""

    def __init__(self, text: str, source: Source) -> None:
        self._text, self._source = unix_lines(text), source
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", self._text))]
        self._links = links_of(source.passages, {})

    def changes(self, step: Step) -> list[Change]:
        """In order. None where there is no correction, or it lies within a macro's definition."""
        link = next((link for link in self._links if link.span == step.span), None)
        if not (link and (corrected := _corrected_parts(step, link))):
            return []
        wanted = tuple(meaning for meaning, _ in corrected)
        stale = [
            self._ways(part.span, text)
            for part, old, (new, text) in zip(
                (link.left, link.sign, link.right), _read(link), corrected, strict=True
            )
            if part and part.span and old != new
        ]
        for ways in zip(*stale, strict=True):
            changes = [self._spaced(change) for way in ways for change in way]
            if self._reads_back(changes, link, wanted):
                return changes
        return []

    def _ways(self, span: Span, new: str) -> Iterator[list[Change]]:
        """From the lightest: single tokens, then whole calls of macros, then the whole side."""
        sizing = _SIZING.search(self._source.expanded((max(0, span[0] - 8), span[0])))
        start = span[0] - len(sizing[0] if sizing else "")
        olds, news = _tokens(self._source.expanded((start, span[1]))), _tokens(new)
        typed = [self._origin((start + old.start(), start + old.end())) for old in olds]
        matcher = SequenceMatcher(None, [t[0] for t in olds], [t[0] for t in news], autojunk=False)
        ends = {(0, 0), (len(olds), len(news))}
        agreed = {(i + k, j + k) for i, j, n in matcher.get_matching_blocks() for k in range(n + 1)}
        outside_macros = {
            (i, j)
            for i, j in agreed
            if all(end <= later for _, end in typed[:i] for later, _ in typed[i:])
        }

        def change(i: int, j: int, next_i: int, next_j: int) -> Change:
            text = new[news[j].start() : news[next_j - 1].end()] if j < next_j else ""
            if i == next_i:
                gap = new[news[j - 1].end() : news[j].start()] if i and j else ""
                at = typed[i - 1][1] if i else typed[0][0]
                return Change(at, at, gap + text)
            first, last = min(typed[i:next_i])[0], max(end for _, end in typed[i:next_i])
            leaves_two_spaces = (
                not text
                and self._text[first - 1 : first] == " "
                and (self._text[last : last + 1] in " \n)]},$")
            )
            return Change(first - leaves_two_spaces, last, text)

        for points in agreed, outside_macros, set():
            yield [
                change(i, j, next_i, next_j)
                for (i, j), (next_i, next_j) in pairwise(sorted(points | ends))
                if [t[0] for t in olds[i:next_i]] != [t[0] for t in news[j:next_j]]
            ]

    def _origin(self, span: Span) -> Span:
        place = self._source.locate(span[0])
        start = self._line_starts[place.line - 1] + place.column - 1
        return start, start + len(self._source.excerpt(span))

    def _spaced(self, change: Change) -> Change:
        """A command never runs into a letter after it."""
        start, end, text = change
        before = self._text[max(0, start - 40) : start]
        if text[:1].isalpha() and _ENDS_IN_COMMAND.search(before):
            text = " " + text
        if self._text[end : end + 1].isalpha() and _ENDS_IN_COMMAND.search(before + text):
            text += " "
        return Change(start, end, text)

    def _reads_back(self, changes: list[Change], link: Link, wanted: tuple[object, ...]) -> bool:
        removed = "".join(self._text[start:end] for start, end, _ in changes)
        if any(one.end > other.start for one, other in pairwise(changes)) or (
            _unclosed(removed) != _unclosed("".join(change.text for change in changes))
        ):
            return False
        with suppress(SymridgeError):
            after = links_of(read_source(changed(self._text, changes)).passages, {})
            # The links on either side in a chain share a side with this one.
            now = {id(link.left): wanted[0], id(link.right): wanted[2]}
            expected = [
                wanted
                if old is link
                else (now.get(id(old.left), left), relation, now.get(id(old.right), right))
                for old in self._links
                for left, relation, right in [_read(old)]
            ]
            return list(map(_read, after)) == expected
        return False


def _corrected_parts(step: Step, link: Link) -> list[tuple[object, str]]:
    """The left side, the sign and the right side, each as it reads and as it is written."""
    if not (correction := step.diagnosis.correction):
        return []
    written = correction.written
    match read_formulas(written, 0, inline=False):
        case [Formula(sides=(Term() as left, Term() as right), signs=(sign,))]:
            # In w ← w − η∇J the checker has its own name for the next w, which the author has not.
            is_renamed = any(map(is_hidden, symbols(correction.claim.left)))
            start, end = sign.span
            return [
                (_read(link)[0] if is_renamed else plainly(left), written[:start]),
                (sign.relation, written[start:end]),
                (plainly(right), written[end:]),
            ]
    return []


def _tokens(text: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text) if not token["layout"]]


def _unclosed(text: str) -> tuple[int, ...]:
    """What TeX wants in pairs, though the reader does not."""
    pairs = ("{", "}"), (r"\\left\b", r"\\right\b")
    return tuple(len(re.findall(a, text)) - len(re.findall(b, text)) for a, b in pairs)


def _read(link: Link) -> tuple[object, object, object]:
    left, right = (plainly(s) if isinstance(s, Term) else None for s in (link.left, link.right))
    return left, link.sign and link.sign.relation, right
