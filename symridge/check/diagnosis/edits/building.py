"""What the edits share."""

from collections.abc import Callable, Iterator
from itertools import combinations

from symridge.check.diagnosis.scene import Edit, Scene, Site, product
from symridge.terms import nodes as n
from symridge.terms.build import TWO, UNITY, factors, rational

type Edits = Iterator[Edit]
type Undoing = Callable[[Site, Scene], Edits]

HALF, IDENTITY = n.Divide(UNITY, TWO), n.Symbol("I")
_LONGEST_RUN = 4


def runs_in(term: n.Term, shortest: int = 2) -> Iterator[tuple[tuple[n.Term, ...], ...]]:
    """Each run of neighbouring factors, with those before and after it."""
    parts = term.factors if isinstance(term, n.Multiply) else ()
    for start, end in combinations(range(len(parts) + 1), 2):
        if shortest <= end - start <= _LONGEST_RUN or end - start == len(parts):
            yield parts[:start], parts[start:end], parts[end:]


def is_operand(site: Site) -> bool:
    """Whether a mark such as an inverse could have been left off it."""
    return not isinstance(site.term, n.Number | n.Negate | n.Multiply) and site.term != IDENTITY


def transposed(term: n.Term, scene: Scene) -> n.Term:
    if isinstance(term, n.Transpose | n.Prime):
        return term.term
    return term if scene.is_scalar(term) or term == IDENTITY else n.Transpose(term)


def times(term: n.Term, factor: n.Term, place: int | None = None) -> n.Term:
    """With the factor behind the sign: at `place`, or where a scalar would be written."""
    if isinstance(term, n.Negate):
        return n.Negate(times(term.term, factor, place))
    parts = written_factors(term)
    match parts, factor:
        case [n.Number() as number, *rest], _ if factor in (TWO, HALF):
            scaled = rational(number.value * 2 if factor == TWO else number.value / 2)
            return product(*([] if scaled == UNITY else [scaled]), *rest)
        case [n.Divide(top, bottom) as first, *rest], n.Divide(n.Number("1"), divisor):
            return product(n.Divide(top, times(bottom, divisor), slash=first.slash), *rest)
        case [n.Divide(top, bottom) as first, *rest], _ if place is None and factor != bottom:
            return product(n.Divide(times(top, factor), bottom, slash=first.slash), *rest)
    if place is None:
        place = int(bool(parts) and isinstance(parts[0], n.Number))
    return product(*parts[:place], factor, *parts[place:])


def written_factors(term: n.Term) -> list[n.Term]:
    return [term] if term.brackets else [part for part in factors(term) if part != UNITY]


def summed(parts: list[n.Term]) -> n.Term:
    return parts[0] if len(parts) == 1 else n.Add(tuple(parts))
