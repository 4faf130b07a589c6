"""What every result can do once it can turn itself into a Document."""

import os
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from symridge.document import formats
from symridge.document.model import Document


class Presentable(ABC):
    @abstractmethod
    def document(self) -> Document: ...

    def text(self) -> str:
        """Unicode mathematics, as the terminal shows it."""
        return formats.render(self.document(), "text")

    def latex(self) -> str:
        """A fragment to paste into a document that loads amsmath and amssymb."""
        return formats.render(self.document(), "latex")

    def frames(
        self, *, overlays: bool = False, highlight: bool = False, slide_lines: int | None = None
    ) -> str:
        r"""Beamer frames to \input. Only `save` can put figures beside them."""
        return formats.render(self._for_slides(overlays, highlight, slide_lines), "frames")

    def markdown(self) -> str:
        """Markdown for GitHub and for Quarto slides."""
        return formats.render(self.document(), "markdown")

    def html(self) -> str:
        """One page that needs no network."""
        return formats.render(self.document(), "html")

    def json(self) -> str:
        return formats.render(self.document(), "json")

    def save(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        *,
        overlays: bool = False,
        highlight: bool = False,
        slide_lines: int | None = None,
    ) -> None:
        """Write a file. Unless named, the format follows the suffix; `.tex` is a whole article."""
        format = formats.slide_format(path, format, overlays=overlays, highlight=highlight)
        formats.save(self._for_slides(overlays, highlight, slide_lines), path, format)

    def _for_slides(self, overlays: bool, highlight: bool, lines: int | None) -> Document:
        return replace(self.document(), overlays=overlays, highlight=highlight, slide_lines=lines)

    def __str__(self) -> str:
        return self.text().rstrip("\n")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_markdown_(self) -> str:
        from symridge.document.markdown import NOTEBOOK

        return NOTEBOOK.document(self.document())
