"""A user's table: named columns of text, from which the chosen ones are read as exact numbers."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

from symridge.errors import SymridgeError
from symridge.tables.arrays import blocks_of
from symridge.tables.cells import (
    MARKS,
    CellError,
    Mark,
    is_missing,
    is_number,
    marks_that_fit,
    quoted,
    read_column,
)
from symridge.tables.columns import Columns
from symridge.tables.files import Sheet, read_sheets, text_sheet
from symridge.tables.layout import Layout, LayoutError, find_layout, holds_numbers

_LISTED_NAMES = 12


@dataclass(frozen=True)
class Table:
    source: str
    """What messages call it."""
    layout: Layout
    delimiter: str
    decimal: Mark | None

    def find(self, name: str) -> int | None:
        """The position of a column: by its exact name, or else in any letter case."""
        for same in (str.strip, _folded):
            found = [i for i, own in enumerate(self.layout.names) if same(own) == same(name)]
            if len(found) > 1:
                raise SymridgeError(f"In {self.source}, several columns are called {quoted(name)}.")
            if found:
                return found[0]
        return None

    def position(self, name: str) -> int:
        if (found := self.find(name)) is None:
            names = self.layout.names
            listed = ", ".join(map(quoted, names[:_LISTED_NAMES]))
            more = ", …" if len(names) > _LISTED_NAMES else ""
            raise SymridgeError(
                f"{self.source} has no column {quoted(name)}. It has {listed}{more}."
            )
        return found

    def place(self, row: int, position: int) -> str:
        name = self.layout.names[position]
        column = quoted(name) if name else position + 1
        line = f" (line {self.layout.lines[row]})" if self.layout.lines else ""
        return f"row {row + 1}{line}, column {column}"

    def column(self, position: int, mark: Mark) -> Columns:
        cells = self.layout.columns[position]
        try:
            return read_column(cells, mark)
        except CellError as error:
            message = f"In {self.source}, the cell in {self.place(error.row, position)} {error}."
            raise SymridgeError(message + self._advice(error.row, cells, mark)) from None

    def _advice(self, row: int, cells: Sequence[str], mark: Mark) -> str:
        if len(marks_that_fit(cells[row])) == 1 and mark not in marks_that_fit(cells[row]):
            return f" The table's decimal mark is {quoted(mark)}; use one mark throughout."
        if not any(map(is_number, cells)):
            return " That column has no numbers; choose the others with --features and --target."
        if not any(is_number(column[row]) for column in self.layout.columns):
            return " That row has no numbers; if it holds units or a remark, delete it."
        return " Fill it in, or delete its row." if is_missing(cells[row]) else ""

    def decimal_mark(self, positions: Sequence[int]) -> Mark:
        """The one mark that fits the table. 1,234 fits both, so other cells must settle it."""
        if self.decimal:
            return self.decimal
        columns = self.layout.columns
        # Semicolons go with decimal commas, and there a point may group thousands.
        usual: Mark = "," if self.delimiter == ";" else "."
        other: Mark = "." if usual == "," else ","
        if not any(other in "".join(columns[position]) for position in positions):
            return usual
        doubtful = None
        for position in positions:
            for row, cell in enumerate(columns[position]):
                if any(mark in cell for mark in MARKS) and (fitting := marks_that_fit(cell)):
                    if len(fitting) == 1:
                        return fitting[0]
                    doubtful = doubtful or (other in cell and (cell, row, position))
        if not doubtful:
            return usual
        cell, row, position = doubtful
        raise SymridgeError(
            f"In {self.source}, {quoted(cell)} in {self.place(row, position)} could be a decimal "
            "or a number in the thousands. Name the decimal mark: --decimal point or "
            "--decimal comma."
        )


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def read_table(
    source: Path | StringIO,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    decimal: Mark | None = None,
    expected: Collection[str] = (),
) -> Table:
    """`expected` holds names of columns, which help to tell the header from a title."""
    if isinstance(source, Path):
        path, sheets = str(source), read_sheets(source, encoding)
    else:
        sheets = [text_sheet(source.getvalue(), path := "the table")]
    chosen = _choose_sheet(sheets, sheet, path)
    try:
        layout = find_layout(chosen, header, {name.lower() for name in expected})
    except LayoutError as error:
        raise SymridgeError(f"In {path}, {error}.") from None
    return Table(path, layout, chosen.delimiter, decimal)


def frame_table(frame: Any) -> Table:
    """A data frame as a table. A float is written as its shortest repr."""
    columns = [
        tuple(map(str, part)) for block in blocks_of(frame, "the data frame") for part in block.T
    ]
    layout = Layout(list(map(str, frame.columns)), columns, (), [])
    return Table("the data frame", layout, "", ".")


def _choose_sheet(sheets: list[Sheet], name: str | None, path: str) -> Sheet:
    if name is None:
        found = [sheet for sheet in sheets if holds_numbers(sheet.rows)] or sheets[:1]
    else:
        found = [sheet for sheet in sheets if _folded(sheet.name) == _folded(name)]
    if len(found) == 1:
        return found[0]
    if not any(sheet.name for sheet in sheets):
        raise SymridgeError(f"{path} is not a workbook, so it has no sheet to choose.")
    listed = ", ".join(quoted(sheet.name) for sheet in found or sheets)
    raise SymridgeError(f"Choose one sheet of {path} with --sheet: {listed}.")
