"""Getting the text out of a file."""

import json
import json.decoder
import json.scanner
from pathlib import Path
from typing import Any

from symridge.check.reading.places import Sheets, unix_lines
from symridge.check.reading.traced import Traced
from symridge.decoding import decoded
from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_DOCUMENT_BYTES


def read_text(path: Path, encoding: str | None) -> str:
    try:
        if not path.is_file():
            cause = "it is not a plain file" if path.exists() else "there is no such file"
            raise SymridgeError(f"Cannot read {path}: {cause}.")
        if path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise LimitError(
                f"{path} is larger than the limit of {MAX_DOCUMENT_BYTES // 10**6} MB."
            )
        return decoded(path.read_bytes(), encoding, path)
    except OSError as error:
        raise SymridgeError(f"Cannot read {path}: {error.strerror}.") from None


class _Located(str):
    """A JSON string, with the line of the file that it stands on."""

    line: int


def _located_json(text: str) -> Any:
    position, line = 0, 1

    def parse_string(source: str, start: int, strict: bool) -> tuple[str, int]:
        nonlocal position, line
        value, end = json.decoder.scanstring(source, start, strict)  # type: ignore[attr-defined]
        line += source.count("\n", position, start)
        position = start
        located = _Located(value)
        located.line = line
        return located, end

    decoder: Any = json.JSONDecoder()
    decoder.parse_string = parse_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def notebook_cells(path: Path, text: str, sheets: Sheets) -> list[Traced]:
    """The Markdown and LaTeX cells of a notebook."""
    try:
        notebook = _located_json(unix_lines(text))
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        sources = [_cell_source(cell) for cell in cells]
    except json.JSONDecodeError as error:
        raise SymridgeError(f"{path}:{error.lineno} is not valid JSON: {error.msg}.") from None
    except LookupError, TypeError, AttributeError, ValueError, RecursionError:
        raise SymridgeError(f"Cannot read {path}: it is not a Jupyter notebook.") from None
    return [
        sheets.add(path, source, number, lines)
        for number, (source, lines) in enumerate(sources, 1)
        if source
    ]


def _cell_source(cell: Any) -> tuple[str, tuple[int, ...]]:
    """The text of a cell that is not code, and the line in the file of each of its lines."""
    source = cell.get("source", [])
    parts: list[Any] = [part for part in ([source] if isinstance(source, str) else source) if part]
    if cell["cell_type"] == "code":
        if not parts or not parts[0].startswith(("%%latex", "%%markdown")):
            return "", ()
    elif not parts:
        return "", ()
    lines = [parts[0].line]
    for part, following in zip(parts, [*parts[1:], parts[-1]], strict=True):
        text = unix_lines(part)
        lines += [part.line] * text.count("\n")
        if text.endswith("\n"):
            lines[-1] = following.line
    return "".join(parts), tuple(lines)
