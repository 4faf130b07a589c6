"""A cache for what is written again and again, as the theory is in 300 solutions."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

_MOST_KEPT = 2048


def by_identity[Function: Callable[..., Any]](function: Function) -> Function:
    """Remember results for this very last argument: equal Terms may differ in brackets or font."""
    results: dict[tuple[Any, ...], tuple[object, Any]] = {}

    @wraps(function)
    def remembered(*arguments: Any) -> Any:
        key = (*arguments[:-1], id(arguments[-1]))
        if (found := results.get(key)) is None:
            if len(results) >= _MOST_KEPT:
                results.clear()
            found = results[key] = arguments[-1], function(*arguments)  # Held, so its id is too.
        return found[1]

    return cast(Function, remembered)
