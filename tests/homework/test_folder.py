import json
import shutil

import pytest

from symridge.errors import SymridgeError
from symridge.homework import folder, printing
from symridge.homework.api import homework
from symridge.homework.dealing import Dealer
from symridge.homework.key import Key, Question, Variant, read_key
from symridge.homework.plan import draws_of
from symridge.homework.spec import Spec, items_from


def contents(path):
    return {str(f.relative_to(path)): f.read_bytes() for f in path.rglob("*") if f.is_file()}


@pytest.fixture
def run(tmp_path):
    def set_homework(*students, to="week", **options):
        if students:
            options["roster"] = tmp_path / "roster.csv"
            options["roster"].write_text("\n".join(["id,name", *students]), encoding="utf-8")
        return homework(output=tmp_path / to, **{"jobs": 1, **options})

    return set_homework


def test_the_layout_and_the_fixed_fields(run):
    done = run(variants=2, seed=5)
    files = [f"{part}/00{k}.tex" for part in ("sheets", "solutions") for k in (1, 2)]
    assert sorted(contents(done.folder)) == ["answers.json", "moodle.xml", *files]
    key = json.loads((done.folder / "answers.json").read_bytes())
    assert (key["format"], key["seed"], key["variants"][1]["id"]) == (1, "5", "002")
    question = key["variants"][0]["questions"][0]
    assert question["type"] == "by-hand"
    assert [row[0] for row in question["X"]] == ["1"] * len(question["y"])
    assert all(isinstance(text, str) for text in (question["lambda"], *question["answer"]))
    assert read_key(done.folder) == done.key


def test_a_seed_gives_the_same_files_however_the_work_is_shared(run):
    options = {"variants": 4, "seed": "x", "questions": "dual,kkt", "notation": "bold"}
    assert contents(run(**options).folder) == contents(run(to="b", jobs=2, **options).folder)


def test_a_drawn_seed_is_recorded_and_reused_but_never_published(run):
    first = run(format="latex,markdown,html")
    before = contents(first.folder)
    assert run().key.seed == first.key.seed != run(to="other").key.seed
    assert contents(first.folder) == before
    assert not any(
        first.key.seed.encode() in text for text in contents(first.folder / "sheets").values()
    )


def test_a_sheet_has_no_answer(run):
    done = run(seed=1, format="markdown")
    sheet, solution = (
        contents(done.folder)[f"{p}/001.md"].decode() for p in ("sheets", "solutions")
    )
    for text in "proved", *done.key.variants[0].questions[0].answer:
        assert text in solution
        assert text not in sheet


def test_a_late_student_changes_nobody_else(run):
    done = run("b,Bo", "c,Cy", format="markdown")
    (done.folder / "sheets/b.md").write_text("Edited.")
    before = contents(done.folder)
    later = run("a,Al", "c,Cy")
    after = contents(done.folder)
    changed = {name for name in after if after[name] != before.get(name)}
    assert changed == {"sheets/a.md", "solutions/a.md", "answers.json", "moodle.xml"}
    assert later.key.variants[:2] == done.key.variants
    assert later.notes == ["No longer listed, and kept: b."]


def test_a_variant_depends_on_the_seed_and_the_id(run):
    alone, among = run("b,Bo", seed=1), run("c,Cy", "b,Bob", seed=1, to="other")
    assert alone.key.variants[0].questions == among.key.variants[1].questions


def test_a_late_student_gives_way_even_with_an_earlier_id():
    dealer = Dealer(Spec(items_from("prove")), "1")
    first, _ = dealer.deal(list("hijklmn"), {})
    both, counts = dealer.deal(list("abcdefghijklmn"), first)
    assert counts == [14]
    assert {id: both[id] for id in first} == first


def test_too_few_answers_are_reported(run):
    (note,) = run(questions="prove:topic=dual", variants=5).notes
    assert "only 1 different answer for 5 students" in note


def test_one_sheet_does_not_repeat_a_question():
    dealer, ids = Dealer(Spec(items_from("prove,prove")), "1"), list(map(str, range(60)))
    for id, draws in dealer.deal(ids, {})[0].items():
        assert dealer.drawn(id, 0, draws[0]).answer != dealer.drawn(id, 1, draws[1]).answer


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 2}, "seed"),
        ({"questions": "dual"}, "questions"),
        ({"title": "Week 4"}, "title"),
        ({"notation": "half"}, "notation"),
    ],
)
def test_another_homework_needs_force(run, change, named):
    place = run(variants=2, seed=1).folder
    (place / "sheets/notes.txt").write_text("Mine.")
    before = contents(place)
    with pytest.raises(SymridgeError, match=f"differs in its {named}.*--force"):
        run(**change)
    assert contents(place) == before
    run(**change, force=True, format="html")
    assert sorted(contents(place / "sheets")) == ["001.html", "notes.txt"]


def test_correcting_the_title_keeps_everyone_s_numbers():
    def key(title, questions, *variants):
        return Key(variants, title, "1", Spec(items_from(questions)).settings())

    old = key("Weak 3", "kkt", Variant("a", (Question("kkt", draw=2),)))
    assert draws_of(old, key("Week 3", "kkt:points=4")) == {"a": [2]}
    assert draws_of(old, key("Week 3", "kkt:rows=3")) == {}


@pytest.mark.parametrize("student", ["7,Bo", "x9,Bo"])
def test_a_changed_id_is_no_late_student(run, student):
    run("007,Bo")
    with pytest.raises(SymridgeError, match=r"seems to be the student .007."):
        run(student)


@pytest.mark.parametrize("name", ["answers.json", "moodle.xml", "sheets/001.tex"])
def test_files_of_unknown_origin_are_kept(run, tmp_path, name):
    (tmp_path / "week/sheets").mkdir(parents=True)
    (tmp_path / "week" / name).write_text("Mine.")
    with pytest.raises(SymridgeError, match="--force"):
        run()
    assert contents(tmp_path / "week") == {name: b"Mine."}


def test_no_file_is_written_to_fit_an_edited_key(run):
    path = run(seed=1).folder / "answers.json"
    key = json.loads(path.read_bytes())
    key["variants"][0]["questions"][0]["y"][0] = "99"
    path.write_text(json.dumps(key))
    with pytest.raises(SymridgeError, match="does not hold what its seed gives"):
        run(format="html")


def interrupting(function, after):
    calls = iter(range(after))

    def interrupted(*arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return function(*arguments)

    return interrupted


def test_an_interrupted_run_changes_nothing(run, monkeypatch, tmp_path):
    before = contents(run(variants=2, seed=1).folder)
    for options in {"force": True}, {"to": "new"}:
        with monkeypatch.context() as patch:
            patch.setattr(printing, "save", interrupting(printing.save, 3))
            with pytest.raises(KeyboardInterrupt):
                run(variants=2, seed=2, **options)
    assert contents(tmp_path / "week") == before
    assert not (tmp_path / "new").exists()


def test_a_run_that_stops_while_publishing_is_finished_by_the_next(run, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(folder.shutil, "move", interrupting(shutil.move, 1))
        with pytest.raises(KeyboardInterrupt):
            run(variants=2)
    done = run(variants=2)
    assert contents(done.folder) == contents(run(variants=2, seed=done.key.seed, to="b").folder)


NAMES = r"1,\input{x} & 100% $_#^~ <script>", "2,李明", "../3 ü,Đặng Thị Hương"


def test_names_stay_text(run, compile_latex, tmp_path):
    done = run(*NAMES, format="latex,html", title=r"A/B <b> \end{document}")
    sheets = [done.folder / "sheets" / variant.file for variant in done.key.variants]
    texts = [sheet.with_suffix(".tex").read_text(encoding="utf-8") for sheet in sheets]
    for text in texts:
        assert "[U+" not in text
        compile_latex(text)
    assert "Sheet 2\n" in texts[1]
    assert "Huong" in texts[2]
    assert "李明" in sheets[1].with_suffix(".html").read_text(encoding="utf-8")
    assert "<script>" not in sheets[0].with_suffix(".html").read_text(encoding="utf-8")
    assert len(done.notes) == 2


def test_pdf(run):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    files = contents(run(format="pdf").folder)
    assert files["sheets/001.pdf"][:4] == files["solutions/001.pdf"][:4] == b"%PDF"


def test_without_tex_nothing_is_written(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SymridgeError, match="needs pdflatex"):
        run(format="pdf")
    assert not (tmp_path / "week").exists()
