"""The order in which lines are judged: as written, but "where H = …" and "if λ = 0" before the
formulas that they come after."""

from collections.abc import Sequence

from symridge.check import names
from symridge.check.links import Link
from symridge.check.wording import Opens, opens
from symridge.inference import habits
from symridge.inference.statements import Cue
from symridge.terms import nodes as n


def in_order(links: Sequence[Link]) -> list[Link]:
    order: list[Link] = []
    start, explaining, inline = 0, False, False
    earlier: set[n.Symbol] = set()
    for link in links:
        if link.sign and not link.before:
            listing = explaining and opens(link, Opens.NEXT_ITEM) and link.formula.inline == inline
            explaining, inline = opens(link, Opens.AFTERTHOUGHT) or listing, link.formula.inline
        announced = explaining or link.formula.aside
        if is_trailing_condition(link) and order and order[-1].sign:
            chain = [place for place in range(start, len(order)) if order[place] is order[-1].first]
            order.insert(next(iter(chain), start), link)
        elif _explains(link, order[start:], earlier, announced):
            order.insert(start, link)
            start += 1
        else:
            if link.sign and link.words.strip() and not (announced or link.before):
                earlier.update(_symbols(order[start:]))
                start = len(order)
            order.append(link)
    return order


def is_trailing_condition(link: Link) -> bool:
    return Cue.CASE in link.cues and link.formula.inline and opens(link, Opens.CONDITION)


def _symbols(links: Sequence[Link]) -> list[n.Symbol]:
    """With α for αᵢ too."""
    found = [symbol for link in links for symbol in link.symbols]
    return found + [n.Symbol(s.name, accent=s.accent) for s in found if s.sub in ("i", "j")]


def _explains(link: Link, host: Sequence[Link], earlier: set[n.Symbol], announced: bool) -> bool:
    """Whether it defines a name that the formulas before it use. Without a word such as "where",
    those formulas must have brought the name in."""
    head = link.head
    if link.sign is None or link.sign.relation not in ("=", ":=") or Cue.CASE in link.first.cues:
        return False
    if not isinstance(head, n.Term) or not names.is_name(head):
        return False
    name = names.written_name(head.term if isinstance(head, n.Prime) else head)
    if not isinstance(name, n.Symbol) or name in map(n.Symbol, habits.UNKNOWNS[:3]):
        return False
    if (
        name.name in habits.UNKNOWNS[:3]
        and names.must_be_the_solution(name)
        and names.plain(name) in earlier
    ):
        return False
    used = [each for each in host if name in _symbols([each])]
    if not used or any(
        isinstance(each.left, n.Term) and names.written_name(each.left) == name for each in host
    ):
        return False
    if (
        isinstance(first := used[0].left, n.Symbol)
        and first.name in habits.UNKNOWNS[:3]
        and not habits.is_capital(name)
    ):
        # In θ = Xᵀα, it is α that is being solved for.
        solved_for = name.name in (r"\alpha", "a") and isinstance(used[0].right, n.Multiply)
        return announced and not solved_for
    likely = habits.is_capital(name) or (link.formula.inline and bool(link.first.cues))
    return announced or (likely and name not in earlier and not names.is_usual(names.plain(name)))
