import re
from fractions import Fraction
from xml.etree import ElementTree

from symridge.homework.api import homework

FIELD = re.compile(r"\{1:NUMERICAL:=(-?[0-9]+(?:\.[0-9]+)?):([0-9.]+)\}")


def test_each_number_has_its_field(tmp_path):
    questions = "by-hand:singular=true,minimiser,kkt"
    key = homework(output=tmp_path, questions=questions, variants=2, seed=1, title="A/B & <i>").key
    text = (tmp_path / "moodle.xml").read_bytes()
    assert text.startswith(b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>')
    root = ElementTree.fromstring(text)
    assert [question.get("type") for question in root] == ["category", "cloze", "cloze"] * 2
    assert root[3].findtext("category/text") == "$course$/top/A//B &amp; &lt;i&gt;/Question 3"
    entries = [variant.questions[place] for place in (0, 2) for variant in key.variants]
    for question, entry in zip(root.findall("question[@type='cloze']"), entries, strict=True):
        assert question.findtext("name/text").startswith("Question")
        html = question.findtext("questiontext[@format='html']/text")
        numbers = [number for part in entry.parts for number in part.numbers]
        for (shown, tolerance), number in zip(FIELD.findall(html), numbers, strict=True):
            for typed in round(number, 3), Fraction(int(number * 1000), 1000):
                assert abs(Fraction(shown) - typed) <= Fraction(tolerance) < Fraction(1, 30 * 29)
        assert not re.search(r"\{[0-9]*:|\{#", FIELD.sub("", html))


def test_no_numeric_question_means_no_file(tmp_path):
    homework(output=tmp_path, seed=1)
    homework(output=tmp_path, questions="minimiser", force=True)
    assert not (tmp_path / "moodle.xml").exists()
