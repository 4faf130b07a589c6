"""The result of a check."""

from dataclasses import dataclass

from symridge.check.report.steps import CheckedFile, Step
from symridge.document.presentable import Presentable
from symridge.proof.verdict import Verdict
lazy from symridge.check.report.pages import document, tally
lazy from symridge.document.model import Document

FINE, WRONG, INCOMPLETE = 0, 1, 3


@dataclass(frozen=True, repr=False)
class Report(Presentable):
    files: list[CheckedFile]

    @property
    def steps(self) -> list[Step]:
        """Those of every file, in order."""
        return [step for file in self.files for step in file.steps]

    @property
    def exit_status(self) -> int:
        """1 if a step is false; else 3 if one is unchecked or a file claims nothing; else 0."""
        verdicts = {step.verdict for step in self.steps}
        if verdicts & {Verdict.WRONG, Verdict.CARRIED}:
            return WRONG
        is_complete = Verdict.UNCHECKED not in verdicts and all(f.is_judged for f in self.files)
        return FINE if is_complete else INCOMPLETE

    def document(self) -> Document:
        return document(self)

    def summary(self) -> str:
        """The count of each verdict, in one line."""
        return tally(self)

    def __repr__(self) -> str:
        return f"<Report: {self.summary()}>"
