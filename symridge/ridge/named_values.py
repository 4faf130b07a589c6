"""The values that `--set` gives to symbols."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from symridge.derivation.steps import read_symbol
from symridge.terms.nodes import Symbol
lazy from symridge.derivation.values import exact_matrix
lazy from symridge.ridge.inputs import read_matrix


def named_symbol(text: str) -> Symbol:
    """A variance such as sigma^2 is one name."""
    letter, square = re.subn(r"(\^\{?2\}?|²)\s*$", "", text) if isinstance(text, str) else (text, 0)
    return replace(read_symbol(letter), sup="2") if square else read_symbol(letter)


def read_values(values: Mapping[str, Any]) -> dict[Symbol, Any]:
    """Each as an exact SymPy matrix."""
    if not values:
        return {}
    return {
        named_symbol(name): exact_matrix(
            read_matrix(value, f"the value of {name}").tolist()
            if isinstance(value, str)
            else value,
            name,
        )
        for name, value in values.items()
    }
