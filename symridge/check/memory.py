"""The earlier lines that a part of a long text builds on, which are read again with it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from symridge.check import names
from symridge.check.knowledge import Knowledge
from symridge.check.links import Link
from symridge.terms import nodes as n
from symridge.terms.context import terms_of
from symridge.terms.tree import symbols

type Topic = tuple[n.Symbol | None, Hashable]
"""A symbol, and the respect in which something is known of it. None concerns every line."""

_REMOTE = 3


def _topics(known: Knowledge) -> Iterator[tuple[Topic, object]]:
    context, run = known.context, known.run
    yield from (((s, "definition"), body) for s, body in context.definitions.items())
    yield from (((s, "definition"), None) for s in known.opaque)
    yield from (((s, "numbers"), value) for s, value in known.example.values.items())
    yield from (((None, fact), None) for fact in (*known.assumed, *known.case, *known.bounds))
    for fact in (*context.facts, *known.example.equations):
        yield from (((s, fact), None) for s in symbols(*terms_of(fact)))
    for old, new in known.rewrites.items():
        yield from (((s, old), new) for s in symbols(old))
    for objective in known.objectives[:1]:
        yield from (((w, "objective"), objective.term) for w in objective.unknowns)
    for w in run.unknowns if run else ():
        assert run is not None
        yield from (((w, place), each) for place, each in enumerate(run.equations + run.conditions))
        yield from (((w, "solved"), body) for s, body in run.solved.items() if s == w)


@dataclass
class Memory:
    """For each thing that is known, the line that made it so."""

    _origins: dict[Topic, Link] = field(default_factory=dict)
    _values: dict[Topic, object] = field(default_factory=dict)
    refuted: set[Link] = field(default_factory=set)

    def note(self, link: Link, knowledge: Knowledge) -> None:
        values = dict(_topics(knowledge))
        for topic in self._values.keys() - values.keys():
            self._origins.pop(topic, None)
        for topic, value in values.items():
            if topic not in self._values or self._values[topic] != value:
                self._origins[topic] = link
        self._values = values

    def note_mistake(self, link: Link) -> None:
        """A later line about the same name may inherit it."""
        self.refuted.add(link)
        for symbol in link.first.symbols[:1]:
            self._origins[symbol, "mistake"] = link

    def is_remote(self, symbol: n.Symbol, link: Link) -> bool:
        """Whether all that is known of the name was said several sections ago."""
        own = {symbol} if (symbol, "definition") in self._origins else {names.plain(symbol)}
        origins = [origin for topic, origin in self._origins.items() if topic[0] in own]
        return all(origin.section + _REMOTE <= link.section for origin in origins)

    def recalled(self, links: Sequence[Link]) -> list[Link]:
        """The lines about the letters of these links, and in turn about theirs."""
        found: set[Link] = set()
        new, self._values = set(links), {}
        while new:
            wanted = {None, *names.kin(symbol for link in new for symbol in link.symbols)}
            origins = (link for topic, link in self._origins.items() if topic[0] in wanted)
            new = {earlier for link in origins for earlier in link.chain} - found
            found |= new
        self._origins = {topic: link for topic, link in self._origins.items() if topic[0]}
        return sorted(found, key=lambda link: link.span)
