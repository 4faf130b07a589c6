"""The plane in which the geometry of a problem is drawn.

With more than two coefficients it is the plane through the origin and both solutions. A
projection would lose the tangency; this cross-section keeps it, and both solutions too.
"""

from dataclasses import dataclass
from math import sqrt

from flint import fmpq_mat

from symridge.ridge.figures.curves import Floats, floats, rational
from symridge.ridge.figures.scene import Scene
from symridge.ridge.matrices import beside, column_of, diagonal_matrix, rows_of


@dataclass(frozen=True)
class Plane:
    loss: fmpq_mat
    """The quadratic form of the loss, about least squares."""
    penalty: fmpq_mat
    plain: Floats
    ridge: Floats
    labels: tuple[str, str]


def plane_of(scene: Scene) -> Plane:
    loss, penalty = scene.model.gram, scene.model.penalty.matrix
    plain, ridge, indices = scene.plain.theta, scene.ridge.theta, range(2)
    if scene.outline.size > 1:
        indices = scene.shown
        loss, penalty = scene.without_intercept(loss), scene.without_intercept(penalty)
        plain, ridge = rows_of(plain, indices), rows_of(ridge, indices)
    if len(indices) == 2:
        labels = scene.coefficient_label(indices[0]), scene.coefficient_label(indices[1])
        return Plane(loss, penalty, floats(plain), floats(ridge), labels)
    identity = diagonal_matrix([1] * len(indices))
    metric = identity if scene.outline.penalty == "singular" else penalty
    directions = [plain, ridge, *map(column_of, identity.tolist())]
    basis = _orthonormal_pair(directions, metric)
    across = basis.transpose()
    return Plane(
        across * loss * basis, across * penalty * basis,
        floats(across * metric * plain), floats(across * metric * ridge),
        ("along the least-squares solution", "at right angles to it"),
    )  # fmt: skip


def _orthonormal_pair(directions: list[fmpq_mat], metric: fmpq_mat) -> fmpq_mat:
    """From the first two that are independent: exactly orthogonal, and of length 1 in floats."""
    found: list[fmpq_mat] = []
    for direction in directions:
        for unit in found:
            weigh = unit.transpose() * metric
            direction = direction - unit * ((weigh * direction)[0, 0] / (weigh * unit)[0, 0])
        if largest := max(map(abs, direction.entries())):
            direction = direction / largest
            square = (direction.transpose() * metric * direction)[0, 0]
            found.append(direction / rational(sqrt(float(square))))
        if len(found) == 2:
            break
    return beside(*found)
