"""Reading a notation file, or one of the presets, which are such files."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from importlib.resources import files
from itertools import combinations
from pathlib import Path
from typing import Any

from symridge.errors import SymridgeError
from symridge.notation.alphabet import LETTERS
from symridge.notation.boxes import TRANSPOSES
from symridge.notation.latex import to_latex
from symridge.notation.reader import read_term
from symridge.notation.unicode import to_unicode
from symridge.ridge.lettering import CORE, Letter, Lettering
from symridge.ridge.scale import HALF, ONE, ROWS, Factor, Scale
from symridge.settings import read_toml
from symridge.terms.build import TWO
from symridge.terms.nodes import Power, Symbol

FORMAT = 1

_PRESETS = files("symridge.ridge") / "presets"
_SETTINGS = ("format", "preset", "transpose", "bold", "loss", "penalty", "letters", "macros")
_PENALTIES = {"1": ONE, "1/2": HALF}
_LOSSES = {**_PENALTIES, "1/n": ONE / ROWS, "1/2n": HALF / ROWS}
_OTHER_SIGNS = {"prime": "'", r"\prime": "'", "top": r"\top", "⊤": r"\top"}
_COMMAND = re.compile(r"\\[A-Za-z]+")
_ITALIC_BOLD = re.compile(r"\\(?:bm|boldsymbol|pmb)(?![A-Za-z])")
_SQUARE = re.compile(r"(\^\{?2\}?|²)$")
_MOST_NESTED_MACROS, _LONGEST_DEFINITION = 5, 200


def preset_names() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _PRESETS.iterdir())


def read(source: Any) -> tuple[Lettering, Scale]:
    if isinstance(source, Mapping):
        name, settings = "the notation", source
    elif (
        isinstance(source, str) and source.lower() in preset_names() and not os.path.isfile(source)
    ):
        name, settings = source, {"preset": source}
    elif not isinstance(source, str | os.PathLike):
        raise SymridgeError("A notation is the name of a preset, the path of a file, or a dict.")
    elif os.path.exists(path := Path(os.path.expanduser(source))) or path.suffix:
        name, settings = str(path), read_toml(path)
    else:
        presets = ", ".join(preset_names())
        raise SymridgeError(f"There is no notation file {path}, and the presets are {presets}.")
    try:
        settings = _sorted(settings)
        return _lettering(settings), _scale(settings)
    except SymridgeError as error:
        raise SymridgeError(f"In {name}, {error}") from None


def _sorted(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings over those of their preset, with every letter in `letters`."""
    settings = {key.lower(): value for key, value in given.items() if key.lower() in _SETTINGS}
    if str(version := settings.get("format", FORMAT)) != str(FORMAT):
        raise SymridgeError(f"the format is {version!r}, and this symridge reads format {FORMAT}.")
    loose = {key: value for key, value in given.items() if key.lower() not in _SETTINGS}
    letters, macros = _table(settings, "letters") | loose, _table(settings, "macros")
    # TOML puts whatever follows a table's heading into that table.
    for table in letters, macros:
        settings |= {
            key.lower(): table.pop(key) for key in [*table] if key.lower() in _SETTINGS[:6]
        }
    base: dict[str, Any] = {"letters": {}}
    if "preset" in settings:
        preset = _choice("preset", str(settings["preset"]).lower(), preset_names())
        base = _sorted(tomllib.loads((_PRESETS / f"{preset}.toml").read_text(encoding="utf-8")))
    names = [_our_letter(key) for key in letters]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise SymridgeError(f"{twice} is given twice.")
    letters = base["letters"] | dict(zip(names, map(_latex, letters.items()), strict=True))
    macros = {"\\" + name.lstrip("\\"): _latex((name, body)) for name, body in macros.items()}
    return base | settings | {"letters": letters, "macros": macros}


def _table(settings: Mapping[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(table := settings.get(key, {}), Mapping):
        raise SymridgeError(f"{key} is a table, which starts with the line [{key}].")
    return dict(table)


def _latex(entry: tuple[str, Any]) -> str:
    key, value = entry
    if not isinstance(value, str):
        raise SymridgeError(f"the value of {key} is LaTeX in single quotes.")
    if not value:
        raise SymridgeError(f"the value of {key} is empty.")
    # In double quotes TOML takes the \t of \theta for a tab, which no letter can mean.
    restored = value.translate({8: "\\b", 9: "\\t", 10: "\\n", 12: "\\f", 13: "\\r"})
    return restored.strip().strip("$").strip()


def _our_letter(key: str) -> str:
    spellings = {spelling: name for name in LETTERS for spelling in (name, name[1:], LETTERS[name])}
    if key in spellings or re.fullmatch("[A-Za-z]", key):
        return spellings.get(key, key)
    nearest = get_close_matches(key, [*_SETTINGS, *(name[1:] for name in LETTERS)], n=1)
    hint = f"Did you mean {nearest[0]}?" if nearest else f"The keys are {', '.join(_SETTINGS)}."
    raise SymridgeError(f"{key!r} is neither a key nor one of our letters, such as theta. {hint}")


def _choice(key: str, value: str, choices: Iterable[str]) -> str:
    if value not in (choices := list(choices)):
        raise SymridgeError(f"{key} is one of {', '.join(choices)}, and not {value}.")
    return value


def _scale(settings: Mapping[str, Any]) -> Scale:
    def factor(key: str, factors: Mapping[str, Factor]) -> Factor:
        typed = re.sub(r"[\s()*]", "", str(settings.get(key, 1)).lower())
        return factors[_choice(key, {"0.5": "1/2", "½": "1/2"}.get(typed, typed), factors)]

    is_stated = "loss" in settings or "penalty" in settings
    return Scale(factor("loss", _LOSSES), factor("penalty", _PENALTIES), is_stated)


def _lettering(settings: Mapping[str, Any]) -> Lettering:
    if not isinstance(bold := settings.get("bold", False), bool):
        raise SymridgeError("bold is true or false.")
    sign = _expanded(_latex(("transpose", settings.get("transpose", r"\top"))), settings["macros"])
    sign = re.sub(r"^[{^\s]*(?:\\!)?|\s|\}*$", "", sign).replace("{T", "T")
    signs = {re.sub("[{}]", "", known): known for known in TRANSPOSES}
    sign = (signs | _OTHER_SIGNS).get(sign, sign)
    letters = {
        name: _letter(name, latex, settings["macros"])
        for name, latex in settings["letters"].items()
    }
    _require_distinct(letters)
    return Lettering(letters, bold, _choice("transpose", sign, TRANSPOSES))


def _require_distinct(letters: Mapping[str, Letter]) -> None:
    """Two of a course's symbols may share a letter if their subscripts tell them apart."""
    everything = {name: Symbol(name) for name in CORE} | {k: v.symbol for k, v in letters.items()}
    for (first, one), (second, other) in combinations(everything.items(), 2):
        same_macro = one.macro if one.macro == other.macro else ""
        are_labelled_apart = one.sub and other.sub and one.sub != other.sub
        if same_macro or (one.name == other.name and not are_labelled_apart):
            raise SymridgeError(
                f"{to_unicode(Symbol(first))} and {to_unicode(Symbol(second))} would both be "
                f"written {same_macro or one.name}. Give one of them another letter."
            )


def _expanded(latex: str, macros: Mapping[str, str]) -> str:
    """A macro may take one argument, as #1."""

    def body(use: re.Match[str]) -> str:
        definition = macros[use[1]]
        if "#1" in definition and use[2]:
            argument = use[2].strip().removeprefix("{").removesuffix("}")
            return "{" + definition.replace("#1", argument) + "}"
        return f"{{{definition}}}{use[2] or ''}"

    uses = rf"({'|'.join(map(re.escape, macros))})(?![A-Za-z])(\s*\{{[^{{}}]*\}}|\s*\\?[A-Za-z]+)?"
    for _ in range(_MOST_NESTED_MACROS):
        latex = re.sub(uses, body, latex)[: _LONGEST_DEFINITION + 1] if macros else latex
    return latex


def _letter(name: str, latex: str, macros: Mapping[str, str]) -> Letter:
    """A macro with no definition stands for our letter wherever it cannot be used."""
    is_squared = name == r"\lambda" and bool(_SQUARE.search(latex))
    written = _SQUARE.sub("", latex) if is_squared else latex
    is_macro = _COMMAND.fullmatch(written) and (written in macros or written not in LETTERS)
    if is_macro and written not in macros:
        return Letter(Symbol(name, macro=written), is_squared)
    body = _expanded(written, macros)
    try:
        symbol = read_term(body)
    except SymridgeError:
        symbol = None
    if (
        isinstance(symbol, Power)
        and symbol.exponent == TWO
        and name == r"\lambda"
        and not is_squared
    ):
        symbol, is_squared, is_macro = symbol.base, True, False
    if (
        not isinstance(symbol, Symbol)
        or symbol.accent
        or symbol.sup
        or not symbol.name[-1:].strip("01")
    ):
        raise SymridgeError(
            f"{latex!r} cannot stand for {name}. Give one letter, which may have a font and a "
            "subscript, or a macro for one."
        )
    if symbol.name in (command[1:] for command in LETTERS):
        symbol = replace(symbol, name="\\" + symbol.name)
    if r"\underline" in body:
        symbol = replace(symbol, font="underline")
    is_macro = is_macro and not symbol.sub  # It could take no further subscript.
    symbol = replace(symbol, span=None, brackets="", macro=written if is_macro else "")
    if not is_macro and not symbol.sub and _ITALIC_BOLD.search(body):
        symbol = replace(symbol, macro=rf"\boldsymbol{{{to_latex(Symbol(symbol.name))}}}")
    return Letter(symbol, is_squared)
