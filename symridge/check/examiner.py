"""Ruling on one line, in the light of the lines before it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from time import thread_time

from symridge.check import names
from symridge.check.blame import slip_in_definition
from symridge.check.doubts import (
    doubt,
    is_fitted_line,
    only_at_the_minimiser,
    only_at_zero,
    only_by_a_remark,
)
from symridge.check.examples import example_of
from symridge.check.grounds import ruling_on, shapes_shown
from symridge.check.knowledge import Knowledge
from symridge.check.learning import with_least_squares, with_objective
from symridge.check.links import Link
from symridge.check.memory import Memory
from symridge.check.misfits import fits_otherwise
from symridge.check.mistakes import Mistakes
from symridge.check.objectives import objective_in
from symridge.check.outcomes import Outcome, Outcomes
from symridge.check.premises import table
from symridge.check.premises.conditions import implied_lagrangian, stationary
from symridge.check.premises.consistency import usable
from symridge.check.premises.line import Line, Premise
from symridge.check.premises.meanings import evident_meaning, gradient_after_words
from symridge.check.readings import Readings
from symridge.check.rulings import Attempt, Ruling, Trial
from symridge.check.scope import Scope
from symridge.check.settling import Settled, Settler
from symridge.check.understanding import Understanding
from symridge.check.wording import Says, says
from symridge.errors import ShapeError, SymridgeError
from symridge.limits import MAX_JUDGING_SECONDS
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.context import Context, terms_of
from symridge.terms.tree import symbols

CARRIED = "this follows from an earlier wrong step, and is false because of it"
_DEFINED_WRONGLY = "this is false because of a slip in a definition that follows it"
_FITTED_LINE = "the terms of this fitted model do not match the coefficients"


class Examiner:
    def __init__(
        self, text: Understanding, data: Mapping[str, n.Term], memory: Memory | None
    ) -> None:
        self.text, self.memory = text, memory
        context = Context(text.interpretation.shapes, indices=text.interpretation.indices)
        self.knowledge = Knowledge(context, example=example_of(data, text))
        self.mistakes, self.outcomes = Mistakes(), Outcomes()
        self.seen: set[n.Symbol] = set()
        self.unused: set[n.Symbol] = set()
        """The symbols of the unchecked lines that open a chain, and so may say what they are."""
        self.nearby: set[n.Symbol] = set()
        """The symbols of the lines of this section whose shapes fit."""
        self.defining: list[Line] = []
        self.blamed: dict[Link, Ruling] = {}
        """The latest given lines, and the rulings on those that a line before them shows wrong."""
        self.scope, self.after_a_claim = Scope(text.penalties), False

    def move_to(self, link: Link) -> None:
        if link.section > self.scope.section:
            self.nearby = set()
        self.knowledge = self.scope.move_to(link, self.knowledge, self.after_a_claim)

    def judged(self, link: Link, written: Claim) -> Ruling:
        readings, settle = self._readings(link), self._settler()
        head = link.head if link.before and isinstance(link.head, n.Term) else None

        def attempts(claim: Claim) -> list[Attempt]:
            return [reading.attempt for reading in readings.of(settle(claim, head or claim.left))]

        if is_fitted_line(written) and self.knowledge.example:
            return Ruling(link, Verdict.UNCHECKED, _FITTED_LINE)
        try:
            lines = settle(written, head or written.left)
        except ShapeError as error:
            if link.claim and is_fitted_line(link.claim):
                return Ruling(link, Verdict.UNCHECKED, _FITTED_LINE)
            if self._may_reuse_a_letter(link, written):
                self.give_up_on_name(link, even_if_known=True)
                reason = f"a letter seems to have another shape here than elsewhere: {error}"
                return Ruling(link, Verdict.UNCHECKED, reason, marked=error.span)
            return self._misfit(link, Trial(written, attempts, error))
        line = Line(lines[0], readings, frozenset(self.seen), self.memory)
        self.seen.update(symbols(*terms_of(line.claim)))
        self.nearby.update(symbols(*terms_of(line.claim)))
        if meant := evident_meaning(line):
            self.knowledge = self.knowledge.defining(*meant)
        elif premise := table.granted(line, table.FIRST):
            return self._granted(line, premise)
        elif lagrangian := implied_lagrangian(line):
            self.knowledge = self.knowledge.minimising(lagrangian)
        if self.knowledge is not readings.knowledge:
            line = replace(line, readings=(readings := self._readings(link)))

        outcome = self.outcomes.best(readings.of(lines))
        assert outcome is not None
        if not outcome.passed and not meant and (premise := table.granted(line, table.OTHERWISE)):
            return self._granted(line, premise)
        if outcome.judgement.verdict == Verdict.UNCHECKED:
            outcome = self.outcomes.passing(readings.with_fewer_facts(lines)) or outcome
        if not outcome.passed:
            outcome = self.outcomes.passing(readings.fallbacks(lines)) or outcome
        if not outcome.passed:
            return self._refused(line, lines, outcome, Trial(written, attempts))
        if outcome.reading.at_solution and (premise := stationary(line, passed=True)):
            return self._granted(line, premise)
        if outcome.reading.at_solution and (
            why := only_at_zero(line, outcome) or only_at_the_minimiser(line)
        ):
            return Ruling(link, Verdict.UNCHECKED, why)
        if why := only_by_a_remark(line, outcome):
            return Ruling(link, Verdict.UNCHECKED, why)
        self.mistakes.note_sound(written)
        ruling = self._accepted(link, outcome)
        if meant:
            self.knowledge = self.knowledge.defining(meant[0], line.claim.right)
        elif outcome.reading.at_solution:
            self.knowledge = with_least_squares(line, self.knowledge)
        self.knowledge = with_objective(line, self.knowledge)
        return ruling

    def lone(self, link: Link, term: n.Term) -> Ruling | None:
        """A term by itself is no step, but may be the objective."""
        if (
            link.formula.inline
            and not isinstance(term, n.Optimum)
            and not says(link, Says.OBJECTIVE)
        ):
            return None
        if link.formula.inline and names.is_name(term) and self.knowledge.run:
            return None
        body, variables = (term.body, term.variables) if isinstance(term, n.Optimum) else (term, ())
        with suppress(SymridgeError):
            readings = self._readings(link)
            body = readings.bound(self.text.interpretation.meaning(body).terms[0])
            if gradients := gradient_after_words(body, readings):
                outcome = self.outcomes.best(readings.of(gradients))
                return ruling_on(link, outcome, self.text) if outcome else None
            known = next((o for o in self.knowledge.objectives if o.term == body), None)
            if objective := known or objective_in(body, body, readings.context, variables):
                self.knowledge = self.knowledge.minimising(objective)
                self.seen.update(symbols(body))
                self.nearby.update(symbols(body))
        return None

    def right_again(self, link: Link, anchor: n.Term | None) -> Ruling | None:
        """The ruling, if the line's side equals the last right side of its chain."""
        if anchor is None or link.sign is None or not isinstance(link.right, n.Term):
            return None
        relation, before = link.sign.relation, link.before
        while relation == "=" and before and before.sign:
            relation = before.sign.relation if before.sign.relation in "∝≈" else "="
            before = before.before
        head = link.head if isinstance(link.head, n.Term) else anchor
        with suppress(SymridgeError):
            lines = self._settler()(Claim(anchor, relation, link.right), head)
            if outcome := self.outcomes.passing(self._readings(link).of(lines)):
                return self._accepted(link, outcome)
        return None

    def give_up_on_name(self, link: Link, even_if_known: bool = False) -> None:
        """What a line that cannot be judged would have defined is not to be judged either."""
        if isinstance(link.head, n.Term) and names.is_name(link.head) and not link.before:
            with suppress(SymridgeError):
                symbol = names.named(self.text.interpretation.meaning(link.head).terms[0])
                defined = symbol in self.knowledge.context.definitions
                is_open = symbol and not (defined or names.is_usual(names.plain(symbol)))
                if symbol and (even_if_known or is_open or symbol not in self.seen):
                    self.knowledge = replace(
                        self.knowledge, opaque=self.knowledge.opaque | {symbol}
                    )

    def _readings(self, link: Link) -> Readings:
        return Readings(self.text, self.knowledge, link, self.scope.unpenalized)

    def _settler(self) -> Settler:
        example, context = self.knowledge.example, self.knowledge.context
        problem = frozenset(context.reached(each.term for each in self.knowledge.objectives))
        subjects = frozenset(s.left for s in self.text.steps if isinstance(s.left, n.Symbol))
        return Settler(
            self.text.interpretation,
            example.sizes,
            bool(example),
            context.definitions,
            problem,
            subjects,
        )

    def _refused(
        self, line: Line, lines: Sequence[Settled], outcome: Outcome, trial: Trial
    ) -> Ruling:
        ruling = ruling_on(line.link, outcome, self.text)
        if ruling.verdict == Verdict.UNCHECKED:
            return ruling
        self.knowledge = with_objective(line, self.knowledge)
        if cause := self._inherited(line, lines):
            return replace(ruling, verdict=Verdict.CARRIED, reason=CARRIED, cause=cause)
        if why := doubt(line, outcome.reading.attempt, self.after_a_claim, self.unused):
            return replace(ruling, verdict=Verdict.UNCHECKED, reason=why)
        self.mistakes.note_false(line)
        self.after_a_claim = True
        for definition in (each for each in self.defining if each.link.passage > line.link.passage):
            if own := slip_in_definition(line, lines, trial, definition, self._settler()):
                reason = "with this definition, the line that it explains is false"
                self.defining.remove(definition)
                self.blamed[definition.link] = replace(
                    ruling, link=definition.link, reason=reason, trial=own
                )
                return replace(
                    ruling, verdict=Verdict.CARRIED, reason=_DEFINED_WRONGLY, cause=definition.link
                )
        return replace(ruling, trial=trial)

    def _inherited(self, line: Line, lines: Sequence[Settled]) -> Link | None:
        """The wrong line that this one follows from."""
        deadline = thread_time() + MAX_JUDGING_SECONDS / 4
        for cause, world in self.mistakes.worlds(line):
            if self.outcomes.passing(Readings(self.text, world, line.link).of(lines)):
                return cause
            if thread_time() > deadline:
                self.mistakes.forget(cause)  # It would hold up each later line too.
                break
        return None

    def _may_reuse_a_letter(self, link: Link, written: Claim) -> bool:
        return not self.text.is_one_line and fits_otherwise(
            written, link, self.text, self.knowledge, self.nearby
        )

    def _misfit(self, link: Link, trial: Trial) -> Ruling:
        error = trial.misfit
        assert error is not None
        cause = self.mistakes.same_misfit(trial.claim, error.span)
        self.give_up_on_name(link)
        if cause:
            return Ruling(link, Verdict.CARRIED, CARRIED, cause=cause)
        self.mistakes.note_misfit(link, trial.claim, error.span)
        shapes = shapes_shown(symbols(*terms_of(trial.claim)), self.text)
        reason = f"the shapes do not fit: {error}"
        return Ruling(link, Verdict.WRONG, reason, shapes=shapes, marked=error.span, trial=trial)

    def _accepted(self, link: Link, outcome: Outcome) -> Ruling:
        self.knowledge, self.after_a_claim = outcome.reading.knowledge, True
        return ruling_on(link, outcome, self.text)

    def _granted(self, line: Line, premise: Premise) -> Ruling:
        premise = usable(line, premise)
        self.unused -= set(line.link.symbols)
        self.knowledge, self.defining = premise.knowledge, [*self.defining[-3:], line]
        shapes = shapes_shown(symbols(*terms_of(line.claim)), self.text)
        return Ruling(
            line.link, premise.verdict, premise.reason, line.settled.warnings, shapes=shapes
        )
