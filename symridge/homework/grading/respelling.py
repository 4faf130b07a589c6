"""Rewriting what students type into what the reader knows, before it reads a hand-in."""

import re

from symridge.check.reading.matrices import NUMBER, SPACED, with_commas
from symridge.check.reading.traced import Replacement, Traced, keeping
from symridge.homework.grading import layouts

PICTURE, CODE, ITEM = "Unreadpicture", "Unreadcode", "Numbereditem"
"""Words that mark what the reader would drop without a trace."""

QUESTION = (
    r"(?i:question|problem|exercise|task|aufgabe|exercice|ejercicio|pregunta|problema|ex\.?|q)"
    r"[ ~]*(?:no\.? ?|\\?#)?(?P<question>\d{1,2})(?![\d/]|,\d| *[=≈])"
)

_OPENING = r"^(?P<opening>[ \t]*(?:(?:#+|[-*]) +)?(?:\*\*|\\textbf\{)?)"
_LETTER = r"(?:[ .]{0,2}\((?P<letter>[a-h])\)|\.?(?P<joined>[a-h])\b\)?)"
_NO_SUM = r"(?!(?<=\d[a-h]) *(?:[+=]|[-−] *\d*[a-z]\b(?! *[=≈] *[(\[])))"
"""The 8a of 8a + 2b = 3 is no heading."""
_LABEL = "(?i:ridge|o?ls|pen|penali[sz]ed|free|reg|new|old|true)"
_COMMA_PAIR = re.compile(r"(?<![\d./_^])(?<!\d,)\d++(,)\d++(?![./,]\d)")
_IS_A_VECTOR = re.compile(r"(?:(?:theta|beta|[θβw])[^=\n]{0,25}=|≈|\\approx)[\s$]*$")


def _heading(match: re.Match[str], _: Traced) -> str:
    found = match.groupdict()
    number = f"Question {found['question']}" if "question" in found else f"{ITEM} {found['item']}"
    letter = found["letter"] or found["joined"]
    return f"{match['opening']}{number}: " + (f"Part {letter}: " if letter else "")


def _part(match: re.Match[str], _: Traced) -> str:
    return f"{match['opening']}Part {match['letter'] or match['joined']}: "


def _numbered_part(match: re.Match[str], _: Traced) -> str:
    mark = match["mark"]
    return f"{match['opening']}Part {'abc'[len(mark) - 1] if 'i' in mark else mark.lower()}: "


def _decimal_comma(match: re.Match[str], text: Traced) -> str:
    """3,43 is a decimal, unless it is in a pair (3,43), a list (3,4,-3) or a matrix [3,6;6,14]."""
    before = text.text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
    after = text.text[match.end() : match.end() + 200]
    opening = re.search(r"[(\[]([^()\[\]]*)$|[_^]\{$|\\langle\s*$", before)
    if opening:
        left, right = opening[1] or "", re.split(r"\\right|\\rangle|[)\]}]", after)[0]
        is_pair = not (left + right).strip(" -−")
        is_matrix = opening[0][0] == "[" and ";" in left + right
        is_list = re.search(r"\d,(?:[-−]|\\[dt]?frac)", left + match[0] + right)
        if is_pair or is_list or (is_matrix and not _IS_A_VECTOR.search(before[: opening.start()])):
            return match[0]
    return match[0].replace(",", ".")


def _label(match: re.Match[str], _: Traced) -> str:
    return "_{" + ",".join(filter(None, match.groups())) + "}"


def _repeating(match: re.Match[str], _: Traced) -> str:
    whole, once, again = match[1], match[2], match[3] or match[4]
    nines = (10 ** len(again) - 1) * 10 ** len(once)
    return rf"\frac{{{int(whole + once + again) - int(whole + once)}}}{{{nines}}}"


_STRUCK_OUT = r"\\(?:sout|st|xout|[bx]?cancel)\{(?=[^\n]{0,200}?[=,])"
_GROUP_BODY = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+"
_REWRITES: list[tuple[str, str | Replacement]] = [
    ("[\u00a0\u2000-\u200a\u202f]|&nbsp;", " "),
    (r"~~[^~\n]{1,500}~~|<(del|s|strike)>[^\n]{0,500}?</\1>", " "),
    (rf"{_STRUCK_OUT}(?=[^{{}}]*[=,]|.{{0,40}}=){_GROUP_BODY}\}}", " "),
    (r"\\include(?:graphics|pdf)\b|!\[(?=[^\]\n]{0,500}\])|<img\b", keeping(0, f" {PICTURE} ")),
    (r"\\begin\{(?:verbatim|lstlisting|minted)\}", keeping(0, f" {CODE} ")),
    (r"^[ \t]*```[^\n]*\n(?s:.*?)```", keeping(0, f"{CODE}\n")),
    (r"(?<!`)`([^`\n$]*\d[^`\n$]*)`(?![`$])", keeping(1)),
    (layouts.DRAWN_MATRIX, layouts.drawn_matrix),
    (layouts.MARKDOWN_TABLE, layouts.markdown_table),
    (layouts.LATEX_TABLE, layouts.latex_table),
    (rf"{_OPENING}{QUESTION}{_LETTER}?[.:)]?", _heading),
    (rf"{_OPENING}\(?(?P<item>\d\d?)(?:{_LETTER}[.:]?|[.)]){_NO_SUM}(?=[ \t*}}]|$)", _heading),
    (rf"{_OPENING}(?:\(?(?P<letter>[a-h])\)|(?P<joined>[a-h])\.)(?=[ \t*}}:]|$)", _part),
    (rf"{_OPENING}(?P<mark>i{{1,3}}|[A-C])\)(?=[ \t*}}:]|$)", _numbered_part),
    (r"(?<=[A-Za-z]{3}) ?(?:->|→)(?= ?[(\[]?[-−]?\d)", ":"),
    (r"(?<=:)(?: +[-−]?\d+\.\d+){2,}+(?= *\r?$)", lambda m, _: " " + ", ".join(m[0].split())),
    (r"(?<![A-Za-z\\_^])(?<!frac )(alpha|sigma|[abfhuvw])(\d)\b", lambda m, _: f"{m[1]}_{m[2]}"),
    (r"(?<=[\d)\]$.,;]) +\(([b-e])\)(?= +[^\s=+*/)-])", keeping(1, " ; Part ", ":")),
    (r"(?<=: )\(?([a-h])\)(?= )", keeping(1, "Part ", ":")),
    (r"\bXt(?=[Xy]\b)", "X^T "),
    (r"(?<!\\)\b[Ss]um(?: of|_i)?[ _]?(?=\(?[xy][^=\n,a-hk-wz]{0,12}=)", lambda *_: r"\sum "),
    (r"\b(?:S|SS)([xy]{1,2})\b", keeping(1, "S_{", "}")),
    (r"\b([xy])[_ -]?(?:bar|mean)\b", keeping(1, "\\bar{", "}")),
    (r"\b(theta|beta|alpha): (?=[-−(\[\d])", keeping(1, "", " = ")),
    (rf"(?<=:) +(?={NUMBER} ?[-−+] ?\(?{NUMBER}\)? ?\*?x\b)", " y = "),
    (rf"\b(theta|beta)(?:[- ]hat)? ({_LABEL})(?= ?=)", lambda m, _: f"{m[1]}_{m[2]}"),
    (r"(?<![^\s,;])(O?LS) ?=(?= ?[(\[][-−\d])", keeping(1, "", ": ")),
    (r"\b(theta|beta|[wy])(?:_hat(?=_)|[- ]hat\b)", keeping(1, "\\hat{", "}")),
    (r"(?:np\.|numpy\.)?array\((\[[^()]{0,2000}\])\)", keeping(1)),
    (rf"(?<=[^\W\d_]|[}}\u0302])_({_LABEL})(?:_(\d))?\b", _label),
    (r"\((?:to )?\d ?(?:d\.? ?p|s\.? ?f)\.?\)", ""),
    (r"(?<=[=:] )c(?=\([-\d])", ""),
    (r"(?<=\d)\.(?=[ \]]+[-\d\]]| *\]|, )(?=[-\d., ]*\])", ""),
    (SPACED.pattern, with_commas),
    (r"(?<=\])\s+(?=\[[^\[\]]*\](?:\s*\[[^\[\]]*\])*\])", ", "),
    (_COMMA_PAIR.pattern, _decimal_comma),
    (r"(\d{1,9})\.(\d{0,9})(?:\\(?:overline|bar)\{(\d{1,9})\}|\\bar ?(\d))", _repeating),
    (r"(\.\d+) ?(?:\.\.\.|…|\\l?dots\b)", keeping(1)),
    (r"(?<= )(?:~=?|=~|≃|≅)(?= [-−(\[\d])", "≈"),
    (r"(?<=[\s(\[,;=])[–—](?=\d)", "-"),
    (r"\\langle([-\d\s.,/]+)\\rangle|[⟨<]([-−\d ./]+,[-−\d .,/]+)[⟩>]",
        lambda match, _: f"({match[1] or match[2]})"),
]  # fmt: skip
_COMPILED = [(re.compile(pattern, re.MULTILINE), new) for pattern, new in _REWRITES]


def respelled(text: Traced) -> Traced:
    for pattern, replacement in _COMPILED:
        text = text.sub(pattern, replacement)
    return text
