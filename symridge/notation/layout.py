"""Term → Box. This is the one place that decides which brackets a formula needs."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import IntEnum, auto
from typing import Any, NamedTuple

from symridge.notation import boxes
from symridge.notation.boxes import (
    BESIDE,
    COMMA,
    ROUND,
    SLASH,
    Box,
    Digits,
    Fence,
    Glyph,
    Grid,
    Joint,
    Radical,
    Scripts,
    Stacked,
    Text,
    items_of,
    joined,
    row,
    sign,
)
from symridge.notation.lettering import label_box, symbol_box
from symridge.terms import nodes
from symridge.terms.build import TWO, UNITY, bare
from symridge.terms.claims import Claim, Relation
from symridge.terms.nodes import Term
from symridge.terms.tree import walk


class Level(IntEnum):
    """How tightly a formula holds together, loosest first."""

    LIST = auto()
    CONDITION = auto()
    SUM = auto()
    SIGNED = auto()
    QUOTIENT = auto()
    DOTTED = auto()
    PRODUCT = auto()
    FACTOR = auto()
    ATOM = auto()


class Laid(NamedTuple):
    box: Box
    level: Level = Level.ATOM
    reach: Level | None = None
    """The loosest sign that an operator at its right end would swallow: Σx takes in a further
    factor, and min x a further summand too."""


RELATIONS: dict[Relation, Joint] = {
    "=": sign("=", "=", 0), ":=": sign(":=", ":=", 0), "←": sign(r"\leftarrow", "←", 0),
    "≈": sign(r"\approx", "≈", 0), "∝": sign(r"\propto", "∝", 0), "≠": sign(r"\neq", "≠", 0),
    "<": sign("<", "<", 0), "≤": sign(r"\leq", "≤", 0), ">": sign(">", ">", 0),
    "≥": sign(r"\geq", "≥", 0), "≺": sign(r"\prec", "≺", 0), "⪯": sign(r"\preceq", "⪯", 0),
    "≻": sign(r"\succ", "≻", 0), "⪰": sign(r"\succeq", "⪰", 0), "∈": sign(r"\in", "∈", 0),
    "∼": sign(r"\sim", "∼", 0), "→": sign(r"\to", "→", 0),
}  # fmt: skip

_PLUS, _MINUS, _NEGATIVE = sign("+", "+", 2), sign("-", "−", 2), Glyph("-", "−")
_PRODUCT_SIGNS = {
    "cdot": sign(r"\cdot", "·", 5),
    "times": sign(r"\times", "×", 5),
    "*": sign("*", "*", 5),
}
_SPACE = Joint(" ", " ", 12)
_APART = replace(BESIDE, latex=r" \, ", text=" ")
_TOP = boxes.TRANSPOSES[r"\top"]
_HALF = Glyph(r"\frac{1}{2}", "½")
_BRACKETS = {"(": ROUND, "[": boxes.SQUARE, "{": boxes.CURLY}
_DOTS = {
    "across": Glyph(r"\cdots", "⋯"),
    "down": Glyph(r"\vdots", "⋮"),
    "diagonal": Glyph(r"\ddots", "⋱"),
}
_DIFFERENTIALS = {"partial": Glyph(r"\partial", "∂"), "d": Glyph("d", "d")}
_OPERATORS = {
    **{
        name: Glyph(rf"\{name}", name, word=True)
        for name in ("det", "exp", "log", "sin", "cos", "tanh", "max", "min", "lim")
    },
    **{
        name: Glyph(rf"\operatorname{{{name}}}", name, word=True)
        for name in ("tr", "rank", "diag", "sign", "Var", "Cov", "Bias")
    },
    "argmin": Glyph(r"\arg\min", "argmin", word=True),
    "argmax": Glyph(r"\arg\max", "argmax", word=True),
    "E": Glyph(r"\mathbb{E}", "𝔼"),
    "Normal": Glyph(r"\mathcal{N}", "𝒩"),
}
OPERATOR_NAMES = frozenset(glyph for glyph in _OPERATORS.values() if glyph.word)


def layout(item: Term | Claim, stacked: bool = True) -> Box:
    """With `stacked`, fractions have a horizontal bar; without, a slash and its brackets."""
    if isinstance(item, Claim):
        return row(
            layout(item.left, stacked), RELATIONS[item.relation], layout(item.right, stacked)
        )
    return _Typesetter(stacked).lay(item).box


def _is_numeral(box: Box) -> bool:
    match box:
        case Scripts(base=inner) | Stacked(top=inner):
            return _is_numeral(inner)
    return isinstance(box, Digits) or box == _HALF


def _is_ones(box: Box) -> bool:
    return _is_ones(box.base) if isinstance(box, Scripts) else box == symbol_box(nodes.Symbol("1"))


def _is_word(box: Box) -> bool:
    """Whether the box is a word that TeX sets with no space around it, unlike an operator."""
    if isinstance(box, Scripts):
        return not box.limits and _is_word(box.base)
    named = isinstance(box, Glyph) and box.word and box not in OPERATOR_NAMES
    return named or isinstance(box, Text)


def _is_rational(term: Term) -> bool:
    return all(isinstance(part, nodes.Number | nodes.Divide | nodes.Negate) for part in walk(term))


def _between(left: Box, right: Box) -> Joint:
    """Side by side, 2 and 3 would read as 23, and 2 and ½ as two and a half."""
    first = items_of(right)[0]
    if isinstance(first, Stacked):
        clash = isinstance(items_of(left)[-1], Digits) and _is_numeral(first)
    elif _is_ones(first):
        clash = isinstance(items_of(left)[-1], Digits)
    else:
        clash = _is_numeral(first)
    if clash:
        return _PRODUCT_SIGNS["cdot"]
    return _APART if _is_word(items_of(left)[-1]) or _is_word(first) else BESIDE


def _enclosed(laid: Laid) -> Laid:
    return Laid(Fence(ROUND, laid.box))


class _Typesetter:
    """One method a kind of node."""

    def __init__(self, stacked: bool) -> None:
        self.stacked = stacked

    def lay(self, term: Term) -> Laid:
        laid = _METHODS[type(term)](self, term)
        return Laid(Fence(_BRACKETS[term.brackets], laid.box)) if term.brackets else laid

    def operand(self, term: Term, level: Level, before: Level | None = None) -> Laid:
        """The term, in brackets unless it holds at `level` and leaves alone the sign after it."""
        laid = self.lay(term)
        swallows = before is not None and laid.reach is not None and laid.reach <= before
        return _enclosed(laid) if laid.level < level or swallows else laid

    def listed(self, terms: Iterable[Term]) -> Box:
        return joined(COMMA, [self.operand(term, Level.CONDITION).box for term in terms])

    def script(self, term: Term | None) -> Box | None:
        return None if term is None else layout(bare(term), stacked=False)

    def raised(self, base: Laid, sup: Box | None) -> Laid:
        last = items_of(base.box)[-1]
        if base.level < Level.ATOM or (isinstance(last, Scripts) and last.sup is not None):
            base = _enclosed(base)
        if isinstance(base.box, Scripts):
            return Laid(replace(base.box, sup=sup))
        return Laid(Scripts(base.box, sup=sup))

    def prefixed(self, operator: Box, body: Term, level: Level, reach: Level) -> Laid:
        laid = self.operand(body, level)
        box = row(operator, _SPACE, laid.box)
        return Laid(box, Level.FACTOR, min(reach, laid.reach or reach))

    def infix(self, left: Term, joint: Joint, right: Term, left_level: Level) -> Laid:
        first = self.operand(left, left_level, before=Level.PRODUCT)
        last = self.operand(right, Level.PRODUCT)
        return Laid(row(first.box, joint, last.box), Level.DOTTED, last.reach)

    def arguments(self, terms: tuple[Term, ...], brackets: boxes.Brackets = ROUND) -> Box:
        if len(terms) == 1 and terms[0].brackets:
            return self.lay(terms[0]).box
        return Fence(brackets, self.listed(terms))

    def number(self, term: nodes.Number) -> Laid:
        digits, _, exponent = term.text.lower().partition("e")
        if not exponent:
            return Laid(Digits(digits))
        power = row(_NEGATIVE if int(exponent) < 0 else None, Digits(str(abs(int(exponent)))))
        ten = Scripts(Digits("10"), sup=power)
        return Laid(row(Digits(digits), Glyph(r" \times ", " × "), ten), Level.QUOTIENT)

    def identity(self, term: nodes.Identity) -> Laid:
        size = str(term.size) if term.sized else ""
        return Laid(symbol_box(nodes.Symbol("I", sub=size, font=term.font)))

    def ones(self, term: nodes.Ones) -> Laid:
        if term.shape.is_scalar:
            return Laid(Digits("1"))
        sizes = rf"{term.shape.rows}\times{term.shape.columns}" if term.shape.is_matrix else ""
        ones = Laid(symbol_box(nodes.Symbol("1", sub=sizes)))
        return self.raised(ones, _TOP) if term.shape.is_row else ones

    def add(self, term: nodes.Add) -> Laid:
        parts: list[Box] = []
        for position, summand in enumerate(term.terms, 1):
            before = Level.SUM if position < len(term.terms) else None
            if parts and isinstance(summand, nodes.Negate) and not summand.brackets:
                joint, laid = _MINUS, self.operand(summand.term, Level.QUOTIENT, before)
            else:
                joint, laid = _PLUS, self.operand(summand, Level.SIGNED, before)
            parts += joint, laid.box
        return Laid(row(*parts[1:]), Level.SUM, laid.reach)

    def negate(self, term: nodes.Negate) -> Laid:
        laid = self.operand(term.term, Level.QUOTIENT)
        return Laid(row(_NEGATIVE, laid.box), Level.SIGNED, laid.reach)

    def multiply(self, term: nodes.Multiply) -> Laid:
        parts: list[Box] = []
        for position, factor in enumerate(term.factors, 1):
            before = Level.PRODUCT if position < len(term.factors) else None
            laid = self.operand(factor, Level.FACTOR, before)
            if not (self.stacked or parts or factor.brackets) and factor == nodes.Divide(
                UNITY, TWO
            ):
                laid = Laid(_HALF)
            parts += (_between(parts[-1], laid.box), laid.box) if parts else (laid.box,)
        dotted = _PRODUCT_SIGNS["cdot"] in parts
        return Laid(row(*parts), Level.DOTTED if dotted else Level.PRODUCT, laid.reach)

    def divide(self, term: nodes.Divide) -> Laid:
        if self.stacked and not term.slash:
            top, bottom = self.lay(term.numerator), self.lay(term.denominator)
            return Laid(Stacked(top.box, bottom.box), Level.FACTOR)
        top = self.operand(term.numerator, Level.PRODUCT, before=Level.PRODUCT)
        bottom = self.operand(term.denominator, Level.FACTOR, before=Level.PRODUCT)
        return Laid(row(top.box, SLASH, bottom.box), Level.QUOTIENT)

    def entry(self, term: nodes.Entry) -> Laid:
        base = self.operand(term.term, Level.ATOM)
        if isinstance(items_of(base.box)[-1], Scripts):
            base = _enclosed(base)
        indices = [self.script(index) or Glyph(":", ":") for index in term.indices]
        short = all(isinstance(i, Glyph | Digits) and i.text.isalnum() and len(i.text) == 1
                    for i in indices)  # fmt: skip
        return Laid(Scripts(base.box, row(*indices) if short else joined(Glyph(",", ","), indices)))

    def apply(self, term: nodes.Apply) -> Laid:
        if term.operator == "pinv":
            return self.raised(self.lay(term.arguments[0]), Glyph("+", "+"))
        if term.operator == "hadamard":
            parts = [self.operand(a, Level.FACTOR, Level.PRODUCT).box for a in term.arguments]
            return Laid(joined(sign(r"\odot", "⊙", 5), parts), Level.QUOTIENT)
        name = _OPERATORS[term.operator]
        if term.operator == "log":
            argument = self.operand(term.arguments[0], Level.ATOM).box
            space = None if isinstance(argument, Fence) else _SPACE
            return Laid(row(name, space, argument), Level.FACTOR, Level.PRODUCT)
        brackets = boxes.SQUARE if term.operator == "E" else ROUND
        # tr(A)⁻¹ is read both ways, so a named operator takes brackets before a power.
        level = Level.FACTOR if name.word else Level.ATOM
        return Laid(row(name, self.arguments(term.arguments, brackets)), level)

    def conditional(self, term: nodes.Conditional) -> Laid:
        left = self.operand(term.term, Level.SUM, before=Level.SUM)
        right = self.operand(term.condition, Level.SUM)
        return Laid(row(left.box, sign(r"\mid", "|", 1), right.box), Level.CONDITION)

    def index_sum(self, term: nodes.IndexSum) -> Laid:
        index, lower, skipped = map(self.script, (term.index, term.lower, term.skipped))
        conditions = [
            row(index, relation if index else None, bound)
            for relation, bound in ((Glyph("=", "="), lower), (Glyph(r" \neq ", "≠"), skipped))
            if bound is not None
        ]
        below = joined(COMMA, conditions) if conditions else index
        symbol = boxes.PRODUCT if term.product else boxes.SUM
        operator = Scripts(symbol, below, self.script(term.upper), limits=True)
        return self.prefixed(operator, term.body, Level.PRODUCT, Level.PRODUCT)

    def derivative(self, term: nodes.Derivative) -> Laid:
        if term.flipped:
            return self.raised(self.derivative(replace(term, flipped=False)), _TOP)
        order = Digits(str(len(term.variables))) if len(term.variables) > 1 else None
        variables = [variable for variable in term.variables if variable is not None]
        repeated = len(set(term.variables)) == 1
        if len(variables) < len(term.variables) or (term.sign == "nabla" and repeated):
            nabla = Scripts(Glyph(r"\nabla", "∇"), self.script(term.variables[0]), order)
            match term.body:  # ∇J(w), as the reader makes it.
                case nodes.Multiply((nodes.Symbol(), nodes.Term(brackets="(")), brackets=""):
                    laid = self.lay(term.body)
                case _:
                    laid = self.operand(term.body, Level.FACTOR)
            box = row(nabla, replace(BESIDE, cost=_SPACE.cost, leading=None), laid.box)
            return Laid(box, Level.FACTOR, laid.reach or Level.PRODUCT)
        d = _DIFFERENTIALS.get(term.sign, _DIFFERENTIALS["partial"])
        if repeated and order:
            bottom = row(d, self.raised(self.lay(variables[0]), order).box)
        else:
            each = [row(d, self.operand(variable, Level.ATOM).box) for variable in variables]
            bottom = joined(Glyph(r" \, ", ""), each)
        top: Box = Scripts(d, sup=order) if order else d
        if named := isinstance(term.body, nodes.Symbol | nodes.Call | nodes.Entry):
            top = row(top, Glyph(" ", ""), self.lay(term.body).box)
        quotient = Stacked(top, bottom) if self.stacked else row(top, Glyph("/", "/"), bottom)
        if named:
            return Laid(quotient, Level.FACTOR if self.stacked else Level.QUOTIENT)
        laid = self.prefixed(quotient, term.body, Level.FACTOR, Level.PRODUCT)
        return laid if self.stacked else laid._replace(level=Level.QUOTIENT)

    def at(self, term: nodes.At) -> Laid:
        body = Fence(boxes.RESTRICTION, self.operand(term.body, Level.QUOTIENT).box)
        where = row(self.script(term.variable), RELATIONS["="], self.script(term.value))
        return Laid(Scripts(body, where), Level.QUOTIENT)

    def optimum(self, term: nodes.Optimum) -> Laid:
        below = _Typesetter(stacked=False).listed(term.variables) if term.variables else None
        operator = Scripts(_OPERATORS[term.kind], below, limits=True)
        return self.prefixed(operator, term.body, Level.SUM, Level.SUM)

    def limit(self, term: nodes.Limit) -> Laid:
        small = _Typesetter(stacked=False)
        target = small.lay(term.target)
        if term.side:
            target = self.raised(target, label_box(term.side))
        below = row(self.script(term.variable), RELATIONS["→"], target.box)
        operator = Scripts(_OPERATORS["lim"], below, limits=True)
        return self.prefixed(operator, term.body, Level.PRODUCT, Level.PRODUCT)

    def space(self, term: nodes.Space) -> Laid:
        level = Level.PRODUCT if len(term.sizes) > 1 else Level.SUM
        sizes = [_Typesetter(stacked=False).operand(size, level).box for size in term.sizes]
        reals = Glyph(r"\mathbb{R}", "ℝ")
        return Laid(Scripts(reals, sup=joined(_PRODUCT_SIGNS["times"], sizes)) if sizes else reals)

    def matrix(self, term: nodes.Matrix) -> Laid:
        """A fraction of numbers takes a slash here, as a stacked one would be set small."""
        rows = (
            tuple(layout(cell, self.stacked and not _is_rational(cell)) for cell in cells)
            for cells in term.rows
        )
        return Laid(Grid(tuple(rows)))

    def listing(self, term: nodes.Listing) -> Laid:
        items = [
            Glyph(r"\dots", "…") if item == nodes.Dots() else self.listed([item])
            for item in term.items
        ]
        return Laid(joined(COMMA, items), Level.LIST)


_METHODS: dict[type[Term], Callable[[_Typesetter, Any], Laid]] = {
    nodes.Number: _Typesetter.number,
    nodes.Symbol: lambda _, term: Laid(symbol_box(term)),
    nodes.Words: lambda _, term: Laid(Text(term.text)),
    nodes.Identity: _Typesetter.identity,
    nodes.Zero: lambda _, term: Laid(Digits("0")),
    nodes.Ones: _Typesetter.ones,
    nodes.Add: _Typesetter.add,
    nodes.Negate: _Typesetter.negate,
    nodes.Multiply: _Typesetter.multiply,
    nodes.Dot: lambda t, term: t.infix(
        term.left, _PRODUCT_SIGNS[term.sign], term.right, Level.DOTTED
    ),
    nodes.Inner: lambda t, term: Laid(Fence(boxes.ANGLE, t.listed([term.left, term.right]))),
    nodes.Divide: _Typesetter.divide,
    nodes.Power: lambda t, term: t.raised(t.lay(term.base), t.script(term.exponent)),
    nodes.Root: lambda t, term: Laid(Radical(t.lay(term.term).box), Level.FACTOR),
    nodes.Transpose: lambda t, term: t.raised(t.lay(term.term), boxes.TRANSPOSES[term.sign]),
    nodes.Prime: lambda t, term: t.raised(t.lay(term.term), boxes.PRIME),
    nodes.Inverse: lambda t, term: t.raised(t.lay(term.term), row(_NEGATIVE, Digits("1"))),
    nodes.Norm: lambda t, term: Laid(
        Scripts(Fence(boxes.DOUBLE_BARS, t.lay(term.term).box), t.script(term.kind))
    ),
    nodes.Bars: lambda t, term: Laid(Fence(boxes.BARS, t.lay(term.term).box)),
    nodes.Entry: _Typesetter.entry,
    nodes.Apply: _Typesetter.apply,
    nodes.Call: lambda t, term: Laid(row(symbol_box(term.function), t.arguments(term.arguments))),
    nodes.Listing: _Typesetter.listing,
    nodes.Conditional: _Typesetter.conditional,
    nodes.Dots: lambda _, term: Laid(_DOTS[term.direction]),
    nodes.Matrix: _Typesetter.matrix,
    nodes.IndexSum: _Typesetter.index_sum,
    nodes.Derivative: _Typesetter.derivative,
    nodes.At: _Typesetter.at,
    nodes.Optimum: _Typesetter.optimum,
    nodes.Limit: _Typesetter.limit,
    nodes.Space: _Typesetter.space,
}
