"""Hand-ins for `by-hand` sheets, each with a known fault, in a random style under a random name.

The arithmetic here is on Fractions, and shares no code with symridge.
"""

import random
import unicodedata
from fractions import Fraction

FAULTS = {
    "none": ("right", "right"),
    "corrected": ("right", "right"),
    "rounded": ("rounded", "right"),
    "half": ("convention", "right"),
    "times-n": ("convention", "right"),
    "free": ("convention", "right"),
    "moment": ("slip", "slip"),
    "determinant": ("slip", "right"),
    "wrong": ("wrong", "right"),
    "no-least-squares": ("right", "missing"),
    "guesses": ("unclear", "right"),
    "false-step": ("unclear", "unclear"),
    "scan": ("unread", "unread"),
    "absent": ("missing", "missing"),
}
"""The outcomes of ridge and of least squares."""

SYLLABLES = "Zoë", "Élo", "Jür", "Íñi", "Łu", "Søn", "Çe", "Ana", "Ngô", "Bö", "Ma", "Ši"


def roster(count):
    """Made-up names, and ids of which some begin with others."""
    rows = ["id,name"]
    for k in range(count):
        a, b, c, d = (SYLLABLES[k // 12**place % 12] for place in range(4))
        rows.append(f"{k + 10},{a}{b.lower()} {c}{d.lower()}ová")
    return "\n".join(rows) + "\n"


def solved(matrix, vector, determinant=None):
    (a, b), (c, d) = matrix
    determinant = determinant or a * d - b * c
    return [
        (d * vector[0] - b * vector[1]) / determinant,
        (a * vector[1] - c * vector[0]) / determinant,
    ]


class Style:
    def __init__(self, dice):
        self.dice, self.suffix = dice, dice.choice([".tex", ".md", ".txt"])
        self.is_tex = self.suffix == ".tex" or (self.suffix == ".md" and dice.random() < 0.6)
        letters = [r"\theta", r"\beta", "w"] if self.is_tex else ["theta", "θ", "β", "w"]
        self.letter, self.is_labelled = dice.choice(letters), dice.random() < 0.5
        self.shape = dice.choice(["column", "tuple", "row", "factor", "entries", "line"])
        self.gram = dice.choice(["X^TX", "X'X", r"X^\top X" if self.is_tex else "XᵀX"])
        self.lam = r"\lambda" if self.is_tex else dice.choice(["λ", "lambda"])
        self.has_commas = dice.random() < 0.3

    def math(self, text):
        return (
            self.dice.choice(["${}$", r"\[ {} \]", "$${}$$"]).format(text) if self.is_tex else text
        )

    def number(self, value, places=None):
        if places:
            return f"{float(value):.{places}f}".replace(".", "," if self.has_commas else ".")
        if not self.is_tex or value.denominator == 1:
            return str(value)
        return "-" * (value < 0) + rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"

    def matrix(self, rows, places=None):
        cells = [[self.number(value, places) for value in row] for row in rows]
        if self.is_tex:
            return r"\begin{pmatrix}" + r" \\ ".join(map(" & ".join, cells)) + r"\end{pmatrix}"
        return "[" + "; ".join(map(" ".join, cells)) + "]"

    def column(self, values, places=None):
        return self.matrix([[value] for value in values], places)

    def name(self, label="", index=""):
        below = ",".join(filter(None, [label * self.is_labelled, index]))
        head = rf"\hat{{{self.letter}}}" if self.is_tex else self.letter
        return head + (
            f"_{{{below}}}"
            if below and (self.is_tex or "," in below)
            else f"_{below}" * bool(below)
        )

    def vector(self, values, places=None):
        first, second = (self.number(value, places) for value in values)
        if self.shape == "factor" and not places:
            whole = values[0].denominator * values[1].denominator
            return f"(1/{whole}){self.column([value * whole for value in values])}"
        if self.shape == "column":
            return self.column(values, places)
        return f"[{first}, {second}]^T" if self.shape == "row" else f"({first}, {second})"

    def answer(self, label, values, places=None):
        first, second = (self.number(value, places) for value in values)
        if self.shape == "entries":
            pairs = (f"{self.name(label, '0')} = {first}", f"{self.name(label, '1')} = {second}")
            return ", ".join(map(self.math, pairs))
        if self.shape == "line":
            return self.math(f"y = {first} + {second} x".replace("+ -", "- "))
        text = f"{self.name(label)} = {self.vector(values, places)}"
        return self.math(rf"\boxed{{{text}}}" if self.is_tex and self.dice.random() < 0.3 else text)


def written(question, fault, style):
    """The text, or None if these numbers would not show this fault apart from the others."""
    xs, ys = [Fraction(row[1]) for row in question.X], list(map(Fraction, question.y))
    n, lam, sum_x, sum_xx = (
        Fraction(len(xs)),
        Fraction(question.lam),
        sum(xs),
        sum(x * x for x in xs),
    )
    gram = [[n, sum_x], [sum_x, sum_xx]]
    moment = [sum(ys), sum(x * y for x, y in zip(xs, ys, strict=True)) + (fault == "moment")]
    added = {"half": lam / 2, "times-n": n * lam}.get(fault, lam)
    shifted = [[n + added * (fault != "free"), sum_x], [sum_x, sum_xx + added]]
    (a, b), (_, d) = shifted
    determinant = a * d - b * b + (fault == "determinant")
    ridge, plain = solved(shifted, moment, determinant), solved(gram, moment)
    other = [ridge[0] + 7, ridge[1] - 5]
    known = [part.exact for part in question.parts]
    known += [each.exact for each in question.parts[0].alternatives]
    is_decimal = all((value * 1000).denominator == 1 for value in ridge)
    if (fault == "rounded" and is_decimal) or (
        fault in ("moment", "determinant") and tuple(map(str, ridge)) in known
    ):
        return None

    say, shown = style.math, [[n + (fault == "false-step"), sum_x], gram[1]]
    penalty = {"half": f"({style.lam}/2) I", "times-n": f"n {style.lam} I"}.get(
        fault, f"{style.lam} I"
    )
    lines = [say(f"{style.gram} = {style.matrix(shown)}"), say(f"X^T y = {style.column(moment)}")]
    first = [
        style.dice.choice(["Ridge:", "With the penalty we get", "Part (a), ridge regression."])
    ]
    if fault != "free":
        first.append(say(f"{style.gram} + {penalty} = {style.matrix(shifted)}"))
    if fault == "determinant" or (
        fault not in ("wrong", "corrected") and style.dice.random() < 0.5
    ):
        times = r"\cdot" if style.is_tex else "*"
        first.append(say(f"det = {a} {times} {d} - ({b})^2 = {determinant}"))
        adjugate, right = style.matrix([[d, -b], [-b, a]]), style.column(moment)
        product = f"(1/({determinant})) {adjugate} {right}"
        first.append(say(f"{style.name('ridge')} = {product}"))
    if fault in ("corrected", "guesses"):
        joint = "or maybe" if fault == "guesses" else "Oops, that is wrong. It should be"
        first += [style.answer("ridge", other), joint]
    first.append(
        style.answer("ridge", other if fault == "wrong" else ridge, 3 * (fault == "rounded"))
    )
    second = [style.dice.choice(["Least squares:", "Without the penalty,", "OLS gives"])]
    second.append(style.answer("LS", plain))
    parts = [first] if fault == "no-least-squares" else style.dice.sample([first, second], 2)
    heading = r"\section*{Question 1}" if style.suffix == ".tex" else "## Question 1"
    lines = [heading] * (style.dice.random() < 0.5) + lines + [line for p in parts for line in p]
    return "\n\n".join(lines) + "\n"


def file_name(variant, dice):
    """Without its suffix; and whether the text must then say whose it is."""
    first, last = variant.name.split()
    names = [
        variant.id,
        f"{variant.id}_hw3",
        f"HW3-{variant.id} (1)",
        f"{variant.id}/solution",
        f"{variant.name}_{dice.randrange(10, 99)}_assignsubmission_file/homework 3",
        f"{last}{first}_{dice.randrange(10**4, 10**5)}_{dice.randrange(10**7, 10**8)}_hw".lower(),
        unicodedata.normalize("NFD", f"{last}_{first}".upper()),
        f"upload-{dice.randrange(10**12):x}x",
    ]
    name = dice.choice(names)
    return name, name is names[-1]


def hand_in(variants, folder, seed=1):
    """Write the files, and return each student's fault."""
    dice, faults = random.Random(seed), {}
    for variant in variants:
        text, style = None, Style(dice)
        while text is None:
            faults[variant.id] = fault = dice.choice(list(FAULTS))
            text = written(variant.questions[0], fault, style)
        name, is_anonymous = file_name(variant, dice)
        if fault == "absent":
            continue
        path = folder / (f"{variant.id}.pdf" if fault == "scan" else name + style.suffix)
        text = f"Student id: {variant.id}\n\n" * is_anonymous + text
        if style.suffix == ".tex":
            text = f"\\documentclass{{article}}\n\\begin{{document}}\n{text}\\end{{document}}\n"
        path.parent.mkdir(parents=True, exist_ok=True)
        encoding = dice.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"])
        path.write_text(text, encoding=encoding, newline=dice.choice(["\n", "\r\n"]))
    return faults
