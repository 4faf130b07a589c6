"""A worked example: a table's numbers under a document's letters, and lines judged on them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from symridge.check.defaults import models
from symridge.check.knowledge import Example
from symridge.check.names import plain
from symridge.check.understanding import Understanding
from symridge.inference import habits
from symridge.terms import nodes as n
from symridge.terms.build import TWO, rational
from symridge.terms.claims import Claim, Has
from symridge.terms.context import Context, size_symbol
from symridge.terms.resize import sized, with_sizes
from symridge.terms.sizes import SCALAR, Shape
from symridge.terms.tree import symbols


def example_of(data: Mapping[str, n.Term], text: Understanding) -> Example:
    if not data:
        return Example()
    shapes, matrix = text.interpretation.shapes, data["X"]
    assert isinstance(matrix, n.Matrix)
    candidates = (text.lexicon.design, n.Symbol("A"))
    design = next((s for s in candidates if s in shapes and shapes[s].is_matrix), n.Symbol("X"))
    responses = map(n.Symbol, (*habits.RESPONSES, "b"))
    response = next((s for s in responses if s in shapes and shapes[s].is_column), n.Symbol("y"))
    values, sizes = {design: matrix, response: data["y"]}, {}
    squares: dict[n.Term, n.Term] = {}
    for size, number in zip(
        shapes.get(design, ()), (len(matrix.rows), len(matrix.rows[0])), strict=False
    ):
        if len(size.names) == 1:
            sizes[size.names[0]] = number - size.offset
    if "lambda" in data:
        match next(iter(text.penalties), n.Symbol(r"\lambda")):
            case n.Power(n.Symbol() as root, exponent) as square if exponent == TWO:
                values[root] = n.Root(data["lambda"])
                squares[square] = data["lambda"]
            case n.Symbol() as penalty:
                values[penalty] = data["lambda"]
    return Example(values, (), squares, sizes)


def is_factorised(symbol: n.Symbol, context: Context) -> bool:
    """X = UDVᵀ leaves X free to be given numbers."""
    body = context.definitions.get(symbol)
    return (
        symbol.name in habits.DESIGNS
        and isinstance(body, n.Multiply)
        and all(s not in context.definitions and habits.is_capital(s) for s in symbols(body))
    )


def on_numbers(
    claim: Claim, context: Context, example: Example, more_sizes: Mapping[str, int]
) -> tuple[Claim, Context]:
    """A claim and its context, with the example's numbers and sizes put in."""
    sizes = {**example.sizes, **more_sizes}
    counts = {size_symbol(name): rational(number) for name, number in sizes.items()}
    factorised = [s for s in example.values if is_factorised(s, context)]
    modelled = [s for s in models(context) if s == plain(s) or s in example.values]
    context = context.undefining([*modelled, *factorised])
    values = {s: value for s, value in example.values.items() if s not in context.definitions}
    facts = (fact for fact in context.facts if not (isinstance(fact, Has) and fact.term in values))
    context = replace(
        context,
        shapes={symbol: sized(shape, sizes) for symbol, shape in context.shapes.items()},
        indices={i: sized(Shape(size, size), sizes).rows for i, size in context.indices.items()},
        definitions={
            **context.definitions,
            **counts,
            **values,
            **_by_components(claim, context, sizes),
        },
        facts=(*example.equations, *facts),
    )
    resize = partial(with_sizes, sizes=sizes)
    return claim.mapped(resize), context.mapped(resize)


def _by_components(
    claim: Claim, context: Context, sizes: Mapping[str, int]
) -> dict[n.Symbol, n.Term]:
    """θ is (θ₀, θ₁) in a line that has those, if the example gives θ two entries."""
    found: dict[n.Symbol, n.Term] = {}
    for component in symbols(claim.left, claim.right):
        whole = replace(component, sub="", brackets="")
        if not (component.sub.isdigit() and whole.name in habits.UNKNOWNS[:4]):
            continue
        if whole not in context.shapes or whole in context.definitions:
            continue
        length = sized(context.shapes[whole], sizes).rows
        first = int(replace(whole, sub="0") not in context.shapes)
        parts = [replace(whole, sub=str(first + k)) for k in range(length.offset)]
        scalars = all(context.shapes.get(part) == SCALAR for part in parts)
        if not length.names and component in parts and scalars and len(parts) > 1:
            found[whole] = n.Matrix(tuple(zip(parts)))
    return found
