"""The speed of the live page: python benchmarks/page.py

Run it on a quiet machine. It starts `symridge serve`, and times what the browser would ask for.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from itertools import count
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from check import long_document
from timing import fresh_python, seconds

STEPS, ROUNDS = 20, 15
TABLE = "a,b,y\n1,6,3\n2,5,5\n3,7,9\n4,6,9\n5,8,14\n6,7,15"
_fresh = count(100)


def post(address: str, task: str, fields: dict[str, Any]) -> Any:
    connection = HTTPConnection(urlsplit(address).netloc)
    headers = {"Content-Type": "application/json"}
    connection.request("POST", f"/api/{task}", json.dumps(fields), headers)
    reply = json.load(connection.getresponse())
    connection.close()
    assert "error" not in reply, reply
    return reply


def recheck(address: str, slips: int) -> None:
    """Every line differs from all that were sent before, so that no cache can answer for one."""
    text = re.sub(r"(?<=\d)(?=\\lambda)", str(next(_fresh)), long_document(STEPS))
    text = text.replace("&= -2X^Ty + 2X^TXw", "&= -2X^Ty - 2X^TXw", slips)
    steps = post(address, "check", {"text": text})["steps"]
    assert len(steps) == STEPS
    assert sum(step["verdict"] == "proved" for step in steps) == STEPS - slips
    assert sum(bool(step["changes"]) for step in steps) == slips


def slide(address: str, task: str) -> None:
    post(address, task, {"table": TABLE, "lambda": f"{next(_fresh)}/10"})


def medians(*works: Callable[[], object]) -> list[float]:
    """The works take turns, so that a change in the machine's load falls on all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(ROUNDS)]
    return [median(times) for times in zip(*rounds, strict=True)]


def measure(address: str) -> None:
    with fresh_python() as python:
        import_sympy = partial(python, "-c", "import sympy")
        import_sympy()  # Its bytecode is now cached, as it is after an install.
        right, slipped, sympy = medians(
            *(partial(recheck, address, k) for k in (0, 1)), import_sympy
        )
    print(
        f"A recheck of {STEPS} steps takes {right * 1e3:.0f} ms and `import sympy` "
        f"{sympy * 1e3:.0f} ms, a ratio of {right / sympy:.2f} (the target is below 0.5).\n"
        f"With one slip to diagnose and correct it takes {slipped * 1e3:.0f} ms, a ratio of "
        f"{slipped / sympy:.2f}."
    )
    times = medians(*(partial(slide, address, task) for task in ("solve", "geometry", "path")))
    answer, geometry, path = (f"{time * 1e3:.0f} ms" for time in times)
    print(f"At a new λ the answer takes {answer}, the geometry {geometry} and the path {path}.")


if __name__ == "__main__":
    serve = [sys.executable, "-m", "symridge", "serve", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            measure(server.stdout.readline().split()[-1])
        finally:
            server.terminate()
