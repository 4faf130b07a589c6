"""A document as a whole: its links, what it states, and the parts in which it is read."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from symridge.check import names, wording
from symridge.check.declarations import Declarations, Said
from symridge.check.links import Link, links_of
from symridge.inference.facts import written_terms
from symridge.inference.prose.reading import read_prose
from symridge.inference.statements import Shaped, Statement
from symridge.notation.passages import Passage, Unreadable
from symridge.terms import nodes as n
from symridge.terms.tree import symbols

PART = 24
"""A part has at least this many steps, so a text of less than twice as many is read in one."""


@dataclass(frozen=True)
class Part:
    """The links from passage `start` to before `end`."""

    start: int
    end: int
    links: Sequence[Link]


class Text:
    def __init__(self, passages: Sequence[Passage], given: Sequence[Statement]) -> None:
        reading = read_prose(passages)
        self.links = [link for link in links_of(passages, reading.cues) if not _is_no_step(link)]
        self.steps = [link for link in self.links if link.sign]
        declarations = Declarations(passages, reading, self.steps, given)
        self.declarations, self.unfounded = declarations.links, declarations.unfounded
        self._said = declarations.said
        self.whole = Part(0, len(passages), self.links)
        self._places = [link.passage for link in self.links]
        self._section_starts = declarations.sections
        self._said_of: dict[n.Symbol | None, list[int]] = defaultdict(list)
        for number, each in enumerate(self._said):
            subjects: Sequence[n.Symbol | None] = symbols(*written_terms(each.statement))
            for symbol in subjects or [None]:
                self._said_of[symbol].append(number)

    def parts(self) -> list[Part]:
        """Whole sections, unless one is very long."""
        cuts: list[int] = []
        count, left, section = 0, len(self.steps), 0
        for passage, group in groupby(self.links, key=lambda link: link.passage):
            first, *_ = links = list(group)
            opens = first.section > section or (count >= 4 * PART and wording.starts_afresh(first))
            if opens and not first.before and min(count, left) >= PART:
                cuts, count = [*cuts, passage], 0
            steps = sum(link.sign is not None for link in links)
            count, left, section = count + steps, left - steps, first.section
        return list(self._cut(self.whole, cuts))

    def section_of(self, passage: int) -> int:
        return bisect_right(self._section_starts, passage)

    def sections(self, part: Part) -> Iterator[Part]:
        return self._cut(part, (cut for cut in self._section_starts if part.start < cut < part.end))

    def _cut(self, part: Part, cuts: Iterable[int]) -> Iterator[Part]:
        for start, end in pairwise([part.start, *cuts, part.end]):
            first, last = (bisect_left(self._places, place) for place in (start, end))
            yield Part(start, end, self.links[first:last])

    def said_in(self, part: Part) -> list[Said]:
        return [e for e in self._said if e.place is None or part.start <= e.place < part.end]

    def said_before(self, part: Part, links: Sequence[Link]) -> list[Said]:
        """What earlier passages state of the letters of the links, the latest first. A letter that
        is declared anew leaves behind all that was said of it."""
        if not part.start:
            return []
        own = (each.statement for each in self.said_in(part))
        latest = {said.symbol: said for said in own if isinstance(said, Shaped)}
        wanted = names.kin(symbol for link in links for symbol in link.symbols)
        numbers = {number for symbol in (None, *wanted) for number in self._said_of.get(symbol, ())}
        found: dict[Statement, Said] = {}
        reused: set[n.Symbol] = set()
        earlier = (e for e in map(self._said.__getitem__, sorted(numbers)) if e.place is not None)
        for each in sorted(earlier, key=lambda each: -(each.place or 0)):
            said = each.statement
            if (each.place or 0) >= part.start or each.end <= links[0].passage:
                continue
            if isinstance(said, Shaped) and _differ(latest.setdefault(said.symbol, said), said):
                reused.add(said.symbol)
            if reused.isdisjoint(symbols(*written_terms(said))):
                found.setdefault(said, each)
        return list(found.values())


def _differ(first: Shaped, second: Shaped) -> bool:
    sizes = (first.rows, second.rows), (first.columns, second.columns)
    return first.kind != second.kind or any(a and b and a != b for a, b in sizes)


def _is_no_step(link: Link) -> bool:
    """i = 1, …, n and j ∈ {1, …, p} are not steps, and nor is 𝒳 → ℝ."""
    if link.sign is None:
        return False
    heads = link.head.items if isinstance(link.head, n.Listing) else [link.head]
    indices = all(
        isinstance(head, n.Symbol) and head.name in "ijkltmn" and not head.sub for head in heads
    )
    items = link.right.items if isinstance(link.right, n.Listing) else ()
    listing = any(isinstance(item, n.Dots) for item in items)
    signature = isinstance(link.head, n.Space) or (
        link.sign.relation == "→"
        and (isinstance(link.right, n.Space) or (names.is_set(link.head) and _ends_in_a_set(link)))
    )
    return signature or (indices and (listing or link.sign.relation == "∈"))


def _ends_in_a_set(link: Link) -> bool:
    """ℒ → 0 is a limit, but 𝒳 → 𝒴 and 𝒳 → [0, ∞) are not."""
    return names.is_set(link.right) or isinstance(link.right, n.Listing | Unreadable)
