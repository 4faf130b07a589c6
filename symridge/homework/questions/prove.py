"""Prove the result of one of the topics of symridge derive."""

from collections.abc import Iterable, Iterator
from functools import cache

from symridge.derivation.steps import Detail, Step
from symridge.document.model import Block, Heading
from symridge.homework.dice import Dice
from symridge.homework.posing import Ask, Brief, Drawn, Options, Posed, prose, shown, words
from symridge.homework.questions.kkt import budgeted
from symridge.homework.working import LEAST_SQUARES, LOSS, OPENING, SIZE
from symridge.proof.verdict import Verdict
from symridge.ridge.derive import topic
from symridge.ridge.request import Request
from symridge.ridge.scale import ONE, Scale
from symridge.ridge.syllabus import DATA, RIDGE
from symridge.terms.claims import Claim


def _premises(scale: Scale) -> dict[str, tuple[str, str]]:
    """For each topic a title, and what a student needs to be told. The claim is the topic's own."""
    objective, k, halves = scale.objective, scale.ridge, scale.or_halves()
    ridge = rf"{OPENING} Define ${RIDGE} = \arg\min_\theta ({objective})$."
    loss, bound, lagrangian = budgeted(scale)
    gap, shrunk = r"(\theta - \hat\theta)", r"\hat\theta_{\text{ridge}}"
    model = rf"\frac{{1}}{{2}} {gap}^T H {gap} + {halves.penalty} {SIZE}"
    risk = (
        r"Let $\theta, \hat\theta \in \mathbb{R}^p$ and $\lambda > 0$, and let the Hessian "
        r"$H \in \mathbb{R}^{p \times p}$ of a risk at $\hat\theta$ be positive semidefinite. "
        rf"Define ${shrunk} = \arg\min_\theta ({model})$."
    )
    variances = (ONE / scale.rate).of(r"\sigma^2", r"\tau^2")
    return {
        "normal-equations": (
            "The normal equations",
            rf"{OPENING} Let $\hat\theta$ minimise $J(\theta) = {objective}$.",
        ),
        "augmented": (
            "Ridge as least squares on augmented data",
            rf"{OPENING} Define $\tilde X = \begin{{bmatrix}} X \\ \sqrt{{{k}}} I \end{{bmatrix}}$,"
            r" $\tilde y = \begin{bmatrix} y \\ 0_p \end{bmatrix}$ and the least-squares estimator "
            r"$\hat\theta = \arg\min_\theta \|\tilde y - \tilde X \theta\|^2$.",
        ),
        "bayes": (
            "The most probable coefficients",
            rf"Let {DATA}, and let $\sigma > 0$ and $\tau > 0$. With Gaussian errors and a "
            r"Gaussian prior, the posterior density is proportional to $f$. Define "
            rf"$f(\theta) = \exp(-\frac{{1}}{{2\sigma^2}} {LOSS}) "
            rf"\exp(-\frac{{1}}{{2\tau^2}} {SIZE})$, $\lambda = {variances}$ and "
            r"$\hat\theta = \arg\max_\theta \log f(\theta)$.",
        ),
        "bias-variance": (
            "The mean squared error",
            r"Let $X \in \mathbb{R}^{n \times p}$ be fixed, and let $\beta, \theta \in \mathbb{R}^p"
            r"$, $\sigma > 0$ and $\lambda > 0$. Let $y = X\beta + \varepsilon$, where "
            r"$\mathbb{E}[\varepsilon] = 0$ and $\operatorname{Var}(\varepsilon) = \sigma^2 I$. "
            "Assume that $X$ has full column rank. "
            rf"Ridge regression minimises ${objective}$. Define $S = X^T X$, $A = S + {k} I$, "
            rf"${RIDGE} = A^{{-1}} X^T y$ and $M = \mathbb{{E}}[\|{RIDGE} - \beta\|^2]$.",
        ),
        "dual": ("The dual form", ridge),
        "intercept": (
            "A free intercept and centring",
            rf"{OPENING} Let $\hat b$ and $\hat\theta$ minimise $J(b, \theta) = {scale.loss}"
            rf"\|y - b\mathbf{{1}} - X\theta\|^2 + {scale.penalty} {SIZE}$. Define "
            r"$C = I_n - \frac{1}{n} \mathbf{1} \mathbf{1}^T$, $X_c = C X$ and $y_c = C y$.",
        ),
        "kkt": (
            "A budget that binds",
            rf"Let {DATA}, and let $s > 0$. Let $\hat\theta$ minimise $f(\theta) = {loss}$ subject "
            rf"to ${bound}$. The Lagrangian is ${lagrangian}$. Suppose that $\mu > 0$.",
        ),
        "leave-one-out": (
            "The leave-one-out shortcut",
            rf"{OPENING} Here $x_i^T$ is row $i$ of $X$, and ridge regression minimises "
            rf"${objective}$. Define $A = X^T X + {k} I$, $H = X A^{{-1}} X^T$, $\hat y = H y$ and "
            r"the fit without row $i$, $\hat\theta_{-i} = (A - x_i x_i^T)^{-1} (X^T y - y_i x_i)$.",
        ),
        "noise": (
            "Noise in the inputs",
            rf"{OPENING} Here $x_i^T$ is row $i$ of $X$. Let $\delta \in \mathbb{{R}}^p$ be noise "
            r"with $\mathbb{E}[\delta] = 0$ and $\operatorname{Var}(\delta) = \lambda I$. Define "
            rf"$J(\theta) = {scale.loss}\sum_{{i=1}}^n "
            r"\mathbb{E}[(y_i - (x_i + \delta)^T \theta)^2]$.",
        ),
        "orthonormal": (
            "Orthonormal columns",
            rf"{ridge} Assume that $X$ has orthonormal columns, and define "
            rf"${LEAST_SQUARES} = (X^T X)^{{-1}} X^T y$.",
        ),
        "path": ("The regularisation path", f"{ridge} Define $A = X^T X + {k} I$."),
        "spectral": (
            "Ridge in the eigenbasis",
            rf"{risk} Let $H = Q \Sigma Q^T$, where $Q$ is orthogonal and $\Sigma$ is diagonal.",
        ),
        "svd": (
            "Ridge and the singular value decomposition",
            rf"{ridge} Assume that $n \ge p$, and let $X = U D V^T$ be the thin singular value "
            "decomposition.",
        ),
        "taylor": ("Regularising a quadratic model", risk),
        "weight-decay": (
            "Weight decay",
            rf"{OPENING} Let $\eta > 0$. Define $J(\theta) = {halves.objective}$ and the step "
            r"$F(\theta) = \theta - \eta \nabla_\theta J(\theta)$.",
        ),
    }


_TOPICS = list(_premises(Scale()))
OPTIONS: Options = {"topic": ("any", *_TOPICS)}


def draw(dice: Dice, brief: Brief) -> Drawn:
    name = str(brief.options["topic"])
    name = dice.pick(_TOPICS) if name == "any" else name
    return Drawn(name, choices=(name,))


def pose(drawn: Drawn, brief: Brief) -> Posed:
    return _posed(drawn.choices[0], brief.scale)


@cache
def _posed(name: str, scale: Scale) -> Posed:
    derivation = topic(name).derive(Request(Detail.NORMAL, scale=scale))
    result = next(step for step in derivation.steps if step.display.boxed)
    proof = derivation.contents[: derivation.contents.index(result) + 1]
    if name == "bias-variance":
        proof = tuple(_without_comparison(proof))
    claim = Claim(result.display.lines[0].left, "=", result.display.lines[-1].right)
    title, premises = _premises(scale)[name]
    steps = [link for step in proof if isinstance(step, Step) for link in _claimed(step)]
    ask = Ask(words("Give a reason for each step."), claim.left, "proof", claim, steps=tuple(steps))
    return Posed(
        title,
        (prose(premises, " Prove that"), shown(claim)),
        (ask,),
        tuple(item for item in proof if not isinstance(item, Heading)),
        words(premises),
        derivation.result.context.shapes,
    )


def _without_comparison(proof: Iterable[Step | Block]) -> Iterator[Step | Block]:
    """The lecture compares ridge with least squares up to its next heading, which is no help."""
    is_aside = False
    for item in proof:
        is_aside &= not isinstance(item, Heading)
        is_aside |= isinstance(item, Step) and "LS" in item.latex
        if not is_aside:
            yield item


def _claimed(step: Step) -> list[Claim]:
    claims: list[Claim] = []
    for line in step.display.lines if step.verdict != Verdict.GIVEN else ():
        if line.relation:
            claims.append(Claim(line.left or claims[-1].left, line.relation, line.right))
    return claims
