"""One HTML page that needs no network and no script: the mathematics is MathML."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib.resources import files

from symridge.document.alignment import TEX
from symridge.document.fitting import excerpt
from symridge.document.model import (
    Argument,
    Block,
    Bullets,
    Display,
    Document,
    Figure,
    Finding,
    Heading,
    Inline,
    Paragraph,
    Sentence,
    Table,
)
from symridge.document.text import plain
from symridge.document.verdicts import mark_of
from symridge.notation.breaking import wrap
from symridge.notation.escaping import harmless
from symridge.notation.layout import layout
from symridge.notation.mathml import box_mathml
from symridge.notation.widths import ems
from symridge.terms.nodes import Words

_WIDTH = 40
_SOURCE_LENGTH = 200
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
"""


def write(document: Document) -> str:
    heading = _tag("h1", _sentence(document.title)) + "\n" if document.title else ""
    return _PAGE.format(
        title=_text(plain(document.title) or "symridge"),
        style=files(__package__).joinpath("page.css").read_text(encoding="utf-8"),
        body=heading + fragment(document.blocks),
    )


def _text(text: str) -> str:
    return escape(harmless(text))


def _tag(name: str, inner: str, classes: str = "") -> str:
    return f'<{name} class="{classes}">{inner}</{name}>' if classes else f"<{name}>{inner}</{name}>"


def _inline(piece: Inline, stacked: bool) -> str:
    if isinstance(piece, str | Words):
        return _text(piece if isinstance(piece, str) else piece.text)
    return " ".join(map(box_mathml, wrap(layout(piece, stacked), _WIDTH / 2, ems)))


def _sentence(sentence: Sentence, stacked: bool = True) -> str:
    return "".join(_inline(piece, stacked) for piece in sentence)


def fragment(blocks: Iterable[Block], width: float = _WIDTH) -> str:
    """The blocks without the page around them, with formulas broken at `width` ems."""
    return "\n".join(_block(block, width) for block in blocks)


def _block(block: Block, width: float) -> str:
    match block:
        case Heading(text):
            return _tag("h2", _sentence(text))
        case Paragraph(text):
            return _tag("p", _sentence(text))
        case Bullets(items):
            return _tag("ul", "".join(_tag("li", _sentence(item)) for item in items))
        case Display():
            return _display(block, width)
        case Argument(number, reason, display, verdict):
            head = _tag("b", f"{number}.") + _tag("p", _sentence(reason)) + _verdict(verdict)
            return _tag("section", head + _display(display, width), "step")
        case Table(header, rows):
            head = _tag("thead", _cells("th", header)) if header else ""
            body = _tag("tbody", "\n".join(_cells("td", cells) for cells in rows))
            return _tag("div", _tag("table", head + body), "scrolls")
        case Finding():
            return _finding(block, width)
        case Figure(_, caption, drawn):
            source = f"data:image/svg+xml;base64,{b64encode(drawn('svg')).decode()}"
            image = f'<img src="{source}" alt="{_text(plain(caption))}"/>'
            return _tag("figure", image + _tag("figcaption", _sentence(caption)))


def _cells(name: str, cells: tuple[Sentence, ...]) -> str:
    return _tag("tr", "".join(_tag(name, _sentence(cell, stacked=False)) for cell in cells))


def _display(display: Display, width: float) -> str:
    rows = "\n".join(
        _tag("span", box_mathml(left, display=True), "left")
        + _tag("span", box_mathml(right, display=True))
        + _tag("span", "" if note is None else box_mathml(note), "note")
        for left, right, note, _ in TEX.display(display, width)
    )
    return _tag("div", _tag("div", rows, "rows boxed" if display.boxed else "rows"), "scrolls")


def _verdict(verdict: str) -> str:
    mark = mark_of(verdict)
    return _tag("span", f"{mark.sign}\xa0{_text(verdict)}", f"verdict {mark.tone}")


def _finding(finding: Finding, width: float) -> str:
    mark = mark_of(finding.verdict)
    parts = [_verdict(finding.verdict), _tag("code", _text(finding.place))]
    if finding.display:
        parts.append(_display(finding.display, width))
    if finding.marked:
        before, inside, after = map(_text, excerpt(finding.source, finding.marked, _SOURCE_LENGTH))
        parts.append(_tag("pre", before + _tag("mark", inside) + after))
    if finding.details:
        parts.append(_tag("div", fragment(finding.details, width), "details"))
    size = "prominent" if mark.is_prominent else "compact"
    return _tag("section", "\n".join(parts), f"finding {size} {mark.tone}")
