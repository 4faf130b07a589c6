"""The contours of the loss, the constraint, both solutions, and the point of tangency."""

from math import sqrt
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symridge.ridge.figures.axes import PLAIN_MARK, add_origin, add_ticks, mark, ridge_mark
from symridge.ridge.figures.conics import Conic, View
from symridge.ridge.figures.curves import Floats, floats
from symridge.ridge.figures.lettering import equals, pair
from symridge.ridge.figures.plane import Plane, plane_of
from symridge.ridge.figures.scene import Scene
from symridge.ridge.figures.style import FAINT, INK, PLAIN, RIDGE, TINT, Entry, add_legend

_ASPECT, _MARGIN, _CONTOURS = 1.35, 0.08, 6
_LOPSIDED = 5
"""Past this ratio of width to height, a region that is no disc is drawn with unequal scales."""
_FAR, _TOO_FAR = 15, 1e9
"""With least squares between this many radii away, the view closes in on the constraint."""
_REGION: dict[str, Any] = {
    "facecolor": TINT,
    "edgecolor": RIDGE,
    "linewidth": 1.3,
    "gid": "constraint",
}


def draw(figure: Figure, scene: Scene) -> None:
    axes, budget = figure.add_subplot(), scene.problem.setting.budget
    bound = scene.size_of(scene.ridge.theta) if budget is None else budget
    (_on_a_line if scene.model.size == 1 else _in_a_plane)(figure, axes, scene, bound)


def _in_a_plane(figure: Figure, axes: Axes, scene: Scene, bound: fmpq) -> None:
    plane, radius = plane_of(scene), sqrt(float(bound))
    view, is_to_scale = _view(plane, radius)
    axes.set(xlabel=plane.labels[0], ylabel=plane.labels[1])
    view.frame(axes, 1 if is_to_scale else view.size[0] / view.size[1] / _ASPECT)
    add_ticks(axes.xaxis)
    add_ticks(axes.yaxis)
    add_origin(axes)

    (region,) = axes.fill(*Conic(plane.penalty, np.zeros(2), view).curve(radius).T, **_REGION)
    contours = _contours(axes, plane, view)
    tangent = _tangent(axes, plane, view) if scene.ridge.lam and bound else []
    shows_values = scene.outline.size <= 2
    plain = scene.plain_label() + f"\n{pair(plane.plain)}" * shows_values
    if not view.holds(plane.plain):
        _point_towards(axes, plane.plain, view)
        plain += "\nbeyond the arrow"
    entries = [
        (mark(axes, plane.plain, PLAIN_MARK, "plain"), plain),
        (
            mark(axes, plane.ridge, ridge_mark((plane.ridge - plane.plain) / view.size), "ridge"),
            _ridge_label(scene) + f"\n{pair(plane.ridge)}" * shows_values,
        ),
        (region, _constraint_label(scene, bound)),
        *contours,
        *tangent,
    ]
    add_legend(figure, entries, handlelength=1.4, title=None if is_to_scale else "(unequal scales)")


def _reach(form: fmpq_mat, radius: float) -> Floats:
    """How far a level curve extends along each axis, or zero where it has no end."""
    if determinant := form.det():
        return radius * np.sqrt([float(form[k, k] / determinant) for k in (1, 0)])
    is_bounded = [form[k, k] and not form[0, 1] for k in (0, 1)]
    return np.array([radius / sqrt(float(form[k, k])) if is_bounded[k] else 0 for k in (0, 1)])


def _view(plane: Plane, radius: float) -> tuple[View, bool]:
    """What is shown, and whether both axes have one scale."""
    region, gap = _reach(plane.penalty, radius), plane.plain - plane.ridge
    a, b, _, c = floats(plane.penalty)
    middle = np.where((a, c), 0, plane.ridge)  # Along a strip, the origin is of no interest.
    points = np.array([middle + region, middle - region, plane.ridge])
    if region.all() and _FAR < abs(plane.plain / region).max() < _TOO_FAR:
        points *= 2
    else:
        points = np.vstack([points, plane.plain])
        touching = sqrt(abs(float(gap @ floats(plane.loss).reshape(2, 2) @ gap)))
        unit, size, is_bounded = _reach(plane.loss, 1), np.ptp(points, axis=0), np.array([a, c]) > 0
        contour = np.clip(touching * unit, 0.1 * size, 0.4 * size)
        if unit.all() and is_bounded.any():  # Along a strip, the contours set the scale.
            spread = 2 * max(touching, (size / unit)[is_bounded].max() / 5)
            contour = np.where(is_bounded, contour, spread * unit)
        points = np.vstack([points, plane.plain + contour, plane.plain - contour])
    width, height = np.ptp(points, axis=0)
    is_disc = np.isclose(a, c, atol=0) and abs(b) < 1e-9 * a
    is_to_scale = bool(is_disc or not width * height or 1 / _LOPSIDED < width / height < _LOPSIDED)
    return View.around(points, _ASPECT if is_to_scale else None, _MARGIN), is_to_scale


def _contours(axes: Axes, plane: Plane, view: View) -> list[Entry]:
    """Evenly spaced, and one of them through the ridge solution."""
    loss = Conic(plane.loss, plane.plain, view)
    steps = np.linspace(0, 1, 9)
    seen = loss.radii(view.low + view.size * np.array([(x, y) for x in steps for y in steps]))
    if not (step := float(np.ptp(seen)) / _CONTOURS):
        return []
    touching = float(loss.radii(plane.ridge))
    if view.holds(plane.plain) and touching > 0.7 * step:
        step = touching / round(touching / step)
    radii = touching + step * np.arange(-2 * _CONTOURS, 2 * _CONTOURS)
    for radius in radii[(radii > step / 4) & (radii != touching) & (radii < seen.max())]:
        (line,) = axes.plot(*loss.curve(radius).T, color=FAINT, linewidth=0.6, zorder=1.2)
    if touching:
        (line,) = axes.plot(*loss.curve(touching).T, color=PLAIN, linewidth=1.1, gid="contour")
    entries: list[Entry] = [(line, "loss contour")]
    if not plane.loss.det():
        (valley,) = axes.plot(*loss.curve(0)[:2].T, ":", color=PLAIN, linewidth=1.1, gid="valley")
        entries.append((valley, "least loss"))
    return entries


def _tangent(axes: Axes, plane: Plane, view: View) -> list[Entry]:
    normal = floats(plane.penalty).reshape(2, 2) @ plane.ridge
    if not normal.any():
        return []
    along = np.array([-normal[1], normal[0]])
    along *= 0.27 / np.hypot(*(along / view.size))
    ends = np.array([plane.ridge - along, plane.ridge + along])
    (line,) = axes.plot(*ends.T, color=INK, linewidth=0.7, dashes=(4, 2), gid="tangent")
    return [(line, "shared tangent")]


def _point_towards(axes: Axes, point: Floats, view: View) -> None:
    edge = point / abs(point / view.high).max()
    arrow = {"arrowstyle": "-|>", "color": PLAIN, "linewidth": 1.2}
    axes.annotate("", tuple(0.98 * edge), tuple(0.7 * edge), arrowprops=arrow)


def _on_a_line(figure: Figure, axes: Axes, scene: Scene, bound: fmpq) -> None:
    """One coefficient: the loss is a parabola, and the constraint an interval."""
    model = scene.model
    radius = sqrt(float(bound / model.penalty.diagonal[0]))
    plain, ridge = (float(solved.theta[0, 0]) for solved in (scene.plain, scene.ridge))
    least, curvature = floats(
        fmpq_mat([[model.energy - (model.moment * scene.plain.theta)[0, 0], model.gram[0, 0]]])
    )

    def loss(theta: Floats | float) -> Floats | float:
        return float(least) + float(curvature) * (theta - plain) ** 2

    low, high = min(-radius, plain), max(radius, plain)
    margin = (high - low or 1.0) / 3
    thetas = np.linspace(low - margin, high + margin, 200)
    entries = [
        (mark(axes, (plain, loss(plain)), PLAIN_MARK, "plain"), "least squares"),
        (
            mark(axes, (ridge, loss(ridge)), ridge_mark((ridge - plain) / np.ptp(thetas)), "ridge"),
            _ridge_label(scene),
        ),
        (axes.axvspan(-radius, radius, **_REGION), _constraint_label(scene, bound)),
    ]
    axes.plot(thetas, loss(thetas), color=PLAIN, linewidth=1.1, gid="loss")
    axes.set(xlim=thetas[[0, -1]], xlabel=scene.coefficient_label(0), ylabel="loss")
    add_ticks(axes.xaxis)
    add_ticks(axes.yaxis)
    add_legend(figure, entries, handlelength=1.4)


def _ridge_label(scene: Scene) -> str:
    return f"ridge, {scene.lambda_label(scene.ridge.lam)}"


def _constraint_label(scene: Scene, bound: fmpq) -> str:
    outline, size = scene.outline, r"\theta^T P \theta"
    if outline.penalty == "plain" and not outline.has_free_intercept:
        size = r"\theta^T \theta"
    elif outline.penalty == "plain" and outline.size <= 2:
        size = " + ".join(rf"\theta_{j}^2" for j in scene.shown)
    elif outline.penalty == "plain":
        size = rf"\theta_1^2 + \dots + \theta_{{{outline.size}}}^2"
    size = scene.letters.math(size)
    value = equals(bound).removeprefix("= ").removeprefix(r"\approx ")
    is_slack = bound > scene.size_of(scene.ridge.theta) and scene.ridge.lam == 0
    return rf"${size} \leq {value}$" + "\n(does not bind)" * is_slack
