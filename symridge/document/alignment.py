"""A fitted Display as the rows of a TeX alignment."""

from collections.abc import Container, Sequence

from symridge.document.fitting import Fitted, Medium
from symridge.notation.latex import PDFLATEX, Dialect, box_latex, opening_row
from symridge.notation.widths import ems, lines_tall

TEX = Medium(ems)


def no_taller_than(lines: float) -> Medium:
    """A taller matrix counts as too wide, and so is set in a form that breaks."""
    return Medium(lambda box: ems(box) + (1000 if lines_tall(box) > lines else 0))


def tex_rows(rows: Sequence[Fitted], dialect: Dialect = PDFLATEX, tied: Container[int] = ()) -> str:
    """The body of an `align*` or an `aligned`; a lone row with no note needs neither.

    The rows at the places `tied` stay on the page of the row above.
    """
    aligned = needs_alignment(rows)
    lines = []
    for place, (left, right, note, _) in enumerate(rows):
        if place:
            lines.append(" \\\\*\n" if place in tied else " \\\\\n")
        line = f"{box_latex(left, dialect)} {'&' * aligned}{box_latex(right, dialect)}".strip()
        lines.append(
            opening_row(line) + ("" if note is None else f" && {box_latex(note, dialect)}")
        )
    return "".join(lines)


def needs_alignment(rows: Sequence[Fitted]) -> bool:
    return len(rows) > 1 or any(fitted.note is not None for fitted in rows)


def tex_formula(rows: Sequence[Fitted], boxed: bool = False, dialect: Dialect = PDFLATEX) -> str:
    """The rows as one formula, to stand in any mathematics."""
    body = tex_rows(rows, dialect)
    if needs_alignment(rows):
        body = f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"
    return rf"\boxed{{{body}}}" if boxed else body
