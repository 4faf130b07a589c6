"""Finding mathematics that has no delimiters: Unicode or keyboard text, or stray LaTeX."""

import re
from collections.abc import Iterator
from itertools import pairwise

from symridge.check.reading.chunks import (
    ARROW,
    PUNCTUATION,
    RELATION,
    Chunk,
    chunks_of,
    has_mathematics,
)
from symridge.check.reading.delimiters import Piece
from symridge.check.reading.matrices import with_matrices_respelled
from symridge.check.reading.traced import Traced
from symridge.notation.lexer import SUBSCRIPTS
from symridge.notation.vocabulary import WORDS

_RELATION = re.compile(RELATION)
_ARROW = re.compile(ARROW)
_OPENS = re.compile(rf"{RELATION}|\+")
_DANGLES = re.compile(rf"(?:{RELATION}|\+)$")
_ENDS_SENTENCE = re.compile(r"(?<![\\.])(?<!s\.t)[.;:!?]$")
_ENDS_IN_COMMA = re.compile(r"(?<![\\.…])(?<!dots),$")
_LISTED = re.compile(r"[0-9.…]|\\[lc]?dots")
_SPELLED_IN = re.compile(r"(?:(?<=\b\w )|(?<=beta )|(?<=theta ))in(?= +(?:R\^|ℝ))")
"""As in "y in R^n", but not "a vector in R^n"."""
_SIZE = re.compile(r"\b\w ?[x×] ?\w,$")
_TECHNICAL = re.compile(rf"[\u0370-\u03ff{SUBSCRIPTS}]|\b[A-Za-z]_|[A-Z)]'|beta|theta|lambda")
_WORTH_A_LOOK = re.compile(r"[=<>^|'\\+~-]|[^\0-\x7f]")


def found_in(text: Traced, after_inline: bool, before_inline: bool) -> Iterator[Piece]:
    """Split text into words and formulas. An operator beside inline mathematics is part of it."""
    text = with_matrices_respelled(text).sub(_SPELLED_IN, "∈")
    chunks = chunks_of(text.text, not after_inline) if _WORTH_A_LOOK.search(text.text) else []
    position = 0
    statements = (*_statements(run) for run in _runs(chunks, text.text))
    for run in map(_trimmed, statements):
        start, end = _bounds(text.text, run)
        formula = text.text[start:end]
        touches_next = run[-1] is chunks[-1] and before_inline and "\n" not in text.text[end:]
        is_row = run[0].opens_line and run[-1].ends_line and not touches_next
        is_fragment = (
            (run[0] is chunks[0] and not run[0].opens_line and _OPENS.match(formula))
            or (touches_next and _DANGLES.search(formula[-20:]))
            or (is_row and len(formula) > 2 and formula[0] in "+−-")
        )
        if formula and (is_fragment or _is_formula(run, formula)):
            yield Piece("text", text[position:start])
            yield Piece("display" if is_row else "inline", text[start:end])
            position = end
    yield Piece("text", text[position:])


def _runs(chunks: list[Chunk], text: str) -> Iterator[list[Chunk]]:
    """The stretches of chunks with no word in them. Each stays on its line unless it is open."""
    run: list[Chunk] = []
    depth = 0
    for chunk in chunks:
        if run and (chunk.kind == "word" or _is_break(run[-1], chunk, depth > 0, text)):
            yield run
            run, depth = [], 0
        if chunk.kind != "word":
            run.append(chunk)
            depth += _opened(chunk)
    if run:
        yield run


def _opened(chunk: Chunk) -> int:
    return sum(map(chunk.text.count, "([{")) - sum(map(chunk.text.count, ")]}"))


def _statements(run: list[Chunk]) -> Iterator[list[Chunk]]:
    """Cut at the commas of the sentence, as in "for λ > 0, X is…" and "given X, y = Xβ"."""
    first = run[0]
    if first.text[0] == "(" and sum(map(_opened, run)) > 0 and not run[-1].ends_line:
        first.text, first.start = first.text[1:] or " ", first.start + 1
    start, depth, has_relation = 0, 0, False
    for number, (chunk, following) in enumerate(pairwise(run), 1):
        depth += _opened(chunk)
        has_relation |= bool(_RELATION.search(chunk.text))
        if depth > 0 or not _ENDS_IN_COMMA.search(chunk.text):
            continue
        is_size = _SIZE.search(" ".join(each.text for each in run[max(0, number - 3) : number]))
        signs = "=∈" if is_size else "="
        is_before_equation = any(set(signs) & set(c.text) for c in run[number : number + 2])
        if (has_relation and not run[-1].ends_line and not _LISTED.match(following.text)) or (
            not has_relation and is_before_equation and not first.opens_line
        ):
            yield run[start:number]
            start, has_relation = number, False
    yield run[start:]


def _is_break(before: Chunk, chunk: Chunk, in_brackets: bool, text: str) -> bool:
    if not chunk.opens_line:
        return not in_brackets and len(before.text) > 1 and bool(_ENDS_SENTENCE.search(before.text))
    is_open = in_brackets or before.awaits_operand or before.text.endswith("\\\\")
    goes_on = is_open or chunk.text.startswith(("&", "\\\\"))
    return not goes_on or text.count("\n", before.end, chunk.start) > 1


def _trimmed(run: list[Chunk]) -> list[Chunk]:
    """Leave out what at either end is more likely part of the sentence."""

    def is_factor(chunk: Chunk, at_edge: bool) -> bool:
        if chunk.kind != "doubtful" or chunk.text[0] in "\\(" or chunk.core.endswith(")"):
            return True
        return at_edge and chunk.core.isalpha()

    first, last = 0, len(run) - 1
    while first < last and not is_factor(run[first], run[first].opens_line and run[-1].ends_line):
        first += 1
    while first < last:
        chunk = run[last]
        if is_factor(chunk, chunk.ends_line or chunk.text != chunk.core or chunk.text.isupper()):
            break
        last -= 1
    return run[first : last + 1]


def _bounds(text: str, run: list[Chunk]) -> tuple[int, int]:
    """The run without the sentence's punctuation, or a bracket that belongs to the sentence."""
    start, end = run[0].start, run[-1].end
    before = text[max(0, start - 200) : start]
    in_brackets = before.rfind("(") > before.rfind(")")
    for _ in range(3):
        inside = text[start:end]
        is_punctuated = inside[-1:] in tuple(PUNCTUATION) and inside[-2:-1] not in (".", "\\")
        end -= is_punctuated or (
            in_brackets and inside.endswith(")") and inside.count(")") > inside.count("(")
        )
    return start, end


def _is_formula(run: list[Chunk], text: str) -> bool:
    if _ARROW.fullmatch(text):
        return True
    if not _RELATION.search(text) or not any(map(str.isalnum, text)):
        return has_mathematics(text) and any(map(str.isalpha, text))
    has_words = any(
        chunk.kind == "operand" and len(chunk.core) > 3 and chunk.core not in WORDS for chunk in run
    )
    return not has_words or has_mathematics(text) or bool(_TECHNICAL.search(text))
