import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize(
    ("name", "figures", "shown"),
    [
        ("geometry", 1, [r"\mathcal{R}_{\mathrm{emp}}", r"\frac{\sigma_j}{\sigma_j + \lambda}"]),
        ("kkt", 6, [r"\delta^2 I", r"13/23 \\ 6/23", r"\frac{13}{7} - \frac{1}{7} x", "101/25"]),
    ],
)
def test_a_deck_compiles_with_the_right_numbers(
    name, figures, shown, tmp_path, monkeypatch, compile_latex
):
    monkeypatch.setattr(sys, "argv", [name, str(tmp_path / "deck.tex")])
    runpy.run_path(EXAMPLES / "decks" / f"{name}.py")
    latex = (tmp_path / "deck.tex").read_text(encoding="utf-8")
    assert [piece for piece in shown if piece not in latex] == []
    listing = subprocess.run(["pdftotext", compile_latex(latex), "-"], capture_output=True)
    assert latex.count(r"\includegraphics") == figures
    assert b"Outline" in listing.stdout


def test_the_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((EXAMPLES / "tour.ipynb").read_text(encoding="utf-8"))["cells"]
    exec("\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code"), {})
    assert (tmp_path / "kkt.tex").exists()
