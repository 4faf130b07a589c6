"""The one usual fact under which a wrong step would hold."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice

from symridge.check.checker import rule_on
from symridge.check.diagnosis.patience import in_time
from symridge.check.diagnosis.result import Proviso
from symridge.check.reading.source import read_source
from symridge.check.rulings import Attempt, Ruling
from symridge.document.model import say
from symridge.errors import SymridgeError
from symridge.inference.statements import Kind, Shaped, Statement
from symridge.notation.latex import to_latex
from symridge.proof.judge import is_vacuous, judge, seems_true
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.build import ZERO, bare, factors, multiply
from symridge.terms.claims import Claim, Has, Moments, Property
from symridge.terms.context import Context, size_term, terms_of
from symridge.terms.sizes import SCALAR, Shape
from symridge.terms.tree import symbols, walk

type Suppositions = Iterator[tuple[Proviso, Context]]
type Supposing = Callable[[Attempt, list[n.Symbol]], Suppositions]

NO_PENALTY = "penalty taken as 0"
_MOST_TRIED = 40
_INSTANCES = 4


def _is_square(shape: Shape) -> bool:
    return shape.is_matrix and shape.is_square


def _is_oblong(shape: Shape) -> bool:
    return shape.is_matrix and not shape.is_square


def _having(
    fits: Callable[[Shape], bool], wanted: Property, name: str, wording: str = ""
) -> Supposing:
    """The property for each symbol of that shape in turn, and then for all of them."""

    def suppositions(attempt: Attempt, letters: list[n.Symbol]) -> Suppositions:
        context = attempt.context
        chosen = [s for s in letters if fits(context.shapes.get(s, SCALAR))]
        chosen = [symbol for symbol in chosen if wanted not in context.properties(symbol)]
        for group in [*([symbol] for symbol in chosen), *([chosen] if len(chosen) == 2 else [])]:
            subject = (group[0], " and ", group[1]) if len(group) == 2 else (group[0],)
            proviso = Proviso(name, (*subject, " " + (wording or f"were {wanted}")))
            yield proviso, context.assuming(*(Has(symbol, wanted) for symbol in group))

    return suppositions


def _commuting(attempt: Attempt, letters: list[n.Symbol]) -> Suppositions:
    context = attempt.context
    for a, b in combinations([s for s in letters if _is_square(context.shapes.get(s, SCALAR))], 2):
        if context.shapes[a] == context.shapes[b]:
            proviso = Proviso("commuting", say("{a} and {b} commuted", a=a, b=b))
            yield proviso, context.assuming(Claim(multiply(a, b), "=", multiply(b, a)))


def _square(attempt: Attempt, letters: list[n.Symbol]) -> Suppositions:
    context = attempt.context
    for symbol in letters:
        if _is_oblong(shape := context.shapes.get(symbol, SCALAR)):
            same = Claim(size_term(shape.rows), "=", size_term(shape.columns))
            sizes = set(symbols(same.left, same.right))
            facts = tuple(fact for fact in context.facts if set(symbols(*terms_of(fact))) != sizes)
            yield _were_square(symbol), replace(context, facts=(*facts, same))


def _were_square(symbol: n.Symbol) -> Proviso:
    return Proviso("square", say("{matrix} were square", matrix=symbol))


def _mean_zero(attempt: Attempt, letters: list[n.Symbol]) -> Suppositions:
    context = attempt.context
    for fact in context.facts:
        if isinstance(fact, Moments) and fact.symbol in letters:
            shape = context.shapes.get(fact.symbol, SCALAR)
            centred = replace(fact, mean=ZERO if shape.is_scalar else n.Zero(shape))
            proviso = Proviso("mean zero", say("{symbol} had mean zero", symbol=fact.symbol))
            yield proviso, context.without(fact).assuming(centred)


def _no_penalty(attempt: Attempt, letters: list[n.Symbol]) -> Suppositions:
    """λ, or whatever scalar is added to a diagonal."""
    context = attempt.context
    known = [*context.definitions.values(), *(t for fact in context.facts for t in terms_of(fact))]
    sums = (
        t for term in (*known, *terms_of(attempt.claim)) for t in walk(term) if isinstance(t, n.Add)
    )
    shifts = [t for each in sums for t in each.terms if isinstance(factors(t)[-1], n.Identity)]
    for symbol in letters:
        is_penalty = symbol.name == r"\lambda" or symbol in symbols(*shifts)[:1]
        if is_penalty and context.shapes.get(symbol, SCALAR).is_scalar:
            facts = tuple(fact for fact in context.facts if symbols(*terms_of(fact)) != [symbol])
            proviso = Proviso(NO_PENALTY, (Claim(symbol, "=", ZERO),))
            yield proviso, replace(context, facts=facts).defining(symbol, ZERO)


MILD = (
    _having(lambda shape: shape.is_scalar, Property.POSITIVE, "positive"),
    _having(_is_square, Property.SYMMETRIC, "symmetric"),
    _commuting,
    _having(_is_oblong, Property.FULL_COLUMN_RANK, "full column rank", "had full column rank"),
    _having(_is_oblong, Property.FULL_ROW_RANK, "full row rank", "had full row rank"),
    _square,
    _having(_is_square, Property.POSITIVE_SEMIDEFINITE, "positive semidefinite"),
    _having(_is_square, Property.POSITIVE_DEFINITE, "positive definite"),
    _mean_zero,
)
DRASTIC = (
    _having(_is_square, Property.ORTHOGONAL, "orthogonal"),
    _no_penalty,
    _having(_is_oblong, Property.ORTHONORMAL_COLUMNS, "orthonormal", "had orthonormal columns"),
    _having(_is_square, Property.DIAGONAL, "diagonal"),
    _having(_is_square, Property.IDEMPOTENT, "idempotent"),
    _having(lambda shape: shape.is_matrix or shape.is_column, Property.CENTRED, "centred"),
    _having(lambda shape: shape.is_column, Property.UNIT, "unit length", "had length 1"),
)
"""Facts that would excuse many a plain slip, and so are named only where none was found."""


def proviso_for(attempt: Attempt, kinds: Sequence[Supposing]) -> Proviso | None:
    claim = attempt.claim
    context, involved = attempt.context.about(claim.left, claim.right)
    unknown = {*context.definitions, *context.indices, *context.unknowns}
    letters = [bare(symbol) for symbol in involved if symbol not in unknown]
    suppositions = (each for kind in kinds for each in kind(Attempt(claim, context), letters))
    for proviso, supposed in in_time(islice(suppositions, _MOST_TRIED)):
        holds = seems_true(claim, supposed, _INSTANCES) and _is_sure(proviso, claim, supposed)
        if holds and not is_vacuous(claim, supposed):
            return proviso
    return None


def _is_sure(proviso: Proviso, claim: Claim, context: Context) -> bool:
    """A step that is only tested may still fail at the counterexample, unless that is oblong."""
    verdict = judge(claim, context).verdict
    return verdict.passed and (verdict != Verdict.TESTED or proviso.name == "square")


def proviso_for_misfit(claim: Claim, ruling: Ruling) -> Proviso | None:
    """A line whose shapes clash has no meaning here, so it is read anew with a square matrix."""
    facts = [fact for fact in ruling.facts if isinstance(fact, Has)]
    for symbol in symbols(claim.left, claim.right):
        if _is_oblong(shape := ruling.shapes.get(symbol, SCALAR)) and shape.columns.names:
            with suppress(SymridgeError):
                given: list[Statement] = [*_squared(ruling.shapes, shape), *facts]
                rulings = rule_on(read_source(rf"\[ {to_latex(claim)} \]"), given)
                if rulings and all(each.verdict.passed for each in rulings):
                    return _were_square(bare(symbol))
    return None


def _squared(shapes: Mapping[n.Symbol, Shape], oblong: Shape) -> Sequence[Shaped]:
    def declared(symbol: n.Symbol, shape: Shape) -> Shaped:
        kinds: dict[Kind, bool] = {
            "scalar": shape.is_scalar, "column": shape.is_column, "row": shape.is_row,
            "matrix": shape.is_matrix,
        }  # fmt: skip
        rows, columns = (oblong.rows if size == oblong.columns else size for size in shape)
        return Shaped(symbol, max(kinds, key=kinds.__getitem__), rows, columns)

    return [declared(symbol, shape) for symbol, shape in shapes.items()]
