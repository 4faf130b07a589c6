"""Vectors and matrices that are written with ellipses, as statements about their members."""

from collections.abc import Sequence

from symridge.inference.prose.forms import index_of, indexed, is_capital, is_zero, untransposed
from symridge.inference.statements import Part, Shaped, Statement
from symridge.terms.claims import Has, Property
from symridge.terms.nodes import (
    Dots,
    Listing,
    Matrix,
    Multiply,
    Number,
    Prime,
    Symbol,
    Term,
    Transpose,
)
from symridge.terms.sizes import Size

type Rows = Sequence[Sequence[Term]]


def family(members: Sequence[Term], index: str) -> tuple[Symbol, Size | None] | None:
    """The generic member and the length of x_1, …, x_n. Its length is unknown from x_1, x_2, …."""
    written = [member for member in members if not isinstance(member, Dots)]
    named = [member for member in written if isinstance(member, Symbol)]
    if not named or len(named) < len(written) or len(written) == len(members):
        return None
    generic = {indexed(member, index) for member in named}
    if len(generic) > 1 or _single(index_of(named[0])) != "1":
        return None
    last = "" if isinstance(members[-1], Dots) else _single(index_of(named[-1]))
    return generic.pop(), _label_size(last)


def _single(label: str) -> str:
    """The n of a diagonal entry's label nn or n,n."""
    half = len(label) // 2
    return label[:half] if half and label[:half] == label[-half:] else label


def _label_size(label: str) -> Size | None:
    name, _, extra = label.partition("+")
    if label.isdecimal() and len(label) < 10:
        return Size.of(int(label))
    if len(name) == 1 and name.isalpha() and (not extra or extra in tuple("123456789")):
        return Size((name,), int(extra or 0))
    return None


def diagonal(whole: Term, entries: Sequence[Term]) -> list[Statement]:
    """What is known of a diagonal matrix whose entries include an ellipsis."""
    found: list[Statement] = [Has(whole, Property.DIAGONAL)]
    if all(isinstance(e, Dots) or e in (Number("0"), Number("1")) for e in entries):
        found.append(Has(whole, Property.IDEMPOTENT))
    if isinstance(whole, Symbol) and (members := family(entries, "j")):
        member, size = members
        found.append(Part(member, whole, "diagonal"))
        if size:
            found.append(Shaped(whole, "matrix", size, size, square=True))
    return found


def spelled_out(whole: Term, term: Term) -> list[Statement] | None:
    """What `whole` = `term` says, if the term lists its members around an ellipsis."""
    inner = untransposed(term)
    rows = _rows(term.term if isinstance(term, Transpose | Prime) else term)
    if not rows or not any(isinstance(cell, Dots) for row in rows for cell in row):
        return None
    rows = [_without_rules(row) for row in rows]
    if inner is None and (entries := _diagonal_entries(rows)):
        return diagonal(whole, entries)
    if not isinstance(whole, Symbol):
        return None
    if len(rows) == 1:
        return _line(whole, rows[0], across=True, flipped=inner is not None)
    if all(len(row) == 1 for row in rows):
        return _line(whole, [row[0] for row in rows], across=False, flipped=inner is not None)
    return _table(whole, rows) if inner is None else None


def _rows(term: Term) -> Rows:
    match term:
        case Matrix(rows):
            return rows
        case Listing(cells) | Multiply(cells) if term.brackets in ("(", "["):
            return [cells]
    return []


def _without_rules(row: Sequence[Term]) -> Sequence[Term]:
    """The row without the dots that stand either side of a lone member to show its direction."""
    return row[1:2] if len(row) == 3 and row[0] == row[2] == Dots() else row


def _line(
    whole: Symbol, cells: Sequence[Term], *, across: bool, flipped: bool
) -> list[Statement] | None:
    inner = [untransposed(cell) for cell in cells]
    plain = [member or cell for member, cell in zip(inner, cells, strict=True)]
    vectors = is_capital(whole) and whole.name != "Y"
    side_by_side = across != flipped and not any(inner)
    members = family(plain, "j" if vectors and side_by_side else "i")
    if not members:
        return None
    member, size = members
    if not vectors:
        # Authors write a column as a list in the running text, often without the transpose.
        return None if any(inner) else [Shaped(whole, "column", size), Part(member, whole, "entry")]
    if across != flipped:
        shape, part = Shaped(whole, "matrix", None, size), Part(member, whole, "column")
        return None if across and any(inner) else [shape, part]
    return [Shaped(whole, "matrix", size), Part(member, whole, "row")]


def _diagonal_entries(rows: Rows) -> list[Term]:
    """The diagonal of a square table that has only zeros and dots elsewhere."""
    outside = (cell for i, row in enumerate(rows) for j, cell in enumerate(row) if i != j)
    is_square = len(rows) > 1 and all(len(row) == len(rows) for row in rows)
    if is_square and all(is_zero(cell) or isinstance(cell, Dots) for cell in outside):
        return [row[i] for i, row in enumerate(rows)]
    return []


def _table(whole: Symbol, rows: Rows) -> list[Statement] | None:
    first, last = rows[0][0], rows[-1][-1]
    if not (isinstance(first, Symbol) and isinstance(last, Symbol) and first.name == last.name):
        return None
    corner = last.sub.replace(",", "")
    if first.sub.replace(",", "") != "11" or len(corner) != 2:
        return None
    height, width = map(_label_size, corner)
    shape = Shaped(whole, "matrix", height, width, square=height == width)
    return [shape, Part(indexed(first, "ij"), whole, "entry")]
