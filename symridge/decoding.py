"""The bytes of a user's file as text."""

from pathlib import Path
lazy import logging

lazy from bs4.dammit import UnicodeDammit

from symridge.errors import SymridgeError


def decoded(content: bytes, encoding: str | None, path: Path) -> str:
    """Unless the encoding is named, it is UTF-8, cp1252, or what a byte order mark says."""
    try:
        text = content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        if encoding:
            raise SymridgeError(f"Cannot read {path} as {encoding}: {error}.") from None
        logging.getLogger("bs4.dammit").setLevel(logging.ERROR)
        guess = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
        if guess.contains_replacement_characters:
            raise SymridgeError(
                f"{path} is damaged or is no text. If it is text, name its --encoding."
            ) from None
        text = guess.unicode_markup or ""
    if "\0" in text:
        raise SymridgeError(f"{path} is not a text file. If it is one, name its --encoding.")
    return text
