"""Several results as one lecture."""

from dataclasses import dataclass
from typing import Any

from symridge.document.model import Block, Document, Heading, Paragraph
from symridge.document.presentable import Presentable
from symridge.errors import SymridgeError

DEFAULT_TITLE = "Ridge regression"


@dataclass(frozen=True, repr=False)
class Combined(Presentable):
    _document: Document

    def document(self) -> Document:
        return self._document


def combine(*parts: Any, title: str = DEFAULT_TITLE) -> Combined:
    """Derivations, solutions, figures and plain paragraphs. "# Words" starts a section."""
    blocks: list[Block] = []
    documents: list[Document] = []
    is_named = False
    for part in parts:
        if isinstance(part, str):
            is_heading = part.startswith("# ")
            blocks.append(Heading((part[2:],), major=True) if is_heading else Paragraph((part,)))
            is_named |= is_heading
        elif isinstance(part, Presentable):
            documents.append(document := part.document())
            blocks += [Heading(document.title, major=True)] * (not is_named)
            blocks += document.blocks
            is_named = False
        elif hasattr(part, "block"):
            blocks.append(part.block())
            is_named = False
        else:
            raise SymridgeError("A part is a derivation, a solution, a report, a plot or a str.")

    def data() -> dict[str, Any]:
        """The derivations in one list, and anything else by part."""
        each = [document.data() for document in documents]
        derivations = [found for part in each for found in part.get("derivations", ())]
        others = [part for part in each if "derivations" not in part]
        return {"derivations": derivations} | ({"parts": others} if others else {})

    macros = {symbol.macro: symbol for document in documents for symbol in document.macros}
    return Combined(Document((title,), tuple(blocks), data, tuple(macros.values())))
