"""Walking and rewriting Terms."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

from symridge.terms.nodes import Symbol, Term

_PARTS = {
    node: tuple(f.name for f in fields(node) if "Term" in str(f.type) or "Symbol" in str(f.type))
    for node in Term.__subclasses__()
}
"""For each kind of node, the names of the fields that can hold terms."""


def _collect(value: Any, found: list[Term]) -> None:
    if isinstance(value, tuple):
        for item in value:
            _collect(item, found)
    elif value is not None:
        found.append(value)


def children(term: Term) -> list[Term]:
    found: list[Term] = []
    for name in _PARTS[type(term)]:
        _collect(getattr(term, name), found)
    return found


def walk(term: Term) -> Iterator[Term]:
    """The term and all that is inside it, from left to right."""
    pending: list[Any] = [term]
    while pending:  # This is the innermost loop of most jobs, so it does without `children`.
        if isinstance(current := pending.pop(), tuple):
            pending += current[::-1]
        elif current is not None:
            yield current
            for name in _PARTS[type(current)][::-1]:
                pending.append(getattr(current, name))


def _mapped(value: Any, change: Callable[[Term], Term]) -> Any:
    if not isinstance(value, tuple):
        return None if value is None else change(value)
    items = tuple(_mapped(item, change) for item in value)
    return value if all(new is old for new, old in zip(items, value, strict=True)) else items


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    changed = {}
    for name in _PARTS[type(term)]:
        old = getattr(term, name)
        if (new := _mapped(old, change)) is not old:
            changed[name] = new
    return replace(term, **changed) if changed else term


def substitute(term: Term, replacements: Mapping[Any, Term]) -> Term:
    """Replace whole subterms, outermost first, without looking inside the replacements."""
    if term in replacements:
        return replacements[term]
    return map_children(term, lambda child: substitute(child, replacements))


def symbols(*terms: Term) -> list[Symbol]:
    """The symbols that occur, in order of first appearance."""
    return list({t: None for term in terms for t in walk(term) if isinstance(t, Symbol)})
