"""The field's habits: what a letter usually stands for when the text does not say."""

from symridge.inference.statements import Kind
from symridge.terms.nodes import Symbol

type Costs = dict[Kind, float]
"""How unusual each kind is for a symbol. A line whose shapes do not fit costs `MISFIT`."""

MISFIT = 6.0


def _names(text: str) -> tuple[str, ...]:
    return tuple(name if len(name) == 1 else f"\\{name}" for name in text.split())


DESIGNS = _names("X Phi Z")
RESPONSES = _names("y Y t")
UNKNOWNS = _names("beta theta w omega W B Theta x")
NOISES = _names("epsilon varepsilon")
OFFSETS = _names("b c mu a alpha")
POSITIVES = _names("lambda sigma tau eta")
STEP_SIZES = _names("eta alpha gamma epsilon varepsilon rho")
SQUARED = _names("sigma tau delta")
OBJECTIVES = _names("J L f F g ell mathcal{L} mathcal{J} mathcal{R}")
DENSITIES = (*_names("p P pi mathbb{P}"), "Pr")
BASES = _names("U V Q")
OBSERVATION_COUNTS = _names("n N m")
FEATURE_COUNTS = _names("p d")

_ROWS: list[tuple[tuple[str, ...], Costs]] = [
    (
        _names("lambda sigma tau eta rho kappa nu pi infty n N"),
        {"scalar": 0, "column": 4, "matrix": 7},
    ),
    (_names("alpha gamma delta m"), {"scalar": 0, "column": 1, "matrix": 7}),
    (_names("c h t mu f ell l"), {"scalar": 0, "column": 0.5, "matrix": 7}),
    (_names("d i j k p s"), {"scalar": 0, "column": 1.5, "matrix": 7}),
    (_names("a b"), {"column": 0, "scalar": 0.5, "row": 4, "matrix": 5}),
    (DESIGNS, {"matrix": 0, "column": 4, "scalar": 5, "row": 5}),
    (("Y",), {"column": 0, "matrix": 1, "scalar": 2, "row": 5}),
    (_names("W B Theta"), {"matrix": 0, "column": 1, "scalar": 3.5, "row": 5}),
    (_names("C E F J L R S T"), {"matrix": 0, "scalar": 1, "column": 2, "row": 5}),
    (("1",), {"column": 0, "matrix": 1}),
]
_BY_NAME = {name: costs for names, costs in _ROWS for name in names}
_LOWER_CASE: Costs = {"column": 0, "scalar": 1.5, "row": 4, "matrix": 5}
_UPPER_CASE: Costs = {"matrix": 0, "column": 2, "scalar": 3, "row": 5}
_WORD: Costs = {"scalar": 0, "column": 1, "matrix": 1, "row": 2}
_COMPONENT: Costs = {"scalar": 0, "column": 0.4, "matrix": 5}
_MEMBER: Costs = {"scalar": 0, "column": 0.6, "row": 1.2}

MEMBER = "·"
"""The subscript of the symbol that stands for all of x₁, x₂, … when their kind is chosen."""


def is_capital(symbol: Symbol) -> bool:
    return symbol.name.lstrip("\\")[0].isupper()


def is_word(symbol: Symbol) -> bool:
    return symbol.name.startswith(r"\math") or (len(symbol.name) > 1 and symbol.name[0] != "\\")


def capital(symbol: Symbol) -> str:
    r"""The name X for x, and \Sigma for \sigma."""
    letters = symbol.name.removeprefix("\\").removeprefix("var")
    return ("\\" if len(letters) > 1 else "") + letters.capitalize()


def usual_kinds(symbol: Symbol) -> Costs:
    if symbol.sub.endswith(MEMBER):
        return dict(_MEMBER)
    if is_word(symbol):
        return dict(_WORD)
    costs = _BY_NAME.get(symbol.name, _UPPER_CASE if is_capital(symbol) else _LOWER_CASE)
    mean_response = symbol.accent == "bar" and symbol.name in RESPONSES
    if mean_response or (symbol.sub.isdigit() and not is_capital(symbol) and costs is _LOWER_CASE):
        return dict(_COMPONENT)
    return dict(costs)
