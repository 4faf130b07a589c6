"""Fingerprints of a sheet's paragraphs, by which `grade` tells them from a student's own text."""

import re
from typing import NamedTuple
from zlib import crc32

type Fingerprints = tuple[str, ...]
"""Of one file: for what stands above the questions, and then for each of them."""

EDITABLE = ".md", ".tex"

UNTELLING = re.compile(r"\\(?:begin|end)\{aligned\}|\\q?quad|\{\}|[\s\\&,]")
"""What changes as an editor wraps lines or tidies escapes, or as a formula is broken elsewhere."""
_QUESTION_HEADING = re.compile(r"(?:#+ |\\\w*section\*?\{)Question (\d+)\. ")
_BREAK = re.compile(r"\n\s*\n")


class Fingerprint(NamedTuple):
    length: int
    checksum: int

    @classmethod
    def of(cls, characters: str) -> Fingerprint:
        return cls(len(characters), crc32(characters.encode(errors="replace")))

    def __str__(self) -> str:
        return f"{self.length}:{self.checksum:08x}"


def telling(text: str) -> str:
    return UNTELLING.sub("", text)


def fingerprints(sheet: str) -> Fingerprints:
    body = sheet.split(r"\begin{document}", 1)[-1].rsplit(r"\endgroup", 1)[0]
    sections: list[list[str]] = [[]]
    for paragraph in filter(None, map(str.strip, _BREAK.split(body))):
        if (heading := _QUESTION_HEADING.match(paragraph)) and int(heading[1]) == len(sections):
            sections.append([])
        sections[-1].append(str(Fingerprint.of(telling(paragraph))))
    return tuple(map(" ".join, sections))


def read_fingerprints(section: str) -> list[Fingerprint]:
    found = re.findall(r"([1-9]\d{0,8}):([0-9a-f]{8})", section)
    return [Fingerprint(int(length), int(checksum, 16)) for length, checksum in found]
