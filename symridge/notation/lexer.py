"""Text to tokens. LaTeX, Unicode and keyboard spellings of one thing give the same token."""

import re
import unicodedata
from collections.abc import Iterator

from symridge.errors import LimitError
from symridge.limits import MAX_DIGITS, MAX_FORMULA_CHARACTERS
from symridge.notation.alphabet import LETTERS
from symridge.notation.tokens import Token
from symridge.notation.vocabulary import (
    ACCENTS,
    LABEL_WORDS,
    SHORTHANDS,
    SPELLINGS,
    TEXT_FONTS,
    UNPRINTED,
    WORDS,
)

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵃᵇᶜᵈᵉᶠᵍʰʲᵏˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵁᵂᐟ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣᵤᵥᵦᵧᵨᵩᵪ"
_LONG_MARKS = sorted((s for s in SPELLINGS if len(s) > 1 and s[0] != "\\"), key=len, reverse=True)
_TOKEN = re.compile(
    rf"""[\s\u200b-\u200f\u2060-\u2064\ufeff]*(?:
      (?P<mark>{"|".join(map(re.escape, _LONG_MARKS))})
    | (?P<letters>[A-Za-z]+)
    | (?P<comment>(?<![0-9])%[^\n]*|\\(?:mkern|kern|hskip|mskip)\s*-?[0-9.]*\s*[a-z]{{2}})
    | (?P<command>\\(?:operatorname\*|[A-Za-z]+|.|\Z))
    | (?P<number>(?:[0-9]+(?:\.[0-9]+|\{{,\}}[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<SUP>[{SUPERSCRIPTS}]+) | (?P<SUB>[{SUBSCRIPTS}]+)
    | (?P<character>.) | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_LONG_GREEK = "|".join(name[1:] for name in LETTERS if len(name) > 4)
_EMBEDDED = re.compile(rf"{_LONG_GREEK}|(?:trace|tr|Tr|log|exp|diag|det|Var|sqrt)(?![a-z])|.")
_GREEK_WITH_ACCENT = re.compile(rf"({_LONG_GREEK}|[A-Za-z])(hat|tilde|bar)")
_SPEAKABLE = re.compile(r"(?=.*[aeiou])(?!abcd)(?:[A-Za-z][a-z]{4,}|[B-W][a-z]{3})")
_NAMES_RUN_TOGETHER = re.compile(rf".?(?:{_LONG_GREEK})+.?|.(?:diag|sqrt|log|exp|det)")
_INDEX_PAIR = re.compile(r"[ijk]{2}(?![A-Za-z_^])")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_DISTRIBUTED_AS = re.compile(r"(?<= )~ |~\s*[N𝒩]\(")
_OPENING_BRACE = re.compile(r"\s*\{")
_STYLES = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "BOLD": "bold"}
_RAW_ARGUMENT = {*TEXT_FONTS, r"\begin", r"\end"}


def scan(text: str, offset: int = 0) -> list[Token]:
    """The tokens of `text`, whose first character is at `offset`."""
    if len(text) > MAX_FORMULA_CHARACTERS:
        cause = f"the formula is longer than {MAX_FORMULA_CHARACTERS:,} characters"
        raise LimitError(cause, (offset, offset + len(text)))
    tokens: list[Token] = []
    position = 0
    while (match := _TOKEN.match(text, position)) and (kind := match.lastgroup):
        value, position = match[kind], match.end()
        start, end = offset + position - len(value), offset + position
        if value in SPELLINGS:
            tokens.append(Token(*SPELLINGS[value], start, end))
        elif kind == "letters":
            if tokens and tokens[-1].type == "SCRIPT" and len(value) > 1:
                value = _script_letters(value, text, position - len(value))
                position = start - offset + len(value)
                tokens.append(Token(*_script_meaning(value), start, start + len(value)))
            elif len(value) == 1:
                tokens.append(Token("LETTER", value, start, end))
            else:
                tokens.extend(_letters(value, start))
        elif kind == "number":
            tokens.append(_number(value, start, end))
        elif kind in ("SUP", "SUB"):
            inside = unicodedata.normalize("NFKC", value).replace("ᐟ", "/")
            tokens.append(Token("SCRIPT", kind, start, start))
            tokens.extend(_grouped(scan(inside, start), start, end))
        elif value in _RAW_ARGUMENT and _OPENING_BRACE.match(text, position):
            if not (inside_span := braced(text, position)):
                cause = "this brace is never closed"
                return [*tokens, Token("BAD", cause, start, offset + len(text))]
            inside, position = text[slice(*inside_span)], inside_span[1] + 1
            tokens.append(Token(value, inside, start, offset + position))
        elif kind == "comment" or value in UNPRINTED or value[1:].isspace() or value == "\\":
            pass
        elif value in SHORTHANDS:
            name, font = SHORTHANDS[value]
            tokens.append(Token("NUMBER" if name.isdigit() else "LETTER", name, start, end, font))
        elif kind == "command":
            tokens.append(Token("COMMAND", value.removesuffix("*"), start, end))
        elif value == "~":
            if "\\" not in text and _DISTRIBUTED_AS.match(text, position - 1):
                tokens.append(Token("RELATION", "∼", start, end))
        else:
            _add_character(tokens, value, start)
    return tokens


def braced(text: str, position: int) -> tuple[int, int] | None:
    """The span inside the braces that open at `position`, after any white space."""
    if opening := _OPENING_BRACE.match(text, position):
        depth = 1
        for brace in _BRACE.finditer(text, opening.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if depth == 0:
                return opening.end(), brace.start()
    return None


def _grouped(tokens: list[Token], start: int, end: int) -> list[Token]:
    return [Token("BEGIN_GROUP", "", start, start), *tokens, Token("END_GROUP", "", end, end)]


def _number(value: str, start: int, end: int) -> Token:
    if re.fullmatch(r"[1-9][0-9]{0,2}\{,\}[0-9]{3}", value):
        return Token("BAD", "this comma may mark decimals or thousands", start, end)
    digits = value.replace("{,}", ".").lower()
    if len(digits) > MAX_DIGITS or abs(float(digits.partition("e")[2] or 0)) > MAX_DIGITS:
        raise LimitError(f"this number is past the limit of {MAX_DIGITS:,} digits", (start, end))
    return Token("NUMBER", "0" + digits if digits[0] == "." else digits, start, end)


def _script_letters(run: str, text: str, position: int) -> str:
    """What a script without braces takes from a run of letters: as in TeX, mostly the first."""
    is_subscript = text[position - 1] == "_"
    whole = run.lower() in LABEL_WORDS or "\\" + run in LETTERS
    return run if whole or (is_subscript and _INDEX_PAIR.match(text, position)) else run[0]


def _script_meaning(run: str) -> tuple[str, str]:
    if "\\" + run in LETTERS:
        return "LETTER", "\\" + run
    return "LETTER" if len(run) == 1 else "LABEL", run


def _letters(run: str, start: int) -> Iterator[Token]:
    end = start + len(run)
    if run in WORDS:
        yield Token(*WORDS[run], start, end)
    elif match := _GREEK_WITH_ACCENT.fullmatch(run):
        name = WORDS.get(match[1], ("", match[1]))[1]
        yield Token("LETTER", name, start, end, accent=match[2])
    elif _SPEAKABLE.fullmatch(run) and not _NAMES_RUN_TOGETHER.fullmatch(run):
        yield Token("WORDS", run, start, end)
    else:
        for piece in _EMBEDDED.finditer(run):
            meaning = WORDS.get(piece[0], ("LETTER", piece[0]))
            yield Token(*meaning, start + piece.start(), start + piece.end())


def _add_character(tokens: list[Token], character: str, start: int) -> None:
    """Add a character outside the tables: a styled or accented letter, a fraction, an accent."""
    end = start + 1
    plain = unicodedata.normalize("NFKD", character)
    last = tokens[-1] if tokens and tokens[-1].type == "LETTER" else None
    if last and character in ACCENTS and not last.accent:
        last.accent, last.end = ACCENTS[character], end
    elif last and character == "\u20d7":
        last.font, last.end = "arrow", end
    elif "⁄" in plain[1:-1]:
        tokens.append(Token("COMMAND", r"\frac", start, end))
        for digits in plain.split("⁄"):
            tokens.extend(_grouped([Token("NUMBER", digits, start, end)], start, end))
    elif plain != character and (len(plain) == 1 or plain[1:] in ACCENTS):
        name = unicodedata.name(character, "")
        font = next((font for word, font in _STYLES.items() if word in name.split()), "")
        for token in scan(plain[0], start):
            token.font, token.accent = font, ACCENTS.get(plain[1:], "")
            tokens.append(token)
    elif character.isalpha():
        tokens.append(Token("WORDS", character, start, end))
    else:
        tokens.append(Token("BAD", f"the sign {character} is not known", start, end))
