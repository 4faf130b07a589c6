"""`derive`: a topic by its name, or the minimiser of a typed objective."""

import pkgutil
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType
from typing import Any

from symridge.derivation.blackboard import Blackboard
from symridge.derivation.constrained import minimise_within
from symridge.derivation.minimise import minimise
from symridge.derivation.problem import read_problem
from symridge.derivation.several import minimise_jointly
from symridge.derivation.steps import Derivation, Detail, Expression
from symridge.document.model import listed, say
from symridge.errors import SymridgeError
from symridge.ridge import topics
from symridge.ridge.course import Notation, read_notation
from symridge.ridge.figures.api import for_topic
from symridge.ridge.named_values import read_values
from symridge.ridge.request import Loss, Request
from symridge.ridge.scale import LAMBDA
from symridge.terms.nodes import Listing
lazy from symridge.numeric.convert import fraction
lazy from symridge.ridge.example import work_objective
lazy from symridge.ridge.inputs import nonnegative
lazy from symridge.ridge.numbers.rounding import DEFAULT_DIGITS
lazy from symridge.ridge.problem import Ridge

DEFAULT_TOPIC = "normal-equations"


def topic_names() -> list[str]:
    names = (module.name.replace("_", "-") for module in pkgutil.iter_modules(topics.__path__))
    return sorted(names, key=lambda name: (name != DEFAULT_TOPIC, name))


def topic(name: str) -> ModuleType:
    wanted = re.sub(r"[_\s]+", "-", name.strip().lower())
    if wanted not in topic_names():
        nearest = get_close_matches(wanted, topic_names(), n=1)
        hint = f"Did you mean {nearest[0]}?" if nearest else "symridge derive --list shows them."
        raise SymridgeError(f"There is no topic {name!r}. {hint}")
    return import_module(f"{topics.__name__}.{wanted.replace('-', '_')}")


def derive(
    what: str = DEFAULT_TOPIC,
    wrt: str | None = None,
    *,
    given: str | Sequence[str] = (),
    subject_to: str | None = None,
    detail: str = "normal",
    data: Ridge | None = None,
    values: Mapping[str, Any] | None = None,
    loss: str | None = None,
    lam: Any = None,
    digits: int | None = None,
    notation: Any = None,
    figures: bool = True,
) -> Derivation:
    """Derive a topic, or the minimiser over `wrt` of a quadratic objective in LaTeX.

    `data` works the result on a problem's numbers, and `values` gives any other symbol its value.
    The topic taylor also takes a smooth `loss` in coordinates, and works it at `lam` to `digits`.
    `notation` is a preset's name, a file or a dict. With `figures`, a topic ends with its own.
    """
    facts = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    if not all(
        isinstance(text, str) for text in (what, wrt or "", subject_to or "", detail, *facts)
    ):
        raise SymridgeError("The topic or objective, its unknown and its facts are given as text.")
    if detail.upper() not in Detail.__members__:
        raise SymridgeError(f"The detail is brief, normal or full, not {detail!r}.")
    if data is not None and not hasattr(data, "setting"):
        raise SymridgeError("The data are a problem, such as Ridge.from_table(path, lam=2).")
    if values and data is None:
        raise SymridgeError("Values for symbols go with data, which give X and y.")
    course = read_notation(notation)
    facts = tuple(map(course.without_macros, facts))
    request = Request(Detail[detail.upper()], facts, data, read_values(values or {}))
    if any(option is not None for option in (loss, lam, digits)):
        request = replace(request, loss=_loss(what, loss, lam, digits, request))
    if not re.fullmatch(r"[A-Za-z][A-Za-z _-]+", what.strip()) or (wrt and "_" in what):
        texts = (text and course.without_macros(text) for text in (wrt, subject_to))
        return _typed(course.without_macros(what), *texts, request=request, course=course)
    module = topic(what)
    if wrt or subject_to:
        raise SymridgeError(
            f"The topic {what} has its own objective, so it takes no --wrt or --subject-to."
        )
    if data is not None and data.setting.convention and course.scale.ridge != LAMBDA:
        raise SymridgeError(
            "The data's convention and the notation each say what λ means. Drop one."
        )
    derivation: Derivation = module.derive(replace(request, scale=course.scale))
    name = module.__name__.rpartition(".")[2].replace("_", "-")
    pictures = for_topic(name, data, course, values) if figures and loss is None else ()
    derivation = course.written(derivation)
    return replace(derivation, contents=(*derivation.contents, *pictures))


def _loss(what: str, text: str | None, lam: Any, digits: int | None, request: Request) -> Loss:
    if text is None and lam is None:
        raise SymridgeError("--digits goes with --loss. For a table's digits, use symridge solve.")
    if not isinstance(text, str) or lam is None:
        raise SymridgeError("--loss LATEX and --lambda VALUE go together, and --digits with both.")
    if what.strip().lower() != "taylor" or request.data is not None:
        raise SymridgeError("--loss goes with the topic taylor, and takes the place of --data.")
    shown = DEFAULT_DIGITS if digits is None else digits
    return Loss(text, fraction(nonnegative(lam, "λ")), shown)


def _typed(
    objective: str, wrt: str | None, subject_to: str | None, *, request: Request, course: Notation
) -> Derivation:
    problem = read_problem(objective, wrt, request.given, subject_to)
    board = Blackboard(problem.context, request.detail)
    if len(problem.unknowns) > 1:
        minimum, points = minimise_jointly(board, problem)
    else:
        minimum = (minimise_within if problem.constraint else minimise)(board, problem)
        points = [minimum.point]
    if request.data is not None:
        work_objective(board, problem, minimum, request)

    found = {minimum.point: minimum.system.solution, **minimum.eliminated}
    for point, term in found.items():
        board.name(point, term)
    parts = {w: found[point] for w, point in zip(problem.unknowns, points, strict=True)}
    whole = Listing(tuple(parts.values())) if len(parts) > 1 else minimum.system.solution
    budget, title = minimum.budget, say("Minimising over {w}", w=listed(problem.unknowns))
    aliases = problem.aliases | ({budget.multiplier: budget.penalty} if budget else {})
    result = Expression(whole, board.context, parts, aliases)
    derivation = board.finished(title + (" under a constraint",) * bool(budget), result)
    return course.keeping({symbol.name for symbol in problem.context.shapes}).written(derivation)
