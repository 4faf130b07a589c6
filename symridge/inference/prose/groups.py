"""Noun groups: "the n×p design matrix X", "the columns of U", "diagonal with entries d_j"."""

from dataclasses import dataclass, field

from symridge.inference.prose import forms
from symridge.inference.prose.lexicon import Word
from symridge.inference.prose.tokens import Token
from symridge.inference.prose.vocabulary import Piece, Quality, Tag, Trait
from symridge.terms.build import ZERO
from symridge.terms.claims import Property
from symridge.terms.nodes import Dots, Symbol, Term
from symridge.terms.sizes import Size

_END = Token(Word("", Tag.SEMICOLON), -1)
_MODIFIERS = (Tag.ADJECTIVE, Tag.SIZES, Tag.FILLER)
_HEADS = (Tag.NOUN, Tag.PIECE)
_JOINS = (Tag.COMMA, Tag.AND)
_GENERIC = ((Trait.MATRIX,), (Trait.COLUMN,), ())
_COUNTED = (Piece.ROW, Piece.COLUMN, Piece.ENTRY, Piece.OBSERVATION, Piece.FEATURE)
_SINGULAR_VERBS = ("is", "has", "denotes", "represents", "contains", "minimises", "minimizes")
_HARMLESS_PREPOSITIONS = ("by", "as", "from", "after", "before")
_NOUN_ONLY = (Trait.MATRIX, Trait.COLUMN, Trait.SCALAR, Trait.DESIGN, Trait.IDENTITY)
_ATTRIBUTES = (
    Trait.ZERO_MEAN, Trait.UNIT_VARIANCE, Trait.GAUSSIAN, Trait.FULL_RANK,
    Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK, Property.UNIT,
)  # fmt: skip
_EXCEPTIONS = ("except", "but", "without", "minus", "times", "plus", "in", "save", "apart")
_MAX_DEPTH = 4
_MAX_UNKNOWN_WORDS = 3


@dataclass(slots=True)
class Group:
    start: int
    end: int
    terms: list[Term] = field(default_factory=list)
    """The mathematics that the group names."""

    qualities: list[Quality] = field(default_factory=list)
    sizes: list[tuple[Size, ...]] = field(default_factory=list)
    piece: Piece | None = None
    count: Size | None = None
    """The n of "n rows"."""

    owner: Group | None = None
    """The U of "the columns of U"."""

    tails: list[Group] = field(default_factory=list)
    """What it has: "with positive entries", "of size n×p"."""

    has_noun: bool = False
    plural: bool = False

    @property
    def describes(self) -> bool:
        return bool(self.qualities or self.sizes or self.piece or self.tails or self.has_noun)


class Groups:
    """Reads the groups in one sentence."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens

    def at(self, position: int) -> Token:
        return self.tokens[position] if 0 <= position < len(self.tokens) else _END

    def tag(self, position: int) -> Tag:
        return self.tokens[position].word.tag if 0 <= position < len(self.tokens) else _END.tag

    def skip(self, position: int, *tags: Tag) -> int:
        while self.tag(position) in tags:
            position += 1
        return position

    def group(
        self, start: int, *, commas: bool = False, named: bool = True, depth: int = 0
    ) -> Group | None:
        """The group that begins at `start`.

        `commas` lets it name a list such as "A, B and C". Unless it is `named`, it has no symbol
        of its own.
        """
        group = self._words(start)
        if group.piece is Piece.SIZE and self.tag(group.end) is Tag.SIZES:
            group.sizes, group.end = [self.at(group.end).sizes], group.end + 1
        elif named or group.piece:
            self._names(group, commas, owned=depth > 0 and not group.piece)
        if not (group.describes or group.terms):
            return None
        if depth < _MAX_DEPTH:
            self._belongings(group, depth + 1)
        if Trait.IDENTITY in group.qualities and self._is_altered(group.end):
            group.qualities.remove(Trait.IDENTITY)
        return group

    def _is_altered(self, end: int) -> bool:
        """Whether words follow such as those of "the identity with its first entry set to 0"."""
        after = self.at(self.skip(end, Tag.COMMA, Tag.OPEN))
        return after.tag in (Tag.WITH, Tag.ITS) or after.word.text in _EXCEPTIONS

    def _words(self, start: int) -> Group:
        group = Group(start, start)
        position = start + (self.tag(start) in (Tag.ARTICLE, Tag.ITS))
        determined = position > start
        if count := self._count(position):
            group.count, position = count, position + 1
        while True:
            token = self.at(position)
            word = token.word
            if word.tag in _MODIFIERS:
                if group.piece or (group.has_noun and self.tag(position + 1) in _HEADS):
                    break
                group.qualities.extend(word.qualities)
                group.sizes.extend([token.sizes] if token.sizes else [])
            elif word.tag in _HEADS:
                if group.piece and word.qualities not in _GENERIC and not word.piece:
                    break
                if group.has_noun and not group.piece and word.qualities in _GENERIC[:2]:
                    # In "a matrix vector product" and "the noise matrix", the last noun counts.
                    group.qualities = [q for q in group.qualities if q not in _NOUN_ONLY]
                group.qualities.extend(word.qualities)
                group.piece, group.plural, group.has_noun = word.piece, word.plural, True
            elif word.tag in _JOINS and not group.has_noun and self._joins_modifiers(position):
                position += 1
                continue
            elif (
                not group.has_noun
                and (determined or group.describes)
                and (head := self._past_unknown(position))
            ):
                position = head
                continue
            elif not group.has_noun and (size := self._vector_size(position, determined)):
                group.sizes.append((size,))
            else:
                break
            position += 1
            group.end = position
        if group.piece in (Piece.ROW, Piece.COLUMN) and group.sizes and not group.plural:
            group.qualities.append(Trait.ROW if group.piece is Piece.ROW else Trait.COLUMN)
            group.piece = None
        if group.end == start and determined and self.tag(position) is Tag.MATH:
            group.end = position
        return group

    def _count(self, position: int) -> Size | None:
        token = self.at(position)
        if token.tag is not Tag.MATH or token.is_display or token.subject is None:
            return None
        noun = self.at(self.skip(position + 1, Tag.FILLER, Tag.ADJECTIVE)).word
        counted = noun.plural and noun.piece in _COUNTED
        return forms.size_of(token.subject) if counted and forms.may_count(token.subject) else None

    def _vector_size(self, position: int, determined: bool) -> Size | None:
        """The n of "an n-vector"."""
        term = self.at(position).lone
        if term and determined and self.at(position + 1).word.text == "vector":
            return forms.size_of(term) if forms.may_count(term) else None
        return None

    def _joins_modifiers(self, position: int) -> bool:
        if self.tag(position - 1) not in (*_MODIFIERS, Tag.COMMA):
            return False
        after = self.skip(position, *_JOINS)
        if self.tag(after) not in _MODIFIERS:
            return False
        if self.tag(position - 2) in (Tag.WITH, Tag.HAS) and _is_attribute_word(
            self.at(position - 1).word
        ):
            return False
        # In "X is n×p and symmetric A has …", the second adjective has a symbol of its own.
        return self.tag(self.skip(after, *_MODIFIERS)) is not Tag.MATH or not self._follows_verb(
            position
        )

    def _follows_verb(self, position: int) -> bool:
        while self.tag(position - 1) in (*_MODIFIERS, *_JOINS):
            position -= 1
        return self.tag(position - 1) is Tag.IS

    def _past_unknown(self, position: int) -> int | None:
        """Where the noun of "the smoothing matrix" stands, if it is a plain one."""
        for head in range(position + 1, position + _MAX_UNKNOWN_WORDS + 1):
            before = self.at(head - 1)
            if before.tag is not Tag.UNKNOWN or not before.source.isalpha():
                return None
            if self.tag(head) is Tag.NOUN and self.at(head).word.qualities in _GENERIC:
                return head
        return None

    def _names(self, group: Group, commas: bool, *, owned: bool) -> None:
        position = group.end
        if group.piece is Piece.MEAN and self.tag(position) is Tag.ZERO:
            group.terms, group.end = [ZERO], position + 1
            return
        token = self.at(position)
        if token.tag is not Tag.MATH or token.subject is None:
            return
        if token.is_display and group.describes and not _suits_display(group, token.subject):
            return
        group.terms.extend(forms.items(token.subject))
        position += 1
        noun = self.at(position).word
        if self.tag(position - 2) is Tag.ARTICLE and noun.qualities in _GENERIC[:2]:
            # "The X matrix".
            group.qualities.extend(noun.qualities)
            group.has_noun, position = True, position + 1
        several = group.plural or not group.describes
        while several and not token.is_display:
            after = self.skip(position, *_JOINS)
            joins = {self.tag(between) for between in range(position, after)}
            other = self.at(after)
            if other.tag is not Tag.MATH or other.is_display or other.subject is None:
                break
            if not joins and (token.source or other.source or other.passage != token.passage + 1):
                break
            if (Tag.COMMA in joins and not commas) or not _alike(token, other):
                break
            if owned and not self._ends_an_owner(after):
                break
            if self._count(after) or self._has_singular_verb(after + 1, other):
                break
            group.terms.extend(forms.items(other.subject))
            token, position = other, after + 1
            if Tag.AND in joins:
                break
        group.end = position

    def _ends_an_owner(self, position: int) -> bool:
        """Whether this is the V of "the columns of U and V are", and has no clause of its own."""
        name = self.at(position).lone
        ends = self.tag(position + 1) in (Tag.IS, Tag.HAS, Tag.SEMICOLON, Tag.COMMA)
        return ends and name is not None and forms.is_capital(name)

    def _has_singular_verb(self, position: int, name: Token) -> bool:
        return not isinstance(name.lone, Dots) and self.at(position).word.text in _SINGULAR_VERBS

    def _belongings(self, group: Group, depth: int) -> None:
        """Take in "of U", "with positive entries" and the like."""
        while True:
            position = group.end
            if self.tag(position) is Tag.OF and self._ones(group, position + 1):
                continue
            if self.tag(position) is Tag.OF and group.describes and group.owner is None:
                other = self.group(position + 1, depth=depth)
                if other and not group.piece and _is_attribute(other):
                    if self.tails(group, position + 1, depth):
                        continue
                    return
                if other and (other.terms or other.has_noun):
                    self._own(group, other)
                    continue
            position += self.tag(position) is Tag.COMMA
            if self.tag(position) is not Tag.WITH or depth > 2:
                return
            if not self.tails(group, position + 1, depth):
                return

    def _ones(self, group: Group, position: int) -> bool:
        """Take in the end of "a column of n ones"."""
        count = self.at(position).lone
        size = forms.size_of(count) if count else None
        is_vector = group.piece is Piece.COLUMN or Trait.COLUMN in group.qualities
        end = position + (size is not None)
        if not is_vector or self.at(end).word.text != "ones":
            return False
        group.qualities.append(Trait.ONES)
        group.sizes.extend([(size,)] if size else [])
        group.piece, group.end = None, end + 1
        return True

    def _own(self, group: Group, owner: Group) -> None:
        group.owner, group.end = owner, owner.end
        if group.piece is Piece.EIGENVECTOR or group.piece is Piece.EIGENVALUE:
            # In "an eigenvector of A with eigenvalue μ", the eigenvalue is not only A's.
            group.tails, owner.tails = group.tails + owner.tails, []

    def tails(self, group: Group, position: int, depth: int = 1) -> bool:
        """Give the group the list of attributes at `position`, if there is one."""
        found = False
        while (tail := self.group(position, depth=max(depth, 2))) and _is_attribute(tail):
            if not self.is_complete(tail) or (found and self.tag(tail.end) in (Tag.IS, Tag.HAS)):
                break
            group.tails.append(tail)
            group.end, found = tail.end, True
            position = self.skip(tail.end, *_JOINS)
            if position == tail.end:
                break
        return found

    def is_complete(self, group: Group) -> bool:
        """Whether the words after a description leave its meaning as it is."""
        after = self.at(group.end)
        if after.tag in (Tag.OR, Tag.HEDGE, Tag.NOT, Tag.PAIRING):
            return False
        if after.tag is Tag.OF:
            is_image = Property.IDEMPOTENT in group.qualities
            return bool(group.terms) or (group.has_noun and not group.piece and not is_image)
        if after.tag is Tag.COMMA and self.tag(group.end + 1) is Tag.OR:
            return False
        if group.terms or group.owner or group.tails:
            return True
        if after.tag is Tag.UNKNOWN:
            text = after.word.text
            return not text.isalpha() or (group.has_noun and text.endswith(("ed", "ing")))
        if after.tag is Tag.PREPOSITION and not group.has_noun:
            return after.word.text in _HARMLESS_PREPOSITIONS
        return after.tag not in (*_HEADS, Tag.ADJECTIVE)


def _alike(first: Token, second: Token) -> bool:
    """Whether two formulas can be members of one list of symbols."""
    if first.formula and second.formula and first.formula.signs:
        relations = [[sign.relation for sign in f.signs] for f in (first.formula, second.formula)]
        return relations[0] == relations[1] and first.formula.signs[0].relation in ("∈", ">")
    return True


def _suits_display(group: Group, subject: Term) -> bool:
    """Whether the words before a display can be the name of the symbol that it opens with."""
    is_matrix = forms.is_capital(subject)
    return isinstance(subject, Symbol) and (
        Trait.MINIMISER in group.qualities or (group.has_noun and is_matrix)
    )


def _is_attribute_word(word: Word) -> bool:
    return any(quality in _ATTRIBUTES for quality in word.qualities)


def _is_attribute(group: Group) -> bool:
    """Whether the group is something that a symbol can have, and not another symbol."""
    if group.piece:
        return group.owner is None or group.piece in (Piece.EIGENVALUE, Piece.SINGULAR_VALUE)
    if group.terms or group.owner:
        return False
    rank_or_law = any(quality in _ATTRIBUTES for quality in group.qualities)
    return rank_or_law and Trait.NOISE not in group.qualities
