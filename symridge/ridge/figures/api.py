"""`plot`: a figure of a ridge problem. Nothing is solved or drawn until the picture is wanted."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

lazy from matplotlib.figure import Figure as Picture

from symridge.document import formats
from symridge.document.mapping import map_terms
from symridge.document.model import Figure, Sentence
from symridge.errors import LimitError, SymridgeError
from symridge.ridge.course import Notation, read_notation
from symridge.ridge.figures.examples import EXAMPLES, POLYNOMIAL, Example
from symridge.ridge.figures.kinds import KINDS, find_kind, lettering_of
from symridge.ridge.figures.outline import outline_of, require_short
from symridge.ridge.figures.settings import Truth, read_lambdas, read_truth, taken_by_truth
lazy from symridge.ridge.figures.scene import Scene
lazy from symridge.ridge.figures.style import encoded, new_figure, styled

if TYPE_CHECKING:  # A dataclass would load a lazy name that annotates a field.
    from flint import fmpq

    from symridge.ridge.problem import Ridge

FORMATS = ("pdf", "svg", "png")

_OF_TOPICS = {
    "normal-equations": "fit",
    "intercept": "fit",
    "kkt": "geometry",
    "spectral": "spectral",
    "path": "path",
    "bias-variance": "bias-variance",
}
_KEEP_LAMBDA_A_SYMBOL = ("normal-equations", "kkt")
"""The other topics work their numbers at λ = 1 unless one is given."""


@dataclass(frozen=True, eq=False, repr=False)
class Plot:
    kind: str
    caption: Sentence
    _data: Ridge | Example
    _truth: Truth
    _grid: list[fmpq] | None
    _notation: Notation
    _drawn: dict[str, bytes] = field(default_factory=dict)

    def figure(self) -> Picture:
        """A new Matplotlib figure, to change or to save as you like."""
        module = import_module(f"{__package__}.{self.kind.replace('-', '_')}")
        scene = self._scene()
        with styled():
            try:
                module.draw(picture := new_figure(), scene)
            except OverflowError:
                raise LimitError("The solution is too large to draw. Rescale the data.") from None
        return picture

    def drawn(self, format: str) -> bytes:
        """The picture as "pdf", "svg" or "png"."""
        if format not in FORMATS:
            raise SymridgeError(f"A figure is drawn as pdf, svg or png, not as {format!r}.")
        if format not in self._drawn:
            self._drawn[format] = encoded(self.figure(), format)
        return self._drawn[format]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole file, in the format of its suffix, or leave it as it was."""
        formats.write_file(path, self.drawn(format_of(path)))

    def block(self) -> Figure:
        return Figure(self.kind, self.caption, self.drawn, (KINDS[self.kind].title,))

    def _scene(self) -> Scene:
        data = self._data.problem() if isinstance(self._data, Example) else self._data
        return Scene(data, self._truth, self._grid, self._notation)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.drawn("png"), {"width": 640}

    def __repr__(self) -> str:
        return f"<Plot: {self.kind}>"


def format_of(path: str | os.PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower()[1:]) not in FORMATS:
        raise SymridgeError(
            f"Cannot tell the format from the name {os.fspath(path)!r}. "
            "End it in .pdf, .svg or .png."
        )
    return suffix


def plot(
    kind: str,
    data: Ridge | None = None,
    *,
    values: Mapping[str, Any] | None = None,
    notation: Any = None,
    grid: Any = None,
    **options: Any,
) -> Plot:
    """The figure geometry, spectral, path, bias-variance or fit, of `data` or of an example.

    `values` gives bias-variance its beta and sigma^2, and `grid` gives fit several values of λ.
    `options` are those of Ridge for the example. With data, `lam` or `budget` replaces its own.
    """
    chosen = find_kind(kind)
    if data is not None and not hasattr(data, "setting"):
        raise SymridgeError("The data are a problem, such as Ridge.from_table(path, lam=2).")
    if values and chosen.name != "bias-variance":
        raise SymridgeError(f"Only bias-variance takes values with --set, and not {chosen.name}.")
    if grid is not None and chosen.name != "fit":
        raise SymridgeError(f"Only fit takes several values of λ, and not {chosen.name}.")
    source: Ridge | Example = data or EXAMPLES[chosen.name]
    if options := {name: value for name, value in options.items() if value is not None}:
        _require_options(options, is_example=data is None)
        source = data.at(**options) if data else EXAMPLES[chosen.name].problem(**options)
    return _plot(chosen.name, source, data is None, values or {}, grid, read_notation(notation))


def _plot(
    kind: str,
    source: Ridge | Example,
    is_example: bool,
    values: Mapping[str, Any],
    grid: Any,
    notation: Notation,
) -> Plot:
    outline = source.outline() if isinstance(source, Example) else outline_of(source)
    if grid is not None and outline.has_lambda:
        raise SymridgeError("The grid gives the values of λ, so give no other λ or budget.")
    outline = replace(
        outline, is_example=is_example, is_scaled=notation.scale.ratio(2) != 1,
        has_lambda=outline.has_lambda or grid is not None,
    )  # fmt: skip
    if not isinstance(source, Example):
        needs_path = kind != "fit" or not outline.has_lambda or source.budget is not None
        require_short(source, needs_path)
    caption = map_terms(KINDS[kind].caption(outline), lettering_of(notation))
    return Plot(
        kind, caption, source, read_truth(values, outline.size), read_lambdas(grid), notation
    )


def _require_options(options: Mapping[str, Any], is_example: bool) -> None:
    known = ["lam", "budget", *["degree", "intercept", "standardize", "penalty"] * is_example]
    if unknown := [name for name in options if name not in known]:
        raise SymridgeError(
            f"The option {unknown[0]} describes a table, "
            + ("and the built-in example is none." if is_example else "so give it to Ridge.")
        )


def for_topic(
    topic_name: str,
    data: Ridge | None,
    notation: Any = None,
    values: Mapping[str, Any] | None = None,
) -> list[Figure]:
    """The figures that belong to a topic, without any that cannot show these data.

    The data's λ is the one that was typed, in the notation's convention.
    """
    kind, course, found = _OF_TOPICS.get(topic_name), read_notation(notation), []
    if kind is None or (topic_name == "intercept" and data and data.intercept != "free"):
        return []
    with suppress(SymridgeError):
        if data and topic_name not in _KEEP_LAMBDA_A_SYMBOL and not outline_of(data).has_lambda:
            data = data.at(1)
        taken = taken_by_truth(values) if values and kind == "bias-variance" else {}
        found.append(_plot(kind, data or EXAMPLES[kind], data is None, taken, None, course))
    if kind == "bias-variance" and data is None:
        found.append(_plot("fit", POLYNOMIAL, True, {}, None, course))
    return [each.block() for each in found]
