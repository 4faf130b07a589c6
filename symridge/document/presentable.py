"""What every result can do once it can turn itself into a Document."""

import os
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from symridge.document import formats
from symridge.document.model import Document, Staging
lazy from symridge.document.markdown import NOTEBOOK


def _staging(
    *, overlays: bool = False, highlight: bool = False, wide: bool = False, slide_lines: Any = None
) -> Staging:
    return Staging(overlays, highlight, wide, slide_lines)


class Presentable(ABC):
    @abstractmethod
    def document(self) -> Document: ...

    def text(self) -> str:
        """Unicode mathematics, as the terminal shows it."""
        return formats.render(self.document(), "text")

    def latex(self) -> str:
        """A fragment to paste into a document that loads amsmath and amssymb."""
        return formats.render(self.document(), "latex")

    def frames(self, **staging: Any) -> str:
        r"""Beamer frames to \input, with the options of `save`, which alone keeps the figures."""
        return formats.render(replace(self.document(), staging=_staging(**staging)), "frames")

    def markdown(self) -> str:
        """Markdown for GitHub and for Quarto slides."""
        return formats.render(self.document(), "markdown")

    def html(self) -> str:
        """One page that needs no network."""
        return formats.render(self.document(), "html")

    def json(self) -> str:
        return formats.render(self.document(), "json")

    def save(self, path: str | os.PathLike[str], format: str | None = None, **staging: Any) -> None:
        """Write a file. Unless named, the format follows the suffix; `.tex` is a whole article.

        Slides take the options `overlays`, `highlight`, `wide` and `slide_lines`.
        """
        document = replace(self.document(), staging=_staging(**staging))
        formats.save(document, path, formats.slide_format(path, format, document.staging))

    def __str__(self) -> str:
        return self.text().rstrip("\n")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_markdown_(self) -> str:
        return NOTEBOOK.document(self.document())
