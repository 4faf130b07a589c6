"""Passages as sentences. A display belongs to the sentence that leads into it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from symridge.inference.prose.lexicon import Word
from symridge.inference.prose.moods import Mood, moods
from symridge.inference.prose.scanning import PARAGRAPH
from symridge.inference.prose.tokens import Token, math_token, text_tokens, tidied
from symridge.inference.prose.vocabulary import Tag
from symridge.notation.passages import Formula, Passage, Prose

_GLOSSED = [Tag.MATH, Tag.OPEN, Tag.SIZES, Tag.CLOSE]


@dataclass
class Sentence:
    tokens: list[Token]
    opens_paragraph: bool = False

    mark: str = ""
    """The full stop, question mark or exclamation mark that ends it, if one does."""

    @cached_property
    def moods(self) -> list[Mood]:
        return moods(self.tokens, is_question=self.mark == "?")


def sentences(passages: Sequence[Passage]) -> list[Sentence]:
    found = [Sentence([], opens_paragraph=True)]
    broken = False
    for token in _tokens(passages):
        current = found[-1]
        if token.source == PARAGRAPH:
            broken = True
        elif token.source in (".", "?", "!"):
            if not _is_case_label(current.tokens):
                current.mark = token.source
                found.append(Sentence([]))
        else:
            if not current.tokens:
                current.opens_paragraph |= broken
            elif _begins_anew(current.tokens, token, broken):
                found.append(Sentence([], opens_paragraph=broken))
            found[-1].tokens.append(token)
            broken = False
    for sentence in found:
        tokens = tidied(_without_interjections(_without_asides(sentence.tokens)))
        sentence.tokens = _with_glosses_apart(tokens)
    return [sentence for sentence in found if sentence.tokens]


def _without_asides(tokens: list[Token]) -> list[Token]:
    """In "the (symmetric, definite) Hessian", the brackets mean nothing."""
    kept: list[Token] = []
    inside = False
    for token in tokens:
        opens = token.tag is Tag.OPEN and bool(kept) and kept[-1].tag is Tag.ARTICLE
        closes = inside and token.tag is Tag.CLOSE
        inside = (inside or opens) and not closes
        if not (opens or closes or (inside and token.tag is Tag.COMMA)):
            kept.append(token)
    return kept


def _without_interjections(tokens: list[Token]) -> list[Token]:
    """ "Suppose, as shown in class, that" is "suppose that"."""
    commas = [position for position, token in enumerate(tokens[:-1]) if token.tag is Tag.COMMA]
    for start, end in pairwise(commas):
        wordy = not any(token.formula for token in tokens[max(start - 1, 0) : end])
        if wordy and start > 0 and tokens[end + 1].word.text == "that":
            return _without_interjections(tokens[:start] + tokens[end + 1 :])
    return tokens


def _with_glosses_apart(tokens: list[Token]) -> list[Token]:
    """ "A (n×n) and B (p×p) are …" is "A (n×n); B (p×p); A and B are …"."""
    tags = [token.tag for token in tokens]
    for start in range(len(tokens)):
        members, end = [], start
        while tags[end : end + len(_GLOSSED)] == _GLOSSED:
            members.append(end)
            end += len(_GLOSSED)
            while end < len(tags) and tags[end] in (Tag.COMMA, Tag.AND):
                end += 1
        if len(members) > 1 and end < len(tokens) and tokens[end].word.text in ("are", "have"):
            stop = Token(Word("", Tag.SEMICOLON), tokens[start].passage)
            glosses = [t for at in members for t in (*tokens[at : at + len(_GLOSSED)], stop)]
            inside = {at + offset for at in members for offset in range(1, len(_GLOSSED))}
            return glosses + [token for at, token in enumerate(tokens) if at not in inside]
    return tokens


def _tokens(passages: Sequence[Passage]) -> Iterator[Token]:
    for index, passage in enumerate(passages):
        if isinstance(passage, Formula):
            token, before = math_token(passage, index), passages[max(index - 1, 0)]
            token.opens_line = isinstance(before, Prose) and before.text.rstrip(" ").endswith("\n")
            yield token
        elif isinstance(passage, Prose):
            yield from text_tokens(passage.text, index)


def _is_case_label(tokens: list[Token]) -> bool:
    return len(tokens) > 1 and tokens[-2].word.text == "case" and tokens[-1].source.isdecimal()


def _begins_anew(tokens: list[Token], token: Token, broken: bool) -> bool:
    if token.is_display or _is_case_label(tokens):
        return False
    if tokens[-1].is_display:
        goes_on = token.source[:1].islower() or token.tag in (Tag.COMMA, Tag.SEMICOLON)
        return not goes_on and not (token.formula and not token.source and not broken)
    return broken and tokens[-1].tag not in (Tag.COLON, Tag.COMMA)
