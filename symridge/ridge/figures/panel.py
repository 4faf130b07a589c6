"""A small square panel of vectors in the plane, whose directions are named where there is room."""

from typing import Any

import numpy as np
from flint import fmpq_mat
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from symridge.ridge.figures.axes import mark
from symridge.ridge.figures.conics import Conic, View
from symridge.ridge.figures.curves import Floats
from symridge.ridge.figures.style import FAINT, GREY, INK

_MARGIN = 0.24
"""Around the points, in their extent."""
_LABEL = 0.075
"""The radius of a name, in widths of the panel."""


class Panel:
    def __init__(self, axes: Axes, points: Floats, side: float, loss: fmpq_mat, plain: Floats):
        """Panels with one `side` have one scale. Behind lie contours of the loss about `plain`."""
        middle, half = (points.min(axis=0) + points.max(axis=0)) / 2, side * (0.5 + _MARGIN)
        self.axes, self._view, self._width = axes, View(middle - half, middle + half), 2 * half
        self._taken: list[tuple[Floats, float]] = []
        """Points that a name keeps clear of, and by what share of the panel's width."""
        self._view.frame(axes, 1, "C")
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color=FAINT)
        contours = Conic(loss, plain, self._view)
        if through_origin := float(contours.radii(np.zeros(2))):
            for share in 0.15, 0.3, 0.45:
                curve = contours.curve(share * through_origin)
                axes.plot(*curve.T, color=FAINT, linewidth=0.5, zorder=1)

    def vector(
        self, point: Floats, basis: Floats | None, style: dict[str, Any], gid: str
    ) -> Line2D:
        """With a basis, dotted lines drop to its components."""
        self._line(np.zeros(2), point, color=style["color"], linewidth=1.3)
        for foot in () if basis is None else (basis * (point @ basis)).T:
            self._line(foot, point, color=style["color"], linewidth=0.9, dashes=(1, 1.5))
        self._taken.append((point, 0.04))
        return mark(self.axes, point, style, gid)

    def directions(self, arrows: dict[str, Floats], faint: dict[str, Floats]) -> None:
        """Named lines through the origin, along unit vectors."""
        tips = {name: self._edge(unit) for name, unit in (arrows | faint).items()}
        for name, unit in (arrows | faint).items():
            colour = INK if name in arrows else FAINT
            self._line(self._edge(-unit), tips[name], color=colour, linewidth=0.6, zorder=1.5)
        for name, unit in arrows.items():
            head = {"arrowstyle": "-|>", "color": INK, "linewidth": 0.6, "mutation_scale": 7}
            tail = tips[name] - 0.1 * self._width * unit
            self.axes.annotate(
                "", tuple(tips[name]), tuple(tail), arrowprops={**head, "shrinkB": 0},
                annotation_clip=False,
            )  # fmt: skip
        for name, unit in (arrows | faint).items():
            self._name(name, tips[name], unit, INK if name in arrows else GREY)

    def _edge(self, unit: Floats) -> Floats:
        edges = np.where(unit > 0, self._view.high, self._view.low)
        return unit / float((unit / edges).max())

    def _line(self, start: Floats, end: Floats, **style: Any) -> None:
        self.axes.plot(*np.array([start, end]).T, **style)
        self._taken += [(point, 0) for point in np.linspace(start, end, 30)]

    def _name(self, name: str, tip: Floats, unit: Floats, colour: str) -> None:
        """Beside the line: as near its tip as is clear, or else where it is clearest."""
        across, room = np.array([-unit[1], unit[0]]), _LABEL * self._width
        places = np.clip(
            [
                tip - room * (back * unit + side * across)
                for back in (1, 2, 3)
                for side in (-1.1, 1.1)
            ],
            self._view.low + room,
            self._view.high - room,
        )
        points, radii = map(np.array, zip(*self._taken, strict=True))
        gaps = np.linalg.norm(places[:, None] - points, axis=2) / self._width - radii
        place = places[np.minimum(gaps.min(axis=1), _LABEL).argmax()]
        self.axes.text(place[0], place[1], name, ha="center", va="center", fontsize=8, color=colour)
        self._taken.append((place, _LABEL))
