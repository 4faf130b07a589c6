"""Which students a file's name, or the text in it, speaks of."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from symridge.homework.key import Variant

type Ids = frozenset[str]

_LONGEST_RUN = 8
"""The words in one id or name."""
_LINES_OF_A_HEADER = 4
_BESIDE_A_NAME = "by", "id", "student", "no", "nr", "number", "homework", "solution", "solutions"
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_UNSTROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_TEX_ACCENT = re.compile(r"\\(?:[\"'`^~=.]|[cvuHkr](?=[{ ]) ?)|[{}]")
_NOT_AN_ID = re.compile(
    r"""(?ix) (?<![a-z0-9])
    (?: (?: hw|home[ _-]?work|week|assignment|ps|pset|set|ex|exercise|problem|question|q|part|page
        |v|version|attempt|copy|final|draft|scan|img|group|blatt|aufgabe|td|lab ) [ _.#-]* \d{1,2}
      | sheet [ _-]* \d{1,2} | (?:19|20)\d\d[-_.]\d\d[-_.]\d\d | \d\d[-.]\d\d[-.]20\d\d )
    (?![a-z0-9]) | \(\d{1,2}\)"""
)
_PREFIX = re.compile(r"^(?:student|id|variant|var|sheet|no|nr|s)(?=\d)|(?<=\d)hw\d*$")
_GAP = r"[\s:=#*_{}~.|-]"
_STATED_ID = re.compile(
    rf"""(?ix) (?<![a-z\\]) (?: (?:student|matriculation){_GAP}{{0,3}}(?:id|number|no|nr)
    | student | id | matrikel(?:nummer|nr)? | variante? | (?P<sheet>sheet) ) (?![a-z])
    (?:{_GAP}|\\text[a-z]{{2}}){{1,12}} (?P<id>\w(?:[\w.@+-]|\\_){{0,80}})"""
)
_STATED_NAME = re.compile(r"(?i)(?<![a-z])(?:name|author|nom|student)\b[^\w\\\n]{1,8}(.{1,200})")


def words_of(text: str) -> list[str]:
    """In lower case, and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_UNSTROKED)
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _spellings(name: str) -> Iterator[str]:
    """Run together, with either name first, and with accents dropped, spelled out or lost."""
    name = _composed(name)
    lost = name.encode("ascii", "ignore").decode() if words_of(name[:1]) < ["{"] else name
    for words in map(words_of, (name, name.translate(_SPELLED_OUT), lost)):
        for first in range(len(words)):
            yield "".join(words[first:] + words[:first])


class Roster:
    def __init__(self, variants: Sequence[Variant]) -> None:
        self._exact: dict[str, set[str]] = defaultdict(set)
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._numbers: dict[str, set[str]] = defaultdict(set)
        self._names: dict[str, set[str]] = defaultdict(set)
        for variant in variants:
            users = (text.partition("@")[0] for text in (variant.id, variant.email))
            for spelling in filter(None, (variant.id, variant.file, variant.email, *users)):
                self._exact[_composed(spelling)].add(variant.id)
                self._ids[" ".join(words_of(spelling))].add(variant.id)
            if variant.id.isdecimal():
                self._numbers[variant.id.lstrip("0")].add(variant.id)
            for spelling in filter(None, _spellings(variant.name)):
                self._names[spelling].add(variant.id)
        # The address anna.smith is one student's, but any Anna Smith may call a file that.
        own = {_composed(text) for variant in variants for text in (variant.id, variant.file)}
        for index, kept in (self._ids, ()), (self._exact, own):
            for spelling in index.keys() - kept:
                if index[spelling] <= (namesakes := self.with_name(spelling)):
                    index[spelling] |= namesakes

    def with_name(self, text: str) -> Ids:
        return frozenset(self._names.get("".join(words_of(text)), ()))

    def with_id(self, text: str) -> Ids:
        number = self._numbers.get(text.lstrip("0")) if text.isdecimal() else None
        return frozenset(self._exact.get(_composed(text)) or number or ())

    def in_file_name(self, stem: str) -> list[Ids]:
        """For each id or name in it, who that may be. An id is a whole word: 12 is not in 123."""
        if whole := self.with_id(stem):
            return [whole]
        words = words_of(_NOT_AN_ID.sub(" ", stem))
        found = _runs(words, self._ids, " ") + _runs(words, self._names, "")
        bare = (self.with_id(_PREFIX.sub("", word)) for word in words)
        return found or list(filter(None, bare))

    def in_text(self, text: str) -> list[Ids]:
        """The same for "Student id: 12", "Variant 7", "Name: …", or a name at the top."""
        found = []
        for stated in _STATED_ID.finditer(text):
            written = stated["id"].replace("\\", "").rstrip("._-")
            if not stated["sheet"] or len(written) > 2:  # Sheet 3 may be that of the third week.
                found.append(self.with_id(written))
        for stated in _STATED_NAME.finditer(text):
            words = words_of(_TEX_ACCENT.sub("", stated[1]))
            found += _runs(words, self._names, "")
            found += _runs([word for word in words if len(word) > 2], self._ids, " ")
        lines = [line.strip("#%* \r")[:200] for line in text.split("\n") if line.strip()]
        for first in lines[:1]:
            found += [self.with_id(first) if len(first) > 2 else frozenset(), *self._signed(first)]
        for signs in map(self._signed, lines[1:_LINES_OF_A_HEADER]):
            found += signs if len(signs) > 1 else []
        return list(filter(None, found))

    def _signed(self, line: str) -> list[Ids]:
        """For a line with a name, perhaps an id, and at most a title beside them."""
        words = words_of(_NOT_AN_ID.sub(" ", _TEX_ACCENT.sub("", line)))
        numbers = [word for word in words if any(map(str.isdigit, word))]
        rest = [word for word in words if word not in numbers and word not in _BESIDE_A_NAME]
        if not (name := self.with_name(line) or self.with_name(" ".join(rest))):
            return []
        # A short number that is not theirs may be a date or a group.
        ids = ((self.with_id(word), len(word) > 4) for word in numbers)
        return [name, *(each for each, is_long in ids if each & name or (each and is_long))]


def _runs(words: list[str], index: dict[str, set[str]], joint: str) -> list[Ids]:
    """The longest runs of words that are in the index."""
    found, reached = [], 0
    for start in range(len(words)):
        for end in range(min(len(words), start + _LONGEST_RUN), max(start, reached), -1):
            if ids := index.get(joint.join(words[start:end])):
                found.append(frozenset(ids))
                reached = end
                break
    return found
