import os
import unicodedata

import pytest

from symridge.errors import SymridgeError
from symridge.homework.grading.handins import files_in
from symridge.homework.grading.matching import matched
from symridge.homework.key import Question, Variant

QUESTIONS = (Question("by-hand"),) * 2
CLASS = [
    Variant("12", QUESTIONS, "Zoë Müller"),
    Variant("123", QUESTIONS, "Ana de la Peña"),
    Variant("3", QUESTIONS, "Sam Doe", email="sd3@example.org"),
    Variant("0045", QUESTIONS, "Sam Doe"),
    Variant("1", QUESTIONS, "Łucja Test"),
    Variant("é-7/x", QUESTIONS, "李 明", file="é-7_x"),
]
NUMBERED = [Variant(f"{k:03}", QUESTIONS) for k in range(1, 13)]


def owners(folder, files, variants=CLASS):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    handins, strays = matched(files_in(folder), variants)
    return [handin for handin in handins if handin.files], strays


@pytest.mark.parametrize(
    ("name", "text", "owner"),
    [
        ("12.tex", "", "12"),
        ("123.TEX", "", "123"),
        ("12_hw3.md", "", "12"),
        ("hw_3_123_v1 (1).md", "", "123"),
        ("student12.txt", "", "12"),
        ("2027-01-12_123.md", "", "123"),
        ("45.md", "", "0045"),
        ("12/1.md", "", "12"),
        ("week 3/123/main.tex", "", "123"),
        ("SD3.md", "", "3"),
        (unicodedata.normalize("NFD", "É-7_X.md"), "", "é-7/x"),
        (unicodedata.normalize("NFD", "ZOË MÜLLER.md"), "", "12"),
        ("mueller_zoe_hw3.md", "", "12"),
        ("lucja-test.md", "", "1"),
        ("Ana de la Peña_12_assignsubmission_file/hw.tex", "", "123"),
        ("Ana de la Peña_3_assignsubmission_file_homework.tex", "", "123"),
        ("Zoë Müller_123_assignsubmission_onlinetext_/onlinetext.html", "", "12"),
        ("Sam Doe_77_assignsubmission_file_/0045.md", "", "0045"),
        ("李 明_77_assignsubmission_file/hw.md", "", "é-7/x"),
        ("delapeñaana_LATE_123_99887766_hw-1.md", "", "123"),
        ("mllerzo_5512_99887766_hw.md", "", "12"),
        ("hw.md", "**Student ID:** 123\n", "123"),
        ("hw.tex", r"\author{Zo\"e M\"{u}ller}", "12"),
        ("hw.txt", "Sheet 0045", "0045"),
        ("hw.txt", "Name: Sam Doe\nID = 3", "3"),
        ("12_3.md", "Student id: 12", "12"),
        ("12.md", "Sheet 3. I worked with Ana de la Peña.", "12"),
    ],
)
def test_a_file_goes_to_its_student(name, text, owner, tmp_path):
    (handin,), strays = owners(tmp_path, {name: text})
    assert (handin.variant.id, handin.doubts, strays) == (owner, (), [])


@pytest.mark.parametrize(
    ("name", "text", "candidates"),
    [
        ("1234.md", "", set()),
        ("hw3.md", "", set()),
        ("homework 3.md", "Exercise sheet 3", set()),
        ("Nobody Known_12_assignsubmission_file/hw.md", "", set()),
        ("12_123.md", "", {"12", "123"}),
        ("Sam Doe.md", "", {"3", "0045"}),
        ("12.md", "Student id: 123", {"12", "123"}),
        ("Zoë Müller/123.md", "", {"12", "123"}),
    ],
)
def test_it_never_guesses(name, text, candidates, tmp_path):
    handins, (stray,) = owners(tmp_path, {name: text})
    assert (handins, stray.candidates) == ([], candidates)


NAMESAKES = [
    Variant("0041211", QUESTIONS, "Anna Smith", email="anna.smith@example.org"),
    Variant("0041212", QUESTIONS, "Anna Smith", email="anna.smith2@example.org"),
    Variant("0041213", QUESTIONS, "Jan van der Berg"),
]


@pytest.mark.parametrize(
    ("name", "text", "ids"),
    [
        ("Anna Smith.md", "", "0041211 0041212"),
        ("anna.smith.md", "", "0041211 0041212"),
        ("anna_smith_hw3.md", "", "0041211 0041212"),
        ("x.md", "Name: Anna Smith", "0041211 0041212"),
        ("anna.smith2.md", "", "0041212"),
        ("Anna Smith.md", "Anna Smith (41212)", "0041212"),
        ("x.md", "Jan van der Berg, 41213", "0041213"),
        ("x.md", "# Homework 3: van der Berg, Jan", "0041213"),
        ("x.md", "# Ridge\n\n41213 - Jan van der Berg", "0041213"),
        ("x.md", "Jan van der Berg, 41212", "0041212 0041213"),
        ("x.md", "Thanks to Jan van der Berg", ""),
    ],
)
def test_a_shared_name_is_nobodys_and_a_signed_line_counts(name, text, ids, tmp_path):
    handins, strays = owners(tmp_path, {name: text}, NAMESAKES)
    found = [each.variant.id for each in handins] or sorted(strays[0].candidates)
    assert (found, len(handins)) == (ids.split(), len(ids.split()) == 1)


def test_an_upload_under_another_id_is_the_uploaders_and_in_doubt(tmp_path):
    (handin,), _ = owners(tmp_path, {"Zoë Müller_5_assignsubmission_file/123.md": ""})
    assert handin.variant.id == "12"
    assert "123" in handin.doubts[0]


def test_files_go_together_and_junk_is_passed_over(tmp_path):
    names = [
        "12.md",
        "12_v2.md",
        "12.log",
        ".DS_Store",
        "__MACOSX/._12.md",
        "Thumbs.db",
        "~$2.docx",
    ]
    (handin,), strays = owners(tmp_path, dict.fromkeys(names, ""))
    assert ([str(file.name) for file in handin.files], strays) == (["12.md", "12_v2.md"], [])


def test_students_who_share_a_variant_stay_apart(tmp_path):
    upload = "Sam Doe_7_assignsubmission_file"
    files = {"zoe_007.md": "", "ana.md": "Variant 7", f"{upload}/007.md": "", f"{upload}/a.png": ""}
    handins, strays = owners(tmp_path, files, NUMBERED)
    found = sorted((each.variant.id, each.name, len(each.files)) for each in handins)
    assert (found, strays) == ([("007", "Sam Doe", 2), ("007", "ana", 1), ("007", "zoe", 1)], [])


def test_links_and_pipes_are_listed_but_not_opened(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "1.md").write_text("Student id: 1")
    (folder := tmp_path / "in").mkdir()
    (folder / "12.md").symlink_to(outside / "1.md")
    (folder / "123").symlink_to(outside)
    os.mkfifo(folder / "3.md")
    handins, strays = owners(folder, {})
    assert ([each.variant.id for each in handins], strays) == (["12", "123", "3"], [])
    assert all(file.obstacle for each in handins for file in each.files)


@pytest.mark.parametrize(("name", "cause"), [("", "no hand-ins"), ("x", "no such folder")])
def test_a_folder_with_nothing_in_it_is_refused(name, cause, tmp_path):
    with pytest.raises(SymridgeError, match=cause):
        files_in(tmp_path / name)
