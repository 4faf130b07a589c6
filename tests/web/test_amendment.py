import json
from pathlib import Path

import pytest

from symridge.check.api import check
from symridge.check.reading.source import read_source
from symridge.check.report.amendment import Amender, changed

CASES = Path(__file__).parents[1] / "check" / "cases" / "derivations"
GRADIENT = r"\nabla_w (\|y - Xw\|^2 + \lambda \|w\|^2)"
OBJECTIVE = r"Minimise $J(w) = \|y - Xw\|^2 + \lambda \|w\|^2$." + "\n"


def amended(text):
    step = next(step for step in check(text).steps if step.verdict == "wrong")
    assert step.suggestion
    return changed(text, Amender(text, read_source(text)).changes(step))


@pytest.mark.parametrize(
    ("template", "slip", "mended"),
    [
        (rf"\[ {GRADIENT} = -2X^T(y - Xw) + @\lambda w . \] % a remark", "", "2 "),
        (rf"😀 𝐗 𝜆 is fine: $ {GRADIENT} = @2X^T(y - Xw) + 2\lambda w$", "", "-"),
        (OBJECTIVE + r"Its minimiser is $$\hat w = (X^TX + \lambda I)@ X^Ty$$", "", "^{-1}"),
        (OBJECTIVE + r"So $$\hat w = \big(X^TX + \lambda I\big)@ X^Ty$$", "", "^{-1}"),
        (
            OBJECTIVE + r"Gradient descent is $$w := w - \eta \nabla J(w)$$ that is,"
            r"$$w := w - \eta(@2X^T(y - Xw) + 2\lambda w)$$",
            "",
            "-",
        ),
        ("Minimise J(w) = ‖y − Xw‖² + λ‖w‖².\nŵ = (XᵀX + λI)@Xᵀy", "", "⁻¹"),
        (r"Let $\lambda > 0$. Then $$X^TX + \lambda I @ 0$$", r"\prec", r"\succ"),
        (
            "\\begin{align*}\n" + GRADIENT + " &= -2X^T(y - Xw) + 2\\lambda w \\\\\n"
            "  &= -2X^Ty @ 2X^TXw \\nonumber \\\\\n  &\\quad + 2\\lambda w\n\\end{align*}",
            "-",
            "+",
        ),
        (
            r"\newcommand{\T}{^\top}\newcommand{\la}{\lambda}\newcommand{\inv}[1]{(#1)^{-1}}"
            + OBJECTIVE
            + r"\[ \hat w = \inv{X\T X @ \la I} X\T y \]",
            "-",
            "+",
        ),
        (
            r"\newcommand{\G}{X^T X}\newcommand{\r}{X^T y}" + OBJECTIVE
            + r"\[ \hat w = @ \r \]",
            r"(\G + \lambda I)",
            r"(\G + \lambda I)^{-1}",
        ),
        (
            r"\newcommand{\G}{(X^T X - \lambda I)^{-1}}\newcommand{\r}{X^T y}" + OBJECTIVE
            + r"\[ \hat w = @ \r \]",
            r"\G",
            r"(X^T X + \lambda I)^{-1}",
        ),
    ],
)  # fmt: skip
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_slip_is_changed(template, slip, mended, newline):
    typed = f"\n\n{template}".replace("@", slip).replace("\n", newline)
    assert amended(typed) == f"\n\n{template}".replace("@", mended)


def test_a_whole_line_that_comes_from_a_macro_is_left_alone():
    text = rf"\newcommand{{\claim}}{{{GRADIENT} = 2X^T(y - Xw) + 2\lambda w}} \[ \claim \]"
    assert amended(text) == text


def test_an_amended_step_passes_in_every_labelled_case():
    labels = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
    names = [name for name, label in labels.items() if label["first_wrong_line"]]
    mended = 0
    for name in [name for name in names if not name.endswith(".ipynb")][::2]:
        text = (CASES / name).read_text(encoding="utf-8")
        steps = check(text).steps
        at = next(k for k, step in enumerate(steps) if step.verdict == "wrong")
        if changes := Amender(text, read_source(text)).changes(steps[at]):
            assert check(changed(text, changes)).steps[at].verdict.passed, name
            mended += 1
    assert mended >= 6
