"""A hand-in as a list of statements: chains of mathematics, each with the words that lead to it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from symridge.check.links import Side
from symridge.check.reading.prose import plain_words
from symridge.check.reading.source import Source
from symridge.errors import Span
from symridge.homework.grading import wording
from symridge.notation.formulas import read_formulas
from symridge.notation.passages import Formula, Prose, Sign, Unreadable
from symridge.notation.unicode import to_unicode
from symridge.terms import nodes as n
from symridge.terms.tree import symbols, walk

type Passages = Sequence[Prose | Formula]

_NUMBER = r"[-−]?(?:\d+(?:\.\d+)?(?:[ ]?/[ ]?\d+)?|[½¼¾⅓⅔])"
_LIST = rf"{_NUMBER}(?:(?:[ ]?[,;][ ]?|[ ]and[ ]){_NUMBER})+"
_ROW = rf"[(\[]\ ?{_LIST}\ ?[)\]]"
_SUM = r"[-−\d(][-−+*/·×^\d.()\ ]{0,80}+"
_IN_WORDS = re.compile(
    rf"""(?P<vector> (?:\(?{_NUMBER}\)?\ ?[*·]?\ ?)?
      (?: \[{_ROW}(?:,\ ?{_ROW})+\] | {_ROW} ) (?:\ ?/\ ?\d+|\^T|ᵀ)? )
    | (?: =|≈|:(?=\s) | \b(?:is|are|be|or|get|equals|about)\b
        | \b(?:maybe|perhaps|possibly|else|alternatively)\b
        | \b(?i:intercept|slope|eigenvalues|factors|multiplier|variance|mse|df|freedom|determinant
            |residuals|values|leverages)(?:\ of)?\b ) [ *]{{0,9}}
      (?P<plain> (?:{_SUM}=\ ?)* (?:{_LIST}|{_NUMBER}) )
      (?![\w×^/]|\.\d|\ ?[-+*(]\ ?[\d(]|\ [x×]\ ?\d)""",
    re.VERBOSE,
)
_EQUALS_IN_WORDS = re.compile(r"(?i)\s*(?:[=≈:]|is|are|equals|(?:is )?(?:about|equal to))?\s*")
_TRAILING = re.compile(r"[ \t]*(?:\([^()\n]{1,60}\)|(?:for|is the|with|under)\b[^.,;:\n]*)")
_CONJUNCTION = re.compile(r" (?:and|while|but|whereas|or)\b")
_A_WORD = re.compile(r"\s*(?:\\(?:text|mathrm|operatorname)\{|\\)?([A-Za-z][A-Za-z -]+)\}?[\s&]*")
_OF_THE_HEADER = re.compile(
    r"(?i)\b(?:id|student|number|no|nr|sheet|variant|group|date|homework|matrikel\w*)\W*(?:is )?$"
)
_BOX = re.compile(r"\\(?:boxed|fbox)\b")


@dataclass(eq=False)
class Statement:
    sides: list[Side]
    signs: list[Sign]
    span: Span
    before: str = ""
    """The words since the last statement."""
    after: str = ""
    """Words that follow and describe it, as in "… for least squares"."""
    is_boxed: bool = False
    is_inline: bool = False
    terms: list[n.Term] = field(init=False)

    def __post_init__(self) -> None:
        self.terms = [side for side in self.sides if isinstance(side, n.Term)]

    @property
    def head(self) -> Side | None:
        """The first side, unless it is the only one."""
        return self.sides[0] if self.signs else None


def statements_in(passages: Passages, source: Source) -> list[Statement]:
    found: list[Statement] = []
    words, lone = "", None
    for passage in with_numbers_from_words(passages, source):
        if isinstance(passage, Prose):
            words += passage.text
            continue
        first, *rest = passage.sides
        sides = [side or Unreadable("nothing follows this sign", passage.span) for side in rest]
        signs = list(passage.signs)
        if first is None and found and found[-1].signs and not _ends_in_a_name(words):
            last = found[-1]
            span = last.span[0], passage.span[1]
            found[-1] = replace(last, sides=last.sides + sides, signs=last.signs + signs, span=span)
            continue
        if first is None:
            first, sides, signs = sides[0], sides[1:], signs[1:]
        if isinstance(first, Unreadable) and signs:
            written = source.expanded((passage.span[0], signs[0].span[0]))
            first = n.Words(word[1].strip()) if (word := _A_WORD.fullmatch(written)) else first
        is_in_passing = passage.inline and not signs and not _is_whole_part(words, first)
        if isinstance(first, n.Term) and symbols(first) and is_in_passing:
            words += f" {to_unicode(first)} "
            lone = first, len(words)
            continue
        sides = [first, *sides]
        is_value = isinstance(first, n.Term) and not symbols(first)
        if lone and is_value and _EQUALS_IN_WORDS.fullmatch(words, lone[1]):
            sides, signs = [lone[0], *sides], [Sign("=", passage.span), *signs]
        whole = Statement(sides, signs, passage.span, is_inline=passage.inline)
        pieces = (piece for each in _split(whole) for piece in _apart(each, source))
        for statement in (each for piece in pieces for each in _listed(piece)):
            statement.before, words, lone = _handed_back(words, found), "", None
            found.append(statement)
    for statement in found:
        start, end = statement.span
        opening = source.expanded((max(0, start - 12), end))
        statement.is_boxed = bool(_BOX.search(opening))
    _handed_back(words, found)
    return found


def _is_whole_part(words: str, side: Side | None) -> bool:
    """As the formula is in "(b) A⁻¹Xᵀy"."""
    return wording.opens_a_part(words) and isinstance(side, n.Multiply) and len(symbols(side)) > 2


def _ends_in_a_name(words: str) -> bool:
    """As "the slope" does before "= 2", which then continues no chain."""
    return bool(re.search(r"[^\W\d_]{2}\)?[ \t]*$", words))


def _handed_back(words: str, found: list[Statement]) -> str:
    """The words without those that describe the statement before them."""
    if found and (trailing := _TRAILING.match(words)):
        found[-1].after = _CONJUNCTION.split(trailing[0])[0]
        if not re.search(r"(?i)\b(or|part)\b|^\s*\([a-h]\)", found[-1].after):
            return words[len(found[-1].after) :]
        found[-1].after = ""
    return words


def _split(statement: Statement) -> Iterator[Statement]:
    """At each →, which students write for "so"."""
    arrows = [k for k, sign in enumerate(statement.signs) if sign.relation == "→"]
    for start, end in zip([-1, *arrows], [*arrows, len(statement.signs)], strict=True):
        sides, signs = statement.sides[start + 1 : end + 1], statement.signs[start + 1 : end]
        if signs or not arrows or not (isinstance(sides[0], n.Term) and symbols(sides[0])):
            yield replace(statement, sides=sides, signs=signs)


def _apart(statement: Statement, source: Source) -> Iterator[Statement]:
    """θ₀ = 1 θ₁ = 2 is two equations with only a space between them, unless it is one."""
    sides, signs = statement.sides, statement.signs
    for k, side in enumerate(sides[1:-1], 1):
        if not isinstance(sides[0], n.Symbol) or not (pair := _without_last_name(side)):
            continue
        value, name = pair
        start = name.span[0] if name.span else 0
        gap = source.expanded((max(0, start - 2), start))
        if symbols(value) or not gap[-1:].isspace():
            continue
        if gap.isspace() or _is_array(value):
            yield replace(statement, sides=[*sides[:k], value], signs=signs[:k])
            rest = replace(statement, sides=[name, *sides[k + 1 :]], signs=signs[k:])
            yield from _apart(replace(rest, span=(start, statement.span[1])), source)
            return
        if name.name == sides[0].name:
            doubt = Unreadable("this may be one equation or two", (start, start + 1))
            statement = replace(statement, sides=[*sides[:k], doubt, *sides[k + 1 :]])
    yield statement


def _without_last_name(side: Side) -> tuple[n.Term, n.Symbol] | None:
    match side:
        case n.Negate(inner) if pair := _without_last_name(inner):
            return n.Negate(pair[0]), pair[1]
        case n.Multiply((*rest, n.Symbol() as name)):
            return rest[0] if len(rest) == 1 else n.Multiply(tuple(rest)), name
    return None


def _listed(statement: Statement) -> Iterator[Statement]:
    """θ = (1, 2), (3, 4) gives two values, and not a matrix."""
    last = statement.sides[-1]
    if not isinstance(last, n.Listing) or last.brackets or not any(map(_is_array, last.items)):
        yield statement
        return
    yield replace(statement, sides=[*statement.sides[:-1], last.items[0]])
    for item in last.items[1:]:
        yield replace(statement, sides=[item], signs=[], span=item.span or statement.span)


def _is_array(term: n.Term) -> bool:
    return any(isinstance(node, n.Listing | n.Matrix) for node in walk(term))


def with_numbers_from_words(passages: Passages, source: Source) -> Iterator[Prose | Formula]:
    """The reader takes "the slope is 5/7" and "Ridge: (1, 2)" for words alone."""
    for passage in passages:
        if isinstance(passage, Formula) or not re.search(r"[\d½¼¾⅓⅔]", passage.text):
            yield passage
            continue
        text, offset, position = source.expanded(passage.span), passage.span[0], 0
        for number in _IN_WORDS.finditer(text):
            start = number.start("vector" if number["vector"] else "plain")
            if _OF_THE_HEADER.search(text, max(0, start - 30), start):
                continue
            yield Prose(plain_words(text[position:start]), passage.span)
            position = number.end()
            written = text[start:position].replace(" and ", ",    ")
            yield from read_formulas(written, offset + start, inline=True)
        yield Prose(plain_words(text[position:]) if position else passage.text, passage.span)


def with_sides(passage: Prose | Formula, change: Callable[[n.Term], n.Term]) -> Prose | Formula:
    if isinstance(passage, Prose):
        return passage
    sides = (change(side) if isinstance(side, n.Term) else side for side in passage.sides)
    return replace(passage, sides=tuple(sides))
