"""The speed of `symridge grade`: python benchmarks/grade.py [PART ...]

Run it on a quiet machine. The hand-ins are those of the tests, each with a known fault.
"""

import runpy
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import best_of

from symridge.homework.api import homework
from symridge.homework.grading.api import grade
from symridge.workers import cores

CLASSROOM = runpy.run_path(
    str(Path(__file__).resolve().parents[1] / "tests" / "homework" / "grading" / "classroom.py")
)


def a_class(folder: Path, students: int) -> dict[str, tuple[str, ...]]:
    """Set the homework and hand it in. Returns the outcomes that each student should get."""
    folder.mkdir(exist_ok=True)
    (folder / "roster.csv").write_text(CLASSROOM["roster"](students), encoding="utf-8")
    key = homework(roster=folder / "roster.csv", seed=1, output=folder / "homework").key
    faults = CLASSROOM["hand_in"](key.variants, folder / "handins")
    return {id: CLASSROOM["FAULTS"][fault] for id, fault in faults.items()}


def graded(folder: Path, jobs: int | None = None) -> dict[str, tuple[str, ...]]:
    """With the table and every feedback page, as the command makes them."""
    grades = grade(folder / "homework", folder / "handins", folder / "grades.csv", jobs=jobs)
    return {s.id: tuple(part.outcome for part in s.questions[0].parts) for s in grades.students}


def growth() -> None:
    with tempfile.TemporaryDirectory() as name:
        small, large = Path(name, "small"), Path(name, "large")
        a_class(small, 300)
        expected, found = a_class(large, 3_000), {}
        short, long = best_of(2, partial(graded, small), lambda: found.update(graded(large)))
    print(
        f"300 students take {short:.1f} s and 3,000 take {long:.1f} s, a ratio of "
        f"{long / short:.1f} (10 is linear). Of the 3,000, "
        f"{sum(found[id] == expected[id] for id in expected):,} got the expected outcomes."
    )


def sharing() -> None:
    with tempfile.TemporaryDirectory() as name:
        a_class(Path(name), 600)
        one, every = best_of(2, *(partial(graded, Path(name), jobs) for jobs in (1, cores())))
    print(
        f"600 students take {one:.1f} s on one core and {every:.1f} s on {cores()}, a ratio of "
        f"{one / every:.2f}."
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (growth, sharing)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"The parts are {', '.join(parts)}.")
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
