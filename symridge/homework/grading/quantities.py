"""The quantities on the way to an answer, under the names that students give them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symridge.homework.grading.naming import Name
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.task import Task
from symridge.notation.passages import Sign
from symridge.terms import nodes as n
from symridge.terms.build import rational
from symridge.terms.tree import substitute, symbols

_IN_WORDS = {
    r"(?:hat|smooth\w+|influence|projection)[- ]matrix|hessian(?: matrix)?|(?-i:H)": ["H"],
    r"leverages": ["h"],
    r"(?:kernel|gram)(?: matrix)?|(?-i:K)": ["K", "X^T X"],
    r"(?:co)?variance matrix|covariance": [r"\operatorname{Var}(\theta)"],
    r"design matrix": ["X"],
}
"""What the words may stand for, in the usual letters."""
_LEADS = {
    re.compile(rf"(?i)\b(?:{words})(?: (?:is|are|equals|comes to))?[\s:=*]*$"): names
    for words, names in _IN_WORDS.items()
}
_TWO_INDICES = re.compile(r"(\d),?(\d)")


def as_entry(term: n.Term, task: Task, written: Sequence[n.Symbol]) -> n.Term | None:
    """H₁₂ and h₁₂ are entries of H, and the leverage h₁ is H₁₁."""
    if not isinstance(term, n.Symbol) or term.sup or len(term.name) > 1:
        return None
    whole = n.Symbol(term.name.upper())
    is_leverage = n.Symbol(term.name) in task.quantities and term.name == task.name("h")
    indices = _TWO_INDICES.fullmatch(term.sub * (1 + (is_leverage and len(term.sub) == 1)))
    if not indices or not (whole in task.meanings or whole in task.quantities):
        return None
    from_zero = any(each.name == term.name and "0" in each.sub for each in written)
    return n.Entry(whole, tuple(rational(int(index) + from_zero) for index in indices.groups()))


def entry_by_entry(left: object, right: object, task: Task) -> list[tuple[n.Term, n.Term]]:
    """What a formula for eᵢ says of e₁, e₂, …, where e is an answer."""
    if not isinstance(left, n.Symbol) or left.sub not in "ijk" or not isinstance(right, n.Term):
        return []
    index, parts = left.sub, task.kin(Name(left.name))

    def at(term: n.Term, place: int) -> n.Term:
        indexed = (each for each in symbols(term) if set(each.sub) == {index})
        return substitute(term, {s: replace(s, sub=str(place) * len(s.sub)) for s in indexed})

    size = len(parts[0].exact) if index and parts and left.name != task.letter else 0
    return [(at(left, place), at(right, place)) for place in range(1, size + 1)]


def named_by_words(statement: Statement, task: Task) -> Statement:
    """The words "the hat matrix is […]" say that H = […]."""
    first = statement.sides[0]
    is_word = isinstance(first, n.Words) and bool(statement.signs)
    if not isinstance(first, n.Term) or symbols(first):
        return statement
    words = statement.before[-60:] + (f" {first.text}" if isinstance(first, n.Words) else "")
    names = (
        task.term(name) for lead, each in _LEADS.items() if lead.search(words) for name in each
    )
    name = next(
        (each for each in names if task.formulas_for(each) or task.true(each) is not None), None
    )
    if name is None:
        return statement
    if is_word:
        return replace(statement, sides=[name, *statement.sides[1:]])
    sign = Sign("=", first.span or statement.span)
    return replace(statement, sides=[name, *statement.sides], signs=[sign, *statement.signs])
