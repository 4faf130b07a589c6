import numpy as np
import pytest


@pytest.fixture(scope="session")
def part():
    """A function from a figure and a gid to the coordinates of that artist."""

    def coordinates(figure, gid):
        (artist,) = figure.findobj(lambda artist: artist.get_gid() == gid)
        for getter in "get_xydata", "get_xy", "get_offsets":
            if hasattr(artist, getter):
                return np.asarray(getattr(artist, getter)(), dtype=float)
        raise AssertionError(f"{gid} has no coordinates")

    return coordinates


@pytest.fixture(scope="session")
def legend():
    """A function from a figure to the words of its legend."""
    return lambda figure: " | ".join(text.get_text() for text in figure.legends[0].get_texts())
