"""Whether a line whose shapes clash is a slip, or only uses a letter in another sense."""

from collections.abc import Set

from symridge.check import names
from symridge.check.knowledge import Knowledge
from symridge.check.links import Link
from symridge.check.understanding import Understanding
from symridge.errors import ShapeError, SymridgeError
from symridge.inference import habits
from symridge.inference.interpretation import Interpretation, layouts
from symridge.inference.kinds import Usage
from symridge.inference.lexicon import Lexicon, arguments_of
from symridge.inference.statements import Kind, Shaped, Statement
from symridge.terms import nodes as n
from symridge.terms.claims import Claim, Has, Property
from symridge.terms.context import terms_of
from symridge.terms.sizes import SCALAR, Shape, Size
from symridge.terms.tree import symbols, walk


def fits_otherwise(
    written: Claim, link: Link, text: Understanding, knowledge: Knowledge, nearby: Set[n.Symbol]
) -> bool:
    """Whether it fits once the letters that nothing near it settles may take other shapes.

    `nearby` are the symbols of the sound lines of its section.
    """
    sides, shapes = terms_of(written), text.interpretation.shapes
    held = _settled(written, link, text, knowledge, nearby)
    stated = {
        name for s in text.declared_for(link) for size in shapes.get(s, ()) for name in size.names
    }
    statements: list[Statement] = [_shaped(s, shapes[s], stated) for s in held if s in shapes]
    # With a rank to keep, no matrix is made square.
    statements += [
        Has(s, Property.FULL_COLUMN_RANK) for s in held if shapes.get(s, SCALAR).is_matrix
    ]
    calls = [side for side in text.lexicon.assigned if names.written_name(side) in symbols(*sides)]
    lexicon = Lexicon([*sides, *calls], calls, [*statements, *text.lexicon.parts.values()])
    alone = Interpretation(lexicon, [Usage(sides)], statements)
    for layout in layouts(sides):
        try:
            return not alone.meaning(*sides, layout=layout).abuses
        except ShapeError:
            continue
        except SymridgeError:
            return False
    return False


def _settled(
    written: Claim, link: Link, text: Understanding, knowledge: Knowledge, nearby: Set[n.Symbol]
) -> set[n.Symbol]:
    context, lexicon = knowledge.context, text.lexicon
    own = symbols(*terms_of(written))
    letters = names.kin(own)
    objectives = [objective.term for objective in knowledge.objectives]
    held = {*text.declared_for(link), *context.definitions, *knowledge.example.values, *nearby}
    head = names.written_name(written.left)
    if isinstance(head, n.Symbol) and not link.before and head not in objectives:
        # In running text, "with U = Xᵀ" puts a new value for a letter.
        passing = link.formula.inline and head not in context.definitions
        held -= {head} if passing or head not in {*nearby, *text.declared_for(link)} else set()
    named = [s for s in own if s in held and s in context.definitions]
    problem = {*context.reached([*objectives, *named]), lexicon.design}
    if any(s in problem and context.shapes[s].is_matrix for s in _known(own, knowledge)):
        held |= {s for s in letters if s in problem or names.is_usual(names.plain(s))}
    elif any(s.name == "x" or s in lexicon.functions for s in own):
        # Beside one input x, the response and its noise are those of one observation.
        held -= {s for s in own if s.name in habits.RESPONSES[:2] + habits.NOISES}
    if not any(map(habits.is_capital, own)):
        # A plain w may be the scalar beside a bold w.
        bold = {node for node in lexicon.nodes if isinstance(node, n.Symbol) and node.font}
        held -= {s for s in own if s in bold and not s.font}
    functions = lexicon.functions.keys() - set(objectives)
    return (held & letters) - functions - _arguments(written, functions)


def _known(own: list[n.Symbol], knowledge: Knowledge) -> list[n.Symbol]:
    return [s for s in knowledge.context.reached(own) if s in knowledge.context.shapes]


def _arguments(written: Claim, functions: Set[n.Symbol]) -> set[n.Term]:
    """The X of f(X) is any input, and not the design matrix."""
    return {
        argument
        for side in terms_of(written)
        for node in walk(side)
        if isinstance(node, n.Multiply)
        for name, inside in zip(node.factors, node.factors[1:], strict=False)
        if name in functions and inside.brackets
        for argument in arguments_of(inside)
        if isinstance(argument, n.Symbol) and argument.name in "xX"
    }


def _shaped(symbol: n.Symbol, shape: Shape, stated: Set[str]) -> Shaped:
    """The n of one section may be the N of another, so a size that is not `stated` here is open."""
    kind: Kind = "matrix" if shape.is_matrix else "column" if shape.is_column else "row"
    rows, columns = (
        Size(tuple(name if name in stated else f"?{name}" for name in size.names), size.offset)
        for size in shape
    )
    return Shaped(symbol, "scalar" if shape.is_scalar else kind, rows, columns)
