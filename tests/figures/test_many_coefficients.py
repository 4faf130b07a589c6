"""Where a figure leaves exact arithmetic for speed, its curves are still the exact ones."""

import numpy as np
import pytest

import symridge as sr
from symridge.ridge.figures import curves, modes, spectral
from symridge.ridge.figures.api import plot
from symridge.ridge.figures.bias_variance import Errors, ModalErrors, errors_of

SIZE = modes.MOST_EXACT + 2
BAND = (3 * np.eye(SIZE) - np.eye(SIZE, k=1) - np.eye(SIZE, k=-1)).astype(int)


def scene_of(rows, change=lambda design: design, **options):
    random = np.random.default_rng(0)
    design, response = random.integers(-9, 10, (rows, SIZE)), random.integers(-9, 10, rows)
    return plot("path", sr.Ridge(change(design), response, **options))._scene()


SCENES = {
    "tall": lambda: scene_of(50, intercept="free"),
    "wide": lambda: scene_of(20, intercept="free"),
    "unequal units": lambda: scene_of(50, lambda design: design * 10 ** (np.arange(SIZE) % 7)),
    "equal columns": lambda: scene_of(50, lambda design: design[:, [0, *range(SIZE - 1)]]),
    "dense penalty": lambda: scene_of(50, penalty=BAND),
}


@pytest.mark.parametrize("name", SCENES)
def test_the_eigenbasis_gives_the_exact_curves(name, monkeypatch):
    scene, points = SCENES[name](), curves.spaced(-3, 16, 12)
    plain = curves.floats(scene.plain.theta)[scene.shown]
    exact = np.array([curves.floats(scene.at(lam).theta)[scene.shown] for lam in points]).T
    found = modes.modes_of(scene).paths(plain, curves.abscissae(points))
    assert (abs(found - exact) <= 1e-6 * abs(exact).max(axis=1, keepdims=True)).all()

    beta, noise = scene.at(points[3]).theta, curves.rational(2.0)
    beta[scene.shown[0], 0] += 1
    fast = errors_of(scene, beta, noise)
    monkeypatch.setattr(modes, "MOST_EXACT", SIZE)
    slow = errors_of(scene, beta, noise)
    assert (type(fast), type(slow)) == (ModalErrors, Errors)
    assert fast.at(points) == pytest.approx(slow.at(points), rel=1e-6, abs=1e-12)
    assert fast.at_zero() == pytest.approx(slow.at_zero(), rel=1e-6)
    assert float(fast.best()) == pytest.approx(float(slow.best()), rel=1e-6)


def test_nearly_equal_columns_are_left_to_exact_arithmetic():
    def nearly_equal(design):
        return np.c_[design[:, 1] * 10**8 + design[:, 0], design[:, 1:]]

    scene, points = scene_of(50, nearly_equal), curves.spaced(-20, 20, 5)
    assert modes.modes_of(scene) is None
    exact = np.array([curves.floats(scene.at(lam).theta) for lam in points]).T
    found = curves.quotients(scene.path.numerators, scene.path.denominator, points)
    assert found == pytest.approx(exact, rel=1e-14, abs=0)


def test_the_rotation_of_long_numbers(monkeypatch):
    x = np.random.default_rng(0).uniform(size=(12, 1))
    scene = plot("spectral", sr.Ridge(x ** np.arange(1, 5), np.sin(6 * x), lam=0.001))._scene()
    fast = spectral.rotation_of(scene)
    monkeypatch.setattr(spectral, "_SHORT_BITS", 10**9)
    slow = spectral.rotation_of(scene)
    for part in "vectors", "factors", "components":
        assert getattr(fast, part) == pytest.approx(getattr(slow, part), rel=1e-12, abs=0)
