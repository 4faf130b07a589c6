"""What adjectives and nouns say of the term that they describe."""

from collections.abc import Iterator
from typing import Literal

from symridge.inference.prose import forms
from symridge.inference.prose.factorisations import letters
from symridge.inference.prose.groups import Group
from symridge.inference.prose.survey import Survey
from symridge.inference.prose.vocabulary import Quality, Trait
from symridge.inference.statements import Kind, Role, Shaped, Statement
from symridge.terms.build import UNITY, ZERO, factors, multiply
from symridge.terms.claims import Claim, Has, Moments, Property
from symridge.terms.nodes import Add, Listing, Multiply, Symbol, Term, Transpose
from symridge.terms.sizes import Size

type Said = Iterator[Statement | None]
"""None stands for a word that could be given no meaning."""

P, T = Property, Trait

KINDS: dict[Quality, Kind] = {
    T.SCALAR: "scalar", T.ROW: "row", T.COLUMN: "column", T.ONES: "column",
    T.MATRIX: "matrix", T.SQUARE: "matrix",
}  # fmt: skip
_ROLES: dict[Quality, Literal["design", "minimiser", "ones", "identity", "noise"]] = {
    T.DESIGN: "design", T.MINIMISER: "minimiser", T.ONES: "ones", T.IDENTITY: "identity",
    T.NOISE: "noise",
}  # fmt: skip
_OF_ANY_SHAPE = (P.POSITIVE, P.NONNEGATIVE, P.NONZERO, P.CENTRED, P.UNIT)
_MOMENTS = (T.GAUSSIAN, T.ZERO_MEAN, T.UNIT_VARIANCE)
_FACTORISATIONS = (T.SVD, T.EIGEN, T.THIN, T.FULL)

OF_SPECTRUM: dict[Quality, Property] = {
    P.POSITIVE: P.POSITIVE_DEFINITE,
    P.NONNEGATIVE: P.POSITIVE_SEMIDEFINITE,
    P.NONZERO: P.INVERTIBLE,
}
"""What holds of a symmetric matrix when each of its eigenvalues has a quality."""


class Qualities:
    """Reads qualities in the light of a survey of the whole text."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey

    def _whole(self, group: Group, term: Term) -> Said:
        """What the adjectives and the noun say of the term itself."""
        qualities = group.qualities
        yield from self._shape(group, term)
        for quality in qualities:
            if quality in _ROLES:
                yield self._role(group, term, quality)
            elif quality in _MOMENTS:
                yield self._moment(term, quality, random=T.GAUSSIAN in qualities)
            elif quality is T.UNRELATED:
                # Different random symbols are taken to be independent in any case.
                yield Moments(term) if isinstance(term, Symbol) else None
            elif quality is T.EIGENPAIR:
                yield _eigenpair(group, term)
            elif quality not in KINDS and quality not in _FACTORISATIONS:
                yield self._property(group, term, quality)
        if not {T.THIN, T.FULL}.isdisjoint(qualities) and T.SVD not in qualities:
            yield None

    def _shape(self, group: Group, term: Term) -> Said:
        kinds = [KINDS[quality] for quality in group.qualities if quality in KINDS]
        if not (kinds or group.sizes):
            return
        if not isinstance(term, Symbol) or len(group.sizes) > 1:
            yield None
        elif group.sizes:
            sizes = group.sizes[0]
            if len(sizes) == 1 and kinds[-1:] != ["column"] and (kinds or forms.is_capital(term)):
                one = Size.of(1)
                yield forms.shaped(term, (one, *sizes)) if kinds[-1:] == ["row"] else None
            else:
                yield forms.shaped(term, sizes)
        elif kinds[-1] != "matrix" or forms.is_capital(term) or not group.owner:
            yield Shaped(term, kinds[-1], square=T.SQUARE in group.qualities)

    def _role(self, group: Group, term: Term, quality: Quality) -> Role | None:
        if not isinstance(term, Symbol):
            return None
        if quality is T.NOISE and (term in self.survey.defined or forms.is_capital(term)):
            return None
        if (
            quality is T.IDENTITY
            and T.MATRIX not in group.qualities
            and (term in self.survey.defined or not (forms.is_capital(term) or forms.is_one(term)))
        ):
            return None
        named = group.owner.terms if group.owner and quality is T.MINIMISER else []
        return Role(term, _ROLES[quality], forms.function_name(named[0]) if named else None)

    def _property(self, group: Group, term: Term, quality: Quality) -> Has | None:
        if quality in OF_SPECTRUM and P.DIAGONAL in self.survey.properties[term]:
            return Has(term, OF_SPECTRUM[quality]) if quality is not P.NONZERO else None
        if isinstance(quality, Property) and quality in _OF_ANY_SHAPE:
            return Has(term, quality)
        last = factors(term)[-1]
        is_vector = isinstance(last, Symbol) and not forms.is_capital(last)
        if is_vector and T.MATRIX not in group.qualities:
            return None
        if quality is P.IDEMPOTENT and group.owner:
            return None
        if quality is P.ORTHOGONAL and T.DESIGN in group.qualities:
            return Has(Multiply((Transpose(term), term)), P.DIAGONAL)
        shape = self.survey.shapes.get(term)
        if quality is T.ORTHONORMAL and shape and shape.square:
            return Has(term, P.ORTHOGONAL)
        if quality is T.ORTHONORMAL or (quality is P.ORTHOGONAL and self._is_oblong(term)):
            wide = self.survey.is_wide(term)
            return Has(term, P.ORTHONORMAL_ROWS if wide else P.ORTHONORMAL_COLUMNS)
        if quality is T.FULL_RANK:
            return Has(term, self._full_rank(term))
        return Has(term, quality) if isinstance(quality, Property) else None

    def _is_oblong(self, term: Term) -> bool:
        """Authors call the thin U orthogonal, though only its columns are orthonormal."""
        thin = (d.factors for _, d in self.survey.factorisations if d.kind == "thin svd")
        return self.survey.is_oblong(term) or any((letters(f) or (None,))[0] == term for f in thin)

    def _full_rank(self, term: Term) -> Property:
        shape = self.survey.shapes.get(term)
        match term:
            case Multiply((first, *_, last)):
                square = forms.untransposed(first) == last or forms.untransposed(last) == first
            case _:
                square = isinstance(term, Add) or bool(shape and shape.square)
        if square:
            return P.INVERTIBLE
        return P.FULL_ROW_RANK if self.survey.is_wide(term) else P.FULL_COLUMN_RANK

    def _moment(self, term: Term, quality: Quality, *, random: bool) -> Statement | None:
        if not isinstance(term, Symbol):
            return None
        if not random and (term.name in ("X", "y", "Y") or term == self.survey.roles.get("design")):
            return Has(term, P.CENTRED) if quality is T.ZERO_MEAN else None
        if quality is T.GAUSSIAN:
            return self._random(Moments(term, gaussian=True))
        return self._random(
            Moments(term, ZERO) if quality is T.ZERO_MEAN else Moments(term, None, UNITY)
        )

    def _random(self, moments: Moments) -> Moments | None:
        """The moments of an estimator, or of anything defined, are a result and not a premise."""
        symbol = moments.symbol
        return None if symbol in self.survey.defined or symbol.accent == "hat" else moments


def eigen_equation(matrix: Term, vector: Term, value: Term) -> Said:
    if isinstance(vector, Symbol):
        yield Claim(multiply(matrix, vector), "=", multiply(value, vector))
    else:
        yield None


def _eigenpair(group: Group, pair: Term) -> Statement | None:
    if not isinstance(pair, Listing) or len(pair.items) != 2 or not group.owner:
        return None
    value, vector = pair.items
    if isinstance(vector, Symbol) and vector.name.startswith("\\"):
        value, vector = vector, value
    owners = group.owner.terms
    return next(eigen_equation(owners[0], vector, value)) if len(owners) == 1 else None
