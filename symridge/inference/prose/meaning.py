"""From a group of words to the statements that it makes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from symridge.inference.prose import forms
from symridge.inference.prose.clauses import Remark
from symridge.inference.prose.ellipses import family
from symridge.inference.prose.factorisations import implied, letters
from symridge.inference.prose.groups import Group
from symridge.inference.prose.moods import Mood
from symridge.inference.prose.qualities import KINDS, OF_SPECTRUM, Qualities, Said, eigen_equation
from symridge.inference.prose.vocabulary import Piece, Quality, Trait
from symridge.inference.statements import Count, Part, Shaped, Statement
from symridge.terms.build import bare
from symridge.terms.claims import Claim, Has, Moments, Property
from symridge.terms.nodes import Apply, Multiply, Symbol, Term, Transpose

P, T = Property, Trait

_PARTS: dict[Piece, Literal["row", "column", "entry", "diagonal"]] = {
    Piece.ROW: "row", Piece.COLUMN: "column", Piece.ENTRY: "entry", Piece.WEIGHT: "entry",
    Piece.DIAGONAL: "diagonal",
}  # fmt: skip
_COUNTS: dict[Piece, Literal["observations", "features"]] = {
    Piece.OBSERVATION: "observations", Piece.OBSERVATION_COUNT: "observations",
    Piece.FEATURE: "features", Piece.FEATURE_COUNT: "features",
}  # fmt: skip

_COUNTED_BY_NAME = (Piece.OBSERVATION_COUNT, Piece.FEATURE_COUNT)

_OF_PIECES: dict[tuple[Piece, Quality], Property] = {
    (Piece.COLUMN, T.ORTHONORMAL): P.ORTHONORMAL_COLUMNS,
    (Piece.FEATURE, T.ORTHONORMAL): P.ORTHONORMAL_COLUMNS,
    (Piece.ROW, T.ORTHONORMAL): P.ORTHONORMAL_ROWS,
    (Piece.COLUMN, T.INDEPENDENT): P.FULL_COLUMN_RANK,
    (Piece.FEATURE, T.INDEPENDENT): P.FULL_COLUMN_RANK,
    (Piece.ROW, T.INDEPENDENT): P.FULL_ROW_RANK,
    (Piece.COLUMN, P.CENTRED): P.CENTRED,
    (Piece.FEATURE, P.CENTRED): P.CENTRED,
    (Piece.COLUMN, T.ZERO_MEAN): P.CENTRED,
    (Piece.FEATURE, T.ZERO_MEAN): P.CENTRED,
    (Piece.ENTRY, P.POSITIVE): P.POSITIVE,
    (Piece.WEIGHT, P.POSITIVE): P.POSITIVE,
    (Piece.ENTRY, P.NONNEGATIVE): P.NONNEGATIVE,
    (Piece.WEIGHT, P.NONNEGATIVE): P.NONNEGATIVE,
}
"""What holds of the whole when each of its pieces has a quality."""

_SPECTRAL: dict[Piece, tuple[bool, int, Literal["column", "diagonal"]]] = {
    Piece.SINGULAR_VALUE: (False, 1, "diagonal"),
    Piece.LEFT_VECTOR: (False, 0, "column"),
    Piece.RIGHT_VECTOR: (False, 2, "column"),
    Piece.EIGENVALUE: (True, 1, "diagonal"),
    Piece.EIGENVECTOR: (True, 0, "column"),
}
"""Whether the piece is of an eigendecomposition, and which part of which factor it is."""


class Meaning(Qualities):
    """The statements in groups, in the light of a survey of the whole text."""

    def of_all(self, remarks: Sequence[Remark]) -> list[list[Statement | None]]:
        """What each remark says. All are read twice, as a later one may bear on an earlier."""
        for remark in remarks:
            if remark.mood not in (Mood.ASKED, Mood.DENIED):
                self.survey.learn(list(self.of(remark.group, remark.passage)))
        return [list(self.of(remark.group, remark.passage)) for remark in remarks]

    def of(self, group: Group, passage: int) -> Said:
        if group.owner and group.owner.describes:
            yield from self.of(group.owner, passage)
        if group.piece:
            owners = self._referents(group.owner) if group.owner else []
            if group.owner is None and group.piece is Piece.FEATURE and not group.terms:
                owners = [design] if group.qualities and (design := self.survey.design) else []
            for owner in owners:
                yield from self._piece(group, owner, passage)
            if not owners:
                yield from (None,) if group.owner else self._piece(group, None, passage)
            return
        terms = self._referents(group)
        if not terms and T.DESIGN in group.qualities:
            for rows, *columns in group.sizes[:1]:
                yield Count(rows, "observations")
                yield from (Count(size, "features") for size in columns)
        elif not terms and {T.SVD, T.EIGEN}.isdisjoint(group.qualities):
            yield None
        if not terms:  # A covariance is semidefinite, whoever has it.
            for tail in (tail for tail in group.tails if tail.piece is Piece.COVARIANCE):
                yield from self._stated_moment(tail, None)
        for term in terms:
            yield from self._whole(group, term)
            for tail in group.tails:
                yield from self._tail(group, tail, term, passage)

    def _referents(self, group: Group) -> list[Term]:
        """The terms that the group names, or that "the design" and "the noise" stand for."""
        if group.terms or group.piece:
            return [] if group.piece else [bare(term) for term in group.terms]
        if not group.tails and set(group.qualities) <= {T.NOISE, T.DESIGN, T.MATRIX, T.COLUMN}:
            return []
        if T.NOISE in group.qualities and group.owner is None:
            return [noise] if (noise := self.survey.noise) else []
        if T.DESIGN in group.qualities:
            return [design] if (design := self.survey.design) else []
        return []

    def _tail(self, group: Group, tail: Group, term: Term, passage: int) -> Said:
        if not tail.piece:
            yield from self._whole(tail, term)
            for further in tail.tails:
                yield from self._tail(tail, further, term, passage)
        elif tail.owner is None:
            yield from self._piece(tail, term, passage, group)

    def _piece(
        self, group: Group, owner: Term | None, passage: int, whole: Group | None = None
    ) -> Said:
        """What a group about some pieces says of them and of their owner."""
        piece = group.piece
        assert piece is not None
        if piece in (Piece.MEAN, Piece.COVARIANCE):
            yield from self._stated_moment(group, owner)
        elif piece in (Piece.RANK, Piece.SIZE):
            yield self._measure(group, owner, whole)
        elif (piece in _COUNTS and not group.terms) or piece in _COUNTED_BY_NAME:
            yield from _count(group, piece)
        elif piece in _SPECTRAL and group.terms:
            yield from self._spectral(group, piece, owner, passage, whole)
        elif isinstance(owner, Symbol) and piece in _PARTS:
            yield from self._parts(group, owner, _PARTS[piece])
        elif owner is None:
            yield from self._loose(group)
            return
        if owner is not None and piece not in (Piece.MEAN, Piece.COVARIANCE, Piece.SIZE):
            zero_mean = [q for tail in group.tails for q in tail.qualities if q is T.ZERO_MEAN]
            for quality in (*group.qualities, *zero_mean):
                if quality not in KINDS and (group.plural or not group.terms or whole):
                    yield self._of_pieces(piece, quality, owner, plural=group.plural)

    def _loose(self, group: Group) -> Said:
        """A piece of nothing in particular: "an n×1 column", "the positive weights w_i"."""
        as_vector = group.piece in (Piece.COLUMN, Piece.ROW, Piece.WEIGHT)
        for term in group.terms if as_vector and (group.sizes or group.qualities) else ():
            yield from self._whole(group, term)
        if not (group.terms and as_vector and (group.sizes or group.qualities)):
            yield None

    def _of_pieces(
        self, piece: Piece, quality: Quality, owner: Term, *, plural: bool
    ) -> Has | None:
        known = self.survey.properties[owner]
        entries = piece in (Piece.ENTRY, Piece.WEIGHT, Piece.DIAGONAL)
        spectrum = plural and piece is Piece.EIGENVALUE
        if quality in OF_SPECTRUM and (
            (P.DIAGONAL in known and (entries or spectrum)) or (P.SYMMETRIC in known and spectrum)
        ):
            return Has(owner, OF_SPECTRUM[quality])
        if quality is P.ORTHOGONAL and piece in (Piece.COLUMN, Piece.FEATURE):
            return Has(Multiply((Transpose(owner), owner)), P.DIAGONAL)
        found = _OF_PIECES.get((piece, quality))
        return Has(owner, found) if found else None

    def _parts(
        self, group: Group, owner: Symbol, part: Literal["row", "column", "entry", "diagonal"]
    ) -> Said:
        if part == "entry" and P.DIAGONAL in self.survey.properties[owner]:
            part = "diagonal"
        if group.count and part in ("row", "column"):
            sizes = (group.count, None) if part == "row" else (None, group.count)
            yield Shaped(owner, "matrix", *sizes)
        elif group.count:
            yield None if forms.is_capital(owner) else Shaped(owner, "column", group.count)
        if group.terms:
            member = _member(group, "i" if part in ("row", "entry") else "j")
            yield Part(member, owner, part) if member else None
            if member and part == "row" and forms.untransposed(group.terms[0]):
                yield Shaped(member, "column")
        elif not (group.count or group.qualities):
            yield None

    def _stated_moment(self, group: Group, owner: Term | None) -> Said:
        if len(group.terms) != 1:
            yield None
            return
        value = group.terms[0]
        if group.piece is Piece.COVARIANCE and forms.is_capital(value):
            if not forms.is_identity(value):
                yield Has(value, P.POSITIVE_SEMIDEFINITE)
            yield from self._whole(group, value)
        if not isinstance(owner, Symbol):
            yield from () if forms.is_capital(value) else (None,)
        elif group.piece is Piece.MEAN and forms.is_zero(value):
            yield self._moment(owner, T.ZERO_MEAN, random=False)
        elif owner.name in ("X", "y", "Y", "x") or value in self.survey.defined:
            yield None
        elif group.piece is Piece.MEAN:
            yield self._random(Moments(owner, mean=value))
        else:
            yield self._random(Moments(owner, covariance=value))

    def _measure(self, group: Group, owner: Term | None, whole: Group | None) -> Statement | None:
        if group.piece is Piece.RANK:
            stated = owner is not None and len(group.terms) == 1 and not group.qualities
            return Claim(Apply("rank", (owner,)), "=", group.terms[0]) if owner and stated else None
        if not isinstance(owner, Symbol):
            return None
        if len(group.sizes) == 1 and len(group.sizes[0]) == 2:
            return forms.shaped(owner, group.sizes[0])
        sizes = forms.sizes_of(*group.terms) if len(group.terms) == 1 else None
        qualities = whole.qualities if whole else []
        if not sizes or not sizes[0].names or not forms.may_count(group.terms[0]):
            return None
        if T.SQUARE in qualities or T.IDENTITY in qualities:
            return forms.shaped(owner, sizes * 2)
        is_vector = T.COLUMN in qualities or T.ONES in qualities or not forms.is_capital(owner)
        return forms.shaped(owner, sizes) if is_vector and T.ROW not in qualities else None

    def _spectral(
        self, group: Group, piece: Piece, owner: Term | None, passage: int, whole: Group | None
    ) -> Said:
        for tail in group.tails:
            if owner and {piece, tail.piece} == {Piece.EIGENVALUE, Piece.EIGENVECTOR}:
                vector, value = (group, tail) if piece is Piece.EIGENVECTOR else (tail, group)
                if len(vector.terms) == len(value.terms) == 1 and not vector.plural:
                    yield from eigen_equation(owner, vector.terms[0], value.terms[0])
                    yield from self._whole(
                        replace(vector, qualities=_units(vector)), vector.terms[0]
                    )
                    return
        eigen, factor, part = _SPECTRAL[piece]
        member = _member(group, "j")
        if member is None:
            yield None
        elif whole and isinstance(owner, Symbol) and _holds_them(whole, part):
            yield Part(member, owner, part)
        else:
            nearest = [
                (abs(index - passage), number, d)
                for number, (index, d) in enumerate(self.survey.factorisations)
                if (d.kind == "eigen") == eigen and owner in (None, d.whole)
            ]
            found = min(nearest)[2] if nearest else None
            owner = owner or Symbol("X")  # "Its singular values".
            if found is None and isinstance(owner, Symbol) and not eigen and part == "diagonal":
                yield (found := implied(owner, "thin svd"))
            names = letters(found.factors) if found else None
            yield Part(member, names[factor], part) if names else None


def _count(group: Group, piece: Piece) -> Said:
    """Only a named count: "2 features" may or may not include the intercept."""
    size = forms.size_of(group.terms[0]) if len(group.terms) == 1 else group.count
    if size and size.names:
        yield Count(size, _COUNTS[piece])
    elif not group.qualities and not group.tails:
        yield None


def _holds_them(whole: Group, part: str) -> bool:
    """Whether this is "a diagonal matrix of eigenvalues d_j", and not "A with eigenvalues d_j"."""
    return part == "diagonal" and P.DIAGONAL in whole.qualities


def _units(group: Group) -> list[Quality]:
    return [quality for quality in group.qualities if quality in (P.UNIT, P.NONZERO)]


def _member(group: Group, index: str) -> Symbol | None:
    """The one indexed symbol that the group names, or the generic member of its list."""
    terms = [forms.untransposed(term) or term for term in group.terms]
    if len(terms) > 1:
        members = family(terms, index)
        return members[0] if members else None
    member = terms[0]
    if not isinstance(member, Symbol):
        return None
    label = forms.index_of(member).replace(",", "")
    return member if label and len(label) <= 2 and set(label) <= set("ijklnm") else None
