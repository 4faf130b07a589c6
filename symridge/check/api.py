"""`symridge.check`: from a text, files or folders to a report."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol
lazy import signal
lazy from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
lazy from multiprocessing import current_process, get_context
lazy from traceback import extract_tb

from symridge.check.checker import directive_problems, rule_on
from symridge.check.reading.source import SUFFIXES, read_source
from symridge.check.report.report import Report
from symridge.check.report.steps import CheckedFile, checked_file, unchecked_file
from symridge.errors import LimitError, SymridgeError
from symridge.inference.prose.given import read_given
from symridge.inference.statements import Statement
from symridge.limits import MAX_WORKED_COLUMNS, MAX_WORKED_ROWS
from symridge.numeric.convert import to_term
from symridge.terms.build import rational
from symridge.terms.nodes import Term
from symridge.workers import can_fork, cores

AnyPath = str | os.PathLike[str]

_FILE_NAME = re.compile(r"(?:[A-Za-z]:)?[^\n\0$=^{}]{1,1000}")
_BYTES_WORTH_SHARING = 4_000
"""With less than this beside the largest file, starting processes costs more than it saves."""


class Data(Protocol):
    """What a check needs of a `Ridge`."""

    @property
    def design(self) -> Any: ...
    @property
    def response(self) -> Any: ...
    @property
    def lam(self) -> Any: ...


def check(
    source: str | os.PathLike[str] | Iterable[AnyPath],
    given: str | Iterable[str] = (),
    macros: AnyPath | Iterable[AnyPath] = (),
    data: Data | None = None,
    *,
    encoding: str | None = None,
    jobs: int | None = None,
) -> Report:
    r"""Check each step of a text, of a `pathlib.Path` to a file or folder, or of a list of paths.

    `given` are facts such as "W symmetric". `macros` are files of \newcommand definitions.
    `data` is a `Ridge`, whose X, y and λ are used in the lines that contain numbers.
    Several files are shared among `jobs` processes: by default one a core, if Python can fork.
    """
    facts = _several(given, str, "Each fact is text, such as 'W symmetric'.")
    statements = tuple(statement for fact in facts for statement in read_given(fact))
    settings = _Settings(statements, _paths(macros, "macros"), _numbers(data), encoding)
    if isinstance(source, str):
        _refuse_file_name(source)
        return Report([settings.check(source)])

    paths = _paths(source, "what is checked")
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    if not files:
        raise SymridgeError("There is nothing to check: the list of paths is empty.")
    if len(paths) == 1 and not paths[0].is_dir():
        return Report([settings.check(paths[0])])
    read_source("", settings.macros, encoding)  # A fault in the macros is no one file's fault.
    checked = _check_all(files, settings, jobs)
    return Report(_without_parts(checked, named=paths) or checked)


@dataclass(frozen=True)
class _Settings:
    given: tuple[Statement, ...]
    macros: tuple[Path, ...]
    numbers: Mapping[str, Term] | None
    encoding: str | None

    def check(self, what: Path | str) -> CheckedFile:
        source = read_source(what, self.macros, self.encoding)
        try:
            rulings = rule_on(source, self.given, self.numbers)
        except SymridgeError:
            raise
        except Exception as error:  # A traceback would end with status 1, which blames the author.
            return unchecked_file(source.path, _own_fault(error), source.files)
        return checked_file(source, rulings, source.problems + directive_problems(source))

    def check_one_of_many(self, path: Path) -> CheckedFile:
        try:
            if path.is_dir():
                return unchecked_file(path, "this folder has no file that symridge can read")
            return self.check(path)
        except Exception as error:
            cause = str(error) if isinstance(error, SymridgeError) else _own_fault(error)
            return unchecked_file(path, cause)


def _own_fault(error: Exception) -> str:
    frame = extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}:{frame.lineno}"
    return f"symridge itself failed on this file, with {type(error).__name__} at {where}"


def _several(value: Any, kind: Any, complaint: str) -> list[Any]:
    is_one = isinstance(value, kind) or not isinstance(value, Iterable)
    items = [value] if is_one else list(value)
    if not all(isinstance(item, kind) for item in items):
        raise SymridgeError(complaint)
    return items


def _paths(value: Any, role: str) -> tuple[Path, ...]:
    names = _several(value, str | os.PathLike, f"Give {role} as a path or a list of paths.")
    paths = tuple(Path(os.path.expanduser(name)) for name in names)
    for path in paths:
        if not os.path.exists(path):
            raise SymridgeError(f"Cannot read {path}: there is no such file or folder.")
    return paths


def _refuse_file_name(text: str) -> None:
    name = text.strip()
    if _FILE_NAME.fullmatch(name) and (
        os.path.exists(os.path.expanduser(name))
        or (name.lower().endswith(SUFFIXES) and " " not in name)
    ):
        raise SymridgeError(
            f"A str is checked as text, but {name!r} names a file or folder. "
            f"Pass pathlib.Path({name!r}) to check what is in it."
        )


def _numbers(data: Data | None) -> dict[str, Term] | None:
    if data is None:
        return None
    try:
        design, response, lam = data.design, data.response, data.lam
    except AttributeError:
        raise SymridgeError("The data are a Ridge, such as Ridge(X, y, lam=2).") from None
    if design.nrows() > MAX_WORKED_ROWS or design.ncols() > MAX_WORKED_COLUMNS:
        raise LimitError(
            f"A check takes data of at most {MAX_WORKED_ROWS:,} rows and {MAX_WORKED_COLUMNS} "
            f"columns, and X is {design.nrows():,}×{design.ncols():,}."
        )
    numbers = {"X": to_term(design), "y": to_term(response)}
    return numbers if lam is None else numbers | {"lambda": rational(lam)}


def is_document(path: Path) -> bool:
    """Whether a file of this name is checked when its folder is."""
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".")


def _files(path: Path) -> list[Path]:
    """A folder with no document stands for itself, and is reported as unchecked."""
    return (sorted(_documents_in(path)) if path.is_dir() else []) or [path]


def _documents_in(folder: Path) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from filter(is_document, (Path(parent, name) for name in names))
    yield from (Path(error.filename) for error in unreadable)


def _without_parts(checked: list[CheckedFile], named: Sequence[Path]) -> list[CheckedFile]:
    """Leave out a file that is only in the folder as another's input, or as macros."""
    parts = {part.resolve() for file in checked for part in file.sources if part != file.path}
    return [f for f in checked if f.path in named or not (f.path and f.path.resolve() in parts)]


def _check_all(files: list[Path], settings: _Settings, jobs: int | None) -> list[CheckedFile]:
    # A process that is not forked runs the caller's script again, so only `jobs` starts one.
    workers = min(len(files), jobs or (cores() if can_fork() else 1))
    sizes = {file: os.path.getsize(file) if os.path.isfile(file) else 0 for file in files}
    done: dict[Path, CheckedFile] = {}
    if workers > 1 and sum(sizes.values()) - max(sizes.values()) >= _BYTES_WORTH_SHARING:
        queue = sorted(files, key=sizes.__getitem__, reverse=True)
        done = _in_processes(queue, settings, workers, "fork" if can_fork() else "spawn")
    return [done.get(file) or settings.check_one_of_many(file) for file in files]


def _diagnosed(settings: _Settings, file: Path) -> CheckedFile:
    checked = settings.check_one_of_many(file)
    return replace(checked, steps=[step.diagnosed() for step in checked.steps])


def _in_processes(
    files: list[Path], settings: _Settings, workers: int, start: str
) -> dict[Path, CheckedFile]:
    """The files that the processes got through, which is none where they cannot be started."""
    done: dict[Path, CheckedFile] = {}
    if current_process().daemon:
        return done
    with suppress(BrokenExecutor, NotImplementedError, OSError):
        end_quietly = signal.SIGINT, signal.SIG_DFL
        with ProcessPoolExecutor(workers, get_context(start), signal.signal, end_quietly) as pool:
            # `map` would cancel its futures on Ctrl-C, while the broken pool is failing them.
            futures = {file: pool.submit(_diagnosed, settings, file) for file in files}
            done.update((file, future.result()) for file, future in futures.items())
    return done
