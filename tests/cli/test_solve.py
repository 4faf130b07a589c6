import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from symridge.cli.main import app
from symridge.cli.table_options import TableOptions, with_table_options
from symridge.ridge.conventions import CONVENTIONS
from symridge.ridge.progress import watched_by
from symridge.ridge.statistics.catalogue import NAMES

EXAMPLES = Path(__file__).parents[2] / "examples"
LINE = EXAMPLES / "line.csv"
PROGRAM = "from symridge.cli.main import main; main()"


def solve(table, options=""):
    result = CliRunner().invoke(
        app, ["solve", str(table), *options.split()], catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.output


def test_the_json_fields():
    data = json.loads(solve(LINE, "--lambda 2 --digits 4 --show rss --show df --format json"))
    assert data["lambda"] == {"exact": "2", "decimal": "2"}
    assert data["coefficients"] == [
        {"name": "intercept", "exact": "24/7", "decimal": "3.429"},
        {"name": "x", "exact": "5/7", "decimal": "0.7143"},
    ]
    assert r"\lambda \theta_1^2" in data["objective"]
    assert data["crosscheck"]["mpmath_digits"] == 4
    assert [entry["exact"] for entry in data["statistics"].values()] == ["216/49", "12/7"]


def test_json_for_a_symbol_and_for_no_multiplier():
    data = json.loads(solve(LINE, "--format json"))
    assert data["coefficients"][1] == {"name": "x", "exact": "5/(λ + 5)", "decimal": None}
    assert json.loads(solve(LINE, "--budget 0 --format json"))["lambda"] is None


def test_the_terminal_shows_the_objective_the_fit_and_the_check():
    text = solve(LINE, "--lambda 2")
    for part in ("‖y − Xθ‖² + λθ₁²", "λ = 2", "= 24/7 + (5/7)x", "Cross-check"):
        assert part in text


def test_the_help_names_every_statistic_and_convention():
    text = solve(LINE, "--help").replace("-\n", "-")
    assert all(name in "".join(text.split()) for name in (*NAMES, *CONVENTIONS))


def test_documents_compile_with_nothing_overfull(compile_latex, tmp_path):
    awkward = tmp_path / "awkward.csv"
    awkward.write_text("cost_$ 5%,a&b{,w,\\end~\n1,2,1,3\n2,1,2,5\n4,4,1,4\n5,0,3,9\n")
    runs = [
        (LINE, "--lambda 2 --show all"),
        (LINE, "--degree 3 --show all"),
        (LINE, "--budget 2 --intercept penalized --digits 200"),
        (awkward, "--lambda 1 --weights w --penalty 2,-1;-1,2"),
        (EXAMPLES / "flats.csv", "--lambda 0.5 --convention glmnet --show all"),
        (EXAMPLES / "flats.csv", "--show rss,df"),
    ]
    assert compile_latex(
        "\n".join(solve(table, f"{o} --format latex") for table, o in runs)
    ).exists()


def test_bad_input_is_one_message_and_status_2():
    command = [sys.executable, "-c", PROGRAM, "solve", LINE, "--lambda", "-1"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout, done.stderr) == (
        2,
        "",
        "Error: λ must not be negative.\n",
    )


def test_the_command_does_not_import_sympy():
    program = (
        f"import atexit, sys; atexit.register(lambda: print('sympy' in sys.modules)); {PROGRAM}"
    )
    command = [sys.executable, "-c", program, "solve", LINE, "--budget", "0.1", "--show", "all"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.endswith("False\n")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_long_stage_shows_progress_on_a_terminal(tmp_path):
    table = tmp_path / "wide.csv"
    np.savetxt(table, np.random.default_rng(0).integers(3, 99, (3, 60)), "%d", ",")
    screen, terminal = os.openpty()
    command = [sys.executable, "-c", PROGRAM, "solve", table, "--lambda", "1", "--format", "json"]
    environment = os.environ | {"TERM": "xterm", "TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as run:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while piece := os.read(screen, 4096):
                shown += piece
        assert len(json.load(run.stdout)["coefficients"]) == 60
    os.close(screen)
    assert b"Solving exactly" in shown


def test_the_long_fractions_of_json_are_found_under_the_progress_bar(tmp_path, monkeypatch):
    table, stages = tmp_path / "tall.csv", []
    np.savetxt(table, np.random.default_rng(0).normal(size=(30, 6)), delimiter=",")
    monkeypatch.setattr("symridge.cli.solve.progress_bar", lambda: watched_by(stages.append))
    data = json.loads(solve(table, "--lambda 1 --show loo --format json"))
    assert "/" in data["statistics"]["loo"]["exact"]
    assert stages[-1].name == "Writing out the leave-one-out error"


def test_another_command_can_take_the_table_options():
    other, seen = typer.Typer(), []

    @other.command()
    @with_table_options
    def command(data: Path, table_options: TableOptions, flag: bool = False):
        seen.append((table_options.optional_problem(data).lam, table_options.standardize, flag))

    CliRunner().invoke(
        other, [str(LINE), "--lambda", "3", "--flag", "--standardize"], catch_exceptions=False
    )
    assert seen == [(3, True, True)]


@pytest.mark.parametrize("command", [["solve"], ["derive", "--data"]])
def test_the_output_never_replaces_the_table(command, tmp_path):
    (table := tmp_path / "line.txt").write_bytes(LINE.read_bytes())
    result = CliRunner().invoke(app, [*command, str(table), "-o", str(tmp_path / "." / "line.txt")])
    assert "cannot go there" in str(result.exception)
    assert table.read_bytes() == LINE.read_bytes()
