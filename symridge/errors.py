"""The errors that users meet."""

type Span = tuple[int, int]

_SHOWN = 160
"""The characters of a line that a message shows."""


class SymridgeError(Exception):
    """Bad input, said in one message. `span` is the offending part of the text that was read."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.span = span

    def pointing_into(self, text: str) -> SymridgeError:
        """The same error, followed by the line of `text` with the span underlined."""
        if self.span is None:
            return self
        start, end = self.span
        line_start = text.rfind("\n", 0, start) + 1
        line = text[line_start:].partition("\n")[0]
        column = start - line_start
        if len(line) > _SHOWN:
            skipped = max(0, column - _SHOWN // 2)
            cut = len(line) > skipped + _SHOWN
            line = "…" * bool(skipped) + line[skipped : skipped + _SHOWN] + "…" * cut
            column -= skipped - bool(skipped)
        marks = "^" * max(1, min(end - start, len(line) - column))
        return type(self)(f"{self}\n    {line}\n    {' ' * column}{marks}")


class NotationError(SymridgeError):
    """The text is not mathematics that symridge can read."""


class ShapeError(SymridgeError):
    """The sizes in a term do not fit together."""


class LimitError(SymridgeError):
    """The input is past one of the limits in `symridge.limits`."""


class UndefinedError(SymridgeError):
    """A term has no value at these numbers, as the inverse of a singular matrix has none."""


class UnsupportedError(SymridgeError):
    """The mathematics is of a kind that symridge cannot decide."""
