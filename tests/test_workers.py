import os
import time

import pytest

from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_WORKER_BYTES
from symridge.workers import Workers, outcome


def spin():
    while True:
        pass


def refuse():
    raise SymridgeError("refused")


@pytest.fixture
def workers():
    with Workers(1) as pool:
        yield pool


def test_a_result_or_an_error_comes_back(workers):
    assert outcome(workers.submit(60, divmod, 7, 2)) == (3, 1)
    with pytest.raises(SymridgeError, match="refused"):
        outcome(workers.submit(60, refuse))


@pytest.mark.parametrize(
    ("method", "call", "cause"),
    [
        ("submit", (0.2, time.sleep, 600), "0.2 seconds"),
        ("submit_work", (0.5, spin), "more"),
        ("submit_work", (0.05, time.sleep, 600), "seconds"),
        ("submit", (60, bytearray, 2 * MAX_WORKER_BYTES), "memory"),
        ("submit", (60, os._exit, 1), "memory"),
    ],
)
def test_a_task_past_a_limit_costs_only_itself(method, call, cause, workers):
    stopped, following = getattr(workers, method)(*call), workers.submit(60, abs, -1)
    with pytest.raises(LimitError, match=cause):
        outcome(stopped)
    assert outcome(following) == 1


def test_waiting_is_not_work(workers):
    assert outcome(workers.submit_work(0.5, time.sleep, 0.7)) is None
