"""Each type's answers are checked against what the key says was asked, without the engine."""

import re
from itertools import product

import pytest
from sympy import Matrix, Rational, diag, eye

from symridge.check.api import check
from symridge.derivation.blackboard import RefusedStepError
from symridge.derivation.steps import Step
from symridge.document.formats import render
from symridge.homework import slips
from symridge.homework.api import homework
from symridge.homework.dealing import Dealer
from symridge.homework.dice import Dice
from symridge.homework.posing import Drawn
from symridge.homework.printing import paper_for
from symridge.homework.questions import question_type, type_names
from symridge.homework.spec import Spec, items_from
from symridge.homework.students import Student
from symridge.ridge.course import read_notation
from symridge.ridge.derive import topic_names

NUMERIC = [name for name in type_names() if name not in ("minimiser", "mistake", "prove")]
SCALES = {None: lambda n: (1, 1), "half": lambda n: (Rational(1, 2),) * 2}
SCALES["mean"] = lambda n: (Rational(1, n), 1)


def dealer(questions, notation=None):
    return Dealer(Spec(items_from(questions), notation=read_notation(notation)), "7")


def paper(questions, notation=None, id="a"):
    dealing = dealer(questions, notation)
    return paper_for(dealing, Student(id), [0] * len(dealing.spec.items))


def entry(question, notation=None, id="a"):
    return paper(question, notation, id).variant().questions[0]


def exact(value):
    return Rational(value) if isinstance(value, str) else Matrix(value).applyfunc(Rational)


def expected(question, factors):
    """The answer to each part, for the objective a‖y − Xθ‖² + bλ‖θ‖²."""
    given = {name: exact(value) for name, value in question.numbers.items()}
    x, y, lam = given.get("X"), given.get("y"), Rational(question.lam)
    a, b = factors(x.rows if x else 1)

    def fit(weight=lam, penalty=None, x=x, y=y):
        return (a * x.T * x + b * weight * (penalty or eye(x.cols))).solve(a * x.T * y)

    match question.type:
        case "by-hand":
            return [fit(penalty=given.get("P")), fit(0) if x.rank() == 2 else 0]
        case "intercept":
            return [fit(penalty=diag(0, 1)), fit()]
        case "kkt":
            gap = fit().dot(fit()) - given["s"]
            assert (lam > 0 and gap == 0) or (lam == 0 and gap < 0)
            return [fit(0), lam, fit()]
        case "dual":
            return [(y - x * fit()) * a / (b * lam), fit()]
        case "leave-one-out":
            kept = [[j for j in range(x.rows) if j != i] for i in range(x.rows)]
            errors = [(y - x * fit(x=x[k, :], y=y[k, :]))[i] for i, k in enumerate(kept)]
            return [x * fit(), (x * fit(y=eye(x.rows))).trace(), Matrix(errors)]
        case "bias-variance":
            true, noise = given[r"\theta_{\mathrm{true}}"], fit(y=eye(x.rows)) * given[r"\sigma"]
            bias, variance = fit(y=x * true) - true, noise.norm() ** 2
            return [bias, variance, bias.dot(bias) + variance]
        case "weight-decay":
            old, eta = given[r"\theta_{\mathrm{old}}"], given[r"\eta"]
            gradient = 2 * a * x.T * (x * old - y) + 2 * b * lam * old
            return [gradient, old - eta * gradient, 1 - 2 * eta * b * lam]
        case "shrinkage":
            h, k = given["H"], lam if r"\frac{\lambda}{2}" in question.objective else 2 * lam
            values = sorted(h.eigenvals(), reverse=True)
            shrunk = (h + k * eye(h.rows)).solve(h * given[r"\hat{\theta}"])
            return [Matrix(values), Matrix([s / (s + k) for s in values]), shrunk]


def option_lists(name):
    options = question_type(name).OPTIONS
    return [name, *(f"{name}:{key}={value}" for key in options for value in options[key][1:])]


@pytest.mark.parametrize(
    ("question", "notation"),
    [
        *((question, None) for name in NUMERIC for question in option_lists(name)),
        *product([*NUMERIC, "kkt:budget=binding"], ["half", "mean"]),
    ],
)
def test_the_answers_are_those_of_the_stated_objective(question, notation):
    for id in "ab":
        found = entry(question, notation, id)
        for part, value in zip(found.parts, expected(found, SCALES[notation]), strict=True):
            assert list(map(Rational, part.exact)) == list(Matrix([value]))
        assert found.answer in [part.exact for part in found.parts]


@pytest.mark.parametrize("name", NUMERIC)
def test_300_students_get_300_answers_that_suit_paper(name):
    dealing, ids = dealer(name), list(map(str, range(300)))
    draws, counts = dealing.deal(ids, {})
    drawn = [dealing.drawn(id, 0, draws[id][0]) for id in ids]
    assert counts == [300] == [len({each.answer for each in drawn})]
    assert max(e.q for each in drawn for result in each.results for e in result.entries()) <= 30
    data = [each.numbers[k] for each in drawn for k in ("X", "y", "H") if k in each.numbers]
    assert all(e.q == 1 and abs(e) <= 12 for matrix in data for e in matrix.entries())


def test_the_dice_are_the_same_everywhere():
    dice = Dice("7", "Zoë", 0)
    assert [dice.between(0, 999) for _ in range(4)] == [952, 345, 70, 782]


def test_other_conventions_are_listed():
    found = entry("by-hand")
    x, y, lam = exact(found.X), exact(found.y), exact(found.lam)
    others = {other.convention: exact(other.exact) for other in found.parts[0].alternatives}
    assert others["λ/2 in place of λ"] == (x.T * x + lam / 2 * eye(2)).solve(x.T * y)
    assert others["nλ in place of λ"] == (x.T * x + 4 * lam * eye(2)).solve(x.T * y)
    assert others["a free intercept"] == (x.T * x + diag(0, lam)).solve(x.T * y)
    assert not found.parts[1].alternatives


def test_a_number_that_fails_its_cross_check_withholds_the_question():
    dealing = dealer("dual")
    drawn = dealing.drawn("a", 0, 0)
    altered = Drawn(drawn.answer, drawn.numbers, [drawn.results[0] * 2, drawn.results[1]])
    with pytest.raises(RefusedStepError, match="cross-check"):
        question_type("dual").pose(altered, dealing.spec.brief(0))


def verdict(question, left, right):
    return check(f"{question.setup}\n\n$${left} = {right}$$", question.given).steps[-1].verdict


def column(numbers):
    rows = r" \\ ".join(map(str, numbers))
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}" if len(numbers) > 1 else rows


@pytest.mark.parametrize("notation", [None, "machine-learning"])
@pytest.mark.parametrize("name", [*NUMERIC, "minimiser"])
def test_the_setup_lets_check_tell_right_from_wrong(name, notation):
    found = entry(name, notation)
    for part in found.parts:
        if part.kind == "formula":
            right, wrong = part.exact[0], f"2 {part.exact[0]}"
        elif part.formula:
            right, wrong = column(part.numbers), column([each + 1 for each in part.numbers])
        else:
            continue
        assert verdict(found, part.name, right).passed
        assert verdict(found, part.name, wrong) == "wrong"


def test_a_binding_budget_is_no_mistake():
    assert verdict(entry("kkt:budget=binding"), r"\|\hat\theta\|^2", "s").passed


def test_every_topic_can_be_set():
    assert set(question_type("prove").OPTIONS["topic"]) == {"any", *topic_names()}


@pytest.mark.parametrize("topic", topic_names())
def test_a_claim_follows_from_what_the_sheet_says(topic):
    found = entry(f"prove:topic={topic}", "mean")
    left, right = found.answer[0].split(" = ")
    assert verdict(found, left, right).passed
    assert verdict(found, left, f"2 {right}") == "wrong"


@pytest.mark.parametrize("slip", slips.SLIPS)
def test_the_planted_slip_is_the_only_one(slip):
    """From the sheet itself, as a student has it."""
    made = paper(f"mistake:slip={slip}", id=slip)
    text = render(made.sheet(), "markdown")
    (wrong,) = [step for step in check(text).steps if step.verdict == "wrong"]
    before = "\n".join(text.splitlines()[: wrong.line])
    assert made.variant().questions[0].answer == (before.rpartition("Line ")[2][0],)


def test_a_slip_that_is_none_is_withheld(monkeypatch):
    monkeypatch.setitem(slips.SLIPS, "cross-term", slips.Slip(1, "Nothing is wrong."))
    with pytest.raises(RefusedStepError, match="does not confirm"):
        paper("mistake:slip=cross-term")


@pytest.mark.parametrize("notation", [None, "machine-learning"])
def test_every_type_is_judged_and_fits_the_page(notation, compile_latex):
    made = paper(",".join(type_names()), notation)
    for question in made.questions:
        verdicts = {step.verdict for step in question.posed.solution if isinstance(step, Step)}
        assert "proved" in verdicts
        assert verdicts <= {"proved", "cited", "tested", "given"}
    compile_latex(render(made.solution(), "article"))


def test_a_course_s_letters_reach_the_key_and_clashing_ones_make_way():
    notation = {"letters": {"X": "A", "y": "b", "theta": r"\vx"}, "macros": {"vx": r"\mathbf{x}"}}
    made = paper("bias-variance", notation)
    found = made.variant().questions[0]
    assert "A" in found.numbers
    assert found.parts[0].name != "b"
    assert r"\vx" not in found.setup
    assert verdict(found, found.parts[0].name, column(found.parts[0].numbers)).passed
    assert r"\vx" in render(made.sheet(), "article").partition(r"\begin{document}")[0]


def test_the_proof_of_the_mean_squared_error_leaves_least_squares_out():
    steps = entry("prove:topic=bias-variance", "mean").parts[0].steps
    assert steps[-1].startswith("M =")
    assert not any("LS" in step for step in steps)


def test_a_course_s_sheets_are_consistent_in_its_notation(tmp_path):
    questions = "by-hand,kkt,mistake"
    homework(questions=questions, notation="machine-learning", format="markdown", output=tmp_path)
    sheet = (tmp_path / "sheets" / "001.md").read_text(encoding="utf-8")
    assert "Line N" not in sheet
    assert r"subject to $\mathbf{w}^\top \mathbf{w} \leq s$" in sheet
    assert r"Multiply the constraint by $\frac{1}{2}$" in sheet
    fields = re.findall(r"\\\((\S+)\\\) = \{1:", (tmp_path / "moodle.xml").read_text("utf-8"))
    assert fields[:3] == [r"\hat{w}_0", r"\hat{w}_1", r"\hat{w}_{\mathrm{LS},0}"]
    assert not any(r"\mathbf" in field for field in fields)
