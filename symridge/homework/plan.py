"""What a run keeps of the homework that is in its folder already."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from symridge.errors import SymridgeError
from symridge.homework.folder import ADVICE, SUFFIXES, Folder
from symridge.homework.key import Key, Question, Variant
from symridge.homework.students import Student, likeness
from symridge.tables.cells import quoted


def student_of(variant: Variant) -> Student:
    return Student(variant.id, variant.name, variant.email)


def differences(old: Key, new: Key) -> list[str]:
    """The formats are no part of what a homework is."""
    before, after = ({"title": key.title, "seed": key.seed, **key.settings} for key in (old, new))
    return [name for name in after if name != "formats" and before.get(name) != after[name]]


def formats_of(key: Key | None) -> list[str]:
    named = key.settings.get("formats") if key else None
    return [name for name in SUFFIXES if isinstance(named, list) and name in named]


def draws_of(old: Key, new: Key) -> dict[str, list[int]]:
    """Those that still hold, as they do after a change of the title or the points."""

    def deciding(key: Key) -> object:
        match key.settings:
            case {"questions": [*tables], "notation": {"objective": objective}}:
                blank = {"points": 0, "title": ""}
                return key.seed, objective, [t | blank for t in tables if isinstance(t, dict)]
        return None

    count = len(new.settings["questions"])
    variants = old.variants if deciding(old) == deciding(new) else ()
    return {v.id: [q.draw for q in v.questions] for v in variants if len(v.questions) == count}


def require_same(folder: Folder, old: Key, new: Key, students: Sequence[Student]) -> None:
    """The same homework, for students who are either in it already or really new."""
    if changed := differences(old, new):
        raise SymridgeError(
            f"{folder.path} holds a different homework: it differs in its {' and '.join(changed)}. "
            f"{ADVICE}"
        )
    ids, known = {student.id for student in students}, {variant.id for variant in old.variants}
    alike = {likeness(variant.id): variant for variant in old.variants}
    absent = {v.name: v for v in old.variants if v.name and v.id not in ids}
    for student in (student for student in students if student.id not in known):
        if twin := alike.get(likeness(student.id)) or absent.get(student.name):
            raise SymridgeError(
                f"The roster has the id {quoted(student.id)} for what seems to be the student "
                f"{quoted(twin.id)} of {folder.path}. Correct the roster, or pass --force to give "
                "that student a new sheet."
            )


def recorded(new: Variant, kept: Mapping[str, Variant]) -> Variant:
    """A variant that is kept gains only the fingerprints of its new sheets."""
    old = kept.get(new.id, new)
    return replace(old, printed=tuple(sorted({*old.printed, *new.printed})))


def require_unchanged(folder: Folder, old: Variant, new: Variant) -> None:
    """A file that is written later must fit the key that is kept."""

    def substance(questions: Sequence[Question]) -> Any:
        return [(q.type, q.X, q.y, q.lam, q.numbers, q.answer) for q in questions]

    if substance(old.questions) != substance(new.questions):
        raise SymridgeError(
            f"The key in {folder.path} does not hold what its seed gives for {quoted(old.id)}. It "
            f"was edited, or written by another version of symridge. {ADVICE}"
        )
