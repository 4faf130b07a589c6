"""The level curves of a quadratic form in the plane, however thin or far away they are."""

from dataclasses import dataclass
from math import atan2, cos, hypot, sin, sqrt

import numpy as np
from flint import fmpq, fmpq_mat
from matplotlib.axes import Axes

from symridge.ridge.figures.curves import Floats, floats, rational
from symridge.ridge.matrices import diagonal_matrix

_POINTS = 120
_REACH = 0.8
"""From the middle of the view, in its widths: past its corners."""


@dataclass(frozen=True)
class View:
    low: Floats
    high: Floats

    @staticmethod
    def around(points: Floats, aspect: float | None, margin: float) -> View:
        """With an aspect, the width is that many times the height."""
        low, high = points.min(axis=0), points.max(axis=0)
        size = np.where(high > low, high - low, (high - low).max() or 1.0) * (1 + 2 * margin)
        if aspect:
            size = np.array([aspect, 1.0]) * max(size[0] / aspect, size[1])
        return View((low + high - size) / 2, (low + high + size) / 2)

    @property
    def size(self) -> Floats:
        return self.high - self.low

    def frame(self, axes: Axes, aspect: float, anchor: str = "SW") -> None:
        """`aspect` is the length of a unit up the page over that of one across it.

        Unless the axes are anchored at their tick labels, the layout leaves those too little room.
        """
        axes.set(xlim=(self.low[0], self.high[0]), ylim=(self.low[1], self.high[1]))
        axes.set_aspect(aspect, anchor=anchor)

    def holds(self, point: Floats) -> bool:
        return bool(((self.low <= point) & (point <= self.high)).all())


class Conic:
    """The curves on which (u − centre)ᵀ form (u − centre) is the square of a radius."""

    def __init__(self, form: fmpq_mat, centre: Floats, view: View) -> None:
        # The work is done where the view is a unit square, and along the form's own axes.
        stretch = diagonal_matrix([rational(float(size)) for size in view.size])
        form = stretch * form * stretch
        trace = form[0, 0] + form[1, 1] or fmpq(1)
        a, b, _, c = floats(form / trace)
        steep, angle = (a + c + hypot(a - c, 2 * b)) / 2, atan2(2 * b, a - c) / 2
        flat = float(form.det() / trace**2) / (steep or 1)
        self._slopes = np.sqrt([steep, flat]) * sqrt(float(trace))
        self._axes = np.array([[cos(angle), sin(angle)], [-sin(angle), cos(angle)]])
        self._centre, self._view = centre, view

    def _local(self, points: Floats) -> Floats:
        local: Floats = (points - self._centre) / self._view.size @ self._axes.T
        return local

    def radii(self, points: Floats) -> Floats:
        radii: Floats = np.hypot(*(self._local(points) * self._slopes).T)
        return radii

    def curve(self, radius: float) -> Floats:
        """A closed polygon. Outside the view it is cut short."""
        middle = self._local((self._view.low + self._view.high) / 2)
        (steep, flat), ends = self._slopes, middle[1] + np.array([-_REACH, _REACH])
        if radius * flat:
            first, last = np.arcsin(np.clip(ends * flat / radius, -1, 1))
            angles = np.linspace(first, last, _POINTS)
            along, across = radius / flat * np.sin(angles), radius / steep * np.cos(angles)
        elif flat:
            along = across = np.zeros(1)
        else:
            along, across = ends, np.full(2, radius / steep if steep else np.inf)
        across = np.clip([*across, *-across[::-1]], middle[0] - _REACH, middle[0] + _REACH)
        local = np.column_stack([across, [*along, *along[::-1]]])
        points: Floats = local @ self._axes * self._view.size + self._centre
        return np.vstack([points, points[:1]])
