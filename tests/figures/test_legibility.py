"""Every problem gives a figure whose words can be read, or a refusal."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg

import symridge as sr
from symridge.ridge.figures.kinds import KINDS
from symridge.ridge.figures.lettering import number
from symridge.ridge.figures.style import encoded, styled

pytestmark = pytest.mark.filterwarnings("error")

FLATS = Path(__file__).parents[2] / "examples" / "flats.csv"


def words_of(figure):
    texts = list(figure.legends[0].get_texts())
    for axes in figure.axes:
        texts += [axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts]
        texts += axes.get_xticklabels() + axes.get_yticklabels()
    return [text for text in texts if text.get_text() and text.get_visible()]


def assert_legible(plot):
    figure = plot.figure()
    encoded(figure, "svg")  # This fixes the layout that a file gets.
    figure.set_dpi(144)
    with styled():
        FigureCanvasAgg(figure).draw()
        boxes = [(text, text.get_window_extent().padded(-1)) for text in words_of(figure)]
    for text, box in boxes:
        assert text.get_fontsize() >= 8
        assert all(figure.bbox.contains(*corner) for corner in box.corners()), text
    for (first, one), (second, other) in combinations(boxes, 2):
        assert not one.overlaps(other), (first, second)
    for axes in figure.axes:
        assert min(axes.bbox.size) / 2 > 60


@st.composite
def problems(draw):
    """Small, and often degenerate: zero, constant or repeated columns, of any scale."""
    rows, columns = draw(st.integers(1, 6)), draw(st.sampled_from([1, 1, 2, 2, 3, 9]))
    random = np.random.default_rng(draw(st.integers(0, 999)))
    top = draw(st.sampled_from([9, 9, 1]))
    powers = [draw(st.sampled_from([0, 0, 0, 4, -5])) for _ in range(columns + 1)]
    table = [[f"{random.integers(-top, top + 1)}e{k}" for k in powers] for _ in range(rows)]
    aim = draw(st.sampled_from(["lam", "lam", "budget"]))
    options = {
        aim: draw(st.sampled_from([None, 2, "1/3", 0, "1e-9", "1e12"])),
        "intercept": draw(st.sampled_from(["free", "penalized", "none"])),
        "degree": draw(st.sampled_from([1, 1, 5])) if columns == 1 else 1,
    }
    options |= draw(
        st.sampled_from(
            [
                {},
                {"weights": [k % 3 for k in range(1, rows + 1)]},
                {"standardize": True, "intercept": "free"},
                {"penalty": [[1] * columns] * columns, "degree": 1},
            ]
        )
    )
    return [row[:-1] for row in table], [row[-1] for row in table], options


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=settings().max_examples // 6)
@given(problems())
def test_whatever_is_not_refused_at_once_is_drawn_legibly(kind, drawn):
    X, y, options = drawn
    problem = sr.Ridge(X, y, **options)
    if kind == "spectral" and (
        options.get("penalty") or not all(problem.model.penalty.diagonal[1:])
    ):
        if len(problem.names) > 2:
            with pytest.raises(sr.SymridgeError, match="diagonal and positive"):
                problem.plot(kind)
        return
    assert_legible(problem.plot(kind))


@pytest.mark.parametrize("kind", KINDS)
def test_the_examples_and_a_real_table_are_legible(kind):
    assert_legible(sr.plot(kind, notation="machine-learning"))
    assert_legible(sr.Ridge.from_table(FLATS, budget=50).plot(kind))


def test_many_long_names_leave_room_for_the_path(legend):
    random = np.random.default_rng(0)
    names = [f"concentration of compound {k}" for k in range(30)]
    problem = sr.Ridge(random.integers(-9, 9, (40, 30)), random.integers(-9, 9, 40), 1, names=names)
    assert_legible(plot := problem.plot("path"))
    assert "24 smaller" in legend(plot.figure())


@pytest.mark.parametrize(
    ("value", "digits", "written"),
    [
        (-0.0, 3, "0"),
        (-0.25, 3, "−0.25"),
        (123456, 3, "123000"),
        (999999.9, 3, "10⁶"),
        (-1e-7, 3, "−10⁻⁷"),
        (2.1e9, 3, "2.1×10⁹"),
        (0.1 + 0.2, 13, "0.3"),
        (1700000050, 13, "1700000050"),
    ],
)
def test_numbers(value, digits, written):
    assert number(value, digits) == written


def test_long_tick_labels_are_fewer():
    assert_legible(sr.Ridge([[0, 0]], [0], budget="1e-9", intercept="free").plot("geometry"))
    assert_legible(sr.Ridge([[1, 1]], ["-7e-5"], 0, intercept="free").plot("fit"))


def test_spectral_bars_have_every_factor_and_every_name():
    names = ["area", "rooms", "age"]
    plot = sr.Ridge.from_table(FLATS, lam=20, features=names, standardize=True).plot("spectral")
    _, factors, columns = (
        [label.get_text() for label in axes.get_yticklabels()] for axes in plot.figure().axes
    )
    x = np.loadtxt(FLATS, delimiter=",", skiprows=1)[:, :3]
    values = np.linalg.eigvalsh(len(x) * np.corrcoef(x.T))[::-1]
    assert factors == [f"× {value / (value + 20):.2g}" for value in values]
    assert columns == names


def test_twelve_named_bars_are_legible():
    random = np.random.default_rng(0)
    names = [f"measurement {k}" for k in range(12)]
    x, y = random.integers(-9, 9, (20, 12)) * 4 ** (np.arange(12) // 3), random.integers(0, 99, 20)
    assert_legible(sr.Ridge(x, y, 50_000, names=names).plot("spectral"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_caption_is_the_same_whoever_chose_the_penalty(kind):
    chosen, given = (sr.Ridge.from_table(FLATS, lam=lam).plot(kind) for lam in (None, 2))
    assert chosen.caption == given.caption
