r"""Beamer frames to \input. They define no macros, and need amsmath, amssymb and graphicx."""

import re
from collections.abc import Iterable

from symridge.document.latex import Page, displayed, picture
from symridge.document.model import Bullets, Document, Table
from symridge.document.slides import LINE_POINTS, WIDTH, Formula, Item, Picture, Slide, slides

_PAGE, _TITLE = Page(WIDTH), Page(WIDTH * 0.7)
_SPACING = (
    r"\parskip=0pt \parindent=0pt \fboxsep=4pt \abovedisplayskip=5pt \belowdisplayskip=5pt"
    "\n"
    r"\abovedisplayshortskip=5pt \belowdisplayshortskip=5pt \relpenalty=5000 \binoppenalty=5000"
)
_XI = re.compile(r"\\xi(?![A-Za-z])")
"""Courses take this name for the i-th observation, so the letter is written by its code."""


def write(document: Document) -> str:
    return "\n".join(frame(slide, document.overlays) for slide in slides(document))


def frame(slide: Slide, overlays: bool) -> str:
    items = [_item(item) for item in slide.items]
    if overlays:
        items[1:] = [f"\\uncover<{at}->{{%\n{item}}}" for at, item in enumerate(items[1:], 2)]
    body = "\n\\medskip\n\n".join(items)
    title = _TITLE.sentence(slide.counted_title)
    latex = f"\\begin{{frame}}[t]\n\\frametitle{{{title}}}\n{_SPACING}\n{body}\n\\end{{frame}}\n"
    return _XI.sub(r'{\\mathchar"0118}', latex)


def _item(item: Item) -> str:
    words = _PAGE.sentence(item.words)
    if item.step:
        words = f"% {_PAGE.inline(item.step.verdict)}\n\\structure{{{item.step.number}.}}~{words}"
    return "\n".join(filter(None, [words, *_shown(item)])) + "\\par"


def _shown(item: Item) -> Iterable[str]:
    match item.shown:
        case Formula(rows, boxed):
            # With no words above it, a display would follow an empty line.
            yield from [r"\vspace*{-\baselineskip}"] * (not item.words)
            yield displayed(rows, boxed)
        case Table() as table:
            yield r"\par" + _PAGE.tabular(table)
        case Bullets() as bullets:
            yield _PAGE.block(bullets)
        case Picture(figure, lines):
            size = rf"width=\linewidth,height={lines * LINE_POINTS:.0f}pt"
            yield rf"\centerline{{{picture(figure, size)}}}\smallskip"
            yield _PAGE.sentence(figure.caption)
