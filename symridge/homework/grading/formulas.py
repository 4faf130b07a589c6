"""The outcomes of the parts whose answers are a formula, or the number of a line."""

import re
from collections.abc import Iterator, Sequence

from symridge.homework.grading import wording
from symridge.homework.grading.algebra import are_equal
from symridge.homework.grading.naming import name_of
from symridge.homework.grading.results import Outcome, PartResult
from symridge.homework.grading.sections import Section
from symridge.homework.grading.statements import Statement
from symridge.homework.grading.steps import Judged, is_on_the_objective
from symridge.homework.grading.task import term_of
from symridge.homework.key import Part
from symridge.notation.passages import Formula, Prose
from symridge.proof.verdict import Verdict
from symridge.terms import nodes as n
from symridge.terms.claims import Claim
from symridge.terms.tree import substitute, symbols, walk

_LINE = re.compile(
    r"(?i)\b(?:(?P<from>from|after|follows?|in the) )?"
    r"(?:lines?|steps?|equations?|zeile|ligne|part a)"
    r"(?: (?:is|number|no\.?))?[ =:#(]*(?P<numbers>\d\d?(?:\)?(?:, ?| and | or |[-–/])\(?\d\d?)*)"
    r"|\b(?P<ordinal>first|second|third|fourth|fifth) (?:line|step)"
)
_ORDINALS = "first", "second", "third", "fourth", "fifth"
_CLEARS = re.compile(
    r"(?i)\b(?:is|are|looks?|seems?) (?:all |still |also )?(?:right|correct|fine|ok(?:ay)?|valid)\b"
    r"|\b(?:not (?:wrong|in)|no (?:mistake|error)|carr(?:y|ies|ied)|inherits?)\b"
    r"|(?<!not )(?<!n't )\bfollows? (?:from|on|correctly)"
)
_LEADS_TO_A_LINE = re.compile(
    r"(?i)(?:^|[^\w\s]|\d|\n|\b(?:is|in|at|on|to|\w+ly|the|that|think|mistake|error))\s*$"
)
_CLAUSE = re.compile(r"(?<=[.;!?])\s|\n\s*\n|,? (?:but|while|so) |, (?=the |all )")
_CORRECTS = re.compile(r"(?i)\b(?:right|correct\w*|should|true|instead|fixed|part b)\b")


def line_part(section: Section, part: Part) -> PartResult:
    """The line that the student blames. Why they blame it is not judged."""
    text = "".join(
        passage.text if isinstance(passage, Prose) else _short(section, passage.span)
        for passage in section.written
    )
    clauses = [clause for clause in _CLAUSE.split(text) if not _CLEARS.search(clause)]
    accusing = [c for c in clauses if wording.blames(c) or wording.hedges(c)]
    blamed = sorted(set(_lines_in(accusing)) or set(_lines_in(clauses)))
    written = tuple(n.Number(str(number)) for number in blamed)
    if len(blamed) > 1:
        return PartResult(part.label, Outcome.UNCLEAR, "Several lines are named.", written)
    if blamed and not any(map(_is_plain, accusing if any(_lines_in(accusing)) else clauses)):
        return PartResult(part.label, Outcome.UNCLEAR, "The line may not be blamed.", written)
    if blamed:
        is_right = blamed == [int(part.exact[0])]
        return PartResult(part.label, Outcome.RIGHT if is_right else Outcome.WRONG, "", written)
    if wording.length(section.words) > 4 or re.search(
        r"\d", wording.without_headings(section.words)
    ):
        return PartResult(part.label, Outcome.UNREAD, "No number of a line was found.")
    return PartResult(part.label, Outcome.MISSING, "No line is named.")


def names_a_line(words: str) -> bool:
    """By its number, since "the first line" may be a fitted one."""
    return any(each["numbers"] and not each["from"] for each in _LINE.finditer(words))


def _is_plain(clause: str) -> bool:
    """Whether it names a line outright, unlike "before line 4" and "line 4 or the next"."""
    return any(
        _LEADS_TO_A_LINE.search(lead := clause[: mention.start()])
        and not wording.withholds(lead)
        and not wording.leaves_open(clause[mention.end() :])
        for mention in _LINE.finditer(clause)
    )


def _short(section: Section, span: tuple[int, int]) -> str:
    """Mathematics that may hold a line's number, as text."""
    text = re.sub(r"\\(?:text|mathrm|boxed)|[{}]", "", section.source.expanded(span))
    return text if len(text) < 12 else " … "


def _lines_in(clauses: Sequence[str]) -> Iterator[int]:
    for clause in clauses:
        for mention in _LINE.finditer(clause):
            if mention["ordinal"]:
                yield _ORDINALS.index(mention["ordinal"].lower()) + 1
            elif not mention["from"]:
                yield from map(int, re.findall(r"\d+", mention["numbers"]))


def formula_part(section: Section, part: Part, steps: Sequence[Judged] | None) -> PartResult:
    """With no `steps`, the text may quote wrong lines, and only its formula counts."""
    offered = list(_offered(section, part))
    if not offered:
        sides = (side for p in section.written if isinstance(p, Formula) for side in p.sides)
        has_symbols = any(not isinstance(side, n.Term) or symbols(side) for side in sides)
        if has_symbols or wording.length(section.words) > 25:
            remark = "No formula with the name of the question was found."
            return PartResult(part.label, Outcome.UNREAD, remark)
        return PartResult(part.label, Outcome.MISSING, "No formula was found.")
    statement, formula = offered[-1]

    def result(outcome: Outcome, remark: str = "", convention: str = "") -> PartResult:
        written = (statement.terms[-1],)
        return PartResult(part.label, outcome, remark, written, convention)

    model = term_of(part.exact[0])
    known = {*section.task.symbols, *symbols(model)}
    is_known = all(symbol in known or symbol.name == "I" for symbol in symbols(formula))
    if (is_right := are_equal(section, formula, model) if is_known else None) is None:
        return result(Outcome.UNREAD, "The formula could not be compared with the answer.")
    differ = any(each != formula and not are_equal(section, each, formula) for _, each in offered)
    is_hedged = any(wording.hedges(each.before) for each, _ in offered[1:])
    since = offered[-2][0].span if len(offered) > 1 else (0, 0)
    lead = " ".join(s.before for s in section.statements if since < s.span <= statement.span)
    is_correction = _CORRECTS.search(lead) or wording.retracts(lead)
    if differ and (is_hedged or (steps is None and not (is_right and is_correction))):
        return result(Outcome.UNCLEAR, "Several different formulas are given.")
    if wording.withholds(statement.before) or wording.disowns(section.words_after(statement)):
        return result(Outcome.UNCLEAR, "The words around the formula do not commit to it.")
    steps, is_asked = steps or [], steps is not None
    conditions = [each.statement for each in steps if _is_a_condition(section, each)]
    used = _letters(section, *(term for each in conditions for term in each.terms))
    wrong = [each.step.line for each in steps if each.verdict == Verdict.WRONG]
    if is_right and (wrong or (differ and is_asked)):
        where = f"line {wrong[0]}" if wrong else "an earlier one"
        return result(Outcome.UNCLEAR, f"The formula is right, but {where} is not.")
    if unchecked := [each.step.line for each in steps if each.verdict == Verdict.UNCHECKED]:
        looks = "right" if is_right else "wrong"
        cause = f"The formula looks {looks}, but line {unchecked[0]} could not be checked."
        return result(Outcome.UNREAD, cause)
    if is_right:
        if is_asked and not used >= _letters(section, model):
            return result(Outcome.UNCLEAR, "The formula is right, but no step leads to it.")
        return result(Outcome.RIGHT)
    for other in part.alternatives:
        if are_equal(section, formula, term_of(other.exact[0])):
            return result(
                Outcome.CONVENTION, "Use the objective that the sheet states.", other.convention
            )
    if len(wrong) == 1 and conditions:
        is_last = any(s.statement is statement and s.verdict == Verdict.WRONG for s in steps)
        if is_last and _letters(section, formula) != _letters(section, model):
            return result(Outcome.UNCLEAR, "The formula is not that of the steps before it.")
        return result(Outcome.SLIP, f"It is in line {wrong[0]}.")
    if not wrong and is_asked:
        return result(Outcome.UNCLEAR, "The formula is wrong, but no step was found to be.")
    return result(Outcome.WRONG)


def _letters(section: Section, *terms: n.Term) -> set[str]:
    written_out = (substitute(term, section.abbreviations) for term in terms)
    return {symbol.name for symbol in symbols(*written_out)} - {"I"}


def _is_a_condition(section: Section, each: Judged) -> bool:
    """A gradient, or an equation that the minimiser must solve. To rewrite J is neither."""
    task, step, statement = section.task, each.step.content, each.statement
    if not isinstance(step, Claim) or task.kin(name_of(statement.head), "formula"):
        return False
    if step.relation != "=" or statement.head in section.abbreviations:
        return False
    if is_on_the_objective(statement.terms):
        nodes = (node for term in statement.terms for node in walk(term))
        is_gradient = any(isinstance(node, n.Derivative) for node in nodes)
        return is_gradient and each.verdict != Verdict.WRONG
    # An identity, which says nothing of the minimiser, has the same letters on both sides.
    left, right = _letters(section, step.left), _letters(section, step.right)
    is_equation = task.letter in left | right and left != right and len(left | right) > 2
    return is_equation and each.verdict != Verdict.WRONG


def _offered(section: Section, part: Part) -> Iterator[tuple[Statement, n.Term]]:
    """Each formula for the part, with the student's abbreviations written out."""
    task = section.task
    for statement in section.statements:
        last, relations = statement.sides[-1], {sign.relation for sign in statement.signs}
        is_named = part in task.kin(name_of(statement.head), "formula") and relations <= {"=", ":="}
        is_placed = not relations and wording.part_letter(statement.before[-12:]) == part.label
        is_meant = (is_named or is_placed) and not wording.sets_aside(statement.before)
        if is_meant and isinstance(last, n.Term):
            formula = substitute(last, section.abbreviations)
            if all(symbol.name != task.letter for symbol in symbols(formula)):
                yield statement, formula
