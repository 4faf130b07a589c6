"""The order in which the rules are tried."""

from collections.abc import Callable, Sequence

from symridge.check.premises import assumptions, conditions, definitions, descent, numbers
from symridge.check.premises.line import Line, Premise

type Rule = Callable[[Line], Premise | None]

FIRST: Sequence[Rule] = (
    assumptions.switched_off,
    assumptions.equality_constraint,
    numbers.numbers,
    descent.other_update,
    definitions.update,
    definitions.density,
    definitions.factorisation,
    definitions.definition,
    definitions.model,
    definitions.gradient_of_unknown_function,
)
"""Tried before the judge: these give a meaning to something that had none."""

OTHERWISE: Sequence[Rule] = (
    assumptions.mention,
    conditions.stationary,
    conditions.slackness,
    conditions.active,
    definitions.redefinition,
    assumptions.assumption,
    assumptions.constraint,
    assumptions.scaled_design,
    assumptions.second_moment,
    assumptions.eigenpair,
    conditions.next_equation,
    conditions.block_system,
    conditions.first_equation,
)
"""Tried once the judge has refused a line. Each needs a cue in the text, a form that is always a
condition, or a symbol that is new, so that a slip cannot pass as one."""


def granted(line: Line, rules: Sequence[Rule]) -> Premise | None:
    return next(filter(None, (rule(line) for rule in rules)), None)
