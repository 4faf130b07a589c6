"""A stop for searches whose every try is slow, as it is on a large table.

Each search is bounded by a count too, which it usually meets first, so that its results repeat.
"""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from time import thread_time

SECONDS = 0.8
"""Of processor time, for the main search of one wrong step."""


def in_time[Try](tries: Iterable[Try], share: float = 0.25) -> Iterator[Try]:
    deadline = thread_time() + share * SECONDS
    return takewhile(lambda _: thread_time() < deadline, tries)
