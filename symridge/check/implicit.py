"""Lines that leave part of their claim to the reader: limits, updates and fitted lines."""

from dataclasses import replace

from symridge.check import defaults, names, wording
from symridge.check.knowledge import Knowledge
from symridge.check.links import Link
from symridge.check.understanding import Understanding
from symridge.errors import UnsupportedError
from symridge.inference import habits
from symridge.terms import nodes as n
from symridge.terms.build import factors, multiply, negate, summands
from symridge.terms.claims import Claim
from symridge.terms.meaning import INFINITY
from symridge.terms.tree import symbols


def spelled_out(
    written: Claim, link: Link, text: Understanding, knowledge: Knowledge
) -> Claim | None:
    """The claim in full, still as the reader would make it. None if the line claims nothing."""
    if written.relation == "→":
        return None if _is_approach(written) else _limit(written, link, text)
    if written.relation == "∈" and isinstance(written.right, n.Optimum):
        return replace(written, relation="=")
    if written.relation in "∈∼":
        raise UnsupportedError("symridge does not check this kind of statement", link.span)
    if link.before:
        return written
    return _update(written, link, text) or _fitted_line(written, knowledge) or written


def _is_approach(claim: Claim) -> bool:
    """λ → 0 and n, d → ∞ only say where a limit is taken."""
    movers = claim.left.items if isinstance(claim.left, n.Listing) else (claim.left,)
    scalar = all(
        isinstance(base, n.Symbol)
        and habits.usual_kinds(base).get("scalar") == 0
        and not habits.is_word(base)
        for base in (mover.base if isinstance(mover, n.Power) else mover for mover in movers)
    )
    return scalar and all(
        s == INFINITY or habits.is_word(s) or s.name == "0" for s in symbols(claim.right)
    )


def _limit(written: Claim, link: Link, text: Understanding) -> Claim:
    place = text.steps.index(link)
    earlier = (other for other in reversed(text.steps[max(0, place - 4) : place]))
    following = [
        later
        for later in text.steps[place + 1 : place + 2]
        if wording.opens(later, wording.Opens.CONDITION)
    ]
    for other in (*following, *earlier):
        claim = other.claim
        if (
            claim
            and claim.relation == "→"
            and _is_approach(claim)
            and isinstance(claim.left, n.Symbol)
        ):
            target = claim.right.arguments[0] if isinstance(claim.right, n.Apply) else claim.right
            target = (
                n.Number("0") if isinstance(target, n.Symbol) and target.name == "0" else target
            )
            return Claim(n.Limit(written.left, claim.left, target), "=", written.right)
    raise UnsupportedError("the text does not say which limit is taken", link.span)


def _update(written: Claim, link: Link, text: Understanding) -> Claim | None:
    """w ← w − η∇J, also with = or :=, is about the next w."""
    left, right = written.left, written.right
    if not isinstance(left, n.Symbol) or left not in symbols(right):
        return None
    if text.lexicon.indices(left):
        if written.relation in ("←", ":="):
            raise UnsupportedError("symridge does not check an update of one entry", link.span)
        return None
    stepping = (
        any(s.name in (*habits.STEP_SIZES, r"\mu", "t") for s in symbols(right))
        and left in symbols(summands(right)[0])
        and len(summands(right)) > 1
    )
    if written.relation in ("←", ":=") or (
        written.relation == "="
        and stepping
        and not text.is_one_line
        and left.name in habits.UNKNOWNS
        and left == names.plain(left)
        and "fixed" not in link.lately
    ):
        following = defaults.hidden(left, "next")
        text.interpretation.shapes[following] = text.interpretation.shapes[left]
        return Claim(following, "=", right)
    return None


def _fitted_line(written: Claim, knowledge: Knowledge) -> Claim | None:
    """ŷ = 0.5 + 0.4x says that the solution is (0.5, 0.4)."""
    left, run = written.left, knowledge.run
    estimates = [s for s in knowledge.context.definitions if names.is_generic_solution(s)]
    subjects = (*run.names, *run.unknowns) if run else estimates[::-1]
    subject = next((s for s in subjects if run or s.name in habits.UNKNOWNS[:4]), None)
    if not (
        isinstance(left, n.Symbol)
        and left.name == "y"
        and knowledge.example
        and subject
        and written.relation in "=≈"
    ):
        return None
    if [s.name for s in symbols(written.right)] != ["x"] or len(summands(written.right)) != 2:
        return None
    constant, sloped = sorted(summands(written.right), key=lambda part: bool(symbols(part)))
    *slope, x = factors(sloped.term if isinstance(sloped, n.Negate) else sloped)
    if not isinstance(x, n.Symbol) or symbols(constant):
        return None
    column = n.Matrix(
        (
            (constant,),
            (negate(multiply(*slope)) if isinstance(sloped, n.Negate) else multiply(*slope),),
        )
    )
    return Claim(subject, written.relation, column)
