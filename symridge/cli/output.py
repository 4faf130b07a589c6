"""The options and the writing that every command shares."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TextIO

import typer
lazy from rich.console import Console

from symridge.document.formats import FORMATS, known_format, omits_figures, render, save
from symridge.errors import SymridgeError
lazy from symridge.document.model import Document
lazy from symridge.document.text import write
lazy from symridge.notation.escaping import harmless

_MESSAGE_END = 300
"""The characters that are kept at each end of a message that quotes a very long input."""

FormatOption = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        parser=known_format,
        help=f"One of {', '.join(FORMATS)}. latex and frames are fragments, article and "
        "beamer whole files.",
    ),
]
GivenOption = Annotated[
    list[str] | None,
    typer.Option(
        "--given", metavar="FACT", help=r"A fact, such as 'W symmetric' or '\lambda > 0'."
    ),
]
NotationOption = Annotated[
    str | None,
    typer.Option(
        "--notation",
        metavar="FILE",
        help="A course's notation: a TOML file, or the preset bold, delta, half, "
        "machine-learning, mean or statistics.",
    ),
]
WideOption = Annotated[bool, typer.Option("--wide", help="Lay slides out for 16:9.")]
SlideLinesOption = Annotated[
    int | None,
    typer.Option("--slide-lines", metavar="N", help="The lines of text on a slide. Default: 14."),
]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        readable=False,
        help="Write to this file: .tex, .md, .qmd, .html, .json, .txt, .pdf or .pptx.",
    ),
]


def protect(output: Path | None, *inputs: str | Path | None) -> None:
    """Refuse to write over a file that the command reads."""
    for each in filter(None, inputs if output else ()):
        with suppress(OSError, ValueError):
            if os.path.samefile(os.path.expanduser(output or ""), os.path.expanduser(each)):
                raise SymridgeError(f"This command reads {each}, so its output cannot go there.")


def emit(document: Document, format: str | None, output: Path | None) -> bool:
    """Returns whether the output still has a reader."""
    if output is not None and str(output) != "-":
        save(document, output, format)
        return True
    if format in (None, "text"):
        return show(write(document, colour=_wants_colour()))
    if omits_figures(document, format):
        remark("The figures are left out. With -o FILE they are saved too.")
    return show(render(document, format))


def show(text: str, stream: TextIO | None = None) -> bool:
    """Write to standard output. Returns whether anyone reads it; the command goes on either way."""
    stream = stream or sys.stdout
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # Python flushes once more at exit, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError) and stream is sys.stdout:
            raise SymridgeError(f"Cannot write the output: {error.strerror}.") from error
        return False
    return True


def remark(text: str) -> None:
    """A line on standard error."""
    show(f"{text}\n", sys.stderr)


def complain(error: SymridgeError) -> None:
    lines = (
        line if len(line) <= 2 * _MESSAGE_END else f"{line[:_MESSAGE_END]} … {line[-_MESSAGE_END:]}"
        for line in str(error).split("\n")
    )
    message = "\n".join(map(harmless, lines))
    remark(f"Error: {message}")


def _wants_colour() -> bool:
    console = Console()
    usable = console.color_system is not None and not console.legacy_windows
    return sys.stdout.isatty() and usable and not console.no_color
