"""`symridge grade`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from symridge.cli.output import emit, remark
from symridge.cli.progress import progress_bar
from symridge.errors import SymridgeError
from symridge.limits import MAX_HANDIN_SECONDS
lazy from symridge.homework.grading import api
lazy from symridge.notation.escaping import harmless

_MOST_STRAYS = 10


def grade(
    homework: Annotated[
        Path, Argument(metavar="DIR", readable=False, help="The folder that has answers.json.")
    ],
    handins: Annotated[
        Path, Argument(metavar="HANDINS", readable=False, help="The folder of the students' files.")
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE.csv",
            readable=False,
            help="Write the marks here, and the feedback beside it. Without it, only show them.",
        ),
    ] = None,
    feedback: Annotated[
        Path | None,
        Option(metavar="FOLDER", readable=False, help="Where the pages go, if not FILE-feedback."),
    ] = None,
    format: Annotated[
        str, Option(metavar="NAME", help="Of the pages: html, pdf, markdown, latex, text or json.")
    ] = "html",
    credit: Annotated[
        list[str] | None,
        Option(
            metavar="OUTCOME=SHARE,...",
            help="Part marks. The default is rounded=0.9,convention=0.75,slip=0.5.",
        ),
    ] = None,
    seconds: Annotated[
        float, Option(metavar="N", help="The time that one hand-in may take.")
    ] = MAX_HANDIN_SECONDS,
    force: Annotated[bool, Option("--force", help="Replace marks that were edited.")] = False,
) -> None:
    """Suggest marks for a folder of hand-ins, and write each student's feedback."""
    with progress_bar():
        grades = api.grade(
            homework,
            handins,
            output,
            feedback=feedback,
            format=format,
            credit=_shares(credit or []),
            force=force,
            seconds=seconds,
        )
    if output is None:
        emit(grades.document(), None, None)
    else:
        lines = [str(stray) for stray in grades.strays[:_MOST_STRAYS]]
        lines += [grades.tally(), grades.summary()]
        lines.append(f"The marks are in {output}, and the feedback in {grades.feedback}.")
        remark("\n".join(map(harmless, lines)))
    raise Exit(grades.exit_status)


def _shares(options: list[str]) -> dict[str, str]:
    pairs = [item.partition("=") for option in options for item in option.split(",")]
    if not all(sign for _, sign, _ in pairs):
        raise SymridgeError("Write --credit as OUTCOME=SHARE, such as rounded=1,slip=0.6.")
    return {name.strip().lower(): share.strip() for name, _, share in pairs}
