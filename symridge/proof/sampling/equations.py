"""Changing some values of an instance so that its equations hold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from flint import fmpq_mat

from symridge.errors import UndefinedError
from symridge.limits import MAX_INVERTED_ROWS, MAX_SOLVED_BITS
from symridge.numeric import functions as f
from symridge.numeric import values as v
from symridge.numeric.evaluator import Evaluator
from symridge.numeric.truth import has
from symridge.numeric.values import Plain
from symridge.proof.sampling.matrices import Source, draw
from symridge.terms import nodes as n
from symridge.terms.build import TWO
from symridge.terms.claims import Claim, Property
from symridge.terms.tree import children

type Change = dict[n.Symbol, Plain]
type Solver = Callable[[Evaluator], Change]


def satisfy(
    equations: Sequence[Claim], value: Evaluator, source: Source, any_symbol: bool
) -> tuple[Evaluator, list[n.Symbol]]:
    """An instance of the equations, and the symbols that were solved for.

    The unknowns are tried first, unless `any_symbol`: μ(θᵀθ − s) = 0 has solutions of two kinds.
    """
    plan: list[Solver] = []
    solved: list[n.Symbol] = []
    for count, equation in enumerate(equations, 1):
        so_far = equations[:count]
        if _all_hold([equation], value):
            continue
        for solvers in _plans(so_far, plan, solved, value, source, any_symbol):
            with suppress(UndefinedError):
                trial, changed = value, list(solved)
                for solver in solvers:
                    trial = trial.binding(change := solver(trial))
                    changed += [symbol for symbol in change if symbol not in changed]
                    if holds := _all_hold(so_far, trial):
                        break
                if holds and all(_admissible(symbol, trial) for symbol in changed):
                    value, plan, solved = trial, solvers, changed
                    break
        else:
            raise UndefinedError("symridge found no numbers that satisfy the equations in force")
    return value, solved


def _plans(
    equations: Sequence[Claim],
    earlier: list[Solver],
    solved: list[n.Symbol],
    value: Evaluator,
    source: Source,
    any_symbol: bool,
) -> Iterator[list[Solver]]:
    """Solve the newest equation for one symbol and then the earlier ones again, or all at once."""
    context, newest = value.context, equations[-1]
    for left, right in (newest.left, newest.right), (newest.right, newest.left):
        for special in _eigenpair, _gram:
            if solver := special(left, right, value, source):
                yield [solver, *earlier]
    reached = context.reached([newest.left, newest.right])
    candidates = [s for s in reached if s in value.values and s not in context.indices]
    if any_symbol:
        source.random.shuffle(candidates)
    else:
        candidates.sort(key=lambda s: (s not in context.unknowns, s in solved, s != newest.left))
    for symbol in candidates:
        if symbol not in solved:
            yield [partial(_solve_linear, [newest], [symbol]), *earlier]
        if solved:
            yield [partial(_solve_linear, equations, list(dict.fromkeys([*solved, symbol])))]
    for symbol in candidates:
        if symbol not in solved:
            yield [
                partial(_solve_by_scaling, newest, symbol, source.random.choice((1, -1))),
                *earlier,
            ]


def _admissible(symbol: n.Symbol, value: Evaluator) -> bool:
    """A zero makes most claims true, so only an unknown or a multiplier may be solved to it."""
    number, properties = value(symbol), value.context.properties(symbol)
    eigenvalues = {Property.DIAGONAL, Property.POSITIVE_SEMIDEFINITE} <= properties
    if v.is_zero(number) and Property.NONNEGATIVE not in properties and not eigenvalues:
        return symbol in value.context.unknowns and not properties & _NOT_ZERO
    return all(has(number, wanted) for wanted in properties)


_NOT_ZERO = {Property.POSITIVE, Property.NONZERO}


def unsummed(terms: Iterable[n.Term]) -> list[n.Symbol]:
    """The symbols that occur somewhere other than as the index of a sum around them."""
    found: dict[n.Symbol, None] = {}
    pending: list[tuple[n.Term, tuple[n.Symbol | None, ...]]] = [(term, ()) for term in terms]
    while pending:
        term, bound = pending.pop()
        if isinstance(term, n.Symbol) and term not in bound:
            found[term] = None
        bound = (*bound, term.index) if isinstance(term, n.IndexSum) else bound
        pending += [(child, bound) for child in children(term)]
    return list(found)


def at_each_index(terms: Sequence[n.Term], value: Evaluator) -> Iterator[Evaluator]:
    """A fact with a free index holds for each of its values."""
    indices = value.context.indices
    free = [s for s in unsummed(terms) if s in indices] if indices else []
    for positions in product(*(range(1, value.size(indices[i]) + 1) for i in free)):
        yield (
            value.binding(dict(zip(free, map(v.scalar, positions), strict=True))) if free else value
        )


def _residuals(equations: Sequence[Claim], value: Evaluator) -> Plain:
    """left − right as one column."""
    entries = []
    for equation in equations:
        for at in at_each_index((equation.left, equation.right), value):
            entries += v.subtract(at(equation.left), at(equation.right)).entries()
    return v.from_entries(len(entries), 1, entries)


def _all_hold(equations: Sequence[Claim], value: Evaluator) -> bool:
    return v.is_zero(_residuals(equations, value))


def _directions(symbol: n.Symbol, value: Evaluator) -> list[Plain]:
    """A basis of the changes that keep a diagonal or symmetric matrix so."""
    rows, columns = v.dimensions(value(symbol))
    properties, unit = value.context.properties(symbol), partial(v.unit, rows, columns)
    if Property.DIAGONAL in properties:
        return [unit(k, k) for k in range(min(rows, columns))]
    if properties and rows == columns and f.is_symmetric(value(symbol)):
        return [unit(i, j) + unit(j, i) for i in range(rows) for j in range(i + 1)]
    if Property.CENTRED in properties:
        return [unit(i, j) - unit(0, j) for i in range(1, rows) for j in range(columns)]
    return [unit(i, j) for i in range(rows) for j in range(columns)]


def _solve_linear(equations: Sequence[Claim], unknowns: list[n.Symbol], value: Evaluator) -> Change:
    """One secant step, which is exact if the equations are linear in the unknowns."""
    residual = _residuals(equations, value)
    moves = [(symbol, direction) for symbol in unknowns for direction in _directions(symbol, value)]
    if not 0 < len(moves) <= MAX_INVERTED_ROWS:
        raise UndefinedError("too many entries to solve for")
    columns = [_residuals(equations, value.binding({s: value(s) + d})) - residual for s, d in moves]
    amounts = _particular_solution(f.assemble([columns]), -residual)
    change = {symbol: value(symbol) for symbol in unknowns}
    for (symbol, direction), amount in zip(moves, amounts.entries(), strict=True):
        change[symbol] += v.multiply(v.scalar(amount), direction)
    return change


def _solve_by_scaling(equation: Claim, unknown: n.Symbol, branch: int, value: Evaluator) -> Change:
    """For one scalar equation that is quadratic in the unknown, such as ‖θ‖² = r²."""
    at = [_residuals([equation], value.binding({unknown: value(unknown) * t})) for t in (0, 1, -1)]
    if v.dimensions(at[0]) != (1, 1):
        raise UndefinedError("this is not one equation")
    c, b, a = at[0], (at[1] - at[2]) / 2, (at[1] + at[2]) / 2 - at[0]
    scale = (f.square_root(b * b - a * c * 4) * branch - b) * v.inverse(a * 2)
    return {unknown: v.multiply(scale, value(unknown))}


def _particular_solution(matrix: Plain, right: Plain) -> Plain:
    rows, columns = v.dimensions(matrix)
    if isinstance(matrix, fmpq_mat):
        # Secant steps on a nonlinear equation multiply the digits each time.
        if columns * max(entry.height_bits() for entry in matrix.entries()) > MAX_SOLVED_BITS:
            raise UndefinedError("the numbers that satisfy the equations in force are too long")
        # The shortest solution of independent rows. Whether it meets the others is checked later.
        echelon, count = matrix.transpose().rref()
        if not count:
            return fmpq_mat(columns, 1)
        kept = [next(i for i, entry in enumerate(row) if entry) for row in echelon.tolist()[:count]]
        basis, wanted = (fmpq_mat([m.tolist()[i] for i in kept]) for m in (matrix, right))
        return basis.transpose() * (basis * basis.transpose()).solve(wanted)
    if rows < columns:
        return matrix.transpose() * v.inverse(matrix * matrix.transpose()) * right
    return v.inverse(matrix.transpose() * matrix) * matrix.transpose() * right


def _eigenpair(left: n.Term, right: n.Term, value: Evaluator, source: Source) -> Solver | None:
    """A u = μ u, for a symmetric A."""
    match left, right:
        case n.Multiply((*matrix, n.Symbol() as vector)), n.Multiply((n.Symbol() as number, same)):
            if vector != same or not {vector, number} <= value.values.keys():
                return None
        case _:
            return None

    def solve(at: Evaluator) -> Change:
        symmetric = v.multiply(*map(at, matrix))
        if v.dimensions(at(number)) != (1, 1) or not f.is_symmetric(symmetric):
            raise UndefinedError("the matrix is not symmetric")
        vectors, eigenvalues = f.eigensystem(symmetric)
        k = source.random.randrange(symmetric.nrows())
        length = 1 if Property.UNIT in at.context.properties(vector) else source.number(set())
        column = vectors * v.unit(symmetric.nrows(), 1, k, 0) * length
        return {vector: column, number: f.entry(eigenvalues, k, k)}

    return solve


def _gram(left: n.Term, right: n.Term, value: Evaluator, source: Source) -> Solver | None:
    """SᵀS = G or SSᵀ = G, where G is not just a symbol: S is an orthonormal Q times √G."""
    match left:
        case n.Multiply((n.Transpose(n.Symbol() as symbol), same)) if symbol == same:
            tall = True
        case n.Multiply((n.Symbol() as symbol, n.Transpose(same))) if symbol == same:
            tall = False
        case n.Power(n.Norm(n.Symbol() as symbol) | (n.Symbol() as symbol), two) if two == TWO:
            tall = True
        case _:
            return None
    if symbol not in value.values or right in value.values:
        return None

    def solve(at: Evaluator) -> Change:
        rows, columns = v.dimensions(at(symbol) if tall else at(symbol).transpose())
        if v.dimensions(at(right)) != (columns, columns) or not f.is_symmetric(at(right)):
            raise UndefinedError("this is not a Gram matrix")
        centred = at.context.properties(symbol) & ({Property.CENTRED} if tall else set())
        orthonormal = draw(source, rows, columns, {Property.ORTHONORMAL_COLUMNS, *centred})
        root = f.square_root(at(right))
        positive = at.context.properties(symbol) & {Property.POSITIVE, Property.NONNEGATIVE}
        factor = root if rows == 1 and positive else orthonormal * root
        return {symbol: factor if tall else factor.transpose()}

    return solve
