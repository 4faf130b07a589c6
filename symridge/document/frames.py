r"""Beamer frames to \input. They define no macros, and need amsmath, amssymb and graphicx."""

import re
from collections.abc import Iterable

from symridge.document.heights import LINE_POINTS
from symridge.document.latex import Page, displayed, picture
from symridge.document.model import Bullets, Document, Staging, Table
from symridge.document.slides import Formula, Item, Picture, Slide, slides, width_of

_SPACING = (
    r"\parskip=0pt \parindent=0pt \fboxsep=4pt \relpenalty=5000 \binoppenalty=5000"
    "\n"
    r"\abovedisplayskip=5pt minus 3pt \abovedisplayshortskip=\abovedisplayskip"
    "\n"
    r"\belowdisplayskip=5pt minus 3pt \belowdisplayshortskip=\belowdisplayskip"
)
_BETWEEN_ITEMS = "\n\\vspace{6pt minus 3pt}\n\n"
"""These gaps close up under a theme with little room, and slides are filled as if they had."""

_XI = re.compile(r"\\xi(?![A-Za-z])")
"""Courses take this name for the i-th observation, so the letter is written by its code."""


def write(document: Document) -> str:
    return "\n".join(frame(slide, document.staging) for slide in slides(document))


def frame(slide: Slide, staging: Staging) -> str:
    page = Page(width_of(staging))
    items = [_item(item, page) for item in slide.items]
    if staging.overlays:
        items[1:] = [f"\\uncover<{at}->{{%\n{item}}}" for at, item in enumerate(items[1:], 2)]
    body = _BETWEEN_ITEMS.join(items)
    title = page.less(page.room / 3).sentence(slide.counted_title)
    latex = f"\\begin{{frame}}[t]\n\\frametitle{{{title}}}\n{_SPACING}\n{body}\n\\end{{frame}}\n"
    return _XI.sub(r'{\\mathchar"0118}', latex)


def _item(item: Item, page: Page) -> str:
    words = page.sentence(item.words)
    if item.step:
        words = f"% {page.inline(item.step.verdict)}\n\\structure{{{item.step.number}.}}~{words}"
    if item.resumes:
        words = f"\\structure{{Step {item.resumes.number}, continued.}}"
    asides = (f"% {page.sentence(aside)}" for aside in item.asides)
    return "\n".join(filter(None, [*asides, words, *_shown(item, page)])) + "\\par"


def _shown(item: Item, page: Page) -> Iterable[str]:
    match item.shown:
        case Formula(rows, boxed):
            # With no words above it, a display would follow an empty line.
            yield from [r"\vspace*{-\baselineskip}"] * (not item.words and not item.resumes)
            yield displayed(rows, boxed)
        case Table() as table:
            yield r"\par" + page.tabular(table)
        case Bullets() as bullets:
            yield page.block(bullets)
        case Picture(figure, lines):
            size = rf"width=\linewidth,height={lines * LINE_POINTS:.0f}pt"
            yield rf"\centerline{{{picture(figure, size)}}}\smallskip"
            yield page.sentence(figure.caption)
