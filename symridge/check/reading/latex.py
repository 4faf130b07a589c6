"""Taking out of LaTeX source what is not printed as text or mathematics."""

import re

from symridge.check.reading.places import Sheets
from symridge.check.reading.traced import Traced

_NOT_TEXT = (
    "[vV]erbatim|lstlisting|minted|comment|alltt|tikzpicture|pgfpicture|picture|filecontents|"
    "knitrout|Schunk|Sinput|Soutput|Shaded|Highlighting|pycode|python|thebibliography"
)
_UNPRINTED = re.compile(
    rf"""\\begin\s*\{{(?P<name>(?:{_NOT_TEXT})\*?)\}} .*? (?:\\end\s*\{{(?P=name)\}}|(?P<open>\Z))
    | \\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{{]) [^\n]{{0,300}}? (?P=mark)
    | \\(?:url|href|lstinline)\{{[^{{}}\n]*\}}
    | \\iffalse\b .*? (?:\\(?:fi|else)\b|(?P<unended>\Z))
    | ^<<[^\n]*>>=[^\n]*\n .*? (?:^@|\Z)
    | \\(?:uncover|visible|onslide|pause)\b(?:<[^<>\n]*>)? | (?<=\\alert)<[^<>\n]*>
    | (?P<escape>\\[\\%])
    | %+[ \t]*(?i:symridge):[ \t]*(?P<fact>[^\n]*[^\s])
    | %[^\n]*(?:\n(?![ \t]*\n))?""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_BODY = re.compile(r"\\begin\s*\{document\}")
_AFTER_BODY = re.compile(r"\\end\s*\{document\}.*", re.DOTALL)
_LIST_PART = re.compile(
    r"\\(?P<edge>begin|end)\{(?P<list>enumerate|itemize|description)\}|\\item\b"
)
_PRINTED = re.compile("[^\u2063]+")


def without_comments(source: Traced, sheets: Sheets) -> Traced:
    def replacement(match: re.Match[str], _: Traced) -> str | Traced:
        if match["fact"]:
            return sheets.directive(source.group(match, "fact"))
        if match["open"] is not None or match["unended"] is not None:
            opening = source.origin(match.start(), match.start() + 6)
            return sheets.problem("this is never ended, so the rest was not read", opening)
        return match["escape"] or " "

    return source.sub(_UNPRINTED, replacement).sub(_AFTER_BODY, "")


def with_questions_headed(document: Traced) -> Traced:
    """Each item of an outermost enumerate is a question or a part, and so gets a heading."""
    lists: list[str] = []

    def replacement(match: re.Match[str], _: Traced) -> str:
        if match["edge"]:
            lists[:] = [*lists, match["list"]] if match["edge"] == "begin" else lists[:-1]
        return r"\section\item" if not match["edge"] and lists == ["enumerate"] else match[0]

    return document.sub(_LIST_PART, replacement)


def without_preamble(document: Traced) -> Traced:
    """The document once its macros are expanded. Of the preamble only the notes are kept."""
    if not (body := _BODY.search(document.text)):
        return document
    return Traced.join([document[: body.start()].sub(_PRINTED, ""), document[body.end() :]])
