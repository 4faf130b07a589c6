"""A table's file as rows of text cells: delimited text, or the sheets of a workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

lazy import openpyxl  # type: ignore[import-untyped]

from symridge.decoding import decoded
from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_TABLE_BYTES
from symridge.tables.cells import is_number
from symridge.tables.columns import require_room

SAMPLE_ROWS = 200
"""How many rows are looked at to find the delimiter and the header."""

_DELIMITERS = "\t;,| "
"""In order of preference. The space stands for any run of spaces and tabs."""
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?(?=[\r\n])', re.IGNORECASE)
_THREE_PLACES = re.compile(r"\.[0-9]{3}$")
_ZIP_SIGNATURE, _XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

type Row = tuple[int, list[str]]
"""The line of the file on which a row ends, and its cells."""


@dataclass(frozen=True)
class Sheet:
    """The rows that are not empty."""

    rows: list[Row]
    delimiter: str = ""
    name: str = ""


def read_sheets(path: Path, encoding: str | None = None) -> list[Sheet]:
    try:
        with path.open("rb") as file:
            _require_size(path.stat().st_size, path)
            content = file.read(MAX_TABLE_BYTES + 1)
    except OSError as error:
        raise SymridgeError(f"Cannot read {path}: {error.strerror}.") from None
    _require_size(len(content), path)
    if not content.strip(b"\xef\xbb\xbf\xfe\xff \t\r\n"):
        raise SymridgeError(f"{path} is empty.")
    if content.startswith(_ZIP_SIGNATURE):
        return _workbook_sheets(content, path)
    if content.startswith(_XLS_SIGNATURE):
        raise SymridgeError(f"{path} is an old or encrypted Excel file. Save it as .xlsx or CSV.")
    return [text_sheet(decoded(content, encoding, path), str(path))]


def text_sheet(text: str, name: str) -> Sheet:
    try:
        return split_text(text)
    except csv.Error as error:
        raise SymridgeError(f"Cannot read {name}: {error}. Is a quotation mark open?") from None


def _require_size(size: int, path: Path) -> None:
    if size > MAX_TABLE_BYTES:
        raise LimitError(f"{path} holds more than the limit of {MAX_TABLE_BYTES // 10**6} MB.")


def split_text(text: str) -> Sheet:
    text = text.rstrip("\x1a")
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        start = "".join(islice(io.StringIO(text[:2_000_000], newline=""), SAMPLE_ROWS))
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(start, candidate))
    require_room(text.count("\n") + (0 if delimiter == " " else text.count(delimiter)))
    rows, cells = [], 0
    for row in _rows(text, delimiter, is_whole=True):
        rows.append(row)
        require_room(cells := cells + len(row[1]))
    return Sheet(rows, delimiter)


def _rows(text: str, delimiter: str, is_whole: bool = False) -> Iterator[Row]:
    """In a whole text, a row may span lines only within quotation marks that close properly."""
    lines = [*io.StringIO(text, newline=""), ""]  # A quotation left open runs into this last line.
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    split = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    reader, start = split(lines), 0
    for cells in reader:
        if is_whole and reader.line_num > start + 1:
            try:
                next(split(lines[start : reader.line_num], strict=True))
            except csv.Error:
                raise csv.Error(f"a cell in line {start + 1} does not end") from None
        start = reader.line_num
        if any(map(str.strip, cells)):
            yield start, cells


def _fit(text: str, delimiter: str) -> float:
    """How well a delimiter cuts the text into rows of one width that are full of numbers."""
    try:
        rows = [cells for _, cells in _rows(text, delimiter) if len(cells) > 1]
    except csv.Error:
        return 0
    widths = Counter(map(len, rows))
    in_numbers = sum(len(c.strip()) for cells in rows for c in cells[:50] if is_number(c))
    return in_numbers * max(widths.values(), default=0) / max(len(rows), 1)


def _cell_text(value: object) -> str:
    text = "" if value is None else str(value)
    # A stored 1.234 is a decimal, so write it in a way that cannot mean thousands.
    return text + "0" if isinstance(value, float) and _THREE_PLACES.search(text) else text


def _workbook_sheets(content: bytes, path: Path) -> list[Sheet]:
    sheets, cells = [], 0
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _require_size(sum(entry.file_size for entry in archive.infolist()), path)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                # Some programs record a wrong size, and rows past it would be lost.
                sheet.reset_dimensions()
                rows = []
                for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
                    require_room(cells := cells + max(len(values), 1))
                    row = list(map(_cell_text, values))
                    if any(map(str.strip, row)):
                        rows.append((line, row))
                sheets.append(Sheet(rows, name=sheet.title))
    except LimitError, MemoryError:
        raise
    except Exception:  # Damage surfaces as any error of zipfile, zlib, the XML parser or openpyxl.
        raise SymridgeError(f"{path} is not an .xlsx workbook, or it is damaged.") from None
    return sheets
