import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from symridge.cli.main import app
from symridge.errors import SymridgeError
from symridge.homework.questions import type_names

EXAMPLES = Path(__file__).parents[2] / "examples"


def homework(*arguments):
    result = CliRunner().invoke(app, ["homework", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_the_list():
    lines = homework("--list").splitlines()
    assert [line.split()[0] for line in lines if line[:1].islower()] == type_names()


def test_the_example_gives_the_same_files_in_another_process(tmp_path):
    arguments = EXAMPLES / "homework.toml", "--roster", EXAMPLES / "roster.csv", "--seed", "3"
    assert "Wrote 3 sheets of 4 questions" in homework(*arguments, "-o", tmp_path / "a")
    command = sys.executable, "-m", "symridge", "homework", *arguments, "-o", tmp_path / "b"
    environment = os.environ | {"PYTHONHASHSEED": "5", "LC_ALL": "C", "PYTHONUTF8": "0"}
    subprocess.run(command, check=True, capture_output=True, env=environment)
    first, second = (sorted((tmp_path / name).rglob("*.*")) for name in "ab")
    assert [file.read_bytes() for file in first] == [file.read_bytes() for file in second]
    sheet = (tmp_path / "a/sheets/00101.tex").read_text(encoding="utf-8")
    assert "Zoë Example" in sheet
    assert r"\theta" not in sheet


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--variants 0", "whole number from 1"),
        ("--variants 1000000000", "at most 10,000"),
        ("--variants 2 --roster r.csv", "not both"),
        ("week.toml --questions kkt", "not both"),
        ("--roster missing.csv", "Cannot read"),
        ("--questions prove:svd", "by-hand:rows=3"),
        ("--questions dual:rows=3:columns=3", "more columns than rows"),
        ("--format beamer", "latex, markdown, html, pdf"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, options, message):
    with pytest.raises(SymridgeError, match=message):
        homework(*options.split(), "-o", tmp_path / "week")
    assert not (tmp_path / "week").exists()


def test_the_output_must_be_a_folder(tmp_path):
    with pytest.raises(SymridgeError, match="-o DIR"):
        homework()
    (tmp_path / "file").write_text("Mine.")
    with pytest.raises(SymridgeError, match="Cannot write"):
        homework("-o", tmp_path / "file")
