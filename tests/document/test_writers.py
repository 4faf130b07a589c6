import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len

from symridge.document import text
from symridge.document.formats import render
from symridge.document.json import display_latex, plain
from symridge.document.model import Argument, Display, Document, Finding, Line, Paragraph
from symridge.notation.escaping import harmless
from symridge.terms.build import add, rational
from symridge.terms.nodes import Add, Apply, Number, Symbol, Words

AWKWARD = [
    "cost_$ 5%",
    r"[a] \input{x} \end{document} } #1 & ~^",
    "*größe* ą ł θ̂² ≥ ½ × 中 😀",
    '<script>alert("&amp;")</script> `a` | $$ ```',
    "1. # - www.example.org :smile:",
    "red\x1b[31m\x07\u202e\x9b\nline\udc80",
]
x = Symbol("x")


def only(*blocks):
    return Document((), blocks, dict)


@pytest.mark.parametrize("width", [40, 61, 100])
def test_text_fits_the_terminal(sample, width):
    # Places and numbers stay whole, so that they can be opened and copied.
    lines = text.write(sample, width).splitlines()
    assert all(cell_len(line) <= width or re.search(r"deep/|\d{99}", line) for line in lines)


def test_a_long_number_stays_whole_in_text():
    digits = "0." + "142857" * 50
    assert digits in text.write(only(Display((Line(x, "≈", Number(digits)),), boxed=True)), 80)


def test_text_aligns_at_the_relation(lesson):
    lines = text.write(lesson, 80).splitlines()
    at = lines.index("        J(θ) = ‖y − Xθ‖² + λ‖θ‖²")
    assert lines[at + 1] == "             = (y − Xθ)ᵀ(y − Xθ) + λθᵀθ   by definition"


def test_colour_changes_nothing_else(sample):
    coloured = text.write(sample, 80, colour=True)
    assert "\x1b[" in coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == text.write(sample, 80)


def test_a_passed_step_is_one_line_and_a_wrong_one_is_underlined(report):
    lines = text.write(report, 80).splitlines()
    assert "✓ proved  week_3.tex:7:12  θ̂_ridge = (XᵀX + λI)⁻¹Xᵀy" in lines
    at = next(k for k, line in enumerate(lines) if "^^^" in line)
    start, end = re.search(r"\^+", lines[at]).span()
    assert lines[at - 1][start:end] == r"(X^T X + \lambda I)"


@pytest.mark.parametrize("format", ["text", "latex", "markdown", "html"])
def test_every_verdict_is_named_and_unmarked_source_is_not_shown(report, format):
    page = render(report, format)
    assert all(finding.verdict in page for finding in report.blocks)
    assert "The inverse is missing" in page
    assert "unse" not in page


@pytest.mark.parametrize("format", ["latex", "article"])
def test_latex_compiles_and_fits(sample, format, compile_latex):
    assert compile_latex(render(sample, format)).exists()


def test_the_fragment_defines_and_loads_nothing(sample):
    assert not re.search(r"\\(def|let|(re)?newcommand|usepackage)\b", render(sample, "latex"))


def test_a_reason_stays_on_the_page_of_its_display(compile_latex):
    def step(number):
        rows = (Line(Words("x"), "=", x),) * (1 + number % 3)
        return Argument(number, ("Because. " * (number % 17 + 1),), Display(rows), "proved")

    source = render(only(*map(step, range(1, 60))), "latex")
    # Writes to the log happen as each page is shipped out, so they know its number.
    source = source.replace(r".}] ", r".}] \leavevmode\write-1{reason \thepage}")
    source = re.sub(r"(\\\[|\\begin\{align\*\})\n", r"\1\\write-1{display \\thepage}", source)
    log = compile_latex(source).with_suffix(".log").read_text(errors="replace")
    reasons, displays = (re.findall(rf"^{what} (\d+)", log, re.M) for what in ("reason", "display"))
    assert len(set(reasons)) > 4
    assert reasons == displays


def test_awkward_text_compiles(quoting, compile_latex):
    source = "\n".join(render(quoting(words), "latex") for words in AWKWARD)
    assert "größe" in source
    assert r"\input" not in source
    compile_latex(source)


def test_every_character_compiles(compile_latex):
    characters = "".join(map(chr, [*range(0x530), *range(0x1D00, 0x2300), 0x1D7CF, 0xFB01]))
    words = [characters[at : at + 4] for at in range(0, len(characters), 4)]
    paragraphs = (Paragraph((word, " ", Add((Words(word), x)))) for word in words)
    assert compile_latex(render(only(*paragraphs), "latex")).exists()


@pytest.mark.parametrize("words", AWKWARD)
def test_awkward_text_is_harmless_in_a_terminal(quoting, words):
    page = text.write(quoting(words), 100)
    assert harmless(words) in page
    assert page.replace("\n", "").isprintable()


@pytest.mark.parametrize("words", AWKWARD)
def test_awkward_text_stays_text_in_html(quoting, words):
    def page(words):
        return BeautifulSoup(render(quoting(words), "html"), "html.parser")

    awkward = page(words)
    assert {tag.name for tag in awkward()} == {tag.name for tag in page("plain")()}
    assert awkward.h2.text == awkward.li.text == awkward.td.text == harmless(words)


@pytest.mark.parametrize("words", AWKWARD)
def test_awkward_text_stays_text_in_markdown(quoting, words):
    def page(words):
        html = MarkdownIt().enable("table").render(render(quoting(words), "markdown"))
        return BeautifulSoup(html, "html.parser")

    awkward = page(words)
    assert {tag.name for tag in awkward()} - {"span"} == {tag.name for tag in page("plain")()}
    assert awkward.h2.text == awkward.p.text == awkward.li.text == harmless(words)
    assert [cell.text for cell in awkward("td")] == [harmless(words)] * 4


def test_markdown_uses_what_github_allows(lesson):
    assert render(only(Paragraph((Apply("tr", (x,)),))), "markdown") == (
        "$\\mathop{\\mathrm{tr}}(x)$\n"
    )
    page = render(lesson, "markdown")
    assert "$\\lambda > 0$" in page
    assert "$$\n\\begin{aligned} J(\\theta) &= " in page


def test_html_is_well_formed_and_needs_nothing_else(sample):
    page = render(sample, "html")
    main = ElementTree.fromstring(page[page.index("<main>") : page.index("</body>")])
    assert main.findall(".//math")
    assert not re.search(r"https?:|src=|href=|url\(|<script", page)


def test_json_is_the_data(lesson):
    assert json.loads(render(lesson, "json")) == {"title": "The ridge estimate"}


def test_parts_of_json_are_never_broken():
    total = Add((x,) * 200)
    assert display_latex(Display((Line(x, "=", total),))) == "x = " + " + ".join("x" * 200)
    assert plain(("so ", total)) == "so " + " + ".join("x" * 200)


@given(st.text(), st.integers(-5, 300), st.integers(-5, 300))
def test_any_mark_in_any_source_fits(source, start, end):
    finding = Finding("a.tex:1:1", "wrong", None, source * 9, (start, end), ())
    lines = text.write(only(finding), 50).split("\n")
    assert "^" in lines[2]
    assert max(map(cell_len, lines)) <= 50


def test_no_page_ends_within_a_broken_line(compile_latex):
    def line(start):
        return Line(None, "=", add(*(rational(start + k) for k in range(24))))

    starts = range(1000, 9000, 100)
    latex = render(Document((), (Display(tuple(map(line, starts))),), dict), "latex")
    listing = subprocess.run(["pdftotext", compile_latex(latex), "-"], capture_output=True)
    pages = listing.stdout.decode().split("\f")
    assert len(pages) > 4
    assert all((str(k) in page) == (str(k + 23) in page) for k in starts for page in pages)
