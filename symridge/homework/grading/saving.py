"""Writing the marks and the pages, without losing what a person has changed in them."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from symridge.document import formats
from symridge.document.model import Document
from symridge.errors import SymridgeError
from symridge.homework.grading.matching import HandIn

_RECORD = ".written.json"
"""In the folder of pages: the digest of each file as it was written."""
_MARKS = ""
"""The record's name for the table of marks."""
_OTHER_NAMES = {"pdf": ".pdf", "latex": ".tex"}


def suffix_of(format: str) -> str:
    known = {name: ends[0] for name, ends in formats.FORMATS.items() if ends} | _OTHER_NAMES
    if format not in known:
        raise SymridgeError(f"There is no page format {format!r}. Choose from {', '.join(known)}.")
    return known[format]


def content(document: Document, suffix: str) -> bytes:
    if suffix == ".pdf":
        return formats.compiled(document, suffix)
    return formats.render(document, formats.format_of(f"page{suffix}")).encode()


def page_names(handins: Iterable[HandIn], suffix: str) -> list[str]:
    names: dict[str, str] = {}
    for handin in handins:
        stem = re.sub(r"[^\w@.+-]", "_", handin.variant.file or handin.variant.id).lstrip(".")[:100]
        name, copy = f"{stem or '_'}{suffix}", 1
        while name.casefold() in names:
            name = f"{stem}-{(copy := copy + 1)}{suffix}"
        names[name.casefold()] = name
    return list(names.values())


class Destination:
    def __init__(self, marks: Path, pages: Path | None, force: bool) -> None:
        if marks.suffix.lower() != ".csv":
            raise SymridgeError(f"The marks go in a CSV file, so end {marks} in .csv.")
        self.marks, self.force = marks, force
        self.pages = pages or marks.with_name(f"{marks.stem}-feedback")
        if not marks.parent.is_dir() or marks.is_dir():
            cause = "it is a folder" if marks.is_dir() else f"there is no folder {marks.parent}"
            raise SymridgeError(f"Cannot write {marks}: {cause}.")
        if self.pages.exists() and not self.pages.is_dir():
            raise SymridgeError(f"Cannot write the feedback in {self.pages}: it is not a folder.")

    def _recorded(self) -> dict[str, list[str]]:
        with suppress(OSError, ValueError, AttributeError, TypeError):
            record = json.loads((self.pages / _RECORD).read_bytes())
            return {name: list(each) for name, each in record.items() if Path(name).name == name}
        return {}

    def _path(self, name: str) -> Path:
        return self.marks if name == _MARKS else self.pages / name

    def _is_changed(self, name: str, record: Mapping[str, list[str]]) -> bool:
        path = self._path(name)
        try:
            return path.exists() and _digest(path.read_bytes()) not in record.get(name, ())
        except OSError as error:
            raise SymridgeError(f"Cannot read {path}: {error.strerror}.") from None

    def protect(self, pages: Sequence[str]) -> None:
        record = self._recorded()
        for name in () if self.force else (_MARKS, *pages):
            if self._is_changed(name, record):
                raise SymridgeError(
                    f"{self._path(name)} was edited, or was not written by symridge grade. Choose "
                    "another name with -o, or replace it with --force."
                )

    def write(self, marks: str, pages: Mapping[str, bytes]) -> None:
        """Each file is whole at all times, and the record owns to both its old and new content."""
        self.protect(list(pages))
        # The byte order mark is what makes Excel read the file as UTF-8.
        files, record = {**pages, _MARKS: marks.encode("utf-8-sig")}, self._recorded()
        new = {name: [_digest(written)] for name, written in files.items()}
        try:
            self.pages.mkdir(parents=True, exist_ok=True)
            self._record({name: record.get(name, []) + new.get(name, []) for name in record | new})
            for name, written in files.items():
                formats.write_file(self._path(name), written)
            for name in record.keys() - new.keys():
                if not self._is_changed(name, record):
                    self._path(name).unlink(missing_ok=True)
        except OSError as error:
            raise SymridgeError(f"Cannot write in {self.pages}: {error.strerror}.") from None
        self._record(new)

    def _record(self, digests: Mapping[str, list[str]]) -> None:
        formats.write_file(self.pages / _RECORD, json.dumps(digests, indent=0).encode())


def _digest(written: bytes) -> str:
    return sha256(written).hexdigest()
