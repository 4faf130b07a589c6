"""A student's letters, put into those of the sheet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from symridge.homework.grading.naming import COEFFICIENTS, Name, relettered
from symridge.homework.grading.statements import Passages, Statement, with_sides
from symridge.homework.grading.task import ROOT_LETTERS, Task, term_of
from symridge.homework.grading.values import letters_of_the_line
from symridge.notation.passages import Formula, Prose
from symridge.terms import nodes as n
from symridge.terms.tree import map_children, symbols

type _Renaming = Mapping[n.Term, n.Term]

_OF_OTHER_BOOKS = {"N": "n", r"\alpha": r"\lambda", r"\Phi": "X", "Y": "y"}


def in_sheet_letters(
    passages: Passages, statements: Sequence[Statement], task: Task
) -> list[Prose | Formula]:
    taken = {symbol.name for symbol in task.symbols}
    used = symbols(*(term for statement in statements for term in statement.terms))
    renaming = dict(_stand_ins(statements, used, task))
    if all(part.kind == "proof" for part in task.parts):
        # An argument may have a use for both the usual letter and the sheet's.
        taken |= {each.name for each in used if set(symbols(task.spelled(each))) <= set(used)}
        if any(symbol.name == task.letter for symbol in used):
            taken |= {*COEFFICIENTS, "b", "t"}
    else:
        renaming |= _synonyms(task)
    if task.points:
        renaming |= letters_of_the_line(statements, task.letter)

    def changed(term: n.Term) -> n.Term:
        new = renaming.get(term)
        if new is None and isinstance(term, n.Symbol):
            if task.eigenvalues and term.sub.isdigit() and term.name in ROOT_LETTERS:
                return replace(term, name=task.name(r"\sigma"))
            new = term if term.name in taken else task.spelled(relettered(term, task.letter))
        if new is None:
            return map_children(term, changed)
        return replace(new, span=term.span, brackets=term.brackets)

    return [with_sides(each, changed) for each in passages]


def _stand_ins(
    statements: Sequence[Statement], used: Sequence[n.Symbol], task: Task
) -> Iterator[tuple[n.Term, n.Term]]:
    """N for n, from a student who neither writes n nor says what N is."""
    defined = {statement.head for statement in statements}
    for letter, usual in _OF_OTHER_BOOKS.items():
        theirs, ours = n.Symbol(letter), task.term(usual)
        is_free = theirs not in defined and theirs not in task.symbols
        if is_free and not {n.Symbol(usual), *symbols(ours)} & set(used):
            yield theirs, ours


def _synonyms(task: Task) -> _Renaming:
    """What students write for the sheet's names, where the sheet has no other use for it."""
    pairs: list[tuple[n.Term, n.Term]] = []
    if task.has_budget:
        for usual in r"\lambda", r"\lambda^*", r"\hat\lambda":
            pairs += [(term_of(usual), task.penalty), (task.term(usual), task.penalty)]
    if task.kin(Name(task.name(r"\alpha"))):
        entries = "", "_1", "_2", "_3"
        pairs += [(term_of(f"a{entry}"), task.term(rf"\alpha{entry}")) for entry in entries]
    for letter in COEFFICIENTS if task.start else ():
        for marks, label in (("^{(0)}",), "old"), (("'", "^+", "^{(1)}"), "new"):
            pairs += [(term_of(letter + mark), n.Symbol(task.letter, label)) for mark in marks]
    return {theirs: ours for theirs, ours in pairs if theirs not in task.symbols}
