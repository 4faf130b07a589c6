"""A user's TOML file."""

import tomllib
from pathlib import Path
from typing import Any

from symridge.decoding import decoded
from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_SETTINGS_BYTES


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SETTINGS_BYTES + 1)
    except OSError as error:
        raise SymridgeError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > MAX_SETTINGS_BYTES:
        raise LimitError(f"{path} holds more than the limit of {MAX_SETTINGS_BYTES:,} bytes.")
    text = decoded(content, None, path)
    try:
        return tomllib.loads("\n".join(text.splitlines()))
    except (ValueError, RecursionError) as error:
        hint = " Put LaTeX in single quotes, as in '\\beta'." * ("\\" in str(error))
        raise SymridgeError(f"{path} is not valid TOML: {error}.{hint}") from None
