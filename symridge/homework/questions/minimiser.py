"""Derive the minimiser of a varied objective: weights, offsets, a prior mean, a penalty matrix."""

from symridge.derivation.steps import Detail
from symridge.homework import objectives
from symridge.homework.dice import Dice
from symridge.homework.posing import Brief, Drawn, Options, Posed
from symridge.homework.working import RIDGE

OPTIONS: Options = {}
TILTS = "", r"+ 2 c^T \theta", r"- 2 c^T \theta", r"+ c^T \theta", r"- c^T \theta"


def draw(dice: Dice, brief: Brief) -> Drawn:
    choices = (*objectives.draw_terms(dice), dice.pick(TILTS))
    return Drawn(choices, choices=choices)


def pose(drawn: Drawn, brief: Brief) -> Posed:
    theory = objectives.derived(brief.scale, Detail.NORMAL, *drawn.choices)
    text = f"Derive a closed form for the minimiser ${RIDGE}$ of $J$, and say why it is unique."
    asks = (objectives.ask_minimiser(text, theory),)
    return objectives.posed("Derive the minimiser", theory, (), asks, theory.contents()[2:])
