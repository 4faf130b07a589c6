"""Time exact solving against PARI/GP, python-flint, SymPy and mpmath: solve.py [PART ...].

Every time is the least of several runs, in CPU seconds with one BLAS thread. Each rival's answer
is compared with ours before its time counts.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import mpmath
import numpy as np
import sympy
from flint import fmpz_mat
from sympy.polys.matrices import DomainMatrix

import symridge as sr

LAMBDA = 2
RUNS, ENOUGH_SECONDS, PATIENCE_SECONDS = 5, 3, 10
PRIME = 2**61 - 1
"""Answers are compared by the sum of their coefficients modulo this."""

Row = list[str]


def data(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(rows + columns)
    return random.integers(1000, 10000, (rows, columns)), random.integers(1000, 10000, rows)


def least(measure: Callable[[], float]) -> float:
    times = [measure()]
    while len(times) < RUNS and sum(times) < ENOUGH_SECONDS:
        times.append(measure())
    return min(times)


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    results = []

    def measure() -> float:
        sympy.core.cache.clear_cache()
        start = time.process_time()
        results.append(job())
        return time.process_time() - start

    return least(measure), results[-1]


def fingerprint(rationals: Any) -> int:
    return sum(int(r.numerator) * pow(int(r.denominator), -1, PRIME) for r in rationals) % PRIME


def pari(X: np.ndarray, y: np.ndarray, lam: str) -> tuple[float, int]:
    """The time leaves out starting gp and reading the data."""
    rows = ";".join(",".join(map(str, row)) for row in X.tolist())
    script = f"""X = [{rows}]; y = {y.tolist()}~; best = oo; total = 0;
        {{for(run = 1, {RUNS}, gettime();
          answer = matsolve(X~ * X + {lam} * matid(#X), X~ * y);
          spent = gettime(); best = min(best, spent); total += spent;
          if(total > {ENOUGH_SECONDS * 1000}, break))}};
        print(best, " ", lift(Mod(vecsum(subst(answer, 'L, {LAMBDA})), {PRIME})))"""
    command = ["gp", "-q", "-f", "--default", "parisize=2G", "--default", "nbthreads=1"]
    output = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
    milliseconds, answer = map(int, output.stdout.split())
    return milliseconds / 1000, answer


def direct_flint(X: np.ndarray, y: np.ndarray) -> Any:
    design, response = fmpz_mat(X.tolist()), fmpz_mat(len(y), 1, y.tolist())
    across = design.transpose()
    system = across * design
    for index in range(system.nrows()):
        system[index, index] += LAMBDA
    return system.solve(across * response).entries()


def sympy_matrix(X: np.ndarray, y: np.ndarray) -> Any:
    design, response = sympy.Matrix(X), sympy.Matrix(y)
    return list((design.T * design + LAMBDA * sympy.eye(design.cols)).solve(design.T * response))


def sympy_domain_matrix(X: np.ndarray, y: np.ndarray) -> Any:
    design, response = (DomainMatrix.from_list(a.tolist(), sympy.ZZ) for a in (X, y[:, None]))
    across = design.transpose()
    system = across * design + DomainMatrix.eye(X.shape[1], sympy.ZZ).to_dense() * LAMBDA
    numerators, denominator = system.solve_den(across * response)
    return list(numerators.to_Matrix() / int(denominator))


def once(rival: Callable[..., Any], X: np.ndarray, y: np.ndarray) -> tuple[float, int]:
    start = time.process_time()
    answer = rival(X, y)
    return time.process_time() - start, fingerprint(answer)


def patiently(rival: Callable[..., Any], X: np.ndarray, y: np.ndarray) -> tuple[float, int] | None:
    with multiprocessing.Pool(1) as pool:
        try:
            return pool.apply_async(once, (rival, X, y)).get(PATIENCE_SECONDS)
        except multiprocessing.TimeoutError:
            return None


def seconds(value: float) -> str:
    return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.3g} ms"


def against(ours: float, answer: int, rival: tuple[float, int] | None) -> str:
    if rival is None:
        return f"over {PATIENCE_SECONDS} s"
    assert rival[1] == answer, "the answers differ"
    return f"{seconds(rival[0])} ({rival[0] / ours:.1f}×)"


def rational() -> Iterator[Row]:
    yield ["Case", "symridge", "PARI/GP", "python-flint", "`DomainMatrix`", "`Matrix`"]
    for shape in [(1000, 50), (2000, 200), (100_000, 20), (50, 400)]:
        yield _rational_row(*data(*shape))


def _rational_row(X: np.ndarray, y: np.ndarray) -> Row:
    ours, coefficients = timed(lambda: sr.Ridge(X, y, lam=LAMBDA).solve().coefficients)
    flint_time, entries = timed(lambda: direct_flint(X, y))
    rivals = [
        pari(X, y, str(LAMBDA)),
        (flint_time, fingerprint(entries)),
        patiently(sympy_domain_matrix, X, y),
        patiently(sympy_matrix, X, y),
    ]
    answer = fingerprint(coefficients)
    return ["{:,}×{}".format(*X.shape), seconds(ours), *(against(ours, answer, r) for r in rivals)]


def symbolic() -> Iterator[Row]:
    yield ["Case", "symridge", "Rival", "Its time"]
    X, y = data(100, 30)
    ours, functions = timed(lambda: sr.Ridge(X, y).solve().coefficients)
    answer = fingerprint(functions.xreplace({sympy.Symbol("lambda"): sympy.Integer(LAMBDA)}))
    yield ["λ symbolic, 100×30", seconds(ours), "PARI/GP", against(ours, answer, pari(X, y, "'L"))]


def crosscheck() -> Iterator[Row]:
    yield ["Case", "symridge", "Rival", "Its time"]
    X, y = data(2000, 200)
    solution = sr.Ridge(X, y, lam=LAMBDA).solve()
    ours, check = timed(lambda: solution.crosscheck(50))
    with mpmath.workdps(50):
        system = mpmath.matrix((X.T @ X + LAMBDA * np.eye(200, dtype=int)).tolist())
        right = mpmath.matrix((X.T @ y).tolist())
        rival, _ = timed(lambda: mpmath.lu_solve(system.copy(), right))
    shown = against(ours, check.mpmath_digits, (rival, 50))
    yield ["Cross-check to 50 digits, 2,000×200", seconds(ours), "`mpmath.lu_solve`", shown]


def features() -> Iterator[Row]:
    yield ["Case", "symridge"]
    normal = np.random.default_rng(0).normal

    def plain(X: np.ndarray, y: np.ndarray) -> Callable[[], Any]:
        return lambda: sr.Ridge(X, y, lam=LAMBDA).solve().coefficients

    def tuning(X: np.ndarray, y: np.ndarray) -> Callable[[], Any]:
        return lambda: sr.Ridge(X, y).best_lambda("loo", grid="1e4:1e12:50").json()

    narrow = data(100, 30)
    jobs = {
        "Two decimals, 1,000×50": plain(*(part / 100 for part in data(1000, 50))),
        "Two decimals, 100,000×20": plain(*(part / 100 for part in data(100_000, 20))),
        "17-digit floats, 1,000×50": plain(normal(size=(1000, 50)), normal(size=1000)),
        "17-digit floats, 100,000×20": plain(normal(size=(100_000, 20)), normal(size=100_000)),
        "A budget, 100×30, as JSON": lambda: sr.Ridge(*narrow, budget="1/20").solve().json(),
        "Leave-one-out at 50 values of λ, 400×10": tuning(*data(400, 10)),
        "Leave-one-out at 50 values of λ, 1,000×50": tuning(*data(1000, 50)),
    }
    for name, job in jobs.items():
        yield [name, seconds(timed(job)[0])]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rational, symbolic, crosscheck, features)}
    if not set(chosen := sys.argv[1:] or list(parts)) <= set(parts):
        sys.exit(f"parts: {', '.join(parts)}")
    for name in chosen:
        for position, row in enumerate(parts[name]()):
            print("|", " | ".join(row), "|", flush=True)
            if not position:
                print("|---" * len(row) + "|")
        print()
