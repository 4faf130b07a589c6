"""Damaged input gets an answer or a SymridgeError from each reader, and never a crash or a hang.

The input is the project's own samples, cut and spliced at random. SYMRIDGE_FUZZ multiplies the
number of tries, and SYMRIDGE_FUZZ_SEED draws others.
"""

import io
import json
import os
import re
import signal
import tomllib
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import pytest

import symridge as sr
from symridge.document.formats import render
from symridge.inference.prose.given import read_given
from symridge.notation.latex import to_latex
from symridge.notation.reader import read_term
from symridge.notation.unicode import to_unicode
from symridge.ridge.inputs import read_grid

TIMES = int(os.environ.get("SYMRIDGE_FUZZ", "1"))
SEED = os.environ.get("SYMRIDGE_FUZZ_SEED", "0")
ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "check" / "cases"
HANG = 60
"""Seconds of processor time, far more than any try needs."""

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[A-Za-z]+|\\.|[A-Za-z]{3,}|.", re.DOTALL)
MATHEMATICS = _TOKEN.findall(
    r"{}()[]|^_&'=<>+-*/,;:.!#%$~0129\|\\\,\left\right\frac\sqrt\hat\bar\text\mathbf\sum\prod\lim"
    r"\to\infty\nabla\partial\arg\min\max\det\log\exp\in\sim\times\cdot\odot\dots\vdots\quad\top\ne"
    r"\langle\rangle\mathbb\underbrace\over\approx\propto\succ\mid\begin{bmatrix}\end{bmatrix}"
    r"\begin{array}\end{array}\begin{aligned}\operatorname\big\tag ‖ᵀ⁻¹²ᵢ∑∇∂λ√½−≤𝐗EIRijnT"
    "\n\u0302\u200b\u0663"
)
MARKUP = [
    *MATHEMATICS, "$", "$$", r"\[", r"\]", r"\(", "\n\n", "```", "`", "---\n", "> ", "<!--", "-->",
    "% symridge: ", r"\begin{align}", r"\end{align}", r"\begin{document}", r"\input", r"\verb",
    r"\newcommand", r"\def", r"\let", "#1", "&lt;", "&#", "\r", "\t", " let ", " where ", " is ",
]  # fmt: skip
CELLS = [*",;\t|\"' \n\r.-+e/%$0159xy\ufeff\u2212\u00a0", "NA", "1e308", "sep=", "inf", "True", "#"]
MACROS = (
    r"\newcommand{\vv}[2][w]{\mathbf{#1}_{#2}} \def\T{^\top} \let\eps\varepsilon"
    r" \DeclareMathOperator*{\Tr}{tr} \DeclarePairedDelimiter{\nrm}{\lVert}{\rVert}"
    r" \NewDocumentCommand{\ip}{m O{y}}{\langle #1, #2 \rangle} \def\pair(#1,#2){#1 #2}"
    r" \newenvironment{eq}[1][]{\begin{align}}{\end{align}} \providecommand\A{A}"
    "\n"
    r"\begin{eq} \nrm*{\vv{1}}^2 &= \Tr(\vv[w]{1}\T \vv1) \\"
    r" \ip{\eps}[u] &= \pair(u\T,\eps) \end{eq}"
)
TABLES = (
    "x,y\n1,2\n2,3.5\n-3,5e-1\n",
    'sep=;\n"area, m²";rooms;price\n1.200,5;3;"7,5"\n980;2;6\n1/3;5%;$4\n',
    "# notes\n a  b   y\n 1  2   3\n 4  5.5 6\n 7  8   1\n",
    ",x\tz\ty\r\n0\t1\tTrue\t2\r\n1\t3\tFalse\t4\r\n",
    "| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 5 |\n",
)
OPTIONS = (
    "2,-1;-1,2", "[[1, 0], [0, 2]]", r"\begin{bmatrix} 1 & 0 \\ 0 & \frac{1}{2} \end{bmatrix}",
    r"2 \times 10^{-3}", "0.01:100:9", "1/3", "0.1,1,10",
)  # fmt: skip
OBJECTIVES = (
    r"\|y - Xw\|^2 + \lambda \|Dw\|_2^2",
    r"\frac{1}{2n} (y - Xw)^T W (y - Xw) + \frac{\lambda}{2} w^T w",
    r"\sum_{i=1}^n (y_i - x_i^T w - b)^2 + \lambda \sum_j w_j^2",
)


@cache
def steps():
    """Formulas, each with its facts."""
    identities = tomllib.loads((CASES / "identities.toml").read_text("utf-8"))["identity"]
    lines = (ROOT / "tests" / "proof" / "syllabus.txt").read_text("utf-8").splitlines()
    harder = [line.partition(" ")[2].split(";;") for line in lines if line[:1].isalpha()]
    return [*([step["latex"], *step["given"]] for step in identities), *harder]


def damaged(random, text, spare):
    tokens = _TOKEN.findall(text)
    for _ in range(random.choice((1, 1, 2, 3, 6)) + len(tokens) // 150):
        start, other = (random.randint(0, len(tokens)) for _ in range(2))
        end = start + random.choice((0, 0, 1, 1, 1, 2, 5))
        moved = tokens[other : other + random.randint(1, 8)]
        tokens[start:end] = random.choice(
            ([], [random.choice(spare)], [random.choice(spare)], moved)
        )
    return "".join(tokens)


def saved(random, path, text):
    """Mostly in UTF-8, and sometimes cut off in the middle of a character."""
    content = text.encode(random.choice(["utf-8"] * 8 + ["utf-16", "cp1252"]), errors="replace")
    path.write_bytes(
        content[: random.randint(0, len(content))] if random.random() < 0.1 else content
    )
    return path


def reported(source, **options):
    report = sr.check(source, **options)
    assert not [step.grounds for step in report.steps if "itself failed" in step.grounds]
    for format in "text", "json", "html", "latex":
        render(report.document(), format)


def terms(random, _):
    yield (
        text := damaged(random, random.choice(random.choice(steps())[0].split("=")), MATHEMATICS)
    )
    term = read_term(text)
    assert to_latex(term)
    to_unicode(term)


def formulas(random, _):
    formula, *facts = random.choice(steps())
    yield (text := f"$${damaged(random, formula, MATHEMATICS)}$$"), facts
    reported(text, given=facts)


def facts(random, _):
    formula, *facts = random.choice([step for step in steps() if len(step) > 1])
    facts[0] = damaged(random, facts[0], MATHEMATICS)
    yield formula, facts
    read_given(facts[0])
    reported(f"$${formula}$$", given=facts)


def documents(random, folder):
    suffix = random.choice((".tex", ".md", ".qmd", ".Rmd", ".txt", ".ipynb"))
    sample = random.choice(sorted(CASES.glob(f"*/*{suffix}")) or sorted(CASES.glob("*/*.md")))
    text = sample.read_text("utf-8", errors="replace")
    if suffix == ".ipynb" and random.random() < 0.8:
        cells = json.loads(text.lstrip("\ufeff"))["cells"][:4]
        odd = None, 3, "", [], {}, [None], ["$", 1], "raw", "code", {"format": 1}
        for cell in cells:
            cell["source"] = damaged(random, "".join(cell["source"]), MARKUP)
        random.choice(cells)[random.choice(("source", "cell_type", "metadata"))] = random.choice(
            odd
        )
        text = json.dumps({"cells": random.choice((cells, cells, cells, [*cells, *odd]))})
    else:
        start = random.choice((0, random.randrange(len(text))))
        text = damaged(random, text[start : start + 900], MARKUP)
    yield suffix, text
    reported(saved(random, folder / f"notes{suffix}", text))


def macros(random, _):
    yield (text := damaged(random, MACROS, MARKUP))
    reported(text)


def objectives(random, _):
    texts = [random.choice(OBJECTIVES), r"\|w\|^2 \le s", "W positive definite"]
    place = random.choice((0, 0, 1, 2))
    texts[place] = damaged(random, texts[place], MATHEMATICS)
    yield texts
    limit, given = texts[1] if place == 1 else None, texts[2:] if place == 2 else ()
    sr.derive(texts[0], "w", subject_to=limit, given=given).latex()


def tables(random, folder):
    yield (text := damaged(random, random.choice(TABLES), CELLS))
    problem = sr.Ridge.from_table(saved(random, folder / "table.csv", text), lam=1)
    render(problem.solve().document(), "latex")


@cache
def workbook():
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["x", "y"], [1, 2.5], [2, "3"], [True, 5]:
        book.active.append(row)
    book.save(file)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in sorted(archive.namelist())}


def workbooks(random, folder):
    parts, file = dict(workbook()), io.BytesIO()
    name = random.choice([name for name in parts if "theme" not in name])
    parts[name] = damaged(random, parts[name], [*'"0129AZ-.<>/', "99999", "e"])
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, text in parts.items():
            archive.writestr(part, text)
    content = bytearray(file.getvalue())
    for _ in range(random.choice((0, 0, 3))):
        content[random.randrange(len(content))] = random.randrange(256)
    yield name, parts[name]
    (folder / "table.xlsx").write_bytes(content)
    sr.Ridge.from_table(folder / "table.xlsx", lam=1)


def options(random, _):
    yield (text := damaged(random, random.choice(OPTIONS), [*CELLS, *"[]{}:&\\"]))
    for name in "lam", "budget", "penalty":
        with suppress(sr.SymridgeError):
            sr.Ridge([[1, 2], [3, 5]], [1, 2], **{name: text})
    read_grid(text)


def notations(random, folder):
    presets = sorted((ROOT / "symridge" / "ridge" / "presets").glob("*.toml"))
    lines = random.choice([ROOT / "examples" / "course.toml"] * 6 + presets).read_text("utf-8")
    lines = [line for line in lines.splitlines() if line and not line.startswith("#")]
    place = random.randrange(len(lines))
    key, _, value = lines[place].partition(" = ")
    values = f"'{damaged(random, value[1:-1], MATHEMATICS)}'", "1.5", "[]", "{a = 1}", "true", "''"
    changes = damaged(random, lines[place], MATHEMATICS), f"{key} = {random.choice(values)}"
    lines[place] = random.choice((*changes, f"{key} = {values[0]}"))
    yield (text := "\n".join(lines))
    path = saved(random, folder / "course.toml", text)
    sr.derive("normal-equations", detail="brief", notation=path, figures=False).latex()


TRIES = {
    terms: 500, formulas: 40, facts: 30, documents: 12, macros: 15, objectives: 15, tables: 100,
    workbooks: 20, options: 100, notations: 15,
}  # fmt: skip
"""Each yields its input, and then reads it."""


def _hung(*_):
    pytest.fail("The reader does not end.")


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer of processor time")
@pytest.mark.parametrize("reader", TRIES, ids=lambda reader: reader.__name__)
def test_damaged_input_is_read_or_refused(reader, tmp_path):
    before, faults = signal.signal(signal.SIGVTALRM, _hung), []
    for number in range(TIMES * TRIES[reader]):
        attempt = reader(Random(f"{SEED} {number}"), tmp_path)
        given = next(attempt)
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
        try:
            with suppress(sr.SymridgeError):
                next(attempt, None)
        except (Exception, pytest.fail.Exception) as error:
            faults.append((given, error))
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, before)
    assert not faults
