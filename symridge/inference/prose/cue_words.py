"""The English phrases that introduce a formula as something other than a claim."""

from enum import Enum, auto
from typing import NamedTuple

from symridge.inference.statements import Cue


class Form(Enum):
    """The formulas that a phrase can introduce."""

    ANY = auto()
    NAMING = auto()
    """A symbol or a function on the left of an equals sign."""
    CONDITION = auto()
    """A declaration, or a simple bound."""
    SETTING = auto()
    """A number for a symbol."""
    SWITCHING_OFF = auto()
    """Zero for a symbol."""
    UNSOLVED = auto()
    """Anything but a formula for a lone symbol."""
    VANISHING = auto()
    """A term set equal to zero."""


class Rule(NamedTuple):
    cues: dict[Form, Cue]
    """The cue for each form of formula. The first that fits is taken."""

    near: bool = False
    """Only a description of the formula may stand between the phrase and the formula."""

    subordinate: bool = False
    """At the head of a sentence, the phrase opens a clause that a comma closes."""

    lingers: bool = False
    """The phrase reaches across lines of notes that have no full stop."""


_DEFINITION = {
    Form.SWITCHING_OFF: Cue.CASE,
    Form.NAMING: Cue.DEFINE,
    Form.CONDITION: Cue.DEFINE,
    Form.SETTING: Cue.DEFINE,
}
_CASE = {Form.SETTING: Cue.CASE, Form.CONDITION: Cue.CASE}
_SETTING = {Form.SETTING: Cue.CASE, Form.VANISHING: Cue.STATIONARY, Form.NAMING: Cue.DEFINE}

RULES: list[tuple[Rule, str]] = [
    (
        Rule({Form.ANY: Cue.DEFINE}),
        """let, define, redefine, denote, abbreviate, defined as, defined by, defined to be,
        is defined as, is defined by, are defined as, we define""",
    ),
    (
        Rule(_DEFINITION),
        "call, introduce, modified, now consider, consider instead, shorthand, for short",
    ),
    (Rule({Form.NAMING: Cue.DEFINE}, lingers=True), "modify"),
    (Rule({Form.SETTING: Cue.DEFINE}, near=True), "use"),
    (
        Rule({Form.NAMING: Cue.DEFINE}, subordinate=True),
        "defining, denoting, letting, introducing, calling, abbreviating, modifying",
    ),
    (
        Rule(_DEFINITION, near=True),
        "where, here, write, we write, choose, pick, fix, consider, take, defined",
    ),
    (Rule(_DEFINITION, near=True, subordinate=True), "with, writing"),
    (
        Rule(_DEFINITION | {Form.VANISHING: Cue.STATIONARY}, near=True),
        "set, put",
    ),
    (
        Rule(_SETTING | _CASE, near=True, subordinate=True),
        "setting, putting, taking, choosing, fixing",
    ),
    (
        Rule({Form.ANY: Cue.ASSUME}),
        """suppose, assume, i assume, subject to, st, start from, start with, begin with,
        by assumption, by hypothesis, we are given, you are given, we are told""",
    ),
    (
        Rule({Form.ANY: Cue.ASSUME}, subordinate=True),
        "assuming, supposing, given that, under the assumption, starting from, starting with",
    ),
    (Rule({Form.ANY: Cue.ASSUME}, near=True, subordinate=True), "given, assumption, assumptions"),
    (Rule({Form.CONDITION: Cue.ASSUME}, near=True), "constraint, constraints"),
    (Rule({Form.CONDITION: Cue.ASSUME}), "recall, remember, require, requiring, impose, imposing"),
    (Rule({Form.SETTING: Cue.ASSUME, Form.UNSOLVED: Cue.ASSUME}), "solve"),
    (
        Rule({Form.ANY: Cue.CASE}, near=True, subordinate=True),
        """if, when, whenever, case, in case, in the case, in the special case, special case,
        in the case where, in the case when, in the special case where, provided, as long as,
        so long as""",
    ),
    (
        Rule(_CASE, near=True, subordinate=True),
        "for, at, for any, for all, for every, for each, for some, otherwise",
    ),
]

PASSING = "that, we have, instead, further, also, now, first"
"""Straight after a cue, these leave it as it is."""

RESULTS = "solution, solutions, gradient, derivative, result, optimum, minimum, hessian, bias"
"""A formula that one of these introduces has been worked out, not chosen."""

ACTIVE = "active, binding, tight, binds, with equality"
"""These turn a bound that was stated before into an equation."""

SATISFYING = "satisfy, satisfies, satisfying, solves"

RESUMING = f"such that, {SATISFYING}"
"""These carry a cue past a description: "let v be such that …"."""

CLAIMING = """let us, let's, lets, let me, solve for, solve this, solve it, solve that, solving,
    using, used, we used, where we used, where we use, where we have used, substituting,
    substitute, plugging, inserting, with this, rewriting, rewrite, can write, can be written,
    for example, for instance, eg, by definition, expanding, expand, simplifying, simplify,
    rearranging, differentiating, differentiate, compute, computing, calculate, note, notice,
    observe, ie, that is, equivalently, in other words, we have, which, in this case, in that case,
    in which case, in any case, evaluate, multiplying, multiply, with that, check if, see if,
    this assumption, these assumptions, that assumption, the above assumption, the same assumption,
    the above assumptions, the same assumptions, in the general case, in the ridge case,
    in our case, in either case, in each case, what we"""
"""What follows one of these is a claim, whatever cue came before."""

STATIONARY = """stationary point, stationarity, critical point, first order condition, foc,
    first order conditions, optimality condition, optimality conditions, optimality, kkt,
    karush kuhn tucker, normal equation, normal equations, at the minimum, at the optimum,
    at a minimum, at an optimum, at the maximum, zero gradient, complementary slackness,
    minimum satisfies, optimum satisfies, stationary,
    is minimised, is minimized, minimum occurs, minimum is attained, minimum is at, set to zero,
    setting to zero, equating to zero, equate to zero, set equal to zero, setting equal to zero,
    equating with zero"""

DERIVATIVES = """gradient, gradients, derivative, derivatives, differentiate, differentiating,
    differentiation, slope, partials"""

VANISHING = "vanish, vanishes, vanishing, zeroing"

TENDING = """goes, go, going, tends, tend, approaches, approach, shrinks, shrink, shrunk, converges,
    towards, toward, close, near, limit, decays, term, terms, mean, expectation"""
"""A zero after one of these is not a derivative being set to zero."""

HEADINGS = """problem, exercise, question, part, task, section, chapter, example, theorem, lemma,
    proposition, corollary, aufgabe, übung, exercice, problème, ejercicio, problema, pregunta,
    exercício, questão, esercizio"""
"""With a number or a letter after it, each of these opens a section."""
