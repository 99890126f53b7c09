"""A value among remarks: reasons, asides and the working that leads to it.

A remark is dropped only if it gives no rival value and does not take the answer back.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from quizprop.answers.answer import Unreadable
from quizprop.answers.typed.echoes import given_numbers, is_given, numbers_in, without_echoes
from quizprop.answers.typed.harmless import may_explain
from quizprop.answers.typed.lexicon import word_set, words_of
from quizprop.answers.typed.style import Style
from quizprop.answers.typed.wording import names_other_unit

MAX_LENGTH = 400
MAX_CLAUSES = 10
TAKES_BACK = re.compile(
    r"\?|±|\b(?:or|either|but|however|although|though|yet|instead|rather|actually|really|wait|oops|sorry"
    r"|maybe|perhaps|possibly|probably|might|guess\w*|unsure|sure|doubt|depend\w*|if|unless|assum\w+|otherwise"
    r"|alternative\w*|correction|mistake|typo|meant|mind|scratch|ignore|kidding|friend|copied|know|idea"
    r"|(?:not|isn't) (?:it|this|that|so|right|correct|the answer|my answer))\b|\bno(?:pe)?(?:$|[,.!])",
    re.IGNORECASE,
)
_BECAUSE = r"because(?: of)?|since|due to|owing to|(?<=, )as|as(?= (?:the|it|there|each|all|we)\b)"
_SO = (
    r"so(?: that)?|therefore|thus|hence|giving|making|which gives|leaving|(?<=[,;.] )(?=(?:in )?total\b)"
    r"|round(?:ed|ing)? (?:up|down)(?: to| gives)?(?= ?[-→:=\d])"
)
_BOUNDARY = re.compile(
    r"[][{}]|(?P<aside>(?<=[^-+*/×^=≈:,(x]) \(|(?<=x) \((?=[a-z]{3}))|[()]"
    rf"|(?:[,;.:]? |\n|,|^)(?:and )?(?:(?P<because>{_BECAUSE})|(?P<so>{_SO}))\b(?:[,:]| ?(?:→|->))? ?"
    r"|(?P<arrow> ?(?:→|=>|->) ?)"
    r"|(?P<stop>[,;!] |(?<=\d): |(?<!approx)(?<!\.\w)\. |\n| # | -+ (?=[a-z]{2})| (?=i\.e\.))",
    re.IGNORECASE,
)
_THAT_IS = re.compile(
    r"^(?:i\.?e\.?,? |that is,? |which is |namely |and |from |using |including (?=\d)|= ?)+", re.IGNORECASE
)
_REASON = re.compile(rf"(?:{_BECAUSE}|as) ", re.IGNORECASE)
_DENIED = re.compile(r"not [\d.,]+%?", re.IGNORECASE)
_OPERATOR = r"(?:[-+*/×^]|\bx\b|\bmod\b)"
_OPERAND = re.compile(
    rf"[\d.,]+(?=[a-z ]*\)* ?{_OPERATOR} ?[(\w])|(?<=[\w)]) ?{_OPERATOR} ?\(*[\d.,]+|(?<=[a-z])_?\d+"
)
_WORKING = re.compile(rf"[\w)] ?{_OPERATOR} ?[(\d]|[=<>≤≥]")
_LIST = re.compile(r"(?:[A-Za-z]+ )+\d+(?:(?:,? and |, ?)\d+)+")
_ADDEND = re.compile(r"[\d,]+(?: [a-z-]+)+")  # `784 weights, 10 biases`
_ORDER = re.compile(
    r"\b(?:(?:first|last)(?! (?:unit|one|input|example) \w*s\b)|order|way|round|left|right|top|bottom|col(?:umn)?s?)\b",
    re.IGNORECASE,
)
_ENTRY = re.compile(r"(?:[\w ]+[=:] ?|and )?-?[\d.,]+%?")
_AMOUNT = re.compile(r"(?:about |[≈~] ?)?[\d.,]+ ?(?:°|[A-Za-z]+)")
_GOES_ON = re.compile(r"[-+*/×^<>≤≥]|x ?\d|[^A-Za-z=]*$")
_VERDICT = re.compile(r"\b(?:answer|ans|wrong|incorrect)\b", re.IGNORECASE)
_ROUGHLY = re.compile(r"about|approx|roughly|around|[≈~]", re.IGNORECASE)

Reading = TypeVar("Reading")


class Clause(NamedTuple):
    """A piece of an answer, and where it stands in the text."""

    link: str  # what joins it to the one before: aside, because, so, arrow or stop
    text: str
    start: int
    end: int


def takes_back(text: str) -> bool:
    """Whether a remark doubts the answer or withdraws it, as `maybe` and `no, wait` do."""
    return bool(TAKES_BACK.search(text))


def clauses_of(text: str) -> list[Clause]:
    """Cut the text at stops, at asides, and where a reason or a conclusion starts."""
    clauses, link, start, depth = [], "stop", 0, 0
    for found in _BOUNDARY.finditer(text):
        closes = found[0] in ")]}" and not found.lastgroup
        if (depth == 0 and found.lastgroup) or (depth == 1 and closes and link == "aside"):
            clauses.append(Clause(link, text[start : found.start()].strip(" ."), start, found.start()))
            link, start = found.lastgroup or "stop", found.end()
        depth += -1 if closes else found.lastgroup in (None, "aside")
    clauses.append(Clause(link, text[start:].strip(" .!"), start, len(text)))
    return [clause for clause in clauses if clause.text] if depth == 0 else []


def read_among_remarks(
    text: str,
    style: Style,
    read: Callable[[str], list[Reading]],
    numbers: Callable[[Reading], list[float]],
) -> list[Reading]:
    """Apply `read` to the text or, if that fails, to the part of it that states the value.

    `numbers` lists those of a reading, and none if it is not of the size asked for. Remarks are judged by
    the question, so a rule on its own takes none.
    """
    try:
        return read(text)
    except Unreadable:
        is_searchable = style.asked.prompt and len(text) <= MAX_LENGTH
        if is_searchable and (found := _Search(text, style, read, numbers).readings()):
            return found
        raise


class _Search(Generic[Reading]):
    """Finds the clauses that state the value. Below, `value` holds its numbers, without their signs."""

    def __init__(
        self,
        text: str,
        style: Style,
        read: Callable[[str], list[Reading]],
        numbers: Callable[[Reading], list[float]],
    ) -> None:
        @cache
        def read_once(piece: str) -> list[Reading]:
            with suppress(Unreadable):
                piece = without_echoes(piece, style.asked).strip(" ,:")
                if piece and piece != text:  # the text as it stands is known to be unreadable
                    return [reading for reading in read(piece) if numbers(reading)]
            return []

        self.text, self.style, self.read, self.numbers = text, style, read_once, numbers

    def readings(self) -> list[Reading]:
        """Read the first run of clauses that states a value and has only harmless remarks around it."""
        text = self.text
        if whole := self.read(text):
            return whole
        clauses = clauses_of(text)
        if len(clauses) > MAX_CLAUSES or takes_back(text):
            return []
        for before, core, after in _cuts(text, clauses):
            if readings := self.read(core):
                value = [abs(number) for number in self.numbers(readings[0]) if number is not None]
                link = clauses[len(before)].link if before else ""
                is_concluded = link == "so" or (link == "arrow" and "=" in before[-1].text)
                premises = (self.may_precede(one, core, value, is_concluded) for one in before)
                if all(premises) and self.may_come_after(after, readings[0], value):
                    return readings
        return []

    def may_precede(self, clause: Clause, core: str, value: list[float], is_concluded: bool) -> bool:
        """Whether a clause before the value is harmless. Working may reach other numbers on its way."""
        text, style = clause.text, self.style
        if (_VERDICT.search(text) and numbers_in(text)) or self.may_be_an_entry(clause, value):
            return False
        if len(value) > 1 and self.read(text):
            return False
        operands = numbers_in(core)[:-1] if _OPERAND.search(core) else []
        inputs = {*operands, *(given_numbers(style.asked) if "=" in text else ())}
        is_used = bool(operands) and inputs.issuperset(numbers_in(text)[-1:])
        if _WORKING.search(text) and (is_concluded or is_used):
            return may_explain(text, style)
        if self.read(text) and not (is_used or is_given(text, style.asked)):
            return False
        is_sound = clause.link == "because" or may_explain(text, style)
        return is_concluded or (is_sound and (is_used or self.has_no_rival(text, value)))

    def may_come_after(self, clauses: list[Clause], reading: Reading, value: list[float]) -> bool:
        """Whether all the clauses after the value are harmless."""
        is_reason = False
        for clause in clauses:
            is_reason = clause.link == "because" or (is_reason and clause.link != "so")
            text = _THAT_IS.sub("", clause.text)
            is_addend = clause.link == "stop" and _ADDEND.fullmatch(text) and numbers_in(text) != value
            if not is_reason and (is_addend or self.may_be_an_entry(clause, value)):
                return False
            if not self.may_remark(text, reading, value, is_reason or bool(_REASON.match(text))):
                return False
        return True

    def may_remark(self, text: str, reading: Reading, value: list[float], is_reason: bool) -> bool:
        """Whether one remark after the value is harmless."""
        style, numbers = self.style, numbers_in(text)
        if not text or (_DENIED.fullmatch(text) and numbers != value):
            return True
        others = self.read(text)
        if any(self.restates(text, other, reading) for other in others):
            return True
        if _GOES_ON.match(text):
            return False
        if others and not is_reason:  # it could be the answer itself, unless the question gives it
            return bool(numbers) and is_given(text, style.asked) and may_explain(text, style)
        if _LIST.fullmatch(text) and [len(numbers)] == value:  # what was counted
            return may_explain(text, style)
        if names_other_unit(text, style) and not is_reason:  # the same amount, in other terms
            return bool(_AMOUNT.fullmatch(text)) and numbers != value
        return (is_reason or may_explain(text, style)) and self.has_no_rival(text, value)

    def may_be_an_entry(self, clause: Clause, value: list[float]) -> bool:
        """Whether the clause may add to the entries of an array, or say what order they are in."""
        names = word_set(" ".join(self.style.names)) - {"batch", "example", "token", "unit", "class"}
        is_about_order = _ORDER.search(clause.text) or not names.isdisjoint(words_of(clause.text))
        return len(value) > 1 and bool(is_about_order or _ENTRY.fullmatch(clause.text))

    def has_no_rival(self, text: str, value: list[float]) -> bool:
        """Whether each number is the value, an operand, or one that the question or its solution prints."""
        asked = self.style.asked
        known = {0, 1, 2, *value, *given_numbers(asked), *numbers_in(asked.solution.replace("{,}", ","))}
        return set(numbers_in(_OPERAND.sub(" ", text))) <= known

    def restates(self, text: str, other: Reading, reading: Reading) -> bool:
        """Whether `other`, which is read from `text`, is the same value again, perhaps rounded."""
        theirs, own = self.numbers(other), self.numbers(reading)
        if theirs == own or len(own) > 1 or None in (*theirs, *own):
            return theirs == own
        if self.style.exact and not _ROUGHLY.search(text):
            return abs(theirs[0] - own[0]) < 1 or (theirs[0] > 9999 and _is_rounding(theirs[0], own[0]))
        scales = (1, 100) if self.style.unit == "%" and "%" not in text else (1,)
        scaled = [theirs[0] * scale for scale in scales]
        return any(_is_rounding(one, own[0]) or _is_rounding(own[0], one) for one in scaled)


def _is_rounding(rounded: float, exact: float) -> bool:
    return any(abs(float(f"{exact:.{digits}g}") - rounded) <= abs(exact) * 1e-9 for digits in range(2, 10))


def _cuts(text: str, clauses: list[Clause]) -> Iterator[tuple[list[Clause], str, list[Clause]]]:
    """Yield each run of clauses that may state the value, with those around it. Conclusions come first."""
    starts = [at for at, clause in enumerate(clauses) if clause.link not in ("aside", "because")]
    for first in sorted(starts, key=lambda at: (clauses[at].link != "so", at)):
        for last in range(len(clauses), first, -1):
            run = clauses[first:last]
            if run[-1].link != "aside":
                yield clauses[:first], text[run[0].start : run[-1].end].rstrip("."), clauses[last:]
            if len(run) == 3 and run[1].link == "aside" and text[run[1].end + 1] == " ":  # 48 (96/2) units
                yield clauses[:first], f"{run[0].text} {run[2].text}", [run[1], *clauses[last:]]
