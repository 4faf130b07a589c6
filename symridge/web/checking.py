"""The Check view: a draft's steps, each with its place in the editor."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from symridge.check.checker import directive_problems, rule_on
from symridge.check.diagnosis.patience import in_time
from symridge.check.reading.files import notebook_cells
from symridge.check.reading.places import Sheets, unix_lines
from symridge.check.reading.source import read_source
from symridge.check.report.amendment import Amender
from symridge.check.report.findings import findings, is_declaration
from symridge.check.report.pages import GLOSSES, assumptions, headline
from symridge.check.report.report import Report
from symridge.check.report.steps import Step, checked_file
from symridge.decoding import decoded
from symridge.document.model import Bullets
from symridge.document.verdicts import mark_of
from symridge.errors import SymridgeError
from symridge.inference.prose.given import read_given
from symridge.notation.latex import to_latex
from symridge.proof.verdict import Verdict
from symridge.terms.nodes import Symbol
from symridge.web.fields import Fields, Reply

_OVERALL = {0: Verdict.PROVED, 1: Verdict.WRONG, 3: Verdict.UNCHECKED}
"""By exit status, the verdict whose mark the whole draft gets."""
_IN_THE_PRESENT = {"were": "is", "had": "has"}


def check(fields: Fields) -> Reply:
    """The text goes straight to the reader, which never takes a str for the name of a file."""
    text = fields.get("text", "")
    given = [statement for fact in fields.facts for statement in read_given(fact)]
    source = read_source(text)
    file = checked_file(
        source, rule_on(source, given), source.problems + directive_problems(source)
    )
    report, shown = Report([file]), [step for step in file.steps if not is_declaration(step)]
    rows = list(findings(file))
    # Each amendment reads the text again, so in a long one only the first few are offered.
    amender = Amender(text, source)
    changes = {s: amender.changes(s) for s in in_time((s for s in shown if s.suggestion), share=1)}
    setting = tuple(assumptions(file.steps))
    glosses = (gloss for v, gloss in GLOSSES.items() if any(s.verdict == v for s in shown))
    return {
        "headline": headline(file),
        "tally": report.summary(),
        **mark_of(_OVERALL[report.exit_status])._asdict(),
        "steps": [
            {
                "line": step.line,
                "column": step.column,
                "verdict": str(step.verdict),
                **mark_of(step.verdict)._asdict(),
                "html": fields.html(replace(row, place=f"line {step.line}")),
                "marked": _marked(step),
                "changes": [change._asdict() for change in changes.get(step, ())],
                "facts": _saving_facts(step),
            }
            for step, row in zip(shown, rows, strict=True)
        ],
        "setting": fields.html(Bullets(setting)) if setting else "",
        "glosses": " ".join(glosses),
    }


def _marked(step: Step) -> Reply | None:
    marked = step.diagnosis.marked
    return marked and {"line": marked.place.line, "start": marked.part[0], "end": marked.part[1]}


def _saving_facts(step: Step) -> list[str]:
    """What would save the step, such as "W were symmetric", as facts that can be given."""
    match step.diagnosis.proviso and step.diagnosis.proviso.wording:
        case (*subjects, str(words)):
            said = re.sub(r"\b(were|had)\b", lambda verb: _IN_THE_PRESENT[verb[0]], words)
            facts = [to_latex(name) + said for name in subjects if isinstance(name, Symbol)]
            with suppress(SymridgeError):
                return facts if all(map(read_given, facts)) else []
    return []


def fact(fields: Fields) -> Reply:
    """Refuses a fact that is not understood, before it joins the others."""
    read_given(fields.get("fact", ""))
    return {}


def opened(name: str, content: bytes) -> Reply:
    """A file that the browser sent, as text. Of a notebook, the cells that are not code."""
    path = Path(name)
    if content.startswith((b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or b"\0\0" in content[:64]:
        raise SymridgeError(f"{name} is not a text file. Open its source, or paste from it.")
    text = decoded(content, None, path)
    if path.suffix.lower() == ".ipynb":
        text = "\n\n".join(cell.text for cell in notebook_cells(path, text, Sheets()))
    return {"text": unix_lines(text)}
