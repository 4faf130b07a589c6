import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import pytest
import sympy

import symridge as sr
from symridge.document.text import plain
from symridge.ridge.derive import topic_names
from symridge.ridge.figures.api import for_topic
from symridge.ridge.figures.examples import EXAMPLES, POLYNOMIAL
from symridge.ridge.figures.outline import outline_of

X, Y = [[1, 2], [1, 1], [1, -1], [3, 0]], [6, 5, 3, 8]


def run(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def test_another_process_draws_the_same_bytes_without_pyplot():
    drawn = run(
        "import sys, symridge as sr\n"
        "for format in 'pdf', 'svg', 'png':\n"
        "    sys.stdout.buffer.write(sr.plot('geometry').drawn(format))\n"
        "assert 'matplotlib.pyplot' not in sys.modules"
    )
    pdf, svg, png = map(sr.plot("geometry").drawn, ("pdf", "svg", "png"))
    assert drawn == pdf + svg + png
    assert (pdf[:4], svg[:5], png[1:4]) == (b"%PDF", b"<?xml", b"PNG")
    assert b"Date" not in pdf
    assert b"/Type3" not in pdf


def test_the_users_settings_neither_count_nor_change_even_between_threads():
    expected = sr.plot("fit").drawn("svg")
    theirs = {"text.usetex": True, "font.size": 30, "axes.grid": True, "savefig.bbox": "tight"}
    with matplotlib.rc_context(theirs), ThreadPoolExecutor(3) as pool:
        before = matplotlib.rcParams.copy()
        assert set(pool.map(lambda _: sr.plot("fit").drawn("svg"), range(3))) == {expected}
        assert dict.items(matplotlib.rcParams) == dict.items(before)


def test_a_topics_figures_import_nothing_heavy_until_they_are_drawn():
    run(
        "import sys\n"
        "from symridge.ridge.figures.api import for_topic\n"
        "assert all(for_topic(name, None) for name in ('kkt', 'path', 'bias-variance'))\n"
        "assert not {'matplotlib', 'numpy', 'sympy'} & set(sys.modules)"
    )


@pytest.mark.parametrize("example", [*EXAMPLES.values(), POLYNOMIAL])
def test_an_example_knows_its_outline(example):
    assert example.outline() == outline_of(example.problem())


def test_the_figures_of_each_topic():
    found = {name: [figure.name for figure in for_topic(name, None)] for name in topic_names()}
    assert {name: figures for name, figures in found.items() if figures} == {
        "normal-equations": ["fit"],
        "intercept": ["fit"],
        "kkt": ["geometry"],
        "spectral": ["spectral"],
        "path": ["path"],
        "bias-variance": ["bias-variance", "fit"],
    }


def test_a_topics_figure_has_the_topics_lambda_and_values():
    (figure,) = for_topic("bias-variance", sr.Ridge(X, Y), values={"sigma": 2, "eta": 1})
    same = sr.Ridge(X, Y, 1).plot("bias-variance", values={r"\sigma^2": 4})
    assert figure.drawn("svg") == same.drawn("svg")


def test_a_figure_that_does_not_suit_the_data_is_left_out():
    assert for_topic("spectral", sr.Ridge(X, Y, penalty="2,1;1,2")) == []
    assert for_topic("kkt", sr.Ridge([[sympy.Symbol("a")], [1]], [1, 2], 1)) == []
    assert for_topic("kkt", sr.Ridge([["1e400"], [1]], [1, 2], 1)) == []
    assert for_topic("intercept", sr.Ridge(X, Y, intercept="penalized")) == []


@pytest.mark.skipif(shutil.which("pdftotext") is None, reason="pdftotext is not installed")
@pytest.mark.parametrize("name", ["cost_$ 5%", "$a_b$", r"\$x^{", "<b>--&", "größe\\"])
def test_a_column_name_prints_as_text(name, tmp_path):
    problem = sr.Ridge([[1], [2], [4]], [1, 3, 2], 1, names=[name])
    for kind in "fit", "path":
        problem.plot(kind).save(tmp_path / "figure.pdf")
        printed = subprocess.check_output(["pdftotext", tmp_path / "figure.pdf", "-"], text=True)
        assert name in printed


@pytest.mark.filterwarnings("error")
def test_a_name_that_the_font_lacks_gives_way_to_its_symbol(legend):
    plot = sr.Ridge(X, Y, names=["面積", "age"]).plot("path")
    assert legend(plot.figure()) == r"$\theta_1$ | $\theta_2$ (age)"
    assert plot.drawn("png")


def test_a_notation_reaches_the_labels_and_the_caption(legend):
    plot = sr.plot("path", lam=2, notation={"theta": "w", "lambda": r"\delta^2"})
    assert legend(plot.figure()).startswith("$w_1$")
    assert plot.figure().axes[0].get_xlabel() == r"$\delta^2$"
    assert "δ²" in plain(plot.block().caption)


def test_a_notebook_gets_the_picture():
    plot = sr.plot("path")
    assert plot._repr_png_()[0] == plot.block().drawn("png")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sr.plot("geometri"), "Did you mean geometry"),
        (lambda: sr.plot("path", "table.csv"), "The data are a problem"),
        (lambda: sr.plot("path").drawn("jpg"), "pdf, svg or png"),
        (lambda: sr.plot("path", values={"sigma": 1}), "Only bias-variance"),
        (lambda: sr.plot("path", grid=[1, 2]), "Only fit"),
        (lambda: sr.plot("path", lam="1e200"), "too large to draw"),
        (lambda: sr.plot("path", sr.Ridge(X, Y), degree=2), "give it to Ridge"),
        (lambda: sr.plot("fit", grid=range(7)), "room for 5"),
        (lambda: sr.plot("fit", grid=[1], lam=2), "no other λ"),
        (lambda: sr.plot("spectral", degree=7), "at most 12"),
        (lambda: sr.plot("bias-variance", values={"beta": 1}), "a list of 2 numbers"),
        (lambda: sr.plot("bias-variance", values={"sigma": 0}), "positive"),
        (lambda: sr.plot("bias-variance", values={"eta": 1}), "but no η"),
        (lambda: sr.plot("bias-variance", values={"sigma": 1, "sigma^2": 4}), "not both"),
        (lambda: sr.Ridge([[1] * 201], [1]).plot("path"), "at most 200"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(sr.SymridgeError, match=message):
        call()


def test_a_fit_at_a_given_lambda_takes_longer_numbers_than_a_path():
    problem = sr.Ridge([[k / 29] for k in range(30)], [k % 7 for k in range(30)], degree=18)
    assert problem.plot("fit", lam=1).drawn("svg")
    with pytest.raises(sr.SymridgeError, match="fewer digits"):
        problem.plot("path")
