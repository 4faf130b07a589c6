"""Time and memory past the limits and below them: python benchmarks/limits.py [refusals] [growth]

Each command runs in a process of its own with 4 GiB of address space. It needs Linux.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir
from itertools import pairwise
from pathlib import Path
from random import Random
from string import ascii_lowercase

MEMORY = 4 * 2**30
CASES = Path(__file__).resolve().parents[1] / "tests" / "check" / "cases"
RIDGE = r"\|y - Xw\|^2"

TERMS = {
    "20,000 nested brackets": "(" * 20_000 + "a" + ")" * 20_000,
    "`9^{9^{9^{9}}}`": "9^{9^{9^{9}}}",
    "`(A+B)^{1000000}`": "(A+B)^{1000000}",
    "`1e999999999`": "1e999999999",
    "A sum of 30,000 terms": "+".join("a" * 30_000),
}
_DOUBLING = "".join(rf"\def\m{new}{{\m{old}\m{old}}}" for old, new in pairwise(ascii_lowercase))
DOCUMENTS = {
    "A macro that calls itself": r"\newcommand{\a}{\a} $\a = 1$",
    "A macro that doubles 25 times": rf"\def\ma{{x}} {_DOUBLING} $\mz = 1$",
    "A file that inputs itself": r"\input{notes} $a = 1$",
    "200,000 displays that are never closed": r"\[" * 200_000,
}


def run(*arguments: str) -> tuple[int, float, int]:
    """The exit status, the seconds of processor time and the peak memory in MB."""
    child = subprocess.Popen(
        [sys.executable, "-m", "symridge", *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY)),
    )
    _, status, used = os.wait4(child.pid, 0)
    return os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss // 1024


def file(name: str, text: str) -> str:
    Path(name).write_text(text, encoding="utf-8")
    return name


def table(rows: int, columns: int) -> str:
    random, names = Random(0), [*(f"x{k}" for k in range(columns)), "y"]
    lines = (",".join(f"{random.gauss(0, 1):.3f}" for _ in names) for _ in range(rows))
    return file(f"{rows}x{columns}.csv", "\n".join([",".join(names), *lines]))


def places(term: str) -> list[list[str]]:
    """Each command that takes a term or a number from the user."""
    points, cell = table(4, 1), file("cell.csv", f"x,y\n1,2\n2,{term}\n3,5\n")
    return [
        ["check", file("notes.tex", f"$$ {term} = 2b $$")],
        ["derive", rf"{RIDGE} + {term} \|w\|^2", "--wrt", "w"],
        ["derive", rf"{RIDGE} + \lambda \|w\|^2", "--wrt", "w", "--given", rf"\lambda > {term}"],
        ["derive", RIDGE, "--wrt", "w", "--subject-to", rf"\|w\|^2 \le {term}"],
        ["derive", "bayes", "--data", points, "--set", f"sigma^2={term}"],
        ["derive", "taylor", "--lambda", "1", "--loss", f"(w - 1)^2 + {term}"],
        ["solve", points, "--lambda", term],
        ["solve", cell],
        ["plot", "path", cell, "-o", "path.png"],
    ]


def refusals() -> None:
    def show(name: str, results: list[tuple[int, float, int]]) -> None:
        statuses, seconds, memory = zip(*results, strict=True)
        print(f"| {name} | {sorted({*statuses})} | {max(seconds):.1f} s | {max(memory)} MB |")

    for name, term in TERMS.items():
        show(name, [run(*command) for command in places(term)])
    for name, text in DOCUMENTS.items():
        show(name, [run("check", file("notes.tex", text))])


def _pages(count: int) -> str:
    page = (CASES / "derivations" / "homework-halves.tex").read_text(encoding="utf-8")
    start, begin, rest = page.partition(r"\begin{document}")
    body = (rest or start).partition(r"\end{document}")[0]
    return file("notes.tex", start * bool(begin) + begin + f"\\section{{A}}\n{body}" * count)


def _penalties(count: int) -> str:
    return RIDGE + "".join(rf" + \lambda_{{{k}}} \|D_{{{k}}} w\|^2" for k in range(1, count + 1))


JOBS: list[tuple[str, int, Callable[[int], list[str]]]] = [
    ("`check`, pages", 10, lambda k: ["check", _pages(k)]),
    ("`derive`, penalties", 1, lambda k: ["derive", _penalties(k), "--wrt", "w"]),
    ("`derive kkt --data`, rows", 200, lambda k: ["derive", "kkt", "--data", table(k, 3)]),
    ("`solve`, rows of 10 columns", 10_000, lambda k: ["solve", table(k, 10), "--lambda", "1"]),
    ("`solve`, columns of 1,000 rows", 20, lambda k: ["solve", table(1000, k), "--lambda", "1"]),
    ("`plot fit`, rows", 10_000, lambda k: ["plot", "fit", table(k, 1), "-o", "a.png"]),
    ("`plot path`, columns", 20, lambda k: ["plot", "path", table(400, k), "-o", "a.png"]),
    (
        "`plot bias-variance`, columns",
        20,
        lambda k: ["plot", "bias-variance", table(400, k), "-o", "a.png"],
    ),
]


def growth() -> None:
    for name, usual, command in JOBS:
        cells = [
            f"{size:,}: {seconds:.1f} s, {memory} MB" + f" (status {status})" * (status == 2)
            for size in (usual, 10 * usual)
            for status, seconds, memory in [run(*command(size))]
        ]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for part in refusals, growth:
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()
