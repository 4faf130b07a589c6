"""Going through a text line by line, and following each chain past a slip."""

from collections.abc import Mapping
from dataclasses import replace

from symridge.check.examiner import CARRIED, Examiner
from symridge.check.implicit import spelled_out
from symridge.check.links import Link
from symridge.check.memory import Memory
from symridge.check.ordering import in_order
from symridge.check.premises.line import UNFOUNDED
from symridge.check.rulings import Ruling
from symridge.check.understanding import Understanding
from symridge.errors import SymridgeError
from symridge.notation.passages import Unreadable
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n


class Lines:
    def __init__(
        self, text: Understanding, data: Mapping[str, n.Term], memory: Memory | None = None
    ) -> None:
        """With a `memory`, what the lines establish is kept for the later parts of the text."""
        self.text, self.memory, self.examiner = text, memory, Examiner(text, data, memory)
        self.off_course: dict[Link, tuple[n.Term | None, Link]] = {}
        """For each link of a chain that has gone wrong: its last right side, and the wrong link."""

    def rulings(self) -> list[Ruling]:
        """On the part's own lines."""
        examiner = self.examiner
        found, memory = [], self.memory
        for link in in_order(self.text.recalled):
            known = examiner.knowledge
            self._rule(link)
            if memory and link in memory.refuted:
                examiner.knowledge = known
            elif memory:
                memory.note(link, examiner.knowledge)
        examiner.after_a_claim |= self.text.part.start > 0
        for link in in_order(self.text.part.links):
            known = examiner.knowledge
            found.append(ruling := self._rule(link))
            if ruling and ruling.verdict == Verdict.UNCHECKED and not link.before:
                examiner.unused.update(link.symbols)
            if memory and ruling and ruling.verdict == Verdict.WRONG:
                memory.note_mistake(link)
            if memory and examiner.knowledge is not known:
                memory.note(link, examiner.knowledge)
        rulings = (examiner.blamed.get(ruling.link, ruling) for ruling in found if ruling)
        return sorted(rulings, key=lambda ruling: ruling.link.span)

    def _rule(self, link: Link) -> Ruling | None:
        examiner = self.examiner
        examiner.move_to(link)
        if link.sign is None:
            if isinstance(link.right, Unreadable):
                return None if link.formula.inline else _unread(link, link.right)
            return examiner.lone(link, link.right)
        if link in self.text.declarations:
            # μ ≠ 0 ends the case μ = 0.
            case = tuple(claim for claim in examiner.knowledge.case if claim.left != link.left)
            examiner.knowledge = replace(examiner.knowledge, case=case)
            if link in self.text.unfounded:
                return Ruling(link, Verdict.UNCHECKED, UNFOUNDED)
            return Ruling(link, Verdict.GIVEN, "a declaration")
        try:
            return self._in_chain(link)
        except SymridgeError as error:
            examiner.give_up_on_name(link)
            return Ruling(link, Verdict.UNCHECKED, str(error), marked=error.span)
        except (ArithmeticError, LookupError, ValueError) as error:  # The other lines still count.
            reason = f"symridge itself failed on this step, with {type(error).__name__}"
            return Ruling(link, Verdict.UNCHECKED, reason)

    def _in_chain(self, link: Link) -> Ruling | None:
        examiner = self.examiner
        anchor, cause = (
            self.off_course.get(link.before, (None, None)) if link.before else (None, None)
        )
        if isinstance(link.right, Unreadable):
            examiner.give_up_on_name(link)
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
            return examiner.right_again(link, anchor) or _unread(link, unread)
        if (written := spelled_out(link.claim, link, self.text, examiner.knowledge)) is None:
            return None
        ruling = examiner.judged(link, written)
        if cause is None or isinstance(cause.right, Unreadable):
            if ruling.verdict in (Verdict.WRONG, Verdict.CARRIED):
                self.off_course[link] = written.left, ruling.cause or link
            return ruling
        if ruling.verdict != Verdict.GIVEN and (again := examiner.right_again(link, anchor)):
            examiner.mistakes.forget(link)
            return again
        self.off_course[link] = anchor, cause
        inherits_misfit = ruling.is_misfit and any(
            m[0] is link.before for m in examiner.mistakes.misfits
        )
        if ruling.verdict.passed or inherits_misfit:
            return replace(ruling, verdict=Verdict.CARRIED, reason=CARRIED, cause=cause, trial=None)
        return ruling


def _unread(link: Link, side: Unreadable) -> Ruling:
    return Ruling(link, Verdict.UNCHECKED, side.cause, marked=side.span)
