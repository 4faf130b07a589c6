"""What the page sends, and the parts that its replies share."""

import re
from dataclasses import dataclass
from typing import Any

from symridge.document.html import fragment
from symridge.document.model import Block, Document, Heading
from symridge.errors import SymridgeError

type Reply = dict[str, Any]

_NARROWEST, _WIDEST = 14, 48
_REWORDINGS = {
    r"--decimal (point|comma)": r"“Decimal mark: \1”",
    r"--features": "“Features”",
    r"--target": "“Target”",
    r"--no-header": "“Header: no”",
    r"--header": "“Header: yes”",
    r"(?<=as in )--wrt (\S+)\.": r"“Unknown: \1”.",
    r"--wrt": "“Unknown”",
    r"--subject-to": "“Subject to”",
    r"--given": "“Facts”",
    r"name its --encoding": "save it as UTF-8",
    r"^<text>:(\d+):(\d+)": r"Line \1, column \2",
}
"""The library's messages mention the options of the command, and the page has controls."""


@dataclass(frozen=True)
class Fields:
    """A JSON object. A field that is missing takes its default, and must otherwise be like it."""

    sent: dict[str, Any]

    def get[T](self, name: str, default: T) -> T:
        value: T = self.sent.get(name, default)
        if type(value) is not type(default):
            raise SymridgeError(f"The field {name} must be of type {type(default).__name__}.")
        return value

    def optional(self, name: str) -> str | None:
        return self.get(name, "").strip() or None

    @property
    def facts(self) -> list[str]:
        facts: list[Any] = self.get("facts", [])
        if not all(isinstance(fact, str) for fact in facts):
            raise SymridgeError("Each fact is text, such as 'W symmetric'.")
        return facts

    def html(self, *blocks: Block) -> str:
        """With formulas broken to the width, in ems, that the page has for them."""
        return fragment(blocks, min(max(self.get("width", _WIDEST), _NARROWEST), _WIDEST))

    def titled(self, document: Document) -> str:
        return self.html(Heading(document.title), *document.blocks)


def in_page_terms(message: str) -> str:
    """Later lines quote what was typed, and stay as they are."""
    first, *rest = message.split("\n")
    for pattern, wording in _REWORDINGS.items():
        first = re.sub(pattern, wording, first)
    return "\n".join([first, *rest])
