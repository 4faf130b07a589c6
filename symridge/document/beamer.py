"""A whole beamer deck, with a section for each topic."""

import re

from symridge.document.frames import frame
from symridge.document.latex import Page, macro_definitions
from symridge.document.model import Document, Sentence
from symridge.document.slides import WIDTH, slides
from symridge.document.text import plain

_PREAMBLE = r"""
\usepackage{amsmath, amssymb, bm, graphicx}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usefonttheme[onlymath]{serif}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{footline}[frame number]
\setbeamercolor{alerted text}{fg=orange!75!black}
"""
_TITLE = Page(WIDTH * 0.6)
_HEIGHT, _WIDE_HEIGHT = 15.8, 14.6
"""In lines. This deck has no bars, so it holds more than a foreign one is sure to."""

_MOST_IN_AN_OUTLINE = 8


def write(document: Document) -> str:
    deck = slides(document, _WIDE_HEIGHT if document.staging.wide else _HEIGHT)
    topics = sum(slide.opens_topic for slide in deck)
    parts = [r"\begin{frame}\titlepage\end{frame}" "\n"] * bool(document.title)
    if 1 < topics <= _MOST_IN_AN_OUTLINE:
        parts.append(r"\begin{frame}{Outline}\tableofcontents\end{frame}" "\n")
    for slide in deck:
        if slide.opens_topic:
            parts.append(rf"\section{{{_named(slide.title)}}}")
        parts.append(frame(slide, document.staging))
    title = f"\\title{{{_named(document.title)}}}\n\\date{{}}\n"
    body = "\n".join(parts)
    options = "11pt" + ", aspectratio=169" * document.staging.wide
    return (
        f"\\documentclass[{options}]{{beamer}}{_PREAMBLE}{macro_definitions(document)}{title}\n"
        f"\\begin{{document}}\n\n{body}\n\\end{{document}}\n"
    )


def _named(title: Sentence) -> str:
    """A PDF's bookmarks take no mathematics."""
    shown = _TITLE.sentence(title)
    bookmark = re.sub(r"[^A-Za-z0-9 ,.:;()-]", "", plain(title))
    return rf"\texorpdfstring{{{shown}}}{{{bookmark}}}" if {"$", "\\"} & set(shown) else shown
