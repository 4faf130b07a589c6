"""Changing every formula of a Document."""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any

from symridge.terms.nodes import Term


def map_terms[T](content: T, change: Callable[[Term], Term]) -> T:
    """`content` is a block, a sentence, a fact, or any dataclass or tuple of these."""

    def mapped(part: Any) -> Any:
        if isinstance(part, Term):
            return change(part)
        if isinstance(part, tuple):
            return tuple(map(mapped, part))
        if is_dataclass(part) and not isinstance(part, type):
            return replace(part, **{f.name: mapped(getattr(part, f.name)) for f in fields(part)})
        return part

    changed: T = mapped(content)
    return changed


def terms_in(content: object) -> Iterable[Term]:
    found: list[Term] = []

    def note(term: Term) -> Term:
        found.append(term)
        return term

    map_terms(content, note)
    return found
