"""A premise that no instance meets would leave every later line undecided, so it is set aside."""

from dataclasses import replace

from symridge.check import defaults, names
from symridge.check.knowledge import Knowledge
from symridge.check.premises.line import Line, Premise
from symridge.errors import SymridgeError
from symridge.proof.judge import is_satisfiable
from symridge.proof.verdict import Verdict
from symridge.terms.context import terms_of
from symridge.terms.tree import symbols

_IMPOSSIBLE = "this is worded as an assumption, but no numbers were found for which it holds"


def usable(line: Line, premise: Premise) -> Premise:
    """The premise; or that without the older assumptions; or else what was known, with the line's
    own symbols marked so that no line about them is called wrong."""
    known, proposed = line.knowledge, premise.knowledge
    if not _adds_a_constraint(line, proposed) or _has_instance(line, proposed):
        return premise
    fresh = replace(proposed, assumed=proposed.assumed[len(known.assumed) :])
    if known.assumed and _has_instance(line, fresh):
        return replace(premise, knowledge=fresh)
    is_supposed = line.rests_on_definitions or proposed.assumed != known.assumed
    if line.claim.relation == "=" and is_supposed and not line.new:
        premise = Premise(_IMPOSSIBLE, known, Verdict.UNCHECKED)
    written = symbols(*terms_of(line.claim))
    own = [s for s in written if s in line.new and not names.is_usual(s)] or written[:1]
    opaque = known.opaque | {s for s in own if not line.context.is_size(s)}
    return replace(premise, knowledge=replace(known, opaque=opaque))


def _adds_a_constraint(line: Line, proposed: Knowledge) -> bool:
    """A new equation or bound, or a definition of a symbol that other facts speak of."""
    known = line.knowledge
    if proposed.assumed != known.assumed or proposed.context.facts != known.context.facts:
        return True
    if proposed.case != known.case and line.rests_on_definitions:
        return True
    defined = proposed.context.definitions.keys() - known.context.definitions.keys()
    return any(not defined.isdisjoint(symbols(*terms_of(fact))) for fact in line.context.facts)


def _has_instance(line: Line, knowledge: Knowledge) -> bool:
    text, context = line.readings.text, replace(line.readings, knowledge=knowledge).context
    try:
        context, _ = defaults.completed(line.claim, context, text.interpretation, text.minimisers)
    except SymridgeError:
        return False
    return is_satisfiable(symbols(*terms_of(line.claim)), context)
