"""Telling words from mathematics in text that has no delimiters, one unspaced chunk at a time."""

import re
from dataclasses import dataclass
from typing import Literal

from symridge.check.reading.places import NOTE
from symridge.notation.lexer import SUPERSCRIPTS
from symridge.notation.vocabulary import ACCENTS, FONTS, SHORTHANDS, SPELLINGS, WORDS

PUNCTUATION = ".,;:!?"
RELATION = "|".join(
    re.escape(spelling) + r"(?![A-Za-z])" * spelling[-1].isalpha()
    for spelling, (kind, value) in SPELLINGS.items()
    if kind == "RELATION" and value not in ("→", "←")
) + r"|~(?=\s*[N𝒩]\()"  # fmt: skip
ARROW = r"[⇒⇔⟹⟺]|=>|\\(?:implies|iff|therefore|(?:Long|Left|Longleft)?[rR]ightarrow)\b"

_CJK = r"\u3000-\u9fff\uac00-\ud7af\uff01-\uff1f"
_CHUNK = re.compile(
    rf"""(?: \\begin\{{(?P<name>\w*matrix|array|cases)\}}
             (?:(?!\\(?:begin|end)\{{(?P=name)\}}).)*+\\end\{{(?P=name)\}}
         | \\(?:text[a-z]*|mbox|mathrm|operatorname|tag)\*?\{{[^{{}}]*+\}} | \\[ ]
         | [^\s{NOTE}{_CJK}] )++ | [{_CJK}]+""",
    re.VERBOSE | re.DOTALL,
)
_NAMED = re.compile(
    r"\\(?:text[a-z]*|math[a-z]+|mbox|operatorname|tag|label|begin|end)\*?\{[^{}]*\}"
    r"|\\[A-Za-z]+|[_^](?:\{[^{}]*\}|[A-Za-z]+)"
)
_LETTER_RUN = re.compile(rf"[A-Za-zÀ-ÖØ-öø-ž\u0400-\u1cff]+|[\u0370-\u03ff]{{4,}}|[{_CJK}]+")
_ACCENTED_SYMBOLS = str.maketrans("", "", "ŷŵȳẑĉĥŝĝ")
_SHORT_WORDS = re.compile(
    """(?ix) am|an|as|at|be|by|do|go|he|if|in|is|it|me|my|no|of|on|or|so|to|up|us|we|eq|vs|why|try
    |de|du|el|en|es|et|il|la|le|se|si|un|da|di|im|um|zu|ou|na|em|ed|wo|ob|og|en|je"""
)
_SETTING = re.compile("(?i)set|put|equate|(?:sett|putt|equat)ing")
"""In "set = 0", the sign goes on from the formula before."""
_ACRONYM = re.compile("SVD|EVD|OLS|GLS|WLS|MAP|MLE|PCA|KKT|SGD|PSD|SPD|FOC|LHS|RHS|QED")
_PRODUCT = re.compile(r"[A-Z]{2,4}|[XUVW][a-z]|[^aeiouAEIOU]{2,3}|A[bvwxyz]")
_SYMBOLIC = re.compile(
    "tr|Tr|det|diag|exp|log|ln|sin|cos|(?:arg)?(?:min|max)|arg|Var|Cov|grad|nabla|inv|sqrt|const|"
    "times|plus|minus"
)
_SPELLED_LETTER = re.compile("beta|theta|lambda|alpha|sigma|^.hat$(?<!that)(?<!That)(?<!What)")
_WITH_A_SUFFIX = re.compile(rf"-[a-z]{{4,}}$|-th$|'s$|^[A-Z]{{6}}|[{_CJK}]")
_OPERATOR = rf"(?:{RELATION}|[-+−*/×·]|\\(?:cdot|times|to))"
_OPENS_WITH_OPERATOR = re.compile(rf"&?(?:{RELATION}|[+/×·^]|[-−*]$)")
_ENDS_WITH_OPERATOR = re.compile(rf"(?<![\^_])(?<!\S(?=\*)){_OPERATOR}$")
_SIGN_ALONE = re.compile(rf"&?(?:{_OPERATOR}|{ARROW})&?|[\])}}|\[({{^‖]+")
_UNMISTAKABLE = re.compile(rf"[\^‖∇∂∑√\u0302-\u0305{SUPERSCRIPTS}]|\|\||[A-Z]'[A-Za-z]\b")
_DASHES = ("", "-", "*", "/")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_STRUCTURES = r"\frac \dfrac \tfrac \sqrt \left \right \norm \abs \underbrace \underset \pdv \begin"
_ALSO_TEXT = r"\dots \ldots \quad \qquad \underline \bullet \dag \rightarrow \to \hfill"
_MATH_COMMANDS = {*SPELLINGS, *FONTS, *ACCENTS, *SHORTHANDS, *_STRUCTURES.split()}
_MATH_COMMANDS -= set(_ALSO_TEXT.split())

Kind = Literal["word", "operand", "doubtful", "mathematics"]
"""An operand is a word that an operator needs. A doubtful chunk counts only inside a formula."""


@dataclass(slots=True)
class Chunk:
    text: str
    start: int
    end: int
    kind: Kind
    opens_line: bool
    ends_line: bool = True

    @property
    def core(self) -> str:
        return self.text.strip(PUNCTUATION)

    @property
    def awaits_operand(self) -> bool:
        return bool(_ENDS_WITH_OPERATOR.search(self.text[-20:]))

    @property
    def follows_operand(self) -> bool:
        return not self.opens_line and bool(_OPENS_WITH_OPERATOR.match(self.text))


def has_mathematics(text: str) -> bool:
    """Whether the text has a mark that words never have."""
    return bool(_UNMISTAKABLE.search(text) or _MATH_COMMANDS.intersection(_COMMAND.findall(text)))


def chunks_of(text: str, opens_line: bool) -> list[Chunk]:
    chunks: list[Chunk] = []
    for match in _CHUNK.finditer(text):
        opens_line |= "\n" in text[chunks[-1].end if chunks else 0 : match.start()]
        if chunks:
            chunks[-1].ends_line = opens_line
        chunks.append(Chunk(match[0], *match.span(), _kind(match[0]), opens_line))
        opens_line = False
    for number, chunk in enumerate(chunks):
        if chunk.kind != "mathematics":
            _settle(chunk, chunks[number - 1] if number else None, chunks[number + 1 : number + 2])
    return chunks


def _settle(chunk: Chunk, before: Chunk | None, after: list[Chunk]) -> None:
    """An operator beside a chunk makes it part of the formula, unless the operator is a dash."""
    left = before.text if before and before.awaits_operand else ""
    is_followed = chunk.text[-1] not in PUNCTUATION and any(c.follows_operand for c in after)
    right = after[0].text if is_followed else ""
    if _SETTING.fullmatch(chunk.core):
        return
    if chunk.kind == "doubtful":
        chunk.kind = "mathematics" if left or right else "doubtful"
    elif len(chunk.core) < 3:
        if (left or chunk.opens_line) and (right or chunk.ends_line) and (left or right):
            chunk.kind = "operand"
    elif left not in _DASHES or right not in _DASHES:
        chunk.kind = "operand"


def _is_word(run: str) -> bool:
    if run in WORDS:
        return WORDS[run][0] == "WORDS"
    if not run.translate(_ACCENTED_SYMBOLS).isascii():
        return True
    is_speakable = len(run) > 3 and bool(re.search("[aeiou]", run, re.IGNORECASE))
    return is_speakable and not _SPELLED_LETTER.search(run)


def _kind_of_letters(run: str) -> Kind:
    if len(run) == 1:
        return "doubtful" if run in "aAI" else "mathematics"
    if _SHORT_WORDS.fullmatch(run) or _ACRONYM.fullmatch(run):
        return "word"
    if _SYMBOLIC.fullmatch(run) or WORDS.get(run, ("", ""))[1].startswith("\\"):
        return "mathematics"
    if run in WORDS or _is_word(run):
        return "word"
    if _PRODUCT.fullmatch(run):
        return "doubtful" if run.isupper() else "mathematics"
    return "mathematics" if _SPELLED_LETTER.search(run) else "doubtful" if len(run) < 3 else "word"


def _kind(text: str) -> Kind:
    core = text.strip(PUNCTUATION)
    if text in ("a,", "A,"):  # No article comes before a comma.
        return "mathematics"
    if core.isascii() and core.isalpha():
        return _kind_of_letters(core)
    if not core:
        return "doubtful" if text in (",", ".", "...") else "word"
    if _SIGN_ALONE.fullmatch(core) or (has_mathematics(core) and not _WITH_A_SUFFIX.search(core)):
        return "mathematics"
    letters = _LETTER_RUN.findall(_NAMED.sub(" ", core))
    is_aside = re.fullmatch(r"\([a-z]+|[a-z]+\)|i\.e|e\.g|w\.r\.t", core)
    if any(map(_is_word, letters)) or '"' in core or _WITH_A_SUFFIX.search(core):
        return "word"
    if is_aside and _kind_of_letters("".join(letters)) == "word":
        return "word"
    return "doubtful" if re.fullmatch(r"\\[A-Za-z]+|\(?\w\w?\)|[^\w(|]+", core) else "mathematics"
