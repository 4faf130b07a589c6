"""When a counterexample shows no mistake, because it varies something that the author has fixed."""

from collections.abc import Set
from dataclasses import dataclass, replace
from functools import cached_property

from symridge.check import defaults, names
from symridge.check.outcomes import Outcome
from symridge.check.premises.line import Line
from symridge.check.rulings import Attempt
from symridge.check.settling import CONSTANTS
from symridge.check.wording import Says, says
from symridge.inference import habits
from symridge.inference.statements import Cue
from symridge.notation.unicode import to_unicode
from symridge.numeric.degree import degree
from symridge.proof.judge import is_refuted, seems_true
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.build import UNITY, factors, is_zero
from symridge.terms.claims import Claim, Has, Property
from symridge.terms.context import terms_of
from symridge.terms.meaning import INFINITY
from symridge.terms.tree import symbols, walk

_SOON = 8
"""The steps within which a definition may follow its first use."""
_OF_ANY_CASE = {Property.POSITIVE, Property.NONNEGATIVE, Property.NONZERO}
_STRUCTURES = {Property.SYMMETRIC, Property.IDEMPOTENT, Property.ORTHOGONAL, Property.DIAGONAL}


def _shown(*which: n.Symbol) -> str:
    return ", ".join(to_unicode(replace(symbol, brackets="")) for symbol in which)


@dataclass(frozen=True)
class _Refuted:
    line: Line
    attempt: Attempt
    after_a_claim: bool
    unused: Set[n.Symbol]

    @cached_property
    def sides(self) -> list[set[n.Symbol]]:
        return [set(self.attempt.context.reached([side])) for side in terms_of(self.attempt.claim)]

    @cached_property
    def free(self) -> list[n.Symbol]:
        """The symbols that the counterexample was free to choose."""
        context = self.attempt.context
        equations = (f for f in context.facts if isinstance(f, Claim) and f.relation == "=")
        tied = set(context.reached([term for equation in equations for term in terms_of(equation)]))
        return [
            s
            for s in context.reached(terms_of(self.attempt.claim))
            if s not in tied and s not in context.indices and not defaults.is_hidden(s)
            if s != INFINITY and (s not in context.definitions or s in context.arbitrary)
        ]

    @cached_property
    def one_sided(self) -> list[n.Symbol]:
        left, right = self.sides
        return [symbol for symbol in self.free if (symbol in left) != (symbol in right)]


def doubt(line: Line, attempt: Attempt, after_a_claim: bool, unused: Set[n.Symbol]) -> str | None:
    """Why the line is to be left unchecked, if it is."""
    refuted = _Refuted(line, attempt, after_a_claim, unused)
    rules = (
        _opaque,
        _without_numbers,
        _unexplained,
        _operator,
        _differential,
        _unused,
        _defined_later,
        _unrelated,
        _condition,
        _other_fit,
    )
    return next(filter(None, (rule(refuted) for rule in rules)), None)


def _opaque(refuted: _Refuted) -> str | None:
    opaque = refuted.line.knowledge.opaque & set.union(*refuted.sides)
    return f"the definition of {_shown(min(opaque, key=str))} could not be used" if opaque else None


def _without_numbers(refuted: _Refuted) -> str | None:
    line = refuted.line
    lacking = [s for s in refuted.one_sided if s in line.seen or line.knowledge.example]
    if lacking and _is_about_numbers(line) and not line.is_alone:
        return f"the text gives no numbers for {_shown(*lacking)}; --data can supply them"
    return None


def _unexplained(refuted: _Refuted) -> str | None:
    line, context = refuted.line, refuted.attempt.context
    described, varied = line.readings.text.described, _varied(refuted.attempt.claim)
    for symbol in refuted.free:
        matters = symbol in refuted.one_sided or (
            symbol in varied and names.is_estimate(symbol) and symbol not in described
        )
        abbreviates = names.stands_for_something(symbol) or symbol in context.arbitrary
        unheard_of = (
            refuted.after_a_claim
            and symbol in line.new
            and symbol not in described
            and not names.is_usual(symbol)
        )
        if matters and (
            unheard_of or (abbreviates and not (line.is_alone and symbol in described))
        ):
            return f"the text does not say what {_shown(symbol)} is"
    return None


def _operator(refuted: _Refuted) -> str | None:
    """O(1/n), E_x[…] and trace A were read as products, or with any function for the name."""
    for node in (node for side in refuted.line.link.terms for node in walk(side)):
        for name in factors(node)[:-1]:
            if not isinstance(name, n.Symbol) or name in refuted.line.context.definitions:
                continue
            is_operator = (
                habits.is_word(name) or name.name == "O" or (name.name == "E" and name.sub)
            )
            if is_operator and not name.name.startswith(r"\mathcal"):
                return f"the text does not say what {_shown(name)} does"
    return None


def _differential(refuted: _Refuted) -> str | None:
    """dJ was read as a product."""
    objectives = [objective.term for objective in refuted.line.knowledge.objectives]
    match factors(refuted.line.head):
        case (letter, function) if letter == n.Symbol("d") and function in objectives:
            return "symridge does not check differentials"
    return None


def _unused(refuted: _Refuted) -> str | None:
    line = refuted.line
    for symbol in refuted.free:
        if symbol in refuted.unused and not (names.is_usual(symbol) or symbol in line.inputs):
            return f"an earlier line about {_shown(symbol)} could not be used"
    return None


def _defined_later(refuted: _Refuted) -> str | None:
    """The line may need a definition that the text gives a little further on."""
    line, steps = refuted.line, refuted.line.readings.text.steps
    place = steps.index(line.link) + 1
    for later in steps[place : place + _SOON]:
        name = later.left
        if later.before or not later.sign or later.sign.relation not in ("=", ":="):
            continue
        if name in refuted.one_sided and isinstance(name, n.Symbol) and symbols(*later.terms[1:]):
            is_constant = name in CONSTANTS and line.is_scalar(name)
            is_usual = names.is_usual(name) and not is_constant
            is_input = is_usual or line.is_unknown(name) or name in line.inputs
            if not is_input and name != line.head:
                return f"the text defines {_shown(name)} only after this line"
    return None


def _unrelated(refuted: _Refuted) -> str | None:
    """Where each side has a letter of its own, one was put for the other by a rule not given."""
    line = refuted.line
    left, right = (
        [s for s in refuted.one_sided if s in side and not line.context.is_size(s)]
        for side in refuted.sides
    )
    text = line.readings.text
    introduced = {*line.inputs, *text.declared_for(line.link), n.Symbol(r"\lambda")}
    introduced |= set() if line.memory else text.described
    known = line.is_alone or introduced.issuperset(left + right) or _is_random(refuted.attempt)
    if left and right and not known:
        return f"the text does not say how {_shown(*left)} and {_shown(*right)} are related"
    return None


def _condition(refuted: _Refuted) -> str | None:
    """In running text, x₁ + x₂ = 0 or n = p is a case that is spoken of, whatever the words."""
    line, left, right = refuted.line, *refuted.sides
    written, context = symbols(*terms_of(line.claim)), line.context
    is_open = not any(
        s in context.definitions or context.properties(s) - _OF_ANY_CASE or line.is_unknown(s)
        for s in written
    )
    is_trivial_estimate = isinstance(line.claim.left, n.Symbol) and is_zero(line.claim.right)
    if (
        line.link.formula.inline
        and not (line.is_alone or line.link.before or line.link.formula.connective)
        and not says(line.link, Says.CONCLUSION)
        and (is_open or is_trivial_estimate)
        and not line.knowledge.example.values.keys() & (left | right)
        and (left & right) <= context.indices.keys()
        and not _varied(line.claim)
    ):
        return 'this holds only in some cases, and no word such as "if" makes it an assumption'
    return None


def _other_fit(refuted: _Refuted) -> str | None:
    link, steps = refuted.line.link, refuted.line.readings.text.steps
    fits = [step for step in steps if step.claim and is_fitted_line(step.claim)]
    named = (*refuted.line.context.definitions, *refuted.sides[0])
    letters = {s.name for s in named if s.name in habits.UNKNOWNS[:4]}
    if link in fits[1:] or (link in fits and len(letters) > 1):
        return "the text has several fitted models, and does not say whose this is"
    return None


def only_at_zero(line: Line, outcome: Outcome) -> str | None:
    """A form such as wᵀBw is stationary at w = 0, where far too much is true."""
    context, imposed = outcome.reading.attempt.context, line.knowledge.run is not None
    has_data = any(s.name in habits.RESPONSES for s in line.inputs)
    if (
        has_data
        or not context.unknowns
        or (imposed and outcome.judgement.verdict == Verdict.PROVED)
    ):
        return None
    if isinstance(line.claim.left, n.Symbol) and line.is_unknown(line.claim.left):
        return None
    zeros = (Claim(w, "=", n.Zero(context.shapes[w])) for w in context.unknowns)
    if all(seems_true(zero, context) for zero in zeros):
        return f"this was found to hold only where {_shown(*context.unknowns)} is 0"
    return None


def only_at_the_minimiser(line: Line) -> str | None:
    """‖y − Xw‖ ≤ ‖y‖ holds at the minimiser, but is no equation for it, so w may be any point."""
    sides, context = terms_of(line.claim), line.context
    unknowns = {w for run in line.runs for w in run.unknowns}
    if (
        line.knowledge.run
        or line.has(Cue.STATIONARY)
        or says(line.link, Says.AT_THE_OPTIMUM)
        or any(map(names.is_estimate, context.reached(sides)))
        or not (varied := [s for s in context.reached(sides) if s in unknowns])
    ):
        return None
    is_quadratic = (
        line.is_scalar(sides[0])
        and all(degree(side, unknowns, context) > 0 for side in sides)
        and any(degree(side, unknowns, context) == 2 for side in sides)
    )
    if line.claim.relation in "<≤>≥" or is_quadratic:
        return (
            f"this holds at the minimiser, but the text does not say that {_shown(*varied)} is it"
        )
    return None


def only_by_a_remark(line: Line, outcome: Outcome) -> str | None:
    """Once H is defined, "H is idempotent" is a claim, and may be the very slip."""
    claim, context = outcome.reading.attempt.claim, outcome.reading.attempt.context
    # A reading with fewer facts may have set aside the very definition.
    context = replace(context, definitions={**line.context.definitions, **context.definitions})
    for fact in context.about(*terms_of(claim))[0].facts:
        if isinstance(fact, Has) and fact in line.readings.text.remarks and _is_settled(fact, line):
            context = context.without(fact)
            if is_refuted(claim, context):
                return (
                    f"this needs {to_unicode(fact.term)} to be {fact.property}, as the text says, "
                    "but that does not follow from its formula"
                )
    return None


def _is_settled(fact: Has, line: Line) -> bool:
    """Whether a formula decides it. X = UDVᵀ and U = [U₁ U₂] only name the parts of a matrix."""
    named = [s for s in symbols(fact.term) if s.name not in habits.DESIGNS]
    bodies = filter(None, map(line.context.definitions.get, named))
    return fact.property in _STRUCTURES and (
        not line.knowledge.opaque.isdisjoint(named)  # A definition that defies it is set aside.
        or any(not isinstance(body, n.Matrix) for body in bodies)
        or any(isinstance(node, n.Inverse) for node in walk(fact.term))
    )


def is_fitted_line(claim: Claim) -> bool:
    """ŷ = 2 − 0.2x is about a new input, and not the vector ŷ."""
    inputs = symbols(claim.right)
    return (
        claim.left == n.Symbol("y", accent="hat")
        and bool(inputs)
        and all(symbol.name == "x" for symbol in inputs)
        and any(isinstance(node, n.Number) for node in walk(claim.right))
    )


def _is_about_numbers(line: Line) -> bool:
    sides = terms_of(line.claim)
    special = any(
        not symbols(side)
        and not is_zero(side)
        and side != UNITY
        and not any(isinstance(t, n.Identity | n.Ones) for t in walk(side))
        for side in sides
    )
    return special or line.settled.has_numbers


def _is_random(attempt: Attempt) -> bool:
    """Whether it takes a mean or a variance, which brings in the letters of the laws."""
    context, sides = attempt.context, terms_of(attempt.claim)
    bodies = filter(None, map(context.definitions.get, context.reached(sides)))
    return any(defaults.is_moment(node) for term in (*sides, *bodies) for node in walk(term))


def _varied(claim: Claim) -> Set[n.Symbol]:
    """The symbols under an expectation, a limit or a derivative, other than its variables."""
    return {
        symbol
        for side in terms_of(claim)
        for node in walk(side)
        if defaults.is_moment(node) or isinstance(node, n.Derivative | n.Limit)
        for symbol in symbols(node)
        if not (isinstance(node, n.Derivative) and symbol in node.variables)
    }
