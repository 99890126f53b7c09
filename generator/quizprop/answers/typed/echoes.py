"""Phrases that only repeat what was asked: `at most 39` for "the largest", `342 out of 380` where 380 is given."""

import re
from itertools import pairwise

from quizprop.answers.typed.lexicon import words_of
from quizprop.answers.typed.prompts import read_prompt
from quizprop.answers.typed.style import Asked

_NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+(?![\d.])|\d*\.\d+|\d+")
_CHANGE = r"(?:how much|how many|what factor|factor by which)\b.*\b"
# What the prompt asks, and the phrases that then say nothing new.
_PHRASES = [
    (re.compile(asks, re.IGNORECASE), re.compile(rf"(?<![\w-])(?:{phrases})(?![\w(-])", re.IGNORECASE))
    for asks, phrases in (
        (
            r"(?:largest|most|maximum)\b.*\b(?:can|could)\b",
            "at (?:the )?most|up to|no more than|^[a-z] ?(?:≤|<=)",
        ),
        (r"\b(?:smallest|fewest|minimum)\b.*\b(?:can|could|need)|how many.* needed", "at least"),
        (r"\b(?:largest|highest|maximum)\b", "max(?:imum)?|largest|highest|biggest|greatest"),
        (r"\b(?:smallest|lowest|fewest|minimum)\b", "min(?:imum)?|smallest|lowest"),
        (
            rf"{_CHANGE}(?:gain|grow|increase|rise|more|extra)",
            r"(?:an? )?(?:increase[sd]?|gains?|grows?|rises?|adds?|goes up)(?: by| of)?|original|multiplied by",
        ),
        (
            r"how (?:much|many)\b.*\b(?:gain|grow|increase|rise|more|extra)",
            "(?<!or )more(?! than)|extra|additional|added",
        ),
        (
            rf"{_CHANGE}(?:fall|drop|decrease|reduce|shrink|save|fewer)",
            r"(?:an? )?(?:decrease[sd]?|reduce[sd]?|reduction|falls?|drops?|saves?|goes down)(?: by| of)?"
            r"|(?<=times )(?:fewer|less|lower)(?! than)|original",
        ),
        (
            r"how (?:much|many)\b.*\b(?:fall|drop|decrease|reduce|shrink|save|fewer)",
            "(?<!or )(?:fewer|less|lower)(?! than)",
        ),
        (r"\bwrong line", "(?:is |has )?(?:wrong|false|incorrect)|has (?:an? |the )?(?:error|bug|mistake)"),
        (r"\bafter\b.*\b(?:step|update)", r"(?:goes|moves|changes) from -?[\d.]+ to(?= )"),
        (r"\boutput layer", "last(?= layer)"),
        (r"\bsubtract\b", "subtracts?"),
        (r"\bdivide\b.*\bby\b", "divides?(?: it)? by"),
        (r"^(?!.*\b(?:epoch|many)).", r"(?:(?:at|in|from|of) )?epoch \d+"),
        (r"what factor.*\b(?:multiplied|scaled)", "(?:multipl(?:y|ied)|scaled?)(?: up)?(?: it)? by"),
        (r"\bhold out\b|\bleft\b|\bremain|\blast\b|\bkept\b", "the last|remaining|left(?: over)?"),
    )
]
_AT = re.compile(r"(?i)\b(?:at|for|when|with) ([a-z]) ?= ?(-?[\d.]*\d)\b[,:]?")
_AFTER = re.compile(r" after (?:the )?([a-z]{4,})ing\b")
_OUT_OF = re.compile(r"(?<=\w) (?:out of|of|from)(?: the| all)? (?:total )?(\d+(?:,\d{3})*)\b(?![.,]\d)")
_ALL_OF = re.compile(r"(?<=\w )((?:for|in|over|across) (?:all|the)(?: the)?) \d+(?= [a-z])")
_NUMBERED = re.compile(
    r"(?:\b([A-Za-z]+) )?(?<![\w.,/*+^-])(\d+(?:[.,]\d+)*)(?![\w/*+^%])(?=(?: ([A-Za-z]+))?)"
)
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")


def numbers_in(text: str) -> list[float]:
    """List the numbers that are written in digits, without their signs."""
    return [float(digits.replace(",", "")) for digits in _NUMBER.findall(text)]


def given_numbers(asked: Asked) -> frozenset[float]:
    """Collect the numbers that the question prints."""
    return frozenset(numbers_in(" ".join(asked.question).replace("{,}", ",")))


def without_echoes(text: str, asked: Asked) -> str:
    """Drop the phrases and numbers that only repeat the prompt."""
    for asks, phrases in _PHRASES:
        if asks.search(read_prompt(asked.prompt).ask):
            text = phrases.sub(" ", text)
    text = _AT.sub(lambda found: "" if f"${found[1]} = {found[2]}$" in asked.prompt else found[0], text)
    if "before" not in (prompt := asked.prompt.lower()):
        text = _AFTER.sub(lambda found: "" if found[1] in prompt else found[0], text)
    if (whole := _OUT_OF.search(text)) and "how many" in asked.prompt.lower():
        before = numbers_in(text[: whole.start()])
        if before and before[-1] < numbers_in(whole[1])[0] in given_numbers(asked):
            text = text[: whole.start()] + text[whole.end() :]
    if len(numbers_in(text)) > 1:
        text = _ALL_OF.sub(
            lambda found: found[1] if is_given(text[found.start() :], asked) else found[0], text
        )
        shorter = _NUMBERED.sub(lambda found: _unless_printed(found, asked.prompt), text)
        text = shorter if numbers_in(shorter) else text
    return " ".join(filter(None, text.split(" ")))


def is_given(text: str, asked: Asked) -> bool:
    """Whether each number stands beside the same word in the question, as in `24 classes`."""
    printed = " ".join(asked.question)
    return not numbers_in(_NUMBERED.sub(lambda found: _unless_printed(found, printed), text))


def _unless_printed(found: re.Match[str], printed: str) -> str:
    """Drop the number of a phrase such as `network 2`, if the printed text has the same phrase."""
    before, number, after = (_token(piece or "") for piece in found.groups())
    return (found[1] or "") if {(before, number), (number, after)} & _pairs(printed) else found[0]


def _token(text: str) -> str:
    return "".join(words_of(text)) or text.replace(",", "")


def _pairs(printed: str) -> frozenset[tuple[str, str]]:
    """Collect each word or number of printed text with the one that follows it."""
    return frozenset(pairwise(map(_token, _TOKEN.findall(printed))))
