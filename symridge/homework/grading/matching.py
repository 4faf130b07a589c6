"""Whose each file is. Where the signs point to two students, it is nobody's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symridge.check.reading.files import read_text
from symridge.errors import SymridgeError
from symridge.homework.grading.handins import File
from symridge.homework.grading.roster import Ids, Roster, words_of
from symridge.homework.key import Variant

_MOODLE = re.compile(r"(?P<name>.+?)_\d+_assignsubmission_(?:file|onlinetext)_?(?P<rest>.*)")
_CANVAS = re.compile(r"(?i)(?P<name>[^\W\d_][^\d_]*)_(?:late_)?\d{3,}_\d{4,}_(?P<rest>.*)")
_RESUBMITTED = re.compile(r"-\d$")
_HEAD = 20_000
"""The characters in which a hand-in says whose it is."""
_USUAL_WORDS = re.compile(
    r".*\d.*|.|hw|homework|solutions?|answers?|final|new|old|copy|fixed|corrected|revised|late|"
    r"draft|main|scan|page|part|question|variant|sheet|student|id|ridge|week|assignment"
)


@dataclass(frozen=True)
class HandIn:
    variant: Variant
    name: str
    files: tuple[File, ...]
    doubts: tuple[str, ...] = ()
    """What a person should look into. These may name other students."""


@dataclass(frozen=True)
class Stray:
    file: File
    cause: str
    candidates: Ids = frozenset()

    def __str__(self) -> str:
        return f"{self.file.name} was not graded: {self.cause}."


@dataclass(frozen=True)
class _Owned:
    file: File
    id: str
    uploader: str = ""
    """The name that Moodle or Canvas put on it."""
    doubt: str = ""


def matched(files: Sequence[File], variants: Sequence[Variant]) -> tuple[list[HandIn], list[Stray]]:
    """A hand-in for each variant, even if it has no files; and the files that are nobody's."""
    roster, questions = Roster(variants), max(len(variant.questions) for variant in variants)
    named = {variant.id for variant in variants if variant.name}
    owners = _with_neighbours([_owner(file, roster, questions, named) for file in files])
    owned: dict[str, list[_Owned]] = defaultdict(list)
    for owner in owners:
        if isinstance(owner, _Owned):
            owned[owner.id].append(owner)
    handins = [handin for variant in variants for handin in _handins(variant, owned[variant.id])]
    return handins, [owner for owner in owners if isinstance(owner, Stray)]


def _parts(file: File) -> tuple[str, list[str]]:
    """The uploader's name, and the parts of the path that the student or the assistant chose."""
    uploader, parts = "", []
    for part in (*file.name.parent.parts, file.name.stem):
        download = _MOODLE.fullmatch(part) or _CANVAS.fullmatch(part)
        if download and not uploader:
            uploader, parts = download["name"], [_RESUBMITTED.sub("", download["rest"])]
        else:
            parts.append(part)
    return uploader, parts


def _owner(file: File, roster: Roster, questions: int, named: set[str]) -> _Owned | Stray:
    uploader, parts = _parts(file)
    signs: list[Ids] = []
    for part in parts:
        is_question = part.isdecimal() and len(part) < 3 and int(part) <= questions
        if not (is_question and (signs or uploader)):
            signs += roster.in_file_name(part)
    if whole := roster.with_id(file.name.stem) if uploader and len(parts) == 1 else None:
        uploader, signs = "", [whole]  # An id that only looks like a download's name.
    inside = roster.in_text(_head(file))
    if len(signs) > 1 and not frozenset.intersection(*signs) and inside:
        signs = [frozenset().union(*signs)]  # The text may settle which number is the id.
    signs += inside
    if len(account := roster.with_name(uploader)) == 1:
        others = frozenset().union(*(sign for sign in signs if not sign & account))
        doubt = f"{file.name} also names {_listed(others)}." if others else ""
        return _Owned(file, min(account), uploader, doubt)
    if not (signs := [*signs, account] if account else signs):
        return Stray(file, "neither its name nor its text says whose it is")
    if len(common := frozenset.intersection(*signs)) != 1:
        candidates = common or frozenset().union(*signs)
        return Stray(file, f"it may belong to {_listed(candidates)}", candidates)
    is_other = uploader and not account and common <= named
    doubt = f"{file.name} came from {uploader}, who is not on the roster." if is_other else ""
    return _Owned(file, min(common), uploader, doubt)


def _head(file: File) -> str:
    try:
        return "" if file.obstacle else read_text(file.path, None)[:_HEAD]
    except SymridgeError:
        return ""


def _listed(ids: Ids) -> str:
    return " or ".join(sorted(ids)[:5]) + " or others" * (len(ids) > 5)


def _with_neighbours(owners: list[_Owned | Stray]) -> list[_Owned | Stray]:
    """A file that names nobody goes with the others of the same upload, or of the same name."""

    def upload(file: File) -> object:
        download = _MOODLE.search(str(file.name)) or _CANVAS.fullmatch(file.name.name)
        return download[0].removesuffix(download["rest"]) if download else file.name.with_suffix("")

    known: dict[object, dict[str, _Owned]] = defaultdict(dict)
    for owner in owners:
        if isinstance(owner, _Owned):
            known[upload(owner.file)][owner.id] = owner

    def adopted(owner: _Owned | Stray) -> _Owned | Stray:
        if isinstance(owner, Stray) and not owner.candidates:
            match list(known[upload(owner.file)].values()):
                case [only]:
                    return _Owned(owner.file, only.id, only.uploader)
        return owner

    return list(map(adopted, owners))


def _handins(variant: Variant, owned: list[_Owned]) -> Iterator[HandIn]:
    """Without a roster several students may have one variant, and their files are kept apart."""
    groups: dict[str, list[_Owned]] = defaultdict(list)
    for each in owned:
        groups["" if variant.name else each.uploader or _signature(each)].append(each)
    if len(groups.keys() - {""}) < 2:
        uploader = next((each.uploader for each in owned if each.uploader), "")
        groups = {variant.name or uploader: owned}
    for name, group in groups.items():
        doubts = tuple(each.doubt for each in group if each.doubt)
        yield HandIn(variant, name, tuple(each.file for each in group), doubts)


def _signature(owned: _Owned) -> str:
    """The words in the outermost part of the path that may be somebody's name."""
    own = words_of(owned.id)
    for part in _parts(owned.file)[1]:
        words = [w for w in words_of(part) if w not in own and not _USUAL_WORDS.fullmatch(w)]
        if words:
            return " ".join(words)
    return ""
