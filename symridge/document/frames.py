r"""Beamer frames to \input. They define no macros, and need amsmath, amssymb and graphicx."""

import re
from collections.abc import Iterable

from symridge.document.latex import Page, displayed, picture
from symridge.document.model import Bullets, Document, Staging, Table
from symridge.document.slides import LINE_POINTS, Formula, Item, Picture, Slide, slides, width_of

_SPACING = (
    r"\parskip=0pt \parindent=0pt \fboxsep=4pt \abovedisplayskip=5pt \belowdisplayskip=5pt"
    "\n"
    r"\abovedisplayshortskip=5pt \belowdisplayshortskip=5pt \relpenalty=5000 \binoppenalty=5000"
)
_XI = re.compile(r"\\xi(?![A-Za-z])")
"""Courses take this name for the i-th observation, so the letter is written by its code."""


def write(document: Document) -> str:
    return "\n".join(frame(slide, document.staging) for slide in slides(document))


def frame(slide: Slide, staging: Staging) -> str:
    page = Page(width_of(staging))
    items = [_item(item, page) for item in slide.items]
    if staging.overlays:
        items[1:] = [f"\\uncover<{at}->{{%\n{item}}}" for at, item in enumerate(items[1:], 2)]
    body = "\n\\medskip\n\n".join(items)
    title = page.less(page.room / 3).sentence(slide.counted_title)
    latex = f"\\begin{{frame}}[t]\n\\frametitle{{{title}}}\n{_SPACING}\n{body}\n\\end{{frame}}\n"
    return _XI.sub(r'{\\mathchar"0118}', latex)


def _item(item: Item, page: Page) -> str:
    words = page.sentence(item.words)
    if item.step:
        words = f"% {page.inline(item.step.verdict)}\n\\structure{{{item.step.number}.}}~{words}"
    return "\n".join(filter(None, [words, *_shown(item, page)])) + "\\par"


def _shown(item: Item, page: Page) -> Iterable[str]:
    match item.shown:
        case Formula(rows, boxed):
            # With no words above it, a display would follow an empty line.
            yield from [r"\vspace*{-\baselineskip}"] * (not item.words)
            yield displayed(rows, boxed)
        case Table() as table:
            yield r"\par" + page.tabular(table)
        case Bullets() as bullets:
            yield page.block(bullets)
        case Picture(figure, lines):
            size = rf"width=\linewidth,height={lines * LINE_POINTS:.0f}pt"
            yield rf"\centerline{{{picture(figure, size)}}}\smallskip"
            yield page.sentence(figure.caption)
