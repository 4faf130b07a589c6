"""Taking the markup out of the words between formulas."""

import re
import unicodedata

from symridge.check.reading.places import NOTE
from symridge.check.reading.traced import Replacement, Traced, keeping

HEADING = "\n\n# "
"""How a heading opens in the prose, whichever way it was written."""

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_OPTIONS = r"(?:<[^<>\n]{0,20}>|\[[^\[\]\n]{0,200}\])*+"
_UNPRINTED = (
    "label|ref|eqref|cref|Cref|autoref|pageref|cite[a-z]*|includegraphics|[vh]space|index|color|"
    "documentclass|bibliography[a-z]*|set[a-z]*(?:length|counter|style)|addto[a-z]+|newtheorem|"
    "[a-z]*pagestyle|lstinputlisting|includepdf|hypersetup|definecolor|author|date|rule"
)
_LAYOUT = (
    "noindent|indent|centering|[a-z]+skip|[hv]fill|newpage|clearpage|pause|maketitle|hline|"
    "(?:top|mid|bottom)rule|small|footnotesize|scriptsize|tiny|normalsize|[lL]arge|LARGE|"
    "bf|it|em|bfseries|itshape|qed|framebreak|linebreak|xspace|protect"
)
_WITH_LAYOUT = "tabular[x*]?|minipage|column|multicols"
_HEADINGS = (
    r"(?:(?:sub)*(?:section|paragraph)|chapter|frametitle|question)\b\*?|"
    rf"begin\{{frame\}}(?={_OPTIONS}\{{)"
)
_BRACED = r"(?:\{([^{}]*+)\})?"
_ACCENTS = {"'": "\u0301", "`": "\u0300", '"': "\u0308", "^": "\u0302", "~": "\u0303"}


def _accented(match: re.Match[str], _: Traced) -> str:
    return unicodedata.normalize("NFC", (match[2] or match[3]) + _ACCENTS[match[1]])


_MARKUP: list[tuple[re.Pattern[str], str | Replacement]] = [
    (re.compile(rf"\\(?:{_UNPRINTED})\*?{_OPTIONS}(?:{_GROUP})+"), ""),
    (re.compile(r"\\[a-z]+\s*=?\s*-?[0-9.]+\s*(?:pt|em|ex|cm|mm|in)\b"), " "),
    (re.compile(r"\\setbox\s*(?:\\[a-zA-Z]+|[0-9]+)\s*=?"), " "),
    (re.compile(r"\\[a-z]*penalty\s*=?\s*-?[0-9]+"), " "),
    (re.compile(rf"\\(?:{_HEADINGS}){_OPTIONS}{_BRACED}"),
        lambda match, text: text.group(match, 1).between(HEADING, "\n\n") or HEADING),
    (re.compile(rf"\\(?:title|caption)\b\*?{_OPTIONS}{_BRACED}"),
        lambda match, text: text.group(match, 1).between("\n\n", "\n\n") or "\n\n"),
    (re.compile(r"\\item\b(?:<[^<>\n]*>)?(?:\[([^\[\]\n]*)\])?"),
        lambda match, text: text.group(match, 1).between("\n\n", "\n") or "\n\n"),
    (re.compile(rf"\\begin\{{(?:{_WITH_LAYOUT})\}}{_OPTIONS}{_GROUP}"), "\n\n"),
    (re.compile(rf"\\(?:begin|end)\{{(?!\w*matrix|array|cases)[\w*]+\}}{_OPTIONS}"), "\n\n"),
    (re.compile(r"\\par\b"), "\n\n"),
    (re.compile(rf"\\(?:only|structure|textbf|emph|color)\b(?=<){_OPTIONS}|\\structure\b"), ""),
    (re.compile(rf"\\(?:{_LAYOUT})\b"), ""),
    (re.compile(r"\\newline\b"), "\n"),
    (re.compile(r"""\\(['`"^~])(?:\{([A-Za-z])\}|([A-Za-z]))"""), _accented),
    (re.compile(r"\\(?:textbf|textit|emph|texttt|textsc|underline)\{([^{}\\^_]*+)\}"), keeping(1)),
    (re.compile(r"(?<![*)|‖0-9])(\*\*|__|~~)(?=[^\s0-9])([^*\n]{1,200}?)(?<=\S)\1"), keeping(2)),
    (re.compile(r"(?<![^\s(])([*_])(?=\w)([^*_\n]{1,200}?)(?<=\S)\1(?![^\s.,:;)])"), keeping(2)),
]  # fmt: skip

_LEFT_OVER = re.compile(rf"\\([%&$#_])|(\\\\|\\[ ,;]|~)|\\[A-Za-z@]+\*?|[{{}}*`\\{NOTE}]")
_BREAK = re.compile(r"\n\s*\n[ \t]*")


def without_text_markup(text: Traced) -> Traced:
    """The text without the commands that only lay it out. Those of mathematics are left."""
    if re.search(r"[\\*_~]", text.text):
        for pattern, replacement in _MARKUP:
            text = text.sub(pattern, replacement)
    return text


def plain_words(text: str) -> str:
    words = _LEFT_OVER.sub(lambda match: match[1] or (" " if match[2] else ""), text)
    return _BREAK.sub("\n\n", words)
