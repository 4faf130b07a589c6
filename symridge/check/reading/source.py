"""Reading a whole document into passages."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from symridge.check.reading.chunks import ARROW, RELATION
from symridge.check.reading.delimiters import Piece, pieces
from symridge.check.reading.expansion import Expander
from symridge.check.reading.files import notebook_cells, read_text
from symridge.check.reading.latex import with_questions_headed, without_comments, without_preamble
from symridge.check.reading.markdown import without_markdown
from symridge.check.reading.places import NOTE, Marked, Place, Problem, Sheets
from symridge.check.reading.prose import plain_words, without_text_markup
from symridge.check.reading.traced import Traced
from symridge.check.reading.undelimited import found_in
from symridge.errors import Span, SymridgeError
from symridge.notation.formulas import read_formulas
from symridge.notation.passages import Directive, Passage, Prose

SUFFIXES = (".tex", ".md", ".qmd", ".rmd", ".ipynb", ".txt", ".markdown")
"""The kinds of file that are read, in lower case."""

_IS_LATEX = re.compile(r"\\(?:documentclass|(?:sub)*section|item|begin\{document)\b|^[ \t]*%", re.M)
_IS_MARKDOWN = re.compile(r"^```|<!--", re.MULTILINE)
_UNFINISHED = re.compile(rf"(?<![\^_])(?:{RELATION}|{ARROW}|[-+−]|\\cdot|\\times)(?:\s|\\\\)*$")
_CONTINUES = re.compile(r"(?:[\s&]|\\q?quad)*(?:\+|\\cdot\b|\\times\b|[-−](?!.*=))", re.DOTALL)
_OPENS_WITH_SIGN = re.compile(rf"\s*(?:{RELATION})")


@dataclass(frozen=True)
class Source:
    """A document as read. Every span in it is one that `locate` and `excerpt` understand."""

    path: Path | None
    passages: list[Passage]
    problems: list[Problem]
    _text: Traced = field(repr=False)
    _sheets: Sheets = field(repr=False)

    def locate(self, offset: int) -> Place:
        if not self._text:
            return Place(self.path, 1, 1)
        return self._sheets.place(self._text.origin(offset)[0])

    def excerpt(self, span: Span) -> str:
        """What the author wrote there, with macros as they were typed."""
        part = self._text[slice(*span)]
        if not part:
            return ""
        start, end = min(part.starts), max(part.ends)
        sheet = self._sheets.at(start)
        if end > sheet.start + len(sheet.text):
            return part.text
        return sheet.text[start - sheet.start : end - sheet.start]

    def expanded(self, span: Span) -> str:
        """The text there as it was read, which needs none of the author's macros."""
        return self._text.text[slice(*span)].replace(NOTE, "")

    def line_text(self, place: Place) -> str:
        cell, line = place.cell or (None, place.line)
        sheets = (s for s in self._sheets.sheets if (s.path, s.cell) == (place.path, cell))
        return next((sheet.line(line) for sheet in sheets), "")

    def marked(self, span: Span) -> Marked:
        """The line on which the span starts."""
        place = self.locate(span[0])
        line, start = self.line_text(place), place.column - 1
        return Marked(place, line, (start, min(start + len(self.excerpt(span)), len(line))))

    @property
    def files(self) -> tuple[Path, ...]:
        """Every file that was read: this one, its inputs and its macros."""
        return tuple(dict.fromkeys(sheet.path for sheet in self._sheets.sheets if sheet.path))


def read_source(
    source: Path | str, macros: Sequence[Path] = (), encoding: str | None = None
) -> Source:
    """Read a file, or a text of LaTeX, Markdown or plain mathematics."""
    path = source if isinstance(source, Path) else None
    sheets = Sheets()
    expander = Expander(sheets, path, encoding)
    for file in macros:
        expander.read(file)
    return _source(path, expander, *_parts(source, expander))


def read_alone(path: Path, respelled: Callable[[Traced], Traced] = lambda text: text) -> Source:
    """Read a file that is not trusted: it takes in no other. `respelled` sees its text first."""
    sheets, text, suffix = Sheets(), read_text(path, None), path.suffix.lower()
    expander = Expander(sheets, None, None)
    raw = notebook_cells(path, text, sheets) if suffix == ".ipynb" else [sheets.add(path, text)]
    is_latex = suffix == ".tex"
    return _source(path, expander, _expanded(map(respelled, raw), expander, is_latex), is_latex)


def _source(path: Path | None, expander: Expander, parts: list[Traced], is_latex: bool) -> Source:
    sheets = expander.sheets
    found = [
        piece
        for number, part in enumerate(parts)
        for piece in _pieces(part.between("\n\n" * bool(number), ""), sheets, is_latex)
    ]
    text = Traced.join(piece.text for piece in found)
    passages, offset = list[Passage](), 0
    for piece in found:
        passages += _passages(piece, offset)
        offset += len(piece.text)
    problems = []
    for note in re.finditer(NOTE, text.text):
        origin = text.starts[note.start()]
        if origin in sheets.problems:
            problems.append(Problem(sheets.problems[origin], note.span()))
        elif origin in sheets.directives:
            passages.append(Directive(expander.expand(sheets.directives[origin]).text, note.span()))
    passages.sort(key=lambda passage: passage.span[0])
    return Source(path, passages, problems, text, sheets)


def _parts(source: Path | str, expander: Expander) -> tuple[list[Traced], bool]:
    """The text, or that of each cell, with macros expanded; and whether it is LaTeX."""
    sheets = expander.sheets
    if isinstance(source, str):
        raw = [sheets.add(None, source)]
        if _IS_LATEX.search(source) and not _IS_MARKDOWN.search(source):
            return _expanded(raw, expander, is_latex=True), True
    elif (suffix := source.suffix.lower()) not in SUFFIXES:
        kinds = ".tex, .md, .qmd, .Rmd, .ipynb or .txt"
        raise SymridgeError(f"Cannot check {source}: the name must end in {kinds}.")
    elif suffix == ".tex":
        return [without_preamble(expander.read(source))], True
    elif suffix == ".ipynb":
        raw = notebook_cells(source, read_text(source, expander.encoding), sheets)
    else:
        raw = [sheets.add(source, read_text(source, expander.encoding))]
    return _expanded(raw, expander, is_latex=False), False


def _expanded(raw: Iterable[Traced], expander: Expander, is_latex: bool) -> list[Traced]:
    sheets = expander.sheets
    if is_latex:
        return [without_preamble(expander.expand(without_comments(part, sheets))) for part in raw]
    return [expander.expand(without_markdown(part, sheets)) for part in raw]


def _pieces(document: Traced, sheets: Sheets, is_latex: bool) -> list[Piece]:
    delimited = list(pieces(with_questions_headed(document), sheets, is_latex))
    found: list[Piece] = []
    for number, piece in enumerate(delimited):
        if piece.kind != "text":
            found.append(piece)
            continue
        beside = [0 <= n < len(delimited) and delimited[n].kind == "inline" for n in
                  (number - 1, number + 1)]  # fmt: skip
        found.extend(found_in(without_text_markup(piece.text), *beside))
    return [_merged(group) for group in _groups(found)]


def _groups(found: list[Piece]) -> Iterator[list[Piece]]:
    """Pieces of mathematics go together where one formula runs over several of them."""
    group: list[Piece] = []
    blanks: list[Piece] = []
    for piece in found:
        if piece.kind == "text" and not piece.text.text.strip() and group:
            blanks.append(piece)
            continue
        if group and piece.kind != "text" and _runs_on(group[-1], blanks, piece):
            group.append(piece)
        else:
            yield from ([group] if group else []) + [[blank] for blank in blanks]
            group = [] if piece.kind == "text" else [piece]
            if not group:
                yield [piece]
        blanks = []
    yield from ([group] if group else []) + [[blank] for blank in blanks]


def _runs_on(last: Piece, blanks: list[Piece], piece: Piece) -> bool:
    in_one_paragraph = sum(blank.text.text.count("\n") for blank in blanks) < 2
    return bool(
        _UNFINISHED.search(last.text.text[-40:])
        or _CONTINUES.match(piece.text.text)
        or (in_one_paragraph and last.kind == "inline" and _OPENS_WITH_SIGN.match(piece.text.text))
    )


def _merged(group: list[Piece]) -> Piece:
    if len(group) == 1:
        return group[0]
    rows = [group[0].text, *(piece.text.between(r" \\ ", "") for piece in group[1:])]
    is_inline = all(piece.kind == "inline" for piece in group)
    return Piece("inline" if is_inline else "display", Traced.join(rows))


def _passages(piece: Piece, offset: int) -> Sequence[Passage]:
    text = piece.text.text
    if piece.kind != "text":
        return read_formulas(text, offset, inline=piece.kind == "inline")
    return [
        Prose(words, (offset + run.start(), offset + run.end()))
        for run in re.finditer(f"[^{NOTE}]+", text)
        if (words := plain_words(run[0]))
    ]
