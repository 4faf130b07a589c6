"""A user's TOML file."""

import re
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
    lines = decoded(content, None, path).replace("\xa0", " ").splitlines()
    try:
        settings = tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = lines[int(place[1]) - 1].strip()[:100] if place else ""
        hint = f" The line is: {line}" * bool(line)
        hint += "\nPut LaTeX in single quotes, as in '\\beta'." * ("\\" in str(error))
        raise SymridgeError(f"{path} is not valid TOML: {error}.{hint}") from None
    if not settings:
        raise SymridgeError(f"{path} is empty.")
    return settings
