"""Splitting text into words, punctuation and the mathematics that stands bare between them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from symridge.inference.prose.lexicon import known_words
from symridge.notation.alphabet import LETTERS


class Scrap(NamedTuple):
    kind: Literal["word", "math", "mark"]
    text: str
    start: int


PARAGRAPH = "¶"

_LATIN = "A-Za-zÀ-ÖØ-öø-ÿ"
_ABBREVIATIONS = r"i\.i\.d|p\.s\.d|s\.p\.d|w\.r\.t|s\.t|e\.g|i\.e|p\.d|(?:eq|eqn|resp|cf|fig)(?=\.)"
_OPERATORS = set("=+^_<>|/*\\×−≤≥≠∈∼~≻⪰")
_FUNCTIONS = {"rank", "tr", "trace", "det", "diag", "var", "cov", "exp", "log", "ln"}
_GREEK = {command[1:] for command in LETTERS}
_LABEL = re.compile(r"\s*(?:\d*\((?:\d{1,2}|[a-h]|[ivx]{1,4})\)(?=\s|$)|[•–—①-⑳]|-{2,})")
"""The number of an item or an equation, a bullet or a dash."""
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    word = rf"""(?P<skip>\\[A-Za-z]+|\{{[^{{}}\n]*\}}|[_^][A-Za-z]+)
        |(?P<short>\b(?i:{_ABBREVIATIONS})\b\.?)
        |(?P<word>[{_LATIN}]+['’][{_LATIN}]{{1,8}}(?<=[a-zà-ÿ])|[{_LATIN}]{{2,}}|[àèéÈÉ])"""
    mark = r"\n[ \t]*\n\s*|\\.|\.{2,}|\.(?!\d)|[,;?!()\[\]{}]|:(?!=)"
    return re.compile(word, re.VERBOSE), re.compile(mark)


def scraps(text: str, *, terse: bool) -> Iterator[Scrap]:
    """The pieces of the text. In `terse` text, a short word that is not known is mathematics."""
    done = 0
    for match in _patterns()[0].finditer(text):
        start, end = match.span()
        if match.lastgroup == "skip" or (match.lastgroup == "word" and _is_math(match, terse)):
            continue
        if text[done:start] not in ("", " "):
            yield from _between_words(text[done:start], done)
        yield Scrap("word", match.group().replace(".", "").replace("’", "'"), start)
        done = end
    yield from _between_words(text[done:], done)


def _is_math(match: re.Match[str], terse: bool) -> bool:
    word, text, (start, end) = match.group(), match.string, match.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    if word in _GREEK or (after in ("(", "[") and word.lower() in _FUNCTIONS):
        return True
    if _is_script(after) or _is_greek(after) or _is_greek(before):
        return len(word) <= 4
    if word.lower() in known_words() and not (len(word) == 2 and word.isupper() and terse):
        return False
    if len(word) > 4 or "'" in word:
        return terse and word[0].isupper() and "'" in word
    if terse:
        return (len(word) == 2 or not word[1:].islower() or word in ("nxp", "nxn")) and word != "PD"
    return text[max(start - 2, 0) : start].strip() in _OPERATORS or (
        text[end : end + 2].strip() in _OPERATORS
    )


def _is_script(character: str) -> bool:
    return character != "" and character in "^_ᵀ⊤²⁻"


def _is_greek(character: str) -> bool:
    return "Α" <= character <= "ϵ"


def _between_words(text: str, offset: int) -> Iterator[Scrap]:
    """Split at the punctuation that is not inside a closed pair of brackets."""
    marks: list[re.Match[str]] = []
    opened: list[int] = []
    for mark in _patterns()[1].finditer(text):
        sign = mark.group()
        if sign[0] == "\\" or sign.startswith(".."):
            continue
        if opened and _CLOSERS[marks[opened[-1]].group()] == sign:
            del marks[opened.pop() :]
            continue
        if sign in _CLOSERS:
            opened.append(len(marks))
        elif sign[0] == "\n":
            opened.clear()
        marks.append(mark)
    done = 0
    for mark in marks:
        yield from _math(text[done : mark.start()], offset + done)
        sign = mark.group()
        yield Scrap("mark", PARAGRAPH if sign[0] == "\n" else sign, offset + mark.start())
        done = mark.end()
    yield from _math(text[done:], offset + done)


def _math(text: str, offset: int) -> Iterator[Scrap]:
    """The mathematics in the text, less hyphens that join it to words, and articles beside it."""
    if label := _LABEL.match(text):
        yield Scrap("mark", ")", offset)
        text = text[label.end() :]
    text = text.removeprefix("-") if not text[1:2].isdigit() else text
    text = " ".join(text.removesuffix("-").split()).strip('"“”`')
    parts = text.split(" ")
    articles = 0
    while len(parts) > 1 and parts[-1] == "a" and parts[-2][-1:] not in (*_OPERATORS, "-"):
        articles += 1
        parts.pop()
    text = " ".join(parts).strip('"“”`')
    if len(parts) > 1 and parts[0] in ("a", "A") and re.match(r"\(?\w\S* ?[x×]", text[2:]):
        yield Scrap("math", parts[0], offset)
        yield Scrap("math", text[2:], offset)
    elif text:
        yield Scrap("math", text, offset)
    yield from [Scrap("math", "a", offset)] * articles
