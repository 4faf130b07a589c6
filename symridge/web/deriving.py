"""The Derive view: a topic or an objective, typeset and as LaTeX."""

from base64 import b64encode
from io import BytesIO
from zipfile import ZipFile

from symridge.document.formats import omits_figures, render, with_figures
from symridge.document.model import Document
from symridge.ridge import derive as library
from symridge.web.fields import Fields, Reply


def topics() -> dict[str, str]:
    """Each with its summary."""
    return {name: library.topic(name).__doc__ or "" for name in library.topic_names()}


def derive(fields: Fields) -> Reply:
    document = _document(fields)
    return {
        "html": fields.titled(document),
        "latex": render(document, "latex"),
        "has_figures": omits_figures(document, "beamer"),
    }


def frames(fields: Fields) -> Reply:
    r"""To \input. With their figures they come in an archive, which also has the whole deck."""
    document = _document(fields)
    if not fields.get("figures", False):
        return {"base64": b64encode(render(document, "frames").encode()).decode()}
    latex, figures = with_figures(document, "frames", "frames")
    deck, _ = with_figures(document, "beamer", "frames")
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, file in {
            "frames.tex": latex.encode(),
            "deck.tex": deck.encode(),
            **figures,
        }.items():
            archive.writestr(name, file)
    return {"base64": b64encode(content.getvalue()).decode()}


def _document(fields: Fields) -> Document:
    preset = fields.optional("notation")
    return library.derive(
        fields.get("what", library.DEFAULT_TOPIC),
        fields.optional("wrt"),
        given=fields.facts,
        subject_to=fields.optional("subject_to"),
        detail=fields.get("detail", "normal"),
        notation=preset and {"preset": preset},  # As a str it could name a file.
    ).document()
