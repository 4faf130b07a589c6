"""A ruling on an outcome, with the facts and the shapes that it rests on."""

from collections.abc import Sequence

from symridge.check import defaults
from symridge.check.links import Link
from symridge.check.outcomes import Outcome
from symridge.check.rulings import Ruling
from symridge.check.understanding import Understanding
from symridge.inference import habits
from symridge.terms import nodes as n
from symridge.terms.build import bare
from symridge.terms.claims import Claim, Fact
from symridge.terms.context import terms_of
from symridge.terms.meaning import INFINITY
from symridge.terms.sizes import Shape
from symridge.terms.tree import symbols


def ruling_on(link: Link, outcome: Outcome, text: Understanding) -> Ruling:
    judgement, reading = outcome.judgement, outcome.reading

    def is_shown(fact: Fact) -> bool:
        imposed = reading.at_solution and isinstance(fact, Claim) and fact.relation == "="
        return not imposed and not any(map(defaults.is_hidden, symbols(*terms_of(fact))))

    reached = reading.attempt.context.reached(terms_of(reading.attempt.claim))
    shown = [
        *filter(is_shown, judgement.facts),
        *(mean for mean in text.means if mean.left in reached),
    ]
    habitual = set(reading.habits) - set(text.facts_at(link.passage))
    where = "at the solution: " if outcome.passed and reading.at_solution else ""
    return Ruling(
        link,
        judgement.verdict,
        where + judgement.reason,
        reading.line.warnings + (reading.notes if outcome.passed else ()),
        judgement.conditions,
        tuple(fact for fact in shown if fact not in habitual),
        tuple(fact for fact in shown if fact in habitual),
        shapes_shown(reached, text),
    )


def shapes_shown(involved: Sequence[n.Symbol], text: Understanding) -> dict[n.Symbol, Shape]:
    shapes = text.interpretation.shapes
    own = (
        s
        for s in involved
        if s in shapes and not defaults.is_hidden(s) and not s.sub.endswith(habits.MEMBER)
        if s != INFINITY
    )
    return {bare(symbol): shapes[symbol] for symbol in own}
