from pathlib import Path

import pytest
from typer.testing import CliRunner

import symridge as sr
from symridge.cli.main import app
from symridge.ridge.figures.kinds import KINDS

LINE = Path(__file__).parents[2] / "examples" / "line.csv"


def plot(*arguments):
    result = CliRunner().invoke(app, ["plot", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_the_list_names_each_kind():
    assert [line.split()[0] for line in plot("--list").splitlines()] == list(KINDS)


@pytest.mark.parametrize(
    ("kind", "arguments", "options"),
    [
        ("geometry", "--budget 4", {"budget": 4}),
        ("spectral", "--lambda 1/3 --notation delta", {"lam": "1/3", "notation": "delta"}),
        ("fit", "--degree 9 --lambda 0.001,1", {"degree": 9, "grid": [0.001, 1]}),
        ("bias-variance", "--set beta=1,2", {"values": {"beta": [1, 2]}}),
    ],
)
def test_options_apply_to_the_example(kind, arguments, options, tmp_path):
    plot(kind, *arguments.split(), "-o", tmp_path / "figure.svg")
    assert (tmp_path / "figure.svg").read_bytes() == sr.plot(kind, **options).drawn("svg")


def test_a_table_gives_the_figure_of_its_problem_and_a_caption(tmp_path):
    caption = plot("geometry", LINE, "--lambda", 2, "-o", tmp_path / "figure.PNG")
    expected = sr.Ridge.from_table(LINE, 2).plot("geometry").drawn("png")
    assert (tmp_path / "figure.PNG").read_bytes() == expected
    assert "strip" in caption


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Name a kind"),
        ("path", "-o path.pdf"),
        ("path -o figure.jpg", r"End it in \.pdf"),
        ("path -o missing/figure.pdf", "Cannot write"),
        ("path missing.csv -o kept.pdf", "missing.csv"),
        ("path --target rent -o kept.pdf", "target describes a table"),
        ("fit --lambda 0,5 -o kept.pdf", "decimal point"),
        ("bias-variance --set sigma -o kept.pdf", "NAME=VALUE"),
    ],
)
def test_bad_input_writes_nothing(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (kept := tmp_path / "kept.pdf").write_text("before")
    with pytest.raises(sr.SymridgeError, match=message):
        plot(*arguments.split())
    assert list(tmp_path.iterdir()) == [kept]
    assert kept.read_text() == "before"
