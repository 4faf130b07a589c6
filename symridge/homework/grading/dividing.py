"""Which part of a hand-in answers which question."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symridge.check.reading.prose import plain_words
from symridge.check.reading.source import Source
from symridge.homework.grading import wording
from symridge.homework.grading.arithmetic import Arithmetic, agree
from symridge.homework.grading.respelling import ITEM, QUESTION
from symridge.homework.grading.sections import Section, words_of
from symridge.homework.grading.statements import Statement, statements_in
from symridge.homework.grading.task import Task, exact
from symridge.homework.grading.unheaded import may_answer, words_may_answer
from symridge.homework.grading.values import flat, values_in
from symridge.notation.passages import Directive, Formula, Prose
from symridge.numeric.values import Plain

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


def sections_of(source: Source, tasks: Sequence[Task], named: int | None = None) -> list[Section]:
    """One for each question. `named` is the question in the file's name, if there is one."""
    passages = [passage for passage in source.passages if not isinstance(passage, Directive)]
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
        if number < 0:
            _with_no_heading(run, sections[:following], is_all=len(runs) == 1)
        else:
            _under_a_heading(run, sections[number:following])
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


def _under_a_heading(run: list[Prose | Formula], sections: list[Section]) -> None:
    """It is the first one's, unless it has the very answer to one that follows with no heading."""
    own, *later = sections
    if not later:
        own.written += run
        return
    foreign = [each for each in statements_in(run, own.source) if not _fits(each, own.task)]
    answered = [s for s in later if any(_fits(e, s.task, answers_only=True) for e in foreign)]
    if answered:
        _share(run, [own, *answered])
    else:
        own.written += run
    doubts = may_answer(Section(own.task, own.source, run), [each.task for each in later])
    for section, is_doubtful in zip(later, doubts, strict=True):
        section.is_sure &= not is_doubtful


def _with_no_heading(run: list[Prose | Formula], sections: list[Section], is_all: bool) -> None:
    """Above the first heading, words alone are most likely a name and a title."""
    if len(sections) < 2:
        for section in sections:
            section.written += run
    elif statements_in(run, sections[0].source):
        _share(run, sections)
    else:
        words = words_of(run)
        has_digits = is_all and re.search(r"\d", wording.without_headings(words))
        is_long = is_all and wording.length(words) > _FEW_WORDS
        for section in sections:
            section.is_sure &= not (has_digits or is_long or words_may_answer(words, section.task))
        sections[0].written += run


def _share(run: list[Prose | Formula], sections: list[Section]) -> None:
    """Among questions that follow one another with no heading, by the numbers in the text."""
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
    for section in sections:
        section.is_sure = False


def _fits(statement: Statement, task: Task, answers_only: bool = False) -> bool:
    """Whether it has a vector or a matrix of this question, or the name of one of its parts."""
    known: list[Plain | None] = [exact(part.exact) for part in task.numeric]
    if not answers_only:
        known += [exact(other.exact) for part in task.numeric for other in part.alternatives]
        known += task.data.values()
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
