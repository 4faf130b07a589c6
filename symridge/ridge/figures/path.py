"""The coefficients against λ."""

import numpy as np
from flint import fmpq
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symridge.ridge.figures import curves
from symridge.ridge.figures.axes import (
    add_ticks,
    given_lambda_line,
    lambda_axis,
    mark,
    with_given_lambda,
)
from symridge.ridge.figures.curves import Floats
from symridge.ridge.figures.lettering import number
from symridge.ridge.figures.modes import Modes, modes_of
from symridge.ridge.figures.scene import Scene
from symridge.ridge.figures.style import FAINT, GREY, SERIES, Entry, add_legend
from symridge.ridge.matrices import rows_of

_POINTS, _SCOUTS = 140, 50
_SETTLED = 0.01
"""A curve has reached an end once it is within this share of its height."""
_DWARFED = 100
"""If the tallest curve is this many times another, the scale is logarithmic away from zero."""


def draw(figure: Figure, scene: Scene) -> None:
    axes = figure.add_subplot()
    modes = modes_of(scene)
    low, high = with_given_lambda(scene, *_span(scene, modes))
    points = curves.spaced(low, high, _POINTS)
    x, units = curves.abscissae(lam / scene.ratio for lam in points), _units(scene)
    paths = _paths(scene, modes, points) * units[:, None]
    heights = abs(paths).max(axis=1)
    named = len(paths) if len(paths) <= len(SERIES) else len(SERIES) - 1
    styles = dict(zip(sorted(np.argsort(-heights, kind="stable")[:named]), SERIES, strict=False))

    lambda_axis(axes, scene, low, high)
    axes.axhline(0, color=GREY, linewidth=0.4)
    entries: list[Entry] = []
    others = []
    for row, index in enumerate(scene.shown):
        style = styles.get(row, {"color": FAINT, "linewidth": 0.7, "zorder": 1})
        (line,) = axes.plot(x, paths[row], gid=f"coefficient-{index}", **style)
        if row in styles:
            entries.append((line, scene.coefficient_label(index, 12)))
        else:
            others.append(line)
    if others:
        entries.append((others[0], f"{len(others)} smaller"))
    if scene.given and (given := given_lambda_line(axes, scene)):
        theta = curves.floats(rows_of(scene.given.theta, scene.shown)) * units
        for row, style in styles.items():
            dot = {"marker": "o", "color": style["color"], "clip_on": False}
            mark(axes, (given[0], theta[row]), dot, f"ridge-{scene.shown[row]}")
        entries.append(given[1])
    is_logarithmic = _scale(axes, heights[list(styles)])
    label = "standardized " * scene.outline.standardized + "coefficient"
    axes.set_ylabel(label + "\n(signed log scale)" * is_logarithmic)
    add_legend(figure, entries)


def _units(scene: Scene) -> Floats:
    """Standardized coefficients can be compared, which is why one standardizes."""
    if not scene.outline.standardized:
        return np.ones(scene.outline.size)
    variances = scene.model.variances(scene.model.design)
    return np.sqrt([float(variances[index] or 1) for index in scene.shown])


def _paths(scene: Scene, modes: Modes | None, points: list[fmpq]) -> Floats:
    if modes:
        plain = curves.floats(rows_of(scene.plain.theta, scene.shown))
        return modes.paths(plain, curves.abscissae(points))
    path = scene.path
    return curves.quotients(rows_of(path.numerators, scene.shown), path.denominator, points)


def _span(scene: Scene, modes: Modes | None) -> tuple[float, float]:
    """The powers of ten between which the curves move."""
    low, high = modes.span() if modes else curves.root_span(scene.path.denominator)
    powers = np.linspace(low - 3, high + 3, _SCOUTS)
    paths = _paths(scene, modes, curves.spaced(powers[0], powers[-1], _SCOUTS))
    near = _SETTLED * abs(paths).max(axis=1, keepdims=True)
    left, right = (np.flatnonzero((abs(paths - paths[:, [end]]) > near).any(0)) for end in (0, -1))
    if not len(left) or not len(right):
        return low - 2, high + 2
    return min(powers[left[0] - 1], powers[right[-1]] - 2), powers[right[-1] + 1]


def _scale(axes: Axes, heights: Floats) -> bool:
    """Whether the scale has to be logarithmic."""
    tallest, typical = heights.max(), np.median(heights)
    if not tallest > _DWARFED * typical > 0:
        add_ticks(axes.yaxis)
        return False
    step = int(np.ceil(np.log10(tallest / typical) / 3)) + 1
    first = int(np.floor(np.log10(typical)))
    axes.set_yscale("asinh", linear_width=10.0 ** (first - step / 2))
    low, high = axes.get_ylim()
    sizes = [10.0**power for power in range(first, int(np.log10(tallest)) + 2, step)]
    ticks = [tick for tick in (0, *sizes, *(-size for size in sizes)) if low <= tick <= high]
    axes.set_yticks(ticks, [number(tick) for tick in ticks])
    axes.minorticks_off()
    return True
