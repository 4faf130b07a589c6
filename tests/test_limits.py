"""Input past a limit is refused with its cause, and docs/limits.md has the right values."""

import re
from pathlib import Path

import pytest

import symridge as sr
from symridge import limits
from symridge.errors import LimitError
from symridge.notation.reader import read_term

PAGE = (Path(__file__).parents[1] / "docs" / "limits.md").read_text(encoding="utf-8")
ROW = re.compile(r"^\|[^|]+\| ([\d,]+)( MB)?[^|]*\| `(MAX_\w+)` \|$", re.MULTILINE)
NUMBERS = r"\begin{bmatrix}" + r"\\".join(["&".join(["-1/2"] * 100)] * 100) + r"\end{bmatrix}"

TERMS = {
    "(" * 20_000 + "a" + ")" * 20_000: "nested more than 60 deep",
    "9^{9^{9^{9}}}": "exponent is past the limit",
    "2^{2^{2^{2^{2^2}}}}": "exponent is past the limit",
    "(A+B)^{1000000}": "exponent is past the limit",
    r"3^{-1000 \cdot 1000}": "exponent is past the limit",
    "1e999999999": "number is past the limit",
    "1e-99999": "number is past the limit",
    "9" * 20_000: "number is past the limit",
    "(A+B)" * 1_500: "more than 3,000 symbols and operations",
}


def test_the_page_has_every_limit_and_its_value():
    stated = {
        name: int(number.replace(",", "")) * (10**6 if unit else 1)
        for number, unit, name in ROW.findall(PAGE)
    }
    assert stated == {name: value for name, value in vars(limits).items() if name[:4] == "MAX_"}


@pytest.mark.parametrize("term", TERMS, ids=lambda term: term[:20])
def test_a_term_past_a_limit_is_refused_with_the_cause(term):
    (step,) = sr.check(f"$$ {term} = 2b $$").steps
    assert step.verdict == "unchecked"
    assert TERMS[term] in step.reason
    with pytest.raises(sr.SymridgeError, match=TERMS[term]):
        sr.derive(rf"\|y - Xw\|^2 + {term} \|w\|^2", "w")


@pytest.mark.parametrize(
    "term",
    ["0.99^{100000}", "2^{2^{16}}", "e^{-1000000 x}", "a^{1/0}", "1e-9999", NUMBERS],
    ids=len,
)
def test_a_term_within_the_limits_is_read(term):
    assert read_term(term).span == (0, len(term))


def test_a_matrix_with_too_many_numbers():
    with pytest.raises(LimitError, match="more than 10,000 numbers"):
        read_term(f"{NUMBERS} + [1; 2]")


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("=".join("a" * 2_000), "more than 1,000 relation signs"),
        (r"\sum_{i=1}^{1000000000} i = 2", "more than 300,000 terms"),
    ],
    ids=["chain", "sum"],
)
def test_a_formula_with_too_much_work_is_unchecked(formula, cause):
    (step,) = sr.check(f"$${formula}$$").steps
    assert step.verdict == "unchecked"
    assert cause in step.reason


def test_a_document_with_too_many_open_displays_is_refused():
    with pytest.raises(LimitError, match="never closed, and there are more than 1,000"):
        sr.check(r"\[" * 5_000)
