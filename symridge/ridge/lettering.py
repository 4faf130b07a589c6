"""A course's letters, put in the place of ours once each line has been judged."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from string import ascii_lowercase, ascii_uppercase

from symridge.notation.alphabet import LETTERS
from symridge.terms import nodes as n
from symridge.terms.build import TWO, bare, rational
from symridge.terms.sizes import Shape
from symridge.terms.tree import map_children, symbols

CORE = (r"\theta", "X", "y", r"\lambda", "n", "p", "I", "i", "j")
"""The letters of every topic. Any other moves aside for a course that wants it."""

_IN_LABELS = (r"\lambda", "n", "p")
_USUAL_ARRAYS = (r"\theta", r"\beta", "X", "y", "I", "P", "W", "H", "w", "a", "A")
_INDICES = re.compile(r"[0-9]+|[ijk]{1,2}|\((?:[0-9]+|[ijk])\)")
_NEXT_BEST = {
    "A": "BG", "D": "SL", "H": "GB", "M": "BG", "P": "DG", "S": "GB", "W": "DG", "Z": "GB",
    "K": "G", "J": "LF", "L": "FG", "R": "LF", "b": "ca", "d": "s", "s": "tc", "v": "uz", "w": "uv",
    "x": "az", "t": "hs", "z": "u", r"\beta": (r"\gamma",), r"\delta": (r"\varepsilon",),
    r"\alpha": "a", r"\mu": (r"\nu",), r"\eta": (r"\gamma",),
}  # fmt: skip
_SPARE_GREEK = (r"\gamma", r"\nu", r"\rho", r"\kappa", r"\omega", r"\zeta", r"\psi", r"\phi")


@dataclass(frozen=True)
class Letter:
    symbol: n.Symbol
    """With its font, its label and its macro."""
    is_squared: bool = False


@dataclass(frozen=True)
class Lettering:
    letters: Mapping[str, Letter] = field(default_factory=dict)
    """By the name of our letter."""
    bold: bool = False
    transpose: str = r"\top"
    shapes: Mapping[n.Symbol, Shape] = field(default_factory=dict)
    diagonals: Collection[n.Term] = ()

    def among(self, terms: Iterable[n.Term]) -> Lettering:
        """For these formulas, whose other letters make way for the course's."""
        used = {s.name: None for s in symbols(*map(_without_identities, terms)) if not s.is_column}
        letters = {name: letter for name, letter in self.letters.items() if name in used}
        wanted = {letter.symbol.name for letter in letters.values()}
        taken = {*used, *CORE, *(letter.symbol.name for letter in self.letters.values())}
        for name in used:
            if name in wanted and name not in letters:
                spare = next(other for other in _candidates(name) if other not in taken)
                letters[name] = Letter(n.Symbol(spare))
                taken.add(spare)
        in_labels = {name: self.letters[name] for name in _IN_LABELS if name in self.letters}
        return replace(self, letters=in_labels | letters)

    @property
    def macros(self) -> tuple[n.Symbol, ...]:
        """Those that a whole TeX file has to define."""
        named = (name for name, letter in self.letters.items() if letter.symbol.macro[1:].isalpha())
        return tuple(symbols(*(self(n.Symbol(name)) for name in named)))

    def __call__(self, term: n.Term) -> n.Term:
        match term:
            case n.Symbol():
                return self._symbol(term, self._is_array(term))
            case n.Identity():
                return self._symbol(_identity(term), is_array=True)
            case n.Entry(n.Symbol() as whole, indices) if None not in indices:
                entry = self._symbol(whole, is_array=False)
                return replace(term, term=entry, indices=tuple(i and self(i) for i in indices))
            case n.Ones(shape) if shape.is_row:
                return n.Transpose(n.Ones(Shape(*shape[::-1])), sign=self.transpose)
            case n.Transpose(inner):
                return replace(term, term=self(inner), sign=self.transpose)
            case n.Power(n.Symbol(name=name) as base, n.Number() as power) if self._squares(name):
                square = self(base)
                assert isinstance(square, n.Power)
                return replace(term, base=square.base, exponent=rational(2 * power.value))
        return map_children(term, self)

    def _squares(self, name: str) -> bool:
        return name in self.letters and self.letters[name].is_squared

    def _symbol(self, symbol: n.Symbol, is_array: bool) -> n.Term:
        if symbol.is_column:
            is_taken = any(symbol.name == letter.symbol.name for letter in self.letters.values())
            return n.Words(symbol.name + symbol.sub) if is_taken else symbol
        letter = self.letters.get(symbol.name) or Letter(n.Symbol(symbol.name, font=symbol.font))
        new, label = letter.symbol, self._label(symbol.sub)
        is_entry = bool(new.font) and not is_array and self._is_array(n.Symbol(symbol.name))
        font = "" if is_entry else new.font or ("bold" if self.bold and is_array else "")
        sub = ",".join(filter(None, [new.sub, label]))
        written = replace(
            symbol, name=new.name, sub=sub, font=font, macro=new.macro * (not is_entry)
        )
        return (
            n.Power(bare(written), TWO, brackets=symbol.brackets) if letter.is_squared else written
        )

    def _label(self, label: str) -> str:
        def spelled(name: re.Match[str]) -> str:
            if name[0] not in _IN_LABELS or (letter := self.letters.get(name[0])) is None:
                return name[0]
            label = f"_{{{letter.symbol.sub}}}" * bool(letter.symbol.sub)
            return letter.symbol.name + label + "^2" * letter.is_squared

        return re.sub(r"\\?[A-Za-z]+", spelled, label)

    def _is_array(self, symbol: n.Symbol) -> bool:
        """Whether it is a vector or a matrix: xᵢ is, where X is a matrix, and yᵢ is not."""
        if symbol in self.shapes:
            return not self.shapes[symbol].is_scalar
        if not _INDICES.fullmatch(symbol.sub):
            plain = n.Symbol(symbol.name)
            known = self.shapes.get(plain)
            return symbol.name in _USUAL_ARRAYS if known is None else not known.is_scalar
        matrix = n.Symbol(symbol.name.upper())
        is_part = len(symbol.sub.strip("()")) == 1 and matrix.name != symbol.name
        is_own = n.Symbol(symbol.name) in self.shapes or symbol.name in _USUAL_ARRAYS
        return is_part and not is_own and matrix not in self.diagonals and self._is_array(matrix)


def _identity(term: n.Identity) -> n.Symbol:
    return n.Symbol("I", sub=str(term.size) * term.sized, font=term.font, brackets=term.brackets)


def _without_identities(term: n.Term) -> n.Term:
    if isinstance(term, n.Identity):
        return _identity(term)
    return map_children(term, _without_identities)


def _candidates(name: str) -> Iterable[str]:
    """Letters of the same kind first."""
    alike = _SPARE_GREEK if name in LETTERS else ascii_uppercase * name.isupper()
    rest = (letter for letter in ascii_lowercase + ascii_uppercase if letter not in "eloOT")
    return chain(_NEXT_BEST.get(name, ()), alike, rest, LETTERS)
