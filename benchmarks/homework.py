"""The speed of `symridge homework`: python benchmarks/homework.py [PART ...]

Run it on a quiet machine.
"""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

from check import best_of, seconds

from symridge.homework.questions import type_names
from symridge.workers import cores

VARIANTS = 300


def python(cache: str, *arguments: str) -> None:
    """With the bytecode cached, as it is after an install."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=environment)


def set_homework(scratch: str, questions: str, format: str = "latex") -> Path:
    folder = tempfile.mkdtemp(dir=scratch)
    options = "--questions", questions, "--variants", str(VARIANTS), "--seed", "1"
    python(scratch, "-m", "symridge", "homework", *options, "--format", format, "-o", folder)
    return Path(folder)


def different_answers(folder: Path) -> int:
    variants = json.loads((folder / "answers.json").read_bytes())["variants"]
    parts = (variant["questions"][0]["parts"] for variant in variants)
    return len({str([part["exact"] for part in each]) for each in parts})


def by_hand(scratch: str) -> None:
    assert different_answers(set_homework(scratch, "by-hand")) == VARIANTS
    ours, sympy = best_of(
        3, partial(set_homework, scratch, "by-hand"), partial(python, scratch, "-c", "import sympy")
    )
    print(
        f"{VARIANTS} by-hand variants take {ours:.2f} s on {cores()} cores and `import sympy` "
        f"takes {sympy:.2f} s, a ratio of {ours / sympy:.1f} (the target is at most 20)."
    )


def types(scratch: str) -> None:
    for name in type_names():
        start = perf_counter()
        folder = set_homework(scratch, name)
        print(f"{name}: {perf_counter() - start:.1f} s, {different_answers(folder)} different.")


def pdf(scratch: str) -> None:
    taken = seconds(partial(set_homework, scratch, "by-hand", "pdf"))
    print(f"{VARIANTS} by-hand sheets and solutions as PDF take {taken:.0f} s on {cores()} cores.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (by_hand, types, pdf)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"The parts are {', '.join(parts)}.")
    for chosen in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as name:
            parts[chosen](name)
