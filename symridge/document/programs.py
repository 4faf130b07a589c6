"""PDF and PowerPoint files, made by the user's TeX and pandoc in a temporary folder."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_PROGRAM_SECONDS

_INSTALLING = {
    "pdflatex": "A PDF needs pdflatex. Install TeX Live, MacTeX or MiKTeX (on Debian or Ubuntu: "
    "sudo apt install texlive-latex-recommended texlive-pictures), or write a .tex file.",
    "pandoc": "A PowerPoint file needs pandoc. Install it from pandoc.org (on Debian or Ubuntu: "
    "sudo apt install pandoc).",
}
_NO_ID = r"\pdfinfoomitdate=1 \pdftrailerid{}\pdfsuppressptexinfo=-1 "
"""With these the same source gives the same bytes."""

_NEEDS_TWO_RUNS = r"{beamer}"
"""A deck counts its frames and lists its sections."""

_TYPE_SIZES = {b"3300": b"2400", b"2400": b"1500", b"2100": b"1500", b"1050": b"1400"}
"""In hundredths of a point. Pandoc's own sizes hold nine lines, and a slide has fourteen."""


def pdf(source: str, files: Mapping[str, bytes]) -> bytes:
    options = "-no-shell-escape", "-interaction=batchmode", "-halt-on-error"
    with _folder({"main.tex": (_NO_ID + source).encode(), **files}) as folder:
        for draft in [("-draftmode",)] * (_NEEDS_TWO_RUNS in source.partition("\n")[0]) + [()]:
            if _run(folder, "pdflatex", *options, *draft, "main.tex").returncode:
                raise SymridgeError(_tex_complaint(folder / "main.log"))
        return (folder / "main.pdf").read_bytes()


def _tex_complaint(log: Path) -> str:
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    if missing := re.search(r"File `(\S+)' not found", text):
        return (
            f"Your TeX lacks {missing[1]}. Install it with your TeX's package manager (on Debian "
            "or Ubuntu: sudo apt install texlive-latex-recommended texlive-pictures)."
        )
    cause = re.search(r"^! (.*)", text, re.MULTILINE)
    return f"pdflatex failed: {cause[1] if cause else 'it gave no reason'}"


def powerpoint(source: str, files: Mapping[str, bytes]) -> bytes:
    """A formula that pandoc cannot make an equation of is an error, and never raw TeX."""
    reader = "--from=markdown-raw_html-raw_tex-citations-smart"
    with _folder({"main.md": source.encode(), **files}) as folder:
        options = reader, "--slide-level=2", "--fail-if-warnings", "--output=main.pptx"
        done = _run(folder, "pandoc", *options, "main.md")
        if done.returncode:
            cause = " ".join(done.stderr.decode(errors="replace").split())
            raise SymridgeError(f"pandoc failed: {cause[:300]}")
        return _with_smaller_type(folder / "main.pptx")


def _with_smaller_type(deck: Path) -> bytes:
    """The sizes are set in the master and the layouts, so another theme replaces them."""

    def resized(size: re.Match[bytes]) -> bytes:
        return b' sz="%b"' % _TYPE_SIZES.get(size[1], size[1])

    with ZipFile(deck) as old, ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            is_template = name.startswith(("ppt/slideMasters/", "ppt/slideLayouts/"))
            part = old.read(name)
            new.writestr(name, re.sub(rb' sz="(\d+)"', resized, part) if is_template else part)
    return content.getvalue()


@contextmanager
def _folder(files: Mapping[str, bytes]) -> Iterator[Path]:
    with TemporaryDirectory(prefix="symridge-") as name:
        for relative, content in files.items():
            (path := Path(name, relative)).parent.mkdir(exist_ok=True)
            path.write_bytes(content)
        yield Path(name)


def require(program: str) -> str:
    """Where the program is installed."""
    if (path := shutil.which(program)) is None:
        raise SymridgeError(_INSTALLING[program])
    return os.path.abspath(path)


def _run(folder: Path, program: str, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            [require(program), *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=MAX_PROGRAM_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise LimitError(f"{program} did not finish in {MAX_PROGRAM_SECONDS} seconds.") from None
