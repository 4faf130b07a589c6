"""The blackboard on which a derivation is written. Nothing gets onto it without the judge."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count, pairwise

from symridge.derivation.steps import Derivation, Detail, Expression, Step
from symridge.document.model import Block, Display, Heading, Line, Paragraph, Sentence
from symridge.errors import SymridgeError
from symridge.notation.unicode import to_unicode
from symridge.proof.judge import is_refuted, judge
from symridge.proof.verdict import Judgement, Verdict
from symridge.terms import nodes as n
from symridge.terms.claims import Claim, Fact, Has
from symridge.terms.context import Context, size_symbol
from symridge.terms.meaning import shape_of
from symridge.terms.sizes import Shape
from symridge.terms.tree import symbols, walk

_WEAKEST_FIRST = Verdict.TESTED, Verdict.CITED, Verdict.PROVED


class RefusedStepError(SymridgeError):
    """The judge did not pass a line, so the derivation is not printed."""


class Blackboard:
    def __init__(self, context: Context, detail: Detail = Detail.NORMAL) -> None:
        self.context, self.detail = context, detail
        self.conditions: list[Fact] = []
        self.spellings: dict[n.Term, n.Term] = {}
        """Sides that are shown as their author wrote them, with xᵢ for row i of X."""
        self._contents: list[Step | Block] = []
        self._given = context.facts
        self._passed: frozenset[Claim | Has] = frozenset()

    def new_symbol(self, shape: Shape, *wishes: n.Symbol) -> n.Symbol:
        """The first of these symbols that is not in use."""
        symbol = unused_symbol(self.context, *wishes)
        self.context = self.context.declaring(symbol, shape)
        return symbol

    def heading(self, *text: str | n.Term | Claim) -> None:
        self._contents.append(Heading(text))

    def write(self, text: Sentence, at: Detail = Detail.BRIEF) -> None:
        if at <= self.detail:
            self._contents.append(Paragraph(text))

    def show(self, *blocks: Block) -> None:
        self._contents.extend(blocks)

    def name(self, name: n.Symbol | n.Call, body: n.Term) -> None:
        """Define a symbol or a function without a step, where a sentence introduces it."""
        symbol = name.function if isinstance(name, n.Call) else name
        arguments = name.arguments if isinstance(name, n.Call) else ()
        parameters = [argument for argument in arguments if isinstance(argument, n.Symbol)]
        context = self.context.declaring(symbol, shape_of(body, self.context))
        self.context = context.defining(symbol, body, *parameters)

    def define(self, reason: Sentence, *pairs: tuple[n.Symbol | n.Call, n.Term]) -> None:
        for name, body in pairs:
            self.name(name, body)
        lines = tuple(Line(name, "=", self.spellings.get(body, body)) for name, body in pairs)
        self._contents.append(
            Step(reason, Display(lines, flowing=_has_matrix(lines)), Verdict.GIVEN)
        )

    def assume(self, *facts: Fact, solving_for: n.Symbol | None = None) -> None:
        """Take facts on without a step, where a sentence states them."""
        unknowns = (*self.context.unknowns, *filter(None, [solving_for]))
        self.context = replace(self.context.assuming(*facts), unknowns=unknowns)

    def impose(self, reason: Sentence, *claims: Claim, solving_for: n.Symbol | None = None) -> None:
        self.assume(*claims, solving_for=solving_for)
        self._contents.append(Step(reason, _display(claims), Verdict.GIVEN))

    def condition(self, reason: Sentence, shown: Claim, *facts: Fact) -> None:
        """An assumption that the facts do not give, on which the result then depends."""
        self.conditions += facts
        self._contents.append(Step(reason, _display([shown]), Verdict.GIVEN))

    @contextmanager
    def case(self, *facts: Fact) -> Iterator[None]:
        """What is assumed or defined inside holds only there."""
        outer, passed = self.context, self._passed
        self.assume(*facts)
        yield
        self.context, self._passed = replace(outer, shapes=self.context.shapes), passed

    def equals(
        self, reason: Sentence, *sides: n.Term, at: Detail = Detail.BRIEF, boxed: bool = False
    ) -> None:
        """A chain of equal terms."""
        links = (Claim(left, "=", right) for left, right in pairwise(sides) if left != right)
        self.follows(reason, *links, at=at, boxed=boxed)

    def follows(
        self,
        reason: Sentence,
        *claims: Claim,
        at: Detail = Detail.BRIEF,
        boxed: bool = False,
        using: Sequence[Sequence[Claim]] = (),
    ) -> None:
        """`using` names, for each claim, the only earlier equations that it is to be judged by."""
        if at <= self.detail and claims:
            spelled = [replace(c, left=self.spellings.get(c.left, c.left)) for c in claims]
            self._add(reason, _display(spelled, boxed), self.passed(claims, using))

    def by_way_of(
        self, reason: Sentence, links: Sequence[Claim], using: Sequence[Sequence[Claim]]
    ) -> None:
        """A chain of equations, of which only the two ends are shown."""
        if any(a.right != b.left for a, b in pairwise(links)) or {c.relation for c in links} != {
            "="
        }:
            raise RefusedStepError("These equations do not form a chain.")
        shown = Claim(links[0].left, "=", links[-1].right)
        self._add(reason, _display([shown]), self.passed(links, using))

    def cite(
        self,
        reason: Sentence,
        *claims: Claim,
        premises: Sequence[Claim | Has],
        using: Sequence[Claim] | None = None,
    ) -> None:
        """What a named theorem concludes. Its premises must pass, and the conclusion is tested."""
        self._require(premises)
        context = self.context if using is None else self._relying_on(using)
        context = context.assuming(*self.conditions)
        for claim in claims:
            if is_refuted(claim, context):
                raise RefusedStepError(f"The step {to_unicode(claim)} has a counterexample.")
        self._contents.append(Step(reason, _display(claims), Verdict.CITED))

    def cite_conditions(
        self, reason: Sentence, named: Mapping[str, Claim], premises: Sequence[Claim | Has]
    ) -> None:
        """Conditions that a named theorem puts on new symbols."""
        self._require(premises)
        lines = (Line(c.left, c.relation, c.right, (name,)) for name, c in named.items())
        self._contents.append(Step(reason, Display(tuple(lines)), Verdict.CITED))

    def _require(self, premises: Sequence[Claim | Has]) -> None:
        """Most premises follow from the properties alone, whose instances are easy to find."""
        properties = tuple(fact for fact in self.context.facts if not isinstance(fact, Claim))
        simpler = replace(self.context, facts=properties)
        self.passed([premise for premise in premises if not judge(premise, simpler).verdict.passed])

    def _relying_on(self, equations: Sequence[Claim]) -> Context:
        """The context in which these stand for all the equations that the derivation imposed."""
        facts = self.context.facts
        for equation in equations:
            if equation not in facts and equation not in self._passed:
                raise RefusedStepError(f"The equation {to_unicode(equation)} was not established.")
        kept = (
            f for f in facts if f in self._given or not isinstance(f, Claim) or f.relation != "="
        )
        return replace(self.context, facts=(*kept, *equations))

    def passed(
        self, claims: Sequence[Claim | Has], using: Sequence[Sequence[Claim]] = ()
    ) -> list[Judgement]:
        contexts = [*map(self._relying_on, using)] or [self.context] * len(claims)
        judgements = [judge(*pair) for pair in zip(claims, contexts, strict=True)]
        for claim, judgement in zip(claims, judgements, strict=True):
            if not judgement.verdict.passed:
                line = to_unicode(claim if isinstance(claim, Claim) else claim.term)
                raise RefusedStepError(
                    f"The step {line} did not pass the check: {judgement.reason}."
                )
        self._passed |= set(claims)
        return judgements

    def _add(self, reason: Sentence, display: Display, judgements: Sequence[Judgement]) -> None:
        verdict = min((j.verdict for j in judgements), key=_WEAKEST_FIRST.index)
        conditions = tuple(dict.fromkeys(fact for j in judgements for fact in j.conditions))
        self._contents.append(Step(reason, display, verdict, conditions))

    def finished(self, title: Sentence, result: n.Term | Expression) -> Derivation:
        contents, conditions = tuple(self._contents), tuple(dict.fromkeys(self.conditions))
        whole = result if isinstance(result, Expression) else Expression(result, self.context)
        return Derivation(title, contents, whole, conditions)


def unused_symbol(context: Context, *wishes: n.Symbol) -> n.Symbol:
    """The first of these symbols that is free, or else the first with a number."""
    numbered = (replace(wishes[0], sub=wishes[0].sub + str(k)) for k in count(1))
    sizes = {name for shape in context.shapes.values() for size in shape for name in size.names}
    taken = {*context.shapes, *context.indices, *map(size_symbol, sizes)}
    return next(wish for wish in chain(wishes, numbered) if wish not in taken)


def _display(claims: Sequence[Claim], boxed: bool = False) -> Display:
    """A claim that starts where the one before ended continues its row."""
    ends = [None, *(claim.right for claim in claims)]
    lines = tuple(
        Line(None if c.left == end else c.left, c.relation, c.right)
        for c, end in zip(claims, ends, strict=False)
    )
    return Display(lines, boxed, flowing=_has_matrix(lines) or _ends_in_number(lines))


def _ends_in_number(lines: Sequence[Line]) -> bool:
    return lines[-1].left is None and not symbols(lines[-1].right)


def _has_matrix(lines: Sequence[Line]) -> bool:
    return any(isinstance(node, n.Matrix) for line in lines for node in walk(line.right))
