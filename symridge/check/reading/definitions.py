"""Reading the commands that define macros."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from symridge.check.reading.cursor import Cursor

_PROGRAMMED = re.compile(r"\\(?:if(?!f\b)|If|[A-Za-z]*@|csname|expandafter|futurelet)")
_PARAMETERS = re.compile(r"((?:\s*#[1-9])*)\s*(?=\{)")
_DELIMITED = re.compile(r"[^{}\n]{0,80}(?=\{)")
_SPECIFIER = re.compile(r"\s*\+?(?:(m)|(o)|O\{((?:[^{}]|\{[^{}]*\})*)\}|(s)|\S)")
_EQUALS = re.compile(r"\s*=")


@dataclass(frozen=True, slots=True)
class Macro:
    body: str
    parameters: tuple[str | None, ...] = ()
    """For each, its default if it is optional, else None."""

    takes_star: bool = False

    is_final: bool = False
    r"""Whether the body is a built-in command that \let has saved from being redefined."""


type Macros = dict[str, Macro]
"""By name. An environment has two entries, `\\begin{name}` and `\\end{name}`."""


def _define(macros: Macros, name: str, macro: Macro) -> None:
    """A macro that computes with TeX's conditionals is passed over: its use will not be read."""
    if name and not _PROGRAMMED.search(macro.body):
        macros[name.strip()] = macro


def _signature(cursor: Cursor) -> tuple[str | None, ...]:
    count, default = cursor.option(), cursor.option()
    digit = count.text.strip() if count else ""
    required = (None,) * (int(digit) if re.fullmatch("[0-9]", digit) else 0)
    return required if default is None else (default.text, *required[1:])


def _command(cursor: Cursor, macros: Macros) -> None:
    name, parameters = cursor.argument().text, _signature(cursor)
    _define(macros, name, Macro(cursor.argument().text, parameters))


def _provided(cursor: Cursor, macros: Macros) -> None:
    offered: Macros = {}
    _command(cursor, offered)
    for name, macro in offered.items():
        macros.setdefault(name, macro)


def _environment(cursor: Cursor, macros: Macros) -> None:
    name, parameters = cursor.argument().text, _signature(cursor)
    begin, end = cursor.argument().text, cursor.argument().text
    if not _PROGRAMMED.search(begin + end):
        macros[rf"\begin{{{name}}}"] = Macro(begin, parameters)
        macros[rf"\end{{{name}}}"] = Macro(end)


def _primitive(cursor: Cursor, macros: Macros) -> None:
    name = cursor.argument().text
    if (parameters := cursor.take(_PARAMETERS)) is not None:
        _define(macros, name, Macro(cursor.argument().text, (None,) * parameters.count("#")))
    elif cursor.take(_DELIMITED) is not None:
        cursor.argument()


def _alias(cursor: Cursor, macros: Macros) -> None:
    name = cursor.argument().text
    cursor.take(_EQUALS)
    meaning = cursor.argument().text
    if meaning in (r"\relax", r"\undefined"):
        macros.pop(name, None)
    else:
        _define(macros, name, macros.get(meaning, Macro(meaning, is_final=True)))


def _operator(cursor: Cursor, macros: Macros) -> None:
    name = cursor.argument().text
    _define(macros, name, Macro(rf"\operatorname{{{cursor.argument().text}}}"))


def _delimiters(cursor: Cursor, macros: Macros) -> None:
    name, left, right = (cursor.argument().text for _ in range(3))
    _define(macros, name, Macro(rf"\left{left} #2\right{right}", ("", None), takes_star=True))


def _delimiters_with_body(cursor: Cursor, macros: Macros) -> None:
    name, parameters = cursor.argument().text, _signature(cursor)
    left, right, body = (cursor.argument().text for _ in range(3))
    body = re.sub("#([1-8])", lambda match: f"#{int(match[1]) + 1}", body)
    macro = Macro(rf"\left{left} {body}\right{right}", ("", *parameters), takes_star=True)
    _define(macros, name, macro)


def _document_command(cursor: Cursor, macros: Macros) -> None:
    name, specification, body = (cursor.argument().text for _ in range(3))
    macro = Macro(body)
    for match in _SPECIFIER.finditer(specification):
        if match.lastindex is None or match[4]:
            return
        macro = replace(macro, parameters=(*macro.parameters, None if match[1] else match[3] or ""))
    _define(macros, name, macro)


DEFINERS: dict[str, Callable[[Cursor, Macros], None]] = {
    name: definer
    for definer, names in [
        (_command, r"\newcommand \renewcommand \DeclareRobustCommand \newrobustcmd"),
        (_provided, r"\providecommand"),
        (_environment, r"\newenvironment \renewenvironment"),
        (_primitive, r"\def \gdef \edef \xdef"),
        (_alias, r"\let \NewCommandCopy"),
        (_operator, r"\DeclareMathOperator"),
        (_delimiters, r"\DeclarePairedDelimiter"),
        (_delimiters_with_body, r"\DeclarePairedDelimiterX"),
        (_document_command, r"\NewDocumentCommand \RenewDocumentCommand \DeclareDocumentCommand"),
    ]
    for name in names.split()
}
