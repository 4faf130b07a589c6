"""The steps of a checked file, each with its place and its verdict."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from symridge.check.diagnosis.result import Diagnosis
from symridge.check.links import Link
from symridge.check.reading.places import Place, Problem
from symridge.check.reading.source import Source
from symridge.check.rulings import Ruling
from symridge.errors import Span
from symridge.proof.verdict import Verdict
from symridge.terms.claims import Claim, Fact
from symridge.terms.nodes import Symbol, Term
from symridge.terms.sizes import Shape
lazy from symridge.check.diagnosis.diagnose import diagnose
lazy from symridge.check.report.wording import cause, evidence, joined
lazy from symridge.document.text import plain
lazy from symridge.notation.latex import to_latex


@dataclass(eq=False, repr=False)
class Step:
    """A wrong step is diagnosed when its reason, suggestion or diagnosis is first asked for."""

    place: Place
    verdict: Verdict
    grounds: str
    """Why the checker ruled so, before any diagnosis."""
    content: Claim | Term | str = ""
    """What was read, or the text that could not be."""
    continues: bool = False
    """Whether its left side is the right side of the step before."""
    warnings: tuple[str, ...] = ()
    conditions: tuple[Fact, ...] = ()
    facts: tuple[Fact, ...] = ()
    habits: tuple[Fact, ...] = ()
    shapes: Mapping[Symbol, Shape] = field(default_factory=dict)
    cause: Place | None = None
    """For a carried step, the wrong one that it inherits from."""
    span: Span | None = None
    """Where its relation sign stands in the Source."""
    _diagnose: Callable[[], Diagnosis] = Diagnosis

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def column(self) -> int:
        return self.place.column

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return self._diagnose()

    @property
    def latex(self) -> str:
        return self.content if isinstance(self.content, str) else to_latex(self.content)

    @property
    def reason(self) -> str:
        return plain(joined([cause(self), evidence(self)]))

    @property
    def suggestion(self) -> str | None:
        """The corrected line in the author's notation, which the judge has passed."""
        correction = self.diagnosis.correction
        return correction.written if correction else None

    def diagnosed(self) -> Self:
        """For a worker to return. In a pool's pickler, a caught error would pin its buffer."""
        _ = self.diagnosis
        return self

    def __getstate__(self) -> dict[str, Any]:
        """The means to diagnose cannot leave this process, so their result goes instead."""
        return {**vars(self), "diagnosis": self.diagnosis, "_diagnose": Diagnosis}

    def __repr__(self) -> str:
        return f"<Step {self.place} {self.verdict}: {self.latex}>"


@dataclass(frozen=True)
class CheckedFile:
    path: Path | None
    """None for a text."""
    steps: list[Step]
    sources: tuple[Path, ...] = ()
    """Every file that was read for it."""

    @property
    def is_judged(self) -> bool:
        """Whether anything in it was found to be true or false."""
        return any(step.verdict not in (Verdict.GIVEN, Verdict.UNCHECKED) for step in self.steps)


def checked_file(source: Source, rulings: list[Ruling], problems: list[Problem]) -> CheckedFile:
    found = [(ruling.link.span[0], _ruled(ruling, source)) for ruling in rulings]
    found += [(problem.span[0], _left_out(problem, source)) for problem in problems]
    if not found:
        return unchecked_file(source.path, "no step was found to check", source.files)
    found.sort(key=lambda pair: pair[0])
    return CheckedFile(source.path, [step for _, step in found], source.files)


def unchecked_file(path: Path | None, cause: str, sources: tuple[Path, ...] = ()) -> CheckedFile:
    step = Step(Place(path, 1, 1), Verdict.UNCHECKED, cause)
    return CheckedFile(path, [step], sources or ((path,) if path else ()))


def _left_out(problem: Problem, source: Source) -> Step:
    marked = source.marked(problem.span)
    typed, diagnose = source.excerpt(problem.span), partial(Diagnosis, marked)
    return Step(marked.place, Verdict.UNCHECKED, problem.cause, typed, _diagnose=diagnose)


def _ruled(ruling: Ruling, source: Source) -> Step:
    link = ruling.link
    return Step(
        source.locate(link.span[0]),
        ruling.verdict,
        ruling.reason,
        _content(link, source),
        link.before is not None,
        ruling.warnings,
        ruling.conditions,
        ruling.facts,
        ruling.habits,
        ruling.shapes,
        source.locate(ruling.cause.span[0]) if ruling.cause else None,
        link.span,
        partial(_diagnosis, ruling, source),
    )


def _content(link: Link, source: Source) -> Claim | Term | str:
    if link.sign is None and isinstance(link.right, Term):
        return link.right
    parts = (link.left, link.sign, link.right)
    return link.claim or " ".join(
        source.expanded(part.span).strip() for part in parts if part and part.span
    )


def _diagnosis(ruling: Ruling, source: Source) -> Diagnosis:
    link = ruling.link
    if ruling.verdict == Verdict.WRONG:
        # The verdict stands even if one of the lines that are tried in its place cannot be handled.
        with suppress(Exception):
            return diagnose(ruling, source)
    is_unread = ruling.verdict == Verdict.UNCHECKED and (ruling.marked or not link.claim)
    if is_unread or ruling.verdict == Verdict.WRONG:
        return Diagnosis(source.marked(ruling.marked or link.right.span or link.span))
    return Diagnosis()
