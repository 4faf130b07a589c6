"""A whole LaTeX file, for pdflatex with the standard packages."""

from symridge.document.latex import TITLE_SHARE, Page, macro_definitions
from symridge.document.model import Document

_WIDTH = 40.5
"""In ems: 16 cm at 11 pt, which fits both A4 and letter paper."""

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[textwidth=16cm, vmargin=2.5cm]{geometry}
\usepackage{amsmath, amssymb, bm, graphicx}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
"""


def write(document: Document) -> str:
    title = Page(_WIDTH * TITLE_SHARE).sentence(document.title)
    heading = f"\\begin{{center}}\n\\Large\\bfseries\\boldmath {title}\n\\end{{center}}"
    body = Page(_WIDTH).body(title and heading, document.blocks)
    preamble = _PREAMBLE + macro_definitions(document)
    return f"{preamble}\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n"
