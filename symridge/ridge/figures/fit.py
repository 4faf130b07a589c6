"""The data with the fits of least squares and of ridge."""

from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symridge.ridge.figures import curves
from symridge.ridge.figures.axes import add_ticks
from symridge.ridge.figures.curves import Floats
from symridge.ridge.figures.lettering import number, text
from symridge.ridge.figures.scene import Scene, Solved
from symridge.ridge.figures.style import GREY, INK, SERIES, Entry, add_legend
from symridge.ridge.path import reduction_of

_POINTS, _LONGEST_FORMULA = 300, 22
_AREA = 16
_CROWD = 2_000
"""More points than this are a bitmap, which keeps the file small."""
_FREEDOM_LEFT = 0.55, 0.25, 0.04
"""The shares of the degrees of freedom that a polynomial keeps at the λ that we choose."""
_OVERSHOOT = 0.5
"""How far beyond the data, in their range, the view follows a curve."""
_PLAIN, _RIDGES = SERIES[1], [SERIES[0], *SERIES[2:6]]
_MARKERS = "Dos^vP"

type Fits = list[tuple[Solved, str, dict[str, Any]]]
"""Each with its label and its style."""


def draw(figure: Figure, scene: Scene) -> None:
    fits: Fits = [(scene.plain, scene.plain_label(), _PLAIN)]
    for solved, style in zip(_ridges(scene), _RIDGES, strict=False):
        fits.append((solved, f"ridge, {scene.lambda_label(solved.lam)}", style))
    axes = figure.add_subplot()
    entries = (_curves if scene.outline.features == 1 else _against_observed)(axes, scene, fits)
    add_ticks(axes.xaxis)
    add_ticks(axes.yaxis)
    add_legend(figure, entries, markerscale=np.sqrt(_AREA / _area(scene)))


def _ridges(scene: Scene) -> list[Solved]:
    if scene.grid is not None:
        penalties = [lam * scene.ratio for lam in scene.grid]
    elif scene.given or scene.outline.degree < 3 or scene.outline.features != 1:
        return [scene.ridge]
    else:
        reduction = reduction_of(scene.model)
        chi, rank = reduction.characteristic, reduction.matrix.rank()
        share = (reduction.degrees_of_freedom() - chi * reduction.free_rank) / max(rank, 1)
        penalties = sorted({scene.round_lambda(share, chi, left, (1,)) for left in _FREEDOM_LEFT})
    return list(map(scene.at, penalties))


def _area(scene: Scene) -> float:
    """Of a point: smaller in a crowd."""
    return float(np.clip(600 / scene.model.design.rows, 2, _AREA))


def _scatter(axes: Axes, scene: Scene, x: Floats, y: Floats, **style: Any) -> Any:
    area = np.full(len(x), _area(scene))
    if scene.model.weights:
        weights = scene.model.weights.floats()[:, 0]
        area *= 2.5 * weights / weights.max()
    return axes.scatter(x, y, area, rasterized=len(x) > _CROWD, **style)


def _curves(axes: Axes, scene: Scene, fits: Fits) -> list[Entry]:
    model, labels = scene.model, scene.problem.setting.labels
    has_intercept = model.intercept != "none"
    x, y = model.design.column(int(has_intercept)).floats()[:, 0], model.response.floats()[:, 0]
    is_crowded = len(x) > 100
    points = _scatter(
        axes, scene, x, y, color=GREY if is_crowded else INK, alpha=0.5 if is_crowded else 1,
        linewidths=0, zorder=1 if is_crowded else 3, gid="data",
    )  # fmt: skip
    margin = (np.ptp(x) or abs(x[0]) or 1) * (0.05 if labels.degree == 1 else 0.02)
    across = np.linspace(x.min() - margin, x.max() + margin, _POINTS if labels.degree > 1 else 2)
    if labels.degree > 1 and not is_crowded:
        across = np.union1d(across, x)  # However steep a curve is, it meets its fitted values.
    exactly = [curves.rational(at) for at in across.tolist()]

    reach = _OVERSHOOT * (np.ptp(y) or abs(y[0]) or 1) if labels.degree > 1 else np.inf
    entries: list[Entry] = [(points, "data")]
    seen, formulas = [y], _formulas(scene, fits, y)
    for index, (solved, label, style) in enumerate(fits):
        values = curves.polynomial(
            [fmpq(0)] * (not has_intercept) + solved.theta.entries(), exactly
        )
        (line,) = axes.plot(across, values, gid=f"fit-{index}", zorder=2 + (not index) / 2, **style)
        entries.append((line, label + formulas[index]))
        nearest = values[abs(values - y.mean()).argmin()]
        seen += [np.clip(values, y.min() - reach, y.max() + reach), np.array([nearest])]
    axes.set(xlim=across[[0, -1]], ylim=_padded(np.concatenate(seen)))
    axes.set(xlabel=text(labels.features[0], 28) or "feature")
    axes.set(ylabel=text(labels.target, 22) or "target")
    return entries


def _formulas(scene: Scene, fits: Fits, y: Floats) -> list[str]:
    """Of lines, for the legend. None if one is long, or if its rounding would move it visibly."""
    name, formulas = text(scene.problem.names[-1], _LONGEST_FORMULA), []
    for solved, _, _ in fits:
        *intercept, slope = curves.floats(solved.theta)
        formula = " + ".join([*map(number, intercept), f"{number(slope)} {name}"])
        formulas.append("\n" + formula.replace("+ −", "− "))
        is_faithful = np.abs(intercept).sum() <= 10 * np.ptp(y)
        is_short = len(formula) < _LONGEST_FORMULA and len(fits) <= 3
        if not (scene.outline.degree == 1 and name and is_short and is_faithful):
            return [""] * len(fits)
    return formulas


def _against_observed(axes: Axes, scene: Scene, fits: Fits) -> list[Entry]:
    model, target = scene.model, text(scene.problem.target, 15) or "target"
    y = model.response.floats()[:, 0]
    entries: list[Entry] = []
    seen = [y]
    for index, (solved, label, style) in enumerate(fits):
        seen.append(fitted := _fitted(scene, solved.theta))
        points = _scatter(
            axes, scene, y, fitted, marker=_MARKERS[index], edgecolors=style["color"],
            facecolors=style["color"] if index else "none", linewidths=0 if index else 0.7,
            gid=f"fit-{index}",
        )  # fmt: skip
        entries.append((points, label))
    ends = _padded(np.concatenate(seen))
    (diagonal,) = axes.plot(ends, ends, color=GREY, linewidth=0.6, zorder=0.5)
    axes.set(xlim=ends, ylim=ends, xlabel=f"observed {target}", ylabel=f"fitted {target}")
    return [*entries, (diagonal, "exact fit")]


def _fitted(scene: Scene, theta: fmpq_mat) -> Floats:
    """In floats, unless the terms of a row cancel to where that would show."""
    design, coefficients = scene.model.design.floats(), curves.floats(theta)
    fitted: Floats = design @ coefficients
    if (abs(design) @ abs(coefficients)).max() > 1e9 * np.ptp(fitted):
        return curves.floats(scene.problem.design * theta)
    return fitted


def _padded(values: Floats) -> tuple[float, float]:
    margin = 0.06 * (np.ptp(values) or abs(values[0]) or 1)
    return values.min() - margin, values.max() + margin
