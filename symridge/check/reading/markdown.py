"""Taking Markdown down to words and LaTeX.

No CommonMark parser is used: they eat `\\[`, and hide the mathematics that stands in backticks.
"""

import html.entities
import re
from urllib.parse import unquote

from symridge.check.reading.chunks import chunks_of
from symridge.check.reading.places import Sheets
from symridge.check.reading.prose import HEADING
from symridge.check.reading.traced import Replacement, Traced, keeping

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w\"'#-]+[^\n$]*[:=]).*?\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M
)
_HEADER_MACROS = re.compile(
    r"\\(?:\w*command|def|Declare\w+|usepackage)\b.*\}|[\w./-]+\.(?:tex|sty)"
)
_QUOTE = re.compile(r"^(?:[ \t]*>(?!=))+ ?", re.MULTILINE)
_BLOCK = re.compile(
    r"""^[ \t]*(?:[-*+]\ |\d+\.\ )?(?P<fence>`{3,}+|~{3,}+)(?P<language>[^\n`]*)\n
        (?P<code>.*?)(?:^[ \t]*(?P=fence)[`~]*[ \t]*$|(?P<open>\Z))
    | (?:<!--+\s*(?i:symridge):\s*(?P<fact>[^\n]*?\S)\s*--+>)
    | ^[ \t]*%+[ \t]*(?i:symridge):[ \t]*(?P<remark>[^\n]*\S)
    | <!--.*?(?:-->|(?P<unended>\Z))
    | <script\ type=.math/tex[^>]{0,30}>(?P<script>[^<]*)</script>
    | <(?P<tag>pre|script|style|svg)\b.*?(?:</(?P=tag)>|\Z)
    | \{%-?\ ?highlight\b.*?(?:endhighlight\ ?-?%\}|\Z)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_MATH_LANGUAGE = re.compile(r"\{?[=.]?(math|latex|tex|katex|mathjax|equation)\b", re.IGNORECASE)
_PLAIN_LANGUAGE = re.compile(r"(|text|txt|plain|plaintext|none)", re.IGNORECASE)
_DELIMITER = re.compile(
    r"\$|(?<!\\)\\[\[(]|\\begin\{(?:equation|align|gather|eqnarray|document)\*?\}"
)
_CODE = re.compile(
    r"""\b(?:np|numpy|pd|plt|torch|tf|sp|self|sklearn|linalg)\.\w | \w\.\w+\( | %\*% | <-\s | "
    | ^[ \t]*+(?:\#\#|>>>|\[1\]|import\ |from\ \S+\ import|def\ |return\b|(?:for|while|if)\b.*[:{]$)
    | \b(?:print|library|range|len|function|solve|glmnet|lm|c|plot|Ridge|eye|zeros|ones)\( | ;$
    | \w\$\w+\b(?![^\n]*\$) | [-+*/]= | \w=(?:True|False|None|TRUE|FALSE)""",
    re.VERBOSE | re.MULTILINE,
)
_NEVER_CODE = re.compile(r"\\[A-Za-z]{2}|\$[^$\n]+\$|\$\$|[ᵀ⁻‖∇∂−⇒]")
_INDENTED = re.compile(r"(?:(?<=\n\n)|\A)(?:(?: {4}|\t)[^\n]*(?:\n+|\Z))+")
_BACKTICKS = re.compile(r"(?P<before>\$?)(?<!`)(`{1,3}+)(?P<code>(?:[^`\n]|\n(?!\n)){1,2000}+)\2")
_LOOKS_MATHEMATICAL = re.compile(r"[\^‖\u0370-\u03ff\u2070-\u209fᵀ²−∇∂]|\|\||\\[A-Za-z]{2}|[A-Z]'")
_PICTURED = re.compile(
    r"""(?:!\[[^\]\n]{0,500}\]\(|<img\ [^<>]{0,200}?src=")https?://
    (?:latex\.codecogs\.com/[\w.]+\?|render\.githubusercontent\.com/render/math\?math=)
    (?P<formula>(?:(?<=\?)|(?<==))(?:[^\s"()]|\([^\s"()]*\))*+[^"\n]*?)(?:"[^<>]*>|\))""",
    re.VERBOSE,
)
_TAGS = (
    "a|b|i|u|p|em|strong|span|div|center|font|ul|ol|li|h[1-6]|img|table|tr|td|th|tbody|thead|"
    "details|summary|small|big|blockquote|figure|figcaption|hr|br|code|section|iframe"
)
_TABLE = re.compile(
    r"^[^\n|]*+\|[^\n]*+\n[ \t]*+\|?[ :]*+-[-| :]*+\n(?:[^\n|]*\|[^\n]*(?:\n|\Z))*", re.MULTILINE
)
_CELL_BORDER = re.compile(r"(\$[^$\n]*\$|\\\|)|\|")
_PARAGRAPH = re.compile(r"(?:[^\n]++|\n(?![ \t]*\n))+")
_DOUBLED = re.compile(r"(?<!\\)\\\\(?:frac|beta|lambda|theta|hat|sum|left|math[a-z]+|begin|top)\b")
_SINGLE = re.compile(r"(?<!\\)\\[A-Za-z]")
_TWO_BACKSLASHES = re.compile(r"\\\\")
_ESCAPED_PAIRS = [
    (re.compile(rf"(?<!\\)\\\\{closer}"), re.compile(rf"(?<!\\)\\(\\(?:{opener}|{closer}))"))
    for opener, closer in [(r"\(", r"\)"), (r"\[", r"\]"), (r"\{", r"\}"), (r"\|(?!\|)",) * 2]
]
_ITEM = re.compile(r"^([ \t]*)(?:[-*+•]|\d{1,3}[.)]|#{1,6})[ \t]+(?=\S)", re.MULTILINE)
_UNDERLINED = re.compile(r"(?:(?<=\n\n)|\A)(?P<title>[^\s#][^\n=]*+)\n(?:={3,}|-{3,})[ \t]*$", re.M)
_TITLE = re.compile(
    r"(?:^[ \t]*#{1,6}[ \t]+[^\n]*+|(?:(?<=\n\n)|\A)\*\*[^\n*]++\*\*[ \t]*+)(?=\n[^\n])", re.M
)
"""A title with text straight under it, which must not run on into one sentence."""
_DISPLAY = re.compile(r"\$\$|(?<!\\)\\[\[\]]|\\(?:begin|end)\{|\n[ \t]*\n(?=[A-Z#])")


def _entity(match: re.Match[str], _: Traced) -> str:
    is_known = match[0][1] == "#" or match[0][1:] in html.entities.html5
    return html.unescape(match[0]) if is_known else match[0]


def _picture(match: re.Match[str], _: Traced) -> str:
    formula = re.sub(r"&space;|\\(?:inline|dpi\{\d+\}|bg_\w+)", " ", unquote(match["formula"]))
    return rf"\({formula.replace('&plus;', '+')}\)"


_REWRITES: list[tuple[re.Pattern[str], str | Replacement]] = [
    (_PICTURED, _picture),
    (re.compile(r"!\[[^\]\n]{0,500}\]\([^)\n]*+\)(?:\{[^}\n]*\})?"), " "),
    (re.compile(r"\[([^\[\]\n]*)\]\((?:https?:|\.*/|#|[\w/-]+\.[a-z]{2})[^\s)]*\)"), keeping(1)),
    (re.compile(r"^[ \t]*:::.*", re.MULTILINE), " "),
    (re.compile(r"\{\{< include ([^\s>]+) >\}\}"), keeping(1, r"\input{", "}")),
    (re.compile(r"\{%-? ?(?:end)?raw ?-?%\}"), ""),
    (re.compile(r"\^\[(?=[A-Za-z]{2})|\[\^[\w-]+\]:?"), " "),
    (re.compile(r"<sup>([^<]*)</sup>"), keeping(1, "^{", "}")),
    (re.compile(r"<sub>([^<]*)</sub>"), keeping(1, "_{", "}")),
    (re.compile(r"<h[1-6](?:\s[^<>]*)?>"), HEADING),
    (re.compile(r"<(?:br|/?p|/?li|/t[dh])\s*/?>"), "\n"),
    (re.compile(rf"</?(?:{_TAGS})(?:\s+[\w-]+\s*=[^<>]*)?\s*/?>"), ""),
    (re.compile(r"https?://[^\s$]+|\{[#.][A-Za-z][\w-]+(?: [^{}\n]*)?\}"), " "),
    (re.compile(r"&#?\w+;"), _entity),
    (_UNDERLINED, keeping("title", "# ")),
    (_TITLE, keeping(0, "", "\n")),
    (re.compile(r"^[ \t]*(?:={3,}|-{3,}|\*{3,}|_{3,})[ \t]*$", re.MULTILINE), ""),
    (re.compile(r"(?<!\\)\\([_*<>])"), keeping(1)),
]  # fmt: skip


def without_markdown(source: Traced, sheets: Sheets) -> Traced:
    text = source.sub(_FRONT_MATTER, _header_macros).sub(_PARAGRAPH, _unquoted)
    text = text.sub(_BLOCK, lambda match, whole: _block(match, whole, sheets))
    text = text.sub(_INDENTED, lambda match, _: "\n" if _is_code(match[0]) else match[0])
    text = text.sub(_BACKTICKS, _inline_code).sub(_TABLE, _table).sub(_PARAGRAPH, _undoubled)
    for pattern, replacement in _REWRITES:
        text = text.sub(pattern, replacement)
    return _without_item_marks(text)


def _is_code(text: str) -> bool:
    return bool(_CODE.search(text)) and not _NEVER_CODE.search(text)


def _unquoted(match: re.Match[str], text: Traced) -> str | Traced:
    """Take the marks off a quotation, but keep a > that opens a row of a formula."""
    if not (mark := _QUOTE.search(match[0])):
        return match[0]
    above = match[0][: mark.start()]
    is_open = above.count("$$") % 2 or above.count("\\begin") > above.count("\\end")
    is_open = is_open or above.count("\\[") > above.count("\\]")
    is_row = is_open or ("=" in above and "$" not in above and mark[0].startswith("  "))
    return match[0] if is_row else text.group(match).sub(_QUOTE, "")


def _header_macros(match: re.Match[str], _: Traced) -> str:
    found = _HEADER_MACROS.findall(match[0])
    return "".join(line if line[0] == "\\" else rf"\usepackage{{{line}}}" for line in found)


def _block(match: re.Match[str], text: Traced, sheets: Sheets) -> str | Traced:
    if match["fact"] or match["remark"]:
        return sheets.directive(text.group(match, "fact" if match["fact"] else "remark"))
    if match["script"]:
        return text.group(match, "script").between(r"\[", r"\]")
    if match["open"] is not None or match["unended"] is not None:
        opening = text.origin(match.start(), match.start() + 3)
        return sheets.problem("this is never closed, so the rest was not read", opening)
    if not match["fence"]:
        return " "
    language, code = match["language"].strip(), text.group(match, "code")
    if _MATH_LANGUAGE.match(language) and not _DELIMITER.search(code.text):
        return code.between(r"\[", "\\]\n")
    is_plain = _PLAIN_LANGUAGE.fullmatch(language) and not _is_code(code.text)
    return code.between("\n", "\n") if is_plain or _MATH_LANGUAGE.match(language) else "\n"


def _inline_code(match: re.Match[str], text: Traced) -> str | Traced:
    """Backticks come off mathematics. Of other code only the words are left."""
    code = match["code"]
    if match["before"]:
        return Traced.join([text.group(match, "before"), text.group(match, "code")])
    is_delimited = re.fullmatch(r"\$.+\$|\\[\[(].+\\[\])]", code.strip(), re.DOTALL)
    if is_delimited or (_LOOKS_MATHEMATICAL.search(code) and not _CODE.search(code)):
        return text.group(match, "code")
    return re.sub(r"[\W_]+", " ", code)


def _table(match: re.Match[str], text: Traced) -> Traced:
    return text.group(match).sub(_CELL_BORDER, lambda border, _: border[1] or " ; ")


def _undoubled(match: re.Match[str], text: Traced) -> str | Traced:
    """Undo the doubling of backslashes that some Markdown renderers need."""
    if "\\\\" not in match[0]:
        return match[0]
    paragraph = text.group(match)
    if _DOUBLED.search(match[0]) and not _SINGLE.search(match[0]):
        return paragraph.sub(_TWO_BACKSLASHES, "\\")
    for closer, pair in _ESCAPED_PAIRS:
        if len(closer.findall(paragraph.text)) > ("|" in closer.pattern):
            paragraph = paragraph.sub(pair, keeping(1))
    return paragraph


def _without_item_marks(text: Traced) -> Traced:
    """An item or a heading starts a paragraph, but a sign that opens a row of a formula stays."""
    marks = _DISPLAY.finditer(text.text)
    mark, depth, in_dollars = next(marks, None), 0, False
    last_item = -1

    def replacement(match: re.Match[str], _: Traced) -> str | Traced:
        nonlocal mark, depth, in_dollars, last_item
        while mark and mark.start() < match.start():
            if mark[0][0] == "\n":
                depth, in_dollars = 0, False
            elif mark[0] == "$$":
                in_dollars = not in_dollars
            else:
                depth = max(0, depth + (1 if mark[0] in (r"\[", r"\begin{") else -1))
            mark = next(marks, None)
        if depth or in_dollars or _is_sign(match, text.text, last_item):
            return match[0]
        last_item = match.start()
        return HEADING if "#" in match[0] else "\n\n"

    return text.sub(_ITEM, replacement)


def _is_sign(match: re.Match[str], text: str, last_item: int) -> bool:
    """Whether a + or - that opens a line belongs to a formula, and does not mark an item."""
    mark = match[0].strip()
    line, _, below = text[match.end() : match.end() + 500].partition("\n")
    if mark not in "+-" or re.match(r"[$*]|\\\(", line):
        return False
    if any(chunk.kind == "word" for chunk in chunks_of(line, True)[:1]):
        return False
    start = max(0, match.start() - 500)
    above, _, previous = text[start : match.start()].rstrip().rpartition("\n")
    if last_item >= start + len(above):
        return False
    is_indented = len(match[1].expandtabs(4)) > 3
    if is_indented or not (previous or below.strip() or "$" in line):
        return True
    follows_formula = re.search(r"=|^\s*[-+−]", previous) or previous.count("$") % 2
    return bool(follows_formula) and (bool(match[1]) or not below.lstrip().startswith(mark + " "))
