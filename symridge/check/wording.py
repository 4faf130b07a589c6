"""Words before a formula that say what it is about. A new wording is a new alternative here."""

import re
from enum import Enum
from functools import cache

from symridge.check.links import Link

_SENTENCE_END = re.compile(
    r"(?<=[a-z]{3})[.!?]\s+(?=\S)|(?<=[A-Z…\s])(?<!REG)\.\s+(?=[A-Z])|\n\n(?=\s*\S)"
)


class Says(Enum):
    """Each is looked for in the sentence that leads into a formula."""

    LEAST_SQUARES = (
        r"\b(ols|un-?reg\w*|un-?penali\w*|ordinary|least.squares?|"
        r"(without|no) (a |the |any )?(penalty|regulari))"
    )
    NOT_LEAST_SQUARES = (
        r"\b(ridge|tikhonov|regulari[sz]ed|penali[sz]ed|shrink\w*|(un)?like|as in|than|add\w*|"
        r"compar\w*|augment\w*|stack\w*|these|(this|our|above) least.squares?|"
        r"least.squares? (term|part)|"
        r"(with|has|plus) ((?!no |zero )\S+ ){0,2}(penalty|regulari\w+|decay))\b"
    )
    NARROWING = r"\b(assum\w*|suppos\w*|now|consider|special|further|if|when\w*|next)\b"
    IN_GENERAL = r"\b(otherwise|general(ly)?|arbitrary|back to|case \w\b)"
    FOR_ANY = r"\bfor (any|all|every)\s+(w|β|θ)\b"
    IN_PASSING = (
        r"\b(where|with|here|write|writing|recall( that)?|remember( that)?|"
        r"which satisf\w+|we (set|put|take|have))\W*$"
    )
    MENTIONED = (
        r"\b(not (have|get|hold|true that|the case that)|no longer( have)?|either|"
        r"whether|instead of|rather than)\W*$"
    )
    EITHER = r"\b(either|whether)\b"
    OR = r"\bor\W*$"
    ONLY_IF = r"\b(only (if|when|for)|unless)\W*$"
    SUPPOSING = r"\b(suppos(e|ing)|assum(e|ing)|if|when(ever)?|provided|as long as|special case)\b"
    STIPULATING = (
        r"\b(let|let\b.*\bwith|such that|satisf\w+|case( \d+| where| that)|(in|the) case)\W*$"
    )
    BY_ASSUMPTION = r"\bby (the |our )?(assumption|hypothesis)\W*(we have\W*)?$"
    CONCLUSION = (
        r"(\b(so|hence|thus|then|therefore|consequently|gives|yields|get|obtain|we have|"
        r"(follows|implies|see|find|shows?|conclude)( that)?)|⇒)\W*$"
    )
    PROPERTY = r"ortho\w+ (case|design|setting)|cent(re|ere)d"
    OBJECTIVE = r"\b(minimi[sz]\w*( the \w+( \w+)?)?|(loss|cost|objective)( function)?( is)?)\W*$"
    HESSIAN = r"\b(hessian|second derivative|differentiat\w+ (again|twice|once more))"
    GRADIENT = r"\b(gradient(?! (descent|step))|differentiat\w+)\b"
    DESCENT = r"\b(gradient|steepest).(descent|step|update)"
    OTHER_DESCENT = (
        r"\b(stochastic|proximal|projected|implicit|precondition\w+|decay|term|part|alone|only)\b"
    )
    SOLUTION = r"\b(solution|minimi[sz]er|optimum|ridge estimat\w+) is\W*$"
    AT_THE_OPTIMUM = (
        r"\b(solutions?|minimi[sz]er|m(in|ax)imum|optim(um|al\w*)|stationar\w+|estimat\w+|kkt)\b"
    )
    BIAS = r"(?<!squared )(?<!of the )\bbias( of [^.,]{1,25})? is\W*$"
    FITTED = r"\b(fitted|predict\w*)\b"


class Opens(Enum):
    """Each is looked for at the start of the words since the last formula."""

    AFTERTHOUGHT = r"[\s,.;(]*(where|(?-i:with)|here|in which|wobei|où|donde|onde|dove)\b"
    CONSTRAINT = (
        r"[\s,…]*(s\.\s?t\b|subject to|such that|under the constraints?)"
        r"(?!.*\b(we|one|so|hence|thus|then|gives?|giving)\b)\W*(\w+\W+){0,4}$"
    )
    CONDITION = r"(?!\s*\n\n)[\s,(]*(as|when|whenever|for|if|provided( that)?)\s*$"
    NEXT_ITEM = r"[\s…,;]*$|.*\band\s+(\S+\s+){0,2}$"


@cache
def _pattern(wording: Says | Opens) -> re.Pattern[str]:
    return re.compile(wording.value, re.IGNORECASE | re.DOTALL)


def says(words: str | Link, wording: Says) -> bool:
    text = words if isinstance(words, str) else words.first.words
    return bool(text) and bool(_pattern(wording).search(_SENTENCE_END.split(text)[-1]))


def mentions(words: str, wording: Says) -> bool:
    """In any sentence."""
    return bool(words) and bool(_pattern(wording).search(words))


def opens(link: Link, wording: Opens) -> bool:
    return bool(_pattern(wording).match(link.words))


def follows_subject_to(link: Link) -> bool:
    return opens(link, Opens.CONSTRAINT) or bool(re.search(r"(subject to|s\.t\.)\W*$", link.words))


def is_unpenalized(words: str, before: bool) -> bool:
    """Whether the words lead into plain least squares. With no words, as it was `before`."""
    if not words.strip(" \n…,.;:"):
        return before
    return says(words, Says.LEAST_SQUARES) and not says(words, Says.NOT_LEAST_SQUARES)


def says_active(link: Link) -> bool:
    """Whether the constraint has lately been called active."""
    return bool(re.search(r"\b(active|bind(s|ing)|tight|boundary|with equality)\b", link.lately))


def starts_afresh(link: Link) -> bool:
    """Whether a new sentence of some length stands before the formula."""
    new_sentence = len(_SENTENCE_END.split(link.words + " X")) > 1
    return len(link.words.split()) > 3 and new_sentence and not link.before
