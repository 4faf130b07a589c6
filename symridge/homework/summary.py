"""What a run of `homework` did, and what the teacher should know of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from symridge.homework.folder import MOODLE_NAME, SHEETS, SOLUTIONS, SUFFIXES, by_tex
from symridge.homework.key import KEY_NAME, Key
from symridge.homework.students import Student, for_tex
from symridge.notation.escaping import harmless

_LISTED = 3


@dataclass(frozen=True, repr=False)
class Homework:
    folder: Path
    key: Key
    listed: tuple[Student, ...]
    """The students whom this run was given."""
    added: int
    """How many of them had no sheet."""
    written: int
    """The number of files, without the key."""
    different: tuple[int, ...]
    """For each question, the number of different answers."""
    has_moodle: bool

    @property
    def notes(self) -> list[str]:
        variants, listed = self.key.variants, {student.id: student for student in self.listed}
        pairs = zip(variants[0].questions, self.different, strict=True)
        notes = [
            f"Question {number} ({question.type}) has only {_count(count, 'different answer')} for "
            f"{len(variants):,} students, so some share one."
            for number, (question, count) in enumerate(pairs, 1)
            if count < len(variants)
        ]
        uses_tex = any(by_tex(SUFFIXES[name]) for name in self.key.settings["formats"])
        cases = {
            "No longer listed, and kept": [v.id for v in variants if v.id not in listed],
            "Named differently now, which only --force puts on the sheet": [
                v.id for v in variants if v.id in listed and listed[v.id].name != v.name
            ],
            "pdflatex cannot set the name, so the sheet shows the id alone": [
                v.id for v in variants if uses_tex and v.name and not for_tex(v.name)
            ],
            "Unsafe as the name of a file, so filed otherwise": [
                f"{v.id} as {v.file}" for v in variants if v.file != v.id
            ],
        }
        return notes + [f"{case}: {_some(ids)}." for case, ids in cases.items() if ids]

    def __repr__(self) -> str:
        total, first = len(self.key.variants), self.key.variants[0]
        done = f"Wrote {_count(total, 'sheet')} of {_count(len(first.questions), 'question')}."
        if self.added < total:
            done = f"Kept {_count(total - self.added, 'sheet')} and added {self.added:,}."
            done += f" Wrote {_count(self.written, 'missing file')}." * (
                self.written and not self.added
            )
        places = {
            f"{SHEETS}/": "to publish",
            f"{SOLUTIONS}/": "private: the worked solutions",
            KEY_NAME: f"private: the key for symridge grade, with the seed {self.key.seed}",
        } | ({MOODLE_NAME: "private: the numeric questions for Moodle"} if self.has_moodle else {})
        rows = [f"  {self.folder}/{name:12}  {use}" for name, use in places.items()]
        return "\n".join(map(harmless, [done, *rows, *self.notes]))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def _some(items: Sequence[str]) -> str:
    more = len(items) - _LISTED
    return ", ".join(items[:_LISTED]) + f" and {more:,} more" * (more > 0)
