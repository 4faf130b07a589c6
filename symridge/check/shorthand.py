"""Left sides that stand for something else: the min J(w) of a problem, and a bare "gradient"."""

from dataclasses import dataclass, replace

from symridge.inference import habits
from symridge.inference.lexicon import written_call
from symridge.terms import nodes as n
from symridge.terms.build import bare
from symridge.terms.tree import symbols, walk

_ORDERS = {"gradient": 1, "hessian": 2}


@dataclass
class Shorthand:
    _function: n.Symbol | None = None
    """The latest loss that was given a formula."""

    def meant(self, left: n.Term, right: n.Term) -> n.Term:
        """The left side of an equation, in full. Equations must come in the order of the text."""
        if isinstance(left, n.Optimum) and _states(left, right):
            left = left.body
        self._function = _loss_defined(left, right) or self._function
        order = _ORDERS.get(left.text.lower()) if isinstance(left, n.Words) else None
        if order and self._function:
            return n.Derivative(self._function, (None,) * order, sign="nabla", span=left.span)
        return left


def _states(problem: n.Optimum, right: n.Term) -> bool:
    """A minimum cannot depend on w, so in min J(w) = ‖y − Xw‖² the formula is that of J."""
    call = written_call(problem.body)
    if not (call or isinstance(problem.body, n.Symbol)):
        return False
    variables = symbols(*(problem.variables or (call[1] if call else ())))
    is_open = not any(isinstance(node, n.Optimum) for node in walk(right))
    return is_open and not set(variables).isdisjoint(symbols(right))


def _loss_defined(left: n.Term, right: n.Term) -> n.Symbol | None:
    """The J of J(w) = … + …, but not the h of a model h(x), nor the ŵ of ŵ(λ)."""
    call = written_call(left)
    if call is None or not isinstance(right, n.Add):
        return None
    name, (variable, *_) = call
    is_loss = name.name in habits.OBJECTIVES or habits.is_capital(name) or habits.is_word(name)
    is_varied = isinstance(variable, n.Symbol) and bare(variable) in symbols(right)
    return replace(name, span=None) if is_loss and is_varied else None
