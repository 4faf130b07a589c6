"""The topics worked on numbers."""

import re
from fractions import Fraction
from functools import cache
from unicodedata import normalize

import pytest
from flint import fmpq_mat

import symridge as sr
from symridge.notation.unicode import to_unicode
from symridge.ridge.derive import topic_names
from symridge.ridge.spectrum import spectrum

TOPICS = [name for name in topic_names() if name not in ("normal-equations", "kkt")]
POINTS = [[1], [2], [3], [4]], [1, 2, 3, 0]
THREE = [[1, 0, 2], [2, 1, 0], [0, 3, 1], [4, 1, 1], [1, 1, 5], [3, 2, 2]], [2, 1, 4, 0, 5, 3]


def points(lam=2, intercept="penalized", **options):
    return sr.Ridge(*POINTS, lam, intercept=intercept, **options)


def words(derivation):
    """Without the verdicts, which stand in the margin, in the middle of a sentence."""
    return normalize("NFC", " ".join(re.sub(r" \[[a-z]+\]\n", "\n", str(derivation)).split()))


@cache
def on_three_features(name):
    return sr.Ridge(*THREE, "1/2", intercept="free").derive(name)


@pytest.mark.parametrize("name", TOPICS)
def test_a_topic_ends_at_the_fit_of_the_solver(name):
    lam = {"noise": 3, "orthonormal": Fraction(1, 4)}.get(name, Fraction(1, 2))
    line = sr.Ridge(*THREE, lam, intercept="free").solve(6).fitted_equation()
    text = words(on_three_features(name))
    assert to_unicode(line.right) in text
    assert "Cross-check" in text
    assert ("we work on the centred data" in text) == (name not in ("intercept", "leave-one-out"))


@pytest.mark.parametrize("name", TOPICS)
def test_one_centred_feature_is_worked(name):
    assert "Cross-check" in words(points(intercept="free").derive(name))


def test_the_worked_topics_fit_the_page(compile_latex):
    assert compile_latex(sr.combine(*map(on_three_features, TOPICS)).latex()).exists()


@pytest.mark.parametrize("name", ["spectral", "svd"])
def test_quadratic_eigenvalues_are_exact(name):
    text = words(points().derive(name))
    assert all(part in text for part in ("17 + √269", "17 − √269", "ŷ = 13/23 + (6/23)x"))


def test_repeated_and_zero_eigenvalues_are_exact():
    found = spectrum(fmpq_mat([[2, 0, 0], [0, 1, 1], [0, 1, 1]]))
    assert [to_unicode(root) for root in found.exact] == ["2", "2", "0"]


def test_a_flat_direction_is_worked():
    text = words(sr.Ridge([[1, 1], [2, 2]], [1, 3], 1).derive("spectral"))
    assert "ŷ = (7/11)x₁ + (7/11)x₂" in text


def test_leaving_out_a_row_refits_a_free_intercept():
    x, y = POINTS
    errors = []
    for i in range(len(y)):
        b, w = (
            sr.Ridge(x[:i] + x[i + 1 :], y[:i] + y[i + 1 :], 2, intercept="free")
            .solve()
            .coefficients
        )
        errors.append((y[i] - b - w * x[i][0]) ** 2)
    assert f"{float(sum(errors) / len(y)):.4g}" in words(
        points(intercept="free").derive("leave-one-out")
    )


@pytest.mark.parametrize(
    ("name", "lam", "values", "said"),
    [
        ("dual", None, {}, "No value was given for λ"),
        ("bias-variance", 2, {"sigma": 3, "beta": "1;0"}, "σ² = 9"),
        ("bias-variance", 2, {"sigma^2": 2}, "σ² = 2"),
        ("bayes", 2, {"tau^2": 3}, "σ² = 6"),
        ("bayes", None, {"sigma": 2, "tau^2": 2}, "ŷ = 13/23 + (6/23)x"),
        ("weight-decay", 2, {"eta": "0.056"}, "so descent converges"),
        ("weight-decay", 2, {"eta": "0.057"}, "fails to converge"),
        ("noise", 2, {"eta": 1}, "η plays no part"),
    ],
)
def test_other_quantities_are_given_or_chosen_openly(name, lam, values, said):
    assert said in words(points(lam).derive(name, values=values))


@pytest.mark.parametrize(
    ("lam", "values", "said"),
    [
        (2, {"sigma": 3}, ["σ² = 9", "τ² = 9/2", "Σ = 9/7"]),
        (None, {"sigma": 2, "tau": 1}, ["σ² = 4", "τ² = 1", "Σ = 4/9"]),
    ],
)
def test_the_posterior_covariance_uses_the_given_noise(lam, values, said):
    text = words(points(lam, intercept="free").derive("bayes", values=values))
    assert [part for part in said if part not in text] == []
    assert "No value was given" not in text
    assert "flat prior" in text


@pytest.mark.parametrize(("intercept", "total"), [("free", "5/7"), ("penalized", "27/23")])
def test_only_a_free_intercept_adds_a_degree_of_freedom(intercept, total):
    text = words(points(intercept=intercept).derive("svd"))
    assert f"= {total}" in text
    assert ("intercept adds one more" in text) == (intercept == "free")


def test_a_default_with_long_fractions_is_defined_by_its_formula():
    data = sr.Ridge([["1.0000001"], ["2.0000003"]], [1, 3], 2)
    text = words(data.derive("bias-variance"))
    assert all(part in text for part in ("β = X⁺y", "β ≈ 1.400", "−λA⁻¹β ≈ −0.4000"))


def test_orthonormal_columns_are_recognised():
    data = sr.Ridge([["3/5"], ["4/5"]], [5, 5], 1)
    assert "one division gives the coefficients" in words(data.derive("orthonormal"))


@pytest.mark.parametrize(
    ("name", "data", "values", "message"),
    [
        ("dual", points(0), {}, "λ > 0"),
        ("dual", points(None, budget=1), {}, "not with a budget"),
        ("dual", points(weights=[1, 2, 1, 1]), {}, "not with weights"),
        ("dual", points(standardize=True), {}, "not with standardizing"),
        ("dual", sr.Ridge([[k] for k in range(201)], [0] * 201, 1), {}, "at most 200 rows"),
        ("intercept", points(), {}, "free intercept"),
        ("svd", sr.Ridge([[1, 2]], [1], 1), {}, "n ≥ p"),
        ("bias-variance", sr.Ridge([[1, 1], [2, 2]], [1, 3], 1), {}, "full column rank"),
        ("bias-variance", points(), {"sigma^2": -1}, "must be positive"),
        ("bias-variance", points(), {"beta": "1;2;3"}, "list of 2 numbers"),
        ("bayes", points(), {"sigma": 1, "tau": 1}, "two of the three"),
    ],
)
def test_what_cannot_be_worked_is_refused(name, data, values, message):
    with pytest.raises(sr.SymridgeError, match=message):
        data.derive(name, values=values)
