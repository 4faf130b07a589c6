"""A step as a document in LaTeX, in random spellings and without symridge's printers."""

from symridge.terms import nodes as n
from symridge.terms.tree import walk

from .making import SYMBOLS

FACTS = {
    "S": ("$S$ is symmetric positive definite", r"$S \succ 0$", "$S$ is positive definite"),
    "K": ("$K$ is symmetric positive semidefinite", r"$K \succeq 0$"),
    "D": ("$D$ is diagonal",),
    "Q": ("$Q$ is orthogonal", "$Q^T Q = I$"),
    "U": ("$U$ has orthonormal columns", "$U^T U = I$"),
    "W": ("$W$ is symmetric", "$W^T = W$"),
    "H": ("$H$ is symmetric and idempotent", "$H$ is an orthogonal projection"),
    "lam": (r"$\lambda > 0$",),
    "z": (r"$z \sim \mathcal{N}(v, S)$",),
}
_NAMES = {"lam": r"\lambda", "inf": r"\infty"}
_SIGNS = {"=": "=", "<": "<", ">": ">", "≤": r"\le", "≥": r"\geq", "≈": r"\approx"}
_ORDERS = {"<": r"\prec", ">": r"\succ", "≤": r"\preceq", "≥": r"\succeq"}
_CLOSED = n.Symbol, n.Number, n.Identity, n.Norm, n.Bars, n.Inner, n.Matrix
_FACTORS = (*_CLOSED, n.Transpose, n.Inverse, n.Power, n.Root, n.Entry, n.Divide, n.Apply)


class Writer:
    def __init__(self, random):
        self.pick = lambda *choices: random.choice(choices)
        self.transpose = self.pick("^T", r"^\top", r"^{\mathsf{T}}", r"^\intercal")
        self.bars = self.pick((r"\|", r"\|"), (r"\lVert ", r"\rVert "), (r"\left\|", r"\right\|"))
        self.round = self.pick("({})", "({})", r"\left( {} \right)", r"\big({}\big)")
        self.font = self.pick("{}", "{}", r"\mathbf{{{}}}")

    def document(self, claim, is_ordered=False, named=None):
        """The step is on the last line. `named` is a part of it that is defined as M."""
        used = {t.name for side in (claim.left, claim.right, named or n.Symbol("M"))
                for t in walk(side) if isinstance(t, n.Symbol)}  # fmt: skip
        used = [name for name in SYMBOLS if name in used | ({"v", "S"} if "z" in used else set())]
        lines = [f"Let ${self(n.Symbol(name))} \\in {_space(SYMBOLS[name])}$." for name in used]
        lines += [f"Assume that {self.pick(*FACTS[name])}." for name in used if name in FACTS]
        if named:
            lines.append(f"Define $M = {self(named)}$.")
        sign = (_ORDERS if is_ordered else _SIGNS)[claim.relation]
        frame = self.pick("$$ {} $$", r"\[ {} \]", r"\begin{{equation}} {} \end{{equation}}")
        step = frame.format(f"{self(claim.left)} {sign} {self(claim.right)}")
        return "\n".join([*lines, "", self.pick("Then", "We have", "It follows that"), step])

    def within(self, term, kinds):
        is_open = not isinstance(term, kinds) or getattr(term, "operator", "") == "hadamard"
        return self.round.format(self(term)) if is_open else self(term)

    def __call__(self, term):
        match term:
            case n.Symbol(name):
                is_bold = SYMBOLS.get(name, (1, 1)) != (1, 1)
                return self.font.format(name) if is_bold else _NAMES.get(name, name)
            case n.Number(text):
                return text
            case n.Identity(size):
                return f"I_{size.names[0]}"
            case n.Add((first, *rest)):
                return self.summand(first) + "".join(
                    f" {self(t)}" if isinstance(t, n.Negate) else f" + {self.summand(t)}"
                    for t in rest
                )
            case n.Negate(inner):
                return "- " + self.within(inner, (*_FACTORS, n.Multiply))
            case n.Multiply(factors):
                parts = [self.within(factor, _FACTORS) for factor in factors]
                return parts[0] + "".join(map(self.after, factors[:-1], parts[1:], strict=True))
            case n.Transpose(inner):
                return self.within(inner, _CLOSED) + self.transpose
            case n.Inverse(inner):
                return self.within(inner, _CLOSED) + "^{-1}"
            case n.Apply("pinv", (inner,)):
                return self.within(inner, _CLOSED) + self.pick("^{+}", r"^\dagger")
            case n.Power(base, exponent):
                return f"{self.within(base, _CLOSED)}^{{{self(exponent)}}}"
            case n.Divide(top, bottom):
                return rf"\frac{{{self(top)}}}{{{self(bottom)}}}"
            case n.Root(inner):
                return rf"\sqrt{{{self(inner)}}}"
            case n.Norm(inner, kind):
                kind = f"_{{{self(kind)}}}" if kind else self.pick("", "_2")
                return f"{self.bars[0]}{self(inner)}{self.bars[1]}{kind}"
            case n.Bars(inner):
                return rf"\left| {self(inner)} \right|"
            case n.Inner(left, right):
                return rf"\langle {self(left)}, {self(right)} \rangle"
            case n.Dot(left, right) | n.Apply("hadamard", (left, right)):
                sign = r" \cdot " if isinstance(term, n.Dot) else r" \odot "
                return self.within(left, _CLOSED) + sign + self.within(right, _CLOSED)
            case n.Matrix(rows):
                body, kind = r" \\ ".join(" & ".join(map(self, r)) for r in rows), self.pick(*"bp")
                return rf"\begin{{{kind}matrix}} {body} \end{{{kind}matrix}}"
            case n.Entry(inner, indices):
                place = self.pick("", ",").join(map(self, indices))
                return f"{self.within(inner, n.Symbol)}_{{{place}}}"
            case n.IndexSum(body, index, _, upper, skipped):
                start = rf"{self(index)} \ne {self(skipped)}" if skipped else f"{self(index)}=1"
                sign = r"\prod" if term.product else r"\sum"
                end = "" if skipped else f"^{{{self(upper)}}}"
                return f"{sign}_{{{start}}}{end} {self.within(body, (*_FACTORS, n.Multiply))}"
            case n.Derivative(body, (variable, *second)):
                x, order = self(variable), "^2" * len(second)
                signs = [rf"\nabla{order}_{{{x}}}"] * (self(variable) not in ("a", r"\lambda"))
                by = rf"\partial {x}" + rf" \partial {x}{self.transpose}" * len(second)
                sign = self.pick(*signs, rf"\frac{{\partial{order}}}{{{by}}}")
                return f"{sign} {self.round.format(self(body))}"
            case n.Limit(body, variable, target, side):
                to = self(target) + "^+" * bool(side)
                return rf"\lim_{{{self(variable)} \to {to}}} {self.within(body, _FACTORS)}"
            case n.Optimum(kind, (variable,), body):
                sign = "\\" + kind.replace("arg", "arg\\")
                return f"{sign}_{{{self(variable)}}} {self(body)}"
            case n.Apply("E", (inner,)):
                return rf"\mathbb{{E}}\left[ {self(inner)} \right]"
            case n.Apply(name, parts):
                is_known = name in ("det", "exp", "log", "sin", "cos", "tanh", "max", "min")
                word = f"\\{name}" if is_known else rf"\operatorname{{{name}}}"
                return word + self.round.format(", ".join(map(self, parts)))
        raise NotImplementedError(term)

    def summand(self, term):
        return self.within(term, (*_FACTORS, n.Multiply, n.Negate, n.IndexSum))

    def after(self, before, written):
        """Two numbers side by side would be one, and 2 before a fraction a mixed number."""
        is_number = written[0].isdigit() or (isinstance(before, n.Number) and "frac" in written[:5])
        return rf" \cdot {written}" if is_number else f" {written}"


def _space(shape):
    sizes = r" \times ".join(size for size in shape if size != 1)
    return r"\mathbb{R}" + f"^{{{sizes}}}" * bool(sizes)
