"""Solving the variants and writing their files, on all cores."""

import gc
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from symridge.document.formats import save
from symridge.homework import moodle
from symridge.homework.dealing import Dealer
from symridge.homework.folder import SHEETS, by_tex
from symridge.homework.key import Variant
from symridge.homework.printed import EDITABLE, fingerprints
from symridge.homework.questions import question_type
from symridge.homework.sheets import Paper, SetQuestion
from symridge.homework.students import Student
from symridge.ridge.progress import announce
from symridge.workers import Workers, outcome

_STAGE = "Solving and writing the sheets"
_BATCHES_A_CORE, _LARGEST_BATCH = 8, 5


@dataclass(frozen=True)
class Order:
    student: Student
    draws: Sequence[int]
    files: Collection[Path]
    """Those to write, as paths from the homework's folder."""


@dataclass(frozen=True)
class Printed:
    variant: Variant
    clozes: Sequence[str | None]


def paper_for(dealer: Dealer, student: Student, draws: Sequence[int]) -> Paper:
    spec, questions = dealer.spec, []
    for place, (item, draw) in enumerate(zip(spec.items, draws, strict=True)):
        drawn = dealer.drawn(student.id, place, draw)
        posed = question_type(item.type).pose(drawn, spec.brief(place))
        questions.append(SetQuestion.of(place + 1, item, posed, draw, spec.notation))
    return Paper(spec, student, questions)


def _print(dealer: Dealer, orders: Sequence[Order], folder: Path) -> list[Printed]:
    printed = []
    for order in orders:
        paper = paper_for(dealer, order.student, order.draws)
        for file in order.files:
            document = paper.sheet if file.parent.name == SHEETS else paper.solution
            save(document(by_tex(file.suffix)), folder / file)
        sheets = (f for f in order.files if f.parent.name == SHEETS and f.suffix in EDITABLE)
        texts = ((folder / sheet).read_text(encoding="utf-8") for sheet in sheets)
        variant = paper.variant(tuple(map(fingerprints, texts)))
        printed.append(Printed(variant, list(map(moodle.cloze, paper.questions))))
    return printed


def print_all(dealer: Dealer, orders: Sequence[Order], folder: Path, jobs: int) -> list[Printed]:
    """The first is made here, so that forked processes start with its theory derived."""
    printed, rest = _print(dealer, orders[:1], folder), orders[1:]
    size = max(1, min(_LARGEST_BATCH, len(rest) // (jobs * _BATCHES_A_CORE)))
    batches = [rest[start : start + size] for start in range(0, len(rest), size)]
    if min(jobs, len(batches)) < 2:
        for batch in batches:
            announce(_STAGE, len(printed), len(orders))
            printed += _print(dealer, batch, folder)
        return printed
    with Workers(min(jobs, len(batches)), prepare=gc.freeze) as workers:
        futures = [workers.submit(None, _print, dealer, batch, folder) for batch in batches]
        for future in futures:
            announce(_STAGE, len(printed), len(orders))
            printed += outcome(future)
    return printed
