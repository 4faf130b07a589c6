"""Every feature through the command and through Python: python benchmarks/features.py

Run it on a quiet machine. It prints the table of docs/benchmarks.md.
"""

import os
import shlex
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from timing import best_of, fresh_python

import symridge as sr
from symridge.ridge.derive import topic_names

ROOT = Path(__file__).resolve().parents[1]
ONE_PAGE = ROOT / "tests" / "check" / "cases" / "derivations" / "homework-halves.tex"
OBJECTIVE = r"(y - Xw)^T W (y - Xw) + \lambda \|Dw\|^2"


def write_table(name: str, rows: int, columns: int) -> None:
    numbers = np.random.default_rng(rows).normal(size=(rows, columns + 1))
    header = ",".join([*(f"x{j}" for j in range(1, columns + 1)), "y"])
    np.savetxt(name, numbers, "%.2f", ",", header=header, comments="")


def table(name: str) -> sr.Ridge:
    return sr.Ridge.from_table(name, lam=2)


def syllabus() -> object:
    return sr.combine(*map(sr.derive, topic_names()))


JOBS: dict[str, tuple[str, Callable[[], object] | None]] = {
    "`--help`": ("--help", None),
    "`derive kkt`": ("derive kkt", lambda: sr.derive("kkt").text()),
    "A typed objective": (
        f"derive '{OBJECTIVE}' --wrt w",
        lambda: sr.derive(OBJECTIVE, "w").text(),
    ),
    "`derive` on 1,000×10": (
        "derive --data medium.csv --lambda 2",
        lambda: table("medium.csv").derive().text(),
    ),
    "`kkt` as frames, in a notation": (
        "derive kkt --format frames --notation machine-learning --no-figures",
        lambda: sr.derive("kkt", notation="machine-learning").frames(),
    ),
    "`kkt` as frames, with its figure": (
        "derive kkt --format frames -o a.tex",
        lambda: sr.derive("kkt").save("a.tex", "frames"),
    ),
    "All 15 topics as a deck, with figures": (
        f"derive {' '.join(topic_names())} --format beamer -o a.tex",
        lambda: syllabus().save("a.tex", "beamer"),
    ),
    "`kkt` as a PDF deck": (
        "derive kkt --format beamer -o a.pdf",
        lambda: sr.derive("kkt").save("a.pdf", "beamer"),
    ),
    "`kkt` as PowerPoint": ("derive kkt -o a.pptx", lambda: sr.derive("kkt").save("a.pptx")),
    "`solve`, 4×1": (
        "solve small.csv --lambda 2",
        lambda: table("small.csv").solve().checked().text(),
    ),
    "`solve`, 100,000×20": (
        "solve large.csv --lambda 2",
        lambda: table("large.csv").solve().checked().text(),
    ),
    "`check`, one page": ("check page.tex", lambda: sr.check(Path("page.tex")).text()),
    "`plot geometry`": ("plot geometry -o a.pdf", lambda: sr.plot("geometry").save("a.pdf")),
    "`plot path`, 100,000×20": (
        "plot path large.csv --lambda 2 -o a.pdf",
        lambda: table("large.csv").plot("path").save("a.pdf"),
    ),
}


def main() -> None:
    write_table("small.csv", 4, 1)
    write_table("medium.csv", 1_000, 10)
    write_table("large.csv", 100_000, 20)
    shutil.copy(ONE_PAGE, "page.tex")
    print("| Job | Command | Against `import sympy` | Python, once loaded |\n|---|---|---|---|")
    with fresh_python() as python:
        for name, (arguments, call) in JOBS.items():
            command = partial(python, "-m", "symridge", *shlex.split(arguments))
            ours, sympy = best_of(5, command, partial(python, "-c", "import sympy"))
            inside = f"{best_of(2, call)[0]:.2f} s" if call else ""
            print(f"| {name} | {ours:.2f} s | {ours / sympy:.2f}× | {inside} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
