"""Which part of a hand-in answers which question."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, takewhile

from symridge.check.links import Side
from symridge.check.reading.places import Problem
from symridge.check.reading.prose import plain_words
from symridge.check.reading.source import Source
from symridge.homework.grading import wording
from symridge.homework.grading.arithmetic import Arithmetic, agree
from symridge.homework.grading.eigenvectors import with_a_name
from symridge.homework.grading.letters import in_sheet_letters, with_sides
from symridge.homework.grading.naming import Name
from symridge.homework.grading.quantities import named_by_words
from symridge.homework.grading.respelling import ITEM, QUESTION
from symridge.homework.grading.statements import Statement, statements_in
from symridge.homework.grading.task import Task, exact
from symridge.homework.grading.values import EXACT, flat, values_in
from symridge.notation.passages import Directive, Formula, Prose, Sign
from symridge.numeric.values import Plain, dimensions
from symridge.terms import nodes as n
from symridge.terms.tree import map_children, substitute, symbols

_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:\n[ \t]*|# (?:[^\n#]{{0,30}}? )??)(?:\\textbf\{{|\{{)?{QUESTION}",
        rf"(?:{ITEM} |# \s*\(?)(?P<question>\d\d?)\b",
        r"\n# (?!Part\b)",
    )
]
"""The surest first: "Question 2", then "2.", then any heading or item of a list."""
_FEW_WORDS = 25


@dataclass
class Section:
    task: Task
    source: Source
    written: list[Prose | Formula] = field(default_factory=list)
    is_sure: bool = True
    """Whether it is known to hold all of the student's work on the question, and no other."""
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def passages(self) -> list[Prose | Formula]:
        statements = statements_in(self.written, self.source)
        return in_sheet_letters(self.written, statements, self.task)

    @cached_property
    def statements(self) -> list[Statement]:
        task, found = self.task, list[Statement]()
        for statement in statements_in(self.passages, self.source):
            named = with_a_name(named_by_words(statement, task), found[-1] if found else None, task)
            found.append(_as_equations(named, task))
        return found

    @cached_property
    def abbreviations(self) -> dict[n.Term, n.Term]:
        """The names that the student brings in, each written out in those of the sheet."""
        task, defined = self.task, dict[n.Term, n.Term]()
        for statement in self.statements:
            head, body = statement.head, statement.terms[1:2]
            is_new = isinstance(head, n.Symbol) and head.name != task.letter
            if is_new and isinstance(head, n.Term) and head not in task.symbols and body:
                defined.setdefault(head, substitute(body[0], defined))
        return defined

    @cached_property
    def words(self) -> str:
        return _words(self.written)

    def words_after(self, statement: Statement) -> str:
        """Up to the next formula."""
        later = (passage for passage in self.written if passage.span[0] >= statement.span[1])
        return _words(list(takewhile(lambda passage: isinstance(passage, Prose), later)))


def _as_equations(statement: Statement, task: Task) -> Statement:
    """A stage of elimination, [A | b], says that Aθ = b."""
    (matrix, *others), family = statement.sides, task.kin(Name(task.letter))
    if others or not family or not isinstance(matrix, n.Matrix) or symbols(matrix):
        return statement
    size, value = len(family[0].exact), EXACT.value(matrix)
    design = task.true(task.term("X^T"))
    if value is None or dimensions(value) != (size, size + 1) or value == design:
        return statement
    left, right = (
        n.Matrix(tuple(row[cut] for row in matrix.rows)) for cut in (slice(size), slice(size, None))
    )
    sides: list[Side] = [n.Multiply((left, n.Symbol(task.letter))), right]
    return replace(statement, sides=sides, signs=[Sign("=", matrix.span or statement.span)])


def sections_of(source: Source, tasks: Sequence[Task], named: int | None = None) -> list[Section]:
    """One for each question. `named` is the question in the file's name, if there is one."""
    passages = [
        with_sides(passage, _with_plain_lists)
        for passage in source.passages
        if not isinstance(passage, Directive)
    ]
    sections = [Section(task, source) for task in tasks]
    if len(tasks) == 1:
        sections[0].written = passages
    else:
        _divide(passages, sections, named)
    for problem in source.problems:
        # A file that is left out, or the rest of this one, may have held any question.
        if "never closed" not in problem.cause or "the rest" in problem.cause:
            holders = sections
        else:
            holders = [s for s in sections if any(p.span <= problem.span for p in s.written)]
            holders = sorted(holders, key=lambda section: section.written[0].span)[-1:] or sections
        for section in holders:
            section.problems.append(problem)
    return sections


def _with_plain_lists(term: n.Term) -> n.Term:
    """The reader keeps the items of (1; 2) in a subclass of tuple, which `walk` does not enter."""
    term = map_children(term, _with_plain_lists)
    return replace(term, items=tuple(term.items)) if isinstance(term, n.Listing) else term


def _divide(passages: list[Prose | Formula], sections: list[Section], named: int | None) -> None:
    source, count = sections[0].source, len(sections)
    for rank, pattern in enumerate(_HEADINGS):
        runs = _headed(passages, source, pattern, count)
        numbers = [number for number, _ in runs[1:]]
        is_ordered = all(a <= b for a, b in pairwise(numbers)) or not rank
        if rank == len(_HEADINGS) - 1 and numbers != list(range(count)):
            continue
        if numbers and is_ordered and not (rank and (named or _are_misplaced(runs, sections))):
            break
    else:
        runs = [(named - 1 if named else -1, passages)]
    headed = {number for number, _ in runs}
    for number, run in runs:
        # Work on a question that has no heading may follow on from the one before it.
        following = next((k for k in range(number + 1, count) if k in headed), count)
        _share(run, sections[max(number, 0) : following], is_headed=number >= 0)
    if _are_misplaced([(k, section.written) for k, section in enumerate(sections)], sections):
        for section in sections:
            section.is_sure = False


def _headed(
    passages: list[Prose | Formula], source: Source, pattern: re.Pattern[str], count: int
) -> list[tuple[int, list[Prose | Formula]]]:
    """The passages under each heading, with its question counted from 0; first, those above."""
    runs: list[tuple[int, list[Prose | Formula]]] = [(-1, [])]
    for passage in passages:
        if isinstance(passage, Formula):
            runs[-1][1].append(passage)
            continue
        start, end = passage.span
        lead = "\n" * (passage is passages[0])
        for heading in pattern.finditer(lead + source.expanded(passage.span)):
            written = heading.groupdict().get("question")
            if written is None or 1 <= int(written) <= count:
                cut = max(start, passage.span[0] + heading.start() - len(lead))
                runs[-1][1].append(_prose(source, start, cut))
                runs.append((int(written) - 1 if written else len(runs) - 1, []))
                start = cut
        runs[-1][1].append(passage if start == passage.span[0] else _prose(source, start, end))
    return runs


def _prose(source: Source, start: int, end: int) -> Prose:
    return Prose(plain_words(source.expanded((start, end))), (start, end))


def _share(run: list[Prose | Formula], sections: list[Section], is_headed: bool) -> None:
    """Among questions that follow one another with no heading, by the numbers in the text."""
    if len(sections) < 2:
        for section in sections:
            section.written += run
        return
    statements = statements_in(run, sections[0].source)
    cuts, current, answered = [(0, 0)], 0, defaultdict[int, int](int)
    for before, statement in zip([None, *statements], statements, strict=False):
        fitting = [k for k, section in enumerate(sections) if _fits(statement, section.task)]
        task = sections[current].task
        is_done = 0 < sum(len(part.exact) for part in task.numeric) <= answered[current]
        if fitting and current not in fitting:
            current = next((k for k in fitting if k > current), fitting[0])
        elif is_done and not fitting and not wording.hedges(statement.before):
            current = min(current + 1, len(sections) - 1)
        if current != cuts[-1][1]:
            cuts.append((before.span[1] if before else 0, current))
        task = sections[current].task
        answered[current] += sum(len(v) for v in values_in(statement, task) if task.kin(v.name))
    for passage in run:
        owner = next(k for start, k in reversed(cuts) if passage.span[1] > start or not start)
        sections[owner].written.append(passage)
    is_undivided = is_headed and len(cuts) == 1
    if (is_undivided or not statements) and _ends_with_answer(run, statements, sections[0].task):
        return
    for section in sections[is_undivided:]:
        section.is_sure = False


def _ends_with_answer(run: list[Prose | Formula], statements: list[Statement], task: Task) -> bool:
    """Whether nothing that could be work on another question follows this one's last answer."""
    end = statements[-1].span[1] if statements else 0
    rest = _words([passage for passage in run if passage.span[1] > end])
    if wording.length(rest) > _FEW_WORDS or re.search(r"\d", wording.without_headings(rest)):
        return False
    return not statements or any(task.kin(each.name) for each in values_in(statements[-1], task))


def _words(passages: Sequence[Prose | Formula]) -> str:
    return " ".join(p.text if isinstance(p, Prose) else "…" for p in passages)


def _fits(statement: Statement, task: Task, answers_only: bool = False) -> bool:
    """Whether it has a vector or a matrix of this question, or the name of one of its parts."""
    known: list[Plain | None] = [exact(part.exact) for part in task.numeric]
    if not answers_only:
        known += [exact(other.exact) for part in task.numeric for other in part.alternatives]
        known += [each for each in task.meanings.values() if not isinstance(each, n.Term)]
        known += map(Arithmetic(task.meanings).value, map(task.term, ("X^T X", "X^T y")))
    arrays = [flat(each) for each in known if each is not None and len(each.entries()) > 1]
    for value in values_in(statement, task):
        is_own_name = task.kin(value.name) and value.name and value.name.base != task.letter
        if is_own_name and not answers_only:
            return True
        if any(agree(value.range, each) for each in arrays):
            return bool(task.kin(value.name)) or not answers_only
    return False


def _are_misplaced(
    runs: Sequence[tuple[int, list[Prose | Formula]]], sections: list[Section]
) -> bool:
    """Whether one question's answer stands under the heading of another."""

    def misplaced() -> Iterator[bool]:
        for number, run in runs:
            for statement in statements_in(run, sections[0].source):
                if number < 0 or not _fits(statement, sections[number].task):
                    yield any(_fits(statement, s.task, answers_only=True) for s in sections)

    return any(misplaced())
