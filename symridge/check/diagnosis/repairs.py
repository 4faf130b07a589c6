"""The search for the simplest edit that makes a wrong line right."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from symridge.check.diagnosis.arithmetic import Arithmetic, is_numeric
from symridge.check.diagnosis.edits import EDITS, MARK_EDITS
from symridge.check.diagnosis.edits.building import Undoing
from symridge.check.diagnosis.patience import in_time
from symridge.check.diagnosis.result import Slip
from symridge.check.diagnosis.scene import Edit, Scene, applied, plainly, sites
from symridge.check.rulings import Attempt, Trial
from symridge.errors import Span, SymridgeError
from symridge.proof.judge import judge, seems_true
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.build import ZERO
from symridge.terms.claims import Claim, Relation
from symridge.terms.context import terms_of
from symridge.terms.sizes import Shape
from symridge.terms.tree import children, symbols, walk

EFFORT = 9_000
"""The nodes of all the lines that are tried for one step. A count, so that results repeat."""

_REVERSED: dict[Relation, Relation] = {
    "<": ">", ">": "<", "≤": "≥", "≥": "≤", "≺": "≻", "≻": "≺", "⪯": "⪰", "⪰": "⪯",
}  # fmt: skip
_WEAKENED: dict[Relation, Relation] = {"<": "≤", ">": "≥", "≺": "⪯", "≻": "⪰"}
_NAMED_BY_A_COPY = {
    "swapped factors", "transpose on the wrong factor", "transposed product", "wrong side",
    "inverse of a sum", "sign", "missing transpose", "missing factor",
}  # fmt: skip
"""The slips that are worth naming even where undoing them only copies the other side."""


@dataclass(frozen=True)
class Candidate:
    claim: Claim
    slips: tuple[Slip, ...] = ()
    span: Span | None = None

    @property
    def is_copy(self) -> bool:
        return plainly(self.claim.left) == plainly(self.claim.right)


@dataclass(frozen=True)
class Repair:
    candidate: Candidate
    verdict: Verdict
    at_solution: bool
    """Whether it holds only where the unknown has been solved for."""


class Search:
    """`attempts` are those of the wrong line. With `continues`, its left side has been judged."""

    def __init__(
        self, trial: Trial, attempts: Sequence[Attempt], scene: Scene, continues: bool
    ) -> None:
        self.trial, self.attempts, self.scene = trial, attempts, scene
        self._continues = continues
        self._start = Candidate(claim := scene.claim)
        is_name = not children(claim.left) or any(
            isinstance(node, n.Derivative) for node in walk(claim.left)
        )
        self._has_left = not continues and (claim.right == ZERO or not is_name)
        is_equation = claim.right == ZERO or any(each.context.unknowns for each in attempts)
        is_either = self._has_left and (is_equation or bool(trial.misfit))
        self._sides = (1, 0) if is_either else (1,)
        self._tried, self._fitting = {claim}, list[Candidate]()
        self._effort = EFFORT
        self._size = _size(claim.left) + _size(claim.right)

    def repair(self) -> Repair | None:
        candidates = in_time(self._candidates(), share=1)
        found = self._first(candidates)
        if found and found.at_solution and self._continues:
            # Where a gradient vanishes, many a link of a chain holds by accident.
            self._effort = min(self._effort, EFFORT // 3)
            better = self._first(each for each in candidates if not each.is_copy)
            return better if better and not better.at_solution else found
        return found

    def repair_of_the_left(self) -> Repair | None:
        """The left side of an identity is the question, so only its marks are put in doubt."""
        if not self._has_left or 0 in self._sides or self.scene.claim.relation in _REVERSED:
            return None
        self._effort = EFFORT // 8
        edits = self._edits(self._start, MARK_EDITS, (0,))
        return self._first(in_time(_edited(self._start, edits)))

    def _first(self, candidates: Iterable[Candidate]) -> Repair | None:
        for candidate in candidates:
            if self._effort < 0:
                break
            if candidate.claim not in self._tried and self._is_sensible(candidate):
                self._tried.add(candidate.claim)
                if repair := self._passed(candidate):
                    return repair
        return None

    def _is_sensible(self, candidate: Candidate) -> bool:
        """Deleting every letter or most of a side corrects nothing, and nor does an oddity."""
        if candidate.is_copy:
            return len(candidate.slips) == 1 and candidate.slips[0].name in _NAMED_BY_A_COPY
        return all(
            (bool(symbols(after)) or not symbols(before))
            and 3 * _size(after) >= _size(before)
            and self._oddities(after) <= self._oddities(before)
            for before, after in zip(
                terms_of(self.scene.claim), terms_of(candidate.claim), strict=True
            )
            if after is not before
        )

    def _oddities(self, side: n.Term) -> int:
        """Two transposes or inverses on one term, and two rows side by side, as in aᵀbᵀc."""
        count = 0
        for node in walk(side):
            if isinstance(node, n.Transpose | n.Inverse):
                count += type(node.term) is type(node)
            elif isinstance(node, n.Multiply):
                count += sum(map(all, pairwise(map(self.scene.is_row, node.factors))))
        return count

    def _passed(self, candidate: Candidate) -> Repair | None:
        self._effort -= self._size // 2
        with suppress(SymridgeError):
            attempts = self.trial.attempts(candidate.claim)
            self._fitting.append(candidate)
            for attempt in attempts:
                self._effort -= self._size
                if seems_true(attempt.claim, attempt.context):
                    verdict = judge(attempt.claim, attempt.context).verdict
                    if verdict.passed:
                        return Repair(candidate, verdict, bool(attempt.context.unknowns))
        return None

    def _candidates(self) -> Iterator[Candidate]:
        start = self._start
        if start.claim.relation in _REVERSED and not self.trial.misfit:
            # Almost any edit can make an inequality true, so only its sign is put in doubt.
            yield from _other_signs(start.claim)
            return
        usual, *others = EDITS
        arithmetic = Arithmetic(self.scene, self.trial.attempts, self.attempts)
        if is_numeric(start.claim.right):  # 8 for 16 is a miscalculation, not a lost factor 2.
            yield from _edited(start, arithmetic.results())
        yield from _edited(start, self._edits(start, usual, self._sides))
        yield from _edited(start, arithmetic.edits(self._sides))
        for rank in others:
            yield from _edited(start, self._edits(start, rank, self._sides))
        # An edit that makes the shapes fit may leave a second slip.
        for first in list(self._fitting) if self.trial.misfit else ():
            yield from _edited(first, self._edits(first, usual, self._sides))

    def _edits(
        self, start: Candidate, kinds: Sequence[Undoing], sides: Sequence[int]
    ) -> Iterator[Edit]:
        places = [site for side in sides for site in sites(terms_of(start.claim)[side])]
        if self.trial.misfit and (clash := self.trial.misfit.span):
            places.sort(key=lambda site: not _overlaps(site.term.span, clash))
        return (edit for kind in kinds for site in places for edit in kind(site, self.scene))


def is_explained(trial: Trial, shapes: Mapping[n.Symbol, Shape], continues: bool = False) -> bool:
    """Whether undoing a known slip makes the line right."""
    attempts: Sequence[Attempt] = ()
    with suppress(SymridgeError):
        attempts = trial.attempts(trial.claim)
    return Search(trial, attempts, Scene(trial.claim, shapes, ()), continues).repair() is not None


def _size(term: n.Term) -> int:
    return sum(1 for _ in walk(term))


def _overlaps(span: Span | None, other: Span) -> bool:
    return span is not None and span[0] < other[1] and other[0] < span[1]


def _edited(start: Candidate, edits: Iterable[Edit]) -> Iterator[Candidate]:
    """Each edit in its one place; then, as a slip is often copied, all over its side."""
    repeated = []
    nodes = [node for side in terms_of(start.claim) for node in walk(side)]
    for edit in edits:
        slips, span = (*start.slips, edit.slip), start.span or edit.span
        yield Candidate(applied(start.claim, edit), slips, span)
        if not start.slips and _may_recur(edit) and nodes.count(edit.old) > 1:
            repeated.append((edit, slips, span))
    for edit, slips, span in repeated:
        yield Candidate(applied(start.claim, edit, everywhere=True), slips, span)


def _may_recur(edit: Edit) -> bool:
    """A letter or a number recurs for many reasons, and few slips follow it about."""
    return bool(children(edit.old)) or edit.slip.name in ("missing root", "missing square", "sign")


def _other_signs(claim: Claim) -> Iterator[Candidate]:
    if claim.relation in _WEAKENED:
        slip = Slip("strict inequality", ("The two sides can be equal.",))
        yield Candidate(replace(claim, relation=_WEAKENED[claim.relation]), (slip,))
    slip = Slip("reversed inequality", ("The inequality points the wrong way.",))
    turned = _REVERSED[claim.relation]
    for relation in turned, _WEAKENED.get(turned, turned):
        yield Candidate(replace(claim, relation=relation), (slip,))
