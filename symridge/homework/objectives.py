"""The varied objectives of the questions that have no numbers."""

from functools import lru_cache

from symridge.derivation.steps import Detail, Step
from symridge.document.model import Block, Paragraph, say
from symridge.document.phrases import stated
from symridge.homework.dice import Dice
from symridge.homework.posing import Ask, OtherAnswer, Posed, prose, shown, symbol, words
from symridge.homework.working import LOSS, POSITIVE, RIDGE, SIZE, THETA, WITHOUT_MEAN, Theory
from symridge.ridge.scale import LAMBDA, Scale
from symridge.terms.build import UNITY
from symridge.terms.claims import Claim, Has
from symridge.terms.nodes import Call, Term
from symridge.terms.tree import substitute, symbols

LOSSES = {
    LOSS: (),
    r"(y - X\theta)^T W (y - X\theta)": ("W positive definite",),
    r"\|y - z - X\theta\|^2": (),
}
SIZES = {
    SIZE: (),
    r"\|\theta - m\|^2": (),
    r"\|D\theta\|^2": ("D has full column rank",),
    r"\theta^T P \theta": ("P positive definite",),
    r"(\theta - m)^T P (\theta - m)": ("P positive definite",),
}
"""Each with the facts that make the minimiser unique."""

MULTIPLES = "1", "2", "3", "4", "5", "6"
NAME = Call(symbol("J"), (symbol(THETA),))


def draw_terms(dice: Dice) -> tuple[str, str, str]:
    """Different draws have different minimisers."""
    return dice.pick(list(LOSSES)), dice.pick(list(SIZES)), dice.pick(MULTIPLES)


@lru_cache(maxsize=512)
def derived(
    scale: Scale, detail: Detail, loss: str, size: str, multiple: str, tilt: str = ""
) -> Theory:
    objective = f"{scale.loss}{loss} + {scale.b * LAMBDA * int(multiple)} {size} {tilt}"
    return Theory.minimising(objective, POSITIVE, *LOSSES[loss], *SIZES[size], detail=detail)


def objective_of(theory: Theory) -> Term:
    return theory.board.context.definitions[NAME.function]


def ask_minimiser(text: str, theory: Theory) -> Ask:
    solution, rows = theory.minimum.system.solution, symbol("n")
    summed = OtherAnswer(words(WITHOUT_MEAN), substitute(solution, {rows: UNITY}))
    others = (summed,) * (rows in symbols(solution))
    return Ask(words(text), symbol(RIDGE), "formula", solution, others)


def posed(
    title: str,
    theory: Theory,
    more: tuple[Block, ...],
    asks: tuple[Ask, ...],
    solution: tuple[Step | Block, ...],
) -> Posed:
    """The question opens as the derivation does, with the symbols and the facts."""
    opening, context, objective = theory.contents()[0], theory.board.context, objective_of(theory)
    assert isinstance(opening, Paragraph)
    statement = prose(opening.text, " The objective is"), shown(Claim(NAME, "=", objective))
    setup = say("{opening} We minimise {it}.", opening=opening.text, it=Claim(NAME, "=", objective))
    used = symbols(objective)
    facts = [stated(f) for f in context.facts if isinstance(f, Has) and f.term in used]
    return Posed(
        title, (*statement, *more), asks, solution, setup, context.shapes, objective, tuple(facts)
    )
