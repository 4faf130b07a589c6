"""`symridge check`."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option
lazy import watchfiles
lazy from rich.console import Console

from symridge.cli.output import FormatOption, GivenOption, OutputOption, complain, emit, remark
from symridge.cli.table_options import DataOption, TableOptions, with_table_options
from symridge.document.formats import format_of
from symridge.errors import SymridgeError
lazy from symridge.check import api
lazy from symridge.workers import cores


@with_table_options
def check(
    paths: Annotated[
        list[Path],
        Argument(
            metavar="PATH...",
            readable=False,
            help="Files (.tex, .md, .qmd, .Rmd, .ipynb, .txt), or folders of them.",
        ),
    ],
    given: GivenOption = None,
    macros: Annotated[
        list[Path] | None,
        Option(metavar="FILE", readable=False, help="A .tex or .sty file that defines macros."),
    ] = None,
    watch: Annotated[bool, Option("--watch", help="Check again on each save.")] = False,
    data: DataOption = None,
    *,
    table_options: TableOptions,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Check a hand derivation line by line, and say what is wrong and why."""
    destination = None if output is None or str(output) == "-" else output.expanduser()
    inputs = {*paths, *(macros or ()), *([data] if data else ())}
    if destination:
        format = format_of(destination, format)
        _protect(inputs, destination)
    # --encoding is that of the documents too, so it needs no table.
    encoding = table_options.encoding
    table = table_options if data else replace(table_options, encoding=None)

    def run() -> int:
        problem = table.optional_problem(data)
        report = api.check(
            paths, given or (), macros or (), problem, encoding=encoding, jobs=cores()
        )
        inputs.update(source for file in report.files for source in file.sources)
        if destination:
            _protect(inputs, destination)
        if not emit(report.document(), format, destination):
            raise Exit(report.exit_status)  # Nobody is left to watch.
        if destination:
            remark(f"{report.summary()} The report is in {destination}.")
        return report.exit_status

    if watch:
        _watch(run, inputs)
    raise Exit(run())


def _is_read(path: Path, inputs: Iterable[Path]) -> bool:
    """Whether the path is one of the inputs, or a document in a folder that is."""
    real = Path(os.path.realpath(path))
    for each in inputs:
        if os.path.isdir(each) and real.is_relative_to(folder := each.resolve()):
            is_hidden = any(part.startswith(".") for part in real.relative_to(folder).parts)
            if api.is_document(real) and not is_hidden:
                return True
        elif real == Path(os.path.realpath(each)) or (
            os.path.exists(real) and os.path.exists(each) and real.samefile(each)
        ):
            return True
    return False


def _protect(inputs: Iterable[Path], destination: Path) -> None:
    if _is_read(destination, inputs):
        raise SymridgeError(
            f"{destination} is among the files that this check reads, so the report cannot go "
            "there. Choose another name or folder."
        )


def _watch(run: Callable[[], int], inputs: set[Path]) -> None:
    """Run now and after each save, until interrupted. A run may add to the inputs."""

    def folders() -> set[Path]:
        # Many editors save by replacing the file, so it is the folder that is watched.
        real = [path.resolve() for path in inputs if path.exists()]
        trees = [Path(root) for path in real if path.is_dir() for root, _, _ in os.walk(path)]
        return {*trees, *(path.parent for path in real if not path.is_dir())}

    def matters(_: object, path: str) -> bool:
        return os.path.isdir(path) or _is_read(Path(path), inputs)

    def show() -> None:
        Console().clear()
        try:
            run()
        except SymridgeError as error:
            complain(error)

    run()
    while True:
        watched, is_announced = folders(), False
        # A tick with no change says that the watch has begun.
        for changes in watchfiles.watch(
            *watched, watch_filter=matters, recursive=False, rust_timeout=200, yield_on_timeout=True
        ):
            if changes:
                show()
                is_announced = False
            if changes and folders() != watched:
                break
            if not is_announced:
                remark("Watching for changes. Press Ctrl+C to stop.")
                is_announced = True
