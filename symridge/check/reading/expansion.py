r"""Expanding the author's macros, and following \input."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from symridge.check.reading.cursor import Cursor, Frame
from symridge.check.reading.definitions import DEFINERS, Macro, Macros
from symridge.check.reading.files import read_text
from symridge.check.reading.latex import without_comments
from symridge.check.reading.places import Sheets
from symridge.check.reading.traced import Traced
from symridge.errors import LimitError, Span, SymridgeError
from symridge.limits import MAX_DOCUMENT_CHARACTERS, MAX_INPUTS, MAX_MACRO_CALLS, MAX_NESTING

_COMMAND = re.compile(r"\\(?:(?:begin|end)\{[^{}]*\}|[A-Za-z]+|.)", re.DOTALL)
_STAR = re.compile(r"\*")
_PARAMETER = re.compile(r"#([1-9#])")
_BARE_FILE_NAME = re.compile(r"\s+[\w./-]+")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+\Z")
_AWAITS_ARGUMENT = re.compile(r"\\(?:[dt]?frac\s*(?:\w|\{[^{}]*\}|\\\w+)?|sqrt)\s*\Z")
_HOLDS_MATHEMATICS = re.compile(r"\$[^$]*=|\\\[|\\begin\{(?:equation|align|gather|eqnarray)")
_INPUTS = {r"\input": 1, r"\include": 1, r"\subfile": 1, r"\import": 2, r"\subimport": 2}
"""With the number of arguments that make up the path."""
_PACKAGES = (r"\usepackage", r"\RequirePackage")
_SUFFIXES = (".tex", ".sty")


class _Output:
    """Pieces of text, joined so that a command never runs into a letter after it."""

    def __init__(self) -> None:
        self.pieces: list[Traced] = []
        self.tail = ""

    def add(self, piece: Traced) -> None:
        if piece.text[:1].isalpha() and _ENDS_IN_COMMAND.search(self.tail):
            piece = piece.between(" ", "")
        self.pieces.append(piece)
        self.tail = (self.tail + piece.text[-60:])[-60:]


@dataclass
class Expander:
    sheets: Sheets
    checked: Path | None
    """The file that is checked. A text that is no file takes in no files."""
    encoding: str | None
    macros: Macros = field(default_factory=dict)
    reading: list[Path] = field(default_factory=list)
    """The files that are being read, outermost first."""
    packages: set[Path] = field(default_factory=set)
    inputs: int = 0
    added: int = 0

    def expand(self, text: Traced) -> Traced:
        cursor, output, calls = Cursor([Frame(text)]), _Output(), 0
        while cursor.frames:
            frame = cursor.frames[-1]
            match = self._next_command(frame)
            output.add(frame.text[frame.position : match.start() if match else None])
            if not match:
                cursor.frames.pop()
                continue
            cursor.move_to(match.end())
            name, start = match[0], frame.text.starts[match.start()]
            if name in DEFINERS:
                cursor.take(_STAR)
                DEFINERS[name](cursor, self.macros)
            elif name in _INPUTS or name in _PACKAGES:
                output.add(self._taken_in(name, cursor, start))
            elif (macro := self.macros[name]).is_final:
                output.add(Traced.standing_for(macro.body, (start, cursor.end)))
            else:
                calls = calls + 1 if frame.depth else 0
                body = _filled(macro, cursor, start)
                self._require_limits(name, start, frame.depth, calls, len(body))
                if _AWAITS_ARGUMENT.search(output.tail):
                    body = body.between("{", "}")
                cursor.frames.append(Frame(body, frame.depth + 1))
        return Traced.join(output.pieces)

    def _next_command(self, frame: Frame) -> re.Match[str] | None:
        for match in _COMMAND.finditer(frame.text.text, frame.position):
            name = match[0]
            if name in self.macros or name in DEFINERS or name in _INPUTS or name in _PACKAGES:
                return match
        return None

    def _require_limits(self, name: str, start: int, depth: int, calls: int, length: int) -> None:
        self.added += length
        if depth > MAX_NESTING:
            cause = f"the macro {name} calls itself, or lies more than {MAX_NESTING} macros deep"
        elif calls > MAX_MACRO_CALLS:
            cause = f"a macro here expands to more than {MAX_MACRO_CALLS:,} others"
        elif self.added > MAX_DOCUMENT_CHARACTERS:
            cause = f"macros add more than {MAX_DOCUMENT_CHARACTERS:,} characters"
        else:
            return
        raise LimitError(f"{self.sheets.place(start)}: {cause}.")

    def read(self, path: Path) -> Traced:
        """The expanded text of a LaTeX file."""
        self.inputs += 1
        if path.resolve() in self.reading:
            raise LimitError(f"{path} takes itself in, through \\input or the like.")
        if self.inputs > MAX_INPUTS or len(self.reading) > MAX_NESTING:
            raise LimitError(f"{path} is past the limit on the files that a document takes in.")
        text = self.sheets.add(path, read_text(path, self.encoding))
        self.reading.append(path.resolve())
        expanded = self.expand(without_comments(text, self.sheets))
        self.reading.pop()
        return expanded

    def _taken_in(self, command: str, cursor: Cursor, start: int) -> Traced:
        cursor.option()
        if command in _PACKAGES:
            for name in cursor.argument().text.split(","):
                self._load_package(name.strip())
            return Traced.join([])
        name = cursor.take(_BARE_FILE_NAME) or "/".join(
            cursor.argument().text.strip(' "') for _ in range(_INPUTS[command])
        )
        return self._input(name.strip(), (start, cursor.end))

    def _find(self, name: str, suffix: str) -> Path | None:
        folders = [path.parent for path in (self.checked, *self.reading[-1:]) if path]
        for path in (folder / full for folder in folders for full in (name + suffix, name)):
            try:
                if path.resolve().suffix.lower() in _SUFFIXES and path.is_file():
                    return path
            except OSError, ValueError, RuntimeError:
                continue
        return None

    def _load_package(self, name: str) -> None:
        path = self._find(name, ".sty")
        if path and path.resolve() not in (*self.packages, *self.reading):
            self.packages.add(path.resolve())
            self.read(path)

    def _input(self, name: str, origin: Span) -> Traced:
        if not self.checked:
            return self.sheets.problem(f"{name} was not read: a text takes in no files", origin)
        if not (path := self._find(name, ".tex")):
            cause = f"{name} was not read: there is no .tex or .sty file of that name"
            return self.sheets.problem(cause, origin)
        try:
            text = self.read(path)
        except LimitError:
            raise
        except SymridgeError as error:
            return self.sheets.problem(str(error), origin)
        is_inside = path.resolve().is_relative_to(self.checked.absolute().parent.resolve())
        if is_inside and path.suffix.lower() == ".tex":
            return text
        if not is_inside and _HOLDS_MATHEMATICS.search(text.text):
            cause = f"only the macros of {name} were read: it is outside this file's folder"
            return self.sheets.problem(cause, origin)
        return text[:0]


def _filled(macro: Macro, cursor: Cursor, start: int) -> Traced:
    """The macro's body with its arguments. These keep their places; the rest is at the call."""
    if macro.takes_star:
        cursor.take(_STAR)
    given = [cursor.argument() if d is None else cursor.option() for d in macro.parameters]
    origin = start, cursor.end
    output = _Output()
    for number, piece in enumerate(_PARAMETER.split(macro.body)):
        if number % 2 == 0 or piece == "#" or int(piece) > len(given):
            output.add(Traced.standing_for(piece, origin))
        elif (argument := given[int(piece) - 1]) is None:
            output.add(Traced.standing_for(macro.parameters[int(piece) - 1] or "", origin))
        else:
            output.add(argument)
    return Traced.join(output.pieces)
