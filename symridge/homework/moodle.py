"""The numeric questions as Moodle XML: a category each, with a Cloze question a variant."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from symridge.document.alignment import TEX, tex_formula
from symridge.document.model import Block, Display, Inline, Paragraph, Table
from symridge.homework.posing import portable
from symridge.homework.sheets import SetQuestion
from symridge.notation.escaping import harmless
from symridge.notation.latex import BROWSER

_PLACES, _TOLERANCE = 6, "0.001"
"""Enough for three places, rounded or cut. Two fractions with denominators to 30 differ by more."""

_ADVICE = "<p>Give each number as a decimal, to at least three places if it has as many.</p>"
_WIDTH = 36


def cloze(question: SetQuestion) -> str | None:
    """The HTML of a question with a field for each number. None if it asks for anything else."""
    if any(ask.kind != "numbers" for ask in question.posed.asks):
        return None
    pieces = list(map(_block, question.posed.statement))
    for part, ask in zip(question.parts(), question.posed.asks, strict=True):
        assert isinstance(ask.exact, tuple)
        pairs = zip(ask.entries or (ask.name,), ask.exact, strict=True)
        fields = (f"{_inline(name)} = {_field(Fraction(exact))}" for name, exact in pairs)
        pieces += _block(part), f"<p>{'<br>'.join(fields)}</p>"
    return "\n".join([*pieces, _ADVICE])


def _field(value: Fraction) -> str:
    decimal = f"{float(value):.{_PLACES}f}".rstrip("0").rstrip(".")
    return f"{{1:NUMERICAL:={decimal}:{_TOLERANCE}}}"


def _inline(piece: Inline) -> str:
    """Moodle's MathJax filter sets what stands in these delimiters."""
    return escape(piece) if isinstance(piece, str) else rf"\({escape(portable(piece))}\)"


def _block(block: Block) -> str:
    if isinstance(block, Display):
        return rf"<p>\[{escape(tex_formula(TEX.display(block, _WIDTH), False, BROWSER))}\]</p>"
    if isinstance(block, Table):
        rows = ("".join(f"<td>{_text(cell)}</td>" for cell in cells) for cells in block.rows)
        return f'<table cellpadding="6">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'
    assert isinstance(block, Paragraph)
    return f"<p>{_text(block.text)}</p>"


def _text(sentence: Iterable[Inline]) -> str:
    return "".join(map(_inline, sentence))


def quiz(title: str, variants: Sequence[tuple[str, Sequence[str | None]]]) -> bytes | None:
    """From each variant's id and `cloze` texts. None if no question is numeric."""
    root = Element("quiz")
    ids, texts = zip(*variants, strict=True)
    for number, column in enumerate(zip(*texts, strict=True), 1):
        if None in column:
            continue
        # A slash parts the categories, unless it is doubled.
        folder = escape(title, quote=False).strip("/ ").replace("/", "//") or "Homework"
        category = SubElement(root, "question", type="category")
        _with_text(category, "category", f"$course$/top/{folder}/Question {number}")
        for id, html in zip(ids, column, strict=True):
            question = SubElement(root, "question", type="cloze")
            _with_text(question, "name", f"Question {number}, sheet {escape(id, quote=False)}")
            _with_text(question, "questiontext", html, format="html")
    indent(root)
    body = tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'.encode() if len(root) else None


def _with_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = harmless(text)
