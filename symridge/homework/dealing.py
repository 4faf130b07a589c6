"""Giving each student numbers whose answers nobody else has."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from symridge.errors import SymridgeError
from symridge.homework.dice import Dice
from symridge.homework.posing import Drawn
from symridge.homework.questions import question_type
from symridge.homework.spec import Spec

_MOST_THROWS = 100_000
"""In one draw, until the numbers suit paper."""

_MOST_DRAWS, _MOST_FAILURES = 100, 3
"""A type is used up once this many students in a row have found no new answer in so many draws."""


@dataclass(frozen=True)
class Dealer:
    spec: Spec
    seed: str

    def drawn(self, id: str, place: int, draw: int) -> Drawn:
        """It does not depend on other students, nor on the questions of other types."""
        name, brief = self.spec.items[place].type, self.spec.brief(place)
        repeat = [item.type for item in self.spec.items[:place]].count(name)
        dice, kind = Dice(self.seed, id, name, repeat, draw), question_type(name)
        for _ in range(_MOST_THROWS):
            if (drawn := kind.draw(dice, brief)) is not None:
                return drawn
        raise SymridgeError(f"Question {place + 1}: with these options, no numbers suit paper.")

    def deal(
        self, ids: Sequence[str], kept: Mapping[str, Sequence[int]]
    ) -> tuple[dict[str, list[int]], list[int]]:
        """The draw of each student for each question, and each question's count of answers.

        A student keeps the first draw unless one who is `kept`, or whose id sorts earlier, has
        its answer.
        """
        order = sorted(ids, key=lambda id: (id not in kept, len(id), id))
        draws: dict[str, list[int]] = {id: [] for id in order}
        on_sheet: dict[tuple[str, str], set[Hashable]] = {}
        counts = []
        for place, item in enumerate(self.spec.items):
            taken: set[Hashable] = set()
            failures = 0
            for id in order:
                own = on_sheet.setdefault((id, item.type), set())
                if id in kept:
                    found = kept[id][place], self.drawn(id, place, kept[id][place]).answer
                else:
                    new = failures < _MOST_FAILURES and self._avoiding(id, place, taken, own)
                    failures = 0 if new else failures + 1
                    found = (
                        new
                        or self._avoiding(id, place, own)
                        or (0, self.drawn(id, place, 0).answer)
                    )
                draws[id].append(found[0])
                taken.add(found[1])
                own.add(found[1])
            counts.append(len(taken))
        return draws, counts

    def _avoiding(self, id: str, place: int, *used: set[Hashable]) -> tuple[int, Hashable] | None:
        for draw in range(_MOST_DRAWS):
            answer = self.drawn(id, place, draw).answer
            if not any(answer in answers for answers in used):
                return draw, answer
        return None
