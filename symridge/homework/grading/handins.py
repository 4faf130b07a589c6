"""The files in a folder of hand-ins. Links are listed, and never followed."""

import os
import re
import stat
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from symridge.check.reading.source import SUFFIXES
from symridge.errors import SymridgeError
from symridge.limits import MAX_HANDIN_BYTES

_JUNK = re.compile(
    r"""(?ix) \..* | __MACOSX | __pycache__ | thumbs\.db | desktop\.ini | ~\$.* | .*~
    | .*\.(aux|log|out|toc|fls|fdb_latexmk|synctex(\.gz)?|bbl|blg|bib|sty|cls|bak|swp|nav|snm)
    | .*:Zone\.Identifier"""
)
_TYPED_INTO_MOODLE = "onlinetext.html"


@dataclass(frozen=True)
class File:
    path: Path
    name: PurePosixPath
    """Its path inside the folder of hand-ins."""
    size: int = 0
    obstacle: str = ""
    """Why it is not read, if it is not."""


def files_in(handins: Path, leaving_out: Collection[Path] = ()) -> list[File]:
    if not handins.exists():
        raise SymridgeError(f"Cannot read {handins}: there is no such folder.")
    if handins.is_dir():
        ignored = {path.resolve() for path in leaving_out}
        found = sorted(_walk(handins.resolve(), ignored), key=lambda file: file.name)
    elif handins.suffix.lower() == ".zip":
        raise SymridgeError(f"{handins} is an archive. Unpack it, and name the folder.")
    else:
        found = [_file(handins.resolve(), PurePosixPath(handins.name))]
    if not found:
        raise SymridgeError(f"There are no hand-ins in {handins}.")
    return found


def _walk(root: Path, ignored: set[Path]) -> Iterator[File]:
    pending = [(root, PurePosixPath())]
    while pending:
        path, name = pending.pop()
        if path.is_symlink() or not path.is_dir():
            yield _file(path, name)
            continue
        try:
            inside = [each for each in path.iterdir() if each not in ignored]
        except OSError as error:
            yield File(path, name, obstacle=f"it cannot be opened ({error.strerror})")
            continue
        pending += [(p, name / _printable(p.name)) for p in inside if not _JUNK.fullmatch(p.name)]


def _printable(name: str) -> str:
    """Archives from other systems leave names that are not UTF-8."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def _file(path: Path, name: PurePosixPath) -> File:
    try:
        status = os.lstat(path)
    except OSError as error:
        return File(path, name, obstacle=f"it cannot be opened ({error.strerror})")
    if not stat.S_ISREG(status.st_mode):
        return File(path, name, obstacle="it is a link, or not a plain file")
    if path.suffix.lower() not in SUFFIXES and not path.name.endswith(_TYPED_INTO_MOODLE):
        return File(path, name, obstacle="only LaTeX, Markdown, text and notebooks are read")
    if status.st_size > MAX_HANDIN_BYTES:
        return File(path, name, obstacle=f"it is larger than {MAX_HANDIN_BYTES // 10**6} MB")
    return File(path, name, status.st_size)
