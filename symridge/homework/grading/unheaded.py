"""Whether the text under one heading may also answer a later question, which has none."""

from collections.abc import Iterator, Sequence

from symridge.homework.grading import wording
from symridge.homework.grading.answers import Answer
from symridge.homework.grading.arithmetic import agree
from symridge.homework.grading.finding import answers_in
from symridge.homework.grading.formulas import names_a_line
from symridge.homework.grading.naming import name_of, quantities_in
from symridge.homework.grading.proofs import sides_in
from symridge.homework.grading.respelling import CODE, PICTURE
from symridge.homework.grading.sections import Section, words_of
from symridge.homework.grading.statements import Statement, with_numbers_from_words
from symridge.homework.grading.task import Task, exact, term_of
from symridge.homework.grading.values import Value, flat, values_in
from symridge.homework.key import Part
from symridge.notation.formulas import read_formulas
from symridge.terms import nodes as n
from symridge.terms.tree import symbols

_WORDS_OF_A_REMARK = 60
_EQUATIONS_OF_A_REMARK = 4


def may_answer(own: Section, tasks: Sequence[Task]) -> list[bool]:
    """For each question: anywhere by a clear sign of it, and after the own answers by any."""
    answers = list(_first_answers(own))
    end = _end_of_numbers(answers) if own.task.numeric else _end_of_algebra(own)
    passages = with_numbers_from_words(own.written, own.source)
    words = words_of([each for each in passages if each.span[1] > end])
    taken = {answer.statement.span for answer in answers}

    def may_hold(other: Section) -> bool:
        rest = [each for each in other.statements if each.span[0] >= end and each.span not in taken]
        return (
            _has_a_clear_sign(other, own.task)
            or words_may_answer(words, other.task)
            or any(len(each.terms) < len(each.sides) for each in rest)
            or any(_may_be_numbers_for(other.task, each, own.task) for each in rest)
            or _may_be_algebra_for(other.task, rest, own.task)
        )

    return [may_hold(Section(task, own.source, own.written)) for task in tasks]


def words_may_answer(words: str, task: Task) -> bool:
    kinds = {part.kind for part in task.parts}
    if PICTURE in words or CODE in words or wording.turns_to_another(words):
        return True
    if "line" in kinds and (names_a_line(words) or wording.blames(words)):
        return True
    if "proof" in kinds and wording.speaks_of_a_proof(words) and wording.length(words) > 15:
        return True
    if "numbers" in kinds:
        return wording.holds_numbers(words)
    return wording.length(words) > _WORDS_OF_A_REMARK


def _first_answers(own: Section) -> Iterator[Answer]:
    """Each part's first answer that stands, and those that agree with it."""
    if not own.task.numeric:
        return
    for found in answers_in(own.task, own.statements).standing.values():
        yield from (a for k, a in enumerate(found) if not any(map(a.contradicts, found[:k])))


def _end_of_numbers(answers: Sequence[Answer]) -> int:
    """Where the last entry is given for the first time."""
    ends = {(a.part, place): a.statement.span[1] for a in answers[::-1] for place in a.places}
    return max(ends.values(), default=0)


def _end_of_algebra(own: Section) -> int:
    """Where the claim is reached, or the first formula is last given."""
    task, statements = own.task, own.statements
    part = task.parts[-1]
    stated = [each for each in statements if _states(each, part)]
    if part.kind == "formula":
        stated = stated or [each for each in statements if _is_a_formula_for(task, each)]
        stated = [each for each in stated if each.sides[-1] == stated[0].sides[-1]]
    return stated[-1].span[1] if stated else 0


def _has_a_clear_sign(other: Section, own: Task) -> bool:
    """Its answer or its data under their names, its claim in its own letters, or a blamed line."""
    task, last = other.task, other.task.parts[-1]
    if task.numeric:
        return any(
            _is_true_of(task, statement, value) and not _is_true_of(own, statement, value)
            for statement in other.statements
            for value in values_in(statement, task)
        )
    if task.parts[0].kind == "line" and own.parts[0].kind != "line":
        sentences = wording.sentences(other.words)
        if any(names_a_line(each) and wording.blames(each) for each in sentences):
            return True
    stated = [each for each in other.statements if _states(each, last)]
    if last.kind == own.parts[-1].kind == "proof" and any(
        not _states(each, own.parts[-1]) or each.terms[-1] == _claim(last)[1] for each in stated
    ):
        return True
    return bool(stated) and _borrows_letters(task, other.statements, own)


def _is_true_of(task: Task, statement: Statement, value: Value) -> bool:
    if parts := task.kin(value.name):
        return any(agree(value.range, exact(part.exact)) for part in parts)
    head = statement.head
    true = task.true(head) if isinstance(head, n.Term) and symbols(head) else None
    return true is not None and len(value) > 1 and agree(value.range, flat(true))


def _may_be_numbers_for(task: Task, statement: Statement, own: Task) -> bool:
    """A value that is not given as something else, such as a norm or a mean."""
    for value in values_in(statement, task) if task.numeric else ():
        if _is_true_of(own, statement, value):
            continue
        if task.kin(value.name):
            return True
        sentence = wording.last_sentence(statement.before)
        if len(value) == 1:
            if not value.name and (quantities_in(sentence) or wording.opens_a_part(sentence)):
                return True
        elif not wording.names_something_else(sentence):
            return True
    return False


def _may_be_algebra_for(task: Task, rest: Sequence[Statement], own: Task) -> bool:
    equations = [
        each
        for each in rest
        if each.signs and all(sign.relation == "=" for sign in each.signs)
        if each.terms and symbols(each.terms[-1])
    ]
    if len(equations) > _EQUATIONS_OF_A_REMARK:
        return True
    return not task.numeric and (
        _borrows_letters(task, equations, own)
        or any(_is_a_formula_for(task, each) or _states(each, task.parts[-1]) for each in equations)
        or any(not each.signs and wording.opens_a_part(each.before) for each in rest)
    )


def _borrows_letters(task: Task, statements: Sequence[Statement], own: Task) -> bool:
    """Whether they use one that this question has, and that under whose heading they are lacks."""
    foreign = _letters(*task.symbols) - _letters(*own.symbols)
    return any(foreign & _letters(*each.terms) for each in statements)


def _is_a_formula_for(task: Task, statement: Statement) -> bool:
    return bool(task.kin(name_of(statement.head), "formula") and symbols(*statement.terms[1:]))


def _states(statement: Statement, part: Part) -> bool:
    """Whether its two ends have the letters of the part's claim or formula."""
    if len(statement.terms) < 2:
        return False
    ends = statement.terms[0], statement.terms[-1]
    return {*map(_letters, ends)} == {*map(_letters, _claim(part))}


def _claim(part: Part) -> tuple[n.Term, n.Term]:
    if part.kind != "proof":
        return term_of(part.name), term_of(part.exact[0])
    sides = sides_in(read_formulas(part.exact[0]))
    return sides[0], sides[-1]


def _letters(*terms: n.Term) -> frozenset[str]:
    return frozenset(symbol.name for symbol in symbols(*terms)) - {"I"}
