"""The look that all figures share, and their bytes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from threading import RLock
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

FONT = "DejaVu Sans"
"""It comes with Matplotlib, so a figure is the same on every machine."""
WIDTH, HEIGHT = 318, 165
"""In TeX's points: the room on a 4:3 slide. Type is at its true size there."""

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, INK = "#CC79A7", "#56B4E9", "#222222"
GREY, FAINT, TINT = "#707070", "#C4C4C4", "#D9EAF4"
RIDGE, PLAIN = BLUE, VERMILION

SERIES: list[dict[str, Any]] = [
    {"color": colour, "linestyle": dashes}
    for colour, dashes in (
        (BLUE, "-"),
        (VERMILION, (0, (4, 1.5))),
        (GREEN, (0, (5, 1.2, 1, 1.2))),
        (PURPLE, (0, (1, 1))),
        (ORANGE, (0, (8, 1.5))),
        (INK, (0, (3, 1, 1, 1, 1, 1))),
        (SKY, (0, (2, 1))),
    )
]

type Entry = tuple[Artist, str]
"""A row of a legend."""

_SETTINGS: dict[str, Any] = {
    "font.family": FONT, "font.size": 8.5, "axes.titlesize": 8.5, "legend.fontsize": 8,
    "xtick.labelsize": 8, "ytick.labelsize": 8, "text.color": INK, "axes.labelcolor": INK,
    "axes.edgecolor": GREY, "axes.linewidth": 0.6, "axes.labelpad": 2, "axes.titlepad": 4,
    "axes.spines.top": False, "axes.spines.right": False,
    "xtick.color": GREY, "ytick.color": GREY, "xtick.labelcolor": INK, "ytick.labelcolor": INK,
    "xtick.major.size": 2.5, "ytick.major.size": 2.5, "xtick.major.pad": 2, "ytick.major.pad": 2,
    "xtick.major.width": 0.6, "ytick.major.width": 0.6,
    "lines.linewidth": 1.5, "lines.markersize": 5, "lines.markeredgewidth": 0.6,
    "legend.frameon": False, "legend.borderpad": 0.3, "legend.borderaxespad": 0,
    "legend.handlelength": 2, "legend.handletextpad": 0.5, "legend.labelspacing": 0.6,
    "figure.constrained_layout.h_pad": 0.03, "figure.constrained_layout.w_pad": 0.03,
    "pdf.fonttype": 42, "svg.hashsalt": "symridge", "savefig.dpi": 300,
}  # fmt: skip
_UNDATED: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "png": {},
}
_LOCK = RLock()
"""Matplotlib's settings belong to the whole process."""


@contextmanager
def styled() -> Iterator[None]:
    """Our settings in place of the user's, which come back afterwards."""
    with _LOCK, matplotlib.style.context(["default", _SETTINGS]):
        yield


def new_figure() -> Figure:
    return Figure(figsize=(WIDTH / 72.27, HEIGHT / 72.27), layout="constrained")


def add_legend(figure: Figure, entries: Sequence[Entry], **options: Any) -> None:
    """Beside the axes, where it can cover nothing."""
    handles, labels = zip(*entries, strict=True)
    figure.legend(handles, labels, **{"loc": "outside right center", **options})


def encoded(figure: Figure, format: str) -> bytes:
    with styled():
        # Left to savefig, the layout would cost a second drawing.
        ConstrainedLayoutEngine().execute(figure)
        figure.set_layout_engine(None)
        figure.savefig(stream := BytesIO(), format=format, metadata=_UNDATED[format])
    return stream.getvalue()
