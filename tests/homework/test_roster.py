import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symridge.errors import SymridgeError
from symridge.homework.roster import read_roster
from symridge.homework.students import Student

PEOPLE = [("007", "Zoë Example"), ("012", "José Sample")]
EXPORTS = {
    "plain": "id,name\n007,Zoë Example\n012,José Sample\n",
    "semicolons": "Nachname;Vorname;Matrikelnummer\r\nExample;Zoë;007\r\nSample;José;012\r\n",
    "tabs": "Name\tStudent ID\nZoë Example\t007\n José  Sample \t012\n\t\n",
    "title": "Statistics 2, autumn\n\nID,Name\n007,Zoë Example\n012,José Sample\nSource: office\n",
    "no header": "007,Zoë,Example\n012,José,Sample\n",
    "declared": 'sep=;\nID;Name\n="007";Zoë Example\n="012";José Sample\n',
    "twice": "id,name,group\n007,Zoë Example,A\n012,José Sample,A\n007,Zoë Example,B\n",
    "Moodle": '"First name",Surname,"ID number","Email address"\n'
    "Zoë,Example,007,z@example.org\nJosé,Sample,012,j@example.org\n",
    "Canvas": "Student,ID,SIS User ID,Quiz\n,,,Manual Posting\n    Points Possible,,,10\n"
    'Zoë Example,51,007,\nJosé Sample,52,012,\n"Student, Test",53,,\n',
    "Brightspace": "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n"
    "#007,Example,Zoë,#\n#012,Sample,José,#\n",
}


def read(tmp_path, text, encoding="utf-8", **options):
    (path := tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    return [(student.id, student.name) for student in read_roster(path, **options)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("export", EXPORTS)
def test_exports(tmp_path, export, encoding):
    assert read(tmp_path, EXPORTS[export], encoding) == PEOPLE


def test_a_roster_with_no_number(tmp_path):
    assert read(tmp_path, "username;name\nzoe;Example, Zoë\n") == [("zoe", "Example, Zoë")]
    assert read(tmp_path, "Name\nZoe\u0308 Example\n") == [("Zoë Example", "")]
    assert read(tmp_path, "Name,ID number,Email\nBo,,b@example.org\n") == [("b@example.org", "Bo")]
    assert read(tmp_path, "Code,Name\nk,Bo\n", id_column="code") == [("k", "Bo")]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Class")
    for row in ["Class list"], ["ID", "Name"], ["007", "Zoë"], [20271234, "José"]:
        sheet.append(row)
    book.save(path := tmp_path / "roster.xlsx")
    assert read_roster(path) == [Student("007", "Zoë"), Student("20271234", "José")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,Al\n1,Bo\n", "lines 2 and 3 have the same id"),
        ("id\n1\n1\n", "the same id"),
        ("id,name\nab1,Al\nAB1,Bo\n", "differ only in case"),
        ("id,name\n1,Al\n,Bo\n", r"line 3 \(.Bo.\) has nothing under"),
        ("id,name\n1.23E+11,Al\n", "rounded by a spreadsheet"),
        ("name,id\nAl,1\nSample, Bo,2\n", "line 3 has more cells"),
        ("id,name\n", "no students"),
        ("Code,Name\nk,Bo\n", "--id-column"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(SymridgeError, match=message):
        read(tmp_path, text)


@given(st.text(min_size=1) | st.sampled_from(["..", "NUL", "con.1", "a/b", "a.", "-rf", "x" * 300]))
def test_any_id_has_a_safe_file_name(id):
    name = Student(id).file
    assert name.isascii()
    assert name[0].isalnum()
    assert name[-1].isalnum()
    assert not set(name) & set('/\\:*?"<>| ')
    assert name.partition(".")[0].lower() not in ("nul", "con")
    assert len(name) <= 80
