"""Text as tokens, each a known phrase, an unknown word or some mathematics."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from symridge.errors import SymridgeError
from symridge.inference.prose import forms
from symridge.inference.prose.lexicon import Word, longest_phrase, look_up
from symridge.inference.prose.scanning import scraps
from symridge.inference.prose.translations import CONJUNCTIONS
from symridge.inference.prose.vocabulary import Tag
from symridge.notation.formulas import read_formulas
from symridge.notation.passages import Formula
from symridge.terms.claims import Claim
from symridge.terms.nodes import Symbol, Term
from symridge.terms.sizes import Size

_MATH, _SIZES = Word("", Tag.MATH), Word("", Tag.SIZES)
_MARKS = {
    ",": Tag.COMMA, ":": Tag.COLON, ";": Tag.SEMICOLON,
    "(": Tag.OPEN, "[": Tag.OPEN, ")": Tag.CLOSE, "]": Tag.CLOSE,
}  # fmt: skip
_VERBS = (Tag.IS, Tag.HAS, Tag.MINIMISES)
_LONGEST_BARE_FORMULA = 400
_LINE_BREAK = re.compile(r"[ \t]*\n")


@dataclass(slots=True)
class Token:
    word: Word
    passage: int
    source: str = ""
    """The text as written. Empty for a formula that is a passage of its own."""

    formula: Formula | None = None
    sizes: tuple[Size, ...] = ()
    opens_line: bool = False
    """Noted only of mathematics."""

    @property
    def tag(self) -> Tag:
        return self.word.tag

    @property
    def is_display(self) -> bool:
        return self.formula is not None and not self.source and not self.formula.inline

    @property
    def is_relation(self) -> bool:
        return self.formula is not None and bool(self.formula.signs)

    @property
    def subject(self) -> Term | None:
        """What words beside the formula speak of: its left side, or the α of 0 < α < 1."""
        sides = self.formula.sides if self.formula else ()
        if len(sides) > 1 and isinstance(sides[0], Term) and forms.is_constant(sides[0]):
            sides = sides[1:]
        return sides[0] if sides and isinstance(sides[0], Term) else None

    @property
    def lone(self) -> Term | None:
        return None if self.is_relation else self.subject


def links(formula: Formula) -> list[Claim]:
    """The claim in each link of the chain whose two sides were read."""
    return [
        Claim(left, sign.relation, right)
        for left, sign, right in zip(formula.sides, formula.signs, formula.sides[1:], strict=False)
        if isinstance(left, Term) and isinstance(right, Term)
    ]


@lru_cache(maxsize=1024)
def _bare_formulas(text: str) -> tuple[Formula, ...]:
    if len(text) == 1 and text.isascii():
        if text.isalpha():
            return (Formula((Symbol(text),), (), (0, 1), inline=True),)
        if not text.isdigit():
            return ()
    text = re.sub(r"^(\w|\d+|\(.+\)) ?x ?(\w|\d+|\(.+\))$", r"\1 \\times \2", text)
    try:
        found = read_formulas(text) if len(text) <= _LONGEST_BARE_FORMULA else []
    except SymridgeError:
        return ()
    formulas = tuple(passage for passage in found if isinstance(passage, Formula))
    return formulas if len(formulas) == len(found) else ()


def math_token(formula: Formula, passage: int, source: str = "") -> Token:
    token = Token(_MATH, passage, source, formula)
    if (term := token.lone) and (sizes := forms.dimensions(term)):
        token.word, token.sizes = _SIZES, sizes
    return token


def text_tokens(text: str, passage: int, *, terse: bool = False) -> list[Token]:
    found: list[Token] = []
    words: list[str] = []
    for kind, source, start in scraps(text, terse=terse):
        if kind == "word":
            words.append(source)
            continue
        found.extend(_phrases(words, passage))
        words.clear()
        if kind == "mark":
            found.append(Token(Word(source, _MARKS.get(source, Tag.UNKNOWN)), passage, source))
        elif source == "&":
            found.append(Token(look_up("and"), passage, source))
        elif formulas := _bare_formulas(source):
            found.extend(math_token(formula, passage, source) for formula in formulas)
            found[-len(formulas)].opens_line = bool(_LINE_BREAK.match(text, start))
        else:
            found.append(Token(Word(source), passage, source))
    found.extend(_phrases(words, passage))
    return found


def _phrases(words: list[str], passage: int) -> Iterator[Token]:
    lowered, start = [word.lower() for word in words], 0
    while start < len(words):
        word, end = longest_phrase(lowered, start)
        yield Token(word, passage, " ".join(words[start:end]))
        start = end


def tidied(tokens: list[Token], *, terse: bool = False) -> list[Token]:
    """Tell letters that are words from symbols, and join "n by p", "p-dimensional" and "i-th"."""
    result: list[Token] = []
    position = 0
    while position < len(tokens):
        token, rest = tokens[position], tokens[position + 1 : position + 3]
        position += 1
        if not result and token.word.text == "as" and rest and rest[0].tag is Tag.MATH:
            token = Token(look_up("since"), token.passage, token.source)
        elif token.tag is Tag.MATH:
            if word := _as_word(result[-1] if result else None, token, rest, terse):
                token = Token(word, token.passage, token.source)
            elif rest and (joined := _joined(token, rest)):
                token, position = joined[0], position + joined[1]
        result.append(token)
    return result


def _as_word(before: Token | None, token: Token, rest: list[Token], terse: bool) -> Word | None:
    after = rest[0] if rest else None
    if after is None or after.tag in _MARKS.values():
        return None
    if token.source in CONJUNCTIONS and before and before.tag is after.tag is Tag.ADJECTIVE:
        return look_up("and")
    if token.source == "I" and not terse:
        described = after.tag in (Tag.IS, Tag.ARTICLE) or (before and before.tag is Tag.NOUN)
        return None if described else look_up("we")
    if token.source not in ("a", "A") or after.tag in (*_VERBS, Tag.AND, Tag.OF, Tag.WITH):
        return None
    if terse:
        is_article = before is not None and before.tag not in (Tag.COMMA, Tag.SEMICOLON, Tag.AND)
        return look_up("an") if is_article and token.source == "a" else None
    shouted = after.source.isupper() and len(after.source) > 3
    opening = before is None and after.tag is not Tag.ARTICLE
    return look_up("an") if token.source == "a" or opening or shouted else None


def _joined(token: Token, rest: list[Token]) -> tuple[Token, int] | None:
    """The token that this one makes with those after it, and how many of them it takes."""
    second = rest[0].source.lower()
    if second == "th":
        return Token(look_up("ith"), token.passage, token.source + second), 1
    if second in ("dimensional", "dim", "by", "x", "×") and (first := token.lone):
        if second in ("dimensional", "dim") and (sizes := forms.sizes_of(first)):
            return Token(_SIZES, token.passage, token.source, sizes=sizes), 1
        last = rest[-1].lone
        if second in ("by", "x", "×") and last and (sizes := forms.sizes_of(first, last)):
            counting = not forms.is_capital(first) or first in (Symbol("N"), Symbol("M"))
            if counting:
                return Token(_SIZES, token.passage, token.source, sizes=sizes), 2
    return None
