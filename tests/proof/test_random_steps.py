"""Random steps, true and false, labelled by an evaluation that shares no code with the judge.

benchmarks/soundness.py runs many more.
"""

from collections import Counter
from contextlib import suppress
from math import isqrt
from random import Random

import pytest

import symridge as sr
from symridge.proof.judge import judge
from symridge.proof.prover import prove
from symridge.proof.signs import is_invertible, is_symmetric, sign
from symridge.terms import nodes as n
from symridge.terms.claims import Has, Moments, Property
from symridge.terms.context import Context, terms_of
from symridge.terms.sizes import Shape, Size
from symridge.terms.tree import symbols

from .random_steps.making import INDICES, SYMBOLS, Steps, built
from .random_steps.reference import eliminated, instance, lowest
from .random_steps.trials import is_fault, settled, trial, verdict_on

COUNT = 120
_PROPERTIES = (
    ("S", Property.POSITIVE_DEFINITE), ("K", Property.POSITIVE_SEMIDEFINITE),
    ("D", Property.DIAGONAL), ("Q", Property.ORTHOGONAL), ("U", Property.ORTHONORMAL_COLUMNS),
    ("W", Property.SYMMETRIC), ("H", Property.SYMMETRIC), ("H", Property.IDEMPOTENT),
    ("lam", Property.POSITIVE),
)  # fmt: skip
CONTEXT = Context(
    {n.Symbol(name): Shape.of(*shape) for name, shape in SYMBOLS.items()},
    (
        *(Has(n.Symbol(name), wanted) for name, wanted in _PROPERTIES),
        Moments(*map(n.Symbol, "zvS"), gaussian=True),
    ),
    indices={n.Symbol(i): Size.of(size) for size, letters in INDICES.items() for i in letters},
)


@pytest.fixture(scope="module")
def trials():
    return [step for step in map(trial, range(COUNT)) if step.true is not None]


def test_no_false_step_passes_and_no_true_step_is_wrong(trials):
    found = [(step, verdict_on(step.text)) for step in trials]
    found = [(step.text, settled(step, verdict), verdict) for step, verdict in found]
    assert not [case for case in found if is_fault(*case[1:])]
    counts = Counter(case[1:] for case in found)
    assert counts[True, "proved"] > 3 * counts[True, "tested"]
    assert counts[False, "wrong"] > counts.total() / 3


def test_the_prover_alone_proves_no_false_step(trials):
    """The judge refutes first, which would hide a fault in the prover."""
    false = [step for step in trials if not step.true and step.family != "special sizes and values"]
    claims = [s.claim for s in false if n.Symbol("inf") not in symbols(*terms_of(s.claim))]
    assert len(claims) > COUNT / 4
    assert not [claim for claim in claims if prove(claim, CONTEXT)]


@pytest.mark.parametrize(
    "law",
    [
        "det(-K) == det(K)",
        "(p - 2)*(p - 3)*(p - 4)*tr(A) + a == a",
        "min(n, 15)*T(y)*y == n*T(y)*y",
        "norm(v, 1) <= 4*norm(v)",
        "tr(X*inv(T(X)*X + lam*I(p))*T(X)) <= 10",
        "norm(v)**2 <= 1000000000",
        "min(lam, 20000)*a == lam*a",
        "0.2*(y + u) == 0.2*y + 0.1*u",
        "T(u)*X*(0.5*T(X)*y + 0.2*w) == T(u)*X*(0.5*T(X)*y + 0.1*w)",
        "grad(0.1*norm(w)**2, w) == (1/10)*w",
        "det(-H) == det(H)",
        "min(lam, 2000)*det(H) + a == lam*det(H) + a",
        "tr((K**2 - C)**2) >= 0",
        "norm(T(w)*v*det(H)*v) + a == T(w)*v*det(H)*norm(v) + a",
        "sqrt((T(w)*v*det(H))**2) + a == T(w)*v*det(H) + a",
        "norm(T(X)*y) <= 3*norm(T(X)*y, inf)",
        "0.5*det(-S) == 0.5*det(S)",
        "norm((0.5*T(X)*y + 0.2*w)*det(H))**2 == norm(((1/2)*T(X)*y + 0.1*w)*det(H))**2",
        "norm(grad(0.25*norm(y - X*w)**2 + 0.1*norm(w)**2, w)*det(H))**2"
        " == norm((0.5*T(X)*(X*w - y) + 0.1*w)*det(H))**2",
        "(0.52 + abs(a)/(100 + 100*abs(a)))*b == 0.5*b",
    ],
)
def test_a_step_that_fails_only_at_some_sizes_or_scales_is_wrong(law):
    assert judge(built(law, inf=n.Symbol(r"\infty")), CONTEXT).verdict == "wrong"


@pytest.mark.parametrize(
    "step",
    [r"\frac{13}{23} (x + y) = 0.57 x + 0.56 y", "0.571 x - 0.568 y = 0.57 x - 0.57 y"],
)
def test_a_rounded_factor_is_still_right(step):
    assert sr.check(f"$${step}$$").steps[0].verdict == "tested"


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        (r"(X^T X + \lambda I) w = X^T y", "given"),
        (r"X^T (y - X w) = \lambda w", "given"),
        (r"-2 X^T (y - X w) = 2 X^T y - 2 X^T X w", "wrong"),
        (r"2 X^T (X w - y) = X^T X w - X^T y", "wrong"),
        (r"\nabla_w \|y - X w\|^2 = 2 X^T (X w - u)", "wrong"),
        (r"w^T X^T y = u^T u", "wrong"),
    ],
)
def test_only_a_system_passes_as_the_equation_for_a_declared_letter(step, verdict):
    shapes = r"$X \in \mathbb{R}^{n \times p}$, $y, u \in \mathbb{R}^n$ and $w \in \mathbb{R}^p$"
    assert verdict_on(f"Let {shapes}. It follows that\n$${step}$$") == verdict


def test_what_the_sign_rules_say_is_true():
    random, said = Random(2), Counter()
    instances = [instance(random, 5 - p, p, whole=p == 2) for p in (2, 3, 2)]
    for seed in range(4 * COUNT):
        steps, size = Steps(seed), random.choice((1, "n", "p"))
        parts = {"M": steps.term(size, size, depth=2), "R": steps.term(size, "p")}
        term = built(random.choice(("M", "T(R)*M*R", "T(R)*R")), **parts)
        found = sign(term, CONTEXT), is_symmetric(term, CONTEXT), is_invertible(term, CONTEXT)
        said.update(kind for kind, yes in enumerate(found) if yes)
        for value in instances if any(found) else ():
            with suppress(ArithmeticError):
                matrix = value(term)
                tiny = abs(matrix).max() * 1e-60 + 1e-100
                assert not (found[0] or found[1]) or abs(matrix - matrix.T).max() < tiny, seed
                assert not found[2] or eliminated(matrix)[2], seed
                assert not found[0] or lowest(matrix) > -tiny, seed
    assert min(said.values()) > COUNT / 3


@pytest.mark.parametrize("weight", ["0.1", "(1/10)", "0.09"])
def test_a_factor_that_is_half_of_the_right_one_is_not_rounded(weight):
    loss = rf"Define $M = 0.25 \|y - Xw\|^2 + {weight} \|w\|^2$."
    step = r"$$v^T \nabla_w (M) = v^T (0.5 X^T (X w - y) + 0.1 w)$$"
    assert verdict_on(f"Let $v, w \\in \\mathbb{{R}}^p$. {loss}\n{step}") == "wrong"


@pytest.mark.parametrize("digits", [10, 25, 80, 150, 2000])
@pytest.mark.parametrize(("last", "passes"), [("3", True), ("2", False), ("4", False)])
def test_the_last_digit_of_a_long_decimal_counts(digits, last, passes):
    assert (verdict_on(f"$$1/3 = 0.{'3' * digits}{last}$$") == "proved") == passes


def test_the_last_digit_of_a_long_root_counts():
    whole, decimals = divmod(isqrt(2 * 10**400), 10**200)
    assert verdict_on(rf"$$\sqrt{{2}} = {whole}.{decimals}$$") == "proved"
    assert verdict_on(rf"$$\sqrt{{2}} = {whole}.{decimals + 2}$$") == "wrong"
