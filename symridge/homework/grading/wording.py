"""What the words around an answer say about it."""

import re

from symridge.homework.grading.respelling import ITEM, QUESTION

_HEDGES = re.compile(
    r"(?i)\b(?:or|either|maybe|perhaps|possibly|alternatively|otherwise|oder|ou)\b"
    r"|\b(?:could|might|may) (?:also )?be\b|\bnot sure\b|\b(?:option|guess|candidate)"
)
_WITHHOLDS = re.compile(
    r"(?i)\b(?:either|maybe|perhaps|possibly|might|guess|whether|suppose|case \d|try|"
    r"false|friend|classmate|(?:to|must) (?:show|prove))\b"
    r"|(?:^\W*|, )if\b(?! we\b| there is no\b)"
    r"|(?:\bnot|n't) (?:think|believe|sure|true|get)\b"
    r"|(?:\bor|\bnot(?: in)?|n't|\bnever|\b(?:wrong|incorrect) answer(?: is)?)[\s:]*$"
)
_CONCLUDES = re.compile(r"(?i)\b(?:so|therefore|hence|thus)\b|\bPart [a-h]:")
_LEAVES_OPEN = re.compile(r"(?i)[\s,(]*(?:\?|(?:or|maybe|perhaps|possibly)\b)")
_DISOWNS = re.compile(
    r"(?i)(?:^\W*|\b(?:that|this|which|it)\s*)"
    r"(?:(?:'s|is|was|seems|looks|must be) (?:wrong|incorrect|false|not (?:right|correct))"
    r"|can(?:not|'t) be (?:right|correct|true)|fails)\b"
    r"|\b(?:wait|w?oops|not sure|unsure|but I|or maybe|then I)\b"
)
_RETRACTS = re.compile(
    r"(?i)\b(?:w?oops|wait|sorry|correction|corrected|mistake|actually|forgot|typo|redo(?:ing)?|"
    r"recomput\w+|recalculat\w+|(?:scratch|ignore|disregard) (?:that|this|the above)|"
    r"should (?:be|read|have been)|(?:is|was|'s) (?:wrong|incorrect)|"
    r"(?:second|new) (?:try|attempt))\b"
)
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
_TURNS = re.compile(
    r"(?i)\b(?:next|other|last|following|second|third) (?:question|problem|exercise|task)\b"
    r"|\b(?:for|on to|now) the (?:next|other|last) one\b"
)
_PROVES = re.compile(r"(?i)\b(?:pro(?:of|ve[sdn]?)|q\.?e\.?d|claim)\b")
_BLAMES = re.compile(
    r"(?i)wrong|mistake|(?<!squared )error|incorrect|false|slip|fault|n[o']t follow"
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


def withholds(words: str) -> bool:
    """Whether the clause that leads to a statement denies it, or only entertains it."""
    return bool(_WITHHOLDS.search(_CONCLUDES.split(last_sentence(words))[-1]))


def leaves_open(words: str) -> bool:
    """Whether the words after a statement go on to another possibility."""
    return bool(_LEAVES_OPEN.match(words))


def retracts(words: str) -> bool:
    return bool(_RETRACTS.search(words))


def disowns(words: str) -> bool:
    """Whether the words after a statement, up to the next part, cast doubt on it."""
    return leaves_open(words) or bool(_DISOWNS.search(_LETTER.split(words[:120])[0]))


def is_final(words: str) -> bool:
    return bool(_FINAL.search(words))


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


def names_something_else(words: str) -> bool:
    """Whether they lead to a vector that is not meant as an answer."""
    return bool(re.search(r"(?i)\b(?:means?|points?|through|eigenvectors?|check|side)\b", words))


def announces(words: str) -> bool:
    return bool(_ANSWERS.search(last_sentence(words)))


def dismisses(words: str) -> bool:
    return bool(_DISMISSES.search(words))


def turns_to_another(words: str) -> bool:
    return bool(_TURNS.search(words))


def speaks_of_a_proof(words: str) -> bool:
    return bool(_PROVES.search(words))


def blames(words: str) -> bool:
    return bool(_BLAMES.search(words))


def part_letter(words: str) -> str:
    return "".join(_LETTER.findall(words)[-1]).lower() if _LETTER.search(words) else ""


def holds_numbers(words: str) -> bool:
    return bool(_NUMBERS.search(words))


def length(words: str) -> int:
    """The words in it, apart from headings."""
    return len(re.findall(r"[^\W\d_]{2,}", without_headings(words)))


def without_headings(words: str) -> str:
    return _HEADING.sub("", words)
