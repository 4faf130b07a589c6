"""Least squares rotated into the eigenbasis, rescaled, and rotated back, in three panels."""

from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
lazy from mpmath import MPContext

from symridge.ridge.figures.axes import PLAIN_MARK, add_ticks, ridge_mark
from symridge.ridge.figures.curves import Floats, floats, rational, root_span
from symridge.ridge.figures.lettering import number, pair
from symridge.ridge.figures.panel import Panel
from symridge.ridge.figures.scene import Scene
from symridge.ridge.figures.style import GREY, PLAIN, RIDGE, Entry, add_legend
from symridge.ridge.matrices import column_of, diagonal_matrix, rows_of
from symridge.ridge.spectrum import spectrum

_TITLES = "1. Rotate", "2. Rescale", "3. Rotate back"
_PLAIN_BAR: dict[str, Any] = {"facecolor": "white", "edgecolor": PLAIN, "hatch": "//////"}
_RIDGE_BAR: dict[str, Any] = {"facecolor": RIDGE, "edgecolor": RIDGE}
_LONGEST_PAIR, _LONGEST_NAME, _CHARACTERS_ACROSS = 17, 9, 11
_SMALLEST_FACTOR = 0.001
_SHORT_BITS, _SPARE_DIGITS = 1_000, 60


@dataclass(frozen=True)
class Rotation:
    """In coordinates in which the penalty is ‖θ‖². The largest eigenvalue is first."""

    hessian: fmpq_mat
    eigenvalues: fmpq_mat
    vectors: Floats
    """As columns."""
    factors: Floats
    plain: Floats
    components: Floats
    ridge: Floats


def rotation_of(scene: Scene) -> Rotation:
    scales = [rational(sqrt(float(scene.model.penalty.diagonal[j]))) for j in scene.shown]
    scale, lam = diagonal_matrix(scales), scene.ridge.lam
    hessian = scale.inv() * scene.without_intercept(scene.model.gram) * scale.inv()
    (vectors, found, tolerance), size, rank = _spectrum(hessian), len(scales), hessian.rank()
    values = [found[j, j] if j < rank else 0 for j in range(size)]
    factors = [float(value / (value + lam)) if value and lam is not None else 0 for value in values]
    plain, ridge = (scale * rows_of(s.theta, scene.shown) for s in (scene.plain, scene.ridge))
    noise = tolerance * max(map(abs, plain.entries()))
    components = [c if abs(c) > noise else 0 for c in (vectors.transpose() * plain).entries()]
    return Rotation(
        hessian, diagonal_matrix(values), floats(vectors).reshape(size, size),
        np.array(factors), floats(plain), floats(column_of(components)), floats(ridge),
    )  # fmt: skip


def _spectrum(hessian: fmpq_mat) -> tuple[fmpq_mat, fmpq_mat, fmpq]:
    """Vectors, values and tolerance. Long numbers get only the digits that a drawing needs."""
    if hessian.nrows() * max(entry.height_bits() for entry in hessian.entries()) <= _SHORT_BITS:
        found = spectrum(hessian)
        return found.vectors, found.values, found.tolerance
    low, high = root_span(hessian.charpoly())
    (mp := MPContext()).dps = _SPARE_DIGITS + 2 * ceil(high - low)
    whole, denominator = hessian.numer_denom()
    values, basis = mp.eigsy(mp.matrix([list(map(int, row)) for row in whole.tolist()]))
    columns = [basis.column(j) * mp.sign(max(basis.column(j), key=abs)) for j in range(len(values))]
    vectors = fmpq_mat([[rational(str(entry)) for entry in column] for column in columns[::-1]])
    largest_first = [rational(str(value)) / denominator for value in reversed(list(values))]
    return vectors.transpose(), diagonal_matrix(largest_first), fmpq(1, 10 ** (mp.dps // 2))


def draw(figure: Figure, scene: Scene) -> None:
    rotation, panels = rotation_of(scene), list(figure.subplots(1, 3))
    for axes, title in zip(panels, _TITLES, strict=True):
        axes.set_title(title)
    plain, ridge = (_arrows if scene.outline.size == 2 else _bars)(panels, scene, rotation)
    estimate = scene.letters.math(r"\hat\theta")
    label = f"least squares ${estimate}$" + " (least penalty)" * (not scene.plain.unique)
    entries: list[Entry] = [
        (plain, label),
        (ridge, f"ridge, {scene.lambda_label(scene.ridge.lam)}"),
    ]
    add_legend(figure, entries, loc="outside lower center", ncols=2, handlelength=1.4)


def _arrows(panels: list[Axes], scene: Scene, rotation: Rotation) -> tuple[Line2D, Line2D]:
    """Two coefficients: the vectors themselves, with their coordinates under each panel."""
    # Where Q is a reflection, the second eigenvector goes across, so that the page only turns.
    order = [0, 1] if np.linalg.det(rotation.vectors) > 0 else [1, 0]
    vectors, upright = rotation.vectors[:, order], np.eye(2)
    plain, ridge = rotation.plain, rotation.ridge
    turned, scaled = rotation.components[order], (rotation.components * rotation.factors)[order]
    outer, inner = np.array([[0, 0], plain, *(vectors * turned).T]), np.array([[0, 0], turned])
    side = max(np.ptp(outer, axis=0).max(), np.ptp(inner, axis=0).max()) or 1.0
    names = [f"${scene.letters.math(f'q_{j + 1}')}$" for j in order]
    eigenvectors = dict(zip(names, vectors.T, strict=True))
    coordinates = dict(zip(map(scene.symbol, scene.shown), upright, strict=True))
    diagonal = diagonal_matrix([rotation.eigenvalues[j, j] for j in order])

    style = ridge_mark((ridge - plain) / (2 * side))
    first = Panel(panels[0], outer, side, rotation.hessian, plain)
    first.vector(plain, vectors, PLAIN_MARK, "plain")
    first.directions(eigenvectors, coordinates)
    second = Panel(panels[1], inner, side, diagonal, turned)
    second.vector(turned, upright, PLAIN_MARK, "rotated")
    second.vector(scaled, upright, style, "rescaled")
    second.directions(dict(zip(names, upright, strict=True)), {})
    third = Panel(panels[2], outer, side, rotation.hessian, plain)
    marks = (
        third.vector(plain, None, PLAIN_MARK, "start"),
        third.vector(ridge, vectors, style, "ridge"),
    )
    third.directions(eigenvectors, coordinates)

    _add_numbers(panels, scene, rotation)
    return marks


def _add_numbers(panels: list[Axes], scene: Scene, rotation: Rotation) -> None:
    """What each step does, or only its result where the numbers are long."""
    start, turned, back = map(scene.letters.math, (r"\hat\theta", r"Q^T \hat\theta", "Q"))
    results = rotation.components, rotation.components * rotation.factors, rotation.ridge
    pairs = [pair(point) for point in (rotation.plain, rotation.factors, *results)]
    plain, factors, components, scaled, ridge = pairs
    captions = [
        f"${start}$ = {plain}\n${turned}$ = {components}",
        f"× {factors}\n= {scaled}",
        f"${back}$ {scaled}\n= {ridge}",
    ]
    if max(map(len, pairs)) > _LONGEST_PAIR:
        captions = [f"({number(first)},\n{number(second)})" for first, second in results]
    for axes, caption in zip(panels, captions, strict=True):
        axes.set_xlabel(caption, fontsize=8, linespacing=1.3)


def _bars(panels: list[Axes], scene: Scene, rotation: Rotation) -> tuple[Patch, Patch]:
    """Any number of coefficients but two: a bar for each, labelled at its side."""
    components, count, letters = rotation.components, scene.outline.size, scene.letters
    places = np.arange(count)
    lengths = (
        (components, None),
        (components, components * rotation.factors),
        (rotation.plain, rotation.ridge),
    )
    labels = (
        [f"${letters.math(f'q_{{{j + 1}}}')}$" for j in places],
        list(map(_factor, rotation.factors)),
        [scene.column_name(index, _LONGEST_NAME) or scene.symbol(index) for index in scene.shown],
    )
    everything = [0, *components, *rotation.plain, *rotation.ridge]
    margin = 0.08 * (np.ptp(everything) or 1)
    edge = 0.6 if count > 1 else 1.5
    for axes, (before, after), names in zip(panels, lengths, labels, strict=True):
        axes.barh(places, before, 0.8, linewidth=0.8, gid="before", **_PLAIN_BAR)
        if after is not None:
            axes.barh(places, after, 0.5, linewidth=0, gid="after", **_RIDGE_BAR)
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.set(
            xlim=(min(everything) - margin, max(everything) + margin),
            ylim=(count - 1 + edge, -edge),
        )
        add_ticks(axes.xaxis, _CHARACTERS_ACROSS)
        axes.set_yticks(places, names)
        axes.tick_params(labelsize=8)
        axes.tick_params("y", length=0, pad=2)
    component = letters.math(r"q_j^T \hat\theta")
    panels[0].set_xlabel(f"component ${component}$")
    panels[1].set_xlabel("component")
    panels[2].set_xlabel("coefficient")
    return Patch(**_PLAIN_BAR), Patch(**_RIDGE_BAR)


def _factor(value: float) -> str:
    return f"× {number(value, 2)}" if value == 0 or value >= _SMALLEST_FACTOR else "× ≈ 0"
