"""`symridge.homework`: a different checked sheet for each student, its solution, and the key."""

import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from symridge.document.formats import write_file
from symridge.errors import LimitError, SymridgeError
from symridge.homework import moodle, plan
from symridge.homework.dealing import Dealer
from symridge.homework.folder import (
    MOODLE_NAME,
    SUFFIXES,
    Folder,
    files_of,
    known_formats,
)
from symridge.homework.key import Key
from symridge.homework.printing import Order, print_all
from symridge.homework.questions import DEFAULT_TYPE
from symridge.homework.roster import read_roster
from symridge.homework.spec import Spec, items_from, read_spec
from symridge.homework.students import Student, numbered
from symridge.homework.summary import Homework
from symridge.limits import MAX_VARIANTS
from symridge.ridge.course import read_notation
from symridge.workers import can_fork, cores

AnyPath = str | os.PathLike[str]


def homework(
    spec: AnyPath | None = None,
    *,
    output: AnyPath,
    questions: str | Iterable[str | Mapping[str, Any]] | None = None,
    variants: int | None = None,
    roster: AnyPath | None = None,
    seed: int | str | None = None,
    format: str | Iterable[str] | None = None,
    title: str | None = None,
    notation: Any = None,
    force: bool = False,
    id_column: str | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
) -> Homework:
    """Write sheets, solutions, answers.json and moodle.xml to the folder `output`.

    The questions come from the TOML file `spec`, or are types such as "by-hand,kkt". A folder that
    holds the same homework only gains what it lacks. The work is shared among `jobs` processes: by
    default one a core, if Python can fork.
    """
    if not all(isinstance(p, str | os.PathLike) for p in (output, spec or "", roster or "")):
        raise SymridgeError("The homework file, the roster and the output folder are paths.")
    whole = _spec(spec, questions, title, notation)
    students = _students(variants, roster, id_column, encoding)
    asked = [] if format is None else known_formats(format)
    folder = Folder(Path(output).expanduser())
    old = folder.key(force)
    formats = {*asked, *(() if force and asked else plan.formats_of(old))} or {"latex"}
    settings = whole.settings() | {
        "students": "numbered" if roster is None else "roster",
        "formats": [name for name in SUFFIXES if name in formats],
    }
    key = Key((), whole.title, _seed(seed, old), settings)
    if old and not force:
        plan.require_same(folder, old, key, students)
    dealer = Dealer(whole, key.seed)
    return _write(folder, dealer, key, students, old, force, jobs or (cores() if can_fork() else 1))


def _spec(path: AnyPath | None, questions: Any, title: str | None, notation: Any) -> Spec:
    if path is not None and questions is not None:
        raise SymridgeError("Give a homework file or --questions, not both.")
    if path is None:
        spec = Spec(items_from(DEFAULT_TYPE if questions is None else questions))
    else:
        spec = read_spec(path)
    spec = spec if notation is None else replace(spec, notation=read_notation(notation))
    return spec if title is None else spec.titled(title)


def _students(
    variants: int | None, roster: AnyPath | None, id_column: str | None, encoding: str | None
) -> list[Student]:
    if roster is not None:
        if variants is not None:
            raise SymridgeError(
                "Give --variants or --roster, not both: a roster has its own count."
            )
        students = read_roster(Path(roster).expanduser(), id_column, encoding)
    elif id_column or encoding:
        raise SymridgeError("--id-column and --encoding go with --roster.")
    elif variants is None or (type(variants) is int and variants > 0):
        students = numbered(min(variants or 1, MAX_VARIANTS + 1))
    else:
        raise SymridgeError(f"The number of variants is a whole number from 1, not {variants!r}.")
    if len(students) > MAX_VARIANTS:
        raise LimitError(f"A homework has at most {MAX_VARIANTS:,} variants.")
    return students


def _seed(seed: int | str | None, old: Key | None) -> str:
    """One that is drawn cannot be guessed, since the seed gives away every solution."""
    if seed is None:
        return old.seed if old and old.seed else str(secrets.randbits(63))
    if not (text := str(seed).strip()) or not text.isprintable():
        raise SymridgeError(f"The seed is a number or a word, not {seed!r}.")
    return text


def _write(
    folder: Folder,
    dealer: Dealer,
    key: Key,
    listed: Sequence[Student],
    old: Key | None,
    force: bool,
    jobs: int,
) -> Homework:
    earlier = old.variants if old else ()
    kept = {} if force else {variant.id: variant for variant in earlier}
    added = [student for student in listed if student.id not in kept]
    students = [*map(plan.student_of, kept.values()), *added]
    draws, counts = dealer.deal([s.id for s in students], plan.draws_of(old, key) if old else {})
    orders = []
    for student in students:
        files = files_of(student, key.settings["formats"])
        if not force and student.id not in kept and not all(map(folder.lacks, files)):
            there = next(file for file in files if not folder.lacks(file))
            raise SymridgeError(
                f"{folder.path / there} is there already, but not in the key. Move it away."
            )
        orders.append(
            Order(student, draws[student.id], [f for f in files if force or folder.lacks(f)])
        )

    with folder.draft() as draft:
        printed = print_all(dealer, orders, draft, jobs)
        for each in printed:
            if each.variant.id in kept:
                plan.require_unchanged(folder, kept[each.variant.id], each.variant)
        key = replace(key, variants=tuple(plan.recorded(p.variant, kept) for p in printed))
        files = [file for order in orders for file in order.files]
        stale = [Path(MOODLE_NAME)] * bool(added)
        stale += [f for v in earlier if force for f in files_of(plan.student_of(v), SUFFIXES)]
        quiz = moodle.quiz(key.title, [(each.variant.id, each.clozes) for each in printed])
        if quiz and (added or folder.lacks(MOODLE_NAME)):
            write_file(draft / MOODLE_NAME, quiz)
            files.append(Path(MOODLE_NAME))
        folder.publish(draft, None if key == old else key, files, stale)
    return Homework(
        folder.path, key, tuple(listed), len(added), len(files), tuple(counts), bool(quiz)
    )
