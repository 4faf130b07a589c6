"""Processes for work that may not end. A task past its time or memory costs only itself."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing import get_context
from types import TracebackType
from typing import Any, Self

lazy from pebble import ProcessExpired, ProcessPool

from symridge.errors import LimitError
from symridge.limits import MAX_WORKER_BYTES

_MOST_WAITING = 10
"""How many times its seconds of work a task may last on a busy machine."""


def cores() -> int:
    return os.process_cpu_count() or 1


def can_fork() -> bool:
    """A forked process starts with all that is imported, and does not rerun the user's script."""
    return sys.platform == "linux" and threading.active_count() == 1


def limit_memory() -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system can limit memory.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_WORKER_BYTES, MAX_WORKER_BYTES))


def _start(prepare: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.
    limit_memory()
    if prepare:
        prepare()


def _until_spent[T](seconds: float, task: Callable[..., T], *arguments: Any) -> T:
    signal.setitimer(signal.ITIMER_PROF, seconds)  # Its signal ends the process.
    try:
        return task(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


class Workers:
    """`prepare` runs once in each process, before its first task."""

    def __init__(self, count: int, prepare: Callable[[], object] | None = None) -> None:
        context: Any = get_context("fork" if can_fork() else "spawn")
        self._pool = ProcessPool(count, initializer=_start, initargs=(prepare,), context=context)

    def submit[T](
        self, seconds: float | None, task: Callable[..., T], *arguments: Any
    ) -> Future[T]:
        """The seconds count from when the task starts. Cancelling stops it even then."""
        return self._pool.schedule(task, arguments, timeout=seconds)

    def submit_work[T](self, seconds: float, task: Callable[..., T], *arguments: Any) -> Future[T]:
        """The same in seconds of processor time, so that other programs do not use them up."""
        if sys.platform == "win32":
            return self.submit(seconds, task, *arguments)
        return self.submit(seconds * _MOST_WAITING, _until_spent, seconds, task, *arguments)

    def close(self) -> None:
        """Stop at once, with any task that is still running."""
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()


def outcome[T](future: Future[T]) -> T:
    """The result of a task, or its error. A task that was stopped raises LimitError."""
    try:
        return future.result()
    except TimeoutError as error:
        raise LimitError(f"This took more than {error.args[-1]:g} seconds.") from None
    except (MemoryError, ProcessExpired) as error:
        if sys.platform != "win32" and getattr(error, "exitcode", 0) == -signal.SIGPROF:
            raise LimitError("This took more time than is allowed.") from None
        raise LimitError("This needed more memory than is allowed.") from None
