import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from functools import cache
from html import unescape

import pytest
from markdown_it import MarkdownIt

import symridge as sr
from symridge.document import programs
from symridge.document.formats import render, save
from symridge.document.model import Argument, Display, Document, Line, Staging
from symridge.notation.reader import read_term
from symridge.ridge.derive import topic_names

HOSTILE_MACROS = r"""
\DeclareMathOperator*{\argmin}{arg\,min} \newcommand{\E}{\mathbb{E}} \newcommand{\R}{\mathbb{R}}
\renewcommand{\xi}[1][i]{\errmessage{the course's xi}} \renewcommand{\P}{\mathbb{P}}
"""
HOSTS = {
    "4:3": (
        "11pt",
        r"\setbeamersize{text margin left=16pt, text margin right=30.2pt} \usepackage{helvet}"
        r"\setbeamertemplate{footline}{\rule{0pt}{22pt}}",
    ),
    "16:9": ("11pt,aspectratio=169", r"\usetheme{Madrid} \usefonttheme[onlymath]{serif}"),
    "Berlin": ("11pt", r"\usetheme{Berlin}"),
}
AWKWARD = "cost_$ 5%"
needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")


def in_host(body, host="4:3", preamble=""):
    options, look = HOSTS[host]
    return (
        f"\\documentclass[{options}]{{beamer}}\n\\usepackage{{amsmath, amssymb, bm, graphicx}}\n"
        rf"{look} \setbeamertemplate{{navigation symbols}}{{}} {HOSTILE_MACROS} {preamble}"
        f"\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def pdf_text(path):
    return subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True).stdout


@cache
def derived(name, detail="normal", with_data=False):
    rows, response = [[0, 1], [1, 0], [2, 2], [3, 1], [1, 1]], [2, 5, 6, 5, 1]
    data = sr.Ridge(rows, response, lam=2, intercept="free") if with_data else None
    return sr.derive(name, detail=detail, data=data)


def awkward_fit():
    data = sr.Ridge([[1], [2], [4]], [1, 3, 2], 2, intercept="free", names=[AWKWARD], target="#a&b")
    return data.derive(detail="brief")


@pytest.mark.parametrize("overlays", [False, True])
@pytest.mark.parametrize("host", ["4:3", "16:9"])
def test_every_topic_fits_a_foreign_deck(host, overlays, compile_latex):
    wide = host == "16:9" and overlays  # Frames that are not wide must fit both decks.
    frames = {
        frame: None  # Most frames recur, and each is compiled once.
        for name in topic_names()
        for detail in ("brief", "normal", "full")
        for with_data in (False, True)
        for frame in re.findall(
            r"\\begin\{frame\}.*?\\end\{frame\}",
            derived(name, detail, with_data).frames(
                overlays=overlays, highlight=overlays, wide=wide
            ),
            re.DOTALL,
        )
    }
    assert len(frames) > 250
    assert compile_latex(in_host("\n".join(frames), host)).exists()


def test_every_topic_fits_the_theme_with_the_least_room(compile_latex):
    frames = "".join(derived(name, "full", True).frames() for name in topic_names())
    compile_latex(in_host(frames, "Berlin"))


@pytest.mark.parametrize("format", ["frames", "beamer"])
def test_whatever_is_too_large_is_divided(sample, format, compile_latex):
    latex = render(sample, format)
    assert compile_latex(in_host(latex, "Berlin") if format == "frames" else latex).exists()


@pytest.mark.parametrize("wide", [False, True])
def test_a_deck_of_every_topic_fits_its_own_theme(wide, compile_latex):
    lecture = sr.combine(*(derived(name, with_data=True) for name in topic_names())).document()
    blocks = tuple(block for block in lecture.blocks if not hasattr(block, "drawn"))
    compile_latex(render(replace(lecture, blocks=blocks, staging=Staging(wide=wide)), "beamer"))


def test_frames_define_nothing_and_shrink_nothing():
    latex = derived("kkt", "full", True).frames()
    assert not re.search(r"\\(def|let|(re)?newcommand|usepackage)\b", latex)
    assert not re.search(
        r"small\b|size\b|tiny|shrink|resizebox|scalebox|uncover|pause|alert", latex
    )


def test_every_step_is_on_exactly_one_frame():
    derivation = derived("kkt", "full", True)
    numbers = re.findall(r"\\structure\{(\d+)\.\}", derivation.frames())
    assert list(map(int, numbers)) == list(range(1, len(derivation.steps) + 1))


def test_fewer_lines_make_more_frames():
    counts = [derived("kkt").frames(slide_lines=k).count(r"\frametitle") for k in (11, None, 20)]
    assert counts[0] > counts[1] > counts[2]
    with pytest.raises(sr.SymridgeError, match="from 10 to 30 lines"):
        derived("kkt").frames(slide_lines=3)


def test_overlays_reveal_a_step_at_a_time(compile_latex):
    pages = pdf_text(compile_latex(in_host(derived("kkt").frames(overlays=True)))).split("\f")
    assert ["Lagrangian" in page for page in pages[:3]] == [False, False, True]
    assert "Define the objective" in pages[1]


def test_the_letter_xi_survives_a_host_that_redefines_it(compile_latex):
    derivation = sr.derive(r"\|y - X\xi\|^2 + \lambda \|\xi\|^2", r"\xi", notation="bold")
    assert "ξ" in pdf_text(compile_latex(in_host(derivation.frames(), "16:9")))


@pytest.mark.parametrize(
    ("before", "after", "marked"),
    [
        ("a + b + c", "a + 2d + c", "a + \\alert{2 d} + c"),
        ("(A + B)^{-1} y", "(A + C)^{-1} y", "(A + \\alert{C})^{-1} y"),
        ("A B C", "A U V C", "A \\alert{U V} C"),
        ("a + b", "c d", "c d"),
    ],
)
def test_the_part_that_changed_is_highlighted(before, after, marked):
    lines = Line(read_term("z"), "=", read_term(before)), Line(None, "=", read_term(after))
    step = Argument(1, ("So.",), Display(lines), "proved")
    assert f"&= {marked}\n" in render(
        Document((), (step,), dict, staging=Staging(highlight=True)), "frames"
    )


def test_saved_frames_find_their_figures_from_another_folder(tmp_path, compile_latex):
    (tmp_path / "week 1").mkdir()
    sr.combine(derived("kkt"), awkward_fit()).save(tmp_path / "week 1" / "my_kkt.tex", "frames")
    assert len(list(tmp_path.glob("week 1/*figures*/*.pdf"))) == 2
    text = pdf_text(compile_latex(in_host(r"\input{week 1/my_kkt}", "16:9")))
    assert "constraint disc" in text
    assert re.search(r"cost.\$ 5%", text)


def test_a_course_s_macros_are_used_in_frames_and_defined_in_a_deck(compile_latex):
    notation = {"theta": r"\thetav", "X": r"\Xmat", "macros": {"Xmat": r"\mathbf{X}"}}
    derivation = sr.derive("svd", notation=notation)
    assert r"\hat{\thetav}_\lambda = (\Xmat^\top \Xmat + " in derivation.frames()
    assert r"\thetav" not in derivation.markdown() + derivation.html()
    compile_latex(render(derivation.document(), "beamer"))


@pytest.mark.usefixtures("compile_latex")
@pytest.mark.parametrize(("format", "words"), [(None, "proved"), ("frames", "(1/")])
def test_a_pdf_is_an_article_or_a_deck_and_leaves_nothing_else(tmp_path, format, words):
    awkward_fit().save(tmp_path / "a.pdf", format)
    assert [path.name for path in tmp_path.iterdir()] == ["a.pdf"]
    assert words in pdf_text(tmp_path / "a.pdf")
    assert "The data, with" in pdf_text(tmp_path / "a.pdf")


@pytest.mark.usefixtures("compile_latex")
def test_tex_runs_no_command_and_is_stopped_in_time(tmp_path, monkeypatch):
    page = r"\documentclass{article}\begin{document}%s x\end{document}"
    programs.pdf(page % rf"\immediate\write18{{touch {tmp_path}/ran}}", {})
    assert not (tmp_path / "ran").exists()
    with pytest.raises(sr.SymridgeError, match=r"lacks absent\.sty"):
        programs.pdf(r"\RequirePackage{absent}" + page % "", {})
    monkeypatch.setattr(programs, "MAX_PROGRAM_SECONDS", 1)
    with pytest.raises(sr.SymridgeError, match="did not finish"):
        programs.pdf(page % r"\def\a{\a}\a", {})


@pytest.mark.parametrize(("name", "program"), [("a.pdf", "pdflatex"), ("a.pptx", "pandoc")])
def test_a_missing_program_gets_one_line(lesson, tmp_path, monkeypatch, name, program):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(sr.SymridgeError, match=f"^[^\n]*needs {program}. Install[^\n]*$"):
        save(lesson, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.pdf", {"format": "html"}), ("a.md", {"overlays": True}), ("a.pptx", {"highlight": True})],
)
def test_an_option_that_the_file_cannot_hold_is_refused(tmp_path, name, options):
    with pytest.raises(sr.SymridgeError, match="format"):
        derived("dual").save(tmp_path / name, **options)


@needs_pandoc
def test_powerpoint_has_equations_and_no_tex(tmp_path):
    topics = [derived(name, "full", True).document() for name in topic_names()]
    lecture = sr.combine(awkward_fit()).document()
    blocks = [b for topic in topics for b in topic.blocks if not hasattr(b, "drawn")]
    save(replace(lecture, blocks=(*lecture.blocks, *blocks)), tmp_path / "a.pptx")
    with zipfile.ZipFile(tmp_path / "a.pptx") as deck:
        slides = [deck.read(n).decode() for n in deck.namelist() if "slides/slide" in n]
        assert any(name.endswith(".png") for name in deck.namelist())
    assert sum(slide.count("<m:oMath") for slide in slides) > 1000
    text = "\n".join(run for slide in slides for run in re.findall("<a:t>([^<]*)", slide))
    assert "\\" not in text
    assert AWKWARD in text


def test_markdown_leaves_every_formula_as_it_is():
    page = sr.combine(*(derived(name, "full", True) for name in topic_names())).markdown()
    # GitHub keeps a double backslash that ends a line.
    html = MarkdownIt().enable("table").render(page.replace("\\\\\n", "\\\\\\\\\n"))
    formulas = re.compile(r"\$\$.*?\$\$|\$.*?\$", re.DOTALL)
    assert formulas.findall(unescape(html)) == formulas.findall(page)


@needs_pandoc
@pytest.mark.parametrize("format", ["markdown", "quarto"])
def test_pandoc_makes_slides_of_markdown(format):
    page = render(sr.combine(awkward_fit(), derived("svd", "full", True)).document(), format)
    command = ["pandoc", "--to=revealjs", "--slide-level=2", "--mathml", "--fail-if-warnings"]
    done = subprocess.run(command, input=page, capture_output=True, text=True, check=True)
    assert done.stdout.count("<section") > 10
    assert AWKWARD in " ".join(re.sub("<[^>]*>", "", done.stdout).split())


def test_html_holds_its_figures():
    page = derived("kkt").html()
    assert page.count('<img src="data:image/svg+xml;base64,') == 1
    assert "<script" not in page


def test_the_four_conditions_stay_on_one_frame():
    frames = sr.derive("kkt", notation="mean").frames().split(r"\end{frame}")
    assert any("stationarity}" in frame and "slackness}" in frame for frame in frames)
