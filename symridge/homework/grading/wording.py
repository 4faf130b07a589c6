"""What the words before an answer say about it."""

import re

from symridge.homework.grading.respelling import ITEM, QUESTION

_HEDGES = re.compile(
    r"(?i)\b(?:or|either|maybe|perhaps|possibly|alternatively|otherwise|oder|ou)\b"
    r"|\b(?:could|might|may) (?:also )?be\b|\bnot sure\b|\b(?:option|guess|candidate)"
)
_DENIES = re.compile(r"(?i)(?:\bnot|n't|\bnever|\b(?:wrong|incorrect) answer(?: is)?)[\s:]*$")
_RETRACTS = re.compile(
    r"(?i)\b(?:w?oops|wait|sorry|correction|corrected|mistake|actually|forgot|typo|redo(?:ing)?|"
    r"recomput\w+|recalculat\w+|(?:scratch|ignore|disregard) (?:that|this|the above)|"
    r"should (?:be|read|have been)|(?:is|was|'s) (?:wrong|incorrect)|"
    r"(?:second|new) (?:try|attempt))\b"
)
_DISOWNS = re.compile(r"(?i)\b(?:that|this|which)(?:'s| is| was) (?:wrong|incorrect|not right)")
_SETS_ASIDE = re.compile(r"(?i)\b(?:instead of|rather than|in place of)\s*$")
_GOAL = re.compile(
    r"(?i)\b(?:(?:to|must|will|we|'ll) (?:show|prove)|prove that|show that|wts|rtp|goal|we claim)\b"
    r"|^\W*claim\b"
)
_ASSUMES = re.compile(r"(?i)\b(?:assum\w+|suppos\w+|if|we know|known|from (?:class|the notes))\b")
_FINAL = re.compile(r"(?i)\bfinal (?:answer|result)")
_ANSWERS = re.compile(r"(?i)\b(?:answers?|results?|solution|coefficients|estimate|weights)\b")
_DISMISSES = re.compile(r"(?i)reject|discard|impossible|infeasible|not (?:allowed|possible|valid)")
_LETTER = re.compile(r"(?i:\bpart \(?([a-h])\b)|(?:^|\s)\(?([a-h])\)")
_NUMBERS = re.compile(
    r"(?i)\d\s*(?:[/,;.]|and|over)\s*[-−]?\d|\b(?:half|third|quarter|fifth|\w{3,}ths)\b"
)
_HEADING = re.compile(rf"{QUESTION}|{ITEM} \d+|(?i:part [a-h])\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n\s*\n")


def sentences(words: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(words) if sentence.strip()]


def last_sentence(words: str) -> str:
    return "".join(sentences(words)[-1:])


def hedges(words: str) -> bool:
    return bool(_HEDGES.search(" ".join(sentences(words)[-2:])))


def is_blank(words: str) -> bool:
    """Whether nothing but a comma stands or a break stands between two values."""
    return not words.strip(" ,;/\n")


def denies(words: str) -> bool:
    return bool(_DENIES.search(words[-40:]))


def retracts(words: str) -> bool:
    return bool(_RETRACTS.search(words))


def disowns(words: str) -> bool:
    return bool(_DISOWNS.search(words[:80]))


def is_final(words: str) -> bool:
    return bool(_FINAL.search(words))


def supposes(words: str) -> bool:
    return bool(re.search(r"(?i)\b(?:if|suppose|case|try)\b", last_sentence(words)))


def sets_a_goal(words: str) -> bool:
    return bool(_GOAL.search(last_sentence(words)))


def assumes(words: str) -> bool:
    return bool(_ASSUMES.search(last_sentence(words)))


def sets_aside(words: str) -> bool:
    return bool(_SETS_ASIDE.search(words[-40:]))


def opens_a_part(words: str) -> bool:
    return bool(re.search(r"Part [a-h]:\s*$", words[-40:]))


def equates(words: str) -> bool:
    return bool(re.search(r"(?:\bis|\bare|\bequals|\bcomes to|:)\s*$", words[-20:]))


def names_coefficients(words: str) -> bool:
    return bool(re.search(r"(?i)\b(?:weights|coefficients|minimi[sz]er)\b", words))


def announces(words: str) -> bool:
    return bool(_ANSWERS.search(last_sentence(words)))


def dismisses(words: str) -> bool:
    return bool(_DISMISSES.search(words))


def part_letter(words: str) -> str:
    return "".join(_LETTER.findall(words)[-1]).lower() if _LETTER.search(words) else ""


def holds_numbers(words: str) -> bool:
    return bool(_NUMBERS.search(words))


def length(words: str) -> int:
    """The words in it, apart from headings."""
    return len(re.findall(r"[^\W\d_]{2,}", without_headings(words)))


def without_headings(words: str) -> str:
    return _HEADING.sub("", words)
