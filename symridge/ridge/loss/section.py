"""The section that applies the quadratic model to a typed loss."""

from fractions import Fraction

from flint import fmpq_mat

from symridge.derivation.lecture import Lecture, sentence
from symridge.document.model import Display, Line, Sentence, Table
from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_LOSS_DIGITS
from symridge.numeric.values import to_fmpq
from symridge.ridge.legible import decimals
from symridge.ridge.loss.findings import Quantity, Study
from symridge.ridge.loss.worker import study_in_time
from symridge.ridge.numbers.rounding import require_digits
from symridge.ridge.request import Loss
from symridge.terms import nodes as n
from symridge.terms.build import ZERO, rational
from symridge.terms.claims import Claim
from symridge.terms.context import Context
from symridge.terms.resize import with_sizes
from symridge.terms.sizes import SCALAR

_THETA_HAT, _H, _LAMBDA = n.Symbol(r"\theta", accent="hat"), n.Symbol("H"), n.Symbol(r"\lambda")
_WIDEST_ROW, _WIDEST_TABLE = 48, 18
"""In digits."""


def work_on_loss(lecture: Lecture, loss: Loss, formula: Claim, times: Fraction) -> None:
    """`formula` gives the regularised minimiser from θ̂ and H, to which it adds `times` λ."""
    require_digits(loss.digits)
    if loss.digits > MAX_LOSS_DIGITS:
        raise LimitError(f"A loss is worked to at most {MAX_LOSS_DIGITS} digits.")
    if loss.lam <= 0:
        raise SymridgeError("This topic assumes that λ > 0.")
    found = study_in_time(loss.text, loss.lam * times, loss.digits)
    board, symbolic = lecture.board, lecture.board.context
    board.context = Context(dict.fromkeys((*found.parameters, _LAMBDA), SCALAR))
    lecture.heading("With a given loss")
    name = board.new_symbol(SCALAR, n.Symbol("L"), n.Symbol("F"))
    call = n.Call(name, tuple(found.parameters))
    board.define(
        ("Define the loss and the penalty.",), (call, found.loss), (_LAMBDA, rational(loss.lam))
    )
    slopes = [n.Derivative(call, (w,), sign="partial") for w in found.parameters]
    board.follows(
        ("Differentiate by each parameter.",),
        *(Claim(left, "=", right) for left, right in zip(slopes, found.gradient, strict=True)),
    )
    _show_minimiser(lecture, found, call, loss.digits)
    exact = found.minimiser.exact and found.hessian.exact and found.approximation.exact
    if exact:
        right = with_sizes(formula.right, {"p": len(found.parameters)})
        assert isinstance(formula.left, n.Symbol)
        board.name(formula.left, right)
        board.equals(("Apply the formula.",), formula.left, right, _unboxed(exact))
    _compare(lecture, found, loss.digits)
    board.context = symbolic


def _show_minimiser(lecture: Lecture, found: Study, call: n.Call, digits: int) -> None:
    board, point, hessian = lecture.board, found.minimiser.exact, found.hessian.exact
    if isinstance(point, n.Matrix) and isinstance(hessian, n.Matrix):
        for w, slope, row in zip(found.parameters, found.gradient, hessian.rows, strict=True):
            second = (n.Derivative(call, (w, other)) for other in found.parameters)
            pairs = [(slope, ZERO), *zip(second, row, strict=True)]
            board.passed([Claim(_at(term, found, point), "=", value) for term, value in pairs])
        board.define(
            ("Define the point at which the gradient vanishes, and the Hessian there.",),
            (_THETA_HAT, _unboxed(point)),
            (_H, _unboxed(hessian)),
        )
    else:
        lecture.remark("Newton's method finds where the gradient vanishes. The Hessian there is")
        shown = max(3, min(digits, _WIDEST_ROW // len(found.parameters) - 3))
        board.show(Display((Line(_H, "≈", decimals(_matrix(found.hessian), shown)),)))
    verdict = "The Hessian is positive definite, so the point is a strict local minimiser."
    if found.is_flat:
        verdict = (
            "The Hessian is singular, so it does not settle that the point is a minimiser; the "
            "neighbouring points that were tried are no lower."
        )
    others = "found no lower value" if found.is_lowest else "found lower values further away"
    lecture.remark(f"{verdict} A search from several starts {others}.")


def _unboxed(term: n.Term) -> n.Term:
    """A 1×1 matrix as a number."""
    return term.rows[0][0] if isinstance(term, n.Matrix) and len(term.rows) == 1 else term


def _at(term: n.Term, found: Study, point: n.Matrix) -> n.Term:
    for w, (value,) in zip(found.parameters, point.rows, strict=True):
        term = n.At(term, w, value)
    return term


def _matrix(quantity: Quantity) -> fmpq_mat:
    return fmpq_mat([[to_fmpq(x) for x in row] for row in quantity.close])


def _compare(lecture: Lecture, found: Study, digits: int) -> None:
    columns = {"Minimiser": found.minimiser, "Quadratic model": found.approximation}
    if found.regularised:
        columns["True regularised"] = found.regularised
        text = (
            "The quadratic model's answer stands here beside the true minimiser of the loss plus "
            "the penalty, which Newton's method finds."
        )
        if not found.is_regularised_lowest:
            text += " That minimiser is only local: the sum has lower values further away."
    else:
        text = "No isolated minimiser of the loss plus the penalty was found to compare with."
    lecture.remark(text)

    def cell(quantity: Quantity, k: int) -> Sentence:
        return (decimals(fmpq_mat([[_matrix(quantity)[k, 0]]]), digits),)

    for titles in [list(columns)] if digits <= _WIDEST_TABLE else [[title] for title in columns]:
        rows = (
            ((w,), *(cell(columns[title], k) for title in titles))
            for k, w in enumerate(found.parameters)
        )
        lecture.board.show(Table(tuple(map(sentence, ("Parameter", *titles))), tuple(rows)))
    if found.regularised:
        gap = max(map(abs, (_matrix(found.regularised) - _matrix(found.approximation)).entries()))
        if gap * 10**digits < max(map(abs, _matrix(found.regularised).entries())) or not gap:
            lecture.remark("The two agree in all the digits shown.")
        else:
            size = decimals(fmpq_mat([[gap]]), 2)
            lecture.board.write(("The largest difference between the two is about ", size, "."))
