import json
import re
from fractions import Fraction
from io import StringIO

import numpy as np
import pytest

import symridge as sr
from symridge.document.mapping import map_terms
from symridge.ridge.course import read_notation
from symridge.ridge.course_file import preset_names
from symridge.ridge.derive import topic_names
from symridge.terms.tree import symbols

ROWS, RESPONSE = [[1, 1], [1, 2], [1, 3], [1, 4], [1, 6]], [1, 2, 3, 1, 5]
FACTORS = {"1": 1, "1/2": Fraction(1, 2), "1/n": Fraction(1, 5), "1/2n": Fraction(1, 10)}
SCALES = [("1/n", "1"), ("1/2n", "1/2"), ("1", "1/2"), ("1/2", "1")]


def result(topic="normal-equations", **notation):
    return sr.derive(topic, notation=notation).result.latex()


def from_file(tmp_path, content):
    (tmp_path / "course.toml").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return read_notation(tmp_path / "course.toml")


@pytest.mark.parametrize(
    ("notation", "latex"),
    [
        ({"preset": "delta"}, r"(X^T X + \delta^2 I)^{-1} X^T y"),
        ({"preset": "statistics"}, r"(X' X + \lambda I)^{-1} X' y"),
        ({"preset": "mean", "n": "N"}, r"(X^\top X + N \lambda I)^{-1} X^\top y"),
        ({"preset": "half"}, r"(X^\top X + \lambda I)^{-1} X^\top y"),
        ({"loss": "1/2"}, r"(X^\top X + 2 \lambda I)^{-1} X^\top y"),
        ({"X": "y", "y": "X"}, r"(y^\top y + \lambda I)^{-1} y^\top X"),
        (
            {"X": r"\Phi", "λ": "α", "y": r"\bm{t}"},
            r"(\Phi^\top \Phi + \alpha I)^{-1} \Phi^\top \boldsymbol{t}",
        ),
        (
            {"lambda": r"\lam^2", "macros": {"lam": r"\delta"}},
            r"(X^\top X + \lam^2 I)^{-1} X^\top y",
        ),
    ],
)
def test_the_result_is_in_the_course_s_notation(notation, latex):
    assert result(**notation) == latex


def test_only_vectors_and_matrices_are_bold():
    latex = (
        sr.derive("svd", notation="bold").latex()
        + sr.derive("leave-one-out", notation="bold").latex()
    )
    for piece in (
        r"\mathbf{u}_j",
        r"\mathbf{x}_i",
        r"\lambda \mathbf{I}",
        "{d_j}",
        " y_i",
        "H_{ii}",
    ):
        assert piece in latex
    assert not re.search(r"bf\{[dy]\}_[ij]|bf\{H\}_|symbol\{\\lambda", latex)


@pytest.mark.parametrize(
    ("topic", "notation", "kept"),
    [
        ("noise", "delta", "δ²"),
        ("bias-variance", "statistics", "β̂"),
        ("orthonormal", "machine-learning", "w\u0302"),
    ],
)
def test_a_topic_s_own_letter_makes_way(topic, notation, kept):
    def letters(derivation):
        found = set()
        map_terms(
            derivation.contents, lambda term: found.update(s.name for s in symbols(term)) or term
        )
        return found

    ours, theirs = (sr.derive(topic, notation=n, figures=False) for n in (None, notation))
    assert len(letters(theirs) - {"I", "N", "n"}) == len(letters(ours) - {"I", "n"})
    assert kept in str(theirs)


@pytest.mark.parametrize("topic", topic_names())
def test_no_letter_of_ours_is_left(topic):
    notation = {"theta": r"\omega", "lambda": r"\kappa", "X": r"\Phi", "n": "N", "p": "m"}
    data = sr.Ridge([row[1:] for row in ROWS], RESPONSE, lam=2, intercept="free")
    derivation = sr.derive(topic, notation=notation, data=data)
    captions = "".join(str(b.caption) for b in derivation.contents if hasattr(b, "caption"))
    assert not re.search(
        r"θ|λ|\\theta|\\lambda|\bX\b|ⁿ|ᵖ", str(derivation) + derivation.json() + captions
    )


def test_a_column_keeps_its_name():
    data = sr.Ridge([[1], [2], [4]], [1, 3, 2], lam=2, intercept="free", names=["p"])
    assert "a column of ones and p." in str(data.derive(notation={"p": "d"}))


@pytest.mark.parametrize(
    "topic", [name for name in topic_names() if name not in ("noise", "orthonormal")]
)
@pytest.mark.parametrize(("loss", "penalty"), SCALES[:3])
def test_each_topic_minimises_the_course_s_objective(topic, loss, penalty):
    data = sr.Ridge([row[1:] for row in ROWS], RESPONSE, lam=3, intercept="free", names=["x"])
    notation = {"loss": loss, "penalty": penalty}
    text = " ".join(str(sr.derive(topic, notation=notation, data=data, detail="brief")).split())
    x, y = np.array(ROWS, float), np.array(RESPONSE, float)
    added = float(3 * FACTORS[penalty] / FACTORS[loss])
    expected = np.linalg.solve(x.T @ x + np.diag([0, added]), x.T @ y)
    fitted = re.search(r"y\u0302 = ([\d/]+) \+ \(([\d/]+)\)x", text)
    assert [float(Fraction(part)) for part in fitted.groups()] == pytest.approx(expected)


@pytest.mark.parametrize(("loss", "penalty", "found"), [("1/n", "1", "λ."), ("1/2", "1", "nλ/2.")])
def test_input_noise_is_the_course_s_penalty(loss, penalty, found):
    steps = sr.derive("noise", notation={"loss": loss, "penalty": penalty}).steps
    assert f"This is the ridge objective with the penalty {found}" in [
        step.reason for step in steps
    ]


@pytest.mark.parametrize(("loss", "penalty"), SCALES)
def test_a_budget_gives_the_course_s_multiplier(loss, penalty):
    budget = sr.Ridge(ROWS, RESPONSE, lam=10).solve().coefficients.norm() ** 2
    text = str(
        sr.Ridge(ROWS, RESPONSE, budget=budget).derive(
            "kkt", notation={"loss": loss, "penalty": penalty}
        )
    )
    assert f"λ = {10 * FACTORS[loss] / FACTORS[penalty]}" in text
    assert "uses the budget exactly" in text


def test_a_loss_is_penalized_as_the_course_does():
    halved = sr.derive("taylor", loss=r"(\theta_1 - 6)^2", lam=2)
    whole = sr.derive("taylor", loss=r"(\theta_1 - 6)^2", lam=2, notation={"penalty": "1"})
    assert halved.steps[-1].latex.split("=")[-1].split()[0] == "3"
    assert whole.steps[-1].latex.split("=")[-1].split()[0] == "2"


def test_a_typed_objective_may_use_the_macros_and_keeps_its_factors():
    notation = {"theta": r"\wv", "X": r"\Xmat", "loss": "1/n", "macros": {"wv": r"\mathbf{w}"}}
    objective = r"\|y - \Xmat\wv\|^2 + \lambda \|\wv\|^2"
    derivation = sr.derive(objective, r"\wv", given=r"\lambda > 0", notation=notation)
    assert derivation.result.latex() == r"(\Xmat^\top \Xmat + \lambda I)^{-1} \Xmat^\top y"
    assert list(json.loads(derivation.json())["derivations"][0]["unknowns"]) == [r"\wv"]
    with pytest.raises(sr.SymridgeError, match="has both"):
        sr.derive(r"\|y - X\theta\|^2 + \|\theta - w\|^2", r"\theta", notation={"theta": "w"})


@pytest.mark.parametrize(
    ("notation", "message"),
    [
        ({"theta": "y"}, "θ and y would both be written y"),
        ({"theta": r"\mathbf{w}", "H": "w"}, "both be written w"),
        ({"theta": r"\v", "y": r"\v"}, r"both be written \\v"),
        ({"theta": r"\wv", "macros": {"wv": r"\mathbf{X}"}}, "both be written X"),
        ({"lambda": "n^2"}, "both be written n"),
        ({"theta": "w", r"\theta": "v"}, "given twice"),
        ({"theta": r"w \input{x}"}, "cannot stand for"),
        ({"theta": r"\a", "macros": {"a": r"\a\a"}}, "cannot stand for"),
        ({"theta": "2"}, "cannot stand for"),
        ({"X": "A^2"}, "cannot stand for"),
        ({"theta": 3}, "single quotes"),
        ({"transposed": "T"}, "Did you mean transpose"),
        ({"transpose": "H"}, "transpose is one of"),
        ({"loss": "1/3"}, "loss is one of"),
        ({"bold": "yes"}, "true or false"),
        ({"letters": "w"}, "is a table"),
        ({"format": 2}, "reads format 1"),
        ("bald", "the presets are bold"),
        ("absent.toml", "Cannot read"),
    ],
)
def test_a_bad_notation_is_refused(notation, message):
    with pytest.raises(sr.SymridgeError, match=message):
        read_notation(notation)


FORMAT_1 = """format = 1
transpose = "T"
bold = true
loss = "1/2n"
penalty = "1/2"

[letters]
theta = '\\wv'
lambda = '\\delta^2'

[macros]
wv = '\\mathbf{w}'
"""


def test_format_1_opens(tmp_path):
    derivation = sr.derive(notation=from_file(tmp_path, FORMAT_1))
    assert (
        r"\hat{\wv} = (\mathbf{X}^T \mathbf{X} + n \delta^2 \mathbf{I})^{-1}" in derivation.latex()
    )


@pytest.mark.parametrize(
    "content",
    [
        FORMAT_1.replace("\n", "\r\n").encode("utf-8-sig"),
        FORMAT_1.encode("utf-16"),
        FORMAT_1.replace("= 1", '=\xa0"1"'),
        FORMAT_1.replace("loss", "Loss").replace("1/2n", "1/(2N)").replace('"1/2"', "0.5"),
        FORMAT_1.replace("[letters]", "").replace("theta", '"θ"').replace('"T"', "'^{T}'"),
        FORMAT_1.replace("bold = true\n", "") + "bold = true\n",
    ],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, content):
    assert from_file(tmp_path, content) == from_file(tmp_path, FORMAT_1)


@pytest.mark.parametrize(("content", "message"), [("", "is empty"), ("```toml", "line is: ```")])
def test_a_broken_file_is_explained(tmp_path, content, message):
    with pytest.raises(sr.SymridgeError, match=message):
        from_file(tmp_path, content)


def test_latex_in_double_quotes_is_understood_or_explained(tmp_path):
    assert from_file(tmp_path, r'theta = "\beta"') == read_notation({"theta": r"\beta"})
    with pytest.raises(sr.SymridgeError, match="single quotes"):
        from_file(tmp_path, r'lambda = "\alpha"')


@pytest.mark.parametrize("name", preset_names())
def test_each_preset_changes_the_derivation_and_passes_the_checker(name):
    latex = sr.derive(notation=name).latex()
    assert latex != sr.derive().latex()
    assert {step.verdict for step in sr.check(latex).steps} <= {
        "given",
        "proved",
        "tested",
        "cited",
    }


@pytest.mark.parametrize(
    ("topic", "notation", "shown"),
    [
        ("kkt", {"theta": r"\underline{\theta}"}, r"X \underline{\theta}"),
        ("taylor", {"R": r"\mathcal{R}_{\text{emp}}", "J": r"\mathcal{R}_{\text{reg}}"}, "{reg}"),
        ("kkt", {"theta": r"\vect{w}", "macros": {"vect": r"\mathbf{#1}"}}, r"X \mathbf{w}"),
        ("kkt", {"transpose": r"\T", "macros": {"T": r"^{\mathsf T}"}}, r"X^{\mathsf{T}} X"),
        ("path", {"lambda": r"\lambda_2"}, r"\hat{\theta}_{\lambda_2}"),
        ("bias-variance", "delta", r"\delta^4"),
        ("normal-equations", "bold", r"\boldsymbol{\theta}^\top \mathbf{A} \boldsymbol{\theta}"),
    ],
)
def test_what_courses_write(topic, notation, shown):
    assert shown in sr.derive(topic, notation=notation).latex()


def test_the_multiplier_and_the_budget_are_the_course_s():
    problem = sr.Ridge.from_table(StringIO("x,y\n0,2\n1,5\n2,6\n3,5"), budget="1/4")
    mean, half = (
        " ".join(str(problem.derive("kkt", notation=n)).split()) for n in ("mean", "half")
    )
    assert "with the multiplier λ = 5/4" in mean
    assert "uses the budget exactly. [proved] θ̂ᵀPθ̂ = 1/4" in half
    assert "exactly when ½s is ½" in half
    assert mean.endswith("digits.")
    assert "Least squares y\u0302 = 3 + x 1 " in mean  # The free intercept is not in the size.


def test_solve_takes_the_letters_but_no_other_meaning_of_lambda():
    solution = sr.Ridge(ROWS, RESPONSE, lam=2).solve()
    assert "‖y − Xβ‖² + λ‖β‖²" in str(solution.written_in("statistics"))
    with pytest.raises(sr.SymridgeError, match="derive --data"):
        solution.written_in("mean")
