"""Studying a loss in a process of its own, which is stopped if SymPy does not finish."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from fractions import Fraction

from symridge.derivation.typed import pointing_into
from symridge.errors import LimitError, NotationError, SymridgeError
from symridge.limits import MAX_LOSS_SECONDS
from symridge.notation.reader import read_term
from symridge.proof.judge import require_evaluable
from symridge.ridge.loss.findings import Study
from symridge.terms.context import Context
from symridge.workers import limit_memory
lazy from symridge.ridge.loss.study import study

_TOO_MUCH = "This loss is too large or too intricate to study"


def study_in_time(
    text: str, lam: Fraction, digits: int, seconds: float = MAX_LOSS_SECONDS
) -> Study:
    # The loss has a reader of its own, which knows no limits.
    with pointing_into(text), suppress(NotationError):
        require_evaluable(read_term(text), Context())
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((text, lam, digits)),
            capture_output=True,
            timeout=seconds,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
    except subprocess.TimeoutExpired:
        raise LimitError(f"{_TOO_MUCH} within {seconds:g} seconds.") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise LimitError(f"{_TOO_MUCH} ({cause[:200]}).")
    answer: Study | SymridgeError = pickle.loads(done.stdout)
    if isinstance(answer, SymridgeError):
        raise answer
    return answer


def _serve() -> None:
    limit_memory()
    answer: Study | SymridgeError
    try:
        answer = study(*pickle.load(sys.stdin.buffer))
    except SymridgeError as error:
        answer = error
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
