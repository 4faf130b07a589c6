"""The value of a term by NumPy and mpmath. Of symridge it uses only the nodes, as plain data."""

from functools import cache, reduce
from itertools import product
from random import Random

import mpmath
import numpy as np

from symridge.terms import nodes as n

from .making import INDICES, SYMBOLS

mp = mpmath.mp.clone()
mp.dps = 150
STEP, NOISE = mp.mpf(10) ** -36, mp.mpf(10) ** -100
_FUNCTIONS = "exp", "log", "sin", "cos", "tanh", "sign"


class Reference:
    """Differences for derivatives, quadrature for means, and a near point for a limit.

    A term with no value raises ArithmeticError, and one whose shapes do not fit ValueError.
    """

    def __init__(self, values):
        self.values = values

    def at(self, symbol, value):
        return Reference({**self.values, symbol.name: value})

    def __call__(self, term):
        match term:
            case n.Symbol(name):
                if name not in self.values:
                    raise ArithmeticError
                return self.values[name]
            case n.Number(text):
                return cell(text)
            case n.Identity(size):
                return eye(self.whole(n.Symbol(size.names[0])))
            case n.Add(terms):
                return sum(alike(*map(self, terms)))
            case n.Negate(inner):
                return -self(inner)
            case n.Multiply(parts):
                return times(list(map(self, parts)))
            case n.Transpose(inner):
                return self(inner).T
            case n.Inverse(inner):
                return inverted(self(inner))
            case n.Divide(top, bottom):
                return self(top) * inverted(self(bottom))
            case n.Power(base, exponent):
                return power(self(base), self(exponent).item())
            case n.Root(inner):
                return real(mp.sqrt(self(inner).item()))
            case n.Norm(inner, n.Number()):
                return cell(abs(self(inner)).sum())
            case n.Norm(inner, n.Symbol("inf")):
                return cell(abs(self(inner)).max())
            case n.Norm(inner, n.Symbol("S") as weight):
                return cell(mp.sqrt((self(inner).T @ self(weight) @ self(inner)).item()))
            case n.Norm(inner) | n.Bars(inner):
                return cell(mp.sqrt((self(inner) ** 2).sum()))
            case n.Inner(left, right) | n.Dot(left, right):
                return cell(np.multiply(*alike(self(left), self(right))).sum())
            case n.Matrix(rows):
                return np.block([[self(part) for part in row] for row in rows])
            case n.Entry(inner, indices):
                return cell(self(inner)[self.place(indices)])
            case n.IndexSum(body, index, _, upper, skipped):
                places = {*range(1, self.whole(upper) + 1)} - {skipped and self.whole(skipped)}
                parts = [self.at(index, cell(k))(body) for k in places]
                return reduce(np.multiply if term.product else np.add, parts)
            case n.Derivative(body, (variable, *others)):
                return self.slopes(n.Derivative(body, tuple(others)) if others else body, variable)
            case n.Limit(body, variable, target):
                near = 1 / STEP if isinstance(target, n.Symbol) else STEP
                return self.at(variable, cell(near))(body)
            case n.Optimum(kind, (variable,), body):
                best = self.vertex(n.Negate(body) if kind == "argmax" else body, variable)
                return self.at(variable, best)(body) if kind == "min" else best
            case n.Apply("E", (inner,)):
                return self.mean(lambda at: at(inner))
            case n.Apply("Var" | "Cov", parts):
                left, right = (self(n.Apply("E", (parts[k],))) for k in (0, -1))
                return self.mean(lambda at: (at(parts[0]) - left) @ (at(parts[-1]) - right).T)
            case n.Apply(name, parts):
                return applied(name, *map(self, parts))
        raise NotImplementedError(term)

    def whole(self, term):
        return int(self(term).item())

    def place(self, indices):
        return (*(self.whole(index) - 1 for index in indices), 0)[:2]

    def slopes(self, body, variable):
        symbol = getattr(variable, "term", variable)
        point, here, slopes = self(symbol), self(body), []
        places = np.ndindex(point.shape) if symbol is variable else [self.place(variable.indices)]
        for place in places:
            step = point * 0
            step[place] = STEP
            ahead, behind = (self.at(symbol, point + s)(body) for s in (step, -step))
            if abs(ahead + behind - 2 * here).max() > STEP * 1e-12 * (1 + abs(here).max()):
                raise ArithmeticError  # A kink.
            slopes.append((ahead - behind) / (2 * STEP))
        if len(slopes) == 1:
            return slopes[0]
        return np.array(slopes).reshape(point.shape) if here.size == 1 else np.hstack(slopes)

    def vertex(self, body, variable):
        """One step of Newton's method, which must land on a strict minimum."""
        gradient, point = n.Derivative(body, (variable,)), self(variable)
        here = self(gradient)
        moved = [self.at(variable, point + axis[:, None])(gradient) for axis in eye(point.size)]
        best = point - inverted(hessian := np.hstack(moved) - here) @ here
        if abs(self.at(variable, best)(gradient)).max() > 1e-40 or lowest(hessian) <= 0:
            raise ArithmeticError
        return best

    def mean(self, outcome):
        """Over z ~ N(v, S), by Gauss–Hermite quadrature, which is exact up to degree 5."""
        factor = array(mp.cholesky(mp.matrix(self.values["S"].tolist())))
        if len(factor) > 3:
            raise ArithmeticError
        rule = (0, mp.mpf(2) / 3), (mp.sqrt(3), mp.mpf(1) / 6), (-mp.sqrt(3), mp.mpf(1) / 6)
        return sum(
            outcome(self.at(n.Symbol("z"), self.values["v"] + factor @ node[:, :1]))
            * node[:, 1].prod()
            for node in map(np.array, product(rule, repeat=len(factor)))
        )


def cell(number):
    return np.array([[mp.mpf(number)]], dtype=object)


def array(matrix):
    return np.array(matrix.tolist(), dtype=object)


def eye(size):
    return np.eye(size, dtype=object) * mp.mpf(1)


def real(number):
    if not isinstance(number, mp.mpf) or not mp.isfinite(number):
        raise ArithmeticError
    return cell(number)


def alike(*matrices):
    if len({matrix.shape for matrix in matrices}) > 1:
        raise ValueError("the shapes differ")
    return matrices


def times(factors):
    """A run of factors that comes to one number is a scalar."""
    scalar, stack = mp.mpf(1), []
    for factor in factors:
        while stack and stack[-1].shape[1] == len(factor) and factor.size > 1:
            if len(factor) == 1:
                break
            factor = stack.pop() @ factor
        if factor.size == 1:
            scalar *= factor.item()
        else:
            stack.append(factor)
    return reduce(np.matmul, stack) * scalar if stack else cell(scalar)


def eliminated(matrix):
    """Gauss–Jordan with pivoting: the reduced rows, the pivots' columns and the determinant."""
    rows, pivots, determinant = matrix.copy(), [], mp.mpf(1)
    tiny = NOISE * (1 + abs(matrix).max())
    for column in range(rows.shape[1]):
        if (top := len(pivots)) == len(rows):
            break
        best = top + int(np.argmax(abs(rows[top:, column])))
        if abs(pivot := rows[best, column]) > tiny:
            rows[[top, best]] = rows[[best, top]]
            determinant *= pivot if best == top else -pivot
            row = rows[top] / pivot
            rows -= np.outer(rows[:, column], row)
            rows[top] = row
            pivots.append(column)
    return rows, pivots, determinant * (len(pivots) == len(rows))


def inverted(matrix):
    size = len(alike(matrix, matrix.T)[0])
    rows, pivots, _ = eliminated(np.hstack([matrix, eye(size)]))
    if pivots != list(range(size)):
        raise ArithmeticError
    return rows[:, size:]


def lowest(matrix):
    """The least eigenvalue of the symmetric part."""
    return min(mp.eigsy(mp.matrix((matrix + matrix.T).tolist()), eigvals_only=True)) / 2


def power(base, exponent):
    if base.size == 1:
        return real(base.item() ** exponent)
    if exponent == int(exponent):
        base = inverted(base) if exponent < 0 else alike(base, base.T)[0]
        return reduce(np.matmul, [base] * abs(int(exponent)))
    if abs(base - base.T).max() > NOISE or lowest(base) < NOISE:
        raise ArithmeticError
    values, vectors = map(array, mp.eigsy(mp.matrix(base.tolist())))
    return vectors * values.T**exponent @ vectors.T


def applied(name, matrix, *others):
    match name:
        case "tr":
            return cell(alike(matrix, matrix.T)[0].trace())
        case "det":
            return cell(eliminated(alike(matrix, matrix.T)[0])[2])
        case "rank":
            return cell(len(eliminated(matrix)[1]))
        case "diag":
            return np.diag(matrix[:, 0]) * mp.mpf(1)
        case "hadamard":
            return np.multiply(*alike(matrix, *others))
        case "max" | "min":
            return cell((max if name == "max" else min)(m.item() for m in (matrix, *others)))
        case "pinv":
            left, values, right = map(array, mp.svd_r(mp.matrix(matrix.tolist())))
            return right.T * [1 / s if s > NOISE else 0 for s in values[:, 0]] @ left.T
    if name in ("exp", "sin", "cos", "tanh") and abs(matrix).max() > 40:
        raise ArithmeticError
    if name in ("log", "sign") and abs(matrix).min() < NOISE:
        raise ArithmeticError
    return np.vstack([real(getattr(mp, name)(number)) for number in matrix[:, 0]])


def instance(random, rows, columns, low=-1.5, high=1.5, whole=False, orders=0):
    """Values that meet `writing.FACTS`. There is no U where the columns outnumber the rows."""
    sizes = {"n": rows, "p": columns, 1: 1}

    def drawn(*shape):
        numbers = [random.uniform(low, high) for _ in range(shape[0] * shape[1])]
        if whole and not any(numbers := [round(number) for number in numbers]):
            return drawn(*shape)
        return np.array(list(map(mp.mpf, numbers)), dtype=object).reshape(shape)

    def orthonormal(matrix):
        return array(mp.qr(mp.matrix(matrix.tolist()), mode="skinny")[0])

    values = {name: drawn(*map(sizes.get, shape)) for name, shape in SYMBOLS.items()}
    S, D, Q, W, H, K, U = (values.pop(name) for name in "SDQWHKU")
    rank = random.randint(1, rows) if rows < 6 else rows - 1 + rows % 2
    basis, factor = orthonormal(H)[:, :rank], K[:, : random.randint(1, rows) if rows < 6 else rank]
    values |= {
        "S": (S @ S.T + eye(columns) / 4) if low < 0 else eye(columns) + S @ S.T / columns**3,
        "D": np.diag(np.diag(D)) * mp.mpf(1),
        "Q": orthonormal(Q) * [random.choice((1, -1)) for _ in Q],
        "W": W + W.T,
        "H": basis @ basis.T,
        "K": factor @ factor.T,
        "lam": abs(values["lam"]),
    }
    for name in sorted(values.keys() - {"Q", "H"}):
        values[name] = values[name] * mp.mpf(10) ** random.randint(-orders, orders)
    if rows >= columns:
        values["U"] = orthonormal(U)
    for size, letters in INDICES.items():
        values[size] = cell(sizes[size])
        values |= {letter: cell(random.randint(1, sizes[size])) for letter in letters}
    return Reference(values)


@cache
def instances(kind):
    """Tall and wide ones: `usual`; `many`, in more styles; `scaled`; `large`; `largest`."""
    random, small = Random(kind), ((3, 2), (2, 3), (4, 3), (3, 4))
    styles = {
        "usual": [*small, (3, 2, 0.2), (2, 3, 0.2), (3, 2), (2, 3)],
        "many": [
            (*sizes, *style)
            for style in ((), (0.2,), (-1.5, 1.5, True), (-2.5, 2.5, True), (-9, 9), (-0.2, 0.2))
            for sizes in (*small[:2] * 12, *small)
        ],
        "scaled": [(*sizes, -1.5, 1.5, False, k) for k in (2, 5, 9) for sizes in small[:2] * 12],
        "large": [(7, 6), (6, 7), (11, 10, 1), (20, 18, 1), (18, 20)],
        "largest": [(36, 34), (14, 12, 1, 1.5, False, 4), (30, 28, 1, 2, True)],
    }
    return [instance(random, *style) for style in styles[kind]]


def label(claim, among, largest=1e12):
    """True, False, or None where the numbers do not settle it."""
    agreed = 0
    for value in among:
        try:
            left, right = value(claim.left), value(claim.right)
            left, right = alike(left, left * 0 if claim.right == n.Number("0") else right)
        except ArithmeticError:
            continue
        except ValueError:
            return False
        if (size := 1 + abs(left).max() + abs(right).max()) > largest:
            continue
        gap = (left - right if claim.relation in ">≥" else right - left) / size
        error = abs(gap if claim.relation == "=" else gap - gap.T).max()
        if claim.relation != "=":
            least = lowest(gap) if gap.size > 1 else gap.item()
            if claim.relation in "<>" and abs(least) < NOISE:
                return False
            error = max(error, -least)
        if error > 1e-24:
            return False
        agreed += error < 1e-28
    return True if agreed >= min(3, len(among)) else None
