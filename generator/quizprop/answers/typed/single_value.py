"""A whole answer that gives one value, with its label, working, nouns and asides."""

import re

from quizprop.answers.answer import Unreadable
from quizprop.answers.typed.echoes import numbers_in
from quizprop.answers.typed.glossary import in_english
from quizprop.answers.typed.lexicon import COUNTED_WORDS, QUALIFIERS, word_set, words_of
from quizprop.answers.typed.number_words import in_digits, may_be_rounded, with_magnitudes
from quizprop.answers.typed.numbers import read_bare
from quizprop.answers.typed.plain import Reading
from quizprop.answers.typed.remarks import read_among_remarks
from quizprop.answers.typed.roles import with_none_as_zero, without_printing, without_role
from quizprop.answers.typed.spelling import plain_spelling
from quizprop.answers.typed.style import Style
from quizprop.answers.typed.wording import is_harmless_label, is_own_label, steps_of, without_nouns
from quizprop.locale import message

_LABELLED = re.compile(
    r"(?:([A-Za-z][A-Za-z_]{0,30}[0-9]?) ?= ?|[≈=] ?)?(-?(?:[0-9]{1,15}[.,]|\.)?[0-9]{1,15})"
)
_MIXED_NUMBER = re.compile(r"(-?)([0-9]+) ([0-9]{1,2}/[0-9]{1,2})")
_RAISED_POINT = re.compile(r"(-?[0-9]+)·([0-9]+)")
_ASIDE = re.compile(r"([-0-9.,%/]+)(?: |(?<=%))\((.+)\)")
_PERCENT = re.compile(r" ?(?:per ?cent|pct)\b", re.IGNORECASE)
_PERCENT_FIRST = re.compile(r"(?:^|(?<=[^\W\d]))% ?([0-9.,]+)$")  # as in Thai, Chinese and Turkish
_POINTS = re.compile(
    r"(?<=\d) ?(?:p\.? ?p\b\.?|(?:%|percentage)?[ -]?(?:points?|pts?)\b|%p\b|items%)", re.IGNORECASE
)
_WORDLESS = re.compile(r"[-0-9(][-+*/^()0-9. ]*(?<=[0-9])\)*")
_MINUS = re.compile(r"(?:^|(?<=\bis )|(?<=about ))(?:minus|negative) ", re.IGNORECASE)
_OPERATORS = {"plus": " + ", "minus": " - ", "times": " * ", "divided by": " / "}
_OPERATOR = re.compile(rf"(?<=\d) ({'|'.join(_OPERATORS)}) (?=\d)")
_EQUALS = re.compile(r"(\d ?[-+*/×x] ?\d+\)?) (?:is|equals|makes|gives) (?=-?\d)")
_TO_ONE = re.compile(r"(?<=\d)(?::| : | to |-to-)1\.?$")
_RATIO = re.compile(r"(?<=\d)(?::| : )(?=\d)")
# A step that states a value of its own, unlike `layer 2` and `1 epoch`.
_STATED = re.compile(
    r"(?:[A-Za-z ]+(?=[\d.]+ ?%))?(?!1 [a-z])(-?(?:\d[\d,]*(?:\.\d+)?|\.\d+) ?%?(?: [a-z ]+)?)"
)
_SIDES = re.compile(r"(\d+) ?(?:[x×*]|by) ?\1|[(\[] ?(\d+) ?[,;] ?\2 ?[)\]]|(\d+), ?\3", re.IGNORECASE)
_SIZES = re.compile(r"\d+(?: ?[x×] ?\d+)+|[(\[]\d+,\d{1,2}[)\]]", re.IGNORECASE)
_COUNTED_NOUN = re.compile(r"(?<=\d)(?: [a-z][a-z-]{2,})+(?= [+*×x] |\)|$)")
_SUM = re.compile(r"[\d(][\d,()]*(?: ?[+*×x] ?[\d,()]+)+")
_LONE_NUMBER = re.compile(
    r"(?<![-+*/×^(\w.,])(?<![-+*/×x] )(-?\d+(?:[.,]\d+)*)(?![\d.,]*(?:\w| ?[-+*/×^]| x ))"
)
_SQUARED = re.compile(r"(?<![\d.])(-?[\d.]+) ?(?:[x×*] ?\1|\^\(?2)(?![\d.])")
_HEADING = re.compile(r"^[^\d=:]*\b([\d.]+) ?[:=→]")
_SEVERAL = message("The answer gives more than one value.")


def digits_after_label(text: str, style: Style) -> str:
    """Return the digits of `x = 0.5`, `≈ 0.5` and their like. Empty for other text."""
    labelled = _LABELLED.fullmatch(text)
    return labelled[2] if labelled and (not labelled[1] or is_own_label(labelled[1], style)) else ""


def read_number(text: str, style: Style) -> list[Reading]:
    """Read a whole answer, the likeliest reading first. Raises Unreadable if there is none."""
    if raised := _RAISED_POINT.fullmatch(text):  # 0·693 is a British decimal, or a product
        return read_bare(".".join(raised.groups()), style) + read_bare(
            "*".join(raised.groups()), Style(style.exact)
        )
    if _WORDLESS.fullmatch(text := plain_spelling(text)):
        return read_value(text, style)
    text = in_english(without_printing(text), style.asked)
    text = text if style.unit in ("K", "M", "k", "m") else with_magnitudes(text, suffixes=not style.unit)
    return read_among_remarks(text, style, lambda core: _read_statement(core, style), _value_of)


def _value_of(reading: Reading) -> list[float]:
    return [reading.value]


def _read_statement(text: str, style: Style) -> list[Reading]:
    """Read a value that has no remarks, but may have a label, working and nouns."""
    *working, text = steps_of(_with_signs(text, style), style)
    text = without_role(_MINUS.sub("-", _without_counted_nouns(text, style)), style)
    readings = read_value(without_nouns(text, style), style)
    for step in working:
        if stated := _stated_value(step, style):
            readings = _read_restated(stated, text, readings, style)
    return readings


def _without_counted_nouns(text: str, style: Style) -> str:
    """Respell `1400 weights + 7 biases` as a sum."""
    sum_ = _COUNTED_NOUN.sub("", text)
    is_sum = sum_ != text and _SUM.fullmatch(sum_)
    words = words_of(" ".join(_COUNTED_NOUN.findall(text)))
    return sum_ if is_sum and QUALIFIERS.isdisjoint(words) and is_harmless_label(text, style) else text


def _stated_value(step: str, style: Style) -> str:
    """Return the value that a step of working states by itself. Empty if it states none."""
    if (
        style.unit.isalpha()
        and (words := set(words_of(step)))
        and words <= COUNTED_WORDS - word_set(style.unit)
    ):
        return ""  # the parameters, on the way to their memory
    try:
        return without_nouns(stated[1], style) if (stated := _STATED.fullmatch(step)) else ""
    except Unreadable:  # the same amount in another unit
        return ""


def _with_signs(text: str, style: Style) -> str:
    """Respell the words that stand for a sign or for zero, and ratios."""
    text = _EQUALS.sub(r"\1 = ", _OPERATOR.sub(lambda word: _OPERATORS[word[1]], in_digits(text)))
    text = _PERCENT_FIRST.sub(r" \1%", _PERCENT.sub("%", text)).strip()
    if style.unit == "%":
        text = _POINTS.sub("%", text)
    text = _TO_ONE.sub("", with_none_as_zero(text))
    if "ratio" in style.asked.prompt and not re.search(r"(?<![\d.])1 ?:", text):  # 1:40 may mean 40
        text = _RATIO.sub("/", text)
    return text


def read_value(text: str, style: Style) -> list[Reading]:
    """Read a value without words, which may show its working in brackets."""
    if side := _read_side(text, style):
        return side
    if mixed := _MIXED_NUMBER.fullmatch(text):
        text = "{}({}+{})".format(*mixed.groups())
    if aside := _ASIDE.fullmatch(text):
        return _read_with_aside(text, aside[1], aside[2], style)
    return read_bare(text, style)


def _read_side(text: str, style: Style) -> list[Reading]:
    """Read `9x9` and `(9, 9)` as 9 where the side of a square is asked for. Empty for other text."""
    sides = _SIDES.fullmatch(text)
    if sides and style.square:
        return read_bare(sides[1] or sides[2] or sides[3], style)
    if style.square and _SIZES.fullmatch(text):
        raise Unreadable(
            message("The answer gives sizes that differ, and this part asks for the side of a square.")
        )
    if sides and (sides[1] or style.exact) and "*" not in text:
        raise Unreadable(
            message("The answer may be the size of a square, and this part asks for one number.")
        )
    return []


def may_state(text: str, key: float, tolerance: float = 0) -> bool:
    """Whether text that is read as another number may mean the key.

    For 9 these may: `9*9`, `9: x = 3`, `9 units, so 81 weights`. So may `12.3M` for 12,299,392.
    """
    text = in_english(plain_spelling(text))
    if str(key) in (*_SQUARED.findall(text), *_HEADING.findall(text)) or may_be_rounded(text, key):
        return True
    if not re.search(r"[A-Za-z]{2}|[,;] |\n| \(", text) or len(numbers_in(text)) < 2:
        return False
    lone = [number for typed in _LONE_NUMBER.findall(text) for number in numbers_in(typed)]
    return any(abs(number - abs(key)) <= tolerance for number in lone)


def _read_restated(stated: str, last: str, readings: list[Reading], style: Style) -> list[Reading]:
    """Reconcile working that states a number and goes on: `80% = 0.8`, `0.693 ≈ 0.7`, `313 ≈ 10000/32`."""
    earlier, (value, tree) = read_bare(stated, style), readings[0]
    number = earlier[0].value
    if style.unit == "%" and "%" not in last and _is_near(100 * value, number):
        return earlier
    if style.unit == "%" and _is_near(100 * number, value):
        return readings
    if any(one.value == other.value for one in earlier for other in readings):
        return readings
    if style.exact and abs(number - value) < 1:
        return readings if isinstance(value, int) else earlier
    if not style.exact and tree and _is_near(number, value):
        return earlier + readings
    if not style.exact and earlier[0].tree and _is_near(number, value):
        return readings  # 200π ≈ 628
    if not style.exact and not tree and not earlier[0].tree:
        coarse, fine = sorted([number, value], key=lambda numeral: -numeral.place)
        if coarse.place > fine.place and abs(coarse - fine) < 10.0**coarse.place:
            return readings + earlier if fine is number else readings
    raise Unreadable(_SEVERAL)


def _read_with_aside(text: str, value: str, aside: str, style: Style) -> list[Reading]:
    """Read a number before brackets: `750 (48000/64)` shows its working, and `16 (784+1)` is a product."""
    stated, explained = read_bare(value, style), _read_aside(aside, style)
    number, (other, tree) = stated[0].value, explained[0]
    if style.unit == "%" and _is_near(100 * other, number):
        return stated  # 87.5% (7/8)
    if style.unit == "%" and not tree and "%" in aside and _is_near(100 * number, other):
        return explained  # 0.875 (87.5%)
    if stated[0].tree and not tree and _is_near(number, other):
        return explained  # 2/3 (0.667)
    if other != number and tree is None:
        raise Unreadable(_SEVERAL)
    if not _is_near(number, other):
        if "%" in value:  # nobody multiplies like this
            raise Unreadable(_SEVERAL)
        return read_bare(text, style)
    return stated if style.plain or not tree else stated + read_bare(text, style)


def _read_aside(aside: str, style: Style) -> list[Reading]:
    return (style.square and _read_side(aside, style)) or read_bare(aside, style._replace(plain=False))


def _is_near(value: float, other: float) -> bool:
    return abs(value - other) <= abs(other) / 20
