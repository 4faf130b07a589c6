"""A course's notation: its letters or macros, its transpose sign, bold, and its ½ or 1/n."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from symridge.derivation.steps import Derivation
from symridge.document.mapping import map_terms, terms_in
from symridge.document.model import Document
from symridge.errors import SymridgeError
from symridge.notation.unicode import to_unicode
from symridge.ridge.lettering import Lettering
from symridge.ridge.scale import Scale
from symridge.terms.claims import Property
from symridge.terms.nodes import Symbol, Term
from symridge.terms.sizes import Shape
lazy from symridge.ridge.course_file import read


@dataclass(frozen=True)
class Notation:
    lettering: Lettering = field(default_factory=Lettering)
    scale: Scale = field(default_factory=Scale)

    def spelled(self, term: Term) -> Term:
        return self.lettering.among([term])(term)

    def applied(self, document: Document, shapes: Mapping[Symbol, Shape] | None = None) -> Document:
        """The document in these letters. Its data for programs stay as they are."""
        if self.lettering == Lettering():
            return document
        lettering = replace(self.lettering, shapes=shapes or {}).among(terms_in(document))
        return replace(map_terms(document, lettering), macros=lettering.macros)

    def written(self, derivation: Derivation) -> Derivation:
        if self.lettering == Lettering():
            return derivation
        context = derivation.result.context
        diagonals = context.having(Property.DIAGONAL)
        shown = derivation.title, derivation.contents, derivation.conditions
        lettering = replace(self.lettering, shapes=context.shapes, diagonals=diagonals)
        lettering = lettering.among(terms_in(shown))
        title, contents, conditions = map_terms(shown, lettering)
        result = replace(derivation.result, lettering=lettering)
        return Derivation(title, contents, result, conditions, lettering.macros)

    def without_macros(self, latex: str) -> str:
        """Typed mathematics with each of the course's macros written out as its letter."""
        letters = {symbol.macro: symbol.name for symbol in self.lettering.macros}
        return re.sub(
            r"\\[A-Za-z]+", lambda m: f"{{{letters[m[0]]}}}" if m[0] in letters else m[0], latex
        )

    def keeping(self, typed: Collection[str]) -> Notation:
        """For an objective whose letters are the user's own, and so must not make way."""
        letters = dict(self.lettering.letters)
        for ours, letter in self.lettering.letters.items():
            theirs = letter.symbol.name
            if theirs != ours and theirs in typed:
                if ours in typed and theirs not in letters:
                    first, second = (to_unicode(Symbol(name)) for name in (ours, theirs))
                    raise SymridgeError(
                        f"The notation writes {first} as {second}, but the objective has both."
                    )
                if ours not in typed:
                    letters[theirs] = replace(letters.pop(ours), is_squared=False)
        return replace(self, lettering=replace(self.lettering, letters=letters))


def read_notation(
    source: Notation | str | os.PathLike[str] | Mapping[str, Any] | None,
) -> Notation:
    """From the name of a preset, the path of a TOML file, or that file's content as a dict."""
    if source is None or isinstance(source, Notation):
        return source or Notation()
    return Notation(*read(source))
