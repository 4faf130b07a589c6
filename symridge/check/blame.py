"""Whether a false display or the "where S = …" that follows it holds the slip."""

from collections.abc import Sequence
from dataclasses import replace

from symridge.check.diagnosis.repairs import is_explained
from symridge.check.premises.line import Line
from symridge.check.rulings import Attempt, Trial
from symridge.check.settling import Settled, Settler
from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.context import terms_of


def slip_in_definition(
    host: Line, meanings: Sequence[Settled], trial: Trial, definition: Line, settle: Settler
) -> Trial | None:
    """The definition's trial, if a known slip in it explains the host and none in the host does."""
    name, written = definition.claim.left, definition.link.claim
    used = host.context.definitions.keys() & host.context.reached(terms_of(host.claim))
    if not isinstance(name, n.Symbol) or name not in used:
        return None
    if any(objective.term == name for objective in host.knowledge.objectives):
        return None

    def attempts(claim: Claim) -> list[Attempt]:
        body = settle(claim, claim.left)[0].claim.right
        if name in host.context.undefining([name]).reached([body]):
            return []
        readings = replace(host.readings, knowledge=host.knowledge.defining(name, body))
        return [reading.attempt for reading in readings.of(meanings)]

    if written is None or not is_explained(own := Trial(written, attempts), host.context.shapes):
        return None
    return None if is_explained(trial, host.context.shapes) else own
