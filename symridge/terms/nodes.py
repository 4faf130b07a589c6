"""The nodes of a Term. A Term keeps the author's order and grouping, and never simplifies itself.

Keyword-only fields say how a term was written, not what it is, so equality ignores them.
The reader makes the syntactic nodes. Inference then settles what the notation leaves open, and
makes `Call`, `Identity`, `Zero`, `Ones` and the `Entry` of a symbol.
"""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from symridge.errors import Span, UnsupportedError
from symridge.terms.sizes import Shape, Size

Font = Literal["", "bold", "arrow", "underline"]


@dataclass(frozen=True, slots=True)
class Term:
    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)
    """Where the term stands in the text that it was read from."""

    brackets: Literal["", "(", "[", "{"] = field(default="", compare=False, kw_only=True)
    """The brackets that the author put around it. Printers add those that grouping needs."""


@dataclass(frozen=True, slots=True)
class Number(Term):
    """An unsigned decimal with the digits as shown: 2, 0.80, 1.5e-7."""

    text: str

    @property
    def value(self) -> Fraction:
        return Fraction(Decimal(self.text))


@dataclass(frozen=True, slots=True)
class Symbol(Term):
    r"""A letter or a word, with its decorations.

    `name` is `X`, `\theta`, `\mathcal{R}`, a word such as `RSS`, `\infty`, or `1` or `0` for a
    bold or subscripted digit. `sub` and `sup` are labels without fonts or spaces: `ridge`, `0`,
    `ij`, `k+1`, `\lambda`, `*`, `(i)`. Authors drift between bold and plain, so `font` is style.
    """

    name: str
    sub: str = ""
    sup: str = ""
    accent: Literal["", "hat", "tilde", "bar", "dot", "check"] = ""
    font: Font = field(default="", compare=False, kw_only=True)
    macro: str = field(default="", compare=False, kw_only=True)
    """What a course's own TeX calls the letter in its font."""
    is_column: bool = field(default=False, compare=False, kw_only=True)
    """Whether it is the name of a table's column, which no notation changes."""


@dataclass(frozen=True, slots=True)
class Words(Term):
    """Plain text inside mathematics, such as a column's name. It is always printed as text."""

    text: str


@dataclass(frozen=True, slots=True)
class Identity(Term):
    size: Size
    sized: bool = field(default=False, compare=False, kw_only=True)
    """Whether the size is written as a subscript."""
    font: Font = field(default="", compare=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Zero(Term):
    shape: Shape


@dataclass(frozen=True, slots=True)
class Ones(Term):
    shape: Shape


@dataclass(frozen=True, slots=True)
class Add(Term):
    """Two or more summands; a subtracted one is a `Negate`."""

    terms: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Negate(Term):
    """A minus sign, which reaches over a whole product: -2Xy is Negate(2Xy)."""

    term: Term


@dataclass(frozen=True, slots=True)
class Multiply(Term):
    """Two or more factors side by side. A 1×1 factor, or run of factors, is a scalar."""

    factors: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Dot(Term):
    """A written product sign: an inner product between vectors, else an ordinary product."""

    left: Term
    right: Term
    sign: Literal["cdot", "times", "*"] = field(default="cdot", compare=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Inner(Term):
    """⟨left, right⟩."""

    left: Term
    right: Term


@dataclass(frozen=True, slots=True)
class Divide(Term):
    numerator: Term
    denominator: Term
    slash: bool = field(default=False, compare=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Power(Term):
    base: Term
    exponent: Term


@dataclass(frozen=True, slots=True)
class Root(Term):
    """A square root."""

    term: Term


@dataclass(frozen=True, slots=True)
class Transpose(Term):
    term: Term
    sign: str = field(default=r"\top", compare=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Prime(Term):
    """A prime, which inference reads as a transpose or as part of a name."""

    term: Term


@dataclass(frozen=True, slots=True)
class Inverse(Term):
    term: Term


@dataclass(frozen=True, slots=True)
class Norm(Term):
    r"""‖term‖, with its subscript if it has one: 2, 1, F, \infty, or a weight matrix."""

    term: Term
    kind: Term | None = None


@dataclass(frozen=True, slots=True)
class Bars(Term):
    """|term|: an absolute value, a vector's length or a determinant."""

    term: Term


@dataclass(frozen=True, slots=True)
class Entry(Term):
    """An entry of a vector or matrix. An index of None takes the whole row or column."""

    term: Term
    indices: tuple[Term | None, ...]


Operator = Literal[
    "tr", "det", "rank", "diag", "pinv", "hadamard", "exp", "log", "sin", "cos", "tanh", "sign",
    "max", "min", "E", "Var", "Cov", "Bias", "Normal",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Apply(Term):
    """A standard operator. `log` is the natural logarithm; `pinv` is written A⁺ or A†."""

    operator: Operator
    arguments: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Call(Term):
    """A function that the author named, such as J(w). The reader sees only a product."""

    function: Symbol
    arguments: tuple[Term, ...]

    def __post_init__(self) -> None:
        if not isinstance(self.function, Symbol):  # A substitution has reached the name.
            raise UnsupportedError("one letter is both a function and a value here", self.span)


@dataclass(frozen=True, slots=True)
class Listing(Term):
    """Items between commas or semicolons: the arguments in L(θ, μ), or (x₁, …, xₙ)."""

    items: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Conditional(Term):
    """term | condition, as in p(β | y)."""

    term: Term
    condition: Term


@dataclass(frozen=True, slots=True)
class Dots(Term):
    """An ellipsis in a list, a sum or a matrix."""

    direction: Literal["across", "down", "diagonal"] = "across"


@dataclass(frozen=True, slots=True)
class Matrix(Term):
    """Explicit entries or blocks, by rows. A blank cell is the Number 0."""

    rows: tuple[tuple[Term, ...], ...]


@dataclass(frozen=True, slots=True)
class IndexSum(Term):
    """Σ, or Π if `product`. Inference fills in an index and bounds that the author left out."""

    body: Term
    index: Symbol | None = None
    lower: Term | None = None
    upper: Term | None = None
    skipped: Term | None = None
    """The j of k ≠ j."""
    product: bool = False


@dataclass(frozen=True, slots=True)
class Derivative(Term):
    """A gradient, Jacobian or Hessian.

    `variables` are as written, so ∂²J/∂β∂βᵀ has (β, βᵀ), ∇²_β has (β, β), and a bare ∇ has
    (None,). A gradient has the shape of its variable, and the derivative of a column has one row
    for each entry of that column; `flipped` asks for the transpose of that layout.
    """

    body: Term
    variables: tuple[Term | None, ...]
    flipped: bool = False
    sign: Literal["nabla", "partial", "d"] = field(default="nabla", compare=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class At(Term):
    """`body` with `variable` set to `value`, after any derivative inside is taken."""

    body: Term
    variable: Term
    value: Term


@dataclass(frozen=True, slots=True)
class Optimum(Term):
    kind: Literal["min", "max", "argmin", "argmax"]
    variables: tuple[Term, ...]
    body: Term


@dataclass(frozen=True, slots=True)
class Limit(Term):
    body: Term
    variable: Term
    target: Term
    side: Literal["", "+", "-"] = ""


@dataclass(frozen=True, slots=True)
class Space(Term):
    """ℝ, ℝⁿ or ℝⁿˣᵖ, by its sizes."""

    sizes: tuple[Term, ...] = ()
