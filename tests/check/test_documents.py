"""Texts as people write them: long, with letters reused, and with remarks between the steps."""

import pytest

import symridge as sr
from symridge.check.reading.source import read_source
from symridge.check.text import PART, Text
from symridge.terms import nodes as n
from symridge.terms.tree import substitute

OBJECTIVE = r"$$J(w) = \|y - Xw\|^2 + \lambda\|w\|^2$$"
HAT = r"Let $H = X(X^TX + \lambda I)^{-1}X^T$."
RIGHT, SLIP = (rf"$$\hat w = (X^TX {sign} \lambda I)^{{-1}}X^Ty$$" for sign in "+-")
FILLER = "\n\n".join(rf"$$({k}u)^Tv = {k}v^Tu$$" for k in range(2, PART + 2))
UNREAD = "\n\n".join(rf"$$\int g = {k}$$" for k in range(3))


def steps(*paragraphs):
    return sr.check("\n\n".join(paragraphs)).steps


def verdicts(*paragraphs):
    return " ".join(str(step.verdict) for step in steps(*paragraphs))


def last(*paragraphs):
    return str(steps(*paragraphs)[-1].verdict)


def far_apart(early, late):
    return "# Start", early, FILLER, "# End", FILLER, late


def test_only_a_long_text_is_read_in_parts():
    def parts(*paragraphs):
        return len(Text(read_source("\n\n".join(paragraphs)).passages, ()).parts())

    assert parts("# Start", OBJECTIVE, "# End", FILLER) == 1
    assert parts(*far_apart(OBJECTIVE, RIGHT)) == 2


@pytest.mark.parametrize(
    ("early", "late", "verdict"),
    [
        (OBJECTIVE, RIGHT, "proved"),
        (OBJECTIVE, SLIP, "wrong"),
        (OBJECTIVE + SLIP, r"$$X\hat w = X(X^TX - \lambda I)^{-1}X^Ty$$", "carried"),
        (HAT, "$$H^T = H$$", "proved"),
        (HAT, "$$HH = H$$", "wrong"),
        ("Let $W$ be symmetric.", r"$$\nabla_x (x^TWx) = 2Wx$$", "proved"),
        ("Take the thin SVD $X = UDV^T$.", "$$X^TX = VD^2V^T$$", "proved"),
        ("Take the thin SVD $X = UDV^T$.", "$$X^TX = VDV^T$$", "wrong"),
        (r"Suppose $\lambda = 0$.", r"$$X^TX + \lambda I = X^TX$$", "wrong"),
    ],
)
def test_a_later_part_builds_on_an_earlier_one(early, late, verdict):
    assert last(*far_apart(early, late)) == verdict


def test_a_letter_may_be_declared_anew_in_a_later_part():
    early = r"Let $A \in \mathbb{R}^{n \times n}$ be symmetric."
    late = r"Let $A \in \mathbb{R}^{n \times k}$. $$(A^TA)^T = A^TA$$"
    assert last(*far_apart(early, late)) == "proved"


def test_a_name_from_long_ago_may_have_another_meaning():
    sections = (f"# Topic {k}\n\n{FILLER}" for k in range(3))
    smoother = r"Another smoother is $$H = X(X^TX + 2\lambda I)^{-1}X^T$$"
    assert last("# Start", HAT, *sections, smoother) == "unchecked"


@pytest.mark.parametrize(
    "paragraphs",
    [
        (r"$$f(w) = Xw$$", r"$$f(w)^T = w^TX^T$$", "# Curves", r"Our curve is $f(t) = 1 + t^2$."),
        (OBJECTIVE, r"Let $y \in \mathbb{R}^n$. One response is $$y = w^Tx + \epsilon$$"),
        (r"Let $U \in \mathbb{R}^{n \times n}$.", OBJECTIVE, "We apply it with $U = X^T$."),
        (r"$$k(x, z) = x^Tz$$", r"$$k(x, x') = x^Tx'$$"),
        (r"$$\hat y = Xw$$", r"$$\hat y^{-i} = X\hat w^{-i}$$"),
        (OBJECTIVE, r"The columns cancel, $a_1 + a_2 = 0$, in this data set."),
        (r"$$H = X(X^TX)^{-1}X^T$$", r"Ridge has $H = X(X^TX + \lambda I)^{-1}X^T$."),
        (r"$$q^TV^{-1}q = q^TPq$$", "The precision matrix is", "$$P = V^{-1}$$"),
        (OBJECTIVE, r"$$X^Ty = X^T(Zc + r)$$"),
        (OBJECTIVE, r"$$\frac{w^Tw}{n + 1} = \frac{w^Tw}{n} + O(1/n^2)$$"),
        (r"$$p(a, b) = ab$$", r"$$p(a \mid b)p(b) = p(b, a, c)$$"),
        (r"Let $\beta \sim N(0, I)$.", r"$$\mathbb{E}[\beta \mid y] = \beta^*$$"),
    ],
)
def test_a_line_that_is_true_in_its_own_terms_is_not_wrong(paragraphs):
    assert not {"wrong", "carried"} & set(verdicts(*paragraphs).split())


@pytest.mark.parametrize(
    "slip",
    [r"$$\hat w = (X^TX + \lambda I)^{-1}y$$", r"$$\hat y = HXy$$", r"$$\nabla J = 2X(Xw - y)$$"],
)
def test_a_clash_with_the_problem_in_hand_is_wrong_in_a_later_section_too(slip):
    assert last("# Question 1", OBJECTIVE, HAT, "# Question 2", slip) == "wrong"


def test_among_unread_lines_only_an_explained_slip_is_wrong():
    strange = r"$$X^TX + \lambda I = (X^TX)^3$$"
    assert last(OBJECTIVE, strange) == "wrong"
    assert last(OBJECTIVE, UNREAD, strange) == "unchecked"
    assert last(OBJECTIVE, UNREAD, SLIP) == "wrong"


def test_sets_and_signatures_claim_nothing():
    text = (
        r"A model $f: \mathcal{X} \to \mathcal{Y}$ takes $x \in \mathcal{X}$, as $n, d \to \infty$."
    )
    assert verdicts(text, r"$$\mathcal{D} = \{(x_1, y_1), \dots, (x_n, y_n)\}$$") == "given given"


def test_a_shape_at_the_end_of_a_chain_is_that_of_its_name():
    declared = r"Let $X \in \mathbb{R}^{n \times p}$."
    gram = r"$$G = X^TX \in \mathbb{{R}}^{{{0} \times {0}}}$$"
    assert verdicts(declared, gram.format("p")) == "given given given"
    assert "wrong" in verdicts(declared, gram.format("n"))


def test_sizes_count_after_words_that_only_say_matrix():
    text = r"The matrix $A$ is given, with $A \in \mathbb{R}^{k \times m}$. $$A + A^T = A^T + A$$"
    assert last(text) == "wrong"


@pytest.mark.parametrize(
    "paragraphs",
    [
        (OBJECTIVE, r"$$\hat w \in \arg\min_w J(w)$$", RIGHT),
        (r"$$S(t) = X^TX + tI$$", r"$$S^2(t) = S(t)S(t)$$"),
        (r"$$(1, 2)\begin{bmatrix} a \\ 1 \end{bmatrix} = a + 2$$",),
        (r"$$(X^TX)_{jl} = \sum_i X_{ij}X_{il}$$",),
        (r"Let $\mathbf{v} \in \mathbb{R}^p$.", r"$$\sum_j \mathbf{v}_j^2 = \|\mathbf{v}\|^2$$"),
        (r"$$\lim_{\delta^2 \to \infty} \frac{1}{1 + \delta^2} = 0$$",),
        (r"$$X^TX\hat\beta_{OLS} = X^Ty$$", r"$$X^T(y - X\hat\beta_{OLS}) = 0$$"),
        (r"Let $y = X\beta + \epsilon$.", r"$$\mathbb{E}[\hat\beta_{OLS}] = \beta$$"),
        (r"Suppose that $d_j = 0$. This direction then has no variance at all.",
         r"$$\frac{d_j}{d_j + \lambda} = 0$$"),
    ],
)  # fmt: skip
def test_more_of_what_people_write_is_decided(paragraphs):
    assert last(*paragraphs) in ("proved", "tested")


def test_one_zero_entry_does_not_make_the_others_zero():
    svd = "Take the thin SVD $X = UDV^T$, with singular values $d_j$. Suppose that $d_j = 0$."
    assert last(svd, r"$$X^TX + \lambda I = \lambda I$$") == "wrong"


@pytest.mark.parametrize(("constant", "verdict"), [(6, "proved"), (5, "wrong")])
def test_an_example_may_be_worked_in_coordinates(constant, verdict):
    example = (
        r"Let $X = \begin{bmatrix} 1 & 0 \\ 1 & 1 \\ 1 & 3 \end{bmatrix}$, $\lambda = 1$ and "
        r"$y = \begin{bmatrix} 1 \\ 0 \\ 2 \end{bmatrix}$."
    )
    slope = rf"$$\frac{{\partial J}}{{\partial w_0}} = 8w_0 + 8w_1 - {constant}$$"
    assert last(example, OBJECTIVE, slope) == verdict


@pytest.mark.parametrize(
    "paragraphs",
    [
        (r"Let $A, B \in \mathbb{R}^{p \times p}$.", r"Then $$(A + B)^T = A^T + 2A^T$$"),
        (r"Let $u \in \mathbb{R}^n$.", r"$$XX^+y + u = y + u$$"),
        (r"Let $b \in \mathbb{R}$.", r"We have $$|b|\|v\| \le \|v\|$$"),
        (r"Let $a, b \in \mathbb{R}$.", "It follows that", r"$$a \ge b$$"),
        (r"Let $b \in \mathbb{R}$.", r"Then $$\min(n, 6) b = nb$$"),
        (r"Assume $S \succ 0$.", r"Then $$SS = S$$"),
        (r"Let $S \in \mathbb{R}^{p \times p}$.", "Hence", r"$$SS = S$$"),
        (r"Let $y, u \in \mathbb{R}^n$.", r"Then $$KK^+y = u$$"),
        (r"Define $M = w^TBw$.", r"Then $$w^TB^Tw = 2M$$"),
        (HAT, r"By assumption, $$H^2 = H$$"),
        (HAT, r"Under this assumption $$\operatorname{tr}(H) = p$$"),
        (HAT, r"In the general case $$\operatorname{tr}(H) = p$$"),
        (OBJECTIVE, f"The estimator is defined by {SLIP}"),
        (OBJECTIVE, f"and with that {SLIP}"),
    ],
)
def test_a_false_result_does_not_pass_as_a_premise(paragraphs):
    assert last(*paragraphs) in ("wrong", "unchecked")


def test_the_logarithm_of_an_objective_must_be_right_everywhere():
    density = r"$$q(w) = \exp(-\|y - Xw\|^2)\exp(-w^Tw)$$"
    assert last(density, r"$$-\log q(w) = \|y - Xw\|^2 - w^Tw$$") == "wrong"


def test_the_slip_is_found_in_a_trailing_definition_or_before_it():
    where = r"$$\hat w = {}X^Ty$$ where $A = X^TX {} \lambda I$."
    _, host, definition = steps(OBJECTIVE, where.format("A^{-1}", "-"))
    assert (host.verdict, definition.verdict) == ("carried", "wrong")
    assert definition.suggestion == r"A = X^TX + \lambda I"
    assert verdicts(OBJECTIVE, where.format("A", "+")) == "given wrong given"


def test_an_update_is_corrected_as_it_was_written():
    update = r"$$w := w - \eta\nabla J$$ $$w := w - 2\eta(X^T(Xw - y) - \lambda w)$$"
    assert steps(OBJECTIVE, update)[-1].suggestion.startswith("w := w")


def test_slides_may_uncover_their_steps_and_continue_a_case():
    frame = "\\begin{{frame}}\\frametitle{{Limits ({}/2)}}\n{}\n\\end{{frame}}"
    first = r"\structure{1.} Suppose that $X^TX = 2I$. \uncover<2->{\[ X^TXw = 2w \]}"
    second = r"\visible<2->{\[ \alert<3>{w^TX^TXw} = 2w^Tw \]}"
    slides = frame.format(1, first), frame.format(2, second)
    assert verdicts(r"\section{Slides}", *slides) == "given proved proved"


def test_a_value_cannot_be_put_for_the_name_of_a_function():
    name = n.Symbol("f")
    with pytest.raises(sr.SymridgeError, match="both a function and a value"):
        substitute(n.Call(name, (n.Symbol("w"),)), {name: n.Number("2")})


def test_a_fitted_line_is_a_claim_but_a_second_one_may_be_of_another_fit():
    example = (
        r"Let $X = \begin{bmatrix} 1 & 0 \\ 1 & 1 \end{bmatrix}$, $\lambda = 1$ and "
        r"$y = \begin{bmatrix} 1 \\ 3 \end{bmatrix}$. $$\hat\theta = (X^TX + \lambda I)^{-1}X^Ty$$"
    )
    right, other = r"$$\hat y = 1 + 1x$$", r"$$\hat y = 1 + 2x$$"
    assert last(example, right) == "proved"
    assert last(example, other) == "wrong"
    assert last(example, right, "The other line is", other) == "unchecked"


def test_a_derivative_by_a_square_is_not_read_as_a_fraction():
    assert last(r"$$\frac{d}{d(\delta^2)} \delta^4 = 2\delta^2$$") != "wrong"


def test_a_fitted_line_may_be_of_either_of_two_solutions():
    example = (
        r"Let $X = \begin{bmatrix} 1 & 0 \\ 1 & 1 \end{bmatrix}$, $\lambda = 2$ and "
        r"$y = \begin{bmatrix} 1 \\ 3 \end{bmatrix}$. $$\hat\theta = (X^TX + \lambda I)^{-1}X^Ty$$"
    )
    halved = r"Define $$w = (X^TX + \frac{\lambda}{2} I)^{-1}X^Ty$$"
    assert last(example, halved, r"$$\hat y = 1 + 1x$$") != "wrong"


def test_a_long_run_of_articles_is_read():
    assert last("` a " * 3000, r"$$(AB)^T = B^TA^T$$") == "proved"


def test_a_block_system_in_an_unnamed_unknown_is_built_on_but_not_passed():
    objective = r"We minimise $\|y - b\mathbf{1} - X\beta\|^2 + \lambda\|\beta\|^2$."
    system = (
        r"$$\begin{bmatrix} n & \mathbf{1}^TX \\ X^T\mathbf{1} & X^TX + \lambda I \end{bmatrix}"
        r"\begin{bmatrix} \hat b \\ \hat\beta \end{bmatrix}"
        r" = \begin{bmatrix} \mathbf{1}^Ty \\ X^Ty \end{bmatrix}$$"
    )
    first_row = r"$$n\hat b + \mathbf{1}^TX\hat\beta = \mathbf{1}^Ty$$"
    scalar = r"Let $b \in \mathbb{R}$."
    assert verdicts(scalar, objective, system, first_row) == "given unchecked proved"
