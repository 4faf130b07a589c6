"""A progress bar for the stages that the library announces."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import Progress, TimeElapsedColumn

from symridge.ridge.progress import Stage, watched_by

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bar() -> Iterator[None]:
    """On a terminal, once the work has taken a moment or a stage is known to be long."""
    if not sys.stderr.isatty():
        yield
        return
    columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    start = time.monotonic()

    def watch(stage: Stage) -> None:
        if [task.description for task in bar.tasks] != [stage.name]:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(stage.name, total=stage.total)
        bar.update(bar.task_ids[0], completed=stage.done)
        if stage.is_long or time.monotonic() - start > _QUIET_SECONDS:
            bar.start()

    try:
        with watched_by(watch):
            yield
    finally:
        if bar.live.is_started:
            bar.stop()
