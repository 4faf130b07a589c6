"""The students of a course, from a table as a learning platform or a spreadsheet exports it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from symridge.decoding import decoded
from symridge.errors import LimitError, SymridgeError
from symridge.homework.students import Student, likeness
from symridge.limits import MAX_VARIANTS
from symridge.notation.escaping import harmless
from symridge.tables.cells import quoted
from symridge.tables.files import SAMPLE_ROWS, Row, read_sheets, text_sheet

_EMAILS = "emailaddress", "email", "mail", "emailadresse", "courriel"
_IDS = (
    "studentid", "studentnumber", "studentno", "studentidnumber", "idnumber", "sisuserid",
    "orgdefinedid", "matrikelnummer", "matriculationnumber", "numeroetudiant", "sid", "id", "uid",
    "studentnr", "matrikelnr", "candidatenumber", "universityid", "campusid", "userid", "netid",
    "sisloginid", "username", "login", *_EMAILS, "student",
)  # fmt: skip
"""Headings in lower case, with letters and digits alone. The first that has any cells wins."""

_NAMES = "name", "fullname", "studentname", "student", "displayname", "nom", "nombre"
_FIRST_NAMES = "firstname", "givenname", "first", "forename", "vorname", "prenom", "nombre"
_LAST_NAMES = "lastname", "surname", "familyname", "last", "nachname", "nom", "apellidos", "name"
_NO_STUDENTS = "pointspossible", "studenttest", "teststudent"
"""The names in rows that Canvas adds."""

_KEPT_AS_TEXT = re.compile(r"""="(.*)"|['#](.+)""")
"""How spreadsheets and Brightspace protect leading zeros."""

_ROUNDED = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+", re.IGNORECASE)
_WITH_POINT = re.compile(r"([0-9]+)\.0")
_LONGEST_CELL, _MOST_ROWS = 200, 2 * MAX_VARIANTS


def read_roster(
    path: Path, id_column: str | None = None, encoding: str | None = None
) -> list[Student]:
    wanted = _IDS if id_column is None else (_heading(id_column),)
    tables = [
        [(line, list(map(_tidied, cells))) for line, cells in rows]
        for rows in _tables(path, encoding)
    ]
    found = [(rows, at) for rows in tables if (at := _header_row(rows, wanted)) is not None]
    try:
        if len(found) > 1:
            raise SymridgeError("several sheets list students. Save the right one by itself")
        if found:
            rows, at = found[0]
            return _distinct(_students(rows[at][1], rows[at + 1 :], wanted))
        if id_column is not None:
            raise SymridgeError(f"there is no column {quoted(id_column)}")
        rows = next(filter(None, tables), [])
        if rows and len(rows[0][1]) == 1 and _heading(rows[0][1][0]) in _NAMES:
            return _distinct(_students(rows[0][1], rows[1:], _NAMES))
        return _distinct(_without_header(rows))
    except SymridgeError as error:
        raise SymridgeError(f"In the roster {path}, {error}.") from None


def _tables(path: Path, encoding: str | None) -> list[list[Row]]:
    """A table of numbers shows its delimiter by them, but a roster may have none."""
    sheets = read_sheets(path, encoding)
    if max(len(sheet.rows) for sheet in sheets) > _MOST_ROWS:
        raise LimitError(f"The roster {path} is too long: the limit is {MAX_VARIANTS:,} students.")
    if sheets[0].name:
        return [sheet.rows for sheet in sheets]
    text, splits = decoded(path.read_bytes(), encoding, path), []
    text = re.sub(r'^"?sep=."?', "", text, flags=re.IGNORECASE)
    for delimiter in "\t;,|":
        with suppress(SymridgeError):
            rows = text_sheet(f"sep={delimiter}\n{text}", str(path)).rows
            splits.append([(line - 1, cells) for line, cells in rows])

    def fit(rows: list[Row]) -> tuple[bool, int]:
        widths = Counter(len(cells) for _, cells in rows[:SAMPLE_ROWS] if len(cells) > 1)
        return _header_row(rows, _IDS + _NAMES) is not None, max(widths.values(), default=0)

    return [max(splits, key=fit, default=[])]


def _heading(cell: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", cell).casefold()))


def _tidied(cell: str) -> str:
    """Without the invisible characters that come with copying from a page."""
    visible = re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", cell)
    return " ".join(unicodedata.normalize("NFC", harmless(visible)).split())


def _header_row(rows: Sequence[Row], wanted: Sequence[str]) -> int | None:
    """The row near the top with the most known headings, so that a title is passed over."""
    known = {*wanted, *_IDS, *_NAMES, *_FIRST_NAMES, *_LAST_NAMES}
    headings = [set(map(_heading, cells)) for _, cells in rows[:30]]
    places = [at for at, row in enumerate(headings) if not row.isdisjoint(wanted)]
    return max(places, key=lambda at: len(headings[at] & known), default=None)


def _students(
    header: Sequence[str], rows: Sequence[Row], wanted: Sequence[str]
) -> Iterable[tuple[int, Student]]:
    headings = list(map(_heading, header))
    rows = [row for row in rows if any(row[1]) and list(map(_heading, row[1])) != headings]
    rows = [row for row in rows if _heading(row[1][0]) not in _NO_STUDENTS]
    rows = [row for row in rows if not _is_remark(row[1])]
    table = [[*cells, *[""] * len(header)] for _, cells in rows]

    def column(names: Sequence[str]) -> int | None:
        places = (headings.index(name) for name in names if name in headings)
        return next((at for at in places if any(cells[at] for cells in table)), None)

    if (ids := column(wanted)) is None:
        raise SymridgeError("no student has an id" if rows else "there are no students")
    first, last, email = column(_FIRST_NAMES), column(_LAST_NAMES), column(_EMAILS)
    parts = [column(_NAMES)] if None in (first, last) or first == last else [first, last]
    parts = [first, last] if parts == [None] else parts
    for (line, whole), cells in zip(rows, table, strict=True):
        if any(whole[len(header) :]):
            raise SymridgeError(
                f"line {line} has more cells than the header. Put quotation marks around a name "
                "with a comma"
            )
        name = " ".join(cells[at] for at in parts if at is not None).strip()
        if not cells[ids]:
            if not name and (email is None or not cells[email]):
                continue
            raise SymridgeError(
                f"line {line} ({quoted(name or cells[email or 0])}) has nothing under "
                f"{quoted(header[ids])}. Fill it in, delete the line, or name another --id-column"
            )
        name = "" if name == cells[ids] else name
        yield line, Student(_id(cells[ids], line), name, "" if email is None else cells[email])


def _is_remark(cells: Sequence[str]) -> bool:
    first, is_alone = cells[0], not any(cells[1:])
    return (
        first.startswith(("# ", "```"))
        or _heading(first) == "total"
        or (is_alone and ": " in first)
    )


def _without_header(rows: Sequence[Row]) -> Iterable[tuple[int, Student]]:
    """Ids and then names, if each id has a digit or is an address, as no heading does."""
    rows = [row for row in rows if any(row[1]) and not _is_remark(row[1])]
    if not rows or not all(re.fullmatch(r"\S*[0-9@]\S*", cells[0]) for _, cells in rows):
        raise SymridgeError(
            "no column is headed id, student id, username or email. Name the one with the ids "
            "with --id-column"
        )
    for line, (id, *rest) in rows:
        name = " ".join(cell for cell in rest if not re.search("[0-9@]", cell)).strip()
        yield line, Student(_id(id, line), name, next((c for c in rest if "@" in c), ""))


def _id(cell: str, line: int) -> str:
    if _ROUNDED.fullmatch(cell):
        raise SymridgeError(
            f"the id {quoted(cell)} in line {line} was rounded by a spreadsheet. Export the roster "
            "again, and do not save it from the spreadsheet"
        )
    inner = _KEPT_AS_TEXT.fullmatch(cell) or _WITH_POINT.fullmatch(cell)
    return next(filter(None, inner.groups()), cell) if inner else cell


def _distinct(students: Iterable[tuple[int, Student]]) -> list[Student]:
    """A student who is listed twice by id and name, as in two groups, gets one sheet."""
    seen: dict[str, tuple[int, Student]] = {}
    for line, student in students:
        if max(map(len, (student.id, student.name, student.email))) > _LONGEST_CELL:
            raise SymridgeError(f"a cell in line {line} has more than {_LONGEST_CELL} characters")
        earlier, other = seen.setdefault(likeness(student.id), (line, student))
        if other.id != student.id:
            raise SymridgeError(
                f"the ids {quoted(other.id)} and {quoted(student.id)} in lines {earlier} and "
                f"{line} differ only in case or leading zeros, so their files could be confused"
            )
        if other is not student and (other != student or not student.name):
            raise SymridgeError(f"lines {earlier} and {line} have the same id, {quoted(other.id)}")
    return [student for _, student in seen.values()]
