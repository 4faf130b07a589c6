"""Find the mistake: a derivation with one planted slip, which check confirms is alone."""

from functools import lru_cache

from symridge.check.api import check
from symridge.derivation.blackboard import RefusedStepError
from symridge.derivation.steps import Detail
from symridge.document.model import Block
from symridge.homework import objectives
from symridge.homework.dice import Dice
from symridge.homework.posing import (
    Ask,
    Brief,
    Drawn,
    Options,
    Posed,
    in_latex,
    prose,
    shown,
    words,
)
from symridge.homework.slips import NO_SLIP, REASONS, SLIPS, SOLUTION, derivation
from symridge.homework.working import RIDGE
from symridge.notation.latex import to_latex
from symridge.proof.verdict import Verdict
from symridge.terms.nodes import Words

OPTIONS: Options = {"slip": ("any", *SLIPS)}


def draw(dice: Dice, brief: Brief) -> Drawn:
    name = str(brief.options["slip"])
    name, terms = dice.pick(list(SLIPS)) if name == "any" else name, objectives.draw_terms(dice)
    return Drawn((SLIPS[name].line, *terms), choices=(name, *terms))


def pose(drawn: Drawn, brief: Brief) -> Posed:
    name, *terms = drawn.choices
    slip, theory = SLIPS[name], objectives.derived(brief.scale, Detail.BRIEF, *terms)
    lines, right = derivation(theory, slip), derivation(theory, NO_SLIP)
    more: list[Block] = [prose("This derivation of its minimiser has exactly one mistake.")]
    for number, (reason, claim) in enumerate(zip(REASONS, lines, strict=True), 1):
        more += prose(f"Line {number}. {reason}."), shown(claim)
    asks = (
        Ask(
            words(
                "Which line does not follow from what is before it? Write “Line” and its number, "
                "and say why."
            ),
            Words("line"),
            "line",
            (str(slip.line),),
        ),
        objectives.ask_minimiser(f"Give the right formula for the minimiser ${RIDGE}$.", theory),
    )
    carried = " The later lines only carry this on." * (slip.line < SOLUTION)
    solution = (
        prose(f"Line {slip.line} is wrong. ", slip.explanation, f"{carried} It should read"),
        shown(right[slip.line - 1]),
        prose("The right derivation is this."),
        *theory.contents()[2:],
    )
    posed = objectives.posed("Find the mistake", theory, tuple(more), asks, solution)
    for claims, planted in (lines, (slip.line,)), (right, ()):
        _confirm(in_latex(posed.setup), tuple(map(to_latex, claims)), planted)
    return posed


@lru_cache(maxsize=1024)
def _confirm(setup: str, lines: tuple[str, ...], planted: tuple[int, ...]) -> None:
    """The checker must decide every line, and call just the planted one wrong."""
    text = "\n".join([setup, *(rf"\[ {line} \]" for line in lines)])
    steps = check(text).steps
    wrong = tuple(step.line - 1 for step in steps if step.verdict == Verdict.WRONG)
    decided = {step.line - 1 for step in steps if step.verdict != Verdict.UNCHECKED}
    if wrong != planted or not decided >= set(range(1, len(lines) + 1)):
        raise RefusedStepError(
            "The checker does not confirm the mistake in this derivation, so the homework is "
            f"withheld. Please report this problem.\n{text}"
        )
