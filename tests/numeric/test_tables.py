"""A long table of numbers inside a step."""

from flint import fmpq, fmpq_mat

from symridge.numeric.convert import table_value, to_term
from symridge.proof.judge import judge
from symridge.terms import nodes as n
from symridge.terms.build import add, multiply
from symridge.terms.claims import Claim
from symridge.terms.context import Context
from symridge.terms.sizes import Shape, Size

TABLE = fmpq_mat([[fmpq(k % 7 - 3, 1 + k % 4), k % 5] for k in range(2_000)])
X, lam = n.Symbol("X"), n.Symbol("l")


def test_only_a_table_of_plain_numbers_has_one_value():
    rows = to_term(TABLE).rows
    assert table_value(n.Matrix(rows)) == TABLE
    assert table_value(n.Matrix((*rows, (lam, lam)))) is None


def test_a_step_with_a_symbol_is_decided_on_a_long_table():
    context = Context({X: Shape.of(2_000, 2)}, definitions={X: to_term(TABLE)})
    shift, gram = multiply(lam, n.Identity(Size.of(2))), TABLE.transpose() * TABLE
    written = n.Inverse(add(multiply(n.Transpose(X), X), shift))
    for error, verdict in (0, "proved"), (1, "wrong"):
        worked = n.Inverse(add(to_term(gram + fmpq_mat([[0, error], [0, 0]])), shift))
        assert judge(Claim(written, "=", worked), context).verdict == verdict
