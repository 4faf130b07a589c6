"""Which part of each line is new, for a slide to highlight."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby

from symridge.document.model import Argument, Block, Display, Heading, Line
from symridge.notation.boxes import Box, Fence, Joint, Scripts, Stressed, items_of, row
from symridge.notation.layout import layout
from symridge.terms.nodes import Term

_SUM_COST = 2
"""The joints between summands, and all looser ones, break for this or less."""


def stressed_sides(blocks: Iterable[Block]) -> dict[Line, Box]:
    """The right-hand side of each line that rewrites an earlier one, with its change marked."""
    found: dict[Line, Box] = {}
    latest: dict[Term | None, Box] = {}
    subject = None
    for block in blocks:
        if isinstance(block, Heading) and block.major:
            latest.clear()
        display = block.display if isinstance(block, Argument) else block
        if not isinstance(display, Display):
            continue
        for line in display.lines:
            subject, now = line.left or subject, layout(line.right)
            if subject in latest and line.relation == "=" and not display.flowing:
                found[line] = _marked(latest[subject], now) or now
            latest[subject] = now
    return found


def _summands(box: Box) -> list[Box]:
    """The summands and the signs between them."""
    runs = groupby(items_of(box), lambda item: isinstance(item, Joint) and item.cost <= _SUM_COST)
    return [row(*run) for _, run in runs]


def _marked(old: Box, new: Box) -> Box | None:
    """None if nothing of the old is left, as a mark on all of it would single out nothing."""
    match old, new:
        case Fence(), Fence() if old.brackets == new.brackets:
            return replace(new, inner=_marked(old.inner, new.inner) or Stressed(new.inner))
        case Scripts(), Scripts(Fence()) if (old.sub, old.sup) == (new.sub, new.sup):
            return (base := _marked(old.base, new.base)) and replace(new, base=base)
    if len(_summands(new)) > 1:
        return _compared(_summands(old), _summands(new))
    is_product = len(items_of(new)) > 1 and len(_summands(old)) == 1
    return _compared(items_of(old), items_of(new)) if is_product else None


def _compared(old: Sequence[Box], new: Sequence[Box]) -> Box | None:
    """Operands are matched without the signs between them, which agree only by chance."""
    before = [box for box in old if not isinstance(box, Joint)]
    places = [at for at, box in enumerate(new) if not isinstance(box, Joint)]
    parts, is_related = list(new), False
    matcher = SequenceMatcher(None, before, [new[at] for at in places], autojunk=False)
    for edit, start, end, first, last in matcher.get_opcodes():
        is_related |= edit == "equal"
        for offset, at in enumerate(places[first:last] if edit != "equal" else ()):
            is_paired = end - start == last - first
            inside = _marked(before[start + offset], new[at]) if is_paired else None
            parts[at] = inside or Stressed(new[at])
            is_related |= inside is not None
    return row(*_merged(parts)) if is_related else None


def _merged(parts: Sequence[Box]) -> Iterator[Box]:
    """Neighbouring factors under one mark."""
    run: list[Box] = []
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        links = isinstance(part, Joint) and part.cost > _SUM_COST
        if isinstance(part, Stressed):
            run.append(part.inner)
        elif run and links and isinstance(following, Stressed):
            run.append(part)
        else:
            yield from [Stressed(row(*run))] if run else []
            run = []
            yield part
    yield from [Stressed(row(*run))] if run else []
