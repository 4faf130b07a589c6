"""Where a heading, a question or a part of one begins."""

import re
from collections.abc import Sequence
from functools import cache

from symridge.inference.prose import cue_words
from symridge.inference.prose.lexicon import phrases
from symridge.notation.passages import Formula, Passage, Prose

_CONTINUED = r"\((?:(?!1/)\d+/\d+|(?i:cont\.?|cont'?d\.?|continued))\)"
"""A slide with (2/4) or (continued) in its title goes on with the one before."""


@cache
def _heading() -> re.Pattern[str]:
    names = "|".join(phrases(cue_words.HEADINGS))
    return re.compile(
        rf"""(?:^|\n[ \t]*\n)\s*(?:
            (?i:{names})\ ?\(?(?:\d+|[a-zA-Z]\b|[IVX]+\b)
            | Q\ ?(?:\d+|[.):])
            | \d*\.?\ ?\((?:[a-h]|[ivx]+)\)(?!\s*[=^_]) | (?:[a-h]|[ivx]+)\)
            | \#{{1,6}}\ (?![^\n]*{_CONTINUED}))""",
        re.VERBOSE,
    )


def section_starts(passages: Sequence[Passage]) -> set[int]:
    """The first formula after each paragraph that begins as "Q.)", "Problem 3" or "(b)" does."""
    starts: set[int] = set()
    pending, at_paragraph = False, True
    for index, passage in enumerate(passages):
        if isinstance(passage, Prose):
            pending |= bool(_heading().search(passage.text if at_paragraph else "." + passage.text))
        elif isinstance(passage, Formula):
            if pending:
                starts.add(index)
            pending, at_paragraph = False, not passage.inline
    return starts
