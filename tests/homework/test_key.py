import json
from fractions import Fraction

import pytest

from symridge.errors import SymridgeError
from symridge.homework.key import read_key, write_key

# As the first release wrote it, cut short. It must open in every later one.
FORMAT_1 = r"""{"format": 1, "title": "Week 3", "seed": "5", "settings": {"instructions": ""},
 "variants": [{"id": "007", "name": "Zoë Example", "email": "", "file": "007",
  "printed": [["8:4197ab88"]], "questions": [
  {"type": "by-hand", "X": [["1", "0"], ["1", "1"], ["1", "2"]], "y": ["1", "2", "4"],
   "lambda": "1", "answer": ["4/5", "19/15"], "numbers": {"\\lambda": "1"}, "title": "By hand",
   "points": 2.5, "objective": "", "given": ["\\lambda > 0"], "setup": "Let $\\lambda = 1$.",
   "parts": [{"label": "a", "name": "\\hat{\\theta}", "kind": "numbers", "exact": ["4/5", "19/15"],
     "alternatives": [{"convention": "a free intercept", "exact": ["4/3", "1"]}],
     "entries": [], "formula": "", "steps": []}], "draw": 0,
   "quantities": [], "letters": {"n": "N"}}]}]}"""


def opened(tmp_path, text, encoding="utf-8"):
    (tmp_path / "answers.json").write_text(text, encoding=encoding)
    return read_key(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens_and_is_written_back(tmp_path, encoding):
    key = opened(tmp_path, FORMAT_1, encoding)
    (question,) = key.variants[0].questions
    assert (question.lam, question.points) == ("1", 2.5)
    assert question.parts[0].numbers == [Fraction(4, 5), Fraction(19, 15)]
    write_key(key, tmp_path)
    assert json.loads((tmp_path / "answers.json").read_bytes()) == json.loads(FORMAT_1)


def test_later_fields_are_passed_over_and_only_the_first_are_needed(tmp_path):
    variant = {"id": "1", "room": 4, "questions": [{"type": "by-hand", "answer": ["1"]}]}
    key = opened(tmp_path, json.dumps({"format": 1, "variants": [variant]}))
    assert key.variants[0].questions[0].answer == ("1",)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "has format 2"),
        ('"format": 1,', "", "not an answer key"),
        ('"id": "007"', '"id": 7', '"id" cannot be 7'),
        ('"kind": "numbers",', "", '"kind" is missing'),
        ('["4/3", "1"]', '["1e999999999"]', "is not a number"),
        ('["4/3", "1"]', '["4/0"]', "damaged"),
        ("]}]}", "", "damaged"),
    ],
)
def test_a_damaged_key_is_refused(tmp_path, old, new, message):
    with pytest.raises(SymridgeError, match=message):
        opened(tmp_path, FORMAT_1.replace(old, new))
