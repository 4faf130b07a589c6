"""The speed of `symridge homework`: python benchmarks/homework.py [PART ...]

Run it on a quiet machine.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import best_of, fresh_python, seconds

from symridge.homework.questions import type_names
from symridge.workers import cores

VARIANTS = 300

Python = Callable[..., None]


def set_homework(python: Python, questions: str, format: str = "latex") -> int:
    """Returns the number of different answers."""
    options = "--questions", questions, "--variants", str(VARIANTS), "--seed", "1"
    with tempfile.TemporaryDirectory() as folder:
        python("-m", "symridge", "homework", *options, "--format", format, "-o", folder)
        variants = json.loads(Path(folder, "answers.json").read_bytes())["variants"]
    parts = (variant["questions"][0]["parts"] for variant in variants)
    return len({str([part["exact"] for part in each]) for each in parts})


def by_hand(python: Python) -> None:
    assert set_homework(python, "by-hand") == VARIANTS
    works = partial(set_homework, python, "by-hand"), partial(python, "-c", "import sympy")
    ours, sympy = best_of(3, *works)
    print(
        f"{VARIANTS} by-hand variants take {ours:.2f} s on {cores()} cores and `import sympy` "
        f"takes {sympy:.2f} s, a ratio of {ours / sympy:.1f} (the target is at most 20)."
    )


def types(python: Python) -> None:
    for name in type_names():
        print(
            f"{VARIANTS} {name} variants take {seconds(partial(set_homework, python, name)):.1f} s."
        )


def pdf(python: Python) -> None:
    taken = seconds(partial(set_homework, python, "by-hand", "pdf"))
    print(f"{VARIANTS} by-hand sheets and solutions as PDF take {taken:.0f} s on {cores()} cores.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (by_hand, types, pdf)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"The parts are {', '.join(parts)}.")
    with fresh_python() as interpreter:
        for chosen in sys.argv[1:] or parts:
            parts[chosen](interpreter)
