"""The letters of one part of a text: their shapes, and which facts are in force where."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from math import inf

from symridge.check import defaults, wording
from symridge.check.declarations import Said
from symridge.check.links import Link
from symridge.check.names import is_name, written_name
from symridge.check.text import Part, Text
from symridge.errors import SymridgeError
from symridge.inference import habits
from symridge.inference.facts import implied, settled, usages_of, written_terms
from symridge.inference.interpretation import Interpretation
from symridge.inference.kinds import Usage
from symridge.inference.lexicon import Lexicon
from symridge.inference.statements import Decomposition, Role, Shaped, Statement
from symridge.terms import nodes as n
from symridge.terms.build import add, summands
from symridge.terms.claims import Claim, Fact, Has, Moments
from symridge.terms.tree import symbols, walk


class Understanding:
    """Of a part of a text, after the `recalled` lines and with what was said `before` it."""

    def __init__(
        self, text: Text, part: Part, before: Sequence[Said] = (), recalled: Sequence[Link] = ()
    ) -> None:
        self.part, self.recalled, self.links = part, recalled, [*recalled, *part.links]
        self.steps = [link for link in self.links if link.sign]
        self.declarations, self.is_one_line = text.declarations, len(text.steps) == 1
        self.unfounded = text.unfounded
        said = text.said_in(part)
        self._declared = [(e.place, e.statement) for e in said if isinstance(e.statement, Shaped)]
        self._section_of = text.section_of
        said += before

        sides = [side for link in self.links for side in link.terms]
        groups = implied(
            [each.statement for each in said],
            {t for side in sides for t in walk(side)}
            if any(isinstance(each.statement, Decomposition) for each in said)
            else (),
        )
        self.said = [
            replace(each, statement=s)
            for each, group in zip(said, groups, strict=True)
            for s in group
        ]
        statements = list(dict.fromkeys(each.statement for each in self.said))
        statements += self._likelihoods(statements)

        usages = [*(u for statement in statements for u in usages_of(statement)), *self._usages()]
        equations = [link.claim for link in self.steps if link.claim and not link.before]
        equations += [s for s in statements if isinstance(s, Claim)]
        left_sides = [claim.left for claim in equations if claim.relation in ("=", ":=")]
        self.lexicon = Lexicon(
            [*(t for usage in usages for t in usage.terms), *sides], left_sides, statements
        )
        self.interpretation = Interpretation(self.lexicon, usages, statements)
        self._facts = [(each, fact) for each in self.said for fact in self._settled(each.statement)]
        stated = [fact for _, fact in self._facts]
        usual = defaults.usual_signs(self.interpretation, stated)
        written = [
            link.left
            for link in self.steps
            if isinstance(link.left, n.Term) and link not in self.declarations
        ]
        usual += defaults.masked_identities(self.interpretation, written)
        self.means = defaults.usual_means(self.interpretation, written)
        lasting = {fact for each, fact in self._facts if (each.start, each.end) == (0, inf)}
        self.habits: list[Fact] = [*(fact for fact in usual if fact not in lasting), *self.means]

    def _settled(self, statement: Statement) -> list[Fact]:
        if isinstance(statement, Decomposition) and statement not in self.factorisations.values():
            statement = Claim(statement.whole, "=", statement.factors)
        if isinstance(statement, Has) and any(
            isinstance(t, n.Derivative) for t in walk(statement.term)
        ):
            return []
        with suppress(SymridgeError):
            return settled(statement, self.interpretation)
        return []

    @cached_property
    def factorisations(self) -> dict[Link, Decomposition]:
        named = [each.statement for each in self.said if isinstance(each.statement, Decomposition)]
        return {
            link: d
            for d in named
            for link in self.steps
            if {link.head, link.right} == {d.whole, d.factors}
        }

    @cached_property
    def constrained(self) -> set[Link]:
        """The links that "subject to" follows."""
        return {
            link
            for link, following in pairwise(self.steps)
            if wording.opens(following, wording.Opens.CONSTRAINT)
        }

    @cached_property
    def described(self) -> set[n.Symbol]:
        return {symbol for each in self.said for symbol in symbols(*written_terms(each.statement))}

    def declared_for(self, link: Link, before: bool = False) -> set[n.Symbol]:
        """The symbols whose shapes are stated in its section, before the first one, or for all."""
        section, near = self._section_of, (link.section, 0)
        return {
            said.symbol
            for place, said in self._declared
            if place is None or (section(place) in near and (place < link.passage or not before))
        }

    def facts_at(self, passage: int) -> tuple[Fact, ...]:
        return tuple(
            dict.fromkeys(f for each, f in self._facts if each.start <= passage < each.end)
        )

    @cached_property
    def remarks(self) -> set[Fact]:
        """The facts that are stated in words and nowhere supposed."""
        supposed = {fact for each, fact in self._facts if not each.is_remark}
        return {fact for _, fact in self._facts} - supposed

    @cached_property
    def penalties(self) -> list[n.Term]:
        return defaults.penalties(self.interpretation)

    @cached_property
    def minimisers(self) -> list[Role]:
        roles = (each.statement for each in self.said)
        return [role for role in roles if isinstance(role, Role) and role.role == "minimiser"]

    def _likelihoods(self, statements: Sequence[Statement]) -> list[Statement]:
        """y = Xβ + ε with Gaussian noise gives y a law, for the densities of the text."""
        laws = {s.symbol.name: s for s in statements if isinstance(s, Moments) and s.gaussian}
        found: list[Statement] = []
        for claim in (link.claim for link in self.steps if link.claim):
            *mean, noise = summands(claim.right)
            response = claim.left
            if not (isinstance(response, n.Symbol) and isinstance(noise, n.Symbol) and mean):
                continue
            if (
                noise.name in laws
                and response.name in habits.RESPONSES
                and response.name not in laws
            ):
                found.append(
                    Moments(response, add(*mean), laws[noise.name].covariance, gaussian=True)
                )
        return found[:1]

    def _usages(self) -> Iterator[Usage]:
        seen: set[n.Symbol] = set()
        for link in self.links:
            claim = link.claim
            if link in self.declarations or (not link.sign and link.formula.inline):
                continue
            if claim and claim.relation not in "∈∼→" and not isinstance(claim.left, n.Listing):
                name = written_name(claim.left)
                new = is_name(claim.left) and name not in seen and name not in symbols(claim.right)
                unusual = (
                    isinstance(name, n.Symbol)
                    and name.name not in habits.UNKNOWNS[:4] + habits.DESIGNS
                )
                yield Usage(
                    (claim.left, claim.right), defines=new and unusual and not self.is_one_line
                )
            else:
                yield from (
                    Usage((side,))
                    for side in link.terms
                    if not isinstance(side, n.Listing | n.Space)
                )
            seen.update(link.symbols)
