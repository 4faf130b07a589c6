"""The output formats. A format is one row here and one module with `write(document) -> str`."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from zlib import crc32

from symridge.errors import SymridgeError
lazy from symridge.document import programs, quarto
lazy from symridge.document.model import Document, Figure, Staging

FORMATS: dict[str, tuple[str, ...]] = {
    "text": (".txt",),
    "latex": (),
    "article": (".tex",),
    "frames": (),
    "beamer": (),
    "markdown": (".md",),
    "quarto": (".qmd",),
    "html": (".html", ".htm"),
    "json": (".json",),
}
"""Each format, named as its module, with the file suffixes that choose it."""

_COMPILED: dict[str, dict[str | None, str]] = {
    ".pdf": {
        **dict.fromkeys((None, "latex", "article"), "article"),
        **dict.fromkeys(("frames", "beamer"), "beamer"),
    },
    ".pptx": dict.fromkeys((None, "frames", "beamer", "markdown", "quarto"), "quarto"),
}
"""For each file that a program makes, the format that it is made from, by the one asked for."""

_PICTURES = {"article": "pdf", "frames": "pdf", "beamer": "pdf", "markdown": "svg", "quarto": "svg"}
"""The formats whose figures are files of their own, and the kind of file."""


def known_format(name: str) -> str:
    if name not in FORMATS:
        raise SymridgeError(f"There is no format {name!r}. Choose from {', '.join(FORMATS)}.")
    return name


def format_of(path: str | os.PathLike[str], named: str | None = None) -> str:
    """The format in which a file of this name is written, or from which it is made."""
    suffix = Path(path).suffix.lower()
    if suffix in _COMPILED:
        if (named and known_format(named)) not in _COMPILED[suffix]:
            raise SymridgeError(f"A {suffix} file cannot be made from the format {named}.")
        return _COMPILED[suffix][named]
    chosen = (name for name, suffixes in FORMATS.items() if suffix in suffixes)
    if found := named or next(chosen, None):
        return known_format(found)
    known = ", ".join([*(suffixes[0] for suffixes in FORMATS.values() if suffixes), *_COMPILED])
    raise SymridgeError(
        f"Cannot tell the format from the name {os.fspath(path)!r}. "
        f"End it in one of {known}, or name the format."
    )


def slide_format(
    path: str | os.PathLike[str] | None, named: str | None, staging: Staging
) -> str | None:
    """The format for options that only slides have. Where TeX is meant, they choose beamer."""
    if not (staging.overlays or staging.highlight):
        return named
    suffix = ".tex" if path is None else Path(path).suffix.lower()
    named = named or ("beamer" if suffix in (".tex", ".pdf") else format_of(path or ""))
    can_pause = named == "quarto" and suffix != ".pptx" and not staging.highlight
    if not can_pause and (named not in ("frames", "beamer") or suffix == ".pptx"):
        raise SymridgeError(
            "Highlights are for the formats frames and beamer, and overlays for those and quarto."
        )
    return named


def render(document: Document, format: str) -> str:
    """The text alone, and so without the figures that would be files of their own."""
    text: str = import_module(f"{__package__}.{known_format(format)}").write(document)
    return text


def omits_figures(document: Document, format: str) -> bool:
    return format in _PICTURES and any(isinstance(block, Figure) for block in document.blocks)


def with_figures(document: Document, format: str, stem: str) -> tuple[str, dict[str, bytes]]:
    """The text, and the figures that it names by their paths from its folder."""
    document, files = _filed(document, _PICTURES.get(format), stem)
    return render(document, format), files


def _filed(document: Document, kind: str | None, stem: str) -> tuple[Document, dict[str, bytes]]:
    folder = "-".join([*re.findall("[A-Za-z0-9]+", stem), "figures"])
    if re.search("[^A-Za-z0-9-]", stem):  # Names that differ only in these must not share one.
        folder += f"-{crc32(os.fsencode(stem)):08x}"
    blocks, files = list(document.blocks), dict[str, bytes]()
    for at, block in enumerate(blocks):
        if kind and isinstance(block, Figure):
            file = f"{folder}/{len(files) + 1}-{block.name}.{kind}"
            files[file], blocks[at] = block.drawn(kind), replace(block, file=file)
    return replace(document, blocks=tuple(blocks)), files


def compiled(document: Document, suffix: str, format: str | None = None) -> bytes:
    """The content of a .pdf or a .pptx file."""
    source = format_of(f"main{suffix}", format)
    programs.require("pdflatex" if suffix == ".pdf" else "pandoc")
    if suffix == ".pdf":
        return programs.pdf(*with_figures(document, source, "main"))
    document, files = _filed(document, "png", "main")
    document = replace(document, staging=document.staging._replace(wide=True))
    return programs.powerpoint(quarto.deck(document, tables="apart"), files)


def save(document: Document, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Write the whole file or leave it as it was. Its figures go in a folder beside it."""
    target, format = Path(path), format_of(path, format)
    if target.suffix.lower() in _COMPILED:
        return write_file(path, compiled(document, target.suffix.lower(), format))
    with _writing(path):
        target = target.expanduser()
        has_folder = target.parent.is_dir() and (target.is_file() or not target.exists())
    kind = _PICTURES.get(format) if has_folder else None
    document, files = _filed(document, kind, target.stem)
    text = render(document, format)
    for name, content in files.items():
        with _writing(figure := target.parent / name):
            figure.parent.mkdir(exist_ok=True)
        write_file(figure, content)
    return write_file(path, text.encode())


def write_file(path: str | os.PathLike[str], content: bytes) -> None:
    """Write the whole file or leave it as it was."""
    with _writing(path):
        _replace(Path(path).expanduser(), content)


@contextmanager
def _writing(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SymridgeError(f"Cannot write {os.fspath(path)!r}: {cause}.") from error


def _replace(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # A pipe or a device is written to, never replaced.
        return
    target = path.resolve()
    draft = target.with_name(f".symridge-{os.urandom(8).hex()}")
    try:
        draft.write_bytes(content)
        if target.exists():
            target.open("ab").close()  # Refuse a read-only file, which a rename would replace.
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
