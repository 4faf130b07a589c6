"""Clauses: which description is said of which symbol, and how firmly."""

from dataclasses import dataclass, replace

from symridge.inference.prose import forms
from symridge.inference.prose.groups import Group, Groups
from symridge.inference.prose.moods import Mood
from symridge.inference.prose.sentences import Sentence
from symridge.inference.prose.vocabulary import Piece, Tag, Trait
from symridge.terms.build import ZERO
from symridge.terms.nodes import Symbol, Term

_BEFORE_A_SUBJECT = (
    Tag.SEMICOLON, Tag.COMMA, Tag.COLON, Tag.OPEN, Tag.CLOSE, Tag.AND, Tag.OPENER, Tag.CONDITION,
    Tag.CONSEQUENCE, Tag.REASON, Tag.SHOW,
)  # fmt: skip
_OPENING_A_GROUP = (
    Tag.ARTICLE, Tag.MATH, Tag.NOUN, Tag.PIECE, Tag.ADJECTIVE, Tag.SIZES, Tag.FILLER, Tag.ITS,
    Tag.PRONOUN,
)  # fmt: skip
_BEFORE_A_VERBLESS_CLAUSE = ("with", "for", "given", "for any", "for all")
_BEFORE_A_COUNT = ("of", "on", "has", "have", "contains", "containing", "from", "over")
_AFTER_AN_ASIDE = (Tag.COMMA, Tag.CLOSE, Tag.SEMICOLON, Tag.COLON)
_ENDING_A_LINE = (Tag.UNKNOWN, Tag.NOUN, Tag.ADJECTIVE)
_ARITHMETIC = ("times", "plus", "minus", "over")
_ACTING_ON = ("using", "use", "substituting", "substitute", "multiplying", "differentiating")


@dataclass(frozen=True, slots=True)
class Remark:
    """A group with all that one clause says of it."""

    group: Group
    passage: int
    mood: Mood


class Clauses(Groups):
    """Reads the remarks in one sentence. `topic` is the symbol that "it" would stand for."""

    def __init__(self, sentence: Sentence, topic: Term | None = None) -> None:
        super().__init__(sentence.tokens)
        self.moods = sentence.moods
        self.topic = topic
        self.remarks: list[Remark] = []

        position, paired = 0, False
        while position < len(self.tokens):
            tag = self.tag(position)
            paired = tag is Tag.PAIRING or (paired and tag not in (Tag.IS, Tag.HAS, Tag.COMMA))
            end = self._clause(position, paired) if tag in _OPENING_A_GROUP else position
            position = max(end, position + 1)

    def _remark(self, group: Group, position: int, *, in_passing: bool = False) -> None:
        """A description `in_passing`, as in "the symmetric matrix A", is never in question."""
        mood = self.moods[position]
        is_result = self.tag(group.start - 1) is Tag.CONSEQUENCE
        if in_passing and not is_result and mood in (Mood.ASKED, Mood.CONCLUDED, Mood.CITED):
            mood = Mood.STATED
        if in_passing and mood is Mood.STATED and self._is_an_instance(group):
            mood = Mood.SUPPOSED
        self.remarks.append(Remark(group, self.at(position).passage, mood))

    def _is_an_instance(self, group: Group) -> bool:
        """ "For symmetric A" and "in an orthonormal design" pick out one case among others."""
        before = self.at(group.start - 1)
        unnamed = not group.terms and Trait.DESIGN in group.qualities
        return before.word.text == "for" or (unnamed and before.tag in (Tag.PREPOSITION, Tag.WITH))

    def _clause(self, start: int, paired: bool) -> int:
        before = self.at(start - 1)
        free = not paired and (before.tag in _BEFORE_A_SUBJECT or before.is_display)
        free |= not paired and before.tag is Tag.MATH and self.tag(start) is Tag.ARTICLE
        # Notes often end a line with no full stop.
        free |= not paired and self.at(start).opens_line and before.tag in _ENDING_A_LINE
        free = free and before.word.text not in _ACTING_ON
        if before.tag is Tag.SIZES or (before.tag is Tag.MATH and self.at(start).is_display):
            free = self.at(start).is_display
        verbless = free or (not paired and before.word.text in _BEFORE_A_VERBLESS_CLAUSE)
        subject = self._numbered(start) or self._pronoun(start)
        subject = subject or self.group(start, commas=verbless)
        if subject is None:
            return start
        if subject.describes and self._stands_clear(subject):
            if subject.count and not (verbless or before.word.text in _BEFORE_A_COUNT):
                subject.count = None
            self._remark(subject, start, in_passing=True)
        elif subject.owner and subject.owner.describes:
            self._remark(subject.owner, start, in_passing=True)
        if subject.terms and self.tag(start) is not Tag.PRONOUN:
            single = len(subject.terms) == 1 and (free or subject.has_noun)
            self.topic = subject.terms[0] if single else None
        if not (free or paired) and (aside := self._aside(subject)):
            return self._say(subject, aside, in_passing=True)
        return self._predicates(subject, free, verbless)

    def _aside(self, subject: Group) -> Group | None:
        """What is put beside a lone object: "by W, which is symmetric", "by W (symmetric)"."""
        before, mark = self.at(subject.start - 1), self.tag(subject.end)
        is_lone = [type(term) for term in subject.terms] == [Symbol] and not subject.owner
        is_part = before.tag in (Tag.OF, Tag.MATH, Tag.IS) or before.word.text in _ARITHMETIC
        if not is_lone or is_part or mark not in (Tag.COMMA, Tag.OPEN):
            return None
        start = subject.end + 1
        if self.tag(start) is Tag.WHICH and self.tag(start + 1) is Tag.IS:
            start += 2
        group = self._description(subject, start)
        if group is None or group.piece or self.tag(group.end) not in _AFTER_AN_ASIDE:
            return None
        return group if not group.has_noun or self.tag(start - 1) is Tag.IS else None

    def _stands_clear(self, group: Group) -> bool:
        """Whether no word before the group changes it, as "skew" does "symmetric"."""
        before, after = self.at(group.start - 1), self.at(group.end)
        if not group.has_noun and after.tag in (Tag.UNKNOWN, Tag.NOUN) and after.source.isalpha():
            return False
        is_generic = not group.terms and self.at(group.start).word.text == "an"
        if self.tag(group.start) in (Tag.ARTICLE, Tag.ITS, Tag.SIZES, Tag.MATH) and not is_generic:
            return True
        if before.tag is Tag.IS or before.tag is Tag.OR:
            return False
        return before.tag is not Tag.UNKNOWN or not before.source.isalpha()

    def _pronoun(self, start: int) -> Group | None:
        group = self.group(start) if self.tag(start) is Tag.ITS else None
        if group and Trait.MINIMISER in group.qualities and (function := self._last_term(start)):
            return replace(group, owner=Group(start, start, [function]))
        if self.topic is None or self.tag(start) not in (Tag.PRONOUN, Tag.ITS):
            return None
        topic = Group(start, start + 1, [self.topic])
        if self.tag(start) is Tag.PRONOUN:
            return topic
        if group and group.piece and group.owner is None:
            group.owner = topic
        return group

    def _last_term(self, position: int) -> Term | None:
        recent = reversed(self.tokens[max(position - 6, 0) : position])
        return next((token.subject for token in recent if token.subject), None)

    def _numbered(self, start: int) -> Group | None:
        """ "Row i of X"."""
        piece = self.at(start).word.piece
        if piece in (Piece.ROW, Piece.COLUMN, Piece.ENTRY) and self.tag(start + 2) is Tag.OF:
            index, owner = self.at(start + 1).lone, self.group(start + 3)
            if index in (Symbol("i"), Symbol("j"), Symbol("k")) and owner:
                return Group(start, owner.end, piece=piece, owner=owner, has_noun=True)
        return None

    def _predicates(self, subject: Group, free: bool, verbless: bool) -> int:
        """Read all that is said of the subject, and return where that ends."""
        end, first, is_nearest = subject.end, True, True
        while True:
            position = self.skip(end, Tag.COMMA, Tag.AND, Tag.OPEN) if not first else end
            if (relative := self._relative(end, subject, is_nearest, free)) is not None:
                position = relative
            elif not free and first:
                predicate = self._verbless(subject, end) if verbless or subject.has_noun else None
                return self._say(subject, predicate, in_passing=True) if predicate else end
            predicate = self._predicate(subject, position)
            if predicate is None and first:
                predicate = self._verbless(subject, end)
            if predicate is None:
                return end
            end, first = self._say(subject, predicate), False
            is_nearest = not (predicate.owner or predicate.tails)

    def _relative(self, end: int, subject: Group, is_nearest: bool, free: bool) -> int | None:
        """Where the verb of "which is …" stands, if "which" can only mean the subject."""
        position = self.skip(end, Tag.COMMA, Tag.OPEN)
        if self.tag(position) is not Tag.WHICH or subject.owner or not is_nearest:
            return None
        return position + 1 if free or self.tag(subject.start - 1) is Tag.IS else None

    def _predicate(self, subject: Group, position: int) -> Group | None:
        verb = self.skip(position, Tag.FILLER)
        if self.tag(verb) is Tag.MINIMISES:
            function = self.group(verb + 1)
            end = function.end if function else verb + 1
            return Group(verb, end, qualities=[Trait.MINIMISER], owner=function)
        if self.tag(verb) is Tag.HAS:
            having = Group(verb, verb)
            return having if self.tails(having, verb + 1) else None
        if self.tag(verb) is not Tag.IS:
            return None
        start = self.skip(verb + 1, Tag.IS)
        if self.tag(after := self.skip(start, Tag.FILLER)) in (Tag.ARTICLE, Tag.HAS, Tag.OF):
            if self.tag(after) is Tag.HAS:
                return self._predicate(subject, after)
            start = after + (self.tag(after) is Tag.OF)
        if subject.piece is Piece.MEAN and self.tag(start) is Tag.ZERO:
            return Group(start, start + 1, [ZERO])
        return self._description(subject, start)

    def _description(self, subject: Group, start: int) -> Group | None:
        named = not subject.terms
        group = self.group(start, named=named)
        if group is None and self.tag(start) is Tag.FILLER:
            # "The errors are independent with mean zero."
            group = Group(start, self.skip(start, Tag.FILLER, Tag.COMMA))
            return (
                group
                if self.tag(group.end) is Tag.WITH and self.tails(group, group.end + 1)
                else None
            )
        if group is None or not self.is_complete(group):
            return None
        after = self.at(group.end)
        is_glossed = after.tag is Tag.OPEN and self.tag(group.end + 2) is Tag.CLOSE
        if (
            self.tag(group.end + 3 * is_glossed) in (Tag.CONDITION, Tag.HEDGE)
            and not group.has_noun
        ):
            return None
        if group.terms and (after.tag in (Tag.IS, Tag.HAS) or after.word.text in ("times", "plus")):
            return None
        return group

    def _verbless(self, subject: Group, end: int) -> Group | None:
        """ "Q orthogonal", "X: n×p", "H, the Hessian," and "X (n×p)"."""
        if not (subject.terms or subject.owner) or self.at(end - 1).is_display:
            return None
        if subject.terms and forms.is_constant(subject.terms[0]):
            return None
        mark = self.tag(end)
        start = end + (mark in (Tag.COLON, Tag.OPEN, Tag.COMMA))
        if mark is Tag.COMMA and (self.tag(start) is not Tag.ARTICLE or subject.describes):
            return None
        group = self._description(subject, start)
        if group is None or (group.plural and not group.piece and len(subject.terms) == 1):
            return None
        after = self.at(group.end)
        if after.tag in (Tag.IS, Tag.HAS, Tag.MINIMISES) or (group.piece and group.terms):
            return None
        if after.tag is Tag.MATH and not after.is_display:
            return None
        if mark is Tag.COMMA and after.tag not in (Tag.COMMA, Tag.SEMICOLON):
            return None
        return group

    def _say(self, subject: Group, predicate: Group, *, in_passing: bool = False) -> int:
        end = self.skip(predicate.end, Tag.COMMA)
        respectively = self.tag(end) is Tag.RESPECTIVELY
        for merged in _merged(subject, predicate, respectively):
            self._remark(merged, predicate.start, in_passing=in_passing)
        return end + 1 if respectively else predicate.end


def _merged(subject: Group, predicate: Group, respectively: bool) -> list[Group]:
    """The subject with what the predicate says, shared out if each symbol has its own part."""
    if subject.piece is Piece.WEIGHT and predicate.sizes and not subject.owner:
        subject = replace(subject, piece=None)
    if subject.piece and predicate.piece:
        return []
    whole = Group(
        subject.start,
        predicate.end,
        subject.terms or predicate.terms,
        subject.qualities + predicate.qualities,
        predicate.sizes,
        subject.piece or predicate.piece,
        owner=subject.owner or predicate.owner,
        tails=predicate.tails + (subject.tails if not subject.terms else []),
        has_noun=True,
        plural=subject.plural or predicate.plural,
    )
    count = len(whole.terms)
    if count > 1 and len(whole.sizes) == count:
        pairs = zip(whole.terms, whole.sizes, strict=True)
        return [replace(whole, terms=[term], sizes=[sizes]) for term, sizes in pairs]
    if respectively and count > 1:
        own = [quality for quality in predicate.qualities if quality is not Trait.MATRIX]
        if len(own) != count or whole.sizes or whole.piece:
            return []
        return [
            replace(whole, terms=[term], qualities=[quality])
            for term, quality in zip(whole.terms, own, strict=True)
        ]
    return [whole]
