"""Ticks and marks that several kinds of figure share."""

from math import ceil, floor, log10
from typing import Any

import numpy as np
from flint import fmpq
from matplotlib.axes import Axes
from matplotlib.axis import Axis, YAxis
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator

from symridge.ridge.figures.curves import order_of
from symridge.ridge.figures.lettering import number, power_of_ten
from symridge.ridge.figures.scene import Scene
from symridge.ridge.figures.style import GREY, PLAIN, RIDGE, Entry

RIDGE_MARK: dict[str, Any] = {"marker": "o", "color": RIDGE, "markersize": 6}
PLAIN_MARK: dict[str, Any] = {"marker": "D", "color": PLAIN, "markersize": 5.5}

_MOST_TICKS, _CHARACTERS_ACROSS, _MOST_DECADES_TICKED = 6, 26, 6


def add_ticks(axis: Axis, characters: int = _CHARACTERS_ACROSS) -> None:
    """Round values in full, and fewer of them if a level axis lacks the `characters` for more."""
    low, high = axis.get_view_interval()
    for count in range(_MOST_TICKS, 0, -1):
        found = MaxNLocator(
            count, steps=[1, 2, 5, 10], min_n_ticks=3 if count > 2 else 2
        ).tick_values(low, high)
        ticks = [tick for tick in found if low <= tick <= high]
        labels = [number(tick, 13) for tick in ticks]
        room = characters * (found[1] - found[0]) / (high - low)
        if isinstance(axis, YAxis) or all(len(label) + 1 <= room for label in labels):
            break
    else:
        ticks, labels = ticks[::2], labels[::2]
    axis.set_ticks(ticks, labels)


def add_decade_ticks(axis: Axis, low: float, high: float) -> None:
    """For a logarithmic axis from 10^low to 10^high."""
    step = ceil((high - low) / _MOST_DECADES_TICKED)
    powers = range(ceil(low / step) * step, floor(high) + 1, step)
    is_short = all(abs(power) <= 3 for power in powers)
    labels = [number(10.0**power) if is_short else power_of_ten(power) for power in powers]
    axis.set_ticks([10.0**power for power in powers], labels)
    axis.set_minor_locator(NullLocator())


def mark(axes: Axes, point: Any, style: dict[str, Any], gid: str) -> Line2D:
    """A point, with a white rim that sets them off from the lines beneath."""
    style = {"linestyle": "", "markeredgecolor": "white", "zorder": 5, **style}
    return axes.plot(*point, gid=gid, **style)[0]


def ridge_mark(gap: Any) -> dict[str, Any]:
    """`gap` is to least squares, in sizes of the view. If it is tiny, the mark rings the other."""
    is_hidden = np.linalg.norm(gap) < 0.012
    return {**RIDGE_MARK, "markersize": 10.5, "zorder": 4} if is_hidden else RIDGE_MARK


def add_origin(axes: Axes) -> None:
    for line in axes.axhline, axes.axvline:
        line(0, color=GREY, linewidth=0.4, zorder=1.5)


def lambda_axis(axes: Axes, scene: Scene, low: float, high: float) -> None:
    """From 10^low to 10^high of our λ, numbered as the reader's λ."""
    low, high = (end - order_of(scene.ratio) for end in (low, high))
    axes.set_xscale("log")
    axes.set_xlim(10**low, 10**high)
    add_decade_ticks(axes.xaxis, low, high)
    axes.set_xlabel(f"${scene.letters.lam}$")


def with_given_lambda(scene: Scene, low: float, high: float) -> tuple[float, float]:
    """A span of powers of ten, widened to hold the problem's own λ."""
    if not (lam := scene.given and scene.given.lam):
        return low, high
    margin = max(log10(2), (high - low) / 20)
    return min(low, order_of(lam) - margin), max(high, order_of(lam) + margin)


def given_lambda_line(axes: Axes, scene: Scene) -> tuple[float, Entry] | None:
    """A line at the problem's own λ. Zero and infinity stand at the ends of the axis."""
    if scene.given is None:
        return None
    lam: fmpq | None = scene.given.lam
    at = float(lam / scene.ratio) if lam else axes.get_xlim()[lam is None]
    line = axes.axvline(at, color=GREY, linewidth=0.8, clip_on=False, gid="lambda")
    sample = Line2D([], [], color=line.get_color(), linestyle="", marker="|", markersize=9)
    end = "" if lam else f"\n({'right' if lam is None else 'left'} edge)"
    return at, (sample, scene.lambda_label(lam) + end)
