"""Putting the readings of a line to the judge, without trying twice what is hopeless."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from time import thread_time

from symridge.check.readings import Reading
from symridge.check.rulings import Attempt
from symridge.errors import SymridgeError
from symridge.limits import MAX_JUDGING_SECONDS
from symridge.proof.judge import judge
from symridge.proof.verdict import Judgement, Verdict
from symridge.terms.claims import Claim
from symridge.terms.context import terms_of

_NO_INSTANCE = "symridge found no numbers"
_TOO_SLOW = Judgement(Verdict.UNCHECKED, "this takes too long to evaluate")


@dataclass(frozen=True)
class Outcome:
    judgement: Judgement
    reading: Reading

    @property
    def passed(self) -> bool:
        return self.judgement.verdict.passed


@dataclass
class Outcomes:
    _hopeless: dict[frozenset[Claim], Judgement] = field(default_factory=dict)
    """Equations for which no instance was found, after a search that can take a second."""

    def best(self, readings: Iterable[Reading]) -> Outcome | None:
        """The first reading that passes; otherwise one that is undecided, or else the last."""
        worst, deadline = None, thread_time() + MAX_JUDGING_SECONDS
        for reading in readings:
            if worst and thread_time() > deadline:
                return replace(worst, judgement=_TOO_SLOW)
            outcome = Outcome(self._judge(reading.attempt), reading)
            if outcome.passed:
                return outcome
            if worst is None or worst.judgement.verdict != Verdict.UNCHECKED:
                worst = outcome
        return worst

    def passing(self, readings: Iterable[Reading]) -> Outcome | None:
        with suppress(SymridgeError):
            if (outcome := self.best(readings)) and outcome.passed:
                return outcome
        return None

    def _judge(self, attempt: Attempt) -> Judgement:
        for equations, judgement in self._hopeless.items():
            if equations.issubset(attempt.context.facts) and equations <= _equations(attempt):
                return judgement
        judgement = judge(attempt.claim, attempt.context)
        if judgement.reason.startswith(_NO_INSTANCE) and (equations := _equations(attempt)):
            self._hopeless[equations] = judgement
        return judgement


def _equations(attempt: Attempt) -> frozenset[Claim]:
    facts = attempt.context.about(*terms_of(attempt.claim))[0].facts
    return frozenset(fact for fact in facts if isinstance(fact, Claim) and fact.relation == "=")
