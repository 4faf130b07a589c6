"""A report as a document: the steps of each file, what they were judged under, and the count."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from symridge.check.report.data import report_data
from symridge.check.report.findings import findings, is_declaration
from symridge.check.report.report import Report
from symridge.check.report.steps import CheckedFile, Step
from symridge.document.model import (
    Block,
    Bullets,
    Document,
    Heading,
    Paragraph,
    Sentence,
    Table,
    listed,
    say,
)
from symridge.document.phrases import all_stated, memberships, stated
from symridge.proof.verdict import Verdict
from symridge.terms.claims import Claim, Fact
from symridge.terms.nodes import Symbol
from symridge.terms.sizes import Shape

_FAULTS = Verdict.WRONG, Verdict.CARRIED, Verdict.UNCHECKED
_MOST_LINES = 8
GLOSSES = {
    Verdict.TESTED: "A tested step held on random numbers, but was not proved.",
    Verdict.GIVEN: "A given step is a definition or an assumption, and is taken on trust.",
}


def document(report: Report) -> Document:
    files, several = report.files, len(report.files) > 1
    blocks: list[Block] = []
    for file in files:
        blocks += [Heading((headline(file),))] * several
        blocks += [*findings(file), *_setting(file.steps)]
    if several:
        rows = tuple(((str(file.path),), (_outcome(file),)) for file in files)
        blocks += Heading(("Summary",)), Table((("File",), ("Result",)), rows)
    verdicts = {step.verdict for step in report.steps if not is_declaration(step)}
    glosses = (gloss for verdict, gloss in GLOSSES.items() if verdict in verdicts)
    blocks += Paragraph((" ".join(glosses),)), Paragraph((tally(report),))
    title = f"Check of {len(files)} files" if several else headline(files[0])
    kept = tuple(block for block in blocks if block != Paragraph(("",)))
    return Document((title,), kept, partial(report_data, report))


def tally(report: Report) -> str:
    """Declarations have no rows of their own, and so are counted apart."""
    counts = Counter(step.verdict for step in report.steps if not is_declaration(step))
    order = (*_FAULTS, *(verdict for verdict in Verdict if verdict not in _FAULTS))
    parts = [f"{counts[verdict]} {verdict}" for verdict in order if counts[verdict]]
    total = len(report.steps)
    if declared := total - counts.total():
        parts.append(f"{declared} declaration{'s' * (declared > 1)}")
    where = f" in {len(report.files)} files" * (len(report.files) > 1)
    return f"{total} step{'s' * (total > 1)}{where}: {', '.join(parts)}."


def headline(file: CheckedFile) -> str:
    return f"{file.path}: {_outcome(file)}" if file.path else _outcome(file).capitalize()


def _outcome(file: CheckedFile) -> str:
    at = {v: [step for step in file.steps if step.verdict == v] for v in _FAULTS}
    found = [f"wrong at {_lines(wrong)}"] if (wrong := at[_FAULTS[0]] or at[_FAULTS[1]]) else []
    if not file.is_judged:
        return "nothing was checked" if at[Verdict.UNCHECKED] else "it makes no claim to check"
    if unchecked := at[Verdict.UNCHECKED]:
        found.append(f"unchecked at {_lines(unchecked)}")
    return "; ".join(found) or "every step holds"


def _lines(steps: Sequence[Step]) -> str:
    numbers = list(dict.fromkeys(str(step.line) for step in steps))
    if len(numbers) > _MOST_LINES:
        numbers[_MOST_LINES - 1 :] = [f"{len(numbers) - _MOST_LINES + 1} more"]
    return f"line{'s' * (len(numbers) > 1)} " + "".join(map(str, listed(numbers)))


def _setting(steps: Sequence[Step]) -> list[Block]:
    items = tuple(assumptions(steps))
    return (
        [Paragraph(("The steps were judged with these shapes and facts:",)), Bullets(items)]
        if items
        else []
    )


def assumptions(steps: Sequence[Step]) -> Iterator[Sentence]:
    if shapes := _shapes(steps):
        yield say("Shapes: {shapes}.", shapes=_apart(shapes))
    facts = dict.fromkeys(fact for step in steps for fact in step.facts)
    if facts:
        yield say("Stated: {facts}.", facts=_apart(list(map(stated, facts))))
    if habits := dict.fromkeys(fact for step in steps for fact in step.habits):
        yield say("Not stated, but assumed by habit: {facts}.", facts=all_stated(habits))
    needing: dict[Fact, list[Step]] = {}
    for step in steps:
        for condition in step.conditions:
            needing.setdefault(condition, []).append(step)
    known = set(map(stated, facts))
    for condition, users in needing.items():
        if (fact := stated(condition)) not in known:
            yield say("A condition of {lines}: {fact}.", lines=_lines(users), fact=fact)


def _shapes(steps: Sequence[Step]) -> list[Sentence]:
    """A symbol that changes its shape in the course of a file is listed with each."""
    layers: list[dict[Symbol, Shape]] = []
    for symbol, shape in dict.fromkeys(pair for step in steps for pair in step.shapes.items()):
        if all(symbol in layer for layer in layers):
            layers.append({})
        next(layer for layer in layers if symbol not in layer)[symbol] = shape
    claims: list[Claim] = [claim for layer in layers for claim in memberships(layer)]
    return [(claim,) for claim in claims]


def _apart(items: Sequence[Sentence]) -> Sentence:
    """Between semicolons, since the items have commas of their own."""
    return tuple(piece for item in items for piece in ("; ", *item))[1:]
