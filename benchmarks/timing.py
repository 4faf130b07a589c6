"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def best_of(repeats: int, *works: Callable[[], object]) -> list[float]:
    """The works take turns, so that a change in the machine's load falls on all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


@contextmanager
def fresh_python() -> Iterator[Callable[..., None]]:
    """Runs Python with arguments. After one run its bytecode is cached, as after an install."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}

        def python(*arguments: str) -> None:
            command = [sys.executable, *arguments]
            subprocess.run(command, check=True, capture_output=True, env=environment)

        yield python
