"""Slides in pandoc's Markdown, for Quarto to render and for pandoc to make PowerPoint of."""

import json

from symridge.document.markdown import Flavour
from symridge.document.model import Document
from symridge.document.slides import Item, Picture, Tables, slides

_PANDOC = Flavour(r"\$", shows_verdicts=False)
_PAUSE = "\n\n. . .\n\n"


def write(document: Document) -> str:
    return deck(document, "format: revealjs", "fontsize: 36px")


def deck(document: Document, *settings: str, tables: Tables = "wrapping") -> str:
    # JSON's strings are YAML's too.
    title = json.dumps(_PANDOC.sentence(document.title), ensure_ascii=False)
    parts = ["\n".join(["---", f"title: {title}", *settings, "---"])]
    for slide in slides(document, tables=tables):
        between = _PAUSE if document.staging.overlays else "\n\n"
        parts += (
            f"## {_PANDOC.sentence(slide.counted_title)}",
            between.join(map(_item, slide.items)),
        )
    return "\n\n".join(parts) + "\n"


def _item(item: Item) -> str:
    if isinstance(item.shown, Picture):
        return f"![{_PANDOC.sentence(item.shown.figure.caption)}]({item.shown.figure.file})"
    return _PANDOC.item(item)
