"""A student, and what can be made of an id and a name in a file's name and under pdflatex."""

import re
import unicodedata
from dataclasses import dataclass
from hashlib import sha256

from symridge.notation.escaping import latex_text

_SAFE = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._@-]{0,78}[A-Za-z0-9])?")
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
"""Windows has devices of these names, whatever suffix follows."""

_NEAREST = str.maketrans({
    "Đ": "D", "đ": "d", "Ð": "D", "ð": "d", "Þ": "Th", "þ": "th", "Ə": "E", "ə": "e", "Ħ": "H",
    "ħ": "h", "Ŋ": "N", "ŋ": "n", "ʻ": "‘", "ʼ": "’", "´": "’", "‐": "-", "‑": "-",
    "\u0309": None, "\u031b": None,
})  # fmt: skip
"""Latin letters and marks that the basic fonts of TeX lack."""


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    email: str = ""

    @property
    def file(self) -> str:
        """It depends on the id alone, so that no later student can change it."""
        if _SAFE.fullmatch(self.id) and not _RESERVED.match(self.id):
            return self.id
        letters = unicodedata.normalize("NFKD", self.id).encode("ascii", "ignore").decode()
        readable = "-".join(re.findall("[A-Za-z0-9]+", letters))[:40].strip("-") or "id"
        return f"{readable}-{sha256(self.id.encode()).hexdigest()[:8]}"


def numbered(count: int) -> list[Student]:
    return [Student(f"{number:03}") for number in range(1, count + 1)]


def likeness(id: str) -> str:
    """Equal for ids that a file system or a spreadsheet would confuse."""
    return id.casefold().lstrip("0")


def for_tex(text: str) -> str:
    """The text in letters that pdflatex can set, or nothing if there are none for it."""
    nearest = unicodedata.normalize("NFD", text).translate(_NEAREST)
    return "" if "[U+" in latex_text(nearest) else unicodedata.normalize("NFC", nearest)
