"""What a question type is given, and what it returns."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from flint import fmpq, fmpq_mat

from symridge.derivation import lecture
from symridge.derivation.steps import Step, read_symbol
from symridge.document.model import Block, Display, Line, Paragraph, Sentence
from symridge.document.remembering import by_identity
from symridge.homework.key import Kind
from symridge.notation.latex import BROWSER, box_latex
from symridge.notation.layout import layout
from symridge.numeric.convert import to_term
from symridge.numeric.values import to_fmpq
from symridge.ridge.scale import Scale
from symridge.terms.claims import Claim
from symridge.terms.nodes import Symbol, Term
from symridge.terms.sizes import Shape

Choice = str | int | bool
type Options = Mapping[str, Sequence[Choice]]
"""The values that each option of a type may take, the default first."""

type Numbers = Mapping[str, fmpq_mat]
"""By their names in LaTeX."""

words, symbol = cache(lecture.sentence), cache(read_symbol)


@dataclass(frozen=True)
class Brief:
    """What the teacher asked of one question."""

    options: Mapping[str, Choice]
    scale: Scale = field(default_factory=Scale)

    def size(self, option: str) -> int:
        return int(self.options[option])

    def ratio(self, rows: int) -> fmpq:
        """What λ is multiplied by in the normal equations."""
        return to_fmpq(self.scale.ratio(rows))


@dataclass(frozen=True)
class Drawn:
    """What chance decided. Drawing is quick, since many draws are thrown away."""

    answer: Hashable
    """What should differ between students."""
    numbers: Numbers = field(default_factory=dict)
    results: Sequence[fmpq_mat] = ()
    """The answer to each part by a direct formula. The worked solution must reach the same."""
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class OtherAnswer:
    """The key's `Alternative` is this in the course's letters."""

    convention: Sentence
    exact: tuple[str, ...] | Term


@dataclass(frozen=True)
class Ask:
    """One part of a question. The key's `Part` is this in the course's letters."""

    text: Sentence
    name: Term
    kind: Kind
    exact: tuple[str, ...] | Term | Claim
    alternatives: tuple[OtherAnswer, ...] = ()
    entries: tuple[Term, ...] = ()
    formula: Term | None = None
    steps: tuple[Claim, ...] = ()


@dataclass(frozen=True)
class Posed:
    title: str
    statement: tuple[Block, ...]
    asks: tuple[Ask, ...]
    solution: tuple[Step | Block, ...]
    setup: Sentence
    """The symbols and the objective, as `check` reads them. The numbers go before it."""
    shapes: Mapping[Symbol, Shape]
    objective: Term | None = None
    given: tuple[Sentence, ...] = ()
    numbers: Numbers = field(default_factory=dict)
    main: int = 0
    """The part whose answer is the key's `answer`."""
    multiplier: str | None = None
    quantities: tuple[Sentence, ...] = ()
    """The usual names of what students work out on the way, each equal to its formula."""


def prose(*texts: str | Sentence) -> Paragraph:
    """From text with `$…$`, and sentences that are ready."""
    parts = (words(text) if isinstance(text, str) else text for text in texts)
    return Paragraph(tuple(piece for part in parts for piece in part))


@cache
def formula(latex: str) -> Display:
    """One term or relation, as it is written."""
    (item,) = words(f"${latex}$")
    assert not isinstance(item, str)
    return shown(item)


def shown(item: Term | Claim) -> Display:
    if isinstance(item, Claim):
        return Display((Line(item.left, item.relation, item.right),))
    return Display((Line(None, None, item),))


def value_of(name: str, numbers: Numbers) -> Claim:
    return Claim(symbol(name), "=", to_term(numbers[name]))


def displayed(numbers: Numbers) -> Display:
    lines = (Line(symbol(name), "=", to_term(value)) for name, value in numbers.items())
    return Display(tuple(lines), flowing=True)


@by_identity
def portable(item: Term | Claim) -> str:
    """LaTeX with none of a course's macros."""
    return box_latex(layout(item), BROWSER)


def in_latex(text: Sentence) -> str:
    """Our own words, with the mathematics between dollar signs."""
    return "".join(piece if isinstance(piece, str) else f"${portable(piece)}$" for piece in text)
