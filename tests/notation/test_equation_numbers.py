"""What only looks like an equation's number stays a part of it."""

import pytest

from symridge.notation.formulas import read_formulas
from symridge.notation.unicode import to_unicode

COLUMN = r"\left[\begin{array}{c}14\\29\end{array}\right]"


@pytest.mark.parametrize(
    ("rows", "sides"),
    [
        (rf"A w &=& {COLUMN} \\ w &=& {COLUMN}", [["Aw", "[[14; 29]]"], ["w", "[[14; 29]]"]]),
        (r"a &=& (2) \\ b &=& 3 \qquad (4)", [["a", "(2)"], ["b", "3"]]),
    ],
)
def test_a_bracket_after_an_aligned_sign_is_its_right_side(rows, sides):
    formulas = read_formulas(rf"\begin{{eqnarray*}} {rows} \end{{eqnarray*}}")
    assert [list(map(to_unicode, formula.sides)) for formula in formulas] == sides
