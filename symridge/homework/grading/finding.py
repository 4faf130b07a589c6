"""Finding the final answer to each numeric part among a student's statements."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symridge.homework.grading import wording
from symridge.homework.grading.answers import Answer, Answers, first_index, settle
from symridge.homework.grading.arithmetic import Arithmetic, agree, is_worked_out
from symridge.homework.grading.naming import (
    LEAST_SQUARES,
    RIDGE,
    Name,
    kinds_in,
    name_of,
    quantities_in,
)
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.task import Task, exact, term_of
from symridge.homework.grading.values import Value, is_a_point, values_in
from symridge.homework.key import Part
from symridge.terms import nodes as n
from symridge.terms.tree import symbols


class _Finder:
    def __init__(self, task: Task, statements: Sequence[Statement]) -> None:
        self.task, self.statements = task, statements
        self.found: list[Answer] = []
        self.result = Answers({part: [] for part in task.numeric})
        self.kinds: list[str] = []
        self.letter = ""
        self.is_fresh = False
        """Whether no answer has followed those words yet."""
        self.lettered: set[Statement] = set()
        """Answers that stand under the letter of their part."""
        self.arithmetic = Arithmetic(task.meanings)

    def read(self) -> Answers:
        for statement in self.statements:
            self._follow(statement)
            for value in values_in(statement, self.task):
                self._place(statement, value)
            self._copy_least_squares(statement)
        self._move_by_value()
        self._adopt_loose()
        for part in self.task.numeric:
            own = [answer for answer in self.found if answer.part is part]
            settle(own, self.task, self.statements, self.result)
        return self.result

    def _copy_least_squares(self, statement: Statement) -> None:
        """Under a budget that is not used up, θ̂ = θ̂_LS is the answer."""
        names, letter = list(map(name_of, statement.sides)), self.task.letter
        is_equation = all(sign.relation == "=" for sign in statement.signs)
        is_copy = {Name(letter), Name(letter, LEAST_SQUARES)} <= set(names[:2]) and is_equation
        if self.task.has_budget and is_copy and not wording.withholds(statement.before):
            for answer in list(self.found):
                if self.task.names[answer.part].label == LEAST_SQUARES:
                    (part, *_) = self.task.kin(Name(letter, RIDGE))
                    self.found.append(replace(answer, statement=statement, part=part))

    def _follow(self, statement: Statement) -> None:
        """Keep track of which part the text has turned to."""
        said = [
            kinds_in(words) for words in (*wording.sentences(statement.before), statement.after)
        ]
        kinds, letter = next(filter(None, said[::-1]), []), wording.part_letter(statement.before)
        if statement.head == self.task.penalty and (
            value := self.arithmetic.value(statement.sides[-1])
        ):
            kinds = [LEAST_SQUARES] if value[0, 0] == 0 else kinds
        if kinds or letter:
            self.kinds, self.letter, self.is_fresh = kinds, letter or self.letter, True

    def _cued(self, parts: list[Part]) -> list[Part]:
        """Those of the parts that the words lead to."""
        bases = {self.task.names[part].base for part in parts}
        for kinds in self.kinds, self.kinds[-1:]:
            named = [[p for b in bases for p in self.task.kin(Name(b, kind))] for kind in kinds]
            common = [part for part in parts if all(part in each for each in named)]
            if kinds and len(common) == 1:
                return common
            if lettered := [part for part in parts if part.label == self.letter]:
                return lettered
            if len(set(kinds)) > 1:
                break
        return []

    def _candidates(self, statement: Statement, value: Value) -> list[Part]:
        task = self.task
        if self._is_data(statement, value):
            return []
        if value.name and (kin := task.kin(value.name)):
            return kin
        sized = [part for part in task.numeric if len(part.exact) == len(value)]
        sentence = wording.last_sentence(statement.before) + statement.after
        bases = ["g"] if isinstance(statement.head, n.Derivative) else quantities_in(sentence)[-1:]
        letters = list(map(task.name, bases))
        named = [part for part in sized if task.names[part].base.strip("‖²") in letters]
        if value.name or any(map(symbols, statement.terms)):
            if named and not value.name and (bases == ["g"] or wording.equates(statement.before)):
                return named
            return [part for part in sized if len(value) > 1 and self._computes(statement, part)]
        if named:
            return named
        if kinds_in(sentence) or wording.names_coefficients(sentence):
            sized = [part for part in sized if part in task.kin(Name(task.letter))] or sized
        if is_a_point(value, task) and not wording.announces(statement.before):
            return []
        is_led_to = kinds_in(sentence) or wording.part_letter(sentence)
        if len(statement.sides) > 1 and len(value) > 1 and not is_led_to:
            return [part for part in sized if self._computes(statement, part)]
        is_short = wording.length(sentence) < 5
        return sized if wording.announces(sentence) or (is_led_to and is_short) else []

    def _is_data(self, statement: Statement, value: Value) -> bool:
        """Whether it only copies a vector, or an entry such as y₁, from the sheet."""
        if len(value) == 1 and statement.head in self.task.meanings:
            return agree(value.exact, self.arithmetic(statement.terms[0]))
        copied = (name for name, each in self.task.data.items() if agree(value.exact, each))
        wanted = (exact(part.exact) for part in self.task.numeric)
        return (
            len(value) > 1
            and not (value.name and value.name.label)
            and any(not self._is_offered(statement, value, name) for name in copied)
            and not any(agree(value.exact, each) for each in wanted)
        )

    def _is_offered(self, statement: Statement, value: Value, datum: n.Term) -> bool:
        """Whether it is called an answer, as ŷ or e, by a name that cannot be that of the datum."""
        task = self.task
        if not (value.name and task.kin(value.name)):
            bases = quantities_in(wording.last_sentence(statement.before))[-1:]
            is_said = not statement.signs and wording.equates(statement.before)
            return is_said and any(task.kin(Name(task.name(base))) for base in bases)
        is_asked = any(statement.head == term_of(part.name) for part in task.kin(value.name))
        return is_asked or value.name.base != (name_of(datum) or Name("")).base

    def _computes(self, statement: Statement, part: Part) -> bool:
        """Whether a formula in the statement comes to the part's true value."""
        values = map(self.arithmetic.value, statement.terms[:-1])
        return any(each is not None and agree(each, exact(part.exact)) for each in values)

    def _rival_of(self, statement: Statement, value: Value) -> Answer | None:
        """The answer that a value with no name is offered beside, as in "θ = … or …"."""
        if not self.found or self.task.kin(value.name) or not self._is_new(statement, value):
            return None
        if len(value) != len((last := self.found[-1]).value):
            return None
        is_next = self.statements[self.statements.index(statement) - 1] is last.statement
        is_listed = is_next and wording.is_blank(statement.before) and not statement.signs
        return last if is_listed or wording.hedges(statement.before) else None

    def _place(self, statement: Statement, value: Value) -> None:
        if last := self._rival_of(statement, value):
            is_hedged = wording.hedges(statement.before) or "\n" not in statement.before
            self.found.append(Answer(statement, value, last.part, last.start, is_hedged=is_hedged))
            return
        parts = self._candidates(statement, value)
        is_a_trial = self.is_fresh and self.kinds[-1:] == [LEAST_SQUARES]
        if parts and is_a_trial and not (value.name and value.name.label):
            # The unconstrained solution, on the way to another.
            has_own_part = any(name.label == LEAST_SQUARES for name in self.task.names.values())
            if not has_own_part and not agree(value.range, exact(parts[0].exact)):
                self.is_fresh = statement.head == self.task.penalty
                parts = []
        if not parts:
            self.result.loose.append((statement, value))
            return
        is_labelled = bool(value.name and value.name.label) and len(parts) == 1
        is_hedged = wording.hedges(statement.before)
        part = parts[0] if len(parts) == 1 else self._chosen(statement, value, parts, is_hedged)
        start = value.entry or 0
        if value.name and value.name.entry is not None and len(value) < len(part.exact):
            start = value.name.entry - first_index(self.task, self.statements, part)
        is_entry = len(value) == 1 and (value.entry, value.name and value.name.entry) != (
            None,
            None,
        )
        if start not in range(len(part.exact)) or not (is_entry or len(value) == len(part.exact)):
            self.result.loose.append((statement, value))
            return
        self.found.append(Answer(statement, value, part, start, is_labelled, is_hedged))
        if part.label == self.letter:
            self.lettered.add(statement)
        self.is_fresh &= start + len(value) < len(part.exact)

    def _chosen(self, statement: Statement, value: Value, parts: list[Part], hedged: bool) -> Part:
        last = self.found[-1] if self.found and self.found[-1].part in parts else None
        cued = self._cued(parts)
        is_in_passing = wording.length(wording.last_sentence(statement.before)) > 5
        computed = [part for part in parts if is_in_passing and self._computes(statement, part)]
        if cued and len(computed) == 1:
            return computed[0]
        if cued and self.is_fresh:
            return cued[0]
        completes = last and len(value) == len(last.value) == 1 and len(last.part.exact) > 1
        has_entry = completes and sum(a.part is last.part for a in self.found if last) % 2
        if last and (hedged or has_entry or wording.retracts(statement.before)):
            return last.part
        unlabelled = [part for part in parts if not self.task.names[part].label]
        return (cued or unlabelled or parts)[0]

    def _move_by_value(self) -> None:
        """Of two values called θ̂, one that is another part's is the answer to that part."""
        for group in list(self._groups())[::-1]:
            answer = group[0]
            if answer.is_labelled or any(each.is_hedged for each in group):
                continue
            rivals = [a for a in self.found if a.part is answer.part and a.contradicts(answer)]
            is_repeated = any(
                a.part is answer.part and a.start == answer.start and a is not answer
                for a in self.found
            )
            if not (rivals or is_repeated) or any(rival.is_hedged for rival in rivals):
                continue
            for part in self.task.kin(Name(self.task.names[answer.part].base)):
                fits = all(each.fits(part.exact) for each in group)
                is_meant = fits or (rivals and self._computes(answer.statement, part))
                is_open = bool(rivals) or part.exact == answer.part.exact
                if any(each.part is part for each in self.found):
                    is_open = bool(rivals)
                elif rivals and answer.statement in self.lettered:
                    is_open = fits and all(rival.is_labelled for rival in rivals)
                if part is not answer.part and is_meant and is_open:
                    for each in group:
                        each.part = part
                    break

    def _groups(self) -> Iterator[list[Answer]]:
        """θ₀ = … and θ₁ = … are one answer."""
        group: list[Answer] = []
        for answer in list(self.found):
            taken = {place for each in group for place in each.places}
            if group and (answer.part is not group[0].part or taken & set(answer.places)):
                yield group
                group = []
            group.append(answer)
        yield from [group] if group else []

    def _adopt_loose(self) -> None:
        """Nameless vectors are the answers if each is that of a part, in the order of the sheet."""
        empty = [part for part in self.task.numeric if all(a.part is not part for a in self.found)]
        vectors = [
            Answer(statement, value, part)
            for statement, value in self.result.loose
            for part in empty
            if len(value) == len(part.exact) > 1 and self._is_new(statement, value)
        ]
        right = [a for a in vectors if a.fits(a.part.exact) and not _is_an_iterate(a.value)]
        others = {a.statement for a in vectors if not is_a_point(a.value, self.task)}
        order = [empty.index(answer.part) for answer in right]
        if others <= {answer.statement for answer in right} and order == sorted(order):
            self.found += right
            adopted = {answer.statement for answer in right}
            self.result.loose = [each for each in self.result.loose if each[0] not in adopted]

    def _is_new(self, statement: Statement, value: Value) -> bool:
        """Whether it has no name, or one that the sheet does not know."""
        head = statement.head
        if not isinstance(head, n.Term) or is_worked_out(head):
            return True
        return value.name is not None and self.arithmetic.value(head) is None


def _is_an_iterate(value: Value) -> bool:
    """As θ⁽⁰⁾ is, which is on the way to an answer."""
    return bool(value.name and value.name.label.isdigit())


def answers_in(task: Task, statements: Sequence[Statement]) -> Answers:
    return _Finder(task, statements).read()
