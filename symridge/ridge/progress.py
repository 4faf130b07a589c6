"""How long computations tell whoever is watching what they are doing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Stage(NamedTuple):
    name: str
    done: int = 0
    total: int | None = None
    is_long: bool = False
    """A single call that may take seconds, and that nothing can report from."""


type Watcher = Callable[[Stage], None]

_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)


def announce(name: str, done: int = 0, total: int | None = None, is_long: bool = False) -> None:
    if watcher := _WATCHER.get():
        watcher(Stage(name, done, total, is_long))


def tracked[Item](items: Sequence[Item], stage: str) -> Iterator[Item]:
    for done, item in enumerate(items):
        announce(stage, done, len(items))
        yield item
