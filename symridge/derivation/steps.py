"""Step and Derivation: what `derive` returns."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

from symridge.document.json import display_latex, plain
from symridge.document.model import Argument, Block, Display, Document, Sentence
from symridge.document.phrases import stated
from symridge.document.presentable import Presentable
from symridge.errors import SymridgeError
from symridge.notation.latex import to_latex
from symridge.notation.reader import read_term
from symridge.notation.unicode import to_unicode
from symridge.proof.verdict import Verdict
from symridge.terms.build import bare
from symridge.terms.claims import Fact
from symridge.terms.context import Context
from symridge.terms.nodes import Symbol, Term


class Detail(IntEnum):
    BRIEF = 0
    NORMAL = 1
    FULL = 2


@dataclass(frozen=True)
class Step:
    explanation: Sentence
    display: Display
    verdict: Verdict
    conditions: tuple[Fact, ...] = ()

    @property
    def reason(self) -> str:
        return plain(self.explanation)

    @property
    def latex(self) -> str:
        return display_latex(self.display)

    def __repr__(self) -> str:
        return f"<Step, {self.verdict}: {self.reason}>"


def read_symbol(name: object) -> Symbol:
    symbol = read_term(name.strip("$")) if isinstance(name, str) else None
    if not isinstance(symbol, Symbol):
        raise SymridgeError(f"{name!r} is not the name of one symbol, such as X or \\lambda.")
    return symbol


@dataclass(frozen=True, repr=False)
class Expression:
    """A Term with the Context that gives it its meaning."""

    term: Term
    context: Context
    parts: Mapping[Symbol, Term] = field(default_factory=dict)
    """For a minimiser, the value of each unknown. With several, `term` lists them."""
    aliases: Mapping[Symbol, Symbol] = field(default_factory=dict)
    """Other names under which a symbol may be given its value."""
    lettering: Callable[[Term], Term] = bare
    """How a term is shown. Values are given by the letters of `term` itself."""

    def __getitem__(self, unknown: str | int) -> Expression:
        """The part for one unknown, by its name or its place."""
        names = list(self.parts)
        symbol = names[unknown] if isinstance(unknown, int) else read_symbol(unknown)
        if symbol not in self.parts:
            raise SymridgeError(f"{unknown} is not one of the unknowns.")
        return replace(self, term=self.parts[symbol], parts={symbol: self.parts[symbol]})

    def __iter__(self) -> Iterator[Expression]:
        return (self[place] for place in range(len(self.parts)))

    def definitions(self) -> dict[Symbol, Term]:
        """The abbreviations that the term uses."""
        known = self.context.definitions
        return {s: known[s] for s in self.context.reached([self.term]) if s in known}

    def latex(self) -> str:
        return to_latex(self.lettering(self.term))

    def __repr__(self) -> str:
        return to_unicode(self.lettering(self.term))

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


@dataclass(frozen=True, repr=False)
class Derivation(Presentable):
    title: Sentence
    contents: tuple[Step | Block, ...]
    result: Expression
    conditions: tuple[Fact, ...] = ()
    """What the result needs that the facts do not give."""
    macros: tuple[Symbol, ...] = ()

    @property
    def steps(self) -> list[Step]:
        return [item for item in self.contents if isinstance(item, Step)]

    def blocks(self) -> list[Block]:
        numbers = iter(range(1, len(self.contents) + 1))
        return [
            Argument(next(numbers), item.explanation, item.display, item.verdict.value)
            if isinstance(item, Step)
            else item
            for item in self.contents
        ]

    def data(self) -> dict[str, Any]:
        steps = [
            {
                "latex": step.latex,
                "reason": step.reason,
                "verdict": step.verdict.value,
                "conditions": [plain(stated(fact)) for fact in step.conditions],
            }
            for step in self.steps
        ]
        conditions = [plain(stated(fact)) for fact in self.conditions]
        return {
            "title": plain(self.title),
            "steps": steps,
            "result": self.result.latex(),
            "unknowns": self._in_latex(self.result.parts),
            "definitions": self._in_latex(self.result.definitions()),
            "conditions": conditions,
        }

    def _in_latex(self, named: Mapping[Symbol, Term]) -> dict[str, str]:
        shown = self.result.lettering
        return {to_latex(shown(bare(name))): to_latex(shown(term)) for name, term in named.items()}

    def document(self) -> Document:
        blocks = tuple(self.blocks())
        return Document(self.title, blocks, lambda: {"derivations": [self.data()]}, self.macros)

    def __repr__(self) -> str:
        return str(self)
