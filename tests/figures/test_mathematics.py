"""What is drawn agrees with the exact solver, and with formulas that the figures do not use."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy
from matplotlib.path import Path as Polygon
from numpy.testing import assert_allclose

import symridge as sr

FLATS = Path(__file__).parents[2] / "examples" / "flats.csv"
X = [[1, 2], [1, 1], [1, -1], [3, 0], [-2, 1]]
Y = [6, 5, 3, 8, -1]
LINE = [[1], [2], [3], [4]], [1, 2, 3, 0]


def solved(problem):
    return np.array([float(decimal) for decimal in problem.solve().decimals(17)])


def array(matrix):
    return np.array([[float(entry) for entry in row] for row in matrix.tolist()])


def loss(problem, thetas):
    weights = 1 if problem.weights is None else array(problem.weights)
    return (weights * (array(problem.response) - array(problem.design) @ thetas.T) ** 2).sum(0)


def in_view(figure, points):
    (left, right), (bottom, top) = figure.axes[0].get_xlim(), figure.axes[0].get_ylim()
    return points[((points > (left, bottom)) & (points < (right, top))).all(axis=1)]


@pytest.mark.parametrize(
    "problem",
    [
        sr.Ridge(X, Y, 3),
        sr.Ridge(X, Y, budget=2),
        sr.Ridge(X, Y, 2000),
        sr.Ridge(X, Y, 3, penalty="2,-1;-1,2", weights=[1, 2, 0, 1, 3]),
        sr.Ridge(X, Y, 3, standardize=True),
        sr.Ridge(*LINE, 2, intercept="penalized"),
    ],
)
def test_the_contour_touches_the_constraint_at_the_exact_solution(problem, part):
    figure, ridge, penalty = (
        problem.plot("geometry").figure(),
        solved(problem),
        array(problem.penalty),
    )
    assert_allclose(part(figure, "ridge"), [ridge])
    assert_allclose(part(figure, "plain"), [solved(problem.at(0))])
    contour, edge = (in_view(figure, part(figure, gid)) for gid in ("contour", "constraint"))
    assert min(len(contour), len(edge)) > 20
    assert_allclose(loss(problem, contour), loss(problem, ridge[None])[0])
    assert_allclose(((edge @ penalty) * edge).sum(axis=1), ridge @ penalty @ ridge)
    start, end = part(figure, "tangent")
    assert (end - start) @ penalty @ ridge == pytest.approx(0, abs=1e-9)
    assert figure.axes[0].get_aspect() == 1


def test_a_free_intercept_beside_one_slope_makes_a_strip(part):
    plot = sr.Ridge(*LINE, 2, intercept="free").plot("geometry")
    figure = plot.figure()
    assert_allclose(part(figure, "ridge"), [[13 / 7, -1 / 7]])
    strip = Polygon(part(figure, "constraint"))
    for intercept in figure.axes[0].get_xlim():
        inside = strip.contains_points([(intercept, slope) for slope in (-0.15, -0.14, 0.14, 0.15)])
        assert inside.tolist() == [False, True, True, False]
    assert "strip" in plot.caption[0]


@pytest.mark.parametrize("options", [{}, {"standardize": True}, {"features": "area,age"}])
def test_the_plane_of_many_coefficients_keeps_lengths_and_tangency(options, part):
    problem = sr.Ridge.from_table(FLATS, 30, **options)
    figure, penalty = problem.plot("geometry").figure(), array(problem.penalty)
    both = np.array([solved(problem), solved(problem.at(0))])
    drawn = np.vstack([part(figure, "ridge"), part(figure, "plain")])
    assert_allclose(drawn @ drawn.T, both @ penalty @ both.T)
    radius = np.linalg.norm(drawn[0])
    assert_allclose(np.linalg.norm(part(figure, "constraint"), axis=1), radius)
    contour = in_view(figure, part(figure, "contour"))
    thetas = contour @ np.linalg.solve(drawn, both)
    thetas[:, 0] += (array(problem.response) - array(problem.design) @ thetas.T).mean(axis=0)
    assert_allclose(loss(problem, thetas), loss(problem, both)[0])
    assert np.linalg.norm(contour, axis=1).min() >= radius * (1 - 1e-9)


def test_a_slack_budget_is_drawn_at_its_own_size(part, legend):
    figure = sr.plot("geometry", budget=25).figure()
    assert_allclose(np.linalg.norm(part(figure, "constraint"), axis=1), 5)
    assert_allclose(part(figure, "ridge"), part(figure, "plain"))
    assert "does not bind" in legend(figure)
    assert "tangent" not in legend(figure)


def test_many_least_squares_solutions_are_a_line(part, legend):
    problem = sr.Ridge([[1, 2], [2, 4]], [1, 3], 2)
    figure = problem.plot("geometry").figure()
    assert_allclose(part(figure, "valley") @ [1, 2], 7 / 5)
    assert np.ptp(part(figure, "valley")[:, 0]) > 1
    assert "least penalty" in legend(figure)


def test_one_coefficient_is_a_parabola(part):
    problem = sr.Ridge(*LINE, 5)
    figure = problem.plot("geometry").figure()
    curve = np.vstack([part(figure, "loss"), part(figure, "ridge")])
    assert_allclose(curve[:, 1], loss(problem, curve[:, :1]))
    assert curve[-1, 0] == pytest.approx(2 / 5)


@pytest.mark.parametrize("rows", [X, [row[::-1] for row in X], [[a, -b] for a, b in X]])
def test_spectral_turns_the_page_and_never_mirrors_it(rows, part):
    problem = sr.Ridge(rows, Y, 4)
    figure = problem.plot("spectral").figure()
    gids = "plain", "rotated", "rescaled", "ridge"
    plain, rotated, rescaled, ridge = (complex(*part(figure, gid)[0]) for gid in gids)
    assert ridge == pytest.approx(complex(*solved(problem)))
    assert abs(rotated) == pytest.approx(abs(plain))
    assert rescaled * plain / rotated == pytest.approx(ridge)
    values = np.linalg.eigvalsh(np.array(rows).T @ rows)
    factors = rescaled.real / rotated.real, rescaled.imag / rotated.imag
    assert_allclose(sorted(factors), values / (values + 4))
    assert [axes.get_aspect() for axes in figure.axes] == [1, 1, 1]
    assert np.ptp([np.ptp(axes.get_xlim()) for axes in figure.axes]) < 1e-9


@pytest.mark.parametrize("standardize", [False, True])
def test_spectral_bars_follow_the_centred_data(standardize):
    problem = sr.Ridge.from_table(FLATS, 7, standardize=standardize)
    features = array(problem.design)[:, 1:]
    scales = features.std(axis=0) if standardize else 1
    values = np.linalg.svd((features - features.mean(axis=0)) / scales, compute_uv=False) ** 2
    _, (before, after), (plain, ridge) = (
        [bars.datavalues for bars in axes.containers]
        for axes in problem.plot("spectral").figure().axes
    )
    assert_allclose(after / before, values / (values + 7))
    assert_allclose(ridge, solved(problem)[1:] * scales)
    assert_allclose([before @ before, after @ after], [plain @ plain, ridge @ ridge])


@pytest.mark.parametrize("options", [{}, {"features": "area", "degree": 10}])
def test_the_path_is_exact_however_badly_the_data_are_scaled(options, part):
    problem = sr.Ridge.from_table(FLATS, 3, **options)
    figure = problem.plot("path").figure()
    curves = np.array([part(figure, f"coefficient-{j}") for j in range(1, len(problem.names))])
    for k in 0, 50, 100, -1:
        assert_allclose(curves[:, k, 1], solved(problem.at(float(curves[0, k, 0])))[1:], rtol=1e-9)
    assert_allclose(curves[:, 0, 1], solved(problem.at(0))[1:], rtol=0.02)
    assert (abs(curves[:, -1, 1]) < 0.02 * abs(curves[:, :, 1]).max(axis=1)).all()
    assert_allclose(part(figure, "ridge-1"), [[3, solved(problem)[1]]])


@pytest.mark.parametrize(
    "problem",
    [
        sr.Ridge(X, Y),
        sr.Ridge(X, Y, intercept="free"),
        sr.Ridge(X, Y, intercept="free", penalty="2,-1;-1,2", weights=[1, 2, 5, 1, 3]),
        sr.Ridge([[1, 2]], [3]),
    ],
)
def test_bias_and_variance_agree_with_the_matrix_formulas(problem, part):
    figure = problem.plot("bias-variance", values={"beta": "1,-2", "sigma": 3}).figure()
    design, penalty = array(problem.design), array(problem.penalty)
    gram = design.T @ (design * (1 if problem.weights is None else array(problem.weights)))
    beta = np.array([5, 1, -2])[-len(gram) :]

    def parts(lam):
        inverse = np.linalg.inv(gram + lam * penalty)
        bias = inverse @ gram @ beta - beta
        return bias @ penalty @ bias, 9 * np.trace(penalty @ inverse @ gram @ inverse)

    lams, total = part(figure, "sum").T
    expected = np.array([parts(lam) for lam in lams])
    assert_allclose(part(figure, "bias")[:, 1], expected[:, 0], rtol=1e-6)
    assert_allclose(part(figure, "variance")[:, 1], expected[:, 1], rtol=1e-6)
    assert_allclose(total, expected.sum(axis=1), rtol=1e-6)
    ((best, least),) = part(figure, "best")
    assert least == pytest.approx(sum(parts(best)))
    assert least <= min(*total, sum(parts(best * 1.001)), sum(parts(best / 1.001)))


def test_the_best_lambda_of_one_coefficient_is_the_noise_over_its_square(legend):
    values = {"beta": 3, "sigma^2": 6}
    assert r"best, $\lambda = 2/3$" in legend(
        sr.Ridge(*LINE).plot("bias-variance", values=values).figure()
    )


def test_the_best_lambda_is_the_lower_of_two_minima(part):
    problem = sr.Ridge([[1, 0], [0, 1000]], [0, 0])
    figure = problem.plot("bias-variance", values={"beta": "1/2,1/100"}).figure()
    lams = np.geomspace(1e-3, 1e9, 5000)
    total = (1 + lams**2 / 4) / (1 + lams) ** 2 + (1e6 + lams**2 / 1e4) / (1e6 + lams) ** 2
    assert part(figure, "best")[0, 0] == pytest.approx(lams[total.argmin()], rel=0.01)


def test_with_no_signal_no_lambda_is_best(legend):
    assert r"\to \infty" in legend(sr.plot("bias-variance", values={"beta": [0, 0]}).figure())


def test_polynomials_are_exact_where_floats_would_cancel(part):
    years, y = [[2000 + k] for k in range(11)], [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5]
    problem = sr.Ridge(years, y, degree=10, intercept="free")
    figure = problem.plot("fit", grid=[1, "1/1000"]).figure()
    assert_allclose(np.interp(np.ravel(years), *part(figure, "fit-0").T), y)
    for gid, lam in ("fit-1", Fraction(1, 1000)), ("fit-2", 1):
        x, drawn = part(figure, gid)[77]
        theta = problem.at(lam).solve().coefficients
        assert drawn == pytest.approx(
            float(sum(c * sympy.Rational(x) ** k for k, c in enumerate(theta)))
        )


def test_several_features_are_fitted_against_observed(part):
    problem = sr.Ridge.from_table(FLATS, 500)
    observed, fitted = part(problem.plot("fit").figure(), "fit-1").T
    assert_allclose(observed, array(problem.response)[:, 0])
    assert_allclose(fitted, array(problem.design) @ solved(problem))


def test_a_convention_of_one_over_n_changes_the_solution_and_keeps_the_label(part, legend):
    problem = sr.Ridge(X, Y, 2)
    figure = problem.plot("geometry", notation="mean").figure()
    assert_allclose(part(figure, "ridge"), [solved(problem.at(10))])
    assert r"\lambda = \text{2}" in legend(figure)
    figure = problem.plot("path", notation="mean").figure()
    lam, drawn = part(figure, "coefficient-0")[60]
    assert drawn == pytest.approx(solved(problem.at(5 * float(lam)))[0])
    assert_allclose(part(figure, "ridge-0"), [[2, solved(problem.at(10))[0]]])


def test_the_path_of_standardized_features_is_in_their_units(part):
    problem = sr.Ridge.from_table(FLATS, 3, standardize=True)
    figure = problem.plot("path").figure()
    deviation = array(problem.design)[:, 2].std()
    assert_allclose(part(figure, "ridge-2"), [[3, solved(problem)[2] * deviation]])
    lam, drawn = part(figure, "coefficient-2")[60]
    assert drawn == pytest.approx(solved(problem.at(float(lam)))[2] * deviation)


def test_a_line_is_named_by_its_formula(legend):
    words = legend(sr.Ridge(*LINE, 2, intercept="penalized", names=["t"]).plot("fit").figure())
    assert "2 − 0.2 t" in words
    assert "0.565 + 0.261 t" in words
    years = sr.Ridge([[2000], [2001], [2003]], [1, 2, 2], 2, intercept="free", names=["year"])
    assert "year" not in legend(years.plot("fit").figure())
