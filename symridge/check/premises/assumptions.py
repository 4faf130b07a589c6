"""Lines that assume something: cases, suppositions, constraints and eigenpairs."""

from dataclasses import replace

from symridge.check import names, wording
from symridge.check.premises.conditions import first_equation
from symridge.check.premises.line import UNFOUNDED, Line, Premise
from symridge.check.wording import Says, says
from symridge.inference import habits
from symridge.inference.statements import Cue
from symridge.proof.judge import judge, seems_true
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.build import bare, is_zero, multiply, subtract
from symridge.terms.claims import Claim, Moments, Relation
from symridge.terms.context import size_term, terms_of
from symridge.terms.meaning import INFINITY
from symridge.terms.tree import symbols

_OPPOSITES: dict[str, Relation] = {"<": "≥", "≤": "≥", ">": "≤", "≥": "≤", "≺": "⪰", "≻": "⪯"}


def switched_off(line: Line) -> Premise | None:
    """If λ = 0, …; if dⱼ = 0, …; or at θ = 0, …"""
    left, case = line.claim.left, line.knowledge.case
    is_one_value = isinstance(left, n.Symbol) or (_is_one_entry(line) and line.is_firmly_cued)
    if not (line.opens_an_equation and is_zero(line.claim.right) and is_one_value):
        return None
    remark = (
        isinstance(left, n.Symbol)
        and line.link.formula.inline
        and not line.is_alone
        and line.is_scalar(left)
        and not line.is_unknown(left)
    )
    supposed = (
        line.has(Cue.CASE)
        or (line.is_scalar(left) and line.is_cued)
        or (remark and not says(line.link, Says.CONCLUSION))
    )
    if not supposed or left in line.knowledge.context.definitions:
        return None
    kept = tuple(claim for claim in case if claim.left != left)
    return Premise("a case", replace(line.knowledge, case=(*kept, line.claim)))


def _is_one_entry(line: Line) -> bool:
    left = line.claim.left
    return (
        isinstance(left, n.Entry)
        and line.is_scalar(left)
        and not any(map(line.is_unknown, symbols(left)))
    )


def mention(line: Line) -> Premise | None:
    """A formula that the sentence denies, or offers as one of several."""
    link, mentioned = line.link, Premise("mentioned, but not claimed", line.knowledge)
    if not link.formula.inline:
        return None
    if says(link, Says.MENTIONED) or (line.claim.relation == "≈" and is_zero(line.claim.right)):
        return mentioned
    if says(link, Says.OR):  # With no "either", it may mean "in other words".
        restates = _is_about_the_unknown(line) or _looks_like_an_identity(line)
        return None if restates and not says(link.lately, Says.EITHER) else mentioned
    if not says(link, Says.ONLY_IF):
        return None
    if not _is_about_the_unknown(line):
        return mentioned
    reason = "this does not hold at the solution, but may be meant as a condition for another thing"
    return None if line.has(Cue.STATIONARY) else Premise(reason, line.knowledge, Verdict.UNCHECKED)


def _is_about_the_unknown(line: Line) -> bool:
    """Whether it is a vector equation that ties the unknown to the data."""
    written = symbols(*terms_of(line.claim))
    is_tied = any(map(line.is_unknown, written)) and not all(map(line.is_unknown, written))
    return is_tied and not line.is_scalar(line.claim.left)


def _looks_like_an_identity(line: Line) -> bool:
    """Whether the same vectors and matrices stand on both sides."""
    context = line.context
    left, right = (
        {s for s in context.reached([side]) if not (line.is_scalar(s) or s in context.definitions)}
        for side in terms_of(line.claim)
    )
    return bool(left) and left == right


def assumption(line: Line) -> Premise | None:
    """What follows a cue. Unchecked, where the cue may as well lead into a result."""
    premise = _supposition(line)
    if premise and _may_be_a_result(line):
        return Premise(UNFOUNDED, premise.knowledge, Verdict.UNCHECKED)
    return premise


def _may_be_a_result(line: Line) -> bool:
    """ "By assumption", "start from" and "given" cite as often as they suppose."""
    described = line.readings.text.described
    brings_news = any(not (s in described or names.is_usual(s)) for s in line.new)
    if line.claim.relation != "=" or brings_news:
        return False
    if says(line.link, Says.BY_ASSUMPTION):
        return True
    is_settled = line.rests_on_definitions and not (line.new or line.has(Cue.CASE))
    is_outright = says(line.link.lately, Says.SUPPOSING) or says(line.link, Says.STIPULATING)
    return not is_outright and (is_settled or _looks_like_an_identity(line))


def _supposition(line: Line) -> Premise | None:
    """What follows "suppose" or "if", unless it is an equation for the problem in hand."""
    claim, knowledge = line.claim, line.knowledge
    if (
        not (line.is_firmly_cued if line.rests_on_definitions else line.is_cued)
        or claim.relation == "≈"
    ):
        return None
    if claim.relation != "=":
        return _bound(line, "an assumption")
    if line.link.before:
        return None
    if line.runs and any(map(line.is_unknown, symbols(claim.left))):
        if (
            not line.is_scalar(claim.left)
            or isinstance(claim.left, n.Symbol)
            or (all(line.is_scalar(w) for w in line.runs[0].unknowns) and not knowledge.bounds)
        ):
            return first_equation(line)
        run = line.runs[0]
        run = replace(run, conditions=(*run.conditions, line.in_the_unknowns(claim)))
        return Premise("a case", replace(knowledge, run=run))
    if line.has(Cue.CASE):
        return Premise("a case", replace(knowledge, case=(*knowledge.case, claim)))
    assumed = replace(knowledge, assumed=(*knowledge.assumed, claim))
    return first_equation(line) or Premise("an assumption", assumed)


def _bound(line: Line, reason: str) -> Premise | None:
    """A bound on plain scalars holds throughout; any other matters only to inequalities."""
    knowledge, reached = line.knowledge, line.context.reached(terms_of(line.claim))
    if INFINITY in reached:
        return Premise(reason, knowledge)
    if not line.has(Cue.CASE) and not says(line.link, Says.NARROWING) and _is_impossible(line):
        return None
    if all(line.is_scalar(s) and not names.stands_for_something(s) for s in reached):
        return Premise(reason, replace(knowledge, assumed=(*knowledge.assumed, line.claim)))
    return Premise(reason, replace(knowledge, bounds=(*knowledge.bounds[-2:], line.claim)))


def _is_impossible(line: Line) -> bool:
    """Whether the opposite always holds."""
    claim = line.claim
    if claim.relation not in _OPPOSITES:
        return False
    return judge(replace(claim, relation=_OPPOSITES[claim.relation]), line.context).verdict.passed


def constraint(line: Line) -> Premise | None:
    """θᵀθ ≤ s with a new s or after "subject to", and n > p or α < 1 of free symbols."""
    claim, context = line.claim, line.context
    if claim.relation not in "<≤>≥≠" or line.is_alone:
        return None
    sides = [side.term if isinstance(side, n.Entry) else side for side in terms_of(claim)]
    if all(
        isinstance(side, n.Symbol | n.Number) and side not in context.definitions for side in sides
    ):
        premise = _bound(line, "an assumption")
        if not line.is_concluded:
            return premise
        if premise and line.link.formula.inline:
            return Premise(UNFOUNDED, premise.knowledge, Verdict.UNCHECKED)
        return None
    left, right = map(symbols, sides)
    budget = not line.is_concluded and any(
        line.is_scalar(s) and not names.stands_for_something(s) and s.name not in habits.POSITIVES
        for own, other in ((left, right), (right, left))
        for s in own
        if s in line.new and s not in other and all(map(line.is_scalar, own))
    )
    first = line.has(Cue.STATIONARY) and not line.knowledge.bounds
    bounds, general = line.knowledge.bounds, line.in_the_unknowns(claim)
    restated = first or any(
        seems_true(Claim(_gap(general), "=", _gap(bound)), context) for bound in bounds
    )
    feasible = restated and any(map(line.is_unknown, symbols(claim.left)))
    return (
        _bound(line, "a constraint")
        if budget or feasible or wording.follows_subject_to(line.link)
        else None
    )


def _gap(bound: Claim) -> n.Term:
    return subtract(*terms_of(bound)[:: 1 if bound.relation in "<≤" else -1])


def equality_constraint(line: Line) -> Premise | None:
    """After "subject to", r = y − Xw ties two variables, and does not define r.

    "Such that" also leads into results, so a formula for the solution or for a defined name is
    still a claim.
    """
    left = line.claim.left
    if (
        line.opens_an_equation
        and isinstance(left, n.Symbol)
        and wording.follows_subject_to(line.link)
        and not (names.is_estimate(left) or left.name in habits.UNKNOWNS[:4])
        and left not in line.context.definitions
        and not (line.is_unknown(left) and line.knowledge.run)
    ):
        return Premise("a constraint", replace(line.knowledge, variables=(bare(left),)))
    return None


def scaled_design(line: Line) -> Premise | None:
    """XᵀX = nI, in the sentence that brings X in."""
    match terms_of(line.claim):
        case n.Multiply((n.Transpose(design), same)), n.Multiply((*_, n.Identity())) if (
            design == same
        ):
            if design in line.new and line.link.formula.inline and not line.is_alone:
                assumed = (*line.knowledge.assumed, line.claim)
                return Premise("an assumption", replace(line.knowledge, assumed=assumed))
    return None


def second_moment(line: Line) -> Premise | None:
    """E[ZᵀZ] = C, of a matrix of which no covariance is known. Its rows share C equally."""
    match line.claim.left:
        case n.Apply("E", (n.Multiply((n.Transpose(n.Symbol() as noise), same)),)) if noise == same:
            pass
        case _:
            return None
    context = line.context
    known = any(
        isinstance(f, Moments) and f.symbol == noise and f.covariance for f in context.facts
    )
    if known or noise in context.definitions or not line.opens_an_equation or line.is_alone:
        return None
    shape = context.shapes[noise]
    each = n.Divide(line.claim.right, size_term(shape.rows))
    spread = each if shape.is_matrix else multiply(each, n.Identity(shape.rows))
    moments = Moments(bare(noise), n.Zero(shape), spread)
    return Premise(
        "an assumption", replace(line.knowledge, assumed=(*line.knowledge.assumed, moments))
    )


def eigenpair(line: Line) -> Premise | None:
    """A v = μ v, where μ and v are both new."""
    match terms_of(line.claim):
        case n.Multiply((*_, n.Symbol() as vector)), n.Multiply((n.Symbol() as value, same)):
            if (
                vector == same
                and line.opens_an_equation
                and not line.is_alone
                and {vector, value} <= set(line.new)
                and line.is_scalar(value)
                and not (line.is_scalar(vector) or line.context.is_size(value))
                and not (line.is_concluded and line.is_declared(vector))
            ):
                return Premise("an eigenpair", line.knowledge.assuming(line.claim))
    return None
