"""A Document: what is to be said, with no format yet. Writers know nothing else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from string import Formatter
from typing import Any, NamedTuple

from symridge.errors import Span
from symridge.terms.claims import Claim, Relation
from symridge.terms.nodes import Symbol, Term

Inline = str | Term | Claim
"""A str is plain text, and stays text in every format."""

type Sentence = tuple[Inline, ...]


def say(template: str, **parts: Inline | Sentence) -> Sentence:
    """Fill a sentence: say("Since {sign}, divide by {factor}.", sign=claim, factor=term)."""
    pieces: list[Inline] = []
    for text, name, _, _ in Formatter().parse(template):
        pieces.append(text)
        if name:
            part = parts[name]
            pieces.extend(part if isinstance(part, tuple) else (part,))
    return tuple(piece for piece in pieces if piece != "")


def listed(items: Sequence[Inline | Sentence], last: str = "and") -> Sentence:
    """The items as "a", "a and b", or "a, b and c"."""
    pieces: list[Inline] = []
    for position, item in enumerate(items):
        if position:
            pieces.append(f" {last} " if position == len(items) - 1 else ", ")
        pieces.extend(item if isinstance(item, tuple) else (item,))
    return tuple(pieces)


@dataclass(frozen=True)
class Line:
    """One row of a display. With no `left` it continues the row above; with no `relation` it is
    just the term `right`."""

    left: Term | None
    relation: Relation | None
    right: Term
    note: Sentence = ()
    """A few words beside the row."""


@dataclass(frozen=True)
class Heading:
    text: Sentence
    major: bool = False
    """Whether it opens one of the topics of a lecture."""


@dataclass(frozen=True)
class Paragraph:
    text: Sentence
    aside: bool = False
    """Whether it is about the computation and not the mathematics, and so not for an audience."""


@dataclass(frozen=True)
class Bullets:
    items: tuple[Sentence, ...]


@dataclass(frozen=True)
class Display:
    """Rows of mathematics, aligned at their relation signs."""

    lines: tuple[Line, ...]
    boxed: bool = False
    flowing: bool = False
    """Whether rows may run on in one line where they fit, as small matrices do."""


@dataclass(frozen=True)
class Argument:
    """A numbered step of a derivation: its reason, then its mathematics, marked with a verdict."""

    number: int
    reason: Sentence
    display: Display
    verdict: str


@dataclass(frozen=True)
class Table:
    header: tuple[Sentence, ...]
    rows: tuple[tuple[Sentence, ...], ...]
    narrower: Table | None = None
    """What a slide shows in its place if it is too wide."""


@dataclass(frozen=True)
class Finding:
    """One checked step of a user's file: compact if it passed, prominent if it did not."""

    place: str
    """file:line:column"""
    verdict: str
    display: Display | None
    source: str
    """The step as it was typed. It is shown only when a part is `marked`."""
    marked: Span | None
    """Offsets into `source`."""
    details: tuple[Block, ...]


@dataclass(frozen=True)
class Figure:
    name: str
    """Lower-case letters and hyphens, for the name of its file."""
    caption: Sentence
    drawn: Callable[[str], bytes]
    """The picture as "pdf", "svg" or "png". Only a format that shows it asks for it."""
    title: Sentence = ()
    """For its slide."""
    file: str = ""
    """Where it was saved, from the document's folder. Without one, TeX and Markdown omit it."""


Block = Heading | Paragraph | Bullets | Display | Argument | Table | Finding | Figure


class Staging(NamedTuple):
    """How slides are laid out and shown."""

    overlays: bool = False
    """Whether steps appear one at a time."""
    highlight: bool = False
    """Whether what each line changes is marked."""
    wide: bool = False
    """Whether the deck is 16:9."""
    lines: int | None = None
    """The lines of text that fit on a slide, if not the usual number."""


@dataclass(frozen=True)
class Document:
    title: Sentence
    blocks: tuple[Block, ...]
    data: Callable[[], dict[str, Any]]
    """The same content for programs, which the JSON writer asks for."""
    macros: tuple[Symbol, ...] = ()
    """The letters that are written as a course's macros, which a whole TeX file must define."""
    staging: Staging = field(default_factory=Staging)
