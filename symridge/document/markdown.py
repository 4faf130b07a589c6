"""Markdown that GitHub shows and that Quarto makes slides of.

GitHub reads Markdown before mathematics, so a formula holds nothing that Markdown would change.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from symridge.document.alignment import TEX, needs_alignment, tex_formula
from symridge.document.fitting import Fitted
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
from symridge.document.slides import Formula, Item, Picture, slides
from symridge.document.text import underlined_source
from symridge.document.verdicts import mark_of
from symridge.notation.boxes import NOTHING, Box, Glyph, Joint, Scripts, Text, items_of, row
from symridge.notation.escaping import harmless
from symridge.notation.latex import BROWSER, box_latex
from symridge.notation.layout import layout
from symridge.terms.nodes import Words

_WIDTH = 42
_MARKUP = re.compile(r"[\\`*_\[\]<>|~#&@^{}]|:(?=//|[a-z][a-z0-9]*:)|(?<=www)\.")
_BLOCK_OPENER = re.compile(r"^(\(?(?:[0-9]+|[A-Za-z]|[ivx]+)(?=[.)]\s)|(?=[-+=:%]))")
_AWKWARD_TEXT = re.compile(r"[#$%&_{}*\[\]`@]")
_UNTOUCHED_BY_MARKDOWN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\n": " ",
        r"\\\\(\[\w+\])?\s*": r"\\\\\n",  # GitHub keeps both backslashes only at the end of a line.
        r"\\\{": r"\\lbrace ",
        r"\\\}": r"\\rbrace ",
        r"\\,": r"\\ ",
        r"\*": r"\\ast ",
        r"(?<![A-Za-z0-9\\])_": "_ ",
        r"\]\(": "] (",
        r"\\operatorname(\{\w+\})": r"\\mathop{\\mathrm\1}",  # GitHub refuses \operatorname.
    }.items()
]
_EMPTY = Glyph("{}", "")


def _is_awkward(box: Box) -> bool:
    text = box.base if isinstance(box, Scripts) else box
    return isinstance(text, Text) and bool(_AWKWARD_TEXT.search(text.text))


@dataclass(frozen=True)
class Flavour:
    dollar: str
    """A dollar sign that opens no mathematics."""
    reads_markdown_first: bool = False
    shows_verdicts: bool = True

    def document(self, document: Document) -> str:
        title = [f"# {self.sentence(document.title)}"] if document.title else []
        return self.blocks(document.blocks, title) + "\n"

    def latex(self, latex: str) -> str:
        for pattern, replacement in _UNTOUCHED_BY_MARKDOWN * self.reads_markdown_first:
            latex = pattern.sub(replacement, latex)
        # A bare bar would end a table cell, and a formula must not end in a space.
        return re.sub(r"\\$", "", latex.replace("|", r"\vert ").strip()).rstrip()

    def text(self, text: str) -> str:
        return _MARKUP.sub(r"\\\g<0>", harmless(text)).replace("$", self.dollar)

    def in_a_line(self, box: Box) -> str:
        """Text that no escape would keep safe within a formula stands between two formulas."""
        items: list[Box | str] = []
        for item in items_of(box):
            match item:
                case Scripts(Text(text), sub, sup) if self.lifts(item):
                    items += text, Scripts(_EMPTY, sub, sup)
                case Text(text) if self.lifts(item):
                    items.append(text)
                case _:
                    items.append(item)
        parts: list[str] = []
        for is_text, run in groupby(items, lambda item: isinstance(item, str)):
            found = list(run)
            boxes = [item for item in found if not isinstance(item, str)]
            if parts and boxes and isinstance(boxes[0], Joint):
                boxes.insert(0, _EMPTY)  # So that a sign after the text is spaced as an operator.
            formula = row(*boxes)
            latex = self.latex(box_latex(formula, BROWSER)).replace("\\\\\n", r"\cr ")
            parts += map(self.text, map(str, found)) if is_text else [f"${latex}$"] * bool(latex)
        return " ".join(parts)

    def lifts(self, box: Box) -> bool:
        return self.reads_markdown_first and _is_awkward(box)

    def inline(self, piece: Inline) -> str:
        if isinstance(piece, str | Words):
            return self.text(piece if isinstance(piece, str) else piece.text)
        return self.in_a_line(layout(piece))

    def sentence(self, sentence: Sentence) -> str:
        return "".join(map(self.inline, sentence)).strip()

    def paragraph(self, sentence: Sentence) -> str:
        return _BLOCK_OPENER.sub(r"\1\\", self.sentence(sentence))

    def formula(self, rows: Sequence[Fitted], boxed: bool) -> str:
        lines = [row(left, right, note or NOTHING) for left, right, note, _ in rows]
        if any(self.lifts(item) for line in lines for item in items_of(line)):
            return "\n\n".join(_BLOCK_OPENER.sub(r"\1\\", self.in_a_line(line)) for line in lines)
        return f"$$\n{self.latex(tex_formula(rows, boxed, BROWSER))}\n$$" if rows else ""

    def opening(self, step: Argument, reason: Sentence) -> str:
        stress = "**" if mark_of(step.verdict).is_prominent else "*"
        label = f" {stress}({self.text(step.verdict)}){stress}" * self.shows_verdicts
        return f"**{step.number}.** {self.sentence(reason)}{label}"

    def item(self, item: Item) -> str:
        words = self.opening(item.step, item.words) if item.step else self.paragraph(item.words)
        match item.shown:
            case Formula(rows, boxed):
                return self.blocks([], [words, self.formula(rows, boxed)])
            case Picture(figure):
                return self.block(figure)
        return self.blocks([item.shown] if item.shown else [], [words])

    def blocks(self, blocks: Iterable[Block], before: Iterable[str] = ()) -> str:
        return "\n\n".join(filter(None, [*before, *map(self.block, blocks)]))

    def block(self, block: Block) -> str:
        match block:
            case Heading(text, major):
                return f"{'#' if major else '##'} {self.sentence(text)}"
            case Paragraph(text):
                return self.paragraph(text)
            case Bullets(items):
                return "\n".join(f"- {self.paragraph(item)}" for item in items)
            case Display(_, boxed):
                return self.formula(TEX.display(block, _WIDTH), boxed)
            case Argument(_, reason, display):
                return self.blocks([display], [self.opening(block, reason)])
            case Table(header, rows):
                count = max(map(len, (header, *rows)))
                lines_of_cells = [
                    [*map(self.sentence, cells), *[""] * (count - len(cells))]
                    for cells in (header, *rows)
                ]
                lines_of_cells.insert(1, ["---"] * count)
                return "\n".join(f"| {' | '.join(cells)} |" for cells in lines_of_cells if cells)
            case Finding():
                return self.finding(block)
            case Figure(name, caption, file=file):
                # GitHub shows no caption of an image, so it is a paragraph of its own.
                image = f'![]({file} "{name}")\n\n{self.paragraph(caption)}'
                return image if file else ""

    def finding(self, finding: Finding) -> str:
        mark = mark_of(finding.verdict)
        head = f"{mark.sign} {self.inline(finding.verdict)} · {self.inline(finding.place)}"
        parts = [f"**{head}**" if mark.is_prominent else head]
        if finding.display:
            rows = TEX.display(finding.display, _WIDTH)
            if mark.is_prominent or not rows or needs_alignment(rows):
                parts.append(self.block(finding.display))
            else:
                parts[0] += " · " + self.in_a_line(row(rows[0].left, rows[0].right))
        if finding.marked:
            line, carets = underlined_source(finding.source, finding.marked, 2 * _WIDTH)
            fence = "`" * max(3, line.count("`") + 1)
            parts.append(f"{fence}text\n{line}\n{carets}\n{fence}")
        body = self.blocks(finding.details, parts)
        return f"---\n\n{body}\n\n---" if mark.tone == "bad" else body


PORTABLE = Flavour(r"<span>\$</span>", reads_markdown_first=True)
NOTEBOOK = Flavour(r"$\$$")


def write(document: Document) -> str:
    """A derivation has a rule where a new slide begins."""
    if not any(isinstance(block, Argument) for block in document.blocks):
        return PORTABLE.document(document)
    deck = slides(document, tables="wrapping")
    is_titled = document.title and deck[0].title != document.title
    parts = [f"# {PORTABLE.sentence(document.title)}"] * bool(is_titled)
    for slide in deck:
        is_new = slide.part == 1
        parts += [f"## {PORTABLE.sentence(slide.title)}"] * bool(is_new and slide.title)
        parts += ["---"] * (not is_new) + list(map(PORTABLE.item, slide.items))
    return "\n\n".join(parts) + "\n"
