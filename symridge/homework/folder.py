"""A homework's folder. Nothing in it changes until every new file is ready."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from symridge.errors import SymridgeError
from symridge.homework.key import KEY_NAME, Key, read_key, write_key
from symridge.homework.students import Student

SHEETS, SOLUTIONS, MOODLE_NAME = "sheets", "solutions", "moodle.xml"
SUFFIXES = {"latex": ".tex", "markdown": ".md", "html": ".html", "pdf": ".pdf"}
ADVICE = "Choose another folder, or pass --force to replace it."

_OTHER_NAMES = {"article": "latex", "tex": "latex", "md": "markdown"}
_DRAFT = ".symridge-draft-"


def known_formats(names: str | Iterable[str]) -> list[str]:
    listed = names.split(",") if isinstance(names, str) else names
    formats = [_OTHER_NAMES.get(name := str(each).strip().lower(), name) for each in listed]
    for name in formats or [""]:
        if name not in SUFFIXES:
            raise SymridgeError(
                f"Sheets are written as {', '.join(SUFFIXES)}, and not as {name!r}."
            )
    return formats


def by_tex(suffix: str) -> bool:
    return suffix in (".tex", ".pdf")


def files_of(student: Student, formats: Iterable[str]) -> list[Path]:
    names = [student.file + SUFFIXES[format] for format in formats]
    return [Path(part, name) for part in (SHEETS, SOLUTIONS) for name in names]


@dataclass(frozen=True)
class Folder:
    path: Path

    def key(self, force: bool) -> Key | None:
        """That of the homework which is here. Files that no key accounts for are refused."""
        with self._writing():
            if (self.path / KEY_NAME).exists():
                try:
                    return read_key(self.path / KEY_NAME)
                except SymridgeError as error:
                    if not force:
                        raise SymridgeError(f"{error} {ADVICE}") from None
            for place in (self.path / name for name in (SHEETS, SOLUTIONS, MOODLE_NAME)):
                if not force and (place.is_file() or any(place.glob("[!.]*"))):
                    raise SymridgeError(f"{place} is there already, with no {KEY_NAME}. {ADVICE}")
        return None

    def lacks(self, file: Path | str) -> bool:
        return not (self.path / file).exists()

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A folder on the same disk, and outside the one that is published."""
        is_new, draft = not self.path.exists(), None
        try:
            with self._writing():
                self.path.mkdir(parents=True, exist_ok=True)
                draft = Path(mkdtemp(prefix=_DRAFT, dir=self.path))
                for part in SHEETS, SOLUTIONS:
                    (draft / part).mkdir()
            yield draft
        finally:
            if draft:
                shutil.rmtree(draft, ignore_errors=True)
            if is_new:
                with suppress(OSError):
                    self.path.rmdir()

    def publish(
        self, draft: Path, key: Key | None, files: Sequence[Path], stale: Iterable[Path]
    ) -> None:
        """In this order, no sheet ever stands beside the key of another homework, or beside none.

        If the run is stopped here, the next one writes the files that are missing.
        """
        with self._writing():
            for part in SHEETS, SOLUTIONS:
                (self.path / part).mkdir(exist_ok=True)
            for file in stale:
                (self.path / file).unlink(missing_ok=True)
            if key:
                write_key(key, self.path)
            for file in files:
                shutil.move(draft / file, self.path / file)
            for left in self.path.glob(f"{_DRAFT}*"):  # From a run that was killed.
                shutil.rmtree(left, ignore_errors=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            place = error.filename or self.path
            raise SymridgeError(f"Cannot write the homework: {place}: {error.strerror}.") from None
