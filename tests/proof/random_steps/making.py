"""Steps from laws, with random terms in them, and often a slip."""

import ast
from collections import defaultdict
from pathlib import Path
from random import Random

from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.sizes import Size
from symridge.terms.tree import substitute, walk

SYMBOLS = {
    "X": ("n", "p"), "Z": ("n", "p"), "U": ("n", "p"), "A": ("p", "p"), "B": ("p", "p"),
    "S": ("p", "p"), "D": ("p", "p"), "Q": ("p", "p"), "W": ("n", "n"), "C": ("n", "n"),
    "H": ("n", "n"), "K": ("n", "n"), "y": ("n", 1), "u": ("n", 1), "w": ("p", 1), "v": ("p", 1),
    "z": ("p", 1), "lam": (1, 1), "a": (1, 1), "b": (1, 1),
}  # fmt: skip
"""Their shapes. `writing.FACTS` has what else is true of them."""

INDICES = {"n": "ih", "p": "jl"}
_PLACES = {
    "F": "km", "G": "km", "M": "kk", "N": "kk", "P": "pp", "R": "kp", "s": "k1", "t": "k1",
    "r": "p1", "c": "11", "d": "11",
}  # fmt: skip
_VARIABLES = "w", "lam", "X", "a", "z"
ONE, TWO = n.Number("1"), n.Number("2")


def _laws():
    laws, family = defaultdict(list), None
    for line in Path(__file__).with_name("laws.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            family = line.strip("[]")
        elif line and not line.startswith("#"):
            laws[family].append(line)
    return [(family, law) for family, some in laws.items() for law in some]


LAWS = _laws()

_MAKERS = {
    "T": n.Transpose, "inv": n.Inverse, "sqrt": n.Root, "abs": n.Bars, "norm": n.Norm,
    "inner": n.Inner, "dot": n.Dot,
    "frobenius": lambda term: n.Norm(term, n.Symbol("F")),
    "I": lambda size: n.Identity(Size.of(size.name)),
    "block": lambda *rows: n.Matrix(rows),
    "sum": lambda index, body, skipped=None: n.IndexSum(body, index, ONE, _end(index), skipped),
    "prod": lambda index, body: n.IndexSum(body, index, ONE, _end(index), product=True),
    "grad": lambda body, *variables: n.Derivative(body, variables),
    "argmin": lambda body, variable: n.Optimum("argmin", (variable,), body),
    "argmax": lambda body, variable: n.Optimum("argmax", (variable,), body),
    "least": lambda body, variable: n.Optimum("min", (variable,), body),
    "lim": lambda body, x, to: n.Limit(body, x, to, "+" * isinstance(to, n.Number)),
}  # fmt: skip
_RELATIONS = {ast.Eq: "=", ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥"}


def _end(index):
    return n.Symbol("n" if index.name in INDICES["n"] else "p")


def _joined(kind, left, right):
    parts = (left.terms if kind is n.Add else left.factors) if isinstance(left, kind) else (left,)
    return kind((*parts, right))


def built(text, **names):
    """The term or claim that a Python expression stands for."""

    def build(node):
        match node:
            case ast.Name(name):
                return names.get(name) or n.Symbol(name)
            case ast.Constant(number):
                return n.Number(str(number))
            case ast.List(items):
                return tuple(map(build, items))
            case ast.UnaryOp(_, inner):
                return n.Negate(build(inner))
            case ast.BinOp(left, ast.Sub(), right):
                return _joined(n.Add, build(left), n.Negate(build(right)))
            case ast.BinOp(left, ast.Add() | ast.Mult() as sign, right):
                kind = n.Add if isinstance(sign, ast.Add) else n.Multiply
                return _joined(kind, build(left), build(right))
            case ast.BinOp(left, sign, right):
                return (n.Divide if isinstance(sign, ast.Div) else n.Power)(
                    *map(build, (left, right))
                )
            case ast.Subscript(whole, index):
                return n.Entry(build(whole), tuple(map(build, getattr(index, "elts", [index]))))
            case ast.Call(ast.Name(name), arguments):
                parts = tuple(map(build, arguments))
                return _MAKERS[name](*parts) if name in _MAKERS else n.Apply(name, parts)
            case ast.Compare(left, [sign], [right]):
                return Claim(build(left), _RELATIONS[type(sign)], build(right))

    return build(ast.parse(text, mode="eval").body)


class Steps:
    def __init__(self, seed):
        self.random = Random(seed)

    def term(self, rows=1, columns=1, depth=1):
        random, k = self.random, self.random.choice("np")
        if depth <= 0 or random.random() < 0.5:
            named = [
                s for s, shape in SYMBOLS.items() if shape == (rows, columns) and s not in "zU"
            ]
            if named:
                return n.Symbol(random.choice(named))
            return n.Transpose(self.term(columns, rows, 0))
        same = rows, columns
        forms = [
            ("A + B", same, same),
            ("A - B", same, same),
            ("A * B", (rows, k), (k, columns)),
            ("A * B", (rows, 1), (1, columns)),
            ("A * B", (1, 1), same),
        ]
        if same != (1, 1):
            forms += [("T(A)", (columns, rows))]
        if rows == columns:
            forms += [("inv(A)", same), ("A**2", same)]
        if same == (1, 1):
            forms += [("tr(A)", (k, k)), ("det(A)", (k, k)), ("norm(A)", (k, 1)), ("abs(A)", same)]
        elif rows == columns:
            forms += [(f"A + lam*I({rows})", same), ("diag(A)", (rows, 1))]
        text, *shapes = random.choice(forms)
        parts = (self.term(*shape, depth - 1) for shape in shapes)
        return built(text, **dict(zip("AB", parts, strict=False)))

    def filled(self, law):
        """The law with random sizes and terms in its places."""
        sizes = dict(zip("km", self.random.choices("np", k=2), strict=True)) | {"p": "p", "1": 1}
        if "y" in law and "i" in law:
            sizes["k"] = "n"
        depth = self.random.choice((0, 1, 1, 2))
        names = {name: self.term(*map(sizes.get, shape), depth) for name, shape in _PLACES.items()}
        names |= {name: n.Symbol(sizes[name]) for name in "km"}
        if "[j" not in law and "j]" not in law:
            names |= dict(zip("ih", map(n.Symbol, INDICES[sizes["k"]]), strict=True))
        elif sizes["k"] == "p" and "i" in law:
            return self.filled(law)
        return built(law, **names)

    def slipped(self, term):
        """One part replaced by another of its shape, wherever it stands."""
        fixed = {
            inner
            for part in walk(term)
            if isinstance(part, n.Power)
            for inner in walk(part.exponent)
        }
        random, part = self.random, self.random.choice(list(walk(term)))
        match part:
            case _ if part in fixed:
                new = None
            case n.Symbol(name) if name in SYMBOLS and name not in _VARIABLES:
                new = self.term(*SYMBOLS[name], depth=random.randrange(2))
            case n.Inverse(new) | n.Negate(new) | n.Root(new) | n.Bars(new) | n.Power(new):
                pass
            case n.Transpose(n.Symbol(name) as new) if len(set(SYMBOLS[name])) == 1:
                pass
            case n.Add((first, second, *rest)):
                new = random.choice((first, n.Add((first, n.Negate(second), *rest))))
            case n.Multiply():
                new = built(random.choice(("2*A", "lam*A", "b*A", _NEARLY[0])), A=part)
            case _:
                new = None
        if new is None:
            return built(random.choice(("-A", "lam*A", *_NEARLY)), A=term)
        return substitute(term, {part: new})

    def surrounded(self, claim, shape):
        """Both sides of an equation in the same place of a larger term."""
        rows, columns = shape
        names = {"L": self.term(1, rows), "R": self.term(columns, 1), "M": self.term(rows, columns)}
        text = self.random.choice(("T(A) + T(M)", "L*A*R", "norm(A*R)**2"))
        if shape == (1, 1) or rows == 1:
            text = self.random.choice(("A + M", "L*A"))
        return claim.mapped(lambda side: built(text, A=side, **names))

    def arithmetic(self):
        """A term in numbers alone."""
        random = self.random

        def number():
            return random.choice(("{}", "{}", "(-{})", "({}/7)")).format(random.randint(1, 12))

        def matrix(columns):
            rows = (", ".join(number() for _ in range(columns)) for _ in range(2))
            return built("block([{}], [{}])".format(*rows))

        names = {name: built(str(random.randint(2, 40))) for name in "abc"}
        return built(random.choice(_ARITHMETIC), A=matrix(2), y=matrix(1), **names)


_NEARLY = "(1 + 10**-9)*A", "(1000000001/1000000000)*A", "1.000000001*A", "0.999999999*A"
_ARITHMETIC = (
    "a/b + c/7", "a/(b + c)", "sqrt(a)/b", "log(a) - b/c", "exp(-a/b)", "(a/b)**3", "norm(y)",
    "det(A)/a", "tr(inv(A))", "inv(T(A)*A + a*I2)*T(A)*y", "inv(A)", "(1/a)*A*y",
    "norm(y - (1/a)*A*y)**2", "sqrt(a + b) - sqrt(c)",
)  # fmt: skip
_ARITHMETIC = tuple(text.replace("I2", "block([1, 0], [0, 1])") for text in _ARITHMETIC)
