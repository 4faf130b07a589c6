"""A LaTeX fragment to paste or input. It defines no macros, and needs amsmath and amssymb."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise

from symridge.document.alignment import needs_alignment, no_taller_than, tex_formula, tex_rows
from symridge.document.fitting import Fitted, Medium, as_records, excerpt, pagefuls, split_columns
from symridge.document.model import (
    Argument,
    Block,
    Bullets,
    Display,
    Document,
    Figure,
    Finding,
    Heading,
    Inline,
    Paragraph,
    Sentence,
    Table,
)
from symridge.document.remembering import by_identity
from symridge.document.verdicts import mark_of
from symridge.notation.boxes import Box
from symridge.notation.breaking import wrap
from symridge.notation.escaping import clusters, harmless, latex_text
from symridge.notation.latex import box_latex, to_latex
from symridge.notation.layout import layout
from symridge.notation.widths import lines_tall, text_ems
from symridge.terms.nodes import Words

HOST_WIDTH = 32.5
"""In ems: the narrowest text of the standard classes, at any of their sizes."""

TITLE_SHARE = 0.6
"""How much of the width is left to text in the large type of a title or a heading."""

_LIST_INDENT = 2.5
_VERDICT_MARGIN = 3.5
_LONG_WORD = 12
_SHORT_DISPLAY = 6
"""In lines."""
_LINES_IN_ONE_PIECE = 25
"""The most that is set as one block, which no page break can enter."""

_SETTINGS = (
    r"\allowdisplaybreaks \sloppy \emergencystretch=8em"
    "\n"
    r"\clubpenalty=10000 \widowpenalty=10000 \displaywidowpenalty=10000"
    r" \relpenalty=5000 \binoppenalty=5000"
    "\n"
    r"\setlength{\parindent}{0pt} \setlength{\parskip}{0.6em} \setlength{\fboxsep}{0.55em}"
)
_TYPED = {" ": r"\ ", **{c: rf"\symbol{{{ord(c)}}}" for c in '\\{}_^~$<>|"'}}
_SIGNS = {"good": r"$\checkmark$", "neutral": r"$\bullet$", "doubtful": "?", "bad": r"$\times$"}

_PAPER = Medium(by_identity(no_taller_than(34).measure))


def write(document: Document) -> str:
    title = Page(HOST_WIDTH * TITLE_SHARE).sentence(document.title)
    blocks = tuple(block for block in document.blocks if not isinstance(block, Figure))
    return Page(HOST_WIDTH).body(title and rf"\section*{{{title}}}", blocks)


def macro_definitions(document: Document) -> str:
    """For the preamble of a whole file. A course may take over a name that LaTeX has."""
    return "".join(
        rf"\providecommand{{{symbol.macro}}}{{}}\renewcommand{{{symbol.macro}}}"
        f"{{{to_latex(replace(symbol, macro=''))}}}\n"
        for symbol in document.macros
    )


def picture(figure: Figure, size: str) -> str:
    r"""The path starts from the file that names it, wherever that was \input from."""
    folder = r"\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi "
    return rf"\includegraphics[{size},keepaspectratio]{{{folder}{figure.file}}}"


def _pieces(text: str) -> list[str]:
    letters = clusters(text)
    return ["".join(letters[at : at + 4]) for at in range(0, len(letters), 4)]


@lru_cache(maxsize=4096)
def _breakable(text: str) -> str:
    """Escaped text, in which a very long word or number may break."""
    return " ".join(
        r"\allowbreak{}".join(map(latex_text, _pieces(word)))
        if text_ems(word) > _LONG_WORD
        else latex_text(word)
        for word in harmless(text).split(" ")
    )


def _typed(text: str, underlined: bool = False) -> str:
    """Breakable text for the typewriter font, which has each ASCII character in its own place."""
    pieces = [
        "".join(_TYPED.get(letter) or latex_text(letter) for letter in clusters(piece))
        for piece in _pieces(text)
    ]
    if underlined:
        pieces = [rf"\underline{{\vphantom{{y}}\smash{{{piece}}}}}" for piece in pieces]
    return "".join(rf"\allowbreak{{}}{piece}" for piece in pieces)


def _environment(name: str, body: str, argument: str = "") -> str:
    return f"\\begin{{{name}}}{argument}\n{body}\n\\end{{{name}}}"


def _tied(rows: Sequence[Fitted]) -> set[int]:
    """No page ends within a short display, nor within one broken line that a page can hold."""
    starts = [place for place, fitted in enumerate(rows) if not fitted.continues]
    if _height(rows) <= _SHORT_DISPLAY:
        starts = [0]
    runs = (range(start, end) for start, end in pairwise([*starts, len(rows)]))
    whole = (run for run in runs if _height(rows[run.start : run.stop]) <= _LINES_IN_ONE_PIECE)
    return {place for run in whole for place in run[1:]}


def _height(rows: Sequence[Fitted]) -> float:
    return sum(max(lines_tall(fitted.left), lines_tall(fitted.right)) for fitted in rows)


def displayed(rows: Sequence[Fitted], boxed: bool, tied: Container[int] = ()) -> str:
    if needs_alignment(rows) and not boxed:
        return _environment("align*", tex_rows(rows, tied=tied))
    return f"\\[\n{tex_formula(rows, boxed)}\n\\]" if rows else "%"


def _guarded(latex: str) -> str:
    r"""After \item or \\, TeX takes a square bracket or a star for an option."""
    return "{}" + latex if latex.lstrip().startswith(("[", "*")) else latex


@dataclass(frozen=True)
class Page:
    room: float
    """The width of the text, in ems."""
    stacked: bool = True
    """Whether a fraction within a line of text is stacked, and so small."""

    def less(self, taken: float) -> Page:
        return replace(self, room=self.room - taken)

    def body(self, title: str, blocks: tuple[Block, ...]) -> str:
        """The blocks in a group, so that their settings end with them."""
        parts = f"\\begingroup\n{_SETTINGS}", title, self.blocks(blocks), "\\endgroup\n"
        return "\n\n".join(filter(None, parts))

    @by_identity
    def inline(self, piece: Inline) -> str:
        if isinstance(piece, str | Words):
            return _breakable(piece if isinstance(piece, str) else piece.text)
        return self.formula(layout(piece, self.stacked))

    def formula(self, box: Box) -> str:
        return " ".join(f"${box_latex(line)}$" for line in wrap(box, self.room - 4, _PAPER.measure))

    def sentence(self, sentence: Sentence) -> str:
        return "".join(map(self.inline, sentence))

    def blocks(self, blocks: Iterable[Block]) -> str:
        pieces: list[str] = []
        for kind, run in groupby(blocks, type):
            if kind is Argument:
                steps = "\n\n".join(map(self.less(_LIST_INDENT).block, run))
                margin = f"\\setlength{{\\rightskip}}{{{_VERDICT_MARGIN}em}}\n"
                pieces += "\n\n", _environment("enumerate", margin + steps)
                continue
            for block in run:
                # A display continues the paragraph that leads to it, and stays on its page.
                pieces += "\n" if kind is Display else "\n\n", self.block(block)
        return "".join(pieces[1:])

    def block(self, block: Block) -> str:
        match block:
            case Heading(text, major):
                level = "section" if major else "subsection"
                return rf"\{level}*{{{Page(self.room * TITLE_SHARE).sentence(text)}}}"
            case Figure(_, caption):
                image = picture(block, r"width=0.8\linewidth,height=7cm")
                shown = f"\\centering {image}\\par\\smallskip\n\\small {self.sentence(caption)}"
                whole = _environment("minipage", shown, r"{0.9\linewidth}")
                return _environment("center", whole) if block.file else ""
            case Paragraph(text):
                return self.sentence(text)
            case Bullets(items):
                return self.bullets(map(self.less(_LIST_INDENT).sentence, items))
            case Display():
                return self.display(block)
            case Argument(number, reason, display, verdict):
                font = r"\bfseries" if mark_of(verdict).is_prominent else r"\footnotesize\itshape"
                mark = rf"\makebox[{_VERDICT_MARGIN}em][r]{{{font} {latex_text(verdict)}}}"
                label = rf"\nobreak\hfill\rlap{{{mark}}}"
                said = self.less(_VERDICT_MARGIN).sentence(reason)
                head = rf"\item[\textbf{{{number}.}}] {said}{label}"
                return f"{head}\n{self.display(display)}"
            case Table():
                return self.table(block)
            case Finding():
                return self.finding(block)

    def bullets(self, items: Iterable[str]) -> str:
        body = "\n".join(rf"\item {_guarded(item)}" for item in items)
        return _environment("itemize", f"\\setlength{{\\itemsep}}{{0pt}}\n{body}") if body else ""

    @by_identity
    def display(self, display: Display) -> str:
        rows = _PAPER.display(display, self.room - 1.2 * display.boxed)
        boxed = display.boxed and _height(rows) <= _LINES_IN_ONE_PIECE
        return displayed(rows, boxed, _tied(rows) if len(rows) > 1 else ())

    @by_identity
    def table(self, table: Table) -> str:
        cells = replace(_PAPER, stacked=False)
        parts = split_columns(table, self.room - 1, 1.2, lambda c: cells.measure(cells.sentence(c)))
        if parts is None:
            inner = replace(self.less(_LIST_INDENT), stacked=False)
            records = (map(inner.sentence, record) for record in as_records(table))
            items = self.bullets("\\newline\n".join(record) for record in records)
            return _environment("flushleft", items)
        return "\n\n".join(
            self.tabular(piece) for part in parts for piece in pagefuls(part, _LINES_IN_ONE_PIECE)
        )

    def tabular(self, table: Table) -> str:
        cell = replace(self, room=2 * self.room, stacked=False)

        def line(cells: tuple[Sentence, ...]) -> str:
            return _guarded(" & ".join(map(cell.sentence, cells))) + " \\\\\n"

        head = line(table.header) + "\\hline\n" if table.header else ""
        body = f"\\hline\n{head}{''.join(map(line, table.rows))}\\hline"
        columns = "l" * max(map(len, (table.header, *table.rows)))
        tabular = _environment("tabular", body, f"{{{columns}}}")
        # A taller strut makes the rows airy without redefining \arraystretch.
        strut = r"\setbox\strutbox=\hbox{\rule[-0.45em]{0pt}{1.6em}}"
        # Unlike a center environment, this stays on the page of the line that leads to it.
        return f"\\nopagebreak\\smallskip{{\\centering {strut}\n{tabular}\\par}}\\medskip"

    def finding(self, finding: Finding) -> str:
        mark = mark_of(finding.verdict)
        place = _typed(finding.place)
        verdict = f"{_SIGNS[mark.tone]}~{latex_text(finding.verdict)}"
        inner = self.less(2 * _LIST_INDENT)
        if mark.is_prominent:
            head = rf"\textbf{{\boldmath {verdict}}}\quad\texttt{{{place}}}"
        else:
            head = rf"\makebox[5em][l]{{{verdict}}}{{\small\texttt{{{place}}}}}"
        parts = []
        if finding.display:
            rows = _PAPER.display(finding.display, inner.room)
            if mark.is_prominent or needs_alignment(rows):
                head += "\n" + self.display(finding.display)
            elif rows:
                head += rf"\quad $\displaystyle {tex_rows(rows)}$"
        if finding.marked:
            before, inside, after = excerpt(finding.source, finding.marked, int(inner.room * 2))
            source = _typed(before) + _typed(inside, underlined=True) + _typed(after)
            parts.append(rf"{{\small\texttt{{{source}}}}}")
        parts += [inner.blocks(finding.details)] if finding.details else []
        body = head + ("\n" + _environment("quote", "\n\n".join(parts)) if parts else "")
        if mark.tone == "bad":
            rule = r"\rule{\linewidth}{0.8pt}"
            body = f"{rule}\\par\\nopagebreak\n{body}\n\\par\\nopagebreak{rule}"
        return rf"{{\raggedright {body}\par}}"
