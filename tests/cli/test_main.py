import os
import subprocess
import sys
from importlib.metadata import version

import pytest

PROGRAM = """
import typer
from symridge.cli.main import app, main
from symridge.cli.output import FormatOption, OutputOption, emit
from symridge.document.model import Document, Paragraph
from symridge.errors import SymridgeError

@app.command()
def trial(
    penalty: str = typer.Option("", "--lambda"),
    format: FormatOption = None,
    output: OutputOption = None,
):
    if penalty == "interrupt":
        raise KeyboardInterrupt
    if penalty:
        raise SymridgeError(f"λ is {penalty}.")
    emit(Document(("Title",), (Paragraph(("θᵀθ",)),), lambda: {"a": 1}), format, output)
    raise typer.Exit(3)

main()
"""


def python(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | environment,
        timeout=60,
    )


def trial(*arguments, **options):
    return python("-c", f"exec({PROGRAM!a})", "trial", *arguments, **options)


def test_version():
    assert python("-m", "symridge", "--version").stdout == f"symridge {version('symridge')}\n"


def test_help_imports_nothing_heavy():
    done = python("-X", "importtime", "-m", "symridge", "--help")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Usage: symridge" in done.stdout
    assert "typer" in imported
    assert not imported & {"sympy", "numpy", "mpmath", "flint", "lark", "rich", "bs4"}


@pytest.mark.parametrize(("value", "shown"), [("-1", "-1"), ("\x1b[2J", "\ufffd[2J")])
def test_bad_input_is_one_harmless_message(value, shown):
    done = trial("--lambda", value)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", f"Error: λ is {shown}.\n")


def test_an_unknown_format_is_refused_before_the_command_runs():
    done = trial("--format", "word", "--lambda", "1")
    assert done.returncode == 2
    assert done.stderr.startswith("Error: There is no format 'word'.")


def test_an_interruption_is_quiet():
    done = trial("--lambda", "interrupt")
    assert (done.returncode, done.stderr.strip()) == (130, "")


def test_a_closed_pipe_is_quiet_and_keeps_the_status():
    reading, writing = os.pipe()
    os.close(reading)
    done = trial(stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (3, "")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_output_is_uncoloured_utf8_in_any_locale(encoding):
    done = trial(LC_ALL="C", PYTHONIOENCODING=encoding, PYTHONUTF8="0", FORCE_COLOR="1")
    assert done.stdout == "Title\n═════\n\nθᵀθ\n"


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_declines(no_colour, coloured):
    screen, terminal = os.openpty()
    trial(stdout=terminal, TERM="xterm", NO_COLOR=no_colour)
    shown = os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[1mTitle" in shown) == coloured


def test_output_goes_to_the_file_alone(tmp_path):
    assert trial("-o", tmp_path / "a.json").stdout == ""
    assert (tmp_path / "a.json").read_text() == '{\n  "a": 1\n}\n'


def test_a_closed_error_stream_does_not_change_the_status():
    command = [sys.executable, "-m", "symridge", "check", "absent.tex"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        process.stderr.close()
    assert process.returncode == 2
