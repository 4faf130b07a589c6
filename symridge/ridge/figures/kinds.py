"""The kinds of figure: what each shows, in words, and the problems that it cannot show.

A caption needs no solving, so whatever depends on the solution is said in the figure's legend.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches

from symridge.derivation.lecture import sentence
from symridge.document.model import Sentence
from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_WORKED_COLUMNS
from symridge.ridge.course import Notation
from symridge.ridge.figures.outline import Outline
from symridge.ridge.lettering import Lettering
from symridge.terms.nodes import Symbol
from symridge.terms.sizes import Shape, Size

_LETTERS = r"\theta", r"\lambda", r"\beta", r"\sigma", "P", "Q", "q"


def lettering_of(notation: Notation) -> Lettering:
    """One spelling for all of a figure's labels, so that no letter gets two meanings."""
    lettering = replace(notation.lettering, shapes={Symbol("Q"): Shape(Size.of(2), Size.of(2))})
    return lettering.among(map(Symbol, _LETTERS))


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    summary: str
    describe: Callable[[Outline], str]
    """Prose with `$…$`. It raises an error for a problem that the kind cannot show."""

    def caption(self, outline: Outline) -> Sentence:
        if not outline.size:
            raise SymridgeError("A figure needs at least one feature beside the intercept.")
        return sentence(self.describe(outline) + " The data are made up." * outline.is_example)


def _geometry(outline: Outline) -> str:
    if outline.size == 1 and not outline.has_free_intercept:
        return "Ridge is the lowest point of the loss within the constraint, here an interval."
    is_round = outline.penalty == "plain" or (outline.size > 2 and outline.penalty != "singular")
    region = "disc" if is_round else "region"
    text = "Ridge is the point of the constraint {} on the lowest contour of the loss."
    if outline.size == 1:
        return text.format("strip") + " The intercept is free, so only the slope is bounded."
    text = text.format(region)
    if outline.standardized:
        text += " The diagonal of $P$ follows the variances of the features."
    if outline.size > 2:
        text += (
            f" Of {outline.size} dimensions, this is the plane through the origin and both "
            "solutions"
        )
        text += ", with lengths as the penalty measures them" * (
            is_round and outline.penalty != "plain"
        )
        text += "."
    return text + " The intercept takes its best value at each point." * outline.has_free_intercept


def _spectral(outline: Outline) -> str:
    if outline.penalty in ("dense", "singular"):
        raise SymridgeError(
            "Ridge rotates, rescales and rotates back only if the penalty matrix is diagonal and "
            "positive, and the features vary. Plot geometry or path instead."
        )
    if outline.size > MAX_WORKED_COLUMNS:
        raise LimitError(
            f"The spectral figure shows at most {MAX_WORKED_COLUMNS} penalized coefficients, and "
            f"this has {outline.size}. Choose some with --features, or plot path instead."
        )
    scales = r"scales component $j$ by $\sigma_j / (\sigma_j + \lambda)$"
    if outline.is_scaled:
        scales = "shrinks the flat directions the most"
    text = rf"Ridge rotates $\hat\theta$ into the eigenbasis, {scales}, and rotates back."
    text += " With one coefficient, the rotations do nothing." * (outline.size == 1)
    text += " The data are centred." * outline.has_free_intercept
    return text + " Coefficients are scaled to have equal penalties." * (outline.penalty != "plain")


def _path(outline: Outline) -> str:
    what = "The coefficients" if outline.size > 1 else "The coefficient"
    text = rf"{what} against $\lambda$, from least squares on the left."
    text += " Each is multiplied by its feature's standard deviation." * outline.standardized
    return text + " The free intercept is not shown." * outline.has_free_intercept


def _bias_variance(outline: Outline) -> str:
    of = "coefficients" if not outline.has_free_intercept else "slopes"
    text = (
        r"As $\lambda$ grows, the variance falls and the squared bias rises. Their sum is the "
        f"mean squared error of the {of}"
    )
    text += ", in the norm of the penalty" * (outline.penalty != "plain") + "."
    return text + r" A row's noise has variance $\sigma^2$ over its weight." * outline.weighted


def _fit(outline: Outline) -> str:
    if outline.features != 1:
        text = "Fitted against observed values. On the diagonal, a row is fitted exactly."
    elif outline.degree > 1:
        text = (
            f"Polynomials of degree {outline.degree}, by least squares and by ridge. A larger "
            r"$\lambda$ follows the data less closely."
        )
    else:
        text = "The data, with the lines of least squares and of ridge."
    return text + " A point's area shows its weight." * outline.weighted


KINDS = {
    kind.name: kind
    for kind in (
        Kind("geometry", "The geometry of the constraint",
             "The loss contours, the constraint, and where they touch.", _geometry),
        Kind("spectral", "Shrinkage in the eigenbasis",
             "Rotate into the eigenbasis, rescale, and rotate back.", _spectral),
        Kind("path", "The path of the coefficients", "The coefficients against λ.", _path),
        Kind("bias-variance", "Bias against variance",
             "Squared bias, variance, their sum and the best λ.", _bias_variance),
        Kind("fit", "The fits, side by side",
             "The data with the least-squares and ridge fits, at one λ or several.", _fit),
    )
}  # fmt: skip


def find_kind(name: str) -> Kind:
    wanted = "-".join(str(name).lower().replace("_", " ").split())
    if wanted not in KINDS:
        nearest = get_close_matches(wanted, KINDS, n=1)
        hint = f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join(KINDS)}."
        raise SymridgeError(f"There is no figure {name!r}. {hint}")
    return KINDS[wanted]
