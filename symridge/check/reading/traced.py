"""Text that remembers where each of its characters came from."""

import re
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from symridge.errors import Span

type Replacement = Callable[[re.Match[str], "Traced"], "str | Traced"]


@dataclass(frozen=True, slots=True)
class Traced:
    """Character k stands for the source from `starts[k]` to `ends[k]`."""

    text: str
    starts: array[int]
    ends: array[int]

    @staticmethod
    def original(text: str, start: int) -> Traced:
        offsets = array("i", range(start, start + len(text) + 1))
        return Traced(text, offsets[:-1], offsets[1:])

    @staticmethod
    def standing_for(text: str, origin: Span) -> Traced:
        start, end = (array("i", [offset]) * len(text) for offset in origin)
        return Traced(text, start, end)

    @staticmethod
    def join(parts: Iterable[Traced]) -> Traced:
        texts, starts, ends = [], array("i"), array("i")
        for part in parts:
            texts.append(part.text)
            starts += part.starts
            ends += part.ends
        return Traced("".join(texts), starts, ends)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> Traced:
        return Traced(self.text[part], self.starts[part], self.ends[part])

    def group(self, match: re.Match[str], group: int | str = 0) -> Traced:
        return self[slice(*match.span(group))]

    def origin(self, start: int = 0, end: int | None = None) -> Span:
        """The part of the source that the characters from `start` to `end` stand for."""
        start = min(start, len(self) - 1)
        return self.starts[start], self.ends[max(start, min(end or len(self), len(self)) - 1)]

    def between(self, before: str, after: str) -> Traced:
        """The text with more put around it, which takes no room in the source."""
        if not self:
            return self
        start, end = self.origin()
        added = Traced.standing_for(before, (start, start)), Traced.standing_for(after, (end, end))
        return Traced.join([added[0], self, added[1]])

    def sub(self, pattern: re.Pattern[str], replacement: str | Replacement) -> Traced:
        """Like `re.sub`. A plain string stands for the whole of the match that it replaces."""
        parts, position = [], 0
        for match in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(match, self)
            if isinstance(new, str):
                if new == match[0]:
                    continue
                new = Traced.standing_for(new, self.origin(*match.span()))
            parts += [self[position : match.start()], new]
            position = match.end()
        return Traced.join([*parts, self[position:]]) if parts else self


def keeping(group: int | str, before: str = "", after: str = "") -> Replacement:
    """The replacement of a match by one of its groups."""
    return lambda match, text: text.group(match, group).between(before, after)
