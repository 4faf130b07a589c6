import pytest

from symridge.errors import SymridgeError
from symridge.homework.spec import items_from, read_spec

START, QUESTION = "format = 1\n", '[[questions]]\ntype = "by-hand"\n'


def read(tmp_path, text):
    (path := tmp_path / "week.toml").write_text(text, encoding="utf-8")
    return read_spec(path)


def test_a_file_and_a_list_say_the_same(tmp_path):
    spec = read(tmp_path, f"{START}{QUESTION}rows = 3\nsingular = true\npoints = 2.5\n")
    assert spec.items == items_from("By_Hand:rows=3:singular=true:points=2.5")
    assert read(tmp_path, f'{START}questions = ["kkt", "dual"]').items == items_from("kkt, dual")


def test_a_notation_file_is_found_beside_the_homework_file(tmp_path):
    (tmp_path / "course.toml").write_text('loss = "1/n"\n')
    spec = read(tmp_path, f'{START}notation = "course.toml"\n{QUESTION}')
    assert spec.notation.scale.ratio(4) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (QUESTION, "format = 1"),
        (f"format = 2\nnew = 1\n{QUESTION}", "The format is 2"),
        (f'{START}titel = "A"\n{QUESTION}', "no key 'titel' here. Did you mean title"),
        (f"{START}{QUESTION}pionts = 2", "Question 1: There is no key 'pionts'"),
        (f'{START}{QUESTION}notation = "half"', "Put it above"),
        (f"{START}{QUESTION}rows = 9", "rows cannot be 9. Choose from 3, 4, 5"),
        (f"{START}{QUESTION}points = -1", "points is a number"),
        (f"{START}{QUESTION}points = nan", "points is a number"),
        (f'{START}[[questions]]\ntyp = "kkt"', "'typ'"),
        (f'{START}[questions]\ntype = "kkt"', r"\[\[questions\]\]"),
        (f'{START}questions = ["kt"]', "Did you mean kkt"),
        (f"{START}title = 3\n{QUESTION}", "title is text"),
        (START, "needs a question"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, text, message):
    with pytest.raises(SymridgeError, match=message):
        read(tmp_path, text)
