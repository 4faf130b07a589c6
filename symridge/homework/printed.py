"""Fingerprints of a sheet's paragraphs, by which `grade` tells them from a student's own text."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

UNTELLING = re.compile(r"[\s\\]+")
"""What an editor may change as it wraps lines or tidies escapes."""
QUESTION_HEADING = re.compile(r"(?:#+ |\\\w*section\*?\{)Question (\d+)\b")

_BREAK = re.compile(r"\n\s*\n")


class Fingerprint(NamedTuple):
    length: int
    checksum: int

    @classmethod
    def of(cls, telling: str) -> Fingerprint:
        return cls(len(telling), crc32(telling.encode(errors="replace")))

    def __str__(self) -> str:
        return f"{self.length}:{self.checksum:08x}"


def fingerprints(sheet: str) -> tuple[str, ...]:
    """For what stands above the questions, and then for each of them."""
    body = sheet.rpartition(r"\begin{document}")[2].partition(r"\endgroup")[0]
    sections: list[list[str]] = [[]]
    for paragraph in filter(None, map(str.strip, _BREAK.split(body))):
        if QUESTION_HEADING.match(paragraph):
            sections.append([])
        sections[-1].append(str(Fingerprint.of(UNTELLING.sub("", paragraph))))
    return tuple(map(" ".join, sections))


def read_fingerprints(section: str) -> Iterator[Fingerprint]:
    for length, checksum in re.findall(r"(\d{1,9}):([0-9a-f]{8})", section):
        yield Fingerprint(int(length), int(checksum, 16))
