"""The speed of `symridge check`: python benchmarks/check.py [PART ...]

Run it on a quiet machine. The part `identity` needs `pip install math-verify`.
"""

import shutil
import sys
import tempfile
import tomllib
from functools import partial
from pathlib import Path
from statistics import median

from timing import best_of

import symridge as sr
from symridge.workers import cores

CASES = Path(__file__).resolve().parents[1] / "tests" / "check" / "cases"
FOLDER_COPIES = 3


def identity() -> None:
    """Each identity is timed once, when neither program has it in a cache."""
    from math_verify import parse, verify

    def ours(latex: str, given: list[str]) -> list[str]:
        return [step.verdict for step in sr.check(rf"\[ {latex} \]", given).steps]

    def theirs(latex: str) -> bool:
        left, _, right = latex.rpartition("=")
        return bool(verify(parse(f"${left}$"), parse(f"${right}$")))

    cases = tomllib.loads((CASES / "identities.toml").read_text(encoding="utf-8"))["identity"]
    cases = [case for case in cases if case["latex"].count("=") == 1]
    warm_up = r"(C D)^T = D^T C^T"
    ours(warm_up, ["C symmetric"])
    theirs(warm_up)
    times = [  # They take turns, so that a change in the machine's load falls on both alike.
        best_of(1, partial(ours, case["latex"], case["given"]), partial(theirs, case["latex"]))
        for case in cases
    ]
    own, other = map(median, zip(*times, strict=True))
    print(
        f"The median of {len(cases)} identities: symridge {own * 1e3:.1f} ms, Math-Verify "
        f"{other * 1e3:.1f} ms, a ratio of {other / own:.1f} (the target is at least 5)."
    )


def long_document(steps: int) -> str:
    """Chains of five steps. No two are alike, so that no cache can answer for one."""
    chain = r"""\begin{align*}
    \nabla_w (\|y - Xw\|^2 + K\lambda \|w\|^2) &= -2X^T(y - Xw) + 2 \cdot K\lambda w \\
    &= -2X^Ty + 2X^TXw + 2 \cdot K\lambda w \\
    &= 2(X^TX + K\lambda I)w - 2X^Ty \\
    &= 2\left((X^TX + K\lambda I)w - X^Ty\right) \\
    &= 2(X^TX + K\lambda I)\left(w - (X^TX + K\lambda I)^{-1}X^Ty\right)
    \end{align*}"""
    chains = (chain.replace("K", str(number + 2)) for number in range(steps // 5))
    return r"Let $X \in \mathbb{R}^{n \times p}$ and $\lambda > 0$." + "\n\nNext,\n".join(chains)


def growth() -> None:
    def check(steps: int) -> None:
        report = sr.check(long_document(steps))
        assert sum(step.verdict.passed for step in report.steps) == steps, report.summary()

    short, long = best_of(3, partial(check, 50), partial(check, 500))
    print(
        f"50 steps take {short:.2f} s and 500 take {long:.2f} s, a ratio of {long / short:.1f} "
        "(10 is linear)."
    )


def folder() -> None:
    """With the diagnosis of every wrong step, as the command makes it."""
    with tempfile.TemporaryDirectory() as name:
        for copy in range(FOLDER_COPIES):
            shutil.copytree(CASES / "derivations", Path(name, str(copy)))
        files = len(sr.check(Path(name)).files)

        def check(jobs: int) -> None:
            sr.check(Path(name), jobs=jobs).json()

        one, every = best_of(1, partial(check, 1), partial(check, cores()))
    print(
        f"A folder of {files} files takes {one:.1f} s on one core and {every:.1f} s on "
        f"{cores()}, a ratio of {one / every:.2f}."
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (identity, growth, folder)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"The parts are {', '.join(parts)}.")
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
