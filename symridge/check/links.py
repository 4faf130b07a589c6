"""The steps of a document: one link for each relation sign."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

from symridge.check.shorthand import Shorthand
from symridge.errors import Span
from symridge.inference.statements import Cue
from symridge.notation.passages import Formula, Passage, Prose, Sign, Unreadable
from symridge.notation.unicode import to_unicode
from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.tree import symbols

Side = n.Term | Unreadable


@dataclass(eq=False)
class Link:
    """`left` `sign` `right`, as the reader made them. A lone term has only a `right`."""

    left: Side | None
    sign: Sign | None
    right: Side
    formula: Formula
    passage: int
    before: Link | None = None
    """The link before this one in its chain."""
    cues: Set[Cue] = frozenset()
    words: str = ""
    """The prose since the last formula that had a relation in it."""
    section: int = 0
    lately: str = ""
    """The prose of the last few lines, whatever formulas stand in it."""
    first: Link = field(init=False, repr=False)
    """The first link of the chain."""

    def __post_init__(self) -> None:
        self.first = self.before.first if self.before else self

    @property
    def head(self) -> Side:
        return self.first.left or self.first.right

    @property
    def chain(self) -> list[Link]:
        """The links of its chain, from this one back to the first."""
        links = [self]
        while before := links[-1].before:
            links.append(before)
        return links

    @cached_property
    def terms(self) -> list[n.Term]:
        """The sides that could be read."""
        return [side for side in (self.left, self.right) if isinstance(side, n.Term)]

    @cached_property
    def symbols(self) -> list[n.Symbol]:
        return symbols(*self.terms)

    @property
    def span(self) -> Span:
        """Where the step is: at its relation sign."""
        return self.sign.span if self.sign else self.right.span or self.formula.span

    @property
    def claim(self) -> Claim | None:
        if self.sign and isinstance(self.left, n.Term) and isinstance(self.right, n.Term):
            return Claim(self.left, self.sign.relation, self.right)
        return None


def links_of(passages: Sequence[Passage], cues: Mapping[int, Set[Cue]]) -> list[Link]:
    links: list[Link] = []
    last: dict[bool, Link | None] = {True: None, False: None}
    """The latest link of any formula, and of a displayed one."""
    words, lately, section, shorthand = "", "", 0, Shorthand()
    for index, formula in enumerate(passages):
        if isinstance(formula, Prose):
            words, lately = words + formula.text, (lately + formula.text)[-300:]
        if not isinstance(formula, Formula):
            continue
        own = cues.get(index, frozenset())
        section += Cue.SECTION in own
        left, before = formula.sides[0], None
        if left is None:
            # A display that opens with = continues the last display, not a remark in between.
            before = last[formula.inline] or last[True]
            left = (
                before.right
                if before
                else Unreadable("nothing stands before the sign", formula.span)
            )
            before = before if before and before.sign else None
        made = []
        for sign, right in zip(formula.signs, formula.sides[1:], strict=True):
            right = right or Unreadable("nothing stands after the sign", sign.span)
            if (
                sign.relation in ("=", ":=")
                and isinstance(left, n.Term)
                and isinstance(right, n.Term)
                and (meant := shorthand.meant(left, right)) is not left
            ):
                left, before = meant, None
            made.append(
                before := Link(
                    left, sign, right, formula, index, before, own, words, section, lately
                )
            )
            left, own = right, own - {Cue.SECTION} if sign.relation in "<≤>≥" else frozenset()
        links += (
            made := made
            or [Link(None, None, left, formula, index, None, own, words, section, lately)]
        )
        if not formula.aside:
            last |= {True: made[-1], formula.inline: made[-1]}
        name = to_unicode(left) if isinstance(left, n.Symbol) else "…"
        words = f"{words} {name} " if formula.inline and not formula.signs else ""
    return links
