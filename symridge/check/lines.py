"""Going through a text line by line, and ruling on each."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from time import thread_time

from symridge.check import defaults, names, wording
from symridge.check.blame import slip_in_definition
from symridge.check.doubts import doubt, is_fitted_line, only_at_zero
from symridge.check.examples import example_of
from symridge.check.implicit import spelled_out
from symridge.check.knowledge import Knowledge
from symridge.check.links import Link
from symridge.check.memory import Memory
from symridge.check.misfits import fits_otherwise
from symridge.check.mistakes import Mistakes
from symridge.check.objectives import extended, objective_in
from symridge.check.ordering import in_order, is_trailing_condition
from symridge.check.outcomes import Outcome, Outcomes
from symridge.check.premises import table
from symridge.check.premises.conditions import implied_lagrangian, stationary
from symridge.check.premises.consistency import usable
from symridge.check.premises.line import UNFOUNDED, Line, Premise
from symridge.check.premises.meanings import evident_meaning, gradient_after_words
from symridge.check.readings import Readings
from symridge.check.rulings import Attempt, Ruling, Trial
from symridge.check.settling import Settled, Settler
from symridge.check.understanding import Understanding
from symridge.check.wording import Says, mentions, says
from symridge.errors import ShapeError, SymridgeError
from symridge.inference import habits
from symridge.inference.statements import Cue
from symridge.limits import MAX_JUDGING_SECONDS
from symridge.notation.passages import Unreadable
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.build import bare, is_zero
from symridge.terms.claims import Claim, Fact
from symridge.terms.context import Context, terms_of
from symridge.terms.sizes import Shape
from symridge.terms.tree import symbols

_CARRIED = "this follows from an earlier wrong step, and is false because of it"
_DEFINED_WRONGLY = "this is false because of a slip in a definition that follows it"
_FITTED_LINE = "the terms of this fitted model do not match the coefficients"


class Lines:
    def __init__(
        self, text: Understanding, data: Mapping[str, n.Term], memory: Memory | None = None
    ) -> None:
        """With a `memory`, what the lines establish is kept for the later parts of the text."""
        self.text, self.memory = text, memory
        context = Context(text.interpretation.shapes, indices=text.interpretation.indices)
        self.knowledge = Knowledge(context, example=example_of(data, text))
        self.mistakes, self.outcomes = Mistakes(), Outcomes()
        self.seen: set[n.Symbol] = set()
        self.unused: set[n.Symbol] = set()
        """The symbols of the unchecked lines that open a chain, and so may say what they are."""
        self.nearby: set[n.Symbol] = set()
        """The symbols of the lines of this section whose shapes fit."""
        self.off_course: dict[Link, tuple[n.Term | None, Link]] = {}
        """For each link of a chain that has gone wrong: its last right side, and the wrong link."""
        self.defining: list[Line] = []
        self.blamed: dict[Link, Ruling] = {}
        """The latest given lines, and the rulings on those that a line before them shows wrong."""
        self.under_trailing_condition = self.just_supposed = False
        self.section, self.unpenalized, self.after_a_claim = 0, False, False

    def rulings(self) -> list[Ruling]:
        """On the part's own lines."""
        found, memory = [], self.memory
        for link in in_order(self.text.recalled):
            known = self.knowledge
            self._rule(link)
            if memory and link in memory.refuted:
                self.knowledge = known
            elif memory:
                memory.note(link, self.knowledge)
        self.after_a_claim |= self.text.part.start > 0
        for link in in_order(self.text.part.links):
            known = self.knowledge
            found.append(ruling := self._rule(link))
            if ruling and ruling.verdict == Verdict.UNCHECKED and not link.before:
                self.unused.update(link.symbols)
            if memory and ruling and ruling.verdict == Verdict.WRONG:
                memory.note_mistake(link)
            if memory and self.knowledge is not known:
                memory.note(link, self.knowledge)
        rulings = (self.blamed.get(ruling.link, ruling) for ruling in found if ruling)
        return sorted(rulings, key=lambda ruling: ruling.link.span)

    def _rule(self, link: Link) -> Ruling | None:
        self._move_on(link)
        if link.sign is None:
            return self._lone(link)
        if link in self.text.declarations:
            # μ ≠ 0 ends the case μ = 0.
            case = tuple(claim for claim in self.knowledge.case if claim.left != link.left)
            self.knowledge = replace(self.knowledge, case=case)
            if link in self.text.unfounded:
                return Ruling(link, Verdict.UNCHECKED, UNFOUNDED)
            return Ruling(link, Verdict.GIVEN, "a declaration")
        try:
            return self._in_chain(link)
        except SymridgeError as error:
            self._give_up_on_name(link)
            return Ruling(link, Verdict.UNCHECKED, str(error), marked=error.span)
        except (ArithmeticError, LookupError, ValueError) as error:  # The other lines still count.
            reason = f"symridge itself failed on this step, with {type(error).__name__}"
            return Ruling(link, Verdict.UNCHECKED, reason)

    def _move_on(self, link: Link) -> None:
        """End the assumptions of a section, and a case once the text has left it."""
        if link.section > self.section and self.after_a_claim:
            known = self.knowledge
            inputs = known.context.reached(objective.term for objective in known.objectives)
            opaque = frozenset(
                s for s in known.opaque if names.stands_for_something(s) or s in inputs
            )
            self.knowledge = replace(self.knowledge, assumed=(), case=(), opaque=opaque)
        if link.section > self.section:
            self.nearby = set()
        self.section = max(self.section, link.section)
        if link.sign is None or link.before:
            return
        case = self.knowledge.case
        if case and mentions(link.words, Says.IN_GENERAL) and not self.under_trailing_condition:
            case = ()
        elif (
            case
            and wording.starts_afresh(link)
            and Cue.CASE not in link.cues
            and not self.just_supposed
            and not self.under_trailing_condition
        ):
            case = tuple(claim for claim in case if not is_zero(claim.right))
        self.knowledge = (
            replace(self.knowledge, case=case) if case != self.knowledge.case else self.knowledge
        )
        self.under_trailing_condition = is_trailing_condition(link)
        self.just_supposed = Cue.ASSUME in link.cues
        self.unpenalized = wording.is_unpenalized(link.words, self.unpenalized)
        if (
            self.unpenalized
            and link.claim
            and not set(symbols(*terms_of(link.claim))).isdisjoint(symbols(*self.text.penalties))
        ):
            self.unpenalized = False

    def _readings(self, link: Link) -> Readings:
        return Readings(self.text, self.knowledge, link, self.unpenalized)

    def _settler(self) -> Settler:
        example, definitions = self.knowledge.example, self.knowledge.context.definitions
        return Settler(self.text.interpretation, example.sizes, bool(example), definitions)

    def _lone(self, link: Link) -> Ruling | None:
        """A term by itself is no step, but may be the objective."""
        term = link.right
        if isinstance(term, Unreadable):
            return None if link.formula.inline else _unread(link, term)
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
                return self._ruling(link, outcome) if outcome else None
            known = next((o for o in self.knowledge.objectives if o.term == body), None)
            if objective := known or objective_in(body, body, readings.context, variables):
                self.knowledge = self.knowledge.minimising(objective)
                self.seen.update(symbols(body))
                self.nearby.update(symbols(body))
        return None

    def _give_up_on_name(self, link: Link, even_if_known: bool = False) -> None:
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

    def _in_chain(self, link: Link) -> Ruling | None:
        anchor, cause = (
            self.off_course.get(link.before, (None, None)) if link.before else (None, None)
        )
        if isinstance(link.right, Unreadable):
            self._give_up_on_name(link)
            left = link.left if isinstance(link.left, n.Term) else None
            self.off_course[link] = (anchor, cause) if cause else (left, link)
            return _unread(link, link.right)
        if link.claim is None:
            assert isinstance(link.left, Unreadable)
            unread = (
                replace(link.left, cause="the side before it could not be read")
                if link.before
                else link.left
            )
            return self._right_again(link, anchor) or _unread(link, unread)
        if (written := spelled_out(link.claim, link, self.text, self.knowledge)) is None:
            return None
        ruling = self._judged(link, written)
        if cause is None or isinstance(cause.right, Unreadable):
            if ruling.verdict in (Verdict.WRONG, Verdict.CARRIED):
                self.off_course[link] = written.left, ruling.cause or link
            return ruling
        if ruling.verdict != Verdict.GIVEN and (again := self._right_again(link, anchor)):
            self.mistakes.forget(link)
            return again
        self.off_course[link] = anchor, cause
        inherits_misfit = ruling.is_misfit and any(
            m[0] is link.before for m in self.mistakes.misfits
        )
        if ruling.verdict.passed or inherits_misfit:
            return replace(
                ruling, verdict=Verdict.CARRIED, reason=_CARRIED, cause=cause, trial=None
            )
        return ruling

    def _right_again(self, link: Link, anchor: n.Term | None) -> Ruling | None:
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

    def _judged(self, link: Link, written: Claim) -> Ruling:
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
                self._give_up_on_name(link, even_if_known=True)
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
        if outcome.reading.at_solution and (why := only_at_zero(line, outcome)):
            return Ruling(link, Verdict.UNCHECKED, why)
        self.mistakes.note_sound(written)
        ruling = self._accepted(link, outcome)
        if meant:
            self.knowledge = self.knowledge.defining(meant[0], line.claim.right)
        elif outcome.reading.at_solution:
            self._note_least_squares(line)
        self._note_objective(line)
        return ruling

    def _note_least_squares(self, line: Line) -> None:
        """θ̂_LS keeps the formula that was right for it without the penalty."""
        name, body, context = line.claim.left, line.claim.right, self.knowledge.context
        if (
            isinstance(name, n.Symbol)
            and line.claim.relation == "="
            and names.is_least_squares(name)
            and name not in context.definitions
            and {name, names.plain(name)}.isdisjoint(context.reached([body]))
        ):
            self.knowledge = self.knowledge.defining(bare(name), body)

    def _note_objective(self, line: Line) -> None:
        """What has just been differentiated is what "set this to zero" will refer to."""
        match line.head:
            case n.Derivative(body, (n.Symbol() | n.Entry() as variable,)):
                unknown = names.named(variable)
                known = next((o for o in self.knowledge.objectives if o.term == body), None)
                whole = isinstance(body, n.Symbol | n.Add) or not (
                    isinstance(body, n.Multiply) or line.runs
                )
                if (
                    unknown
                    and (objective := objective_in(body, body, line.context, (unknown,)))
                    and (known or whole)
                ):
                    self.knowledge = self.knowledge.minimising(extended(known, objective))

    def _refused(
        self, line: Line, lines: Sequence[Settled], outcome: Outcome, trial: Trial
    ) -> Ruling:
        ruling = self._ruling(line.link, outcome)
        if ruling.verdict == Verdict.UNCHECKED:
            return ruling
        self._note_objective(line)
        if cause := self._inherited(line, lines):
            return replace(ruling, verdict=Verdict.CARRIED, reason=_CARRIED, cause=cause)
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
        self._give_up_on_name(link)
        if cause:
            return Ruling(link, Verdict.CARRIED, _CARRIED, cause=cause)
        self.mistakes.note_misfit(link, trial.claim, error.span)
        shapes = self._shapes(symbols(*terms_of(trial.claim)))
        reason = f"the shapes do not fit: {error}"
        return Ruling(link, Verdict.WRONG, reason, shapes=shapes, marked=error.span, trial=trial)

    def _shapes(self, involved: Sequence[n.Symbol]) -> dict[n.Symbol, Shape]:
        shapes = self.text.interpretation.shapes
        own = (
            s
            for s in involved
            if s in shapes and not defaults.is_hidden(s) and not s.sub.endswith(habits.MEMBER)
        )
        return {bare(symbol): shapes[symbol] for symbol in own}

    def _ruling(self, link: Link, outcome: Outcome) -> Ruling:
        judgement, reading = outcome.judgement, outcome.reading

        def is_shown(fact: Fact) -> bool:
            imposed = reading.at_solution and isinstance(fact, Claim) and fact.relation == "="
            return not imposed and not any(map(defaults.is_hidden, symbols(*terms_of(fact))))

        reached = reading.attempt.context.reached(terms_of(reading.attempt.claim))
        shown = [
            *filter(is_shown, judgement.facts),
            *(mean for mean in self.text.means if mean.left in reached),
        ]
        habitual = set(reading.habits) - set(self.text.facts_at(link.passage))
        where = "at the solution: " if outcome.passed and reading.at_solution else ""
        return Ruling(
            link,
            judgement.verdict,
            where + judgement.reason,
            reading.line.warnings + (reading.notes if outcome.passed else ()),
            judgement.conditions,
            tuple(fact for fact in shown if fact not in habitual),
            tuple(fact for fact in shown if fact in habitual),
            self._shapes(reached),
        )

    def _accepted(self, link: Link, outcome: Outcome) -> Ruling:
        self.knowledge, self.after_a_claim = outcome.reading.knowledge, True
        return self._ruling(link, outcome)

    def _granted(self, line: Line, premise: Premise) -> Ruling:
        premise = usable(line, premise)
        self.unused -= set(line.link.symbols)
        self.knowledge, self.defining = premise.knowledge, [*self.defining[-3:], line]
        shapes = self._shapes(symbols(*terms_of(line.claim)))
        return Ruling(
            line.link, premise.verdict, premise.reason, line.settled.warnings, shapes=shapes
        )


def _unread(link: Link, side: Unreadable) -> Ruling:
    return Ruling(link, Verdict.UNCHECKED, side.cause, marked=side.span)
